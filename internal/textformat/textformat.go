// Package textformat formats numbers and lists for English sentences.
package textformat

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Sprintf is fmt.Sprintf with thousands separators. Do not use it for a value that the user must type as a flag.
func Sprintf(format string, args ...any) string {
	return message.NewPrinter(language.English).Sprintf(format, args...)
}

// FormatCount returns count with the singular or regular plural of noun: "1 song" or "1,263 songs".
func FormatCount(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return Sprintf("%d %ss", count, noun)
}

// FormatPercent formats a fraction as a percentage, with one decimal below 9.5%.
func FormatPercent(fraction float64) string {
	if fraction < 0.095 {
		return Sprintf("%.1f%%", 100*fraction)
	}
	return Sprintf("%.0f%%", 100*fraction)
}

// FormatList joins items as "a, b and c".
func FormatList(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Quote encloses text in typographic quotation marks.
func Quote(text string) string { return "“" + text + "”" }
