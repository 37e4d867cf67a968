package main

import (
	"math"
	"slices"
	"testing"
)

func TestAlignSongsJoinsSongsThatShareARelease(t *testing.T) {
	indexes, songCount := alignSongs([][]string{{"a"}, {"b"}, {"c", "d"}, {"e"}, {"b", "d"}})
	if songCount != 3 || indexes["b"] != indexes["c"] || indexes["a"] == indexes["b"] || indexes["e"] == indexes["b"] {
		t.Errorf("%d songs with the indexes %v, expected {a}, {b, c, d} and {e}", songCount, indexes)
	}
}

func TestScoreHalvesMatchesAHandComputedCase(t *testing.T) {
	// Each half has two disjoint pairs, in 5 and 10 playlists. The halves rank the songs in opposite orders.
	indexes := map[string]int{"a": 0, "b": 1, "c": 2, "d": 3}
	playlists := slices.Repeat([][]string{{"a", "b"}, {"c", "d"}, {"d", "c", "c"}, {"a", "unknown"}}, 5)
	var halves [2]*halfResult
	for i, ranks := range [][]float64{{1, 2, 3, 4}, {8, 6, 4, 2}} {
		halves[i] = newHalfResult(playlists, indexes, 4)
		halves[i].labels, halves[i].ranks = []int{i, i, 1 - i, 1 - i}, ranks
		halves[i].path = []int{0, 1, 2}
		halves[i].albums, halves[i].neighbors = []string{"x", "y", "x", "y"}, [][]int{{1}, {0}, {3}, {2 * i}}
	}
	// The degrees are 5, 5, 10 and 10, so the null model expects (25 + 100) / 325 of the weight within clusters.
	expected := []float64{1, 1 - 125.0/325, -0.5, 2, -1, 2 / math.Sqrt(5), 3.0 / 20, 7.0 / 8, 2.5, 0.5}
	for i, actual := range scoreHalves(halves[0], halves[1]) {
		if !(math.Abs(actual-expected[i]) < 1e-12) {
			t.Errorf("%s = %g, expected %g", scoreNames[i], actual, expected[i])
		}
	}
}
