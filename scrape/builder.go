package scrape

import (
	"cmp"
	"fmt"
	"slices"
)

// The reasons for which a [Builder] skips a playlist.
const (
	SkippedDuplicate = "repeated playlist"
	SkippedExcluded  = "excluded playlist"
)

// IndexedPlaylist is a playlist whose Entries are results of [Builder.InternTrack]. The builder computes
// OtherArtists from RemovedArtists.
type IndexedPlaylist struct {
	Playlist
	// RemovedArtists holds the result of [Builder.InternArtist] for each entry that the artist filter removed.
	RemovedArtists ArtistSequence
	Fingerprint    Fingerprint    // The sum over all entries, kept or not.
	Skipped        map[string]int // The number of entries that are not songs, by reason.
	FetchedAt      UnixTime       // When this version was fetched from its service.
}

// Builder deduplicates playlists and tracks into a [Corpus]. It is not safe for concurrent use.
type Builder struct {
	// KeepEmpty also keeps the playlists with no kept entry.
	KeepEmpty bool
	// GetArtistName lets a caller that already interns artists use its own dense indexes in RemovedArtists. If it is
	// set, [Builder.Add] and [Builder.InternArtist] must not be used.
	GetArtistName func(artistIndex int32) string

	filter     Filter
	exclusions exclusionSet
	tracks     trackIndex
	artists    artistCounter
	duplicates duplicateDetector

	playlists       []IndexedPlaylist // The playlists with a global id or a kept entry.
	indexByGlobalID map[string]int    // Indexes of playlists.
	otherPlaylists  []PlaylistKey
	hasOrphanTracks bool // A track may be in no playlist.

	drained       drainState
	readCount     int
	conflictCount int // The number of times that a global id recurred with different entries.
	skipped       map[string]int
}

// NewBuilder returns a builder that keeps the tracks that pass filter, and skips the playlists whose id, link or
// exact name is in exclude.
func NewBuilder(filter Filter, exclude []string) *Builder {
	b := &Builder{
		filter: filter, exclusions: newExclusionSet(exclude), tracks: newTrackIndex(),
		duplicates: newDuplicateDetector(), indexByGlobalID: map[string]int{}, skipped: map[string]int{},
	}
	b.NextFile()
	return b
}

// NextFile ends the scope of the track and playlist ids that belong to no service.
func (b *Builder) NextFile() {
	b.tracks.startFile()
	b.duplicates.startFile()
}

// Add filters and adds a whole playlist. It does not modify listing.
func (b *Builder) Add(listing Listing) {
	playlist := IndexedPlaylist{
		ID: listing.ID, Name: listing.Name, Length: len(listing.Tracks), Followers: listing.Followers,
		Skipped: listing.Skipped,
	}
	for position := range listing.Tracks {
		track := &listing.Tracks[position]
		playlist.Fingerprint += FingerprintEntry(track.ID, track.Title, track.Artist())
		if !b.filter.Keeps(track) {
			playlist.RemovedArtists.Append(b.InternArtist(track.Artist()))
			continue
		}
		var addedAt UnixTime
		if listing.AddedAt != nil {
			addedAt = listing.AddedAt[position]
		}
		playlist.AppendEntry(b.InternTrack(track), position, addedAt)
	}
	b.AddIndexed(playlist)
}

// AppendEntry appends a kept entry. It allocates Positions and AddedAt only when they hold information.
func (p *Playlist) AppendEntry(trackIndex int32, position int, addedAt UnixTime) {
	if p.Positions == nil && position != len(p.Entries) {
		p.Positions = make([]int32, len(p.Entries), len(p.Entries)+1)
		for i := range p.Positions {
			p.Positions[i] = int32(i)
		}
	}
	if p.Positions != nil {
		p.Positions = append(p.Positions, int32(position))
	}
	if p.AddedAt == nil && addedAt != 0 {
		p.AddedAt = make([]UnixTime, len(p.Entries), len(p.Entries)+1)
	}
	if p.AddedAt != nil {
		p.AddedAt = append(p.AddedAt, addedAt)
	}
	p.Entries = append(p.Entries, trackIndex)
}

// GetAddedAt returns the time at which Entries[index] was added, or 0 if it is unknown.
func (p *Playlist) GetAddedAt(index int) UnixTime {
	if p.AddedAt == nil {
		return 0
	}
	return p.AddedAt[index]
}

// Grow reserves capacity for trackCount more tracks.
func (b *Builder) Grow(trackCount int) { b.tracks.grow(trackCount) }

// InternTrack returns the index of track for an [IndexedPlaylist]. If the track is already interned, its empty
// fields are filled from track.
func (b *Builder) InternTrack(track *Track) int32 { return b.tracks.intern(track) }

// InternArtist returns the index of an artist's name for IndexedPlaylist.RemovedArtists. The name "" is accepted
// and is not counted.
func (b *Builder) InternArtist(name string) int32 { return b.artists.intern(name) }

// AddIndexed adds a playlist, unless it is excluded or a duplicate. Of two versions with one global id, it keeps the
// newer if both have a FetchedAt, otherwise the longer, and otherwise the first.
func (b *Builder) AddIndexed(playlist IndexedPlaylist) {
	switch {
	case b.exclusions.match(&playlist.Playlist):
		b.skip(&playlist, SkippedExcluded)
	case IsGlobalID(playlist.ID):
		b.addGlobal(playlist)
	case b.duplicates.isDuplicate(&playlist):
		b.skip(&playlist, SkippedDuplicate)
	case b.isKept(&playlist):
		b.playlists = append(b.playlists, playlist)
	default:
		b.count(&playlist)
	}
}

func (b *Builder) addGlobal(playlist IndexedPlaylist) {
	index, found := b.indexByGlobalID[playlist.ID]
	if !found {
		b.indexByGlobalID[playlist.ID] = len(b.playlists)
		b.playlists = append(b.playlists, playlist)
		return
	}
	kept := &b.playlists[index]
	if kept.Fingerprint != playlist.Fingerprint && min(kept.Length, playlist.Length) > 0 {
		b.conflictCount++
	}
	if playlist.supersedes(kept) {
		*kept, playlist = playlist, *kept
	}
	kept.Name, kept.Followers = cmp.Or(kept.Name, playlist.Name), cmp.Or(kept.Followers, playlist.Followers)
	b.skip(&playlist, SkippedDuplicate)
}

func (p *IndexedPlaylist) supersedes(other *IndexedPlaylist) bool {
	if p.FetchedAt != 0 && other.FetchedAt != 0 && p.FetchedAt != other.FetchedAt {
		return p.FetchedAt > other.FetchedAt
	}
	return p.Length > other.Length
}

func (b *Builder) isKept(playlist *IndexedPlaylist) bool {
	return len(playlist.Entries) > 0 || b.KeepEmpty
}

func (b *Builder) skip(playlist *IndexedPlaylist, reason string) {
	b.skipped[reason]++
	b.hasOrphanTracks = b.hasOrphanTracks || len(playlist.Entries) > 0
}

// count adds a distinct playlist to the totals. It is called once no other version can replace the playlist.
func (b *Builder) count(playlist *IndexedPlaylist) {
	b.readCount++
	for reason, count := range playlist.Skipped {
		b.skipped[reason] += count
	}
	counts := b.artists.countPlaylist(playlist.RemovedArtists)
	if b.isKept(playlist) {
		playlist.OtherArtists = append([]ArtistEntryCount(nil), counts...)
	} else {
		b.otherPlaylists = append(b.otherPlaylists, playlist.Key())
	}
}

// Corpus returns the result. The builder cannot be used afterward.
func (b *Builder) Corpus() *Corpus {
	playlists := make([]Playlist, 0, len(b.playlists))
	for i := range b.playlists {
		playlist := &b.playlists[i]
		b.count(playlist)
		if b.isKept(playlist) {
			playlists = append(playlists, playlist.Playlist)
		}
	}
	corpus := &Corpus{
		Tracks: b.tracks.tracks, Playlists: playlists, OtherArtists: b.artists.compact(playlists, b.GetArtistName),
		OtherPlaylists: b.otherPlaylists, PlaylistsRead: b.readCount, Skipped: b.skipped,
		UnmatchedExclusions: b.exclusions.listUnmatched(),
	}
	if b.conflictCount > 0 {
		corpus.Notes = []string{fmt.Sprintf("playlists read again with different entries: %d; "+
			"the newest version of each is used or, without fetch times, the longest", b.conflictCount)}
	}
	if b.hasOrphanTracks {
		corpus.Tracks = removeOrphanTracks(corpus.Tracks, playlists)
	}
	*b = Builder{}
	return corpus
}

// removeOrphanTracks removes the tracks that are in no playlist, and renumbers the entries in place.
func removeOrphanTracks(tracks []Track, playlists []Playlist) []Track {
	newIndexes := slices.Repeat([]int32{-1}, len(tracks))
	for _, playlist := range playlists {
		for _, entry := range playlist.Entries {
			newIndexes[entry] = entry
		}
	}
	usedTracks := tracks[:0]
	for i := range tracks {
		if newIndexes[i] >= 0 {
			newIndexes[i] = int32(len(usedTracks))
			usedTracks = append(usedTracks, tracks[i])
		}
	}
	for _, playlist := range playlists {
		for i, entry := range playlist.Entries {
			playlist.Entries[i] = newIndexes[entry]
		}
	}
	return usedTracks
}
