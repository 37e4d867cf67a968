// Package collect accumulates the playlists of one input file. Every format's parser writes into a [File], which
// applies the artist filter and the size limits, and deduplicates tracks.
package collect

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
)

// The limits on one input file.
const (
	MaxEntries   = 1_000_000 // Per playlist. Spotify allows 10,000.
	MaxPlaylists = 2_000_000
	MaxNotes     = 5
)

// Tracks are deduplicated by a 64-bit hash of their fields. Among three million tracks, the probability of a collision
// is one in four million.
var hashSeed = maphash.MakeSeed()

const hashMultiplier = 0x9e3779b97f4a7c15

// ExtendHash returns the hash of the fields that gave hash, followed by field.
func ExtendHash(hash uint64, field string) uint64 {
	return hash*hashMultiplier + maphash.String(hashSeed, field)
}

// Pass is the state that all files share during one pass over the input. Only Artists and Pool change.
type Pass struct {
	Encoding  string            // See files.Options, as for the next three fields.
	Columns   map[string]string // The header for each field name.
	SongLists bool
	KeepEmpty bool

	// ExtraTrackIDs holds the tracks to keep regardless of their credits, as found by an earlier pass.
	ExtraTrackIDs map[string]bool

	Artists *ArtistFilter // nil if all tracks are kept.
	Pool    TrackPool
}

// Summary describes one file before deduplication and the artist filter. It is convertible to files.Summary.
type Summary struct {
	File          string
	Format        string
	Playlists     int
	Entries       int
	Local         int
	Skipped       map[string]int
	UnusedColumns []string
	Notes         []string
	SkipCause     error
}

// File holds what is kept of one input file.
type File struct {
	Summary    Summary
	IsExplicit bool // The user named this file, not a directory or archive that contains it.
	Pass       *Pass
	Tracks     []*scrape.Track
	Playlists  []*Playlist
	Pages      []Page // Those of Playlists that may be only a part of their playlist.

	HasPooledTracks bool // Some entries refer to Pass.Pool.
	// HasRemovedTracks is set if the filter removed a track with a global id.
	HasRemovedTracks bool
	// HasJointCredits is set if a kept track with a global id has several credits. Another format may list only the
	// first of them.
	HasJointCredits bool

	entriesByHash map[uint64]int32
}

// NewFile returns an empty file.
func NewFile(name string, isExplicit bool, pass *Pass) *File {
	return &File{
		Summary: Summary{File: name}, IsExplicit: isExplicit, Pass: pass, entriesByHash: map[uint64]int32{},
	}
}

// StartPlaylist appends an empty playlist to f.
func (f *File) StartPlaylist(id, name string) *Playlist {
	playlist := &Playlist{ID: id, Name: name}
	f.Playlists = append(f.Playlists, playlist)
	f.Summary.Playlists++
	return playlist
}

// Entry is one parsed entry of a playlist.
type Entry struct {
	Track      scrape.Track
	AddedAt    scrape.UnixTime
	SkipReason string // Set if the entry is not a song.
}

// Add counts entry in playlist, and appends it if it is a song that passes the filter.
func (f *File) Add(playlist *Playlist, entry Entry) error {
	track := &entry.Track
	if entry.SkipReason != "" || track.ID == "" && track.Title == "" {
		return f.Skip(playlist, cmp.Or(entry.SkipReason, scrape.SkippedNull))
	}
	fingerprint := scrape.FingerprintEntry(track.ID, track.Title, track.Artist())
	if f.FilterTrack(playlist, track) {
		hash := hashTrack(track)
		index, found := f.LookupTrack(hash)
		if !found {
			index = f.StoreTrack(hash, new(*track))
		}
		playlist.AppendEntry(index, playlist.Length, entry.AddedAt)
	}
	return f.CountSong(playlist, fingerprint, track.Local)
}

// hashTrack hashes every field but Features, which only tables have.
func hashTrack(track *scrape.Track) uint64 {
	hash := maphash.Comparable(hashSeed, struct {
		durationMS                       int32
		isCompilation, isSingle, isLocal bool
	}{track.DurationMS, track.Compilation, track.Single, track.Local})
	for _, fields := range [...][]string{
		{track.ID, track.Title, track.Album, track.AlbumID, track.ReleaseDate, track.ISRC},
		track.Artists, track.ArtistIDs, track.AlbumArtists, track.AlbumArtistIDs,
	} {
		for _, field := range fields {
			hash = ExtendHash(hash, field)
		}
		hash = ExtendHash(hash, "\x00")
	}
	return hash
}

// LookupTrack returns the index in f.Tracks of the track that was stored with hash.
func (f *File) LookupTrack(hash uint64) (index int32, found bool) {
	index, found = f.entriesByHash[hash]
	return index, found
}

// StoreTrack appends track to f.Tracks, and returns its index. hash must cover everything that describes the track.
func (f *File) StoreTrack(hash uint64, track *scrape.Track) int32 {
	index := int32(len(f.Tracks))
	f.Tracks, f.entriesByHash[hash] = append(f.Tracks, track), index
	return index
}

// FilterTrack reports whether to keep track, which needs only its id and credits. If not, it records the track's first
// artist in playlist. It may rename a credit: see [ArtistFilter].
func (f *File) FilterTrack(playlist *Playlist, track *scrape.Track) (isKept bool) {
	if f.Pass.Artists == nil {
		return true
	}
	firstArtistIndex, isAccepted := f.Pass.Artists.filterCredits(track)
	if isAccepted || track.ID != "" && len(track.Artists) == 0 || f.Pass.ExtraTrackIDs[track.ID] {
		hasJointCredit := len(track.Artists) > 1 || len(track.AlbumArtists) > 0 || strings.Contains(track.Artist(), ",")
		f.HasJointCredits = f.HasJointCredits || hasJointCredit && scrape.IsGlobalID(track.ID)
		return true
	}
	f.HasRemovedTracks = f.HasRemovedTracks || scrape.IsGlobalID(track.ID)
	if track.Artist() != "" {
		playlist.RemovedArtists.Append(firstArtistIndex)
	}
	return false
}

// CountSong counts a song in playlist, whether or not it is kept.
func (f *File) CountSong(playlist *Playlist, fingerprint scrape.Fingerprint, isLocal bool) error {
	playlist.Fingerprint += fingerprint
	playlist.Length++
	f.Summary.Entries++
	if isLocal {
		f.Summary.Local++
	}
	return f.CheckEntryCount(playlist.Length)
}

// Skip counts an entry of playlist that is not a song.
func (f *File) Skip(playlist *Playlist, reason string) error {
	addCount(&playlist.Skipped, reason, 1)
	addCount(&f.Summary.Skipped, reason, 1)
	return f.CheckEntryCount(playlist.Skipped[reason])
}

func addCount(counts *map[string]int, reason string, count int) {
	if *counts == nil {
		*counts = map[string]int{}
	}
	(*counts)[reason] += count
}

// CheckEntryCount returns an input error if a playlist with entryCount entries exceeds [MaxEntries].
func (f *File) CheckEntryCount(entryCount int) error {
	if entryCount > MaxEntries {
		return errkind.NewInputError(
			"%s: a playlist exceeds the limit of %d entries: split it, or check which column identifies the playlists",
			f.Summary.File, MaxEntries)
	}
	return nil
}

// Notef adds a message for the user, unless it is a duplicate or the file has [MaxNotes] already.
func (f *File) Notef(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if len(f.Summary.Notes) < MaxNotes && !slices.Contains(f.Summary.Notes, note) {
		f.Summary.Notes = append(f.Summary.Notes, note)
	}
}

// copySuffix matches what a browser or a file manager appends to the name of a second copy.
var copySuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`( - Copy| copy( \d+)?)?( ?\(\d{1,2}\))?$`)
})

// GetBaseName returns the file's name without its directory, extension and copy suffix: the default playlist name.
func (f *File) GetBaseName() string {
	name := strings.TrimSuffix(path.Base(filepath.ToSlash(f.Summary.File)), ".gz")
	return copySuffix().ReplaceAllString(strings.TrimSuffix(name, path.Ext(name)), "")
}

// GetExtension returns the extension of fileName in lower case, ignoring a final ".gz".
func GetExtension(fileName string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(fileName), ".gz"))
}
