// The changes since an earlier run.

import { paginateList } from "./controls.js";
import {
  experiments,
  getClustersBySong,
  getRows,
  getSongRows,
  hasAllArtists,
  listDistinctValues,
  songs,
  tablesByName,
} from "./data.js";
import { createExternalLink, createPanel, div, flattenContent, html } from "./dom.js";
import { formatCount, formatNumber } from "./format.js";
import { renderLineChart } from "./plot.js";
import { renderTableNotes } from "./sentences.js";
import { renderSongItem } from "./song_list.js";
import { updateState } from "./state.js";

const historyChartSongCount = 7;

/**
 * Returns the playlist counts before and now. Counts stay distinct where rounded shares would look equal.
 * @type {(row: Row) => string}
 */
function formatCountChange(row) {
  return `${formatNumber(row.playlists_before)} → ${formatNumber(row.playlists_now)}`;
}

/** @type {{kind: string, title: string, description: string, format: (row: Row) => string}[]} */
const changeKinds = [
  {
    kind: "riser",
    title: "▲ Risers",
    description: "Playlists with the song, before and now.",
    format: formatCountChange,
  },
  {
    kind: "faller",
    title: "▼ Fallers",
    description: "Playlists with the song, before and now.",
    format: formatCountChange,
  },
  {
    kind: "new",
    title: "New",
    description: "Playlists with the song now.",
    format: (row) => formatNumber(row.playlists_now),
  },
  {
    kind: "moved",
    title: "Changed cluster",
    description: "The cluster before and now.",
    format: (row) => `${row.cluster_before ?? "–"} → ${row.cluster_now}`,
  },
  {
    kind: "gone",
    title: "Gone",
    description: "Playlists that had the song.",
    format: (row) => formatNumber(row.playlists_before),
  },
];

/** @type {() => Content} */
export function renderChangeSection() {
  if (!tablesByName.has("history")) return undefined;
  const changes = Map.groupBy(getRows("changes"), (row) => row.change);
  const runs = listDistinctValues(getRows("history"), "run").sort((a, b) => a - b);
  let introduction =
    "Nothing yet. Once a later run finds different playlists, new songs, risers and fallers appear here.";
  if (runs.length > 1) introduction = "No song has risen, fallen or changed cluster.";
  if (changes.size) introduction = `Since the run of ${getRows("changes")[0].since}.`;
  const panels = flattenContent([
    changeKinds.map(({ kind, title, description, format }) => {
      const rows = changes.get(kind);
      // changes.csv numbers the clusters of the leading experiment, so the card must name that one.
      const onSelect = (/** @type {Song} */ song) => updateState({ song: song.key, card: "open", experiment: "" });
      return (
        rows &&
        createPanel(
          title,
          description,
          paginateList(html("ol", { class: `tracks ${kind}` }), rows, 6, (row) =>
            renderSongItem(row, { figure: format(row), details: kind === "moved" && renderNewCluster(row), onSelect }),
          ),
        )
      );
    }),
    renderPlacementChanges("add", "Added to"),
    renderPlacementChanges("drop", "Dropped from"),
  ]);
  return [
    html("p", { class: "intro" }, introduction),
    renderTableNotes("changes", "placement_changes", "history"),
    panels.length > 0 && div("cards", panels),
    runs.length > 1 && renderHistoryChart(runs),
  ];
}

/** @type {(row: Row) => Content} */
function renderNewCluster(row) {
  const cluster = getClustersBySong(experiments[0]).get(row.song_row);
  return cluster && html("p", { class: "placement-change" }, `Now in ${cluster.title}`);
}

/** @type {(kind: string, title: string) => Content} */
function renderPlacementChanges(kind, title) {
  const rows = getRows("placement_changes").filter((row) => row.change === kind);
  return (
    rows.length > 0 &&
    createPanel(
      `${title} playlists`,
      "",
      paginateList(html("ol", { class: `tracks ${kind}` }), rows, 5, (row) =>
        renderSongItem(row, {
          details: html(
            "p",
            { class: "placement-change" },
            createExternalLink(row.link, row.playlist || row.playlist_id),
            row.followers !== null && ` · ${formatCount(row.followers, "follower")}`,
          ),
        }),
      ),
    )
  );
}

/** @type {(runs: number[]) => Content} */
function renderHistoryChart(runs) {
  const dates = new Map(getRows("history").map((row) => [row.run, row.run_date]));
  const series = songs
    .toSorted((a, b) => b.playlists - a.playlists)
    .slice(0, historyChartSongCount)
    .map((song) => {
      const shares = new Map(getSongRows("history", song).map((row) => [row.run, row.share]));
      return { name: song.song, values: runs.map((run) => shares.get(run) ?? null) };
    });
  const chart = {
    title: "The most popular songs over time",
    isPercent: true,
    categories: runs.map((run) => dates.get(run)),
    series,
  };
  return createPanel(
    chart.title,
    "",
    renderLineChart(chart, "run", hasAllArtists ? "share of playlists" : "share of the playlists with the artist"),
  );
}
