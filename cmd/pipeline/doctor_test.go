package main

import (
	"net/http"
	"testing"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
)

func TestDoctor(t *testing.T) {
	type fixture = *scrapeFixture
	for name, test := range map[string]struct {
		prepare func(fixture)
		status  int
		phrase  string
	}{
		"new app":    {func(fixture) {}, 0, "they come from ReccoBeats"},
		"old app":    {func(f fixture) { f.spotify.Mode = servicetest.Old }, 0, "works    audio features\nDeezer"},
		"owner only": {func(f fixture) { f.spotify.Mode = servicetest.OwnerOnly }, 1, "try --mine"},
		"no Premium": {func(f fixture) { f.spotify.NoPremium = true }, 1, "needs Premium"},
		"not added":  {func(f fixture) { f.spotify.NotAdded = true }, 1, "app's users"},
		"quota":      {func(f fixture) { f.spotify.Quota = map[string]int{"playlists": 0} }, 75, "used up until"},
		"search quota": {
			func(f fixture) { f.spotify.Quota = map[string]int{"search": 0} }, 75, "works    your playlists",
		},
		"app only":   {func(f fixture) { f.unsetVariables("SPOTIFY_REFRESH") }, 1, "run pipeline login"},
		"no account": {func(f fixture) { f.unsetVariables("SPOTIFY_") }, 0, "not set"},
		"first page of nulls": {
			func(f fixture) { clear(f.Searches["rap"][:10]) }, 0, "works    other users' playlists",
		},
		"only nulls": {func(f fixture) { clear(f.Searches["rap"]) }, 0, "unknown  other users' playlists"},
		"followed playlists denied": {func(f fixture) {
			for _, playlist := range f.Playlists[1:6] {
				playlist.Own = true
			}
			f.spotify.Inject("/v1/playlists/", 0, 4, faultserver.Respond(http.StatusForbidden, 0, ""))
		}, 0, "works    your playlists"},
		"Deezer down": {func(f fixture) {
			f.unsetVariables("SPOTIFY_")
			f.deezer.Inject("", 0, 99, faultserver.Drop)
		}, 1, "Check the network"},
		"ReccoBeats moved": {func(f fixture) {
			f.reccoBeats.Inject("", 0, 1, faultserver.Respond(http.StatusNotFound, 0, "<html>"))
		}, 1, "reccobeats answered 404"},
		"ReccoBeats empty": {func(f fixture) {
			f.reccoBeats.Inject("", 0, 1, faultserver.Respond(http.StatusOK, 0, `{"content":[]}`))
		}, 1, "reccobeats has no features"},
		"LRCLIB moved": {func(f fixture) {
			f.env = append(f.env, "PLAYMINE_LRCLIB_URL="+f.reccoBeats.URL)
		}, 0, "fails    lyrics"},
		"LRCLIB works": {func(f fixture) {
			f.env = append(f.env, "PLAYMINE_LRCLIB_URL="+servicetest.NewLRCLIB(f.t, f.World).URL)
		}, 0, "works    lyrics"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newScrapeFixture(t, servicetest.December)
			f.addPlaylists(30, "rap")
			f.Playlists[0].Private, f.Playlists[1].Own = true, true
			test.prepare(f)
			f.assertExit(test.status, splitArgs("doctor"), test.phrase)
			if requestCount := f.takeRequestCount(); requestCount > 18 {
				t.Errorf("got %d requests, expected at most 18", requestCount)
			}
		})
	}
}

func TestStatusShowsAMisspelledArtistUntilPurged(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(3, "rap")
	f.assertExit(2, splitArgs("--artist Adda"))
	f.assertExit(0, splitArgs("purge --older-than 30"))
	f.assertExit(0, splitArgs("status"), "Adda: failed", "    Ada")
	f.assertExit(0, splitArgs("purge store"))
	f.assertExit(0, splitArgs("status --json"), `"artists": []`)
}

func TestStatusReportsQuotaAndFailedRun(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	f.spotify.Quota = map[string]int{"playlists": 5}
	args := splitArgs("--artist Ada --keyword rap")
	f.assertExit(75, args)
	f.assertExit(0, splitArgs("status"), "spotify: 5 playlists", "spotify /playlists: used up until", "Ada: partial")

	f.expireQuota("spotify")
	f.Edit(func() { f.spotify.NoPremium = true })
	f.assertExit(1, args)
	f.assertExit(0, splitArgs("status --json"), `"result": "failed"`, "Premium", `"playlists": 5`)

	f.Edit(func() { f.spotify.NoPremium = false })
	f.assertExit(0, args)
	f.takeRequestCount()
	f.assertExit(0, splitArgs("status"), "Ada: complete", "none is used up")
	if requestCount := f.takeRequestCount(); requestCount > 0 {
		t.Errorf("status sent %d requests", requestCount)
	}
}
