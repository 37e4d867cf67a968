// Adds by month, from the dates of the playlist entries.

import { createTooltipAttributes } from "./controls.js";
import { findMax, getRows, getSongRows, listDistinctValues, tablesByName } from "./data.js";
import { createNote, createPanel, div, svg } from "./dom.js";
import { createDownloadButtons } from "./download.js";
import { formatCount } from "./format.js";
import { createResponsiveChart, definePlot, renderLineChart } from "./plot.js";
import { renderTableNotes } from "./sentences.js";

const maxSongTrendMonths = 36;

/**
 * Returns the last count months up to lastMonth, as YYYY-MM.
 * @type {(lastMonth: string, count: number) => string[]}
 */
function listMonths(lastMonth, count) {
  const [year, month] = lastMonth.split("-").map(Number);
  return Array.from({ length: count }, (_, index) =>
    new Date(Date.UTC(year, month - count + index)).toISOString().slice(0, 7),
  );
}

/** @type {(song: Song) => Content} */
export function renderSongTrend(song) {
  const addsByMonth = new Map(getSongRows("trend", song).map((row) => [row.month, row.adds]));
  if (!addsByMonth.size) return undefined;
  const allMonths = listDistinctValues(getRows("trend"), "month").sort();
  const months = listMonths(allMonths.at(-1), maxSongTrendMonths).filter((month) => month >= allMonths[0]);
  const adds = months.map((month) => addsByMonth.get(month) ?? 0);
  if (!findMax(adds)) return createNote(`None since ${[...addsByMonth.keys()].sort().at(-1)}.`);
  const label = `Playlists that added “${song.song}”, by month`;
  const draw = definePlot(
    {
      label,
      height: 170,
      x: {
        title: "month",
        values: [-0.5, months.length - 0.5],
        isInteger: true,
        format: (index) => months[index] ?? "",
      },
      y: { title: "adds", values: [0, ...adds], isInteger: true },
    },
    (x, y) =>
      adds.map((count, index) =>
        svg("rect", {
          class: "bar",
          x: x(index - 0.4),
          width: x(0.8) - x(0),
          y: y(count),
          height: y(0) - y(count),
          ...createTooltipAttributes(months[index], formatCount(count, "add")),
        }),
      ),
  );
  return div("song-trend", createResponsiveChart(draw), createDownloadButtons(label, draw));
}

/** @type {() => Content} */
export function renderTrendSection() {
  const charts = tablesByName.get("trend")?.charts ?? [];
  return (
    charts.length > 0 && [
      charts.map((chart) =>
        createPanel(chart.title, "", renderLineChart(chart, "month", chart.isPercent ? "share of adds" : "adds")),
      ),
      renderTableNotes("trend"),
    ]
  );
}
