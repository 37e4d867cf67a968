// Charts with two axes, drawn as SVG at their on-screen size.

import { createTooltipAttributes } from "./controls.js";
import { findMax, findMin, getByline } from "./data.js";
import { createNote, createPanel, div, setChildren, svg } from "./dom.js";
import { createDownloadButtons } from "./download.js";
import { formatNumber, formatPercent, formatPercentTick, truncateText } from "./format.js";
import { drawLabel, layOutLabels, measureText } from "./labels.js";
import { createLegend, drawMarker, getMarkerByIndex, getSongMarker, listSongLegend } from "./markers.js";
import { openSongDialog } from "./state.js";

const plotMargin = { left: 46, top: 28, right: 10, bottom: 42 };
const rareSongPlaylists = 5;

/**
 * Returns an element that draws the chart again whenever its width changes.
 * @type {(draw: DrawChart) => HTMLElement}
 */
export function createResponsiveChart(draw) {
  const container = div("chart");
  let width = 0;
  new ResizeObserver(() => {
    if (!container.clientWidth || container.clientWidth === width) return;
    width = container.clientWidth;
    requestAnimationFrame(() => setChildren(container, draw(width)));
  }).observe(container);
  return container;
}

/**
 * Returns mantissa × 10^exponent for each of mantissas and each integer exponent that spans [low, high].
 * @type {(low: number, high: number, mantissas: number[]) => number[]}
 */
function listRoundNumbers(low, high, mantissas) {
  const length = Math.ceil(high) - Math.floor(low) + 1;
  return Array.from({ length }, (_, index) =>
    mantissas.map((mantissa) => mantissa * 10 ** (Math.floor(low) + index)),
  ).flat();
}

/** @type {(low: number, high: number, minStep: number) => number[]} */
function listLinearTicks(low, high, minStep) {
  const exponent = Math.log10(minStep);
  const step = listRoundNumbers(exponent, exponent, [1, 2, 5]).find((value) => value >= minStep) ?? minStep;
  return Array.from(
    { length: Math.ceil((high - low) / step) + 1 },
    (_, index) => (Math.ceil(low / step) + index) * step,
  );
}

/**
 * Returns the scale from the range of axis.values, with a 5% margin, to the pixels from start to end.
 * @type {(axis: Axis, start: number, end: number, tickSpacing: number) => Scale}
 */
function createScale({ values, isLog, isInteger, hasTicks = true }, start, end, tickSpacing) {
  /** @type {(value: number) => number} */
  const transform = isLog ? Math.log10 : (value) => value;
  const [min, max] = [transform(findMin(values)), transform(findMax(values))];
  const margin = (max - min || Math.abs(max) || 1) * 0.05;
  const [low, high] = [min === 0 && !isLog ? 0 : min - margin, max + margin];
  const maxTickCount = Math.max(2, Math.abs(end - start) / tickSpacing);
  const ticks = isLog
    ? listRoundNumbers(low, high, high - low > maxTickCount / 2.5 ? [1] : [1, 2, 5])
    : listLinearTicks(low, high, Math.max((high - low) / (maxTickCount + 1), isInteger ? 1 : 0));
  /** @type {(value: number) => number} */
  const scale = (value) => start + ((transform(value) - low) / (high - low)) * (end - start);
  return Object.assign(scale, {
    ticks: ticks.filter((tick) => hasTicks && transform(tick) >= low && transform(tick) <= high),
  });
}

/** @type {(axis: Axis, tick: number) => string} */
function formatTick(axis, tick) {
  return axis.format ? axis.format(tick) : formatNumber(Number(tick.toPrecision(6)));
}

/**
 * Returns the function that draws the grid and axes, and on them the result of drawContent.
 * @param {{label: string, height: number, x: Axis, y: Axis}} plot
 * @param {(x: Scale, y: Scale, width: number) => Content} drawContent
 * @returns {DrawChart}
 */
export function definePlot({ label, height, x: xAxis, y: yAxis }, drawContent) {
  return (width) => {
    const bottom = height - plotMargin.bottom;
    const y = createScale(yAxis, bottom, plotMargin.top, 50);
    const left = findMax([plotMargin.left, ...y.ticks.map((tick) => measureText(formatTick(yAxis, tick)) + 8)]);
    const x = createScale(xAxis, left, width - plotMargin.right, xAxis.format ? 95 : 70);
    return svg(
      "svg",
      { width, height, role: "img", "aria-label": label },
      y.ticks.map((tick) => [
        svg("line", { class: "grid", x1: left, x2: width, y1: y(tick), y2: y(tick) }),
        svg("text", { class: "tick end", x: left - 8, y: y(tick) + 4 }, formatTick(yAxis, tick)),
      ]),
      x.ticks.map((tick) => {
        const text = formatTick(xAxis, tick);
        return svg(
          "text",
          { class: "tick middle", x: Math.min(x(tick), width - measureText(text) / 2), y: bottom + 18 },
          text,
        );
      }),
      svg("line", { class: "baseline", x1: left, x2: width, y1: bottom, y2: bottom }),
      svg("text", { class: "axis-title", y: 12 }, `↑ ${yAxis.title}`),
      svg("text", { class: "axis-title end", x: width, y: height - 4 }, `${xAxis.title} →`),
      drawContent(x, y, width),
    );
  };
}

/** @type {(points: number[][], className: string) => SVGElement} */
export function drawPolyline(points, className) {
  return svg("polyline", { class: className, points: points.join(" ") });
}

/** @type {(song: Song) => boolean} */
function isRareSong(song) {
  return song.kept_playlists < rareSongPlaylists;
}

/**
 * Returns a scatter plot of songs, with labels for the first points. A click on a marker or label opens the song.
 * @param {{label: string, height: number, x: Omit<Axis, "values">, y: Omit<Axis, "values">}} plot
 * @param {(Point & {song: Song, detail: string})[]} points
 * @returns {Content}
 */
export function renderSongScatter({ label, height, x: xAxis, y: yAxis }, points) {
  if (!points.length) return undefined;
  const radius = points.length > 500 ? 2.6 : 4.5;
  const axes = { x: { ...xAxis, values: points.map(({ x }) => x) }, y: { ...yAxis, values: points.map(({ y }) => y) } };
  const draw = definePlot({ label, height, ...axes }, (x, y, width) => {
    const positioned = points.map((point) => ({ ...point, x: x(point.x), y: y(point.y), radius }));
    const bounds = {
      x: plotMargin.left,
      y: 16,
      width: width - plotMargin.left,
      height: height - plotMargin.bottom - 16,
    };
    return [
      positioned.toReversed().map(({ song, detail, ...point }) => {
        const marker = getSongMarker(song);
        return drawMarker(marker, point.x, point.y, radius, {
          class: `marker point ${marker.color} ${isRareSong(song) ? "hollow" : ""}`,
          onclick: () => openSongDialog(song),
          ...createTooltipAttributes(song.song, getByline(song), detail),
        });
      }),
      layOutLabels(positioned, { bounds, maxCount: Math.round(width / 60) }).map((box) =>
        drawLabel(box, { onclick: () => openSongDialog(box.song) }),
      ),
    ];
  });
  return [
    createResponsiveChart(draw),
    points.some(({ song }) => isRareSong(song)) &&
      createNote(`A hollow marker is a song in fewer than ${rareSongPlaylists} analyzed playlists.`),
    createDownloadButtons(label, draw, listSongLegend),
  ];
}

/**
 * Returns a chart with one line for each series.
 * @type {(chart: Omit<DeclaredChart, "isLine">, xTitle: string, yTitle: string) => Content}
 */
export function renderLineChart({ title, categories, series, isPercent }, xTitle, yTitle) {
  const legend = series.map(({ name }, index) => ({ marker: getMarkerByIndex(index), label: truncateText(name, 40) }));
  const yValues = [0, ...series.flatMap(({ values }) => values.filter((value) => value !== null))];
  const draw = definePlot(
    {
      label: title,
      height: 320,
      x: {
        title: xTitle,
        values: [-0.01, categories.length - 1],
        isInteger: true,
        format: (index) => categories[index] ?? "",
      },
      y: { title: yTitle, values: yValues, isInteger: !isPercent, format: isPercent ? formatPercentTick : undefined },
    },
    (x, y, width) =>
      series.map(({ name, values }, seriesIndex) => {
        const { marker } = legend[seriesIndex];
        const points = values.flatMap((value, index) => (value === null ? [] : [{ index, value }]));
        const radius = width / categories.length > 14 ? 4 : 2;
        return [
          drawPolyline(
            points.map(({ index, value }) => [x(index), y(value)]),
            `line ${marker.color}`,
          ),
          points.map(({ index, value }) =>
            drawMarker(
              marker,
              x(index),
              y(value),
              radius,
              createTooltipAttributes(
                name,
                categories[index],
                isPercent ? formatPercent(value, 1) : formatNumber(value),
              ),
            ),
          ),
        ];
      }),
  );
  return [createResponsiveChart(draw), createLegend(legend), createDownloadButtons(title, draw, () => legend)];
}

/** @type {(title: string, description: string, draw: DrawChart) => HTMLElement} */
export function renderChartPanel(title, description, draw) {
  return createPanel(title, description, createResponsiveChart(draw), createDownloadButtons(title, draw));
}
