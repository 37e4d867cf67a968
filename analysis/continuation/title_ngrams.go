package continuation

import (
	"slices"
	"strings"
	"unicode"

	"github.com/playmine/playmine/internal/names"
)

// listTitleNGrams returns the distinct character 4-grams of the words of title, each word padded with a space on
// both sides, so that "Throwbacks" overlaps "throw back". A symbol such as an emoji is an n-gram by itself.
func listTitleNGrams(title string) (ngrams []string) {
	const n = 4
	folded := strings.ReplaceAll(names.Fold(title), "'", "")
	for _, r := range folded {
		if unicode.Is(unicode.So, r) {
			ngrams = append(ngrams, string(r))
		}
	}
	isSeparator := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }
	for word := range strings.FieldsFuncSeq(folded, isSeparator) {
		runes := []rune(" " + word + " ")
		for start := range max(1, len(runes)-n+1) {
			ngrams = append(ngrams, string(runes[start:min(start+n, len(runes))]))
		}
	}
	slices.Sort(ngrams)
	return slices.Compact(ngrams)
}
