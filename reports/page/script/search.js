// Text matching for the song search and the table filter.

import { getSongRows, memoize, selectableSongs } from "./data.js";

const maxNearestTitles = 3;
const minTitleSimilarity = 0.5;

/** The Latin letters that Unicode does not decompose, as in Go's names.Fold, and "$" as in "A$AP". */
const letterReplacements = new Map(
  Object.entries({ ø: "o", æ: "ae", œ: "oe", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ß: "ss", $: "s" }),
);

/**
 * Returns text in lower case, without accents, apostrophes and invisible characters, and with "and" for "&".
 * @type {(text: string) => string}
 */
export function foldText(text) {
  if (/^[\w ().,:!?-]*$/.test(text)) return text.toLowerCase(); // The fast path for most titles.
  return text
    .replace(/['‘’´ʼ′`™®\p{Cf}]/gu, "")
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[\p{Script=Latin}\p{Script=Greek}е])\p{Mn}+/gu, "")
    .replace(/[øæœłđðþıß$]/g, (letter) => letterReplacements.get(letter) ?? letter)
    .replaceAll("&", " and ")
    .normalize("NFC");
}

/**
 * Returns the folded words of text. A title without letters or digits, such as "+", is one word.
 * @type {(text: string) => string[]}
 */
export function splitWords(text) {
  const folded = foldText(text).trim();
  return folded.match(/[\p{L}\p{N}\p{M}]+/gu) ?? (folded ? [folded] : []);
}

/**
 * Returns the folded words of text without separators, so that punctuation and spacing do not matter.
 * @type {(text: string) => string}
 */
const getCompactKey = memoize((text) => splitWords(text ?? "").join(""));

/**
 * Returns how well song matches a query: 3 for its id or whole title, with or without the artist, 2 for a part of its
 * title, 1 if each word is in its titles, artist or album, and otherwise 0.
 * @type {(song: Song, id: string, words: string[]) => number}
 */
function scoreMatch(song, id, words) {
  const query = words.join("");
  const [title, artist] = [getCompactKey(song.song), getCompactKey(song.artist)];
  const releases = getSongRows("merged", song);
  const hasID = [song, ...releases].some((row) => row.track_id?.split(":").at(-1) === id);
  if (hasID || [title, artist + title, title + artist, `${title}by${artist}`].includes(query)) return 3;
  if (title.includes(query)) return 2;
  const fields = [title, artist, getCompactKey(song.album), ...releases.map((row) => getCompactKey(row.title))].join(
    " ",
  );
  return words.every((word) => fields.includes(word) || (word === "by" && words.length > 2)) ? 1 : 0;
}

/**
 * Returns the songs that match text, the best match first, and then the most popular. text can be a link or an id.
 * @type {(text: string) => Song[]}
 */
export function searchSongs(text) {
  const words = splitWords(text);
  if (!words.length) return [];
  const id = text.trim().split("?")[0].split(/[/:]/).at(-1) || text;
  return rankSongs((song) => scoreMatch(song, id, words));
}

/**
 * Returns the songs whose titles resemble text, by the Dice coefficient of their character bigrams.
 * @type {(text: string) => Song[]}
 */
export function findNearestTitles(text) {
  const query = splitWords(text).join("");
  const bigrams = [...new Set(Array.from({ length: query.length - 1 }, (_, index) => query.slice(index, index + 2)))];
  return rankSongs((song) => {
    const title = getCompactKey(song.song);
    const sharedCount = bigrams.filter((bigram) => title.includes(bigram)).length;
    const similarity = (2 * sharedCount) / (query.length + title.length - 2);
    return similarity >= minTitleSimilarity ? similarity : 0;
  }).slice(0, maxNearestTitles);
}

/**
 * Returns the songs with a positive score, by descending score and then popularity.
 * @type {(getScore: (song: Song) => number) => Song[]}
 */
function rankSongs(getScore) {
  return selectableSongs
    .map((song) => ({ song, score: getScore(song) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.song.playlists - a.song.playlists)
    .map(({ song }) => song);
}
