package scrape

// UnixTime is a time in seconds since 1970-01-01 UTC. Zero means unknown.
type UnixTime int64

// Listing is one whole playlist as a service or a file gives it.
type Listing struct {
	ID      string // See [Playlist].
	Name    string
	Tracks  []Track        // In order, with repeats and local files.
	Skipped map[string]int // Entries that are not songs, by reason.

	Followers *int       // nil if unknown.
	AddedAt   []UnixTime // Parallel to Tracks, or nil if no entry has a date.
}

// Playlist is a playlist of a [Corpus].
type Playlist struct {
	ID      string // Global if it is a Spotify or Deezer id; any other is unique within its file only.
	Name    string
	Length  int     // Every artist's entries, local files too, but no episode or null.
	Entries []int32 // The kept entries, in order and with repeats, as indexes of Corpus.Tracks.

	Followers *int       // nil if unknown.
	AddedAt   []UnixTime // Parallel to Entries, or nil if no entry has a date.
	// Positions is parallel to Entries, and holds each entry's zero-based position among all Length entries.
	// It is nil if each position equals the entry's index in Entries, or if Unordered is set.
	Positions []int32
	// Unordered is set if the input does not give the positions, as when it lists only one artist's entries.
	Unordered bool
	// OtherArtists counts the entries that the artist filter removed, by their first credited artist.
	OtherArtists []ArtistEntryCount
}

// Position returns the zero-based position of Entries[index] in the playlist. If p.Unordered is set it returns index.
func (p *Playlist) Position(index int) int {
	if p.Positions == nil {
		return index
	}
	return int(p.Positions[index])
}

// ArtistEntryCount is the number of one artist's entries in one playlist.
type ArtistEntryCount struct {
	Artist int32 // An index of Corpus.OtherArtists.
	Count  int32
}

// OtherArtist is an artist whose entries the artist filter removed.
type OtherArtist struct {
	Name          string
	PlaylistCount int // The playlists read, kept or not, that have an entry with this first credited artist.
}

// Corpus is a set of playlists after the artist filter. Each playlist and each track occurs once, in an order that
// depends only on the input.
type Corpus struct {
	Tracks         []Track
	Playlists      []Playlist     // The playlists with at least one kept entry.
	OtherArtists   []OtherArtist  // The artists that Playlist.OtherArtists refers to.
	OtherPlaylists []PlaylistKey  // The distinct playlists that were read but are not in Playlists.
	PlaylistsRead  int            // The number of distinct playlists read, kept or not.
	Skipped        map[string]int // The number of skipped entries, playlists and files, by reason.
	Notes          []string       // Messages for the user about the input.
	// UnmatchedExclusions holds the ids, links and names to exclude that matched no playlist.
	UnmatchedExclusions []string
}

// ContinuationSuffix ends the name of a playlist that holds playmine's suggestions, not a listener's choices.
const ContinuationSuffix = " (continued by playmine)"
