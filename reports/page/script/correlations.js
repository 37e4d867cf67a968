// Correlations between components and audio features: heat maps, and the scatter plot of the selected cell.

import { defineMatrixChart } from "./bars.js";
import { createRadioGroup, createTooltipAttributes } from "./controls.js";
import { featureNames, formatExperiment, getRows, listDistinctValues, songsByRow, tablesByName } from "./data.js";
import { createButton, createNote, div, html, setChildren, span } from "./dom.js";
import { createDownloadButtons } from "./download.js";
import { formatFixed } from "./format.js";
import { arrowDirections } from "./gestures.js";
import { renderSongScatter } from "./plot.js";
import { renderTableNotes } from "./sentences.js";
import { getChoice, state, subscribe, updateState } from "./state.js";

const maxHeatMapComponents = 9;
const verdictClasses = new Map([
  ["holds", "holds"],
  ["rare songs", "rare"],
]);
const minLabeledCorrelation = 0.2;

/** @type {(row: Row) => string} */
function formatReduction(row) {
  return `${row.weighting === "tfidf" ? "TF-IDF" : "Raw frequency"} · ${formatExperiment(row.method)}`;
}

/** @type {(row: Row) => string} */
function getCellKey(row) {
  return [row.weighting, row.method, row.component, row.feature].join(".");
}

/** @type {() => Content} */
export function renderCorrelationSection() {
  const rows = getRows("correlations").filter((row) => row.r !== null);
  if (!rows.length) return undefined;
  const heatMaps = div("heat-maps");
  const details = html("aside", { class: "panel correlation", "aria-live": "polite" });
  const sizes = listDistinctValues(rows, "dimensions")
    .sort((a, b) => a - b)
    .map(String);
  const defaultSize = sizes.findLast((size) => Number(size) <= maxHeatMapComponents) ?? sizes[0];
  const groupSelectedRows = () => {
    const size = Number(getChoice("components", sizes, defaultSize));
    return [
      ...Map.groupBy(
        rows.filter((row) => row.dimensions === size),
        formatReduction,
      ).values(),
    ];
  };

  subscribe(["components"], () => {
    const groups = groupSelectedRows();
    const signatures = groups.map((group) => group.map((row) => row.r).join());
    setChildren(
      heatMaps,
      groups.map((group, index) =>
        renderHeatMap(group, group[0].weighting !== "tfidf" && signatures.indexOf(signatures[index]) < index),
      ),
    );
  });
  subscribe(["components", "cell"], () => {
    const groups = groupSelectedRows();
    const selected =
      groups.flat().find((row) => getCellKey(row) === state.cell) ??
      groups[0].reduce((best, row) => (Math.abs(row.r) > Math.abs(best.r) ? row : best));
    for (const cell of heatMaps.querySelectorAll(".cell")) {
      cell.setAttribute("aria-pressed", String(cell.getAttribute("value") === getCellKey(selected)));
    }
    setChildren(details, renderCorrelationDetails(selected));
  });
  return [
    renderTableNotes("correlations"),
    createRadioGroup(
      "Components",
      "components",
      sizes.map((size) => [size, size]),
      defaultSize,
    ),
    div(
      "correlations",
      div(
        "panel",
        html("p", { class: "note narrow-only" }, "Swipe sideways for the other heat maps."),
        heatMaps,
        html(
          "ul",
          { class: "legend" },
          html("li", {}, "−1", span("color-scale"), "+1"),
          html("li", {}, span("swatch holds"), "holds up"),
          html("li", {}, span("swatch rare"), "rests on rare songs"),
        ),
        createNote(
          "TF-IDF and raw frequency give the same heat maps unless a song is in every playlist: " +
            "scaling a song’s row to unit length cancels its idf.",
        ),
      ),
      details,
    ),
  ];
}

/**
 * Returns the heat map of one reduction's strongest components. isDuplicate says that an earlier one is equal.
 * @type {(rows: Row[], isDuplicate: boolean) => HTMLElement}
 */
function renderHeatMap(rows, isDuplicate) {
  const components = listDistinctValues(rows, "component")
    .slice(0, maxHeatMapComponents)
    .sort((a, b) => a - b);
  const features = featureNames.filter((feature) => rows.some((row) => row.feature === feature));
  /** @type {(feature: string, component: number) => Row | undefined} */
  const findRow = (feature, component) => rows.find((row) => row.feature === feature && row.component === component);
  const draw = defineMatrixChart(features, components.map(String), (featureIndex, componentIndex) => {
    const row = findRow(features[featureIndex], components[componentIndex]);
    return row && { value: row.r, text: formatFixed(row.r) };
  });
  const name = formatReduction(rows[0]);
  return div(
    "",
    html(
      "table",
      { class: "heat", onkeydown: moveGridFocus },
      html(
        "caption",
        {},
        name,
        isDuplicate && ": the same",
        rows[0].dimensions > components.length && span("muted", ` (${components.length} strongest)`),
      ),
      html(
        "tr",
        {},
        html("td"),
        components.map((component) => html("th", { scope: "col" }, component)),
      ),
      features.map((feature) =>
        html(
          "tr",
          {},
          html("th", { scope: "row" }, feature),
          components.map((component) => {
            const row = findRow(feature, component);
            return html("td", {}, row && renderHeatMapCell(row, row === rows[0]));
          }),
        ),
      ),
    ),
    createDownloadButtons(`Correlation of audio features with components (${name})`, draw),
  );
}

/** @type {(row: Row, isTabStop: boolean) => HTMLElement} */
function renderHeatMapCell(row, isTabStop) {
  const description = `${row.feature} and component ${row.component}: r = ${formatFixed(row.r)}`;
  // The color shows the sign, and a narrow cell hides it.
  const label =
    Math.abs(row.r) >= minLabeledCorrelation &&
    span("", row.r < 0 && span("sign", "−"), formatFixed(Math.abs(row.r)).replace(/^0|\.00$/, ""));
  return createButton(label, () => updateState({ cell: getCellKey(row) }, { replace: true }), {
    class: `cell ${verdictClasses.get(row.verdict) ?? ""} ${row.r < 0 ? "negative" : ""}`,
    style: { "--strength": Math.abs(row.r) },
    value: getCellKey(row),
    tabindex: isTabStop ? 0 : -1,
    "aria-label": `${description} ${row.verdict}`,
    ...createTooltipAttributes(description),
  });
}

/** @type {(event: KeyboardEvent & {target: Element, currentTarget: HTMLTableElement}) => void} */
function moveGridFocus(event) {
  const direction = arrowDirections.get(event.key);
  const [cell, row] = [event.target.closest("td"), event.target.closest("tr")];
  if (!direction || !cell || !row) return;
  event.preventDefault();
  const next =
    event.currentTarget.rows[row.rowIndex + direction.y]?.cells[cell.cellIndex + direction.x]?.querySelector("button");
  next?.focus();
  next?.click();
}

/** @type {(verdict: string) => HTMLElement} */
function renderVerdict(verdict) {
  if (verdict === "holds") {
    return html(
      "p",
      { class: "verdict" },
      "This holds up: by rank, among common songs, and after correcting for multiple comparisons.",
    );
  }
  if (verdict === "rare songs")
    return html("p", { class: "caution" }, "This rests on rare songs: the common ones do not confirm it.");
  return createNote("With so many comparisons, this is not enough to claim a link.");
}

/** @type {(row: Row) => Content} */
function renderCorrelationDetails(row) {
  const columnName = [row.weighting, row.method, row.method !== "pca" && row.dimensions, row.component]
    .filter(Boolean)
    .join("/");
  const columns = tablesByName.get("components")?.columns ?? [];
  const [scores, songRows] = [columnName, "song_row"].map(
    (name) => columns.find((column) => column.name === name)?.cells ?? [],
  );
  const points = scores
    .flatMap((score, index) => {
      const song = songsByRow.get(songRows[index]);
      const value = song?.[row.feature];
      return song && score !== null && typeof value === "number"
        ? [{ song, x: score, y: value, detail: `${row.feature} ${formatFixed(value)}` }]
        : [];
    })
    .sort((a, b) => Math.abs(b.x) - Math.abs(a.x));
  const statistics = [
    ["Pearson’s r", formatFixed(row.r)],
    ["By rank", formatFixed(row.spearman)],
    ["Common songs", formatFixed(row.r_common)],
    ["q", row.q !== null && row.q < 0.001 ? "<0.001" : formatFixed(row.q, 3)],
  ];
  const component = `component ${row.component}`;
  return [
    span("eyebrow", `${formatReduction(row)} · ${component}`),
    html("h3", { class: "feature" }, row.feature),
    html(
      "dl",
      { class: "stats" },
      statistics.map(([label, value]) => div("", html("dt", {}, label), html("dd", {}, value))),
    ),
    renderVerdict(row.verdict),
    renderSongScatter(
      {
        label: `The songs’ ${row.feature} against ${component} (${formatReduction(row)})`,
        height: 400,
        x: { title: component, hasTicks: false },
        y: { title: row.feature },
      },
      points,
    ),
  ];
}
