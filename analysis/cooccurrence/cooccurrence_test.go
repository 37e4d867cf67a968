package cooccurrence

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
)

// newInput returns the input for ordered playlists of distinct songs. contexts lists each playlist's other
// artists, and may be nil.
func newInput(songCount int, playlists, contexts [][]int) Input {
	positions, context := embed.NewSparseBuilder(0, 0), embed.NewSparseBuilder(0, 0)
	isKept, artistCount := make([]bool, len(playlists)), 0
	for i, songs := range playlists {
		for position, song := range songs {
			positions.Append(int32(song), float64(position))
		}
		positions.EndRow()
		isKept[i] = len(songs) >= 2
		if contexts != nil {
			for _, artist := range contexts[i] {
				context.Append(int32(artist), 1)
				artistCount = max(artistCount, artist+1)
			}
		}
		context.EndRow()
	}
	return Input{Positions: positions.Build(songCount).Transpose(), IsKept: isKept, Context: context.Build(artistCount)}
}

// generatePlaylists returns playlists of 2 to 7 songs. Each playlist has a random anchor song, and takes each of its
// songs with a probability in proportion to getAffinity(anchor, song).
func generatePlaylists(songCount, count int, seed uint64, getAffinity func(anchor, song int) float64) [][]int {
	random := rand.New(rand.NewPCG(seed, 0))
	playlists, keys := make([][]int, count), make([]float64, songCount)
	for i := range playlists {
		anchor := random.IntN(songCount)
		for song := range keys {
			keys[song] = getAffinity(anchor, song) / random.ExpFloat64()
		}
		for _, song := range embed.TopK(keys, 2+random.IntN(6)) {
			playlists[i] = append(playlists[i], int(song.Row))
		}
		random.Shuffle(len(playlists[i]), reflect.Swapper(playlists[i]))
	}
	return playlists
}

// plantGroups returns the input in which song i belongs to group i % groupCount, and those group labels.
func plantGroups(songCount, groupCount, playlistCount int) (Input, []int) {
	playlists := generatePlaylists(songCount, playlistCount, 1, func(anchor, song int) float64 {
		if anchor%groupCount == song%groupCount {
			return 8 * float64(groupCount)
		}
		return 1
	})
	groups := sliceutil.MakeRange(songCount)
	for song := range groups {
		groups[song] %= groupCount
	}
	return newInput(songCount, playlists, nil), groups
}

func TestAnalyzeRecoversPlantedGroups(t *testing.T) {
	for _, test := range []struct{ songCount, groupCount, playlistCount int }{
		{15, 2, 150}, {60, 5, 600}, {140, 14, 1500}, {maxDenseSongs + 100, 7, 4000},
	} {
		input, groups := plantGroups(test.songCount, test.groupCount, test.playlistCount)
		result := Analyze(input, Options{Resamples: 100})
		if agreement := cluster.AdjustedRand(groups, result.Labels); agreement < 0.99 {
			t.Errorf("%+v: sizes = %v, ARI = %.2f, expected at least 0.99", test, result.Sizes, agreement)
		}
		if result.HeldOutModularity < 0.15 || result.Stability < 0.9 {
			t.Errorf("%+v: held-out modularity = %.2f, stability = %.2f",
				test, result.HeldOutModularity, result.Stability)
		}
		if result.ResampleCount < minResamples || result.ResampleCount == 100 {
			t.Errorf("%+v: %d resamples, expected an early stop", test, result.ResampleCount)
		}
	}
}

func TestAnalyzeSplitsNestedGroups(t *testing.T) {
	// Five groups of 20 songs, each with two subgroups. Modularity alone finds the five.
	playlists := generatePlaylists(100, 4000, 1, func(anchor, song int) float64 {
		switch {
		case anchor/10 == song/10:
			return 600
		case anchor/20 == song/20:
			return 100
		}
		return 1
	})
	input := newInput(100, playlists, nil)
	coarse := findCommunities(newGraphBuilder(newDataset(input)), nil, Options{})
	if count := slices.Max(coarse.Labels) + 1; count != 5 {
		t.Fatalf("%d modularity communities, expected 5", count)
	}
	if sizes := Analyze(input, Options{}).Sizes; !slices.Equal(sizes, slices.Repeat([]int{10}, 10)) {
		t.Errorf("sizes = %v, expected ten clusters of 10", sizes)
	}
}

func TestAnalyzeReturnsOneClusterWithoutStructure(t *testing.T) {
	const runCount = 20
	for _, test := range []struct{ songCount, playlistCount int }{{15, 40}, {15, 1000}, {60, 300}} {
		falsePositiveCount := 0
		for seed := range uint64(runCount) {
			playlists := generatePlaylists(test.songCount, test.playlistCount, seed, func(_, song int) float64 {
				return 1 / float64(2+song)
			})
			if len(Analyze(newInput(test.songCount, playlists, nil), Options{Seed: seed}).Sizes) > 1 {
				falsePositiveCount++
			}
		}
		if falsePositiveCount > 2 {
			t.Errorf("%+v: %d of %d runs found clusters, expected at most 2", test, falsePositiveCount, runCount)
		}
	}
}

func TestAnalyzeReturnsExactlyKClusters(t *testing.T) {
	for _, songCount := range []int{24, maxDenseSongs + 24} {
		input, groups := plantGroups(songCount, 4, 6*songCount)
		for _, k := range []int{1, 4, 9, 50} {
			result := Analyze(input, Options{K: k})
			if len(result.Sizes) != min(k, songCount) || slices.Min(result.Sizes) == 0 {
				t.Errorf("%d songs, K = %d: sizes = %v", songCount, k, result.Sizes)
			}
			if agreement := cluster.AdjustedRand(groups, result.Labels); k == 4 && agreement < 0.95 {
				t.Errorf("%d songs, K = 4: ARI = %.2f, expected at least 0.95", songCount, agreement)
			}
		}
	}
}

func TestAnalyzeClustersALibraryOfDisjointPlaylists(t *testing.T) {
	for _, songCount := range []int{90, 900} {
		input := newInput(songCount, slices.Collect(slices.Chunk(sliceutil.MakeRange(songCount), songCount*8/10)), nil)
		input.HasManyArtists = true
		result := Analyze(input, Options{Resamples: 5})
		if !slices.Equal(result.Sizes, []int{songCount * 8 / 10, songCount * 2 / 10}) ||
			slices.Contains(result.HasEvidence, true) {
			t.Errorf("%d songs: sizes = %v, expected the 2 playlists and no evidence", songCount, result.Sizes)
		}
	}
}

func TestAnalyzeHandlesDegenerateInputs(t *testing.T) {
	for name, input := range map[string]Input{
		"one song":              newInput(1, [][]int{{0}}, [][]int{{0}}),
		"one playlist":          newInput(3, [][]int{{0, 1, 2}}, nil),
		"no pairs":              newInput(3, [][]int{{0}, {1}, {2}}, [][]int{{0}, {1}, {2}}),
		"equal playlists":       newInput(2, [][]int{{0, 1}, {0, 1}, {0, 1}}, [][]int{{0}, {0}, {0}}),
		"one very long list":    newInput(3000, [][]int{sliceutil.MakeRange(3000)}, nil),
		"song with no playlist": newInput(3, [][]int{{0, 1}, {0, 1}}, nil),
	} {
		for _, k := range []int{0, 2} {
			result := Analyze(input, Options{K: k, Resamples: 2})
			if expected := min(max(k, 1), len(result.Labels)); len(result.Sizes) != expected {
				t.Errorf("%s, K = %d: sizes = %v, expected %d clusters", name, k, result.Sizes, expected)
			}
			values := slices.Concat(result.Centrality, result.Distinctiveness, result.Confidences)
			if slices.ContainsFunc(values, math.IsNaN) || slices.Max(result.Distinctiveness) != 0 {
				t.Errorf("%s, K = %d: expected no NaN and no distinctive song", name, k)
			}
		}
	}
}

// newContextInput returns 30 songs in playlists with random artists. The playlists of song 0 share two more artists.
// Song 29 is in one playlist, whose artists occur nowhere else.
func newContextInput() Input {
	playlists := generatePlaylists(29, 400, 1, func(_, _ int) float64 { return 1 })
	random, contexts := rand.New(rand.NewPCG(2, 0)), make([][]int, len(playlists))
	for i, songs := range playlists {
		contexts[i] = random.Perm(50)[:6]
		if slices.Contains(songs, 0) {
			contexts[i] = append(contexts[i], 50, 51)
		}
	}
	return newInput(30, append(playlists, []int{29, 1}), append(contexts, []int{60, 61}))
}

func TestDistinctivenessRanksSharedContextAboveOneOddPlaylist(t *testing.T) {
	result := Analyze(newContextInput(), Options{Resamples: 20})
	if result.RankLow[0] != 1 || result.RankHigh[0] != 1 {
		t.Errorf("song 0: rank interval = [%d, %d], expected [1, 1]", result.RankLow[0], result.RankHigh[0])
	}
	if result.Distinctiveness[29] > result.Distinctiveness[0]/10 || result.HasEvidence[29] || !result.HasEvidence[0] {
		t.Errorf("song 29: distinctiveness = %g, expected a low value and no evidence", result.Distinctiveness[29])
	}
	for index, song := range sliceutil.ArgsortDescending(result.Distinctiveness) {
		rank := index + 1
		if result.RankLow[song] > rank || result.RankHigh[song] < rank {
			t.Errorf("song %d: rank %d is outside [%d, %d]", song, rank, result.RankLow[song], result.RankHigh[song])
		}
	}
}

func TestSquaredDistancesAreUnbiasedForFewPlaylists(t *testing.T) {
	// The contexts are independent of the songs, so every true distance is 0. Without biases the mean is about -1/30.
	const runCount, songCount = 50, 10
	mean := 0.0
	for seed := range uint64(runCount) {
		random := rand.New(rand.NewPCG(seed, 1))
		playlists := generatePlaylists(songCount, 30, seed, func(_, _ int) float64 { return 1 })
		contexts := sliceutil.Generate(len(playlists), func(int) []int { return random.Perm(200)[:20] })
		model := newDistinctivenessModel(newDataset(newInput(songCount, playlists, contexts)), nil)
		for _, distance := range model.squaredDistances {
			mean += distance / (runCount * songCount)
		}
	}
	if math.Abs(mean) > 0.004 {
		t.Errorf("mean squared distance = %.4f, expected about 0", mean)
	}
}

// computeReferenceDistance evaluates the definition of a song's squared distance for the playlist weights.
func computeReferenceDistance(c *contextMatrix, song int, playlists []int32, weights []float64) float64 {
	var productSum, weightSum float64
	for k, p := range playlists {
		for _, q := range playlists[:k] {
			weightSum += weights[p] * weights[q]
			productSum += weights[p] * weights[q] * (c.biases[p] + c.biases[q])
			for term, mean := range c.mean {
				if !c.termsAreSongs || term != song {
					product := (c.rows.At(int(p), term) - mean) * (c.rows.At(int(q), term) - mean)
					productSum += weights[p] * weights[q] * product
				}
			}
		}
	}
	return productSum / weightSum
}

func TestSquaredDistancesAndInfluencesMatchTheirDefinitions(t *testing.T) {
	withContext, withoutContext := newContextInput(), newContextInput()
	withoutContext.Context = nil
	for _, input := range []Input{withContext, withoutContext} {
		data := newDataset(input)
		model := newDistinctivenessModel(data, nil)
		for song := range 3 {
			context, weights := newContextMatrix(data)
			playlists, _ := input.Positions.Row(song)
			expected := computeReferenceDistance(context, song, playlists, weights)
			if actual := model.squaredDistances[song]; math.Abs(actual-expected) > 1e-12 {
				t.Errorf("song %d: squared distance = %g, expected %g", song, actual, expected)
			}
			const step = 1e-4
			weights[playlists[0]] *= 1 + step
			derivative := (computeReferenceDistance(context, song, playlists, weights) - expected) / step
			if actual := float64(model.getInfluences(song)[0]); math.Abs(actual/derivative-1) > 1e-3 {
				t.Errorf("song %d: influence = %g, expected %g", song, actual, derivative)
			}
		}
	}
}

func TestFindCommunitiesExtendsASampledCore(t *testing.T) {
	const songCount, groupCount = maxCoreSongs + 2000, 6
	random, playlists := rand.New(rand.NewPCG(1, 0)), make([][]int, 4000)
	for i := range playlists {
		for range 40 {
			playlists[i] = append(playlists[i], random.IntN(songCount/groupCount)*groupCount+i%groupCount)
		}
		slices.Sort(playlists[i])
		playlists[i] = slices.Compact(playlists[i])
	}
	data := newDataset(newInput(songCount, playlists, nil))
	songs := sliceutil.FindIndexes(songCount, func(song int) bool { return data.isPresent(song, nil) })
	labels := sliceutil.SelectByIndex(findCommunities(newGraphBuilder(data), nil, Options{}).Labels, songs)
	for i := range songs {
		songs[i] %= groupCount
	}
	if agreement := cluster.AdjustedRand(songs, labels); agreement < 0.99 {
		t.Errorf("ARI = %.3f, expected at least 0.99", agreement)
	}
}

func TestScoreHeldOutSeparatesTrueLabelsFromArbitraryOnes(t *testing.T) {
	input, groups := plantGroups(60, 5, 600)
	trueScore := ScoreHeldOut(input, 0, func([]int) []int { return groups })
	arbitraryScore := ScoreHeldOut(input, 0, func([]int) []int { return slices.Sorted(slices.Values(groups)) })
	if ownScore := Analyze(input, Options{}).HeldOutModularity; math.Abs(trueScore-ownScore) > 0.01 {
		t.Errorf("score of the planted groups = %.3f, expected %.3f", trueScore, ownScore)
	}
	if math.Abs(arbitraryScore) > 0.05 {
		t.Errorf("score of arbitrary labels = %.3f, expected about 0", arbitraryScore)
	}
}

func TestAnalyzeIsIndependentOfCoreCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	input, _ := plantGroups(60, 5, 200)
	expected := Analyze(input, Options{Seed: 3, Resamples: 25})
	runtime.GOMAXPROCS(5)
	if actual := Analyze(input, Options{Seed: 3, Resamples: 25}); !reflect.DeepEqual(actual, expected) {
		t.Error("the results on 1 and 5 cores differ")
	}
}
