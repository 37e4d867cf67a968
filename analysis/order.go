package analysis

import (
	"math"

	"github.com/playmine/playmine/internal/sliceutil"
)

// sortDescending returns items by descending score. Scores that are equal after roundToTolerance keep their order.
func sortDescending[T any](items []T, getScore func(T) float64) []T {
	return sliceutil.SelectByIndex(items,
		argsortDescending(len(items), func(i int) float64 { return getScore(items[i]) }))
}

// argsortDescending is sortDescending for the indexes in [0, count).
func argsortDescending(count int, getScore func(index int) float64) []int {
	return sliceutil.ArgsortDescending(
		sliceutil.Generate(count, func(i int) float64 { return roundToTolerance(getScore(i)) }))
}

// roundToTolerance rounds x to 12 decimals, so that sums that differ only in the order of their terms compare equal.
func roundToTolerance(x float64) float64 { return math.Round(x*1e12) / 1e12 }

// intersectSorted returns the indexes in a and in b of the values that both ascending slices contain.
func intersectSorted(a, b []int) (indexesInA, indexesInB []int) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			indexesInA, indexesInB = append(indexesInA, i), append(indexesInB, j)
			i, j = i+1, j+1
		}
	}
	return indexesInA, indexesInB
}
