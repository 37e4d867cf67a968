package cooccurrence

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// A replicationTest holds the thresholds that a partition must reach in split-half cross-validation.
type replicationTest struct {
	minModularity float64 // The held-out modularity.
	minZScore     float64 // The held-out modularity divided by its standard error under the null hypothesis.
	minAgreement  float64 // The adjusted Rand index between the halves.
}

var (
	// rootTest decides between one cluster and the modularity communities.
	rootTest = replicationTest{minModularity: 0.01, minZScore: 3, minAgreement: -1}
	// retest replaces a failed rootTest for an explicit graph. It has more folds, so more training playlists.
	retest = replicationTest{minModularity: 0.01, minZScore: 1.7, minAgreement: -1}
	// splitTest decides whether a community is split further. It is strict, because a split lowers the modularity.
	splitTest = replicationTest{minModularity: 0.15, minZScore: 5, minAgreement: 0.85}
)

const (
	// The numbers of Louvain runs on an explicit graph. An implicit graph gets one.
	finalStartCount = 8
	foldStartCount  = 2
	// finalResplitCount is the number of random splits in the run on an implicit graph of all playlists.
	finalResplitCount = 1
	// retestFoldCount is the number of folds of retest.
	retestFoldCount = 5
	// maxSplitCount is the most parts into which one step splits a community of an implicit graph.
	maxSplitCount = 12
	// minSplitSongs is the least number of songs with evidence for which a community is tested for a split.
	minSplitSongs = 6
	// An implicit graph is first partitioned on its maxCoreSongs most frequent songs, in a
	// sample of playlists with about maxCoreEntries of their entries.
	maxCoreSongs   = 16_000
	maxCoreEntries = 350_000
)

// findClusters returns the finest partition of the songs that replicates, or one with options.K
// clusters, and its held-out modularity.
func findClusters(builder *graphBuilder, options Options) (cluster.Communities, float64) {
	data := builder.data
	validation := crossValidate(builder, 2, options)
	// Half of a small catalog's playlists can be too few to find real clusters, so a failure is checked
	// with more folds.
	if options.K == 0 && !data.isLibrary && !validation.passes(rootTest) &&
		(!builder.isDense() || !crossValidate(builder, retestFoldCount, options).passes(retest)) {
		return cluster.Communities{Labels: make([]int, data.getSongCount()), Resolution: 1}, 0
	}
	communities := findCommunities(builder, nil, options)
	if options.K == 0 {
		splitCommunities(builder, communities.Labels, options)
	}
	return communities, validation.modularity.Value
}

// splitCommunities recursively splits each community whose subgraph has a partition that passes splitTest.
// It modifies labels, which are compact before and after.
func splitCommunities(builder *graphBuilder, labels []int, options Options) {
	labelCount := slices.Max(labels) + 1
	if labelCount == 1 {
		return
	}
	members, sublabels := make([][]int, labelCount), make([][]int, labelCount)
	for song, label := range labels {
		members[label] = append(members[label], song)
	}
	parallel.For(labelCount, func(label int) {
		subgraph := builder.selectSongs(members[label])
		if len(subgraph.data.findFrequentSongs()) < minSplitSongs ||
			!crossValidate(subgraph, 2, options).passes(splitTest) {
			return
		}
		sublabels[label] = findCommunities(subgraph, nil, options).Labels
		splitCommunities(subgraph, sublabels[label], options)
	})
	for label, parts := range sublabels {
		for i, part := range parts {
			if part > 0 {
				labels[members[label][i]] = labelCount + part - 1
			}
		}
		if parts != nil {
			labelCount += slices.Max(parts)
		}
	}
}

// findFrequentSongs returns the songs that are in MinEvidencePlaylists kept playlists or more.
func (d *dataset) findFrequentSongs() []int {
	return sliceutil.FindIndexes(d.getSongCount(), func(song int) bool {
		return d.keptPositions.RowNonZeroCount(song) >= MinEvidencePlaylists
	})
}

// findCommunities maximizes the modularity of the graph for the playlist weights, which may be nil.
func findCommunities(builder *graphBuilder, weights []float64, options Options) cluster.Communities {
	search := cluster.CommunityOptions{K: options.K, Seed: options.Seed}
	if builder.isSubgraph {
		search.InitialCount = maxSplitCount
	}
	if builder.isDense() {
		search.Starts = foldStartCount
		if weights == nil {
			search.Starts = finalStartCount
		}
		return cluster.FindCommunities(builder.build(weights), search)
	}
	if weights == nil {
		search.Resplits = finalResplitCount
	}
	positions, weights := builder.data.keptPositions, builder.data.selectKeptWeights(weights)
	if positions.RowCount() <= maxCoreSongs && positions.NonZeroCount() <= maxCoreEntries {
		return cluster.FindCommunities(builder.build(weights), search)
	}
	coreSongs, coreGraph := sampleCoreGraph(positions, weights, max(maxCoreSongs, options.K), options.Seed)
	core := cluster.FindCommunities(coreGraph, search)
	labels := slices.Repeat([]int{-1}, positions.RowCount())
	for i, song := range coreSongs {
		labels[song] = core.Labels[i]
	}
	initial := cluster.Communities{Labels: labels, Resolution: core.Resolution}
	return cluster.RefineCommunities(builder.build(weights), initial, options.Seed)
}

// sampleCoreGraph returns the songCount most frequent songs, and their graph in a random sample of the playlists
// that has about maxCoreEntries entries.
func sampleCoreGraph(positions *embed.Sparse, weights []float64, songCount int, seed uint64) ([]int, cluster.Graph) {
	playlistCounts := make([]int, positions.RowCount())
	for song := range playlistCounts {
		playlistCounts[song] = positions.RowNonZeroCount(song)
	}
	songs := sliceutil.ArgsortDescending(playlistCounts)[:min(songCount, len(playlistCounts))]
	entryCount := 0
	for _, song := range songs {
		entryCount += playlistCounts[song]
	}
	random := rand.New(rand.NewPCG(seed, coreSampleStream))
	playlists := sliceutil.FindIndexes(len(weights), func(playlist int) bool {
		return random.IntN(max(entryCount, 1)) < maxCoreEntries && weights[playlist] > 0
	})
	sample := positions.SelectSubmatrix(songs, playlists)
	return songs, cluster.NewSetGraph(sample, sliceutil.SelectByIndex(weights, playlists))
}

// The stream numbers of the random generators. Bootstrap sample i uses stream i.
const (
	foldStream = math.MaxUint64 - iota
	coreSampleStream
)
