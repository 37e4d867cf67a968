package names

import "strings"

// ContainsPhrase reports whether words contains any of the phrases at word boundaries. All arguments must be
// results of [NormalizeWords].
func ContainsPhrase(words string, phrases ...string) bool {
	for _, phrase := range phrases {
		for from := 0; from <= len(words); {
			offset := strings.Index(words[from:], phrase)
			if offset < 0 {
				break
			}
			start, end := from+offset, from+offset+len(phrase)
			if (start == 0 || words[start-1] == ' ') && (end == len(words) || words[end] == ' ') {
				return true
			}
			from = start + 1
		}
	}
	return false
}
