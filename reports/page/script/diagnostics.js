// The figures that say how reliable the clusters are.

import { renderBarPanel } from "./bars.js";
import { createTooltipAttributes } from "./controls.js";
import { formatExperiment, getRows } from "./data.js";
import { createExternalLink, div, flattenContent, span, svg } from "./dom.js";
import { formatCount, formatFixed, formatNumber, formatPercent, formatPercentTick } from "./format.js";
import { definePlot, drawPolyline, renderChartPanel } from "./plot.js";

const experimentScores = [
  ["stability", "Stability"],
  ["heldout_modularity", "Held-out modularity"],
  ["album_agreement", "Album agreement"],
  ["silhouette", "Silhouette"],
];

/** @type {() => Content} */
export function renderDiagnosticsSection() {
  const charts = flattenContent([renderVarianceChart(), renderClusterCountChart(), renderPlaylistWeights()]);
  const comparison = renderExperimentScores();
  return (comparison || charts.length > 0) && [comparison, div("columns", charts)];
}

/** @type {() => Content} */
function renderExperimentScores() {
  const rows = getRows("experiments");
  const scores = experimentScores.filter(([column]) => rows.some((row) => typeof row[column] === "number"));
  return (
    scores.length > 0 &&
    renderBarPanel({
      title: "The experiments compared",
      description:
        "Stability is 1 if resampled playlists give the same clusters, " +
        "and album agreement is 1 if the clusters are the albums. " +
        "Held-out modularity is how well the clusters describe playlists that they were not computed from. " +
        "For all three, 0 is chance.",
      headings: scores.map(([, heading]) => heading),
      rows: rows.map((row) => ({
        label: formatExperiment(row.experiment),
        values: scores.map(([column]) => row[column]),
      })),
    })
  );
}

/** @type {() => Content} */
function renderVarianceChart() {
  const rows = getRows("variance").slice(0, 27);
  const last = rows.at(-1);
  if (!last) return undefined;
  const draw = definePlot(
    {
      label: "Variance explained by each component",
      height: 270,
      x: { title: "component", values: [0.7, last.component + 0.3], isInteger: true },
      y: { title: "share of variance", values: [0, ...rows.map((row) => row.explained)], format: formatPercentTick },
    },
    (x, y) =>
      rows.map((row) =>
        svg("rect", {
          class: "bar",
          rx: 2,
          x: x(row.component - 0.36),
          width: x(0.72) - x(0),
          y: y(row.explained),
          height: y(0) - y(row.explained),
          ...createTooltipAttributes(
            `Component ${row.component}`,
            `${formatPercent(row.explained, 1)}, cumulatively ${formatPercent(row.cumulative, 1)}`,
          ),
        }),
      ),
  );
  return renderChartPanel(
    "Explained variance",
    `In the article’s TF-IDF matrix, the first ${formatCount(last.component, "principal component")} ` +
      `explain ${formatPercent(last.cumulative)} of the variance.`,
    draw,
  );
}

/** @type {() => Content} */
function renderClusterCountChart() {
  const rows = getRows("k_scores").filter((row) => row.score !== null);
  if (!rows.length) return undefined;
  const draw = definePlot(
    {
      label: "The score of each k",
      height: 270,
      x: { title: "k", values: rows.map((row) => row.k), isInteger: true },
      y: { title: "score", values: rows.map((row) => row.score) },
    },
    (x, y) => [
      drawPolyline(
        rows.map((row) => [x(row.k), y(row.score)]),
        "line",
      ),
      rows.map((row) => [
        row.chosen === 1 && svg("circle", { class: "selection-ring", cx: x(row.k), cy: y(row.score), r: 9 }),
        svg("circle", {
          class: "bar",
          cx: x(row.k),
          cy: y(row.score),
          r: 4.5,
          ...createTooltipAttributes(`k = ${row.k}`, `score ${formatFixed(row.score, 3)}`),
        }),
      ]),
    ],
  );
  return renderChartPanel(
    "The number of k-means clusters",
    "The score of each k that was tried. The chosen one has a ring.",
    draw,
  );
}

/** @type {() => Content} */
function renderPlaylistWeights() {
  const rows = getRows("playlists")
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, 8)
    .map((row) => ({
      label: row.playlist,
      values: [row.weight],
      content: span(
        "names",
        createExternalLink(row.link, row.playlist, "name"),
        span("byline", `${formatNumber(row.artist_songs)} of ${formatNumber(row.length)}`),
      ),
    }));
  return (
    rows.length > 1 &&
    renderBarPanel(
      {
        title: "The heaviest playlists",
        headings: ["Weight"],
        rows,
        description:
          "Each one’s share of the article’s TF-IDF matrix. " +
          "A short playlist full of the artist’s songs weighs most.",
      },
      { format: (weight) => formatPercent(weight, 1), maxValue: rows[0].values[0] },
    )
  );
}
