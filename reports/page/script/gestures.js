// Pointer, wheel and keyboard input for a view that pans and zooms.

import { hideTooltip } from "./controls.js";

/** A pointer that moved fewer pixels than this has clicked, not dragged. */
const maxClickDistance = 6;

/**
 * @typedef {object} GestureHandlers
 * @property {(dx: number, dy: number) => void} onPan
 * @property {(factor: number, center: Point) => void} onZoom
 * @property {(position: Point) => void} onClick
 * @property {(position: Point, event: MouseEvent) => void} onHover
 * @property {(event: KeyboardEvent) => boolean} onKey Returns whether it handled the key.
 */

/** @type {(a: Point, b: Point) => number} */
export function computeDistance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * Calls handlers with positions relative to element. The wheel zooms only with Ctrl or ⌘, so the page still scrolls.
 * @type {(element: SVGElement, handlers: GestureHandlers) => void}
 */
export function addGestureListeners(element, { onPan, onZoom, onClick, onHover, onKey }) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let dragDistance = 0;
  /** @type {(event: MouseEvent) => Point} */
  function getPosition(event) {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }
  element.addEventListener("pointerdown", (event) => {
    if (!pointers.size) dragDistance = 0;
    pointers.set(event.pointerId, getPosition(event));
    element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    const [previous, current] = [pointers.get(event.pointerId), getPosition(event)];
    if (!previous) {
      onHover(current, event);
      return;
    }
    const other = [...pointers.values()].find((pointer) => pointer !== previous);
    pointers.set(event.pointerId, current);
    dragDistance += computeDistance(current, previous);
    hideTooltip();
    if (other) onZoom((computeDistance(current, other) || 1) / (computeDistance(previous, other) || 1), other);
    else onPan(current.x - previous.x, current.y - previous.y);
  });
  element.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("click", (event) => dragDistance < maxClickDistance && onClick(getPosition(event)));
  element.addEventListener(
    "wheel",
    (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      onZoom(Math.exp(-Math.max(-40, Math.min(40, event.deltaY)) / 100), getPosition(event));
    },
    { passive: false },
  );
  element.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey && onKey(event)) event.preventDefault();
  });
}

/** The unit vector of each arrow key, with y pointing down. */
export const arrowDirections = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);
