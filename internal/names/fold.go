// Package names normalizes and compares the names of artists, songs and playlists.
package names

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns name without letter case, Latin and Greek accents, invisible
// characters or repeated spaces, and with ASCII quotes and dashes.
// Combining marks that form a distinct letter, as in "ガ" and "й", stay.
func Fold(name string) string {
	if IsASCII(name) {
		return collapseSpaces(strings.ToLower(name))
	}
	table, folded := getLatinFolds(), make([]byte, 0, 96)
	for _, r := range name {
		if int(r) >= len(table) {
			return collapseSpaces(foldRunes(name))
		}
		folded = append(folded, table[r]...)
	}
	return collapseSpaces(string(folded))
}

// getLatinFolds returns the fold of each character up to the end of Latin Extended-A.
// None of these folds depends on adjacent characters, and a table lookup is ten times as fast.
var getLatinFolds = sync.OnceValue(func() (table *[0x180]string) {
	table = new([0x180]string)
	for r := range table {
		table[r] = foldRunes(string(rune(r)))
	}
	return table
})

func foldRunes(name string) string {
	folded := make([]byte, 0, len(name))
	var base rune
	for _, r := range cases.Fold().String(norm.NFKD.String(strings.Map(normalizePunctuation, name))) {
		if r < utf8.RuneSelf || !unicode.Is(unicode.Mn, r) {
			base = r
		} else if base == 'е' || unicode.In(base, unicode.Latin, unicode.Greek) { // Russian text often has е for ё.
			continue
		}
		if letters := transliterateLetter(r); letters != "" {
			folded = append(folded, letters...)
		} else {
			folded = utf8.AppendRune(folded, r)
		}
	}
	return norm.NFC.String(string(folded))
}

// IsASCII reports whether text has only ASCII characters.
func IsASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func collapseSpaces(text string) string {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// normalizePunctuation returns the ASCII equivalent of a quote or dash, -1 for an invisible character, or else r.
func normalizePunctuation(r rune) rune {
	switch r {
	case '‘', '’', '´', 'ʼ', '′':
		return '\''
	case '“', '”', '„', '″':
		return '"'
	case '‐', '‑', '‒', '–', '—', '−':
		return '-'
	case '™', '®':
		return -1
	}
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
		return -1
	}
	return r
}

// transliterateLetter returns the ASCII form of a Latin letter that Unicode does not decompose, or "".
func transliterateLetter(r rune) string {
	switch r {
	case 'ø':
		return "o"
	case 'æ':
		return "ae"
	case 'œ':
		return "oe"
	case 'ł':
		return "l"
	case 'đ', 'ð':
		return "d"
	case 'þ':
		return "th"
	case 'ı':
		return "i"
	}
	return ""
}

// CutFoldedPrefix returns strings.CutPrefix(Fold(text), foldedPrefix) if that finds the prefix, and otherwise ""
// and false. It rejects most texts by their first bytes, without folding them.
func CutFoldedPrefix(text, foldedPrefix string) (rest string, found bool) {
	for i := 0; i < min(len(text), len(foldedPrefix)) && ' ' < text[i] && text[i] < utf8.RuneSelf; i++ {
		if unicode.ToLower(rune(text[i])) != rune(foldedPrefix[i]) {
			return "", false
		}
	}
	rest, found = strings.CutPrefix(Fold(text), foldedPrefix)
	if !found {
		return "", false
	}
	return rest, true
}
