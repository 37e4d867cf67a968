// What the songs are used for: the terms of playlist names, and the related artists.

import { renderBarPanel } from "./bars.js";
import { createTags, paginateList } from "./controls.js";
import { detailedSongs, getRows, getSongRows } from "./data.js";
import { createPanel, div, flattenContent, html, span } from "./dom.js";
import { formatNumber } from "./format.js";
import { renderTableNotes } from "./sentences.js";
import { renderSongItem } from "./song_list.js";

/** @type {() => Content} */
export function renderContextSection() {
  const panels = flattenContent([renderSongTerms(), renderRelatedArtists()]);
  return (
    panels.length > 0 && [div("columns", panels), renderTableNotes("song_terms", "song_artists", "related_artists")]
  );
}

/** @type {() => Content} */
function renderSongTerms() {
  const songsWithTerms = detailedSongs
    .filter((song) => getSongRows("song_terms", song).length > 0)
    .sort((a, b) => b.playlists - a.playlists);
  return (
    songsWithTerms.length > 0 &&
    createPanel(
      "Playlist names",
      "Words that a song’s playlists are named with more often than chance explains.",
      paginateList(html("ol", { class: "tracks song-terms" }), songsWithTerms, 10, (song) =>
        renderSongItem(song, {
          details: createTags(
            getSongRows("song_terms", song)
              .slice(0, 4)
              .map((row) => row.term),
          ),
        }),
      ),
    )
  );
}

/** @type {() => Content} */
function renderRelatedArtists() {
  const rows = getRows("related_artists")
    .slice(0, 12)
    .map((row) => ({
      label: row.related_artist,
      values: [row.similarity],
      content: span(
        "names",
        span("name", row.related_artist),
        span("byline", `${formatNumber(row.shared_playlists)} shared`),
      ),
    }));
  const chart = {
    title: "Related artists",
    description: "The artists who share the most playlists, relative to their size.",
    headings: ["Similarity"],
    rows,
  };
  return rows.length > 0 && renderBarPanel(chart, { maxValue: rows[0].values[0] });
}
