package render

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
)

// namedCluster is one cluster of one experiment.
type namedCluster struct {
	experiment *analysis.Experiment
	cluster    *analysis.Cluster
	label      int
	name       string
}

// listClusters returns the clusters of all experiments, in order.
func (r *renderer) listClusters() (clusters []namedCluster) {
	for _, e := range r.result.Clusterings.Experiments {
		for label := range e.Clusters {
			clusters = append(clusters,
				namedCluster{e, &e.Clusters[label], label, FormatClusterName(r.songs, &e.Clusters[label])})
		}
	}
	return clusters
}

func newExperimentColumn(getName func(i int) string) reports.Column {
	return reports.Text("experiment", "The method or vector space by which the songs were clustered.", getName)
}

func newClusterColumn(getLabel func(i int) int) reports.Column {
	return reports.Integer("cluster", "The cluster's number, from 1 for the largest.",
		func(i int) int { return getLabel(i) + 1 })
}

func newInertiaColumn(getInertia func(i int) float64) reports.Column {
	return reports.Real("inertia", "The sum of squared distances from the songs to their k-means centers.", getInertia)
}

func newSilhouetteColumn(getSilhouette func(i int) float64) reports.Column {
	return reports.Real("silhouette", "The separation of the k-means clusters, from -1 to 1, over common songs.",
		getSilhouette)
}

func buildClusterColumns(getCluster func(i int) *namedCluster) columns {
	return columns{
		newExperimentColumn(func(i int) string { return getCluster(i).experiment.Name }),
		newClusterColumn(func(i int) int { return getCluster(i).label }),
		reports.Text("cluster_name", "The cluster's representative songs, main album and use.",
			func(i int) string { return getCluster(i).name }),
	}
}

func (r *renderer) buildClusterTable() *reports.Table {
	clusters := r.listClusters()
	indexes := flattenIndexes(len(clusters), func(i int) int { return len(clusters[i].cluster.Points) })
	getCluster := func(i int) *namedCluster { return &clusters[indexes[i].outer] }
	getPoint := func(i int) int { return getCluster(i).cluster.Points[indexes[i].inner] }
	song := r.dictionaries.selectRows(func(i int) int { return getCluster(i).experiment.Rows[getPoint(i)] })
	confidence := reports.Real("confidence", "The share of bootstrap samples in which the song stays in its cluster.",
		func(i int) float64 {
			if confidences := getCluster(i).experiment.Confidences; confidences != nil {
				return confidences[getPoint(i)]
			}
			return math.NaN()
		})
	var evidence columns
	if !r.isArticleMethod() {
		evidence = columns{newEvidenceColumn(func(i int) bool {
			hasEvidence := getCluster(i).experiment.HasEvidence
			return hasEvidence == nil || hasEvidence[getPoint(i)]
		})}
	}
	return newTable("clusters", "Each song's cluster in each experiment, the most central songs first.", len(indexes),
		buildClusterColumns(getCluster), song.buildTitleAndAlbum(), columns{confidence}, song.buildKeys("song"),
		evidence)
}

func (r *renderer) buildClusterSummaryTable() *reports.Table {
	clusters := r.listClusters()
	var usageColumns columns
	if !r.isArticleMethod() {
		usageColumns = buildUsageColumns(func(i int) analysis.Usage { return clusters[i].cluster.Usage })
	}
	return newTable("cluster_summary", "Each cluster of each experiment.", len(clusters),
		buildClusterColumns(func(i int) *namedCluster { return &clusters[i] }),
		columns{
			reports.Integer("songs", "The songs in the cluster.",
				func(i int) int { return len(clusters[i].cluster.Points) }),
			reports.Text("main_album", "The album with the most of its songs, if one predominates.",
				func(i int) string { return clusters[i].cluster.MainAlbum }),
			reports.Text("caution", "A reason to doubt the cluster.",
				func(i int) string { return r.formatClusterWarning(clusters[i].experiment, clusters[i].label) }),
		},
		usageColumns)
}

func (r *renderer) buildExperimentTable() *reports.Table {
	experiments := r.result.Clusterings.Experiments
	return newTable("experiments", "The quality of each experiment's clusters.", len(experiments), columns{
		newExperimentColumn(func(i int) string { return experiments[i].Name }),
		reports.Integer("k", "The number of clusters.", func(i int) int { return len(experiments[i].Clusters) }),
		newInertiaColumn(func(i int) float64 { return experiments[i].Inertia }),
		newSilhouetteColumn(func(i int) float64 { return experiments[i].Silhouette }),
		reports.Real("album_agreement",
			"The adjusted Rand index of clusters and albums: 1 if they are equal, 0 by chance.",
			func(i int) float64 { return experiments[i].AlbumAgreement }),
		reports.Real("stability", "The mean adjusted Rand index between the clusters and those of bootstrap samples.",
			func(i int) float64 { return experiments[i].Stability }),
		reports.Integer("songs", "The songs that were clustered.", func(i int) int { return len(experiments[i].Rows) }),
		reports.Real("heldout_modularity",
			"The modularity, on half of the playlists, of the clusters from the other half.",
			func(i int) float64 { return experiments[i].HeldOutModularity }),
	})
}

func (r *renderer) buildAlbumSpreadTable() *reports.Table {
	experiments := r.result.Clusterings.Experiments
	counts := r.result.Albums.CountByCluster(experiments...)
	indexes := flattenIndexes(len(counts), func(i int) int { return len(counts[i]) })
	getCell := func(i int) analysis.AlbumClusterCount { return counts[indexes[i].outer][indexes[i].inner] }
	getAlbum := func(i int) *analysis.Album { return &r.result.Albums.Albums[getCell(i).Album] }
	var artistColumn columns
	if r.songs.HasAllArtists() {
		artistColumn = columns{
			reports.Text("artist", "The album's artist.", func(i int) string { return getAlbum(i).Artist }),
		}
	}
	return newTable("album_spread", "Each album's songs by cluster, in order of release.", len(indexes), columns{
		newExperimentColumn(func(i int) string { return experiments[indexes[i].outer].Name }),
		reports.Text("album", "The album.", func(i int) string { return getAlbum(i).Name }),
		reports.Date("release_date", "The album's release date.",
			func(i int) string { return getAlbum(i).ReleaseDate }),
		newClusterColumn(func(i int) int { return getCell(i).Cluster }),
		reports.Integer("songs", "The album's songs in the cluster.", func(i int) int { return getCell(i).SongCount }),
	}, artistColumn)
}

func buildKScoreTable(clusterings *analysis.Clusterings) *reports.Table {
	scores := clusterings.KScores
	return newTable("k_scores", "Each number of k-means clusters that --k auto tried.", len(scores), columns{
		reports.Integer("k", "The number of clusters.", func(i int) int { return scores[i].K }),
		reports.Real("score", "The score that --k auto maximizes.", func(i int) float64 { return scores[i].Score }),
		newInertiaColumn(func(i int) float64 { return scores[i].Inertia }),
		newSilhouetteColumn(func(i int) float64 { return scores[i].Silhouette }),
		reports.Integer("chosen", "1 for the k that was used.", func(i int) int {
			if scores[i].K == clusterings.K {
				return 1
			}
			return 0
		}),
	})
}

func (r *renderer) buildPCATable() *reports.Table {
	components := r.result.Clusterings.Components
	song := r.dictionaries.selectRows(func(row int) int { return row })
	scoreColumns := sliceutil.Generate(analysis.ReducedColumnCount, func(component int) reports.Column {
		description := fmt.Sprintf("The song's score on principal component %d.", component+1)
		return reports.Real(fmt.Sprint("pc", component+1), description, func(row int) float64 {
			if component >= len(components.Explained) {
				return math.NaN()
			}
			return components.Scores.At(row, component)
		})
	})
	return newTable("pca", "Each song's scores on the principal components of the TF-IDF matrix.", r.songs.Len(),
		song.buildTitleAndAlbum(), scoreColumns, song.buildKeys("song"))
}

func buildVarianceTable(components *embed.Components) *reports.Table {
	explained := components.Explained
	return newTable("variance", "The variance of the TF-IDF matrix by principal component.", len(explained), columns{
		reports.Integer("component", "The principal component, from 1.", func(i int) int { return i + 1 }),
		reports.Real("explained", "Its share of the variance.", func(i int) float64 { return explained[i] }),
		reports.Real("cumulative", "The share of the components up to this one.",
			func(i int) float64 { return floats.Sum(explained[:i+1]) }),
	})
}
