// Downloading a chart as a standalone SVG or PNG file, with its title, legend and source line.

import { createButton, div, html, span, svg } from "./dom.js";
import { joinDetails } from "./format.js";
import { fontFamily, measureText } from "./labels.js";
import { drawMarker } from "./markers.js";
import { splitWords } from "./search.js";

const exportChartWidth = 860;
const exportPadding = 28;
const pngScale = 2;

/** The CSS properties that are copied to attributes, because the file has no style sheet. */
const presentationProperties = (
  "fill fill-opacity stroke stroke-width stroke-dasharray stroke-linejoin stroke-linecap opacity paint-order " +
  "font-size font-weight text-anchor"
).split(" ");

/** @type {(entries: LegendEntry[], top: number, width: number) => {elements: Content, bottom: number}} */
function drawExportLegend(entries, top, width) {
  const lineHeight = 20;
  let [x, y] = [0, top];
  const elements = entries.map(({ marker, label }) => {
    const entryWidth = measureText(label) + 34;
    if (x > 0 && x + entryWidth > width) [x, y] = [0, y + lineHeight];
    x += entryWidth;
    return [
      drawMarker(marker, x - entryWidth + 5, y + 14, 5),
      svg("text", { class: "tick", x: x - entryWidth + 15, y: y + 18 }, label),
    ];
  });
  return { elements, bottom: entries.length ? y + lineHeight + 4 : top };
}

/** @type {(title: string, chart: SVGSVGElement, legend: LegendEntry[]) => SVGSVGElement} */
function composeFigure(title, chart, legend) {
  const chartTop = 56;
  const subject = document.querySelector("h1")?.textContent ?? "";
  const subtitle = document.querySelector(".subtitle")?.textContent;
  const source = `Source: ${joinDetails(subtitle, document.body.dataset.source, "made with playmine")}`;
  const width = Math.ceil(Math.max(chart.width.baseVal.value, measureText(title, "700 19px"), measureText(source)));
  const { elements, bottom } = drawExportLegend(legend, chartTop + chart.height.baseVal.value + 4, width);
  const size = { width: width + 2 * exportPadding, height: bottom + 28 + 2 * exportPadding };
  chart.setAttribute("y", String(chartTop));
  return svg(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, "font-family": fontFamily },
    svg("rect", { class: "figure-background", ...size }),
    svg(
      "g",
      { transform: `translate(${exportPadding} ${exportPadding})` },
      svg("text", { class: "figure-title", y: 16 }, title),
      svg("text", { class: "figure-subject", y: 37 }, subject),
      chart,
      elements,
      svg("text", { class: "tick", y: bottom + 26 }, source),
    ),
  );
}

/**
 * Returns figure as XML, with the computed styles of the light theme as attributes.
 * @type {(figure: SVGSVGElement) => string}
 */
function serializeFigure(figure) {
  const container = document.body.appendChild(div("export", figure));
  const elements = [...figure.querySelectorAll("path, text, rect, line, polyline, circle")];
  const styles = elements.map((element) => {
    const style = getComputedStyle(element);
    return presentationProperties.map((property) => style.getPropertyValue(property));
  });
  container.remove();
  elements.forEach((element, index) => {
    presentationProperties.forEach((property, propertyIndex) => {
      element.setAttribute(property, styles[index][propertyIndex]);
    });
    // Few editors support non-scaling-stroke, so a marker's stroke width is divided by its scale.
    const scale = element.getAttribute("transform")?.match(/scale\((.+)\)/)?.[1];
    if (scale)
      element.setAttribute(
        "stroke-width",
        String(parseFloat(element.getAttribute("stroke-width") ?? "0") / Number(scale)),
      );
    element.removeAttribute("class");
  });
  // XML allows no control characters and no unpaired surrogates.
  return new XMLSerializer()
    .serializeToString(figure)
    .replace(/\p{Cc}/gu, " ")
    .toWellFormed();
}

/** @type {(markup: string) => Promise<Blob | null>} */
async function rasterizeSVG(markup) {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(markup)}` });
  await image.decode();
  const canvas = html("canvas", { width: image.naturalWidth * pngScale, height: image.naturalHeight * pngScale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

/** @type {(title: string, figure: SVGSVGElement, format: string) => Promise<void>} */
async function downloadFigure(title, figure, format) {
  const markup = serializeFigure(figure);
  const blob = format === "png" ? await rasterizeSVG(markup) : new Blob([markup], { type: "image/svg+xml" });
  if (!blob) throw new Error(`the browser could not encode "${title}" as PNG`);
  const url = URL.createObjectURL(blob);
  const name = splitWords(`${document.querySelector("h1")?.textContent} ${title}`)
    .join("-")
    .slice(0, 80);
  html("a", { href: url, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** @type {(title: string, draw: DrawChart, getLegend?: () => LegendEntry[]) => HTMLElement} */
export function createDownloadButtons(title, draw, getLegend = () => []) {
  return div(
    "downloads",
    span("muted", "Download"),
    ["svg", "png"].map((format) =>
      createButton(
        format.toUpperCase(),
        () => downloadFigure(title, composeFigure(title, draw(exportChartWidth), getLegend()), format),
        { class: `download ${format}`, "aria-label": `Download “${title}” as ${format.toUpperCase()}` },
      ),
    ),
  );
}
