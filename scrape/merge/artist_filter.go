package merge

import (
	"strings"
	"unicode/utf8"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// NewArtistFilter returns a prefilter for artists, each of which is a name, an id or a link; empty strings are
// ignored. The filter accepts a credit that contains one of the names as whole words with any spacing, and it
// accepts each of the ids. It has false positives but no false negatives, and is safe for concurrent use.
func NewArtistFilter(artists []string) func(credit string) bool {
	var patterns []artistPattern
	for _, artist := range artists {
		if artist != "" {
			patterns = append(patterns, newArtistPattern(scrape.ParseID("artist", artist)))
		}
	}
	return func(credit string) bool {
		letterMask := computeLetterMask(credit)
		var buffer [128]byte
		var words []byte
		for _, pattern := range patterns {
			switch {
			case letterMask&nonASCIIBit == 0 && pattern.letterMask&^letterMask != 0:
				continue
			case pattern.isSymbolic && strings.Contains(strings.ReplaceAll(names.Fold(credit), " ", ""), pattern.key):
				return true
			case words == nil:
				words = names.AppendWords(buffer[:0], credit)
			}
			if containsKey(words, pattern.key) {
				return true
			}
		}
		return false
	}
}

type artistPattern struct {
	key        string // names.LooseKey without spaces.
	letterMask uint64
	isSymbolic bool // The name has no letters, like "!!!".
}

func newArtistPattern(artist string) artistPattern {
	key := strings.ReplaceAll(names.LooseKey(artist), " ", "")
	return artistPattern{key, computeLetterMask(key) &^ nonASCIIBit, names.NormalizeWords(artist) == ""}
}

// containsKey reports whether some consecutive words, concatenated, equal key.
func containsKey(words []byte, key string) bool {
	for start := range words {
		if start > 0 && words[start-1] != ' ' {
			continue
		}
		end, unmatched := start, key
		for ; end < len(words) && unmatched != "" && (words[end] == unmatched[0] || words[end] == ' '); end++ {
			if words[end] != ' ' {
				unmatched = unmatched[1:]
			}
		}
		if unmatched == "" && (end == len(words) || words[end] == ' ') {
			return true
		}
	}
	return key == ""
}

// nonASCIIBit is set in the letter mask of non-ASCII text, which can fold to any letter.
const nonASCIIBit = 1 << 63

// computeLetterMask returns a bit for each letter and digit that can occur in the key of text. Nearly every credit
// lacks a bit of the pattern's mask, and is rejected without being normalized.
func computeLetterMask(text string) (mask uint64) {
	for i := range len(text) {
		mask |= letterMaskByByte[text[i]]
	}
	return mask
}

var letterMaskByByte = func() (masks [256]uint64) {
	for c := range masks {
		if c >= utf8.RuneSelf {
			masks[c] = nonASCIIBit
			continue
		}
		for _, letter := range names.NormalizeWords(string(rune(c))) {
			if bit := strings.IndexRune("abcdefghijklmnopqrstuvwxyz0123456789", letter); bit >= 0 {
				masks[c] |= 1 << bit
			}
		}
	}
	return masks
}()
