// The clusters of the selected experiment, and how the albums are distributed over them.

import { defineMatrixChart } from "./bars.js";
import { createRadioGroup, createTags, createTooltipAttributes, paginateList } from "./controls.js";
import { experiments, findMax, formatExperiment, getClusters, getRows, hasAllArtists } from "./data.js";
import { createNote, createPanel, div, html, setChildren, span, svg } from "./dom.js";
import { createDownloadButtons } from "./download.js";
import { formatCount, formatNumber, formatPercent, joinDetails } from "./format.js";
import {
  createIcon,
  createLegend,
  drawMarker,
  getAlbumMarker,
  getSongMarker,
  listAlbumLegend,
  markedAlbums,
  sortByMarker,
} from "./markers.js";
import { renderSentence, renderTableNotes } from "./sentences.js";
import { createCopyButton, renderSongItem } from "./song_list.js";
import { getSelectedExperiment, subscribe } from "./state.js";

const experimentInputs = new Map([
  ["cooccurrence", "how often, and how close together, songs share playlists"],
  ["features", "audio features"],
  ["playlist", "the article’s k-means on each song’s TF-IDF row"],
  ["pca", "the article’s k-means on principal components"],
  ["agglomeration", "the article’s k-means on pools of similar playlists"],
  ["lyrics", "the songs’ lyrics"],
]);

/** @type {() => Content} */
export function renderClusterSection() {
  if (!experiments.length) return undefined;
  const container = div("stack clusters");
  subscribe(["experiment"], () => {
    const experiment = getSelectedExperiment();
    const clusters = getClusters(experiment);
    const isArticleExperiment = !["cooccurrence", "features"].includes(experiment);
    setChildren(
      container,
      createNote(describeExperiment(experiment)),
      isArticleExperiment && renderTableNotes("experiments"),
      createLegend(listAlbumLegend()),
      div("cards", clusters.map(renderClusterCard)),
      renderAlbumSpread(experiment, clusters),
    );
  });
  const options = experiments.map((experiment) => [experiment, formatExperiment(experiment)]);
  return [options.length > 1 && createRadioGroup("Group songs by", "experiment", options), container];
}

/** @type {(experiment: string) => string} */
function describeExperiment(experiment) {
  const [base, suffix] = experiment.split("+");
  const hasConfidence = getClusters(experiment)[0].members.some((row) => row.confidence !== null);
  const markerMeaning = markedAlbums.length ? "album" : `cluster under ${formatExperiment(experiments[0])}`;
  return (
    `Grouped by ${experimentInputs.get(base) ?? base}${suffix ? ", with audio features weighted equally" : ""}. ` +
    `The most typical song comes first. Its marker shows its ${markerMeaning}` +
    `${hasConfidence ? ", and its percentage how often resampled playlists put it here" : ""}.`
  );
}

/** @type {(cluster: Cluster) => HTMLElement} */
function renderClusterCard(cluster) {
  const { members } = cluster;
  /** @type {(row: Row) => string} */
  const formatConfidence = (row) => {
    if (row.evidence === "low") return "little evidence";
    return row.confidence === null ? "" : formatPercent(row.confidence);
  };
  const [list, moreButton] = paginateList(html("ol", { class: "tracks" }), members, 6, (row) =>
    renderSongItem(row, { figure: formatConfidence(row) }),
  );
  return html(
    "article",
    { class: "panel cluster" },
    html(
      "header",
      {},
      drawClusterCover(cluster),
      div(
        "",
        span("eyebrow", `No. ${cluster.cluster} · ${formatCount(cluster.songs, "song")}`),
        html("h3", { title: cluster.cluster_name }, cluster.title),
        cluster.main_album &&
          cluster.cluster_name.includes(` · ${cluster.main_album}`) &&
          div("note name", `Main album: ${cluster.main_album}`),
      ),
    ),
    (cluster.terms || cluster.related_artists) &&
      div(
        "cluster-context",
        cluster.terms && createTags(cluster.terms.split(/[,;] /)),
        cluster.related_artists && createNote(`Listed beside ${cluster.related_artists}`),
      ),
    cluster.caution && html("p", { class: "caution" }, renderSentence(cluster.caution)),
    list,
    members.length < cluster.songs && createNote(`${formatNumber(members.length)} of its songs are on this page.`),
    html("footer", {}, moreButton, createCopyButton(members)),
  );
}

/**
 * Returns a thumbnail with a grid of up to 36 markers, sampled evenly from the cluster's songs.
 * @type {(cluster: Cluster) => SVGElement}
 */
function drawClusterCover(cluster) {
  const members = sortByMarker(cluster.members);
  const side = Math.max(1, Math.min(6, Math.ceil(Math.sqrt(members.length))));
  const length = Math.min(members.length, side * side);
  const top = (side - Math.ceil(length / side)) / 2;
  return svg(
    "svg",
    { class: "cover", viewBox: `${-0.1 * side} ${-0.1 * side} ${1.2 * side} ${1.2 * side}`, "aria-hidden": true },
    Array.from({ length }, (_, index) => {
      const marker = getSongMarker(members[Math.floor((index * members.length) / length)]);
      return drawMarker(marker, (index % side) + 0.5, top + Math.floor(index / side) + 0.5, 0.41);
    }),
  );
}

/** @type {(experiment: string, clusters: Cluster[]) => Content} */
function renderAlbumSpread(experiment, clusters) {
  const cells = getRows("album_spread").filter((row) => row.experiment === experiment && row.album);
  const albums = [...Map.groupBy(cells, (row) => joinDetails(row.album, row.artist))];
  if (albums.length < 2 || clusters.length < 2) return undefined;
  const maxCount = findMax(cells.map((row) => row.songs));
  /** @type {(albumRows: Row[], cluster: Cluster) => number} */
  const countSongs = (albumRows, cluster) => albumRows.find((row) => row.cluster === cluster.cluster)?.songs ?? 0;

  const [body, moreButton] = paginateList(html("tbody"), albums, hasAllArtists ? 10 : 20, ([album, albumRows]) => {
    const marker = getAlbumMarker(albumRows[0]);
    const year = albumRows[0].release_date.slice(0, 4);
    return html(
      "tr",
      {},
      html(
        "th",
        { scope: "row", title: album },
        div("album-name", createIcon(marker), span("name", album), span("muted", year)),
      ),
      clusters.map((cluster) => {
        const count = countSongs(albumRows, cluster);
        return html(
          "td",
          {},
          count > 0 &&
            html(
              "span",
              {
                class: `bubble ${marker.color}`,
                style: { "--size": Math.sqrt(count / maxCount) },
                ...createTooltipAttributes(album, `${formatCount(count, "song")} in ${cluster.title}`),
              },
              count,
            ),
        );
      }),
    );
  });
  const draw = defineMatrixChart(
    albums.map(([album]) => album),
    clusters.map(({ cluster, title }) => `${cluster}. ${title}`),
    (row, column) => {
      const count = countSongs(albums[row][1], clusters[column]);
      return count ? { value: count / maxCount, text: String(count) } : undefined;
    },
  );
  const order = cells.some((row) => row.release_date) ? " Albums are in order of release." : "";
  return createPanel(
    "Where each album’s songs went",
    `Listeners keep an album together if it has one large circle.${order}`,
    div(
      "scroll",
      html(
        "table",
        { class: "spread", style: { "--cluster-count": clusters.length } },
        html(
          "thead",
          {},
          html(
            "tr",
            {},
            html("td"),
            clusters.map((cluster) =>
              html(
                "th",
                { scope: "col", title: cluster.cluster_name },
                html("b", {}, cluster.cluster),
                span("clamp", cluster.title),
              ),
            ),
          ),
        ),
        body,
      ),
    ),
    moreButton,
    createDownloadButtons(`Songs of each album by ${formatExperiment(experiment)} cluster`, draw),
  );
}
