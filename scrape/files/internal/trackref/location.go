package trackref

import (
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
)

// Resolve sets the id of track from the first of references that is a service's. A track that then has no id and no
// title is named after the file at references[0].
func Resolve(track *scrape.Track, references ...string) (skipReason string) {
	for _, reference := range references {
		if !strings.Contains(reference, ":") {
			continue
		}
		candidate := *track
		skipReason = SetID(&candidate, strings.TrimSpace(reference))
		if skipReason != "" || candidate.Local || scrape.IsGlobalID(candidate.ID) {
			*track = candidate
			return skipReason
		}
	}
	if track.Title != "" || len(references) == 0 {
		return ""
	}
	location := ParseLocation(references[0])
	SetArtistAndTitle(track, location.Name)
	if len(track.Artists) == 0 && location.HasTrackNumber {
		track.Artists = ListArtist(location.InferArtist())
	}
	return ""
}

// SetArtistAndTitle parses text as "Artist - Title", or as a title alone. It splits at the first dash, since titles
// such as "Help! - Remastered" have dashes more often than names do.
func SetArtistAndTitle(track *scrape.Track, text string) {
	artist, title, found := names.SplitArtistTitle(text)
	if found && title == "" {
		track.Title = artist
		return
	}
	track.Title = title
	if found {
		track.Artists = tabular.SplitCredits(nil, artist, "")
	}
}

// Location is the parsed path or URL of an audio file.
type Location struct {
	Directory      string
	Name           string // Without a track number or an extension.
	HasTrackNumber bool
}

// ParseLocation parses a Unix path, a Windows path or a URL.
func ParseLocation(reference string) Location {
	filePath := strings.ReplaceAll(strings.TrimSpace(reference), `\`, "/")
	// VLC percent-encodes a relative path too.
	if strings.Contains(filePath, ":/") || strings.Contains(filePath, "%20") {
		if link, err := url.Parse(filePath); err == nil && len(link.Scheme) != 1 && link.Path != "" {
			if link.Scheme != "" && link.Scheme != "file" && path.Ext(link.Path) == "" {
				return Location{Name: filePath} // The last path segment of a URL such as /watch?v=1 is not unique.
			}
			filePath = strings.ToValidUTF8(link.Path, "\ufffd")
		}
	}
	directory, name := path.Split(strings.TrimSuffix(filePath, path.Ext(filePath)))
	if prefix, rest, found := strings.Cut(name, " "); found && isTrackNumber(prefix, rest) {
		return Location{directory, strings.TrimPrefix(rest, "- "), true}
	}
	return Location{directory, name, false}
}

// isTrackNumber reports whether prefix, the first word of a file name, is a track number such as "01", "1." or "1-01".
// Two digits before "Artist - Title" are a part of the artist's name, as in "50 Cent".
func isTrackNumber(prefix, rest string) bool {
	if prefix == "" || strings.Trim(prefix, "0123456789.-") != "" {
		return false
	}
	return prefix[0] == '0' || prefix[len(prefix)-1] == '.' || len(prefix) == 4 && prefix[1] == '-' ||
		len(prefix) == 2 && (strings.Count(rest, "- ") != 1 || rest[0] == '-')
}

var discDirectory = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)/(cd|dis[ck]) ?\d+/$`) })

// InferArtist returns the artist of a file in a directory "Artist/Album/" or "Artist - Album/", or "".
func (l Location) InferArtist() string {
	parent, album := path.Split(strings.TrimSuffix(discDirectory().ReplaceAllString(l.Directory, ""), "/"))
	artist := path.Base(parent)
	prefix, _, hasDash := strings.Cut(album, " - ")
	if hasDash && strings.Trim(prefix, "0123456789-()[]") != "" && isLibraryDirectory(artist) {
		artist = prefix
	}
	if isLibraryDirectory(artist) {
		return ""
	}
	return artist
}

// isLibraryDirectory reports whether a directory with this name holds the albums of many artists.
func isLibraryDirectory(name string) bool {
	switch strings.ToLower(name) {
	case ".", "..", "/", "music", "my music", "albums", "compilations", "downloads", "unknown artist",
		"various artists":
		return true
	}
	return strings.HasSuffix(name, ":")
}
