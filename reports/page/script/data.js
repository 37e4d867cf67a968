// The embedded tables, and the songs that their rows refer to.

/** @type {{tables: Table[], detailedSongs: number[], strings: string[]}} */
export const pageData = JSON.parse(document.getElementById("data")?.textContent ?? "");
export const tablesByName = new Map(pageData.tables.map((table) => [table.name, table]));

/** @type {<K, V>(compute: (key: K) => V) => (key: K) => V} */
export function memoize(compute) {
  const cache = new Map();
  return (key) => {
    if (!cache.has(key)) cache.set(key, compute(key));
    return cache.get(key);
  };
}

/** @type {(column: Column) => boolean} */
export function isTextColumn(column) {
  return column.kind === "text" || column.kind === "date";
}

/**
 * Returns the rows of a table as objects. An absent table has no rows.
 * @type {(tableName: string) => Row[]}
 */
export const getRows = memoize((tableName) => {
  const columns = tablesByName.get(tableName)?.columns ?? [];
  /** @type {Row[]} */
  const rows = (columns[0]?.cells ?? []).map(() => ({}));
  for (const column of columns) {
    const isText = isTextColumn(column);
    column.cells.forEach((cell, index) => {
      rows[index][column.name] = isText ? pageData.strings[cell] : cell;
    });
  }
  return rows;
});

/** @type {(tableName: string) => Map<number, Row[]>} */
const groupRowsBySong = memoize((tableName) => Map.groupBy(getRows(tableName), (row) => row.song_row));

/** @type {(tableName: string, song: Song) => Row[]} */
export function getSongRows(tableName, song) {
  return groupRowsBySong(tableName).get(song.song_row) ?? [];
}

/** @type {(rows: Row[], columnName: string) => Cell[]} */
export function listDistinctValues(rows, columnName) {
  return [...new Set(rows.map((row) => row[columnName]))];
}

/** @type {(values: number[]) => number} */
export function findMax(values) {
  return values.reduce((a, b) => Math.max(a, b), -Infinity);
}

/** @type {(values: number[]) => number} */
export function findMin(values) {
  return values.reduce((a, b) => Math.min(a, b), Infinity);
}

export const songs = getRows("songs");
export const songsByRow = new Map(songs.map((song) => [song.song_row, song]));
export const detailedSongRows = new Set(pageData.detailedSongs);
export const detailedSongs = songs.filter((song) => detailedSongRows.has(song.song_row));
export const hasAllArtists = pageData.tables.some(
  (table) =>
    ["clusters", "ranking_popularity"].includes(table.name) && table.columns.some(({ name }) => name === "artist"),
);

/** @type {(row: Row) => string} */
function getSongIdentity(row) {
  return row.track_id || JSON.stringify([row.song, hasAllArtists && row.artist]);
}

/**
 * The songs that are ranked by popularity only, by identity. Each has a song_row that no table has, below -1.
 * @type {Map<string, Song>}
 */
const unanalyzedSongs = new Map(
  getRows("ranking_popularity")
    .filter((row) => !songsByRow.has(row.song_row))
    .map((row, index) => [getSongIdentity(row), { ...row, song_row: -2 - index }]),
);

/** Every song that has a card. */
export const selectableSongs = [...songs, ...unanalyzedSongs.values()];

/**
 * The songs by their key in the URL fragment. The key is the track id, or else the title, so it outlasts a new run.
 * @type {Map<string, Song>}
 */
export const songsByKey = new Map();
for (const song of selectableSongs) {
  const key = song.track_id || song.song;
  song.key = key && !songsByKey.has(key) ? key : `${key}~${song.song_row}`;
  songsByKey.set(song.key, song);
}

/** @type {(row: Row) => Song | undefined} */
export function findSong(row) {
  return songsByRow.get(row.song_row) ?? unanalyzedSongs.get(getSongIdentity(row));
}

/**
 * Returns the text that follows a title: the artist in a report on all artists, and otherwise the album.
 * @type {(row: Row) => string}
 */
export function getByline(row) {
  return (hasAllArtists ? row.artist : row.album) ?? "";
}

export const featureNames =
  "acousticness danceability energy instrumentalness liveness loudness speechiness valence tempo".split(" ");

/** The experiments in table order. The first one leads. */
export const experiments = listDistinctValues(getRows("cluster_summary"), "experiment");

const experimentLabels = new Map([
  ["cooccurrence", "Co-occurrence"],
  ["features", "Sound"],
  ["playlist", "TF-IDF"],
  ["pca", "PCA"],
  ["agglomeration", "Agglomeration"],
  ["lyrics", "Lyrics"],
]);

/** @type {(experiment: string) => string} */
export function formatExperiment(experiment) {
  const [base, suffix] = experiment.split("+");
  return (experimentLabels.get(base) ?? base) + (suffix ? " + sound" : "");
}

/** @type {(experiment: string) => Cluster[]} */
export const getClusters = memoize((experiment) => {
  /** @type {(row: Row) => boolean} */
  const isInExperiment = (row) => row.experiment === experiment;
  const members = Map.groupBy(getRows("clusters").filter(isInExperiment), (row) => row.cluster);
  return getRows("cluster_summary")
    .filter(isInExperiment)
    .map((row) => {
      const [title] = row.cluster_name.split(" · "); // The album and the terms follow the songs.
      return { ...row, title, members: members.get(row.cluster) ?? [] };
    });
});

/** @type {(experiment: string) => Map<number, Cluster>} */
export const getClustersBySong = memoize(
  (experiment) =>
    new Map(getClusters(experiment).flatMap((cluster) => cluster.members.map((row) => [row.song_row, cluster]))),
);
