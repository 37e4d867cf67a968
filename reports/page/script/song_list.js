// Lists of songs, and copying their links.

import { findSong, getByline } from "./data.js";
import { createButton, html, isWebURL, setChildren, span } from "./dom.js";
import { formatCount } from "./format.js";
import { createIcon, getSongMarker } from "./markers.js";
import { openSongDialog } from "./state.js";

/**
 * Returns a list item for the song of row. It is a button if the song is on the page.
 * @type {(row: Row, options?: SongListOptions & {figure?: string, details?: Content}) => HTMLElement}
 */
export function renderSongItem(row, { figure, details, onSelect = openSongDialog, getMarker = getSongMarker } = {}) {
  const song = findSong(row);
  const byline = getByline({ ...song, ...row });
  const content = [
    createIcon(getMarker(row)),
    span("names", span("name", row.song), byline !== row.song && span("byline", byline)),
    span("figure", figure),
  ];
  const attributes = { class: "track", title: row.song };
  return html(
    "li",
    {},
    song ? createButton(content, () => onSelect(song), attributes) : html("div", attributes, content),
    details,
  );
}

/**
 * Returns a button that copies one line for each song: its link if all songs have one, and otherwise "artist - title",
 * which playlist importers match by name.
 * @type {(rows: Row[]) => Content}
 */
export function createCopyButton(rows) {
  const listedSongs = rows.flatMap((row) => findSong(row) ?? []);
  if (!listedSongs.length) return undefined;
  const hasLinks = listedSongs.every((song) => isWebURL(song.link));
  const text = listedSongs
    .map((song) => (hasLinks ? song.link : [song.artist, song.song].filter(Boolean).join(" - ")))
    .join("\n");
  const noun = hasLinks ? "link" : "title";
  const destination = hasLinks
    ? "a playlist in the Spotify desktop app, or a playlist importer"
    : "a playlist importer";
  const button = createButton(
    `Copy ${noun}s`,
    async () => {
      try {
        await navigator.clipboard.writeText(text);
        button.textContent = `Copied ${formatCount(listedSongs.length, noun)}`;
        setTimeout(() => setChildren(button, `Copy ${noun}s`), 2500);
      } catch {
        // The Clipboard API is unavailable over plain HTTP, and can be denied.
        const textArea = html("textarea", { readonly: true, rows: 4 }, text);
        button.replaceWith(
          html(
            "label",
            { class: "copy-fallback" },
            `The browser blocked the clipboard. Copy the selected ${noun}s with Ctrl+C or ⌘C, ` +
              `and paste them into ${destination}.`,
            textArea,
          ),
        );
        textArea.focus();
        textArea.select();
      }
    },
    { class: "button copy", title: `Paste them into ${destination}`, "aria-live": "polite" },
  );
  return button;
}
