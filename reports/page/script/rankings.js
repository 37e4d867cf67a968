// The most distinctive songs, under either method, beside the most popular ones.

import { defineBarChart } from "./bars.js";
import { createMeter, createRadioGroup, paginateList } from "./controls.js";
import {
  detailedSongRows,
  detailedSongs,
  findMax,
  findSong,
  getRows,
  getSongRows,
  hasAllArtists,
  tablesByName,
} from "./data.js";
import { createPanel, div, html, setChildren } from "./dom.js";
import { createDownloadButtons } from "./download.js";
import { formatCount, formatFixed, formatNumber, joinDetails } from "./format.js";
import { createLegend, getSongMarker, listSongLegend } from "./markers.js";
import { renderSongScatter } from "./plot.js";
import { renderTableNotes } from "./sentences.js";
import { renderSongItem } from "./song_list.js";
import { state, subscribe } from "./state.js";

const topSongCount = 10;

/** @typedef {{table: string, column: string, label: string, title: string, description: string}} Ranking */

/** @type {Ranking} */
const popularityRanking = {
  table: "ranking_popularity",
  column: "playlists",
  label: "Popularity",
  title: "Most popular songs",
  description: "By the number of playlists that hold the song.",
};

/** @type {Map<string, Ranking>} */
const rankingsByMethod = new Map([
  [
    "cooccurrence",
    {
      table: "ranking_distinctive",
      column: "distinctiveness",
      label: "Co-occurrence",
      title: "Most distinctive songs",
      description: "By how unusual the other artists in the song’s playlists are.",
    },
  ],
  [
    "article",
    {
      table: "ranking_magnitude",
      column: "magnitude",
      label: "The article’s magnitude",
      title: "Largest TF-IDF magnitudes",
      description: "By the length of the song’s TF-IDF row, as in the article. Rare songs come last.",
    },
  ],
]);

/** @type {() => Content} */
export function renderRankingSection() {
  const available = [...rankingsByMethod].filter(([, ranking]) => getRows(ranking.table).length > 0);
  if (!available.length) return renderRanking(popularityRanking);
  const container = div("stack");
  subscribe(["ranking"], () => {
    const [, ranking] = available.find(([method]) => method === state.ranking) ?? available[0];
    setChildren(
      container,
      renderTableNotes(ranking.table),
      div("columns", renderRanking(ranking), renderRanking(popularityRanking)),
      renderRankingScatter(ranking),
    );
  });
  const options = available.map(([method, { label }]) => [method, label]);
  return [options.length > 1 && createRadioGroup("Rank by", "ranking", options), container];
}

/** @type {(row: Row) => Content} */
function renderRankDetails(row) {
  /** @type {(tableName: string, columnName: string) => string} */
  const listTopNames = (tableName, columnName) =>
    getSongRows(tableName, row)
      .slice(0, 3)
      .map((entry) => entry[columnName])
      .join(", ");
  const [terms, artists] = [listTopNames("song_terms", "term"), listTopNames("song_artists", "related_artist")];
  const playlist = row.top_playlist ? `: “${row.top_playlist}”` : "";
  const isDecidedByPlaylist = row.top_playlist_share > 0.5;
  const text = isDecidedByPlaylist
    ? `One playlist decides this rank${playlist}`
    : joinDetails(row.evidence === "low" && "little evidence", terms && `for ${terms}`, artists && `beside ${artists}`);
  return html(
    "p",
    { class: "rank-details" },
    html("span", { class: isDecidedByPlaylist ? "name warning" : "name", title: text }, text),
    row.rank_high > row.rank_low &&
      html(
        "span",
        { class: "rank-interval", title: "The 90% bootstrap interval of the rank" },
        `ranks ${row.rank_low}–${row.rank_high}`,
      ),
  );
}

/** @type {(ranking: Ranking) => Content} */
function renderRanking({ table, column, title, description }) {
  const rows = getRows(table).slice(0, 100);
  if (!rows.length) return undefined;
  const bars = rows.slice(0, topSongCount).map((row) => ({
    label: joinDetails(row.song, hasAllArtists && row.artist),
    values: [row[column]],
  }));
  const maxValue = findMax(bars.map(({ values }) => values[0]));
  const decimals = Math.max(3, 2 - Math.floor(Math.log10(maxValue || 1)));
  /** @type {(value: number | null) => string} */
  const format = column === "playlists" ? formatNumber : (value) => formatFixed(value, decimals);
  return createPanel(
    title,
    description,
    paginateList(html("ol", { class: `tracks ranked ${table}` }), rows, topSongCount, (row) =>
      renderSongItem(row, {
        figure: format(row[column]),
        details: [createMeter(row[column] / maxValue, getSongMarker(row).color), renderRankDetails(row)],
      }),
    ),
    createDownloadButtons(title, defineBarChart([column], bars, format)),
  );
}

/** @type {(ranking: Ranking) => Content} */
function renderRankingScatter({ table, column }) {
  const rankedRows = getRows(table);
  const scores = new Map([...detailedSongs, ...rankedRows].map((row) => [findSong(row), row[column]]));
  // The leaders of both rankings come first, so that they get labels.
  const leaders = rankedRows
    .slice(0, topSongCount)
    .flatMap((row, index) => [row, getRows(popularityRanking.table)[index] ?? row]);
  const points = [...new Set([...leaders, ...rankedRows, ...detailedSongs].flatMap((row) => findSong(row) ?? []))]
    .filter((song) => detailedSongRows.has(song.song_row) && song.playlists > 0 && scores.get(song) > 0)
    .map((song) => ({
      song,
      x: song.playlists,
      y: scores.get(song),
      detail: `${formatCount(song.playlists, "playlist")}, ${column} ${formatFixed(scores.get(song), 3)}`,
    }));
  if (points.length < 2) return undefined;
  const label = `${column[0].toUpperCase()}${column.slice(1)} against popularity`;
  const isTruncated = detailedSongs.length < (tablesByName.get("songs")?.totalRows ?? 0);
  const truncationNote = isTruncated ? ` The plot has ${formatCount(points.length, "song")}.` : "";
  const plot = { label, height: 440, x: { title: "playlists (log scale)", isLog: true }, y: { title: column } };
  return createPanel(
    label,
    `A song far above the others stands out more than its popularity suggests.${truncationNote}`,
    createLegend(listSongLegend()),
    renderSongScatter(plot, points),
  );
}
