package cluster

import "github.com/playmine/playmine/internal/sliceutil"

// KScore holds the scores of one number of clusters that [ChooseK] evaluated.
type KScore struct {
	K          int
	Score      float64
	Inertia    float64
	Silhouette float64
}

// ChooseK runs k-means for each k from 2 to maxK, and returns the k with the highest score, or 1 if no k is feasible.
// The silhouette is the mean over scoredPoints or, if that is empty, over all points.
//
// On real data the silhouette rises slowly with k, so the score is its height above the line from 0 at k = 1 to its
// value at the last k, which finds the knee of the curve. maxK should therefore be about twice the largest plausible
// k. The last k is chosen only if it is the only candidate, or if its silhouette is 1.
func ChooseK(points Points, scoredPoints []int, maxK int, seed uint64) (k int, scores []KScore) {
	set := newPointSet(points).precomputeGram()
	if len(scoredPoints) == 0 {
		scoredPoints = sliceutil.MakeRange(len(set.rows))
	}
	for k := 2; k <= min(maxK, len(set.rows)-1); k++ {
		clustering, err := runKMeans(set, Options{K: k, Seed: seed})
		if err != nil {
			break // k exceeds the number of distinct points.
		}
		silhouette := computeSilhouette(set, clustering.Labels, scoredPoints)
		scores = append(scores, KScore{K: k, Inertia: clustering.Inertia, Silhouette: silhouette})
	}
	if len(scores) == 0 {
		return 1, nil
	}
	last, bestIndex := scores[len(scores)-1], 0
	slope := max(last.Silhouette, 0) / float64(last.K-1)
	if last.Silhouette == 1 {
		slope = 0
	}
	for i := range scores {
		candidate := &scores[i]
		candidate.Score = candidate.Silhouette - slope*float64(candidate.K-1)
		if candidate.Score > scores[bestIndex].Score && (candidate.K < last.K || candidate.Silhouette == 1) {
			bestIndex = i
		}
	}
	return scores[bestIndex].K, scores
}
