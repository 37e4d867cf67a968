// Package trackref parses the values by which all formats describe an entry: ids, URIs, file paths, durations and
// timestamps.
package trackref

import (
	"cmp"
	"math"
	"net/url"
	"strings"
	"time"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
)

// localLinkPrefix starts the link that Spotify's app copies for a local file.
const localLinkPrefix = "https://open.spotify.com/local/"

// SetID sets track.ID from an id, URI or link, or describes the local file that reference names. If reference is not
// a song, it returns the reason to skip the entry.
func SetID(track *scrape.Track, reference string) (skipReason string) {
	switch {
	case scrape.IsSpotifyID(reference):
		track.ID = reference
	case tabular.IsMissing(reference):
	case strings.HasPrefix(reference, "spotify:local:"):
		fillFromLocalURI(track, reference)
	case strings.HasPrefix(reference, localLinkPrefix):
		fields := strings.NewReplacer(":", "%3A", "/", ":").Replace(reference[len(localLinkPrefix):])
		fillFromLocalURI(track, "spotify:local:"+fields)
	case strings.HasPrefix(reference, "spotify:episode:") || strings.Contains(reference, "spotify.com/episode/"):
		return scrape.SkippedEpisode
	default:
		track.ID = scrape.ParseID("track", reference)
	}
	return ""
}

// fillFromLocalURI fills the empty fields of track from spotify:local:artist:album:title:seconds.
func fillFromLocalURI(track *scrape.Track, uri string) {
	var fields [6]string
	for i, field := range strings.SplitN(uri, ":", len(fields)) {
		text, err := url.QueryUnescape(field)
		if err != nil {
			text = field
		}
		fields[i] = strings.TrimSpace(strings.ToValidUTF8(text, "\ufffd"))
	}
	track.Local = true
	track.Album, track.Title = cmp.Or(track.Album, fields[3]), cmp.Or(track.Title, fields[4], "(untitled)")
	track.DurationMS = cmp.Or(track.DurationMS, ParseMilliseconds(fields[5]+"000"))
	if len(track.Artists) == 0 {
		track.Artists = ListArtist(fields[2])
	}
}

// ListArtist returns the credit list of one artist, or nil if name is "".
func ListArtist(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}

// FindGlobalID returns the first Spotify or Deezer id of the given kind among references, or "".
func FindGlobalID(kind string, references ...string) string {
	for _, reference := range references {
		if scrape.IsSpotifyID(reference) {
			return reference
		}
		if id := scrape.ParseID(kind, reference); scrape.IsGlobalID(id) {
			return id
		}
	}
	return ""
}

// ParseMilliseconds parses a number of milliseconds, or a duration such as 3:45. It returns 0 if text is invalid.
func ParseMilliseconds(text string) int32 {
	milliseconds, ok := tabular.ParseCount(strings.TrimSpace(strings.TrimSuffix(text, "ms")))
	if minutes, seconds, found := strings.Cut(text, ":"); found {
		duration, err := time.ParseDuration(minutes + "m" + seconds + "s")
		milliseconds, ok = int(duration.Milliseconds()), err == nil && duration > 0
	}
	if !ok || milliseconds > math.MaxInt32 {
		return 0
	}
	return int32(milliseconds)
}

// ParseFollowers parses a follower count. It returns nil if text is not one.
func ParseFollowers(text string) *int {
	if count, ok := tabular.ParseCount(text); ok {
		return &count
	}
	return nil
}

// timestampLayouts are the ISO 8601 forms that services and databases write. A time without a zone is UTC.
var timestampLayouts = []string{
	time.RFC3339, time.DateOnly, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04:05Z07",
}

// ParseTimestamp parses an ISO 8601 date or time. It returns 0 for a time before 1970-01-02, since Spotify writes the
// Unix epoch for an unknown time.
func ParseTimestamp(text string) (timestamp scrape.UnixTime, ok bool) {
	if len(text) < len(time.DateOnly) || text[4] != '-' {
		return 0, false
	}
	for _, layout := range timestampLayouts {
		// A failed Parse allocates its error, so the layouts that cannot match are not tried.
		if len(text) < min(len(layout), len(time.DateTime)) || len(layout) > 10 && layout[10] != text[10] {
			continue
		}
		if parsed, err := time.Parse(layout, text); err == nil {
			return ConvertTime(parsed), true
		}
	}
	return 0, false
}

// ConvertTime returns instant as a Unix time, or 0 if it is before 1970-01-02.
func ConvertTime(instant time.Time) scrape.UnixTime {
	const secondsPerDay = 24 * 60 * 60
	if instant.Unix() < secondsPerDay {
		return 0
	}
	return scrape.UnixTime(instant.Unix())
}
