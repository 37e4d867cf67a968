// Findings and warnings, with song titles as links and flags as code.

import { selectableSongs, songs, tablesByName } from "./data.js";
import { div, html } from "./dom.js";
import { openSongDialog } from "./state.js";

/**
 * Returns the song that sentence means by the quoted title: one whose artist it names, or else the most popular one.
 * A title that is also an album's name means the album if the sentence is about albums.
 * @type {(title: string, sentence: string) => Song | undefined}
 */
function findQuotedSong(title, sentence) {
  if (/\balbums?\b/.test(sentence) && songs.some((song) => song.album === title)) return undefined;
  const candidates = selectableSongs.filter((song) => song.song === title).sort((a, b) => b.playlists - a.playlists);
  return candidates.find((song) => sentence.includes(`“${title}” by ${song.artist}`)) ?? candidates[0];
}

/**
 * Returns whether the quotation between the texts before and after is a playlist's name, which can equal a title.
 * @type {(before: string, after: string) => boolean}
 */
function isPlaylistName(before, after) {
  const listStart = /\b(named|added by|dropped by) (“[^”]+”( \([^)]+\))?(, | or ))*$/;
  return listStart.test(before) || /^ \([\d,]+ songs?\)/.test(after);
}

/** @type {(sentence: string) => Content} */
export function renderSentence(sentence) {
  return sentence.split(/(“[^”]+”|\B--[a-z][a-z-]*)/).map((part, index, parts) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("--")) return html("code", {}, part);
    if (isPlaylistName(parts.slice(0, index).join(""), parts[index + 1])) return part;
    const song = findQuotedSong(part.slice(1, -1), sentence);
    return song ? createSongLink(song, part) : part;
  });
}

/**
 * Returns a link that opens the card of song. Unlike a button, it wraps with the text around it.
 * @type {(song: Song, label: string) => HTMLElement}
 */
export function createSongLink(song, label) {
  /** @type {(event: Event) => void} */
  function onclick(event) {
    event.preventDefault();
    openSongDialog(song);
  }
  return html(
    "a",
    { class: "song-link", href: `#${new URLSearchParams({ song: song.key, card: "open" })}`, onclick },
    label,
  );
}

/**
 * Returns the findings and warnings that belong to the given tables.
 * @type {(...tableNames: string[]) => Content}
 */
export function renderTableNotes(...tableNames) {
  const tables = tableNames.flatMap((name) => tablesByName.get(name) ?? []);
  const warnings = tables.flatMap((table) => table.warnings);
  return [
    tables
      .flatMap((table) => table.findings)
      .map((finding) => html("p", { class: "table-finding" }, renderSentence(finding))),
    warnings.length > 0 &&
      div(
        "cautions",
        html("h3", {}, "Cautions"),
        html(
          "ul",
          {},
          warnings.map((warning) => html("li", {}, renderSentence(warning))),
        ),
      ),
  ];
}
