// Markers identify albums and clusters. Nine colors cycle against four shapes, so the first 36 markers are distinct,
// and color is never the only cue.

import { experiments, findSong, getClusters, getClustersBySong, hasAllArtists, songs } from "./data.js";
import { html, svg } from "./dom.js";
import { joinDetails, truncateText } from "./format.js";

const markerShapes = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z",
  "M-.88-.88h1.76v1.76h-1.76z",
  "M0-1.1L1.14.9H-1.14z",
  "M0-1.2L1.2 0L0 1.2L-1.2 0z",
];
const colorCount = 9;
const maxMarkedAlbums = 21;
const defaultMarker = { color: "color-default", shape: "M-.75 0a.75.75 0 1 0 1.5 0a.75.75 0 1 0-1.5 0z" };

/** @type {(index: number) => Marker} */
export function getMarkerByIndex(index) {
  return { color: `color${index % colorCount}`, shape: markerShapes[index % markerShapes.length] };
}

/** The largest albums with two or more songs, in order of release. */
export const markedAlbums = [...Map.groupBy(hasAllArtists ? [] : songs, (song) => song.album)]
  .filter(([name, albumSongs]) => name && albumSongs.length > 1)
  .sort((a, b) => b[1].length - a[1].length)
  .slice(0, maxMarkedAlbums)
  .map(([name, albumSongs], index) => ({
    name,
    date:
      albumSongs
        .map((song) => song.release_date)
        .filter(Boolean)
        .sort()[0] ?? "",
    marker: getMarkerByIndex(index),
  }))
  .sort((a, b) => (a.date || "9999").localeCompare(b.date || "9999"));
const markersByAlbum = new Map(markedAlbums.map((album) => [album.name, album.marker]));

/** @type {(row: Row) => Marker} */
export function getAlbumMarker(row) {
  return markersByAlbum.get(row.album ?? findSong(row)?.album) ?? defaultMarker;
}

/** @type {(row: Row, experiment?: string) => Marker} */
export function getClusterMarker(row, experiment = experiments[0]) {
  const cluster = getClustersBySong(experiment).get(row.song_row);
  return cluster ? getMarkerByIndex(cluster.cluster - 1) : defaultMarker;
}

/**
 * Returns the marker of the song's album, or of its leading cluster if no album has a marker.
 * @type {(row: Row) => Marker}
 */
export function getSongMarker(row) {
  return markedAlbums.length ? getAlbumMarker(row) : getClusterMarker(row);
}

/** @type {(marker: Marker, x: number, y: number, radius: number, attributes?: Attributes) => SVGElement} */
export function drawMarker(marker, x, y, radius, attributes) {
  const transform = `translate(${x.toFixed(2)} ${y.toFixed(2)}) scale(${radius})`;
  return svg("path", { d: marker.shape, class: `marker ${marker.color}`, transform, ...attributes });
}

/** @type {(marker: Marker) => SVGElement} */
export function createIcon(marker) {
  return svg("svg", { class: "icon", viewBox: "-1.3 -1.3 2.6 2.6", "aria-hidden": true }, drawMarker(marker, 0, 0, 1));
}

/** @type {() => LegendEntry[]} */
export function listAlbumLegend() {
  const entries = markedAlbums.map(({ marker, name, date }) => ({
    marker,
    label: joinDetails(truncateText(name, 36), date.slice(0, 4)),
  }));
  const hasOthers = entries.length > 0 && songs.some((song) => !markersByAlbum.has(song.album));
  return hasOthers ? [...entries, { marker: defaultMarker, label: "Other or unknown" }] : entries;
}

/** @type {(experiment: string) => LegendEntry[]} */
export function listClusterLegend(experiment) {
  return getClusters(experiment).map(({ cluster, title }) => ({
    marker: getMarkerByIndex(cluster - 1),
    label: `${cluster}. ${truncateText(title, 40)}`,
  }));
}

/** @type {() => LegendEntry[]} */
export function listSongLegend() {
  return markedAlbums.length ? listAlbumLegend() : listClusterLegend(experiments[0]);
}

/** @type {(entries: LegendEntry[]) => Content} */
export function createLegend(entries) {
  return (
    entries.length > 0 &&
    html(
      "ul",
      { class: "legend" },
      entries.map(({ marker, label }) => html("li", {}, createIcon(marker), label)),
    )
  );
}

/**
 * Returns rows grouped by their marker, the most frequent marker first.
 * @type {(rows: Row[]) => Row[]}
 */
export function sortByMarker(rows) {
  const groups = Map.groupBy(rows, (row) => getSongMarker(row).color + getSongMarker(row).shape);
  return [...groups.values()].sort((a, b) => b.length - a.length).flat();
}
