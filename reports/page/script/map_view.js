// The song map's viewport: markers that can be panned, zoomed and selected.

import { hideTooltip, showTooltip } from "./controls.js";
import { findMax, findMin, getByline } from "./data.js";
import { createButton, div, setChildren, svg } from "./dom.js";
import { formatCount } from "./format.js";
import { addGestureListeners, arrowDirections, computeDistance } from "./gestures.js";
import { drawLabel, hasOverlap, layOutLabels } from "./labels.js";
import { drawMarker } from "./markers.js";
import { drawPolyline } from "./plot.js";

const mapPadding = 28;
const zoomButtonsWidth = 52;
const zoomStep = 1.6;
const maxZoom = 40;
const keyboardPanPixels = 80;
const denseMapPointCount = 500;

/** @typedef {SongPoint & {unit: Point, element: SVGElement}} MapPoint unit is the position in the unit square. */

export class MapView {
  #lineLayer = svg("g");
  #markerLayer = svg("g");
  #labelLayer = svg("g");
  #camera = { zoom: 1, x: 0, y: 0 };
  #width = 0;
  #height = 0;
  #animationFrame = 0;
  /** @type {MapHighlight} */
  #highlight = {};
  /** @type {(Box & {song: Song})[]} */
  #labels = [];
  /** @type {MapPoint[]} */
  #points;
  /** @type {Map<Song | undefined, MapPoint>} */
  #pointsBySong;
  #paths;
  #onSelect;

  /**
   * @param {(Point & {song: Song})[]} positions The most popular song first.
   * @param {(Song | undefined)[][]} paths Drawn as dashed lines while nothing is highlighted.
   * @param {(song: Song | undefined) => void} onSelect
   */
  constructor(positions, paths, onSelect) {
    /** @type {(axis: "x" | "y") => (value: number) => number} */
    function createNormalizer(axis) {
      const values = positions.map((position) => position[axis]);
      const [min, max] = [findMin(values), findMax(values)];
      return (value) => (max > min ? (value - min) / (max - min) : 0.5);
    }
    const [normalizeX, normalizeY] = [createNormalizer("x"), createNormalizer("y")];
    this.#points = positions.map(({ song, x, y }) => ({
      song,
      unit: { x: normalizeX(x), y: normalizeY(y) },
      x: 0,
      y: 0,
      radius: 0,
      element: svg("path"),
    }));
    this.#pointsBySong = new Map(this.#points.map((point) => [point.song, point]));
    this.#paths = paths;
    this.#onSelect = onSelect;

    const label = "Song map. Arrow keys move from song to song, and pan with Shift. Plus and minus zoom.";
    this.canvas = svg(
      "svg",
      { tabindex: 0, role: "application", "aria-label": label },
      this.#lineLayer,
      this.#markerLayer,
      this.#labelLayer,
    );
    this.element = div(
      "map-view",
      this.canvas,
      div(
        "zoom",
        createButton("+", () => this.#zoomOnSelection(zoomStep), { "aria-label": "Zoom in" }),
        createButton("−", () => this.#zoomOnSelection(1 / zoomStep), { "aria-label": "Zoom out" }),
      ),
    );
    addGestureListeners(this.canvas, {
      onPan: (dx, dy) => this.#pan(dx, dy),
      onZoom: (factor, center) => this.#zoom(factor, center),
      onClick: (position) => onSelect(this.#findSongAt(position)),
      onHover: (position, event) => this.#handleHover(position, event),
      onKey: (event) => this.#handleKey(event),
    });
    new ResizeObserver(() => {
      [this.#width, this.#height] = [this.element.clientWidth, this.element.clientHeight];
      this.#pan(0, 0);
      this.#draw(); // Otherwise this frame would show the previous size.
    }).observe(this.element);
  }

  /** @param {(song: Song) => Marker} getMarker */
  setMarkers(getMarker) {
    for (const point of this.#points) point.element = drawMarker(getMarker(point.song), 0, 0, 0);
    setChildren(
      this.#markerLayer,
      this.#points.map((point) => point.element),
    );
    this.#pan(0, 0);
  }

  /**
   * Highlights songs, and brings them into view.
   * @param {MapHighlight} highlight
   */
  setHighlight(highlight) {
    this.#highlight = highlight;
    const selected = this.#pointsBySong.get(highlight.selected);
    if (highlight.matches || (highlight.path && !selected)) this.#zoom(0, this.#getCenter());
    else if (selected && !this.#isVisible(selected)) this.#centerOn(selected);
    else this.#pan(0, 0);
  }

  /** @param {Song} song */
  hasSong(song) {
    return this.#pointsBySong.has(song);
  }

  /** Returns a copy of the current view. */
  takeSnapshot() {
    this.#draw();
    const layers = [...this.canvas.children].map((layer) => layer.cloneNode(true));
    return svg("svg", { class: this.canvas.getAttribute("class"), width: this.#width, height: this.#height }, layers);
  }

  #getCenter() {
    return { x: this.#width / 2, y: this.#height / 2 };
  }

  /** @param {Point} point */
  #isVisible({ x, y }) {
    return x > 0 && x < this.#width && y > 0 && y < this.#height;
  }

  /** @param {(Song | undefined)[]} songList */
  #findPoints(songList) {
    return songList.flatMap((song) => this.#pointsBySong.get(song) ?? []);
  }

  /** @param {number} dx @param {number} dy */
  #pan(dx, dy) {
    const camera = this.#camera;
    // When zoomed in, the map can move far enough to put a point on its edge in the center.
    const slack = Math.min(0.5, camera.zoom - 1);
    /** @type {(offset: number, length: number) => number} */
    const clampOffset = (offset, length) =>
      Math.max(length * (1 - camera.zoom - slack), Math.min(length * slack, offset));
    camera.x = clampOffset(camera.x + dx, this.#width);
    camera.y = clampOffset(camera.y + dy, this.#height);
    this.#projectPoints();
    cancelAnimationFrame(this.#animationFrame);
    this.#animationFrame = requestAnimationFrame(() => this.#draw());
  }

  /** @param {number} factor @param {Point} center The position that stays fixed. */
  #zoom(factor, center) {
    const camera = this.#camera;
    const zoom = Math.max(1, Math.min(maxZoom, camera.zoom * factor));
    const relativeZoomChange = zoom / camera.zoom - 1;
    camera.zoom = zoom;
    this.#pan((camera.x - center.x) * relativeZoomChange, (camera.y - center.y) * relativeZoomChange);
  }

  /** @param {Point} point */
  #centerOn({ x, y }) {
    this.#pan(this.#width / 2 - x, this.#height / 2 - y);
  }

  /** @param {number} factor */
  #zoomOnSelection(factor) {
    const selected = this.#pointsBySong.get(this.#highlight.selected);
    this.#zoom(factor, this.#getCenter());
    if (selected) this.#centerOn(selected);
  }

  #projectPoints() {
    const { zoom, x, y } = this.#camera;
    const densityScale = this.#points.length > denseMapPointCount ? 0.5 : 1;
    const scale = densityScale * Math.min(1, 0.35 + this.#width / 1000) * zoom ** 0.3;
    const maxPlaylists = this.#points[0].song.playlists;
    for (const point of this.#points) {
      point.x = (mapPadding + (this.#width - zoomButtonsWidth / 2 - 2 * mapPadding) * point.unit.x) * zoom + x;
      point.y = (mapPadding + (this.#height - 2 * mapPadding) * point.unit.y) * zoom + y;
      point.radius = scale * (3.8 + 7.5 * Math.sqrt(point.song.playlists / maxPlaylists));
    }
  }

  #draw() {
    const { selected, neighbors = [], path = [], matches } = this.#highlight;
    const highlighted = new Set(this.#findPoints([selected, ...path, ...neighbors, ...(matches ?? [])]));
    this.canvas.classList.toggle("has-highlight", highlighted.size > 0 || Boolean(matches));
    this.canvas.classList.toggle("zoomed", this.#camera.zoom > 1);
    for (const point of this.#points) {
      point.element.setAttribute("transform", `translate(${point.x} ${point.y}) scale(${point.radius})`);
      point.element.classList.toggle("highlighted", highlighted.has(point));
    }
    /** @type {(songList: (Song | undefined)[], className: string) => SVGElement} */
    const drawLine = (songList, className) =>
      drawPolyline(
        this.#findPoints(songList).map(({ x, y }) => [x, y]),
        className,
      );
    setChildren(
      this.#lineLayer,
      neighbors.map((neighbor) => drawLine([selected, neighbor], "edge")),
      this.#findPoints([selected]).map(({ x, y, radius }) =>
        svg("circle", { class: "selection-ring", cx: x, cy: y, r: radius + 6 }),
      ),
      path.length > 0 && drawLine(path, "path-line"),
      highlighted.size === 0 && this.#paths.map((songList) => drawLine(songList, "edge dashed")),
    );
    this.#drawLabels([...highlighted]);
  }

  /** @param {MapPoint[]} highlighted */
  #drawLabels(highlighted) {
    const isDense = this.#points.length > denseMapPointCount;
    let candidates = (highlighted.length ? highlighted : this.#points).filter((point) => this.#isVisible(point));
    if (isDense && !highlighted.length) {
      // Only the most popular song of each grid cell gets a label.
      const cells = Map.groupBy(candidates, ({ x, y }) => `${Math.floor(x / 150)} ${Math.floor(y / 60)}`);
      candidates = [...cells.values()].map(([first]) => first);
    }
    const bounds = { x: 0, y: 0, width: this.#width, height: this.#height };
    const labels = layOutLabels(candidates, {
      bounds,
      maxCount: Math.round(this.#width / 15),
      canCoverMarkers: isDense || highlighted.length > 0,
      reserved: [{ ...bounds, x: this.#width - zoomButtonsWidth, y: this.#height - 2 * zoomButtonsWidth }],
    });
    this.#labels = labels;
    setChildren(
      this.#labelLayer,
      labels.map((label) => drawLabel(label)),
    );
  }

  /** @param {(point: MapPoint) => number} getCost Returns Infinity for a point that is no candidate. */
  #findMinCostSong(getCost) {
    const costs = this.#points.map(getCost);
    const minCost = findMin(costs);
    return minCost < Infinity ? this.#points[costs.indexOf(minCost)].song : undefined;
  }

  /**
   * Returns the song whose label is at position, since labels are on top, or else the song of the nearest marker.
   * @param {Point} position
   */
  #findSongAt(position) {
    const label = this.#labels.find((box) => hasOverlap(box, { ...position, width: 0, height: 0 }));
    return (
      label?.song ??
      this.#findMinCostSong((point) => {
        const distance = computeDistance(point, position);
        return distance < point.radius + 12 ? distance : Infinity;
      })
    );
  }

  /** @param {Point} position @param {MouseEvent} event */
  #handleHover(position, event) {
    const song = this.#findSongAt(position);
    this.canvas.classList.toggle("over-song", Boolean(song));
    if (song) showTooltip(event, song.song, getByline(song), formatCount(song.playlists, "playlist"));
    else hideTooltip();
  }

  /** @param {KeyboardEvent} event */
  #handleKey({ key, shiftKey }) {
    const direction = arrowDirections.get(key);
    if (direction && shiftKey) this.#pan(-direction.x * keyboardPanPixels, -direction.y * keyboardPanPixels);
    else if (direction) this.#selectInDirection(direction);
    else if (key === "+" || key === "=") this.#zoomOnSelection(zoomStep);
    else if (key === "-") this.#zoomOnSelection(1 / zoomStep);
    else if (key === "Escape") this.#onSelect(undefined);
    else return false;
    return true;
  }

  /**
   * Selects the nearest song in direction, where lateral distance counts twice.
   * @param {Point} direction
   */
  #selectInDirection(direction) {
    const origin = this.#pointsBySong.get(this.#highlight.selected);
    const song = !origin
      ? this.#points[0].song
      : this.#findMinCostSong((point) => {
          const [dx, dy] = [point.x - origin.x, point.y - origin.y];
          const forward = dx * direction.x + dy * direction.y;
          return forward > 0 ? forward + 2 * Math.abs(dx * direction.y + dy * direction.x) : Infinity;
        });
    if (song) this.#onSelect(song);
  }
}
