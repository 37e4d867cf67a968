package names

import (
	"unicode"
	"unicode/utf8"
)

// NormalizeWords returns the [Fold] of text without punctuation, and with single spaces between its words.
// Meaningful symbols stay: those of "C#", "1+1" and emoji. "&" becomes "and", and a "$" that precedes no digit
// becomes "s", as in "Ke$ha".
func NormalizeWords(text string) string {
	var buffer [64]byte
	return string(AppendWords(buffer[:0], text))
}

// AppendWords appends [NormalizeWords] of text to dst.
func AppendWords(dst []byte, text string) []byte {
	if !IsASCII(text) {
		text = Fold(text)
	}
	return AppendFoldedWords(dst, text)
}

// AppendFoldedWords is [AppendWords] for text that is already folded, or is ASCII.
func AppendFoldedWords(dst []byte, text string) []byte {
	start, needsSpace := len(dst), false
	for i, r := range text {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
		case 'A' <= r && r <= 'Z':
			r += 'a' - 'A'
		case r == '\'' || r == '`':
			continue
		case r == '&':
			if len(dst) > start {
				dst = append(dst, ' ')
			}
			dst, needsSpace = append(dst, "and"...), true
			continue
		case r == '$' && (i+1 == len(text) || !IsDigit(text[i+1])):
			r = 's'
		case r == '+', (r == '*' || r == '#') && !needsSpace && len(dst) > start:
		case r < utf8.RuneSelf || !unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.So, unicode.Sm):
			needsSpace = true
			continue
		}
		if needsSpace && len(dst) > start {
			dst = append(dst, ' ')
		}
		dst, needsSpace = utf8.AppendRune(dst, r), false
	}
	return dst
}

// CompactWords removes a leading "the" and the spaces from normalized words, and overwrites its argument.
// A space between two digits stays, so that "1 12" differs from "11 2".
func CompactWords(words []byte) []byte {
	key := words[:0]
	if len(words) > 4 && string(words[:4]) == "the " {
		words = words[4:]
	}
	for i, c := range words {
		if c != ' ' || len(key) > 0 && IsDigit(key[len(key)-1]) && i+1 < len(words) && IsDigit(words[i+1]) {
			key = append(key, c)
		}
	}
	return key
}

// LooseKey returns a key that is equal for names that differ only in case, accents, punctuation, spacing or a
// leading "The". The key of a name without letters, such as "!!!", is its [Fold].
func LooseKey(name string) string {
	var buffer [64]byte
	if key := CompactWords(AppendWords(buffer[:0], name)); len(key) > 0 {
		return string(key)
	}
	return Fold(name)
}

// StrictKey is like [LooseKey], but spacing and "The" are significant: "H.E.R." differs from "Her", and "The Game"
// from "Game", while "JAY-Z" equals "Jay Z".
func StrictKey(name string) string {
	if key := NormalizeWords(name); key != "" {
		return key
	}
	return Fold(name)
}

// IsDigit reports whether c is an ASCII digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }
