package m3uformat

import (
	"cmp"
	"path"
	"strings"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// entry is a path or link, with the values of the directives above it.
type entry struct {
	reference                  string
	displayName, artist, album string
	durationMS                 int32
	order                      nameOrder // The result of inferOrder.
}

// parseInfo parses the value of #EXTINF: seconds key="value",Artist - Title.
func (e *entry) parseInfo(info string) {
	isQuoted := false
	comma := strings.IndexFunc(info, func(r rune) bool {
		isQuoted = isQuoted != (r == '"')
		return r == ',' && !isQuoted
	})
	secondsText, _, _ := strings.Cut(info[:max(comma, 0)], " ")
	if seconds, ok := tabular.ParseDecimal(secondsText); ok && seconds > 0 && seconds < 1e6 {
		e.durationMS = int32(seconds * 1000)
	}
	if comma >= 0 {
		e.displayName = strings.TrimSpace(info[comma+1:])
	}
}

// nameOrder is the order of the artist and the title in a display name. The values are summed as votes.
type nameOrder int

const (
	artistFirst  nameOrder = -1 // The convention.
	unknownOrder nameOrder = 0
	titleFirst   nameOrder = 1 // As iTunes and Apple Music write it.
)

// inferFileOrder returns the order that most of the entries' paths show, or else artistFirst.
func inferFileOrder(entries []entry) nameOrder {
	var votes nameOrder
	for _, entry := range entries {
		votes += entry.order
	}
	if votes > 0 {
		return titleFirst
	}
	return artistFirst
}

// inferOrder compares the display name with the path, which in a library is "Artist/Album/01 Title", truncated.
func (e entry) inferOrder() nameOrder {
	title, artist, found := strings.CutLast(e.displayName, " - ")
	if !found || scrape.IsGlobalID(scrape.ParseID("track", e.reference)) {
		return unknownOrder
	}
	location := trackref.ParseLocation(e.reference)
	fileKey, directoryKey := tabular.NormalizeHeader(location.Name), tabular.NormalizeHeader(location.InferArtist())
	if fileKey == "" {
		return unknownOrder
	}
	titleKey := tabular.NormalizeHeader(title)
	isNumberedTitle := location.HasTrackNumber && fileKey == titleKey && !strings.Contains(title, " - ")
	if !strings.HasSuffix(location.Name, artist) && strings.HasPrefix(titleKey, fileKey) &&
		(isNumberedTitle || directoryKey == tabular.NormalizeHeader(artist)) {
		return titleFirst
	}
	artist, title, _ = names.SplitArtistTitle(e.displayName)
	if fileKey == tabular.NormalizeHeader(title) ||
		directoryKey != "" && directoryKey == tabular.NormalizeHeader(artist) {
		return artistFirst
	}
	return unknownOrder
}

// convert returns the entry's track. fileOrder applies if the entry's own path does not show an order.
func (e entry) convert(fileOrder nameOrder) collect.Entry {
	track := scrape.Track{Album: e.album, DurationMS: e.durationMS}
	title, artist, hasDash := strings.CutLast(e.displayName, " - ")
	switch {
	case path.Ext(e.displayName) != "" && strings.HasSuffix(e.reference, e.displayName):
		// Windows Media Player writes the file name, which Resolve parses.
	case e.artist != "" && !strings.Contains(e.displayName, e.artist):
		track.Title = e.displayName
	case hasDash && cmp.Or(e.order, fileOrder) == titleFirst:
		track.Title, track.Artists = title, tabular.SplitCredits(nil, artist, "")
	default:
		trackref.SetArtistAndTitle(&track, e.displayName)
	}
	skipReason := trackref.Resolve(&track, e.reference)
	if len(track.Artists) == 0 {
		track.Artists = tabular.SplitCredits(nil, e.artist, "")
	}
	return collect.Entry{Track: track, SkipReason: skipReason}
}
