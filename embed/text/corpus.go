package text

import (
	"slices"
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/zoomio/stopwords"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// A Corpus is a list of tokenized texts.
type Corpus struct {
	Tokens []string  // The distinct tokens, in order of first occurrence.
	Stems  []string  // The English Snowball stem of each token.
	Texts  [][]int32 // Each text, as indexes into Tokens.
}

// textsPerTask is large because the token lists of the tasks are merged sequentially.
const textsPerTask = 3000

// Parse applies [Tokens] to each text, on all cores.
func Parse(texts []string) *Corpus {
	c := &Corpus{Texts: make([][]int32, len(texts))}
	parts := make([]tokenInterner, (len(texts)+textsPerTask-1)/textsPerTask)
	parallel.ForRanges(len(texts), textsPerTask, func(from, to int) {
		var tokens []string
		for i := from; i < to; i++ {
			tokens = appendTokens(tokens[:0], texts[i])
			c.Texts[i] = parts[from/textsPerTask].internAll(tokens)
		}
	})
	var merged tokenInterner
	for p, part := range parts {
		remapped := merged.internAll(part.tokens)
		for _, text := range c.Texts[p*textsPerTask : min((p+1)*textsPerTask, len(texts))] {
			for index, token := range text {
				text[index] = remapped[token]
			}
		}
	}
	c.Tokens, c.Stems = merged.tokens, make([]string, len(merged.tokens))
	parallel.ForRanges(len(c.Tokens), textsPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			c.Stems[i] = stemToken(c.Tokens[i])
		}
	})
	return c
}

func stemToken(token string) string {
	const maxWordBytes = 64 // The stemmer takes quadratic time.
	if len(token) > maxWordBytes {
		return token
	}
	env := snowballstem.NewEnv(token)
	english.Stem(env)
	return env.Current()
}

// Drop removes from c.Texts every token whose index is true in marked.
func (c *Corpus) Drop(marked []bool) {
	for i, text := range c.Texts {
		c.Texts[i] = slices.DeleteFunc(text, func(token int32) bool { return marked[token] })
	}
}

var stopWords = sync.OnceValue(func() *stopwords.Register { return stopwords.Setup() })

// IsContent reports whether a token is a word, and no English stop word.
func IsContent(token string) bool { return IsWord(token) && !stopWords().IsStopWord(token) }

// A tokenInterner assigns indexes to tokens in order of first occurrence. It packs tokens of up to 8 bytes into a
// uint64 key, whose map lookup is several times faster than that of a string.
type tokenInterner struct {
	tokens []string
	packed sliceutil.Interner[uint64]
	long   sliceutil.Interner[string]
}

func (n *tokenInterner) internAll(tokens []string) []int32 {
	indexes := make([]int32, len(tokens))
	for i, token := range tokens {
		var key uint64
		if len(token) <= 8 {
			for index := range len(token) {
				key = key<<8 | uint64(token[index])
			}
		} else {
			key = uint64(n.long.Intern(token)) << 8 // No token ends in a zero byte.
		}
		indexes[i] = n.packed.Intern(key)
		if int(indexes[i]) == len(n.tokens) {
			n.tokens = append(n.tokens, strings.Clone(token)) // The copy lets the source line be garbage collected.
		}
	}
	return indexes
}
