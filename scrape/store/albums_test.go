package store

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/scrape"
)

func TestDiscographyCompletesTracks(t *testing.T) {
	store := Store{Folder: t.TempDir()}
	err := store.SaveAlbums("deezer:1", []scrape.Album{
		{ID: "deezer:10", Title: "Dawn", ReleaseDate: "2010-01-01", Type: "album"},
		{ID: "deezer:11", Title: "Dawn", ReleaseDate: "2000-01-01", Type: "single"},
		{ID: "deezer:12", Title: "Dawn", ReleaseDate: "2001-01-01", Type: "album"},
		{ID: "deezer:13", Title: "Sampler", ReleaseDate: "2020-01-01", Type: scrape.AlbumTypeCompilation},
	}, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	discography, err := store.LoadDiscography(scrape.Artist{ID: "deezer:1", Name: "Ada"})
	if err != nil {
		t.Fatal(err)
	}
	ada, bo, namesakeID := []string{"Ada"}, []string{"Bo"}, []string{"deezer:2"}
	for name, test := range map[string]struct{ track, expected scrape.Track }{
		"a version 1 entry matches the earliest album by title": {
			scrape.Track{Artists: ada, Album: "DAWN"},
			scrape.Track{Artists: ada, Album: "DAWN", AlbumArtists: ada, ReleaseDate: "2001-01-01"},
		},
		"an unlisted album is a compilation": {
			scrape.Track{Artists: ada, Album: "Party"}, scrape.Track{Artists: ada, Album: "Party", Compilation: true},
		},
		"a namesake is unchanged": {
			scrape.Track{Artists: ada, ArtistIDs: namesakeID, Album: "Dawn"},
			scrape.Track{Artists: ada, ArtistIDs: namesakeID, Album: "Dawn"},
		},
		"a listed compilation is not a joint album": {
			scrape.Track{Artists: bo, AlbumID: "deezer:13"},
			scrape.Track{Artists: bo, AlbumID: "deezer:13", ReleaseDate: "2020-01-01", Compilation: true},
		},
	} {
		if diff := cmp.Diff(test.expected, discography.completeTrack(test.track)); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", name, diff)
		}
	}
}
