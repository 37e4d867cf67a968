package store

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/scrape"
)

// Version 1 lacks the artist and album ids, "single", "added_at" and "followers", and is otherwise the same.
var (
	playlistFormat   = disk.Format{Name: FormatPrefix + "playlist", Version: 2}
	unfinishedFormat = disk.Format{Name: FormatPrefix + "unfinished-playlist", Version: 2}
)

// skipDuplicateCheck speeds up decoding by not tracking the member names of each object.
var skipDuplicateCheck = jsontext.AllowDuplicateNames(true)

// ErrNotPlaylist is the error for a valid store file of another format.
var ErrNotPlaylist = errors.New("not a stored playlist")

// Playlist is a stored playlist. Audio features are stored separately, in [Details].
type Playlist struct {
	scrape.Listing
	Snapshot string // See [scrape.Page].
	Total    int    // See [scrape.Page].
	Next     string // The cursor of the next page if the playlist is unfinished, and otherwise "".
	Fetched  time.Time

	// Positions and FirstArtists are set by [Store.Scan] only, which may omit entries from Tracks.
	Positions    []int32  // Parallel to Tracks: each track's index in FirstArtists.
	FirstArtists []string // The first credited artist of every entry, omitted or not.
}

type playlistFile struct {
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Snapshot  string         `json:"snapshot_id"`
	Fetched   time.Time      `json:"fetched_at"`
	Followers *int           `json:"followers,omitzero"`
	Total     int            `json:"total"`
	Next      string         `json:"next,omitempty"`
	Skipped   map[string]int `json:"skipped,omitempty"`
	Entries   []entryRecord  `json:"tracks"`
}

type entryRecord struct {
	Track   trackRecord `json:",embed"`
	AddedAt time.Time   `json:"added_at,omitzero"`
}

// trackRecord is convertible to [scrape.Track], so that a field added there does not compile until it is tagged here.
type trackRecord struct {
	ID             string           `json:"id,omitempty"`
	Title          string           `json:"title,omitempty"`
	Artists        []string         `json:"artists,omitempty"`
	ArtistIDs      []string         `json:"artist_ids,omitempty"`
	Album          string           `json:"album,omitempty"`
	AlbumID        string           `json:"album_id,omitempty"`
	AlbumArtists   []string         `json:"album_artists,omitempty"`
	AlbumArtistIDs []string         `json:"album_artist_ids,omitempty"`
	ReleaseDate    string           `json:"release_date,omitempty"`
	ISRC           string           `json:"isrc,omitempty"`
	Features       *scrape.Features `json:"-"`
	DurationMS     int32            `json:"duration_ms,omitzero"`
	Compilation    bool             `json:"compilation,omitzero"`
	Single         bool             `json:"single,omitzero"`
	Local          bool             `json:"local,omitzero"`
}

func (p *Playlist) toFile() playlistFile {
	file := playlistFile{
		ID: p.ID, Name: p.Name, Snapshot: p.Snapshot, Fetched: p.Fetched.UTC().Truncate(time.Second),
		Followers: p.Followers, Total: p.Total, Next: p.Next, Skipped: p.Skipped,
		Entries: make([]entryRecord, len(p.Tracks)),
	}
	for i, track := range p.Tracks {
		file.Entries[i].Track = trackRecord(track)
		if p.AddedAt != nil && p.AddedAt[i] != 0 {
			file.Entries[i].AddedAt = time.Unix(int64(p.AddedAt[i]), 0).UTC()
		}
	}
	return file
}

func (f *playlistFile) toPlaylist() Playlist {
	playlist := Playlist{
		ID: f.ID, Name: f.Name, Skipped: f.Skipped, Followers: f.Followers,
		Tracks:   make([]scrape.Track, 0, len(f.Entries)),
		Snapshot: f.Snapshot, Total: f.Total, Next: f.Next, Fetched: f.Fetched,
	}
	for _, entry := range f.Entries {
		var addedAt scrape.UnixTime
		if !entry.AddedAt.IsZero() {
			addedAt = scrape.UnixTime(entry.AddedAt.Unix())
		}
		// An edited file may break the invariant that the ids are parallel to the names.
		track := scrape.Track(entry.Track)
		if len(track.ArtistIDs) != len(track.Artists) {
			track.ArtistIDs = nil
		}
		if len(track.AlbumArtistIDs) != len(track.AlbumArtists) {
			track.AlbumArtistIDs = nil
		}
		playlist.AddDated(track, addedAt, "")
	}
	return playlist
}

// DecodePlaylist decodes data, the content of the file at path. The error wraps [ErrNotPlaylist] for a store file of
// another format.
func DecodePlaylist(path string, data []byte) (Playlist, error) {
	return decodePlaylist(path, data, skipDuplicateCheck)
}

func decodePlaylist(path string, data []byte, options json.Options) (Playlist, error) {
	var file struct {
		Format  disk.Format  `json:",embed"`
		Content playlistFile `json:",embed"`
	}
	// The format members come first, so they are decoded even if a later member is invalid.
	err := json.Unmarshal(data, &file, options)
	if name := file.Format.Name; strings.HasPrefix(name, FormatPrefix) && name != playlistFormat.Name {
		return Playlist{}, fmt.Errorf("%s is %w", path, ErrNotPlaylist)
	}
	if err := playlistFormat.Check(path, file.Format); err != nil {
		return Playlist{}, err
	}
	if err == nil && (file.Content.ID == "" || file.Content.Entries == nil) {
		err = errors.New(`expected the members "id" and "tracks"`)
	}
	if err != nil {
		return Playlist{}, fmt.Errorf("%s is %w: %w", path, disk.ErrCorrupt, err)
	}
	return file.Content.toPlaylist(), nil
}

// SavePlaylist stores playlist. If playlist.Next is set, only [Store.LoadUnfinished] returns it.
func (s *Store) SavePlaylist(playlist *Playlist) error {
	if playlist.Next != "" {
		return s.saveFile(unfinishedDirectory, playlist.ID, unfinishedFormat, playlist.toFile())
	}
	if err := s.saveFile(playlistsDirectory, playlist.ID, playlistFormat, playlist.toFile()); err != nil {
		return err
	}
	return s.removeFile(unfinishedDirectory, playlist.ID)
}

// LoadPlaylist returns a complete playlist. The result's ID is empty if it is not stored.
func (s *Store) LoadPlaylist(id string) (Playlist, error) {
	return s.readPlaylist(id, func(path string) (Playlist, error) {
		data, err := os.ReadFile(path)
		if err != nil {
			return Playlist{}, err
		}
		return DecodePlaylist(path, data)
	})
}

// readPlaylist calls decodeFile on the file for id. It returns the zero Playlist if the file is missing or corrupt.
func (s *Store) readPlaylist(id string, decodeFile func(path string) (Playlist, error)) (Playlist, error) {
	path, err := s.buildPath(playlistsDirectory, id)
	if err != nil {
		return Playlist{}, err
	}
	playlist, err := decodeFile(path)
	if errors.Is(err, ErrNotPlaylist) || err == nil && playlist.ID != id {
		err = fmt.Errorf("%s is %w: expected the playlist with id %q", path, disk.ErrCorrupt, id)
	}
	if err != nil {
		return Playlist{}, s.quarantineIfCorrupt(path, err)
	}
	return playlist, nil
}

// LoadUnfinished returns the pages of a playlist that an interrupted crawl saved. The result's ID is empty if there
// are none.
func (s *Store) LoadUnfinished(id string) (Playlist, error) {
	file, err := s.loadFile[playlistFile](unfinishedDirectory, id, unfinishedFormat)
	return file.toPlaylist(), err
}

// PlaylistIDs returns the ids of the complete playlists.
func (s *Store) PlaylistIDs() ([]string, error) { return s.listIDs(playlistsDirectory) }

// WasFilled reports whether the store has ever held a playlist. A purge does not change the result.
func (s *Store) WasFilled() bool {
	_, err := os.Stat(filepath.Join(s.Folder, playlistsDirectory))
	return err == nil
}
