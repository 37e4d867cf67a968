package main

import (
	"net/http"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
)

// addReleaseVariants adds playlists in which Ada's songs are mostly listed from compilations and singles.
func addReleaseVariants(f *scrapeFixture) {
	original, undated := servicetest.Song("Ada", 1), servicetest.Song("Ada", 2)
	reissue, single := original, original
	reissue.ID, reissue.Album, reissue.ReleaseDate = "song000000000000000901", "Rap Party 2019", "2019-01-01"
	reissue.AlbumArtists = []string{"Various Artists"}
	single.ID, single.Album, single.ReleaseDate, single.Single = "song000000000000000902", "Teaser", "1999-01-01", true
	undated.Album, undated.AlbumArtists, undated.ReleaseDate = "Benefit", reissue.AlbumArtists, "2005-06-07"
	joint := servicetest.Song("Bo", 33)
	joint.Artists, joint.AlbumArtists = []string{"Bo", "Ada"}, []string{"Bo", "Ada"}
	f.Add([]servicetest.Entry{original, undated, servicetest.Song("Bo", 4)}, "rap")
	for range 3 {
		f.Add([]servicetest.Entry{reissue, single, joint}, "rap")
	}
}

func TestDeezerSongsHaveOriginalAlbumsAndDates(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	addReleaseVariants(f)
	expected := map[string]string{
		"Tune 1": "Record 0, 2000-05-04", "Tune 2": "Benefit, 2005-06-07", "Tune 33": "Record 3, 2003-05-04",
	}
	for _, command := range []string{"run", "analyze", "run"} {
		f.assertExit(0, splitArgs(command+" --artist Ada --source deezer --keyword rap"))
		actual := map[string]string{}
		for _, row := range f.readRows(f.resolvePath("out/ada/songs.csv")) {
			actual[row["song"]] = row["album"] + ", " + row["release_date"]
		}
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Errorf("%s (-expected +got):\n%s", command, diff)
		}
		albumRequests, trackRequests := f.deezer.Requests("/albums"), f.deezer.Requests("/track/")
		if len(albumRequests) != 1 || len(trackRequests) != 1 {
			t.Errorf("%s: got %q and %q, expected one request each in total", command, albumRequests, trackRequests)
		}
	}
	f.assertExit(2, splitArgs("--artist Ada --source deezer --guest"), "only a track's first artist")
}

func TestDeezerAlbumListFailureIsNotCached(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	addReleaseVariants(f)
	args := splitArgs("--artist Ada --source deezer --keyword rap --min-songs 1 --quiet")
	f.deezer.Inject("/albums", 0, 1, faultserver.Respond(http.StatusNotFound, 0, ""))
	f.assertExit(0, args, "the album list of Ada was not fetched")
	f.assertExit(0, args)
	if rows := f.readRows(f.resolvePath("out/ada/songs.csv")); len(rows) != 3 {
		t.Errorf("got %d songs, expected 3 with the joint album's", len(rows))
	}
}
