// A song's card, which appears in a dialog and beside the map.

import { createMeter, hideTooltip, paginateList } from "./controls.js";
import {
  detailedSongRows,
  featureNames,
  formatExperiment,
  getClustersBySong,
  getRows,
  getSongRows,
  hasAllArtists,
  songsByRow,
  tablesByName,
} from "./data.js";
import { createButton, createExternalLink, createNote, div, html, isWebURL, setChildren, span } from "./dom.js";
import { formatCount, formatFixed, formatNumber, joinDetails } from "./format.js";
import { renderSongItem } from "./song_list.js";
import { getSelectedExperiment, getSelectedSong, state, subscribe, updateState } from "./state.js";
import { renderSongTrend } from "./trend.js";

/** @type {(heading: string, columnLabel: string, content: Content) => Content} */
function renderCardSection(heading, columnLabel, content) {
  return [html("h4", {}, heading, span("", columnLabel)), content];
}

/** @type {(song: Song) => Content} */
function renderFeatures(song) {
  const knownFeatures = featureNames.filter((feature) => typeof song[feature] === "number");
  return (
    knownFeatures.length > 0 &&
    renderCardSection(
      "Sound",
      "",
      div(
        "features",
        knownFeatures.map((feature) => {
          const value = song[feature];
          if (feature === "loudness")
            return [span("", feature), createMeter(1 + value / 30), span("figure", `${formatFixed(value, 1)} dB`)];
          if (feature === "tempo")
            return [span("", feature), createMeter(value / 220), span("figure", `${formatFixed(value, 0)} bpm`)];
          return [span("", feature), createMeter(value), span("figure", formatFixed(value))];
        }),
      ),
    )
  );
}

/** @type {(song: Song) => Content} */
function renderContext(song) {
  return [
    ["song_terms", "term", "Playlists are named"],
    ["song_artists", "related_artist", "Listed beside"],
  ].map(([tableName, columnName, heading]) => {
    const rows = getSongRows(tableName, song).slice(0, 8);
    const tags = rows.map((row) =>
      html(
        "li",
        { title: formatCount(row.playlists ?? row.shared_playlists, "playlist") },
        row[columnName],
        span("muted", ` ${formatFixed(row.lift, 1)}×`),
      ),
    );
    return rows.length > 0 && renderCardSection(heading, "lift", html("ul", { class: `tags ${tableName}` }, tags));
  });
}

/** @type {(song: Song) => Content} */
function renderPlacements(song) {
  const placements = getSongRows("placements", song).toSorted((a, b) => (b.followers ?? -1) - (a.followers ?? -1));
  if (!placements.length) return undefined;
  const hasFollowers = placements[0].followers !== null;
  const links = new Map(getRows("playlists").map((row) => [row.playlist_id, row.link]));
  const list = paginateList(html("ol", { class: "tracks compact placements" }), placements, 5, (row) =>
    html(
      "li",
      { class: "track" },
      span(
        "names",
        createExternalLink(
          row.link ?? (row.playlist_id && links.get(row.playlist_id)),
          row.playlist || row.playlist_id,
          "name",
        ),
        span(
          "byline",
          row.position ? `${row.position} of ${row.playlist_length}` : formatCount(row.playlist_length, "song"),
        ),
      ),
      hasFollowers && span("figure", formatNumber(row.followers)),
    ),
  );
  const heading = placements.length < song.playlists ? `${placements.length} of its playlists` : "Playlists";
  return renderCardSection(heading, hasFollowers ? "followers" : "", list);
}

/** @type {(song: Song, options?: SongListOptions) => Content} */
function renderNeighbors(song, options) {
  const items = getSongRows("neighbors", song).map((row) =>
    renderSongItem(
      { ...songsByRow.get(row.neighbor_row), song: row.neighbor },
      { ...options, figure: formatFixed(row.similarity) },
    ),
  );
  return (
    items.length > 0 &&
    renderCardSection("Nearest songs", "similarity", html("ol", { class: "tracks compact neighbors" }, items))
  );
}

/**
 * Returns the reason why the card of song has no terms and related artists, if it is known.
 * @type {(song: Song) => Content}
 */
function createMissingDetailsNote(song) {
  if (!songsByRow.has(song.song_row)) return createNote("This song is ranked by popularity only: see the small print.");
  if (!detailedSongRows.has(song.song_row)) return createNote("This song’s details are only in the CSV files.");
  const hasNoContext = ["song_terms", "song_artists"].every(
    (name) => getRows(name).length === tablesByName.get(name)?.totalRows && !getSongRows(name, song).length,
  );
  return hasNoContext && createNote("No playlist name or other artist goes with this song beyond chance.");
}

/** @type {(song: Song, options?: SongListOptions) => Content} */
export function renderSongCard(song, options) {
  const experiment = getSelectedExperiment();
  const cluster = getClustersBySong(experiment).get(song.song_row);
  const service = song.link?.includes("deezer.com") ? "Deezer" : "Spotify";
  const trend = renderSongTrend(song);
  return [
    html("h3", { class: "song-title", tabindex: -1 }, song.song),
    createNote(joinDetails(hasAllArtists && song.artist, song.album, song.release_date?.slice(0, 4), song.genre)),
    html(
      "p",
      { class: "song-summary" },
      `In ${formatCount(song.playlists, "playlist")}.`,
      cluster && [` ${formatExperiment(experiment)} cluster ${cluster.cluster}: `, html("b", {}, cluster.title)],
    ),
    isWebURL(song.link) && createExternalLink(song.link, `Listen on ${service} ↗`, "button"),
    createMissingDetailsNote(song),
    renderContext(song),
    renderNeighbors(song, options),
    trend && renderCardSection("Adds by month", "", trend),
    renderPlacements(song),
    renderFeatures(song),
  ];
}

/** @type {(label: string, onClose: () => void) => HTMLElement} */
export function createCloseButton(label, onClose) {
  return createButton("✕", onClose, { class: "button close", "aria-label": label });
}

/** @type {() => void} */
export function initializeSongDialog() {
  const dialog = document.body.appendChild(html("dialog", { "aria-label": "Song" }));
  const closeDialog = () => updateState({ card: "" });
  dialog.addEventListener("click", (event) => event.target === dialog && closeDialog());
  // The close event is asynchronous, so the dialog may have been opened again.
  dialog.addEventListener("close", () => dialog.open || closeDialog());
  subscribe(["song", "card", "experiment"], () => {
    const song = getSelectedSong();
    if (!song || !state.card) {
      dialog.close();
      return;
    }
    hideTooltip();
    setChildren(dialog, div("song-card", createCloseButton("Close", closeDialog), renderSongCard(song)));
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
    dialog.querySelector("h3")?.focus();
  });
}
