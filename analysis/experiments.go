package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// The names of the experiments. playlist, pca and agglomeration also have a variant with FeaturesSuffix.
const (
	CooccurrenceExperiment  = "cooccurrence"
	FeaturesExperiment      = "features" // Replaces cooccurrence if all songs are in the same playlists.
	PlaylistExperiment      = "playlist"
	PCAExperiment           = "pca"
	AgglomerationExperiment = "agglomeration"
	LyricsExperiment        = "lyrics"
	FeaturesSuffix          = "+features"
)

const (
	// ReducedColumnCount is the number of columns in the pca and agglomeration experiments.
	ReducedColumnCount = 9
	// MaxAutoK is the highest number of k-means clusters that is tried when Options.K is 0.
	MaxAutoK = 20
	// MaxExactWardPlaylists is the largest number of kept playlists for which the agglomeration experiments of
	// CooccurrenceMethod use the exact, quadratic algorithm.
	MaxExactWardPlaylists = 10_000
	// MaxExactCorrelationPlaylists is that limit for the correlations. It is higher, because they need only one
	// dendrogram, and a weak correlation is sensitive to approximation.
	MaxExactCorrelationPlaylists = 65_000
)

// Clusterings holds the clustering experiments.
type Clusterings struct {
	// Experiments starts with the leading experiment. It is empty if the songs cannot be clustered.
	Experiments []*Experiment
	Skipped     []SkippedExperiment
	// Components holds the principal components of the TF-IDF matrix. It is nil if all rows are equal.
	Components *embed.Components

	K       int              // The number of clusters of each k-means experiment.
	KScores []cluster.KScore // The candidates for K, if IsAutoK is set.
	IsAutoK bool
	// DistinctSongCount is the number of distinct rows, counted up to Options.K + 1.
	DistinctSongCount int
	// LyricsSongCount is the number of songs with lyrics.
	LyricsSongCount int
	// ResampleCount and AgglomerationResampleCount are below Options.Resamples for a large matrix.
	ResampleCount, AgglomerationResampleCount int
	// IsWarmStarted is set if the k-means bootstrap starts from each experiment's clusters, and stops once
	// it converges.
	IsWarmStarted bool
	// IsWardApproximate is set if the agglomeration experiments use [embed.ApproximateWard].
	IsWardApproximate bool
}

// SkippedExperiment is an experiment that has fewer distinct points than clusters.
type SkippedExperiment struct {
	Name              string
	DistinctSongCount int
}

// Experiment is one clustering of the songs. A point is an index of Rows.
type Experiment struct {
	Name     string
	Rows     []int // Ascending.
	Labels   []int // An index of Clusters, by point.
	Clusters []Cluster

	Inertia        float64   // NaN unless the clusters are from k-means.
	Silhouette     float64   // The mean over common songs; NaN unless the clusters are from k-means.
	AlbumAgreement float64   // The adjusted Rand index with the albums, or NaN.
	Stability      float64   // The mean adjusted Rand index with the bootstrap samples' clusters, or NaN.
	Confidences    []float64 // The fraction of bootstrap samples in which each point keeps its cluster, or nil.
	// HeldOutModularity is the modularity, on one half of the playlists, of the clusters found on the other half. It is
	// NaN if it was not measured.
	HeldOutModularity float64
	// HasEvidence is false for each point that is in too few playlists. It is nil unless Name is cooccurrence.
	HasEvidence []bool
}

// Leading returns the leading experiment, or nil.
func (c *Clusterings) Leading() *Experiment {
	if len(c.Experiments) == 0 {
		return nil
	}
	return c.Experiments[0]
}

// Find returns the experiment with the given name, or nil.
func (c *Clusterings) Find(name string) *Experiment {
	index := slices.IndexFunc(c.Experiments, func(e *Experiment) bool { return e.Name == name })
	if index < 0 {
		return nil
	}
	return c.Experiments[index]
}

// HasMajorityCluster reports whether one of at least three clusters has over half of the songs.
func (e *Experiment) HasMajorityCluster() bool {
	return len(e.Clusters) > 2 && 2*len(e.Clusters[0].Points) > len(e.Rows)
}

// ComputeAgreement returns the adjusted Rand index between e and other, over the songs that both contain.
func (e *Experiment) ComputeAgreement(other *Experiment) float64 {
	points, otherPoints := intersectSorted(e.Rows, other.Rows)
	return cluster.AdjustedRand(
		sliceutil.SelectByIndex(e.Labels, points), sliceutil.SelectByIndex(other.Labels, otherPoints))
}

// embedding is the input of one k-means experiment.
type embedding struct {
	name   string
	rows   []int // By point.
	points *embed.Sparse
}

// runExperiments clusters each embedding with k-means, and scores the clusters.
func (a *analyzer) runExperiments() (*Clusterings, error) {
	matrix := a.matrix
	allRows := sliceutil.MakeRange(matrix.Songs.Len())
	embeddings, components, err := a.buildEmbeddings(
		allRows, matrix.TFIDF, matrix.getUnitRows(), embed.PCA, !matrix.Songs.HasAllArtists())
	c := &Clusterings{Components: components}
	c.IsWardApproximate = a.options.Method != ArticleMethod && !matrix.Songs.HasAllArtists() &&
		matrix.ColumnCount() > MaxExactWardPlaylists
	if components == nil {
		return c, err
	}
	if lyrics := a.buildLyricsEmbedding(); len(lyrics.rows) > 0 {
		embeddings, c.LyricsSongCount = append(embeddings, lyrics), len(lyrics.rows)
	}
	c.K, c.DistinctSongCount = a.options.K, matrix.countDistinctRows(a.options.K+1)
	c.IsAutoK = c.K == 0 || c.K >= c.DistinctSongCount
	if c.IsAutoK {
		c.K, c.KScores = cluster.ChooseK(embeddings[0].points, matrix.selectReliableRows(), MaxAutoK, a.options.Seed)
	}
	c.Experiments, c.Skipped, err = a.clusterEmbeddings(embeddings, c.K)
	if err != nil || c.Find(PlaylistExperiment) == nil {
		c.Experiments = nil
		return c, err
	}
	c.ResampleCount, c.AgglomerationResampleCount = a.limitResampleCounts()
	c.IsWarmStarted = a.usesWarmStart()
	return c, nil
}

// buildEmbeddings returns the embeddings of tfidf, whose row i is the song rows[i], and its principal components.
func (a *analyzer) buildEmbeddings(
	rows []int, tfidf, unitRows *embed.Sparse, pca pcaFunc, includeAgglomeration bool,
) (embeddings []embedding, components *embed.Components, err error) {
	var pooled *embed.Sparse
	runConcurrently(
		func() { components, err = computeComponents(pca, tfidf, ReducedColumnCount, a.options.Seed) },
		func() {
			if includeAgglomeration {
				dendrogram := a.buildDendrogram(tfidf, MaxExactWardPlaylists, ReducedColumnCount)
				pooled = embed.FromDense(dendrogram.Pool(ReducedColumnCount)).UnitRows()
			}
		})
	points, featureIndexes := intersectSorted(rows, a.features.Rows)
	addEmbedding := func(name string, vectors *embed.Sparse) {
		embeddings = append(embeddings, embedding{name, rows, vectors})
		if len(points) > 0 {
			withFeatures := a.features.appendTo(vectors.SelectRows(points), featureIndexes)
			embeddings = append(embeddings,
				embedding{name + FeaturesSuffix, sliceutil.SelectByIndex(rows, points), withFeatures})
		}
	}
	addEmbedding(PlaylistExperiment, unitRows)
	if components != nil {
		addEmbedding(PCAExperiment, embed.FromDense(components.Scores).UnitRows())
	}
	if pooled != nil {
		addEmbedding(AgglomerationExperiment, pooled)
	}
	return embeddings, components, err
}

// buildDendrogram clusters the columns of m by Ward's method, for cuts into at most maxClusterCount clusters. Under
// CooccurrenceMethod it is approximate above maxExactColumns columns.
func (a *analyzer) buildDendrogram(m *embed.Sparse, maxExactColumns, maxClusterCount int) *embed.Tree {
	const minExactMerges, exactMergesPerCluster = 1024, 50
	if a.options.Method == ArticleMethod || m.ColumnCount() <= maxExactColumns {
		return embed.Ward(m)
	}
	return embed.ApproximateWard(m, max(minExactMerges, exactMergesPerCluster*maxClusterCount))
}

// buildLyricsEmbedding returns the unit TF-IDF vectors of the songs that have lyrics.
func (a *analyzer) buildLyricsEmbedding() embedding {
	vectors := a.options.LyricsVectors
	if vectors == nil {
		return embedding{}
	}
	norms := vectors.RowNorms()
	rows := sliceutil.FindIndexes(len(norms), func(row int) bool { return norms[row] > 0 })
	return embedding{LyricsExperiment, rows, vectors.SelectRows(rows).UnitRows()}
}

func runConcurrently(tasks ...func()) { parallel.For(len(tasks), func(i int) { tasks[i]() }) }

func (m *Matrix) hasDistinctRows() bool { return m.countDistinctRows(2) > 1 }

// countDistinctRows counts the rows with distinct sets of playlists, up to limit.
func (m *Matrix) countDistinctRows(limit int) int {
	var distinctRows [][]int32
	for row := 0; row < m.Songs.Len() && len(distinctRows) < limit; row++ {
		columns, _ := m.TFIDF.Row(row)
		if !slices.ContainsFunc(distinctRows, func(other []int32) bool { return slices.Equal(other, columns) }) {
			distinctRows = append(distinctRows, columns)
		}
	}
	return len(distinctRows)
}

func (a *analyzer) clusterEmbeddings(
	embeddings []embedding, k int,
) (experiments []*Experiment, skipped []SkippedExperiment, err error) {
	results, errs := make([]*Experiment, len(embeddings)), make([]error, len(embeddings))
	a.progress.addTasks(len(embeddings))
	parallel.For(len(embeddings), func(i int) {
		results[i], errs[i] = a.clusterEmbedding(embeddings[i], k)
		a.progress.completeTask()
	})
	for i, err := range errs {
		tooFew, isTooFew := errors.AsType[*cluster.TooFewPointsError](err)
		switch {
		case isTooFew:
			skipped = append(skipped, SkippedExperiment{embeddings[i].name, tooFew.Distinct})
		case err != nil:
			return nil, nil, fmt.Errorf("experiment %s: %w", embeddings[i].name, err)
		default:
			experiments = append(experiments, results[i])
		}
	}
	return experiments, skipped, nil
}

func (a *analyzer) clusterEmbedding(input embedding, k int) (*Experiment, error) {
	clustering, err := cluster.KMeans(input.points, cluster.Options{K: k, Seed: a.options.Seed})
	if err != nil {
		return nil, err
	}
	return &Experiment{
		Name: input.name, Rows: input.rows, Labels: clustering.Labels,
		Clusters:       a.describeKMeansClusters(input, clustering),
		Inertia:        clustering.Inertia,
		Silhouette:     cluster.Silhouette(input.points, clustering.Labels, a.matrix.findCommonIndexes(input.rows)),
		AlbumAgreement: a.albums.computeAgreement(input.rows, clustering.Labels),
		Stability:      math.NaN(), HeldOutModularity: math.NaN(),
	}, nil
}
