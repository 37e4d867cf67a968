// Package scrape defines the corpus, which is playlists of tracks, and the
// interface of a service that supplies one. Its subpackages are the sources,
// the store, and the merging of tracks into songs.
package scrape

import "strings"

// FeatureNames lists the audio features in the order of [Features].
var FeatureNames = [...]string{
	"acousticness", "danceability", "energy", "instrumentalness", "liveness",
	"loudness", "speechiness", "valence", "tempo",
}

// Features holds a track's audio features on Spotify's scales. A value that
// the source lacks is NaN, never zero.
type Features [len(FeatureNames)]float64

// DeezerPrefix starts the id of every Deezer track and playlist, which distinguishes
// them from the numbers that files use as ids.
const DeezerPrefix = "deezer:"

// Track is one release of a recording, as a source describes it. Any field can
// be empty, but a track has an ID or a Title.
type Track struct {
	ID      string // A bare Spotify id, DeezerPrefix and a number, or a file's own id.
	Title   string
	Artists []string // In the order credited.
	// ArtistIDs is parallel to Artists, or nil. Each id has the form of ID, and is "" if unknown.
	ArtistIDs    []string
	Album        string
	AlbumID      string // In the form of ID.
	AlbumArtists []string
	// AlbumArtistIDs is parallel to AlbumArtists, or nil.
	AlbumArtistIDs []string
	ReleaseDate    string // YYYY, YYYY-MM or YYYY-MM-DD.
	ISRC           string // Upper case, without hyphens.
	Features       *Features
	DurationMS     int32
	Compilation    bool // The source calls the album a compilation.
	Single         bool // The source calls the album a single or an EP.
	Local          bool // A file on the listener's own device.
}

// Artist returns the first credited artist, or "".
func (t *Track) Artist() string {
	if len(t.Artists) == 0 {
		return ""
	}
	return t.Artists[0]
}

// AlbumType returns [AlbumTypeCompilation], "single", or "" for any other album.
func (t *Track) AlbumType() string {
	switch {
	case t.Compilation:
		return AlbumTypeCompilation
	case t.Single:
		return "single"
	}
	return ""
}

// SetAlbumType sets Compilation and Single from a source's [Album.Type], in any letter case.
func (t *Track) SetAlbumType(albumType string) {
	t.Compilation = strings.EqualFold(albumType, AlbumTypeCompilation)
	t.Single = strings.EqualFold(albumType, "single") || strings.EqualFold(albumType, "ep")
}

// IsSpotifyID reports whether id has the form of a bare Spotify id.
func IsSpotifyID(id string) bool {
	if len(id) != 22 {
		return false
	}
	// The characters are random, so a branch per character would be mispredicted.
	valid := uint8(1)
	for i := range 22 {
		valid &= isBase62[id[i]]
	}
	return valid == 1
}

var isBase62 = func() (table [256]uint8) {
	for _, c := range "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		table[c] = 1
	}
	return table
}()

// IsDeezerID reports whether id is DeezerPrefix and a number.
func IsDeezerID(id string) bool {
	number, found := strings.CutPrefix(id, DeezerPrefix)
	number = strings.TrimPrefix(number, "-")
	return found && number != "" && len(number) <= 19 && strings.Trim(number, "0123456789") == ""
}

// IsGlobalID reports whether id is a service's id, which is unique across files.
func IsGlobalID(id string) bool { return IsSpotifyID(id) || IsDeezerID(id) }

// ParseID returns the id in a Spotify or Deezer link or URI of the given kind: "track", "playlist", "artist" or
// "album". It returns any other text unchanged, except for surrounding white space.
func ParseID(kind, text string) string {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "spotify:") {
		if _, id, found := strings.Cut(text, ":"+kind+":"); found {
			return id
		}
	}
	host, id, found := strings.Cut(text, "/"+kind+"/")
	if !found {
		host, id, found = strings.Cut(text, "/"+kind+"s/")
	}
	if end := strings.IndexAny(id, "/?#"); end >= 0 {
		id = id[:end]
	}
	switch {
	case found && strings.Contains(host, "spotify.com") && IsSpotifyID(id):
		return id
	case found && strings.Contains(host, "deezer.com") && IsDeezerID(DeezerPrefix+id):
		return DeezerPrefix + id
	}
	return text
}

// FormatURL returns the URL of the "track" or "playlist" with this id, or ""
// if the id belongs to no service.
func FormatURL(kind, id string) string {
	switch {
	case IsSpotifyID(id):
		return "https://open.spotify.com/" + kind + "/" + id
	case IsDeezerID(id):
		return "https://www.deezer.com/" + kind + "/" + strings.TrimPrefix(id, DeezerPrefix)
	}
	return ""
}
