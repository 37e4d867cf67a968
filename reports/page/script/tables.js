// Every table, with a filter and sortable columns.

import { renderDeclaredBarChart } from "./bars.js";
import { paginateList } from "./controls.js";
import { getRows, isTextColumn, memoize, pageData, songsByRow, tablesByName } from "./data.js";
import { createButton, createExternalLink, createPanel, div, html, setChildren, span } from "./dom.js";
import { formatCount, formatFixed, formatNumber } from "./format.js";
import { foldText } from "./search.js";
import { createSongLink } from "./sentences.js";

const initialTableRows = 20;
const collator = new Intl.Collator("en", { numeric: true });
const listedTables = pageData.tables.filter((table) => !table.pageOnly && table.totalRows > 0);

/**
 * Returns the summary table and the bar charts of the index page.
 * @type {() => Content}
 */
export function renderArtistSummarySection() {
  const table = tablesByName.get("artist_summary");
  return (
    table &&
    table.totalRows > 0 && [
      createPanel("Summary", table.description, renderTableView(table)),
      div(
        "columns",
        listedTables
          .flatMap(({ charts }) => charts)
          .filter(({ isLine }) => !isLine)
          .map(renderDeclaredBarChart),
      ),
    ]
  );
}

/** @type {() => Content} */
export function renderTableSection() {
  return (
    listedTables.length > 0 &&
    div(
      "panel table-list",
      listedTables.map((table) => {
        const summary = html(
          "summary",
          {},
          html("b", {}, table.name),
          span("muted description", table.description),
          span("figure", formatCount(table.totalRows, "row")),
        );
        const details = html("details", { id: `table-${table.name}` }, summary);
        details.addEventListener("toggle", () => details.append(renderTableView(table)), { once: true });
        return details;
      }),
    )
  );
}

/** @type {(row: Row, column: Column) => string} */
function formatTableCell(row, column) {
  const value = row[column.name];
  if (isTextColumn(column) || value === null) return value ?? "";
  return column.kind === "number" ? formatFixed(value, 4) : formatNumber(value);
}

/** @type {(row: Row, column: Column) => Content} */
function renderTableCell(row, column) {
  const text = formatTableCell(row, column);
  if (column.name === "link") return createExternalLink(text, text);
  const song = songsByRow.get(row[`${column.name}_row`]);
  return song ? createSongLink(song, text) : text;
}

/**
 * Returns the rows in which every word of query is part of a cell. A number matches as shown and as stored.
 * @type {(rows: Row[], query: string, getSearchText: (row: Row) => string) => Row[]}
 */
function filterRows(rows, query, getSearchText) {
  const words = foldText(query).replaceAll("−", "-").split(/\s+/).filter(Boolean);
  return rows.filter((row) => words.every((word) => getSearchText(row).includes(word)));
}

/**
 * Sorts rows in place by column, with empty numbers last. direction is 1 for ascending and -1 for descending.
 * @type {(rows: Row[], column: Column, direction: number) => void}
 */
function sortRows(rows, column, direction) {
  const { name } = column;
  /** @type {(a: Cell, b: Cell) => number} */
  const compare = isTextColumn(column) ? collator.compare : (a, b) => a - b;
  rows.sort((a, b) => Number(a[name] === null) - Number(b[name] === null) || direction * compare(a[name], b[name]));
}

/** @type {(table: Table) => HTMLElement} */
function renderTableView(table) {
  const columns = table.columns.filter((column) => !column.pageOnly);
  const stickyColumn = columns.find((column) => column.name === "song") ?? columns.find(isTextColumn);
  const allRows = getRows(table.name);
  const foldCell = memoize(foldText);
  /** @type {(row: Row) => string} */
  const getSearchText = memoize((row) =>
    columns
      .map((column) => {
        const text = formatTableCell(row, column);
        return isTextColumn(column) ? foldCell(text) : `${text.replace("−", "-")} ${row[column.name] ?? ""}`;
      })
      .join("\n"),
  );
  /** @type {(column: Column) => string} */
  const getClassName = (column) => `${isTextColumn(column) ? "" : "figure"} ${column === stickyColumn ? "sticky" : ""}`;

  /** @type {{column?: Column, direction: number}} */
  let order = { direction: 1 };
  const filter = html("input", {
    type: "search",
    autocomplete: "off",
    placeholder: "Filter",
    "aria-label": `Filter ${table.name}`,
    oninput: renderRows,
  });
  const rowCount = html("span", { class: "note row-count", role: "status" });
  const [body, footer] = [html("tbody"), div("")];
  // The header and its scroll container are never rebuilt, so sorting keeps the focus and the scroll position.
  const headers = columns.map((column) =>
    html(
      "th",
      { class: getClassName(column), scope: "col" },
      createButton(column.name, () => toggleOrder(column), { class: "", title: column.description }),
    ),
  );

  /** @type {(column: Column) => void} */
  function toggleOrder(column) {
    const initialDirection = isTextColumn(column) ? 1 : -1;
    order = { column, direction: order.column === column ? -order.direction : initialDirection };
    for (const header of headers) header.removeAttribute("aria-sort");
    headers[columns.indexOf(column)].setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
    renderRows();
  }

  function renderRows() {
    const rows = filterRows(allRows, filter.value, getSearchText);
    if (order.column) sortRows(rows, order.column, order.direction);
    const [, moreButton] = paginateList(setChildren(body), rows, initialTableRows, (row) =>
      html(
        "tr",
        {},
        columns.map((column) =>
          html(
            "td",
            { class: getClassName(column), title: isTextColumn(column) && row[column.name] },
            renderTableCell(row, column),
          ),
        ),
      ),
    );
    setChildren(footer, moreButton);
    const total = formatCount(allRows.length, "row");
    setChildren(
      rowCount,
      rows.length < allRows.length ? `${formatNumber(rows.length)} of ${total}` : total,
      allRows.length < table.totalRows && ` on this page; ${table.name}.csv has all ${formatNumber(table.totalRows)}`,
    );
  }
  renderRows();
  return div(
    "table-view",
    div("table-controls", filter, rowCount),
    div("scroll", html("table", { class: "data-table" }, html("thead", {}, html("tr", {}, headers)), body)),
    footer,
  );
}
