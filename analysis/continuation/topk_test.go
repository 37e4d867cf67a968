package continuation

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

func TestSelectTopAgreesWithSorting(t *testing.T) {
	score := rapid.OneOf(rapid.Float32Range(-100, 100), rapid.SampledFrom([]float32{-1, 1, 1.01, 1e-20})).
		Filter(func(x float32) bool { return x != 0 }) // +0 and -0 have different keys.
	var selector topKSelector
	testenv.CheckProperty(t, func(t *rapid.T) {
		scores := rapid.SliceOf(score).Draw(t, "scores")
		count, threshold := rapid.IntRange(0, 20).Draw(t, "count"), score.Draw(t, "threshold")
		var expected []int32
		for i, score := range scores {
			if score > threshold {
				expected = append(expected, int32(i))
			}
		}
		slices.SortStableFunc(expected, func(a, b int32) int { return cmp.Compare(scores[b], scores[a]) })
		if got := selector.selectTop(scores, count, threshold); !slices.Equal(got,
			expected[:min(count, len(expected))]) {
			t.Fatalf("got %v, expected the first %d of %v", got, count, expected)
		}
	})
}
