// The entry point. Each function returns the content of one section, or nothing if the report lacks its tables.

import { renderBanner } from "./banner.js";
import { renderChangeSection } from "./changes.js";
import { renderClusterSection } from "./clusters.js";
import { renderContextSection } from "./context.js";
import { renderCorrelationSection } from "./correlations.js";
import { renderDiagnosticsSection } from "./diagnostics.js";
import { flattenContent, getElement, html, setChildren } from "./dom.js";
import { renderGenreSection } from "./genres.js";
import { renderMapSection } from "./map.js";
import { renderMerges } from "./merges.js";
import { renderRankingSection } from "./rankings.js";
import { renderSentence } from "./sentences.js";
import { initializeSongDialog } from "./song_card.js";
import { state, updateState } from "./state.js";
import { renderArtistSummarySection, renderTableSection } from "./tables.js";
import { renderTrendSection } from "./trend.js";

/** @type {Record<string, () => Content>} */
const sectionRenderers = {
  artists: renderArtistSummarySection,
  clusters: renderClusterSection,
  map: renderMapSection,
  rankings: renderRankingSection,
  context: renderContextSection,
  trend: renderTrendSection,
  changes: renderChangeSection,
  correlations: renderCorrelationSection,
  diagnostics: renderDiagnosticsSection,
  genres: renderGenreSection,
  notes: renderMerges,
  tables: renderTableSection,
};

/** @type {(section: Element) => HTMLElement} */
function renderNavigationLink(section) {
  /** @type {(event: Event) => void} */
  function onclick(event) {
    event.preventDefault(); // Following the link would discard the rest of the selection.
    updateState({ section: section.id });
    section.scrollIntoView();
  }
  return html("a", { href: `#${section.id}`, onclick }, section.getAttribute("data-label"));
}

for (const [id, render] of Object.entries(sectionRenderers)) {
  const content = flattenContent(render());
  getElement(id).append(...content);
  if (content.length) getElement(id).hidden = false;
}
for (const element of document.querySelectorAll(".sentence")) setChildren(element, renderSentence(element.textContent));
setChildren(getElement("banner"), renderBanner());
const visibleSections = [...document.querySelectorAll("section:not([hidden])")];
getElement("contents").append(...visibleSections.map(renderNavigationLink));
initializeSongDialog();
// Charts get their height one frame after the first layout.
requestAnimationFrame(() =>
  requestAnimationFrame(() => visibleSections.find(({ id }) => id === state.section)?.scrollIntoView()),
);
