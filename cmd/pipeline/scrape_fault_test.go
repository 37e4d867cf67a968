package main

import (
	"net/http"
	"testing"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
)

func TestScrapeRejectsAnInvalidArtistBeforeSearching(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(5, "rap")
	for args, phrase := range map[string]string{
		"https://www.deezer.com/en/artist/1":                                     "change --source",
		"https://open.spotify.com/artist/band000000000000000002 --source deezer": "change --source",
		"https://open.spotify.com/album/band000000000000000002":                  "no artist's full link",
		"https://deezer.page.link/abc --source deezer":                           "no artist's full link",
		"https://open.spotify.com/artist/band000000000000000009":                 "has no artist at",
		"https://www.deezer.com/artist/999 --source deezer":                      "has no artist at",
	} {
		f.assertExit(2, splitArgs("--artist "+args), phrase)
	}
	if searches := len(f.spotify.Requests("search")) + len(f.deezer.Requests("search")); searches > 0 {
		t.Errorf("%d searches were sent", searches)
	}
	f.assertExit(2, splitArgs("--artist Adda"), `spotify has no artist named "Adda"`, "nearest names are:\n  Ada")
	if requests := f.spotify.Requests("playlist"); len(requests) > 0 {
		t.Errorf("a misspelled artist caused the requests %q", requests)
	}
}

func TestScrapeDoesNotTreatAnUnexpectedResponseAsEmpty(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(5, "rap")
	for source, server := range map[string]*faultserver.Server{"spotify": f.spotify.Server, "deezer": f.deezer.Server} {
		args := splitArgs("--artist Ada --source " + source)
		server.Inject("search", 0, 99, faultserver.Respond(http.StatusOK, 0, "{}"))
		f.assertExit(1, args, "unexpected JSON")
		server.Reset()
		f.assertExit(0, args, "Artist: Ada (", "5 fetched")
	}
}

func TestScrapeSkipsAPlaylistThatDeezerRejects(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(101, "rap")
	rejectedID := f.Playlists[1].DeezerID()[len(scrape.DeezerPrefix):]
	f.deezer.Inject(
		"playlist/"+rejectedID,
		0,
		99,
		faultserver.Respond(http.StatusOK, 0, `{"error":{"message":"Wrong parameter","code":500}}`),
	)
	f.deezer.Inject(
		"index=100",
		0,
		99,
		faultserver.Respond(http.StatusOK, 0, `{"error":{"message":"no data","code":800}}`),
	)
	f.assertExit(0, splitArgs("--artist Ada --source deezer"))
	if run := f.readManifest("ada"); run.Playlists != 99 || run.Skipped["unreadable playlist or search"] != 1 {
		t.Errorf("unexpected result %+v", run)
	}
}

func TestScrapeDropsADeletedLinkWithAWarning(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(2)
	args := splitArgs("--artist Ada --quiet --playlist " + f.Playlists[0].SpotifyID())
	args = append(args, "--playlist", f.Playlists[1].SpotifyID())
	f.assertExit(0, args)
	f.Edit(func() { f.Playlists[0].Private = true })
	for range 2 {
		f.assertExit(0, args, "private or deleted")
	}
	if run := f.readManifest("ada"); run.Playlists != 1 || run.Skipped["deleted playlist"] != 1 {
		t.Errorf("unexpected run.json %+v", run)
	}
	f.assertExit(0, append(args, "--window", "0"))
	if run := f.readManifest("ada"); run.Playlists != 2 {
		t.Errorf("%d playlists with --window 0, expected 2", run.Playlists)
	}
}

func TestScrapeReportsFromTheStoreWhenTheTokenRequestFails(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(5, "rap")
	f.assertExit(0, splitArgs("--artist Ada"))
	f.spotify.Inject("/api/token", 0, 999, faultserver.Respond(http.StatusServiceUnavailable, 0, ""))
	f.assertExit(1, splitArgs("--artist Ada --refresh 0"), "spotify-accounts answered 503")
	if run := f.readManifest("ada"); !run.Partial {
		t.Errorf("unexpected result %+v", run)
	}
}
