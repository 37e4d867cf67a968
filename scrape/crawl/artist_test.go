package crawl_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
)

func addArtists(f *fixture, names ...string) {
	for i, name := range names {
		f.world.Artists = append(f.world.Artists, scrape.Artist{ID: fmt.Sprintf("band%018d", i), Name: name})
	}
}

func TestResolveArtistMatchesAndCaches(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		addArtists(f, "Low Roar", "Low", "Flo Rida", "low", "Kanye West", "Tyler, The Creator", "The Beatles")
		for range 2 {
			for text, expected := range map[string]string{
				"low": "Low", "kanye": "Kanye West", "tyler": "Tyler, The Creator", "beatles": "The Beatles",
				"https://open.spotify.com/artist/" + f.world.Artists[2].ID + "?si=1": "Flo Rida",
			} {
				artist, err := f.crawler.ResolveArtist(f.ctx, text, f.client.SearchArtists)
				if err != nil || artist.Name != expected || (len(artist.NamesakeIDs) == 1) != (text == "low") {
					t.Errorf("%s: %+v, expected %q; error: %v", text, artist, expected, err)
				}
			}
		}
		f.assertRequestCount("/v1/", 5)
		if artist, _ := f.crawler.ResolveArtist(f.ctx, "Kanye West", nil); artist.ID != f.world.Artists[4].ID {
			t.Errorf("offline, the full name resolves to %+v", artist)
		}
	})
}

func TestResolveArtistSuggestsSimilarNames(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		addArtists(f, "Abba", "Metallica")
		_, err := f.crawler.ResolveArtist(f.ctx, "Metalica", f.client.SearchArtists)
		unknown, ok := errors.AsType[*crawl.UnknownArtistError](err)
		if !ok || !slices.Equal(unknown.Suggestions, []string{"Metallica"}) {
			t.Errorf("error %#v, expected the suggestion Metallica", err)
		}
	})
}

func TestRenamedArtistKeepsTheID(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		addArtists(f, "Ada", "Ada Tribute")
		original, err := f.crawler.ResolveArtist(f.ctx, "Ada", f.client.SearchArtists)
		f.requireNoError(err)
		f.world.Edit(func() { f.world.Artists[0].Name = "Zed" })
		f.advanceClock(20 * day)
		renamed, err := f.crawler.ResolveArtist(f.ctx, "Ada", f.client.SearchArtists)
		if err != nil || renamed.ID != original.ID || renamed.Name != "Zed" {
			t.Errorf("%+v, expected the id %s and the name Zed; error: %v", renamed, original.ID, err)
		}
	})
}
