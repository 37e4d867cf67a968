// The song map's section: the search, the color choice and the sidebar.

import { createRadioGroup, paginateList } from "./controls.js";
import { experiments, findSong, getRows, getSongRows, hasAllArtists, songs, songsByRow, tablesByName } from "./data.js";
import { createButton, createNote, div, html, setChildren, span } from "./dom.js";
import { createDownloadButtons } from "./download.js";
import { formatCount, formatNumber } from "./format.js";
import { MapView } from "./map_view.js";
import {
  createLegend,
  getAlbumMarker,
  getClusterMarker,
  listAlbumLegend,
  listClusterLegend,
  markedAlbums,
} from "./markers.js";
import { findNearestTitles, searchSongs } from "./search.js";
import { createCloseButton, renderSongCard } from "./song_card.js";
import { createCopyButton, renderSongItem } from "./song_list.js";
import { getSelectedExperiment, getSelectedSong, state, subscribe, updateState } from "./state.js";

/** @type {() => Map<string, Row[]>} */
function groupPaths() {
  return Map.groupBy(getRows("paths"), (row) => `${row.from} → ${row.to}`);
}

/** @type {() => boolean} */
function isColoredByAlbum() {
  return markedAlbums.length > 0 && (!experiments.length || state.color !== "cluster");
}

/** @type {(row: Row) => Marker} */
function getMapMarker(row) {
  return isColoredByAlbum() ? getAlbumMarker(row) : getClusterMarker(row, getSelectedExperiment());
}

/** @type {() => LegendEntry[]} */
function listMapLegend() {
  return isColoredByAlbum() ? listAlbumLegend() : listClusterLegend(getSelectedExperiment());
}

/** @type {() => Content} */
export function renderMapSection() {
  const positions = getRows("map")
    .flatMap((row) => {
      const song = findSong(row);
      return song ? [{ song, x: row.x, y: row.y }] : [];
    })
    .sort((a, b) => b.song.playlists - a.song.playlists);
  if (!positions.length) return undefined;
  const paths = groupPaths();
  const sidebar = html("aside", { class: "song-card", "aria-live": "polite" });
  const legend = div("");
  const view = new MapView(
    positions,
    [...paths.values()].map((steps) => steps.map(findSong)),
    selectSong,
  );
  const listOptions = { onSelect: selectSong, getMarker: getMapMarker };

  /** @type {(changes: Partial<PageState>) => void} */
  function updateSelection(changes) {
    const hadFocus = sidebar.contains(document.activeElement);
    updateState({ section: "map", query: "", ...changes });
    const heading = [...sidebar.querySelectorAll("h3")].at(-1);
    if (hadFocus) heading?.focus({ preventScroll: true });
    if (state.song || hadFocus) heading?.scrollIntoView({ block: "nearest" });
  }

  /** @type {(song: Song | undefined) => void} */
  function selectSong(song) {
    updateSelection(song ? { song: song.key } : { song: "", path: "" });
  }

  /** @type {() => Content} */
  const renderOverview = () => [
    html("h3", { tabindex: -1 }, "Choose a song"),
    createNote(
      "Click a marker or a label, or search. Pinch or Ctrl-scroll to zoom, and drag to pan. " +
        "Arrow keys go from song to song, and pan with Shift.",
    ),
    paths.size > 0 && html("h4", {}, "Or follow a dashed path"),
    [...paths].map(([name, steps]) =>
      createButton([name, span("muted", formatCount(steps.length, "song"))], () => updateSelection({ path: name }), {
        class: "path-button",
      }),
    ),
    html("h4", {}, "Most listed", span("", "playlists")),
    html(
      "ol",
      { class: "tracks compact" },
      positions
        .slice(0, 10)
        .map(({ song }) => renderSongItem(song, { ...listOptions, figure: formatNumber(song.playlists) })),
    ),
  ];

  subscribe(["color", "experiment"], () => {
    view.setMarkers(getMapMarker);
    setChildren(legend, createLegend(listMapLegend()));
  });
  subscribe(["song", "path", "color", "experiment"], () => {
    const [song, steps] = [getSelectedSong(), paths.get(state.path)];
    setChildren(
      sidebar,
      song || steps ? createCloseButton("Clear the selection", () => selectSong(undefined)) : renderOverview(),
      steps && renderPath(steps, listOptions),
      song && [renderSongCard(song, listOptions), !view.hasSong(song) && createNote("This song is not on the map.")],
    );
    if (!steps) sidebar.scrollTop = 0;
  });
  subscribe(["song", "path", "query"], () => {
    const [selected, path] = [getSelectedSong(), paths.get(state.path)?.map(findSong)];
    const neighbors =
      selected && !path ? getSongRows("neighbors", selected).map((row) => songsByRow.get(row.neighbor_row)) : [];
    view.setHighlight(state.query.trim() ? { matches: searchSongs(state.query) } : { selected, neighbors, path });
  });

  const search = renderSongSearch({
    getMarker: getMapMarker,
    onSelect(song) {
      view.element.scrollIntoView({ block: "nearest" });
      selectSong(song);
      view.canvas.focus({ preventScroll: true }); // The + and arrow keys now go to the map.
    },
  });
  const totalSongs = tablesByName.get("songs")?.totalRows ?? 0;
  const colorOptions = [
    ["album", "Album"],
    ["cluster", "Cluster"],
  ];
  return [
    div(
      "controls",
      search,
      markedAlbums.length > 0 && experiments.length > 0 && createRadioGroup("Color by", "color", colorOptions),
    ),
    div("panel map", view.element, sidebar),
    legend,
    positions.length < totalSongs &&
      html(
        "p",
        { class: "note map-count" },
        `The map has ${formatNumber(positions.length)} of the ${formatCount(totalSongs, "song")}.`,
      ),
    createDownloadButtons("Song map", () => view.takeSnapshot(), listMapLegend),
  ];
}

/** @type {(steps: Row[], options: SongListOptions) => HTMLElement} */
function renderPath(steps, options) {
  const items = steps.map((row) => {
    const item = renderSongItem(row, options);
    if (findSong(row) === getSelectedSong()) item.setAttribute("aria-current", "step");
    return item;
  });
  return div(
    "path",
    html("h3", { tabindex: -1 }, state.path),
    createNote(tablesByName.get("paths")?.description),
    html("ol", { class: "tracks compact" }, items),
    createCopyButton(steps),
  );
}

/** @type {(options: Required<SongListOptions>) => HTMLElement} */
function renderSongSearch(options) {
  const results = div("panel search-results");
  /** @type {Song[]} */
  let listedSongs = [];
  const input = html("input", {
    type: "search",
    autocomplete: "off",
    "aria-label": "Find a song",
    placeholder: hasAllArtists ? "Find a song or artist" : "Find a song or album",
  });
  input.addEventListener("input", () => {
    updateState({ query: input.value }, { replace: true });
    if (results.getBoundingClientRect().bottom > innerHeight) input.scrollIntoView({ block: "start" });
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && listedSongs.length) options.onSelect(listedSongs[0]);
  });
  subscribe(["query"], () => {
    if (input.value !== state.query) input.value = state.query;
    results.hidden = !state.query.trim();
    const matches = searchSongs(state.query);
    listedSongs = matches.length || results.hidden ? matches : findNearestTitles(state.query);
    const isTruncated = songs.length < (tablesByName.get("songs")?.totalRows ?? 0);
    const noMatchText = isTruncated
      ? `No match among this page’s ${formatCount(songs.length, "song")}`
      : "No song matches";
    setChildren(
      results,
      html("h4", { role: "status" }, matches.length ? formatCount(matches.length, "song") : noMatchText),
      listedSongs.length > matches.length && createNote("The nearest titles are:"),
      paginateList(html("ol", { class: "tracks" }), listedSongs, 7, (song) => renderSongItem(song, options)),
    );
  });
  return div("search", input, results);
}
