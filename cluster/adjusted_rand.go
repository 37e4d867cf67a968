package cluster

import (
	"fmt"

	"github.com/playmine/playmine/internal/sliceutil"
)

// AdjustedRand returns the adjusted Rand index of two labelings of the same points: 1 if they are the same
// partition, and about 0 if they are independent. Labels can be any integers. With P pairs of points, of which
// A share a label in a, B in b and C in both, it is (C - AB/P) / ((A + B)/2 - AB/P). It panics if the lengths differ.
func AdjustedRand(a, b []int) float64 {
	if len(a) != len(b) {
		panic(fmt.Sprintf("cluster: labelings have lengths %d and %d, expected equal lengths", len(a), len(b)))
	}
	pairsInA, pairsInB := countEqualPairs(a), countEqualPairs(b)
	pairsInBoth := countEqualPairs(sliceutil.Generate(len(a), func(i int) [2]int { return [2]int{a[i], b[i]} }))
	if pairsInA == pairsInBoth && pairsInB == pairsInBoth {
		return 1
	}
	expectedPairs := pairsInA * pairsInB / (float64(len(a)) * float64(len(a)-1) / 2)
	return (pairsInBoth - expectedPairs) / ((pairsInA+pairsInB)/2 - expectedPairs)
}

// countEqualPairs returns the number of pairs i < j with labels[i] == labels[j].
func countEqualPairs[K comparable](labels []K) float64 {
	counts, pairCount := map[K]int{}, 0
	for _, label := range labels {
		counts[label]++
	}
	for _, count := range counts {
		pairCount += count * (count - 1) / 2
	}
	return float64(pairCount)
}
