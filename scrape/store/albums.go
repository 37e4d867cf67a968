package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

var albumsFormat = disk.Format{Name: FormatPrefix + "albums", Version: 1}

// albumsRecord is the stored form of an artist's complete album list.
type albumsRecord struct {
	FetchedAt time.Time     `json:"fetched_at"`
	Albums    []albumRecord `json:"albums"`
}

type albumRecord struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	ReleaseDate string `json:"release_date,omitempty"`
	Type        string `json:"type,omitempty"`
}

func (a *albumRecord) isSingle() bool { return a.Type == "single" || a.Type == "ep" }

// Discography completes the tracks of a source whose playlist entries lack release dates, album types and all artists
// but the first. It is safe for concurrent use.
type Discography struct {
	FetchedAt time.Time // Zero if no album list is stored.

	artist        scrape.Artist
	albumsByID    map[string]*albumRecord
	albumsByTitle map[string]*albumRecord // By folded title.
}

// SaveAlbums replaces the artist's album list.
func (s *Store) SaveAlbums(artistID string, albums []scrape.Album, fetchedAt time.Time) error {
	record := albumsRecord{FetchedAt: fetchedAt.UTC().Truncate(time.Second)}
	for _, album := range albums {
		record.Albums = append(record.Albums, albumRecord(album))
	}
	return s.saveFile(albumsDirectory, artistID, albumsFormat, record)
}

// LoadDiscography returns the artist's stored album list, which is empty if there is none.
func (s *Store) LoadDiscography(artist scrape.Artist) (*Discography, error) {
	record, err := s.loadFile[albumsRecord](albumsDirectory, artist.ID, albumsFormat)
	discography := &Discography{
		FetchedAt: record.FetchedAt, artist: artist,
		albumsByID: map[string]*albumRecord{}, albumsByTitle: map[string]*albumRecord{},
	}
	// Among equal titles, the earliest release that is not a single takes precedence.
	slices.SortStableFunc(record.Albums, func(a, b albumRecord) int {
		const afterAnyDate = "9999"
		return cmp.Compare(cmp.Or(a.ReleaseDate, afterAnyDate), cmp.Or(b.ReleaseDate, afterAnyDate))
	})
	for i := range record.Albums {
		album, title := &record.Albums[i], names.Fold(record.Albums[i].Title)
		discography.albumsByID[album.ID] = album
		if earlier := discography.albumsByTitle[title]; earlier == nil || earlier.isSingle() && !album.isSingle() {
			discography.albumsByTitle[title] = album
		}
	}
	return discography, err
}

// containsAlbum reports whether the album with this id is listed. d may be nil.
func (d *Discography) containsAlbum(id []byte) bool {
	return d != nil && d.albumsByID[string(id)] != nil
}

// completeTrack returns track with the date, type and artists of its album.
func (d *Discography) completeTrack(track scrape.Track) scrape.Track {
	if len(d.albumsByID) == 0 || len(track.Artists) == 0 {
		return track
	}
	album, isOwnTrack := d.albumsByID[track.AlbumID], d.isFirstArtist(&track)
	if album == nil && isOwnTrack {
		// A version 1 playlist has no album ids, and a regional edition has an id of its own.
		album = d.albumsByTitle[names.Fold(track.Album)]
		track.Compilation = track.Compilation || album == nil && track.Album != ""
	}
	if album == nil {
		return track
	}
	track.ReleaseDate = cmp.Or(track.ReleaseDate, album.ReleaseDate)
	track.Compilation, track.Single = album.Type == scrape.AlbumTypeCompilation, album.isSingle()
	if !isOwnTrack && track.Compilation {
		return track
	}
	if !isOwnTrack { // A joint album.
		ids := make([]string, len(track.Artists)+1)
		copy(ids, track.ArtistIDs)
		ids[len(track.Artists)] = d.artist.ID
		track.Artists, track.ArtistIDs = slices.Concat(track.Artists, []string{d.artist.Name}), ids
	}
	track.AlbumArtists, track.AlbumArtistIDs = track.Artists, track.ArtistIDs
	return track
}

// isFirstArtist compares ids if track has one, and otherwise names.
func (d *Discography) isFirstArtist(track *scrape.Track) bool {
	if len(track.ArtistIDs) > 0 && track.ArtistIDs[0] != "" {
		return track.ArtistIDs[0] == d.artist.ID
	}
	return names.Fold(track.Artist()) == names.Fold(d.artist.Name)
}
