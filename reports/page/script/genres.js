// The evaluation of the genre classifiers.

import { defineMatrixChart, renderBarPanel } from "./bars.js";
import { createTooltipAttributes } from "./controls.js";
import { getRows, pageData, tablesByName } from "./data.js";
import { createPanel, div, html, span, svg } from "./dom.js";
import { createDownloadButtons } from "./download.js";
import { formatCount, formatFixed, formatNumber, formatPercent, formatPercentTick } from "./format.js";
import { definePlot, drawPolyline, renderChartPanel } from "./plot.js";

/** @type {(label: string, byline: string | false, values: number[]) => BarRow & {content: Content}} */
function createScoreRow(label, byline, values) {
  return { label, values, content: span("names", label, span("byline", byline)) };
}

/** @type {() => Content} */
export function renderGenreSection() {
  const scores = getRows("scores");
  if (!scores.length) return undefined;
  return [
    renderBarPanel({
      title: "The classifiers",
      description: "",
      headings: ["Macro F1", "Accuracy"],
      rows: scores.map((row) =>
        createScoreRow(
          row.classifier,
          typeof row.macro_f1_low === "number" &&
            `F1 ${formatFixed(row.macro_f1_low)} to ${formatFixed(row.macro_f1_high)}`,
          [row.macro_f1, row.accuracy],
        ),
      ),
    }),
    tablesByName.has("genres") &&
      renderBarPanel({
        title: "Each genre",
        headings: ["F1", "Precision", "Recall"],
        description:
          "Precision is the share of predictions that were right. " +
          "Recall is the share of the genre’s songs that were found.",
        rows: getRows("genres").map((row) =>
          createScoreRow(row.genre, formatCount(row.songs, "song"), [row.f1, row.precision, row.recall]),
        ),
      }),
    div("columns", renderConfusionMatrix(), renderCalibrationChart()),
    getRows("tuning").length > 0 &&
      renderBarPanel({
        title: "Tuning",
        description: "Each setting that was tried.",
        headings: ["Macro F1"],
        rows: getRows("tuning").map((row) =>
          createScoreRow(`${row.setting} = ${row.value}`, row.chosen === 1 && "✓ chosen", [row.macro_f1]),
        ),
      }),
  ];
}

/** @type {() => Content} */
function renderConfusionMatrix() {
  // Columns are read by position, because a genre can have any name, including "genre".
  const [actual, ...predicted] = tablesByName.get("confusion")?.columns ?? [];
  if (!actual) return undefined;
  const genres = actual.cells.map((index) => pageData.strings[index]);
  /** @type {(row: number, column: number) => MatrixCell} */
  function getCell(row, column) {
    const rowTotal = predicted.reduce((sum, { cells }) => sum + cells[row], 0) || 1;
    return { value: predicted[column].cells[row] / rowTotal, text: formatNumber(predicted[column].cells[row]) };
  }
  return createPanel(
    "Confusion matrix",
    "A row for each true genre, and a column for each prediction. The shade is the share of the row.",
    div(
      "scroll",
      html(
        "table",
        { class: "heat confusion" },
        html(
          "tr",
          {},
          html("td"),
          predicted.map(({ name }) => html("th", { scope: "col" }, name)),
        ),
        genres.map((genre, row) =>
          html(
            "tr",
            {},
            html("th", { scope: "row" }, genre),
            predicted.map((_, column) => {
              const { value, text } = getCell(row, column);
              return html("td", {}, html("div", { class: "cell", style: { "--strength": value } }, text));
            }),
          ),
        ),
      ),
    ),
    createDownloadButtons(
      "Confusion matrix",
      defineMatrixChart(
        genres,
        predicted.map(({ name }) => name),
        getCell,
      ),
    ),
  );
}

/** @type {() => Content} */
function renderCalibrationChart() {
  const bins = getRows("calibration").filter((row) => row.songs > 0);
  const axis = { values: [0, 1], format: formatPercentTick };
  const draw = definePlot(
    {
      label: "Accuracy against confidence",
      height: 340,
      x: { title: "confidence", ...axis },
      y: { title: "accuracy", ...axis },
    },
    (x, y) => [
      drawPolyline(
        [
          [x(0), y(0)],
          [x(1), y(1)],
        ],
        "edge dashed",
      ),
      drawPolyline(
        bins.map((row) => [x(row.confidence), y(row.accuracy)]),
        "line",
      ),
      bins.map((row) =>
        svg("circle", {
          class: "bar",
          cx: x(row.confidence),
          cy: y(row.accuracy),
          r: 4.5,
          ...createTooltipAttributes(
            formatCount(row.songs, "song"),
            `${formatPercent(row.confidence)} confident, ${formatPercent(row.accuracy)} right`,
          ),
        }),
      ),
    ],
  );
  return (
    bins.length > 0 &&
    renderChartPanel(
      "Calibration",
      "On the dashed line, predictions are right as often as their confidence says.",
      draw,
    )
  );
}
