package names

import "strings"

// ArtistTitle is one parse of a text that names an artist and a title.
type ArtistTitle struct{ Artist, Title string }

// SplitArtistTitle splits "Artist - Title" at the first hyphen, en dash or em dash that has a space on each side,
// because titles such as "Help! - Remastered" contain dashes more often than artist names do. Both results are
// trimmed, and either can be empty. Without such a dash, title is the whole text and found is false.
func SplitArtistTitle(text string) (artist, title string, found bool) {
	for i := range len(text) {
		if after, isDash := cutDashPrefix(text[i:]); isDash {
			return strings.TrimSpace(text[:i]), strings.TrimSpace(after), true
		}
	}
	return "", strings.TrimSpace(text), false
}

// ListArtistTitles returns every parse of text as "Artist - Title", "Title - Artist" or "Title by Artist" in which
// neither part is empty, in the order of the separators.
func ListArtistTitles(text string) (parses []ArtistTitle) {
	add := func(artist, title string) {
		parse := ArtistTitle{strings.TrimSpace(artist), strings.TrimSpace(title)}
		if parse.Artist != "" && parse.Title != "" {
			parses = append(parses, parse)
		}
	}
	const by = " by "
	for i := range len(text) {
		if after, isDash := cutDashPrefix(text[i:]); isDash {
			add(text[:i], after)
			add(after, text[:i])
		} else if end := i + len(by); end <= len(text) && strings.EqualFold(text[i:end], by) {
			add(text[end:], text[:i])
		}
	}
	return parses
}

func cutDashPrefix(text string) (after string, found bool) {
	for _, dash := range [...]string{" - ", " – ", " — "} {
		if strings.HasPrefix(text, dash) {
			return text[len(dash):], true
		}
	}
	return text, false
}
