package analysis

import (
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/analysis/cooccurrence"
	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
)

// Distinctiveness ranks the songs by how far the context of their playlists is from that of all the songs.
type Distinctiveness struct {
	Values      []float64 // By row.
	Ranking     []int     // The rows, the most distinctive first.
	HasEvidence []bool    // By row; false for a song in too few playlists.
	Intervals   RankIntervals
}

// ListLeaders returns up to count of the first rows of the ranking that have evidence and a positive value.
func (d *Distinctiveness) ListLeaders(count int) []int {
	isLeader := func(row int) bool { return d.HasEvidence[row] && d.Values[row] > 0 }
	return sliceutil.Take(sliceutil.Filter(d.Ranking, isLeader), count)
}

// HasStableRank reports whether the rank interval of row lies within both the first [TopSongCount] ranks and the first
// half of the songs with evidence. It is true if there are no intervals.
func (d *Distinctiveness) HasStableRank(row int) bool {
	evidenceCount := len(sliceutil.Filter(d.HasEvidence, func(hasEvidence bool) bool { return hasEvidence }))
	return d.Intervals.High == nil || d.Intervals.High[row] <= min(TopSongCount, (evidenceCount+1)/2)
}

// cooccurrenceResult holds the parts of a [Result] that only CooccurrenceMethod computes.
type cooccurrenceResult struct {
	experiment      *Experiment // nil if the songs cannot be clustered.
	neighbors       [][]embed.Neighbor
	distinctiveness *Distinctiveness
	context         *Context
}

func (a *analyzer) buildCooccurrenceInput() cooccurrence.Input {
	o := a.getOccurrences()
	return cooccurrence.Input{
		Positions: o.positions, Context: o.artists.incidence, IsKept: o.isKept,
		HasManyArtists: a.matrix.Songs.HasAllArtists(),
	}
}

// analyzeCooccurrence clusters the co-occurrence graph or, if all songs are in the same playlists, the audio features.
func (a *analyzer) analyzeCooccurrence() (result cooccurrenceResult, err error) {
	graph := cooccurrence.Analyze(a.buildCooccurrenceInput(), cooccurrence.Options{
		K: a.options.CommunityCount, Seed: a.options.Seed, Resamples: a.options.Resamples,
	})
	result.neighbors = graph.Neighbors
	if !a.matrix.hasDistinctRows() {
		result.context, _ = a.computeContext(nil)
		result.experiment, err = a.clusterByFeatures()
		return result, err
	}
	experiment := a.describeCommunities(graph)
	context, clusterUsages := a.computeContext(experiment)
	for i, usage := range clusterUsages {
		c := &experiment.Clusters[i]
		c.Usage = usage
		c.RepresentativeRows = a.includeExampleOfTopTerm(c, context)
	}
	result.experiment, result.context = experiment, context
	if slices.Max(graph.Distinctiveness) > 0 {
		result.distinctiveness = &Distinctiveness{
			Values: graph.Distinctiveness, HasEvidence: graph.HasEvidence,
			Ranking:   sliceutil.ArgsortDescending(graph.Distinctiveness),
			Intervals: RankIntervals{graph.RankLow, graph.RankHigh},
		}
	}
	return result, nil
}

// describeCommunities returns the cooccurrence experiment. Each cluster is represented by its most popular songs.
func (a *analyzer) describeCommunities(graph *cooccurrence.Result) *Experiment {
	rows := sliceutil.MakeRange(a.matrix.Songs.Len())
	clusters, clusterRows := a.groupPoints(rows, graph.Labels, len(graph.Sizes), minLeadingAlbumShare,
		func(point int) float64 { return graph.Centrality[point] })
	for i := range clusters {
		clusters[i].RepresentativeRows = a.selectBestKnown(clusterRows[i])
		if a.matrix.Songs.HasAllArtists() {
			clusters[i].MainPlaylist = a.matrix.findMainPlaylist(clusterRows[i])
		}
	}
	return &Experiment{
		Name: CooccurrenceExperiment, Rows: rows, Labels: graph.Labels, Clusters: clusters,
		Inertia: math.NaN(), Silhouette: math.NaN(), AlbumAgreement: a.albums.computeAgreement(rows, graph.Labels),
		Stability: graph.Stability, HeldOutModularity: graph.HeldOutModularity,
		Confidences: graph.Confidences, HasEvidence: graph.HasEvidence,
	}
}

// selectBestKnown returns the most popular of rows, in their given order in a tie. For a catalog of all artists it
// prefers songs by different artists and, in a tie, the artists with the most of rows.
func (a *analyzer) selectBestKnown(rows []int) []int {
	songs := a.matrix.Songs
	if songs.HasAllArtists() {
		songCounts := map[string]float64{}
		for _, row := range rows {
			songCounts[songs.Song(row).Artist()]++
		}
		rows = sortDescending(rows, func(row int) float64 { return songCounts[songs.Song(row).Artist()] })
	}
	rows = a.matrix.sortByPopularity(rows)
	if songs.HasAllArtists() && len(rows) > 0 {
		other := slices.IndexFunc(rows,
			func(row int) bool { return songs.Song(row).Artist() != songs.Song(rows[0]).Artist() })
		if other > 0 {
			return []int{rows[0], rows[other]}
		}
	}
	return sliceutil.Take(rows, representativeCount)
}

// includeExampleOfTopTerm returns the representatives of c, a cluster of all rows. If none has the cluster's top term,
// the last is replaced by the most popular song that has it.
func (a *analyzer) includeExampleOfTopTerm(c *Cluster, context *Context) []int {
	hasTopTerm := func(row int) bool {
		return len(c.Usage.Terms) > 0 && slices.ContainsFunc(context.Songs[row].Terms, func(term Association) bool {
			return term.Name == c.Usage.Terms[0].Name
		})
	}
	examples := sliceutil.Filter(c.Points, hasTopTerm)
	if len(examples) == 0 || slices.ContainsFunc(c.RepresentativeRows, hasTopTerm) {
		return c.RepresentativeRows
	}
	return []int{c.RepresentativeRows[0], a.matrix.sortByPopularity(examples)[0]}
}

// LacksEvidence reports whether every song of cluster label is marked as having too little evidence.
func (e *Experiment) LacksEvidence(label int) bool {
	hasEvidence := func(point int) bool { return e.HasEvidence[point] }
	return e.HasEvidence != nil && !slices.ContainsFunc(e.Clusters[label].Points, hasEvidence)
}

// findMainPlaylist returns the name of the kept playlist with the most of rows, or "" if it has under a third of them.
func (m *Matrix) findMainPlaylist(rows []int) string {
	songCounts := make([]float64, m.ColumnCount())
	for _, row := range rows {
		columns, _ := m.TFIDF.Row(row)
		for _, column := range columns {
			songCounts[column]++
		}
	}
	column := floats.MaxIdx(songCounts)
	if 3*songCounts[column] < float64(len(rows)) {
		return ""
	}
	return m.Playlist(column).Name
}

// scoreKMeansOnHeldOut returns the held-out modularity of the playlist experiment with k clusters.
func (a *analyzer) scoreKMeansOnHeldOut(k int) (float64, error) {
	var firstError atomic.Pointer[error]
	clusterHalf := func(playlists []int) []int {
		labels := slices.Repeat([]int{-1}, a.matrix.Songs.Len())
		rows, tfidf := a.matrix.selectDistinctColumns(a.matrix.findColumns(playlists))
		if len(rows) == 0 {
			return labels
		}
		clustering, err := clusterUpToK(tfidf.UnitRows(), cluster.Options{K: k, Seed: a.options.Seed})
		if err != nil {
			firstError.CompareAndSwap(nil, &err)
			return labels
		}
		for point, label := range clustering.Labels {
			labels[rows[point]] = label
		}
		return labels
	}
	score := cooccurrence.ScoreHeldOut(a.buildCooccurrenceInput(), a.options.Seed, clusterHalf)
	if err := firstError.Load(); err != nil {
		return 0, *err
	}
	return score, nil
}
