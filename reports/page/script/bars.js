// Bar charts and matrices. On screen they are HTML, which reflows and has buttons; downloads are drawn as SVG.

import { createMeter } from "./controls.js";
import { findMax } from "./data.js";
import { createPanel, div, html, span, svg } from "./dom.js";
import { createDownloadButtons } from "./download.js";
import { formatFixed, formatNumber, truncateText } from "./format.js";
import { measureText } from "./labels.js";

/** @type {(labels: string[]) => number} */
function measureLabelColumn(labels) {
  return findMax(labels.map((label) => measureText(truncateText(label, 44)))) + 14;
}

/**
 * Returns horizontal bars, in one column for each of headings. All columns have the same scale.
 * @type {(headings: string[], rows: BarRow[], format: (value: number | null) => string) => DrawChart}
 */
export function defineBarChart(headings, rows, format) {
  return (width) => {
    const [rowHeight, top, valueWidth] = [26, 22, 58];
    const left = measureLabelColumn(rows.map(({ label }) => label));
    const columnWidth = (width - left) / headings.length;
    const maxValue = findMax(rows.flatMap(({ values }) => values.map((value) => value ?? 0))) || 1;
    return svg(
      "svg",
      { width, height: top + rowHeight * rows.length },
      headings.map((heading, column) =>
        svg("text", { class: "axis-title", x: left + column * columnWidth, y: 12 }, heading),
      ),
      rows.map(({ label, values }, row) => {
        const y = top + row * rowHeight;
        return [
          svg("text", { class: "row-label end", x: left - 10, y: y + 14 }, truncateText(label, 44)),
          values.map((value, column) => {
            const x = left + column * columnWidth;
            const barWidth = Math.max(0, (value ?? 0) / maxValue) * (columnWidth - valueWidth);
            return [
              svg("rect", { class: "bar", x, y: y + 2, width: barWidth, height: 16, rx: 2 }),
              svg("text", { class: "tick", x: x + barWidth + 6, y: y + 14 }, format(value)),
            ];
          }),
        ];
      }),
    );
  };
}

/**
 * @param {string[]} rowLabels
 * @param {string[]} columnLabels
 * @param {(row: number, column: number) => MatrixCell | undefined} getCell
 * @returns {DrawChart}
 */
export function defineMatrixChart(rowLabels, columnLabels, getCell) {
  return (width) => {
    const [rowHeight, top] = [34, 22];
    const left = measureLabelColumn(rowLabels);
    const cellWidth = (width - left) / columnLabels.length;
    return svg(
      "svg",
      { width, height: top + rowHeight * rowLabels.length },
      columnLabels.map((label, column) =>
        svg(
          "text",
          { class: "tick middle", x: left + (column + 0.5) * cellWidth, y: 12 },
          truncateText(label, Math.max(3, Math.floor(cellWidth / 6.5))),
        ),
      ),
      rowLabels.map((label, row) => [
        svg("text", { class: "row-label end", x: left - 10, y: top + row * rowHeight + 20 }, truncateText(label, 44)),
        columnLabels.map((_, column) => {
          const cell = getCell(row, column);
          const box = {
            x: left + column * cellWidth,
            y: top + row * rowHeight,
            width: cellWidth - 2,
            height: rowHeight - 2,
            rx: 4,
          };
          return [
            svg("rect", { class: "matrix-background", ...box }),
            cell && [
              svg("rect", {
                class: cell.value < 0 ? "matrix-negative" : "matrix-positive",
                "fill-opacity": Math.abs(cell.value),
                ...box,
              }),
              svg("text", { class: "row-label middle", x: box.x + box.width / 2, y: box.y + 20 }, cell.text),
            ],
          ];
        }),
      ]),
    );
  };
}

/**
 * Returns a panel with a table of bars: one row for each of rows, and one column for each of headings.
 * @param {{title: string, description: string, headings: string[], rows: (BarRow & {content?: Content})[]}} chart
 * @param {{format?: (value: number | null) => string, maxValue?: number}} options By default, values are in [0, 1].
 * @returns {HTMLElement}
 */
export function renderBarPanel(
  { title, description, headings, rows },
  { format = (value) => formatFixed(value), maxValue = 1 } = {},
) {
  return createPanel(
    title,
    description,
    div(
      "scroll",
      html(
        "table",
        { class: `meters ${headings.length === 1 ? "single" : ""}` },
        html(
          "thead",
          {},
          html(
            "tr",
            {},
            html("td"),
            headings.map((heading) => html("th", { scope: "col" }, heading)),
          ),
        ),
        html(
          "tbody",
          {},
          rows.map(({ label, content, values }) =>
            html(
              "tr",
              {},
              html("th", { scope: "row" }, content ?? label),
              values.map((value) =>
                html("td", {}, div("meter-cell", span("figure", format(value)), createMeter((value ?? 0) / maxValue))),
              ),
            ),
          ),
        ),
      ),
    ),
    createDownloadButtons(title, defineBarChart(headings, rows, format)),
  );
}

/** @type {(chart: DeclaredChart) => HTMLElement} */
export function renderDeclaredBarChart({ title, categories, series }) {
  const rows = categories.map((label, index) => ({ label, values: series.map(({ values }) => values[index]) }));
  const maxValue = findMax(rows.flatMap(({ values }) => values.map((value) => value ?? 0)));
  return renderBarPanel(
    { title, description: "", headings: series.map(({ name }) => name), rows },
    { format: formatNumber, maxValue },
  );
}
