package scrape

import "context"

// The reasons for which a service's entry is not a song.
const (
	SkippedNull       = "null entry"
	SkippedRemoved    = "removed track"
	SkippedEpisode    = "episode"
	SkippedOtherType  = "entry of unknown type"
	SkippedUnreadable = "unreadable entry"
)

// Source is a service that supplies playlists. Each call costs about one request, so that a caller can stop between
// any two calls and resume later. Failures are classified with [ErrNotFound], [ErrDenied], [ErrUnavailable] and
// [ErrQuota]. A source may also implement [AlbumSource], [RelatedArtistSource] and [GenreSource].
type Source interface {
	// Search returns the page of a keyword's results that starts at offset.
	Search(ctx context.Context, keyword string, offset int) (SearchPage, error)
	// Read returns a page of a playlist. cursor is "" for the first page, and otherwise an earlier page's Next.
	Read(ctx context.Context, playlist PlaylistRef, cursor string) (Page, error)
}

// AlbumSource is implemented by a [Source] whose playlist entries lack release dates and album artists.
type AlbumSource interface {
	// ListAlbums returns the page of the artist's own releases that starts at offset.
	ListAlbums(ctx context.Context, artistID string, offset int) (AlbumPage, error)
}

// RelatedArtistSource is implemented by a [Source] that recommends similar artists.
type RelatedArtistSource interface {
	// ListRelatedArtists returns similar artists, the most similar first.
	ListRelatedArtists(ctx context.Context, artistID string) ([]Artist, error)
}

// GenreSource is implemented by a [Source] that classifies artists by genre.
type GenreSource interface {
	// ListArtistGenres returns a few genre names, the most typical first, such as "country" or "Rap/Hip Hop".
	// It may cost up to three requests.
	ListArtistGenres(ctx context.Context, artistID string) ([]string, error)
}

// PlaylistRef is a playlist in a search result. Only ID is required.
type PlaylistRef struct {
	ID         string
	Name       string
	Snapshot   string // A version identifier that changes with every edit.
	Followers  *int   // nil if unknown.
	EntryCount int    // 0 if unknown.
}

// SearchPage is one page of search results.
type SearchPage struct {
	Playlists []PlaylistRef
	Total     int // The approximate number of results on all pages.
	Next      int // The offset of the next page, or 0 on the last page.
}

// Page is a contiguous range of a playlist's entries.
type Page struct {
	Listing         // ID, Name and Followers are zero if the response lacks them.
	Snapshot string // "" if the response lacks it.
	Offset   int    // The index of the page's first entry in the playlist.
	Total    int    // The number of entries in the whole playlist, including those that are not songs.
	Next     string // The cursor of the next page, or "" on the last page.
}

// GetRef returns the metadata of the page's playlist.
func (p *Page) GetRef() PlaylistRef {
	return PlaylistRef{ID: p.ID, Name: p.Name, Snapshot: p.Snapshot, Followers: p.Followers, EntryCount: p.Total}
}

// CountEntries returns the number of tracks and skipped entries.
func (l *Listing) CountEntries() int {
	entryCount := len(l.Tracks)
	for _, count := range l.Skipped {
		entryCount += count
	}
	return entryCount
}

// Add appends track if skipReason is "", and otherwise counts an entry skipped for that reason.
func (l *Listing) Add(track Track, skipReason string) { l.AddDated(track, 0, skipReason) }

// AddDated is [Listing.Add] for an entry that was added at addedAt, which is 0 if unknown.
func (l *Listing) AddDated(track Track, addedAt UnixTime, skipReason string) {
	if skipReason != "" {
		l.countSkipped(skipReason, 1)
		return
	}
	if addedAt != 0 && l.AddedAt == nil {
		l.AddedAt = make([]UnixTime, len(l.Tracks))
	}
	if l.AddedAt != nil {
		l.AddedAt = append(l.AddedAt, addedAt)
	}
	l.Tracks = append(l.Tracks, track)
}

// Append adds the entries of the next page, and takes its follower count if it has one.
func (l *Listing) Append(next Listing) {
	for i, track := range next.Tracks {
		var addedAt UnixTime
		if next.AddedAt != nil {
			addedAt = next.AddedAt[i]
		}
		l.AddDated(track, addedAt, "")
	}
	for reason, count := range next.Skipped {
		l.countSkipped(reason, count)
	}
	if next.Followers != nil {
		l.Followers = next.Followers
	}
}

func (l *Listing) countSkipped(reason string, count int) {
	if l.Skipped == nil {
		l.Skipped = map[string]int{}
	}
	l.Skipped[reason] += count
}

// Lookup is one endpoint that returns the audio features or other details of tracks.
type Lookup struct {
	Service   string
	KeyName   string              // What Key returns: "id" or "isrc".
	BatchSize int                 // The maximum number of keys in one call of Fetch.
	Key       func(*Track) string // It returns "" if the track cannot be looked up at this endpoint.
	// Restricted means that [ErrDenied] applies to every request of this user, and may be cached.
	Restricted bool
	// Fetch sends one request, and returns the tracks that the service knows, by key.
	Fetch func(ctx context.Context, keys []string) (map[string]Track, error)
}

// Artist is an artist in a service's catalog.
type Artist struct {
	ID         string
	Name       string
	Popularity int // On the service's own scale; 0 if unknown.
}

// Album is one of an artist's own releases.
type Album struct {
	ID          string // In the form of [Track.AlbumID].
	Title       string
	ReleaseDate string // In the form of [Track.ReleaseDate].
	Type        string // "album", "ep", "single", [AlbumTypeCompilation], or "" if unknown.
}

// AlbumTypeCompilation is the [Album.Type] of a compilation.
const AlbumTypeCompilation = "compilation"

// AlbumPage is one page of an artist's releases.
type AlbumPage struct {
	Albums []Album
	Next   int // The offset of the next page, or 0 on the last page.
}
