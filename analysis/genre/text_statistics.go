package genre

import (
	"math"
	"slices"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/parallel"
)

// The indexes of the text statistics. Model files depend on their order.
const (
	logWordCount        = iota // ln of the number of words
	logDistinctCount           // ln of the number of distinct words
	typeTokenRatio             // distinct words, as a share of words
	repeatedTrigramRate        // repeated word trigrams, as a share of words
	adjacentRepeatRate         // words equal to the previous word, as a share of words
	topWordRate                // occurrences of the most frequent word, as a share of words
	meanWordLength             // mean bytes of a distinct word
	meanIDF                    // mean idf of the known stems
	contentWordRate            // share of words that are no stop word
	meanLineLength             // mean words per line
	rhymeRate                  // share of lines that end like one of the two before
	statisticCount
)

// computeTextStatistics returns the text statistics of each song.
func (s *vectorizedCorpus) computeTextStatistics() [][statisticCount]float64 {
	c := s.corpus
	isWord, isContent := make([]bool, len(c.Tokens)), make([]bool, len(c.Tokens))
	for i, token := range c.Tokens {
		isWord[i], isContent[i] = text.IsWord(token), text.IsContent(token)
	}
	statistics := make([][statisticCount]float64, len(c.Texts))
	parallel.For(len(statistics), func(i int) {
		m := &statistics[i]
		var words []int32
		var endings []string
		for index, token := range c.Texts[i] {
			if isWord[token] {
				words = append(words, token)
			}
			if isContent[token] {
				m[contentWordRate]++
			}
			if len(words) > 0 && (c.Tokens[token] == text.LineBreak || index == len(c.Texts[i])-1) {
				last := c.Tokens[words[len(words)-1]]
				endings = append(endings, last[max(len(last)-2, 0):])
			}
		}
		if len(words) == 0 {
			return
		}
		m[contentWordRate] /= float64(len(words))
		computeWordStatistics(m, words, c.Tokens)
		if len(endings) > 1 {
			computeLineStatistics(m, endings, len(words))
		}
		stems, _ := s.counts[text.Stems].Row(i)
		for _, j := range stems {
			m[meanIDF] += float64(s.vocabulary.IDF[text.Stems][j]) / float64(len(stems))
		}
	})
	return statistics
}

func computeWordStatistics(m *[statisticCount]float64, words []int32, tokens []string) {
	occurrences, trigrams := map[int32]float64{}, map[[3]int32]bool{}
	for index, word := range words {
		occurrences[word]++
		if occurrences[word] == 1 {
			m[meanWordLength] += float64(len(tokens[word]))
		}
		m[topWordRate] = max(m[topWordRate], occurrences[word])
		if index > 0 && words[index-1] == word {
			m[adjacentRepeatRate]++
		}
		if index >= 2 {
			trigrams[[3]int32(words[index-2:])] = true
		}
	}
	n, distinct := float64(len(words)), float64(len(occurrences))
	m[logWordCount], m[logDistinctCount], m[typeTokenRatio] = math.Log(n), math.Log(distinct), distinct/n
	m[repeatedTrigramRate] = (max(n-2, 0) - float64(len(trigrams))) / n
	m[adjacentRepeatRate] /= n
	m[topWordRate] /= n
	m[meanWordLength] /= distinct
}

func computeLineStatistics(m *[statisticCount]float64, endings []string, words int) {
	for index, ending := range endings {
		if slices.Contains(endings[max(index-2, 0):index], ending) {
			m[rhymeRate]++
		}
	}
	m[rhymeRate] /= float64(len(endings))
	m[meanLineLength] = float64(words) / float64(len(endings))
}

// statisticQuantiles holds up to five distinct quantiles of each text statistic over the training songs, in ascending
// order. A constant statistic has none.
type statisticQuantiles [statisticCount][]float64

func computeQuantiles(statistics [][statisticCount]float64) *statisticQuantiles {
	var k statisticQuantiles
	for m := range k {
		values := make([]float64, len(statistics))
		for i := range statistics {
			values[i] = statistics[i][m]
		}
		slices.Sort(values)
		for _, p := range []float64{0.01, 0.15, 0.5, 0.85, 0.99} {
			k[m] = append(k[m], values[int(p*float64(len(values)))])
		}
		k[m] = slices.Compact(k[m])
		if len(k[m]) == 1 {
			k[m] = nil
		}
	}
	return &k
}

// interpolate encodes each statistic in a piecewise linear basis: one column per quantile, with linear interpolation
// between the two adjacent quantiles. Values outside the range are clamped.
func (k *statisticQuantiles) interpolate(statistics [][statisticCount]float64) *embed.Sparse {
	builder := embed.NewSparseBuilder(len(statistics), 2*statisticCount*len(statistics))
	for _, songStatistics := range statistics {
		first := 0
		for m, quantiles := range k {
			if len(quantiles) == 0 {
				continue
			}
			above, _ := slices.BinarySearch(quantiles[1:len(quantiles)-1], songStatistics[m])
			above++
			part := min(max((songStatistics[m]-quantiles[above-1])/(quantiles[above]-quantiles[above-1]), 0), 1)
			builder.Append(int32(first+above-1), 1-part)
			builder.Append(int32(first+above), part)
			first += len(quantiles)
		}
		builder.EndRow()
	}
	return builder.Build(len(slices.Concat(k[:]...)))
}
