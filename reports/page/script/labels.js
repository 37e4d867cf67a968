// Text measurement, and the placement of song labels in a scatter plot.

import { svg } from "./dom.js";
import { truncateText } from "./format.js";

const labelHeight = 14;
export const fontFamily = getComputedStyle(document.body).fontFamily;
const textContext = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @type {(text: string, font?: string) => number} */
export function measureText(text, font = "500 11.5px") {
  textContext.font = `${font} ${fontFamily}`;
  return textContext.measureText(text).width + 2;
}

/** @type {(a: Box, b: Box) => boolean} */
export function hasOverlap(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/**
 * Greedily lays out labels for the first points, each beside its marker, inside bounds and outside the boxes in
 * reserved. A label covers no marker, unless canCoverMarkers is set and no side is free.
 * @param {SongPoint[]} points
 * @param {{bounds: Box, maxCount: number, reserved?: Box[], canCoverMarkers?: boolean}} options
 * @returns {(Box & {text: string, song: Song})[]}
 */
export function layOutLabels(points, { bounds, maxCount, reserved = [], canCoverMarkers = false }) {
  const markerBoxes = points.slice(0, 300).map(({ x, y, radius }) => ({
    x: x - radius + 1,
    y: y - radius + 1,
    width: 2 * radius - 2,
    height: 2 * radius - 2,
  }));
  /** @type {(Box & {text: string, song: Song})[]} */
  const labels = [];
  /** @type {(box: Box) => boolean} */
  const isAvailable = (box) =>
    box.x > bounds.x &&
    box.x + box.width < bounds.x + bounds.width &&
    box.y > bounds.y &&
    box.y + box.height < bounds.y + bounds.height &&
    ![...reserved, ...labels].some((other) => hasOverlap(box, other));
  for (const { song, x, y, radius } of points.slice(0, 4 * maxCount)) {
    const text = truncateText(song.song, 26);
    const [width, height, gap] = [measureText(text), labelHeight, radius + 3];
    const candidates = [
      [gap, -height / 2],
      [-gap - width, -height / 2],
      [-width / 2, -gap - height],
      [-width / 2, gap],
    ]
      .map(([dx, dy]) => ({ song, text, x: x + dx, y: y + dy, width, height }))
      .filter(isAvailable);
    const label =
      candidates.find((box) => !markerBoxes.some((marker) => hasOverlap(box, marker))) ??
      (canCoverMarkers && candidates[0]);
    if (label && labels.length < maxCount) labels.push(label);
  }
  return labels;
}

/** @type {(label: Box & {text: string}, attributes?: Attributes) => SVGElement} */
export function drawLabel({ x, y, text }, attributes) {
  return svg("text", { class: "label", x, y: y + 11, ...attributes }, text);
}
