package names

import (
	"cmp"
	"slices"

	"github.com/hbollon/go-edlib"
)

// FindNearest returns up to limit of the candidates that resemble name, the
// most similar first by Jaro-Winkler similarity. Ties keep their order.
func FindNearest(name string, candidates []string, limit int) []string {
	const minSimilarity = 0.7
	type match struct {
		name       string
		similarity float32
	}
	var matches []match
	foldedName := Fold(name)
	for _, candidate := range candidates {
		if similarity := edlib.JaroWinklerSimilarity(foldedName, Fold(candidate)); similarity >= minSimilarity {
			matches = append(matches, match{candidate, similarity})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.similarity, a.similarity) })
	var nearest []string
	for _, m := range matches[:min(limit, len(matches))] {
		nearest = append(nearest, m.name)
	}
	return nearest
}
