// Package text tokenizes lyrics and counts their terms in sparse matrices. [Parse] tokenizes texts. [Learn] builds a
// vocabulary of one [Kind] from them, and [ApplyVocabulary] applies it to other texts.
package text

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/playmine/playmine/internal/names"
)

// LineBreak is the token between two lines that have words.
const LineBreak = "\n"

// punctuation lists the characters that become tokens of their own.
const punctuation = ",.!?("

var (
	// lineBreaks normalizes the escaped and HTML line breaks of scraped lyrics.
	lineBreaks = strings.NewReplacer("\r", "\n", `\r`, "\n", `\n`, "\n", "<br>", "\n", "<br/>", "\n", "<br />", "\n")
	// timestamp matches an LRC timestamp, which can occur inside a word.
	timestamp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\[<]\d+:\d+(?:[.:]\d+)?[\]>]`) })
	// annotation matches [Chorus] and LRC's tags.
	annotation = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[[^\[\]]*\]|【[^【】]*】`) })
	// heading matches a line such as "Verse Two" or "(Chorus x2)", or "Chorus:" before other words.
	heading = sync.OnceValue(func() *regexp.Regexp {
		const (
			part = `(?:repeat )?(?:(?:pre|post)[- ]?)?` +
				`(?:chorus|verse|bridge|intro|outro|hook|refrain|instrumental)`
			number     = `(?:x?\d+x?|one|two|three|four)`
			separators = `[^\pL\pN]*`
		)
		return regexp.MustCompile(`^` + separators + part + `(?:` + separators + number + `)*` + separators + `(?:$|:)`)
	})
)

// Tokens splits lyrics into words, punctuation marks and line breaks.
//
// Words are case-folded, stripped of Latin accents, and keep an apostrophe only
// inside. Section headings and LRC tags are dropped. Scripts that are written
// without spaces yield overlapping character bigrams as words.
func Tokens(lyrics string) []string { return appendTokens(nil, lyrics) }

// IsWord reports whether a token is a word, not a mark or a line break.
func IsWord(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return token != "" && startsWord(first)
}

func appendTokens(tokens []string, lyrics string) []string {
	first := len(tokens)
	if strings.ContainsAny(lyrics, "\r\\<") {
		lyrics = lineBreaks.Replace(lyrics)
	}
	for line := range strings.SplitSeq(html.UnescapeString(lyrics), "\n") {
		start, hasWord := len(tokens), false
		if start > first {
			tokens = append(tokens, LineBreak)
		}
		for line = normalizeLine(line); line != ""; {
			r, size := utf8.DecodeRuneInString(line)
			switch {
			case r == ' ':
			case isUnspaced(r) && startsWord(r):
				tokens, size = appendUnspaced(tokens, line)
				hasWord = true
			case startsWord(r):
				size = getWordLength(line)
				tokens, hasWord = append(tokens, line[:size]), true
			case strings.ContainsRune(punctuation, r):
				tokens = append(tokens, line[:size])
			}
			line = line[size:]
		}
		if !hasWord {
			tokens = tokens[:start]
		}
	}
	return tokens
}

// normalizeLine case-folds line, and removes timestamps, annotations and section headings.
func normalizeLine(line string) string {
	if names.IsASCII(line) {
		line = strings.ToLower(line)
	} else {
		line = names.Fold(line)
	}
	line = strings.ReplaceAll(line, "`", "'")
	if strings.Contains(line, ":") {
		line = timestamp().ReplaceAllString(line, "")
	}
	if strings.Contains(line, "[") || strings.Contains(line, "【") {
		line = annotation().ReplaceAllString(line, " ")
	}
	const maxHeadingBytes = 30
	if len(line) <= maxHeadingBytes || strings.Contains(line, ":") {
		line = line[len(heading().FindString(line)):]
	}
	return line
}

func startsWord(r rune) bool {
	return 'a' <= r && r <= 'z' || unicode.IsLetter(r) || unicode.IsDigit(r)
}

func isUnspaced(r rune) bool {
	const firstThai = 0x0E00 // The scripts below all come later.
	return r >= firstThai && (r == 'ー' ||
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
			unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// getWordLength returns the length in bytes of the word at the start of line.
func getWordLength(line string) int {
	end := 0
	for i, r := range line {
		switch {
		case 'a' <= r && r <= 'z':
			end = i + 1
		case r == ' ':
			return end
		case startsWord(r) && !isUnspaced(r), r >= utf8.RuneSelf && i == end && unicode.IsMark(r):
			end = i + utf8.RuneLen(r)
		case i == end && r == '\'':
			// Part of the word only if a letter follows.
		default:
			return end
		}
	}
	return end
}

// appendUnspaced appends the overlapping pairs of characters in the unspaced
// run that starts line, and returns the run's length in bytes. A character
// includes its combining marks.
func appendUnspaced(tokens []string, line string) ([]string, int) {
	var starts []int
	end := 0
	for i, r := range line {
		if startsWord(r) && isUnspaced(r) {
			starts = append(starts, i)
		} else if !unicode.IsMark(r) {
			break
		}
		end = i + utf8.RuneLen(r)
	}
	if len(starts) == 1 {
		return append(tokens, line[:end]), end
	}
	starts = append(starts, end)
	for i := range len(starts) - 2 {
		tokens = append(tokens, line[starts[i]:starts[i+2]])
	}
	return tokens, end
}
