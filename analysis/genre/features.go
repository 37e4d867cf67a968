package genre

import (
	"math"
	"slices"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/parallel"
)

const kindCount = text.CharNGrams + 1

// A vocabulary holds the terms and inverse document frequencies of the training lyrics.
type vocabulary struct {
	// RetainedStopTokens are the stop words, punctuation marks and line breaks that are frequent in the training
	// lyrics. All others are dropped, so a model trained on preprocessed lyrics
	// applies the same preprocessing to raw lyrics.
	RetainedStopTokens []string
	Kinds              []text.Kind
	Terms              [kindCount][]string
	IDF                [kindCount][]float32
}

// A vectorizedCorpus holds the term counts of a corpus under a vocabulary.
type vectorizedCorpus struct {
	vocabulary *vocabulary
	corpus     *text.Corpus
	bags       [kindCount]*text.Bag
	counts     [kindCount]*embed.Sparse
}

func parseLyrics(songs []Song) *text.Corpus {
	lyrics := make([]string, len(songs))
	for i, song := range songs {
		lyrics[i] = song.Lyrics
	}
	return text.Parse(lyrics)
}

// fitVocabulary builds a vocabulary of the given kinds of term from c, and vectorizes c with it.
func fitVocabulary(c *text.Corpus, kinds []text.Kind) *vectorizedCorpus {
	v := &vocabulary{RetainedStopTokens: findFrequentStopTokens(c), Kinds: kinds}
	s := v.vectorizeWith(c, func(kind text.Kind) *text.Bag {
		if kind == text.Bigrams || kind == text.CharNGrams {
			return text.Learn(c, kind, 2)
		}
		return text.Learn(c, kind, 1)
	})
	for _, kind := range kinds {
		v.Terms[kind], v.IDF[kind] = s.bags[kind].Terms, toFloat32(embed.SmoothIDF(s.counts[kind].Transpose()))
	}
	return s
}

func (v *vocabulary) vectorizeCorpus(c *text.Corpus) *vectorizedCorpus {
	return v.vectorizeWith(c, func(kind text.Kind) *text.Bag { return text.ApplyVocabulary(c, kind, v.Terms[kind]) })
}

func (v *vocabulary) vectorizeWith(c *text.Corpus, buildBag func(text.Kind) *text.Bag) *vectorizedCorpus {
	ignored := make([]bool, len(c.Tokens))
	for i, token := range c.Tokens {
		ignored[i] = !text.IsContent(token) && !slices.Contains(v.RetainedStopTokens, token)
	}
	c.Drop(ignored)
	s := &vectorizedCorpus{vocabulary: v, corpus: c}
	parallel.For(len(v.Kinds), func(i int) {
		kind := v.Kinds[i]
		s.bags[kind] = buildBag(kind)
		s.counts[kind] = s.bags[kind].Counts()
	})
	return s
}

// findFrequentStopTokens returns the non-content tokens with at least one occurrence per 1,000 songs.
func findFrequentStopTokens(c *text.Corpus) []string {
	occurrences := make([]int, len(c.Tokens))
	for _, tokens := range c.Texts {
		for _, token := range tokens {
			occurrences[token]++
		}
	}
	var stopTokens []string
	for i, token := range c.Tokens {
		if occurrences[i]*1000 >= len(c.Texts) && !text.IsContent(token) {
			stopTokens = append(stopTokens, token)
		}
	}
	return stopTokens
}

// A weighting turns the count n of a term into a feature.
type weighting int

const (
	binaryPresence weighting = iota // 1
	binaryIDF                       // idf, in rows of unit length
	linearIDF                       // n × idf, in rows of unit length
	logIDF                          // (1 + ln n) × idf, in rows of unit length
)

// computeFeatures applies w to counts (songs × terms).
func (w weighting) computeFeatures(counts *embed.Sparse, idf []float32) *embed.Sparse {
	features := counts.Apply(func(_, j int, n float64) float64 {
		switch w {
		case binaryPresence:
			return 1
		case binaryIDF:
			return float64(idf[j])
		case logIDF:
			return (1 + math.Log(n)) * float64(idf[j])
		}
		return n * float64(idf[j])
	})
	if w == binaryPresence {
		return features
	}
	return features.UnitRows()
}

func toFloat32(values []float64) []float32 {
	converted := make([]float32, len(values))
	for i, value := range values {
		converted[i] = float32(value)
	}
	return converted
}
