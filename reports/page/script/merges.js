// The releases that count as one song.

import { paginateList } from "./controls.js";
import { findSong, getRows } from "./data.js";
import { createNote, div, html } from "./dom.js";
import { joinDetails } from "./format.js";

/** @type {() => Content} */
export function renderMerges() {
  const merges = [
    ...Map.groupBy(getRows("merged"), (row) => findSong(row) ?? joinDetails(row.song, row.artist)).values(),
  ];
  return (
    merges.length > 0 && [
      html("h3", {}, "Merged releases"),
      createNote("Remasters, deluxe and clean editions and the like count as one song."),
      paginateList(html("ul", { class: "merges" }), merges, 6, (releases) =>
        html(
          "li",
          {},
          html("b", {}, releases[0].song),
          releases.map((row) => div("release", joinDetails(row.title, row.album), createNote(row.reason))),
        ),
      ),
    ]
  );
}
