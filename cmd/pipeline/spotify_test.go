package main

import (
	"testing"

	"github.com/playmine/playmine/internal/servicetest"
)

func TestSearchQuotaDoesNotBlockLinkedPlaylist(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(2, "rap")
	f.spotify.Quota = map[string]int{"search": 0}
	f.assertExit(75, splitArgs("--artist Ada --keyword rap --playlist "+f.Playlists[0].SpotifyID()))
	if count := f.countFiles("data/spotify/playlists/*"); count != 1 {
		t.Errorf("got %d stored playlists, expected the linked one", count)
	}
	f.assertExit(0, splitArgs("--all --min-playlists 1 --playlist "+f.Playlists[1].SpotifyID()))
}

func TestUnregisteredUserIsNotCachedAsDenial(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(1)
	f.spotify.NotAdded = true
	args := splitArgs("--all --min-playlists 1 --playlist " + f.Playlists[0].SpotifyID())
	f.assertExit(1, args, "app's users")
	f.Edit(func() { f.spotify.NotAdded = false })
	f.assertExit(0, args, "1 fetched")
}
