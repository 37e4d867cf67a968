package lyrics

import (
	"regexp"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/names"
)

// geniusPatterns match the page text that scrapers of genius.com, such as lyricsgenius, leave in lyrics.
type geniusPatterns struct{ header, titleHeader, description, advertisement, footer *regexp.Regexp }

var getGeniusPatterns = sync.OnceValue(func() geniusPatterns {
	return geniusPatterns{
		header:      regexp.MustCompile(`^\s*(?:[\d,]+ Contributors?|Translations\pL).*?[ \x{a0}]Lyrics`),
		titleHeader: regexp.MustCompile(`^\s*(.+?) Lyrics`),
		description: regexp.MustCompile(`^(?s:[^\[]{0,1000}?|.{0,1000}?(?:…|\.\.\.)\s*)Read More[\s\x{a0}]*`),
		advertisement: regexp.MustCompile(
			`(?:See .{1,100}? Live)?Get tickets as low as \$\d+|You might also like( \pL)?`,
		),
		footer: regexp.MustCompile(`(?:\d+(?:\.\d+)?K?)?Embed(?:Share URLCopyEmbedCopy)?\s*$`),
	}
})

// stripGeniusText returns song.Lyrics without the header ("3 Contributors… Lyrics" and the description up to
// "Read More"), the advertisements ("You might also like") and the footer ("7Embed") of a genius.com page.
// The substring tests keep other lyrics from the cost of the regular expressions.
func stripGeniusText(song Song) string {
	text, hasFooter := song.Lyrics, false
	if strings.Contains(text, "Embed") {
		const maxFooterBytes = 64
		tailStart := max(len(text)-maxFooterBytes, 0)
		match := getGeniusPatterns().footer.FindStringIndex(text[tailStart:])
		if match != nil {
			text, hasFooter = text[:tailStart+match[0]], true
		}
	}
	if strings.Contains(text, "Lyrics") {
		text = text[findGeniusHeaderEnd(text, song.Title, hasFooter):]
	}
	if strings.Contains(text, "You might also like") || strings.Contains(text, "Get tickets as low as") {
		text = getGeniusPatterns().advertisement.ReplaceAllStringFunc(text, func(match string) string {
			if strings.HasPrefix(match, "You might also like ") {
				return match // The sentence continues, so it is a line of the song.
			}
			return "\n"
		})
	}
	return text
}

// findGeniusHeaderEnd returns the byte length of the header of text, or 0. The short form "TITLE Lyrics" could be a
// line of the song, so it counts only if TITLE equals title, a section heading follows directly, or hasFooter is set.
func findGeniusHeaderEnd(text, title string, hasFooter bool) int {
	patterns := getGeniusPatterns()
	end := len(patterns.header.FindString(text))
	if end == 0 {
		match := patterns.titleHeader.FindStringSubmatch(text)
		if match == nil {
			return 0
		}
		end = len(match[0])
		if !hasFooter && !strings.HasPrefix(text[end:], "[") && names.Fold(match[1]) != names.Fold(title) {
			return 0
		}
	}
	if strings.Contains(text[end:], "Read More") {
		end += len(patterns.description.FindString(text[end:]))
	}
	return end
}
