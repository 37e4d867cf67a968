// The header graphic: a vinyl record with a ring for each cluster, and an arc for each song.

import { createTooltipAttributes } from "./controls.js";
import { experiments, findMax, getByline, getClusters } from "./data.js";
import { html, svg } from "./dom.js";
import { getSongMarker, sortByMarker } from "./markers.js";

const maxRings = 12;
const maxArcsPerRing = 60;

/** @type {(radius: number, turns: number) => string} */
function formatPolarPoint(radius, turns) {
  return `${radius * Math.sin(2 * Math.PI * turns)} ${-radius * Math.cos(2 * Math.PI * turns)}`;
}

/** @type {() => Content} */
export function renderBanner() {
  const clusters = getClusters(experiments[0]).slice(0, maxRings);
  if (!clusters.length) return undefined;
  const ringSpacing = Math.min(9, 60 / clusters.length);
  const maxSongCount = findMax(clusters.map((cluster) => cluster.songs));
  const rings = clusters.map((cluster, ringIndex) => {
    const radius = 92 - (ringIndex + 0.5) * ringSpacing;
    const members = sortByMarker(cluster.members.slice(0, maxArcsPerRing));
    const arcTurns = (0.86 * Math.sqrt(cluster.songs / maxSongCount)) / members.length;
    const arcs = members.map((row, index) => {
      const start = formatPolarPoint(radius, index * arcTurns);
      const end = formatPolarPoint(radius, (index + 1) * arcTurns - 0.15 / radius);
      return svg("path", {
        class: `arc ${getSongMarker(row).color}`,
        d: `M${start}A${radius} ${radius} 0 ${arcTurns > 0.5 ? 1 : 0} 1 ${end}`,
        transform: `rotate(${ringIndex * 47})`,
        "stroke-width": ringSpacing * 0.68,
        ...createTooltipAttributes(row.song, getByline(row), `Cluster ${cluster.cluster}`),
      });
    });
    return [svg("circle", { class: "ring", r: radius }), arcs];
  });
  return [
    svg(
      "svg",
      { viewBox: "-100 -100 200 200", "aria-hidden": true },
      svg("circle", { class: "disc", r: 99 }),
      rings,
      svg("circle", { class: "disc-label", r: 25 }),
      svg("circle", { class: "ring", r: 20 }),
      svg("circle", { class: "disc", r: 2.5 }),
    ),
    html("p", {}, "A groove for each cluster, an arc for each song"),
  ];
}
