package text

import (
	"slices"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// Kind selects the terms that are extracted from a text.
type Kind int

// The kinds of term.
const (
	ContentStems Kind = iota // The stems of words other than stop words.
	Stems                    // The stems of all tokens, including punctuation and line breaks.
	Bigrams                  // Pairs of consecutive Stems.
	CharNGrams               // Character 3-grams and 4-grams of each word, padded with a space at both ends.
)

// A Bag is the bag-of-terms representation of a corpus.
type Bag struct {
	Terms []string // By column.

	kind    Kind
	corpus  *Corpus
	units   [][]int32 // By text and position: the token index or, for Bigrams, the bigram index.
	columns [][]int32 // By token or bigram index: the columns of its terms.
}

// Learn builds a vocabulary of the terms that occur in at least minDocumentFrequency texts of c.
func Learn(c *Corpus, kind Kind, minDocumentFrequency int) *Bag {
	var interner sliceutil.Interner[string]
	b := newBag(c, kind, func(term string) (int32, bool) { return interner.Intern(term), true })
	documentFrequency, lastText := make([]int, len(interner.Keys())), make([]int, len(interner.Keys()))
	for i, units := range b.units {
		for _, unit := range units {
			for _, j := range b.columns[unit] {
				if lastText[j] != i+1 {
					lastText[j] = i + 1
					documentFrequency[j]++
				}
			}
		}
	}
	remapped := make([]int32, len(interner.Keys()))
	for j, term := range interner.Keys() {
		if documentFrequency[j] >= minDocumentFrequency {
			remapped[j] = int32(len(b.Terms))
			b.Terms = append(b.Terms, term)
		}
	}
	for unit, columns := range b.columns {
		b.columns[unit] = slices.DeleteFunc(
			columns,
			func(j int32) bool { return documentFrequency[j] < minDocumentFrequency },
		)
		for index, j := range b.columns[unit] {
			columns[index] = remapped[j]
		}
	}
	return b
}

// ApplyVocabulary returns the bag of c under terms, the vocabulary of an earlier [Learn]. It ignores all other terms.
func ApplyVocabulary(c *Corpus, kind Kind, terms []string) *Bag {
	columns := make(map[string]int32, len(terms))
	for j, term := range terms {
		columns[term] = int32(j)
	}
	b := newBag(c, kind, func(term string) (int32, bool) {
		j, known := columns[term]
		return j, known
	})
	b.Terms = terms
	return b
}

func newBag(c *Corpus, kind Kind, column func(term string) (int32, bool)) *Bag {
	b := &Bag{kind: kind, corpus: c, units: c.Texts}
	names := c.Stems
	if kind == Bigrams {
		b.units, names = extractBigrams(c)
	}
	b.columns = make([][]int32, len(names))
	for unit, name := range names {
		terms := []string{name}
		if kind == CharNGrams {
			terms = extractCharNGrams(c.Tokens[unit])
		} else if kind == ContentStems && !IsContent(c.Tokens[unit]) {
			continue
		}
		for _, term := range terms {
			if j, known := column(term); known {
				b.columns[unit] = append(b.columns[unit], j)
			}
		}
	}
	return b
}

// extractBigrams returns each text as a sequence of bigram indexes, and the term of each bigram.
func extractBigrams(c *Corpus) (texts [][]int32, names []string) {
	var interner sliceutil.Interner[[2]int32]
	texts = make([][]int32, len(c.Texts))
	for i, tokens := range c.Texts {
		texts[i] = make([]int32, max(len(tokens)-1, 0))
		for index := range texts[i] {
			texts[i][index] = interner.Intern([2]int32(tokens[index:]))
		}
	}
	names = make([]string, len(interner.Keys()))
	for unit, pair := range interner.Keys() {
		names[unit] = c.Stems[pair[0]] + " " + c.Stems[pair[1]]
	}
	return texts, names
}

func extractCharNGrams(token string) []string {
	if !IsWord(token) {
		return nil
	}
	var ngrams []string
	letters := []rune(" " + token + " ")
	for size := 3; size <= 4; size++ {
		for index := 0; index+size <= len(letters); index++ {
			ngrams = append(ngrams, string(letters[index:index+size]))
		}
	}
	return ngrams
}

// Counts returns the term frequency matrix, texts × terms.
func (b *Bag) Counts() *embed.Sparse {
	rows, counts := make([][]int32, len(b.units)), make([][]float64, len(b.units))
	parallel.ForWithWorkers(len(rows), func() func(int) {
		termCounts := make([]int32, len(b.Terms))
		var columns []int32
		return func(i int) {
			columns = columns[:0]
			for _, unit := range b.units[i] {
				for _, j := range b.columns[unit] {
					termCounts[j]++
					if termCounts[j] == 1 {
						columns = append(columns, j)
					}
				}
			}
			slices.Sort(columns)
			rows[i], counts[i] = slices.Clone(columns), make([]float64, len(columns))
			for index, j := range columns {
				counts[i][index], termCounts[j] = float64(termCounts[j]), 0
			}
		}
	})
	starts := make([]int, len(rows)+1)
	for i, row := range rows {
		starts[i+1] = starts[i] + len(row)
	}
	return embed.NewSparse(len(b.Terms), starts, slices.Concat(rows...), slices.Concat(counts...))
}

// AttributeToTokens divides each of contributions, keyed by column, evenly among the tokens of the given text that
// produce the term. It adds the shares to attribution, keyed by index into the corpus's Tokens.
func (b *Bag) AttributeToTokens(text int, contributions, attribution map[int32]float64) {
	tokens, span := b.corpus.Texts[text], 1
	if b.kind == Bigrams {
		span = 2
	}
	sources := make(map[int32]float64, len(contributions))
	for _, unit := range b.units[text] {
		for _, j := range b.columns[unit] {
			sources[j] += float64(span)
		}
	}
	for index, unit := range b.units[text] {
		share := 0.0
		for _, j := range b.columns[unit] {
			share += contributions[j] / sources[j]
		}
		for _, token := range tokens[index : index+span] {
			attribution[token] += share
		}
	}
}
