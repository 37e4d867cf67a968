package analysis

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/sliceutil"
)

// stopWords holds function words, and nouns that describe any playlist, in singular form. A general stop list would
// also remove words such as "old", "new", "good" and "work", which do describe a use.
var stopWords = func() map[string]bool {
	const words = `a about all am an and are as at be but by do dont for from get got i if im in into is it its ive just
		me my n no not of on or our so some that the these this those to too u ur us was we what when with you your
		de del el en la las le les los mi para por y da das der des die du et und
		album edition list mix music musica part playlist pt song spotify stuff track tune untitled vol volume`
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[singularizeWord(word)] = true
	}
	return set
}()

// particles are stop words except as the second word of a term, as in "pump up" and "work out".
var particles = []string{"up", "out", "down", "off", "back"}

// modifiers are stop words except in a pair, as in "game day" and "good vibes".
var modifiers = []string{"best", "day", "good", "late", "over", "time"}

// termIndex holds the terms of playlist names: words, emoji, and pairs of adjacent words.
type termIndex struct {
	incidence *embed.Sparse // Playlists × terms, binary.
	keys      []string      // By term, folded and in singular form.
	spellings []string      // By term, its most frequent spelling.
}

// newTermIndex indexes playlistNames, omitting terms that contain one of excludedWords, which must be keys.
func newTermIndex(playlistNames, excludedWords []string) *termIndex {
	var terms, distinctNames sliceutil.Interner[string]
	nameIndexes := sliceutil.Map(playlistNames, distinctNames.Intern)
	nameCounts := make([]int, distinctNames.Len())
	for _, name := range nameIndexes {
		nameCounts[name]++
	}
	termsByName := sliceutil.Map(distinctNames.Keys(), func(name string) []nameToken {
		return extractTerms(name, excludedWords)
	})
	keyCounts, spellingCounts := map[string]int{}, map[string]int{}
	for i, nameTerms := range termsByName {
		for _, term := range nameTerms {
			keyCounts[term.key] += nameCounts[i]
			spellingCounts[term.spelling] += nameCounts[i]
		}
	}
	index := &termIndex{}
	columnsByName := sliceutil.Map(termsByName, func(nameTerms []nameToken) (columns []int32) {
		for _, term := range nameTerms {
			if keyCounts[term.key] < minEnrichedCount || overlapsMoreFrequentPair(term, nameTerms, keyCounts) {
				continue
			}
			column := terms.Intern(term.key)
			if int(column) == len(index.spellings) {
				index.spellings = append(index.spellings, term.spelling)
			}
			if spellingCounts[term.spelling] > spellingCounts[index.spellings[column]] {
				index.spellings[column] = term.spelling
			}
			columns = append(columns, column)
		}
		slices.Sort(columns)
		return slices.Compact(columns)
	})
	builder := embed.NewSparseBuilder(len(playlistNames), 2*len(playlistNames))
	for _, name := range nameIndexes {
		for _, column := range columnsByName[name] {
			builder.Append(column, 1)
		}
		builder.EndRow()
	}
	index.incidence, index.keys = builder.Build(terms.Len()), terms.Keys()
	return index
}

// overlapsMoreFrequentPair reports whether term is a pair that shares a word with a more frequent pair of nameTerms, as
// "hop classics" does with "hip hop". A tie favors the later pair.
func overlapsMoreFrequentPair(term nameToken, nameTerms []nameToken, keyCounts map[string]int) bool {
	firstWord, secondWord, isPair := strings.Cut(term.key, " ")
	return isPair && slices.ContainsFunc(nameTerms, func(other nameToken) bool {
		otherFirst, otherSecond, _ := strings.Cut(other.key, " ")
		return otherSecond == firstWord && keyCounts[other.key] > keyCounts[term.key] ||
			otherSecond != "" && otherFirst == secondWord && keyCounts[other.key] >= keyCounts[term.key]
	})
}

// nameToken is a word or an emoji of a playlist name, or a term made of them.
type nameToken struct {
	key, spelling string
	isEmoji       bool
}

// extractTerms returns the terms of a playlist name, each pair before its words.
func extractTerms(name string, excludedWords []string) (terms []nameToken) {
	isContentWord := func(token nameToken) bool {
		return !token.isEmoji && !stopWords[token.key] && !slices.Contains(excludedWords, token.key) &&
			utf8.RuneCountInString(token.key) > 1 && !isSerialNumber(token.key)
	}
	tokens := tokenizeName(name)
	for i, token := range tokens {
		if token.isEmoji {
			terms = append(terms, token)
		}
		if !isContentWord(token) || slices.Contains(particles, token.key) {
			continue
		}
		if i+1 < len(tokens) && isContentWord(tokens[i+1]) && tokens[i+1].key != token.key {
			next := tokens[i+1]
			terms = append(terms,
				nameToken{key: token.key + " " + next.key, spelling: token.spelling + " " + next.spelling})
		}
		if !slices.Contains(modifiers, token.key) {
			terms = append(terms, token)
		}
	}
	return terms
}

// tokenizeName splits name into folded words and emoji. Apostrophes are removed, and "&" can be inside a word.
func tokenizeName(name string) (tokens []nameToken) {
	isSeparator := func(r rune) bool { return r != '&' && !unicode.In(r, unicode.L, unicode.N, unicode.M) }
	addWords := func(text string) {
		for word := range strings.FieldsFuncSeq(strings.ReplaceAll(names.Fold(text), "'", ""), isSeparator) {
			word = strings.Trim(word, "&")
			tokens = append(tokens, nameToken{key: singularizeWord(word), spelling: word})
		}
	}
	textStart := 0
	if !names.IsASCII(name) {
		for graphemes := uniseg.NewGraphemes(name); graphemes.Next(); {
			if isEmoji(graphemes.Runes()[0]) {
				start, end := graphemes.Positions()
				addWords(name[textStart:start])
				key := strings.Map(removeEmojiModifier, graphemes.Str())
				tokens, textStart = append(tokens, nameToken{key, graphemes.Str(), true}), end
			}
		}
	}
	addWords(name[textStart:])
	return tokens
}

// isEmoji reports whether r is a symbol from the Miscellaneous Technical block onward, which excludes © and ™.
func isEmoji(r rune) bool { return r >= 0x2300 && r != utf8.RuneError && unicode.Is(unicode.So, r) }

// removeEmojiModifier is a mapping for [strings.Map] that removes variation selectors and skin tones.
func removeEmojiModifier(r rune) rune {
	if unicode.In(r, unicode.Variation_Selector, unicode.Sk) {
		return -1
	}
	return r
}

// isSerialNumber reports whether word is a number other than a year, such as the "2" of "gym 2".
func isSerialNumber(word string) bool {
	isYear := len(word) == 4 && (strings.HasPrefix(word, "19") || strings.HasPrefix(word, "20"))
	return strings.Trim(word, "0123456789") == "" && !isYear
}

// singularizeWord maps the singular and the regular English plural of a word to one key, which need not be a word.
// Decades such as "90s" are unchanged.
func singularizeWord(word string) string {
	switch {
	case len(word) < 4 || unicode.IsDigit(rune(word[0])) || strings.HasSuffix(word, "ss") || word == "blues":
		return word
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case strings.HasSuffix(word, "ie"): // "movie" and "movies".
		return strings.TrimSuffix(word, "ie") + "y"
	}
	for _, suffix := range []string{"sses", "xes", "ches", "shes"} {
		if strings.HasSuffix(word, suffix) {
			return strings.TrimSuffix(word, "es")
		}
	}
	return strings.TrimSuffix(word, "s")
}

// listNameKeys returns the keys of the words of an artist's name, and of the name without spaces.
func listNameKeys(artist string) []string {
	tokens := tokenizeName(artist)
	joined := strings.Join(sliceutil.Map(tokens, func(token nameToken) string { return token.spelling }), "")
	return append(sliceutil.Map(tokens, func(token nameToken) string { return token.key }), singularizeWord(joined))
}

// containsAnyWord reports whether the term key contains one of words.
func containsAnyWord(key string, words []string) bool {
	firstWord, secondWord, isPair := strings.Cut(key, " ")
	return slices.Contains(words, firstWord) || isPair && slices.Contains(words, secondWord)
}
