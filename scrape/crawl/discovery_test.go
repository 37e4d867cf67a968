package crawl_test

import (
	"compress/gzip"
	"encoding/csv"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/store"
)

// injectSearchByName makes the service's search return the playlists whose names contain the keyword's words.
func (f *fixture) injectSearchByName() {
	f.world.Searches = map[string][]*servicetest.Playlist{}
	nameWords := map[*servicetest.Playlist]string{}
	for _, playlist := range f.world.Playlists {
		nameWords[playlist] = names.NormalizeWords(playlist.Name)
	}
	f.service.Inject("search", 0, 1e9, func(w http.ResponseWriter, request *http.Request, service http.Handler) {
		keyword := strings.ToLower(request.FormValue("q"))
		words := names.NormalizeWords(keyword)
		isMismatch := func(p *servicetest.Playlist) bool { return !names.ContainsPhrase(nameWords[p], words) }
		f.world.Searches[keyword] = slices.DeleteFunc(slices.Clone(f.world.Playlists), isMismatch)
		service.ServeHTTP(w, request)
	})
}

func (f *fixture) addNamedPlaylists(artist string, count int, name string) {
	for _, playlist := range f.addPlaylists(artist, count) {
		playlist.Name = name
	}
}

func TestDiscoveryLearnsKeywordsButNoSongAlbumOrYear(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addNamedPlaylists("Bo", 60, "Rap")
		f.addNamedPlaylists("Ada", 4, "Country, honkytonk, 1994, 90s, nineties, tune, record")
		f.addNamedPlaylists("Ada", 20, "Honkytonk")
		f.injectSearchByName()
		query := newDiscoveryQuery("Ada")
		summary := f.runCrawl(query)
		if count := f.countUsablePlaylists(query); count != 24 || summary.Fetched != 24+crawl.MinKeywordTrials {
			t.Errorf("%d usable playlists of %d fetched, expected 24 of 54", count, summary.Fetched)
		}
		for _, excluded := range []string{"1994", "90s", "nineties", "tune", "record"} {
			f.assertRequestCount(excluded, 0)
		}

		f.advanceClock(time.Hour)
		f.runCrawl(query)
		f.assertRequestCount("", 0)
		f.advanceClock(day)
		f.runCrawl(query)
		f.assertRequestCount("q=honkytonk", 3)
		f.assertRequestCount("q=rap", 0)
		f.assertRequestCount("q=jazz", 0)
	})
}

func TestDiscoveryRetriesAbandonedKeywordsAfterAMonth(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 1, "ada")
		f.addPlaylists("Bo", 40, "rap")
		f.addPlaylists("Bo", 40, "jazz")
		query := newDiscoveryQuery("Ada")
		f.runCrawl(query)
		clear(f.world.Searches)
		f.addPlaylists("Ada", 5, "rap")
		f.addPlaylists("Ada", 7, "jazz")
		for _, step := range []struct{ days, expected int }{{29, 1}, {2, 13}} {
			f.advanceClock(time.Duration(step.days) * day)
			f.runCrawl(query)
			if count := f.countUsablePlaylists(query); count != step.expected {
				t.Errorf("after %d more days: %d usable playlists, expected %d", step.days, count, step.expected)
			}
		}
	})
}

func TestDiscoveryResumesAndKeepsToItsBudget(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 120, "rap")
		f.addPlaylists("Ada", 600, "country")
		f.addPlaylists("Ada", 600, "folk")
		query := newDiscoveryQuery("Ada")
		for err := scrape.ErrRequestLimit; err != nil; time.Sleep(time.Minute) {
			_, err = f.runLimitedCrawl(300, query)
			if err != nil && !errors.Is(err, scrape.ErrRequestLimit) {
				t.Fatal(err)
			}
		}
		// The seed keywords need 12 pages and 120 playlists for rap, and one page each for the other three.
		requests := slices.Sorted(slices.Values(f.service.Requests("/v1/")))
		if count, limit := len(requests), crawl.ExplorationBudget+135; count > limit || count < limit-5 {
			t.Errorf("%d requests, expected about %d", count, limit)
		}
		if distinct := slices.Compact(slices.Clone(requests)); len(distinct) != len(requests) {
			t.Errorf("%d requests were repeated", len(requests)-len(distinct))
		}
		f.assertStoredTrackCount(f.world.Playlists[119], 3)
	})
}

func TestDiscoveryStartsWithTheServiceGenre(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		addArtists(f, "Ada")
		f.world.Genres = map[string][]string{f.world.Artists[0].ID: {"zydeco"}}
		f.addPlaylists("Ada", 20, "zydeco")
		artist := newDiscoveryQuery("Ada").Artist
		artist.Filter.ID = f.world.Artists[0].ID
		if summary, _ := f.runLimitedCrawl(35, crawl.Discover(artist)); summary.Fetched < 15 {
			t.Errorf("%d playlists were fetched in 35 requests, expected at least 15", summary.Fetched)
		}
	})
}

// readFollowedPlaylists returns the playlists of mpd-followed.
func readFollowedPlaylists(t *testing.T) []*servicetest.Playlist {
	file, err := os.Open(testenv.GetDataPath(t, "playlists/mpd/mpd-followed.csv.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(text).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var world servicetest.World
	playlistsByID := map[string]*servicetest.Playlist{}
	for _, row := range rows[1:] {
		playlist := playlistsByID[row[0]]
		if playlist == nil {
			playlist = world.Add(nil)
			playlist.Name, playlistsByID[row[0]] = row[1], playlist
		}
		entry := servicetest.Entry{ID: fmt.Sprintf("%022s", row[3]), Title: row[4], Artists: row[5:6], Album: row[6]}
		playlist.Entries = append(playlist.Entries, entry)
	}
	return world.Playlists
}

// The mock service returns no genres or related artists here, which would make the task easier.
func TestDiscoveryOnRealPlaylists(t *testing.T) {
	playlists := readFollowedPlaylists(t)
	for _, service := range []string{"spotify", "deezer"} {
		total := 0
		for _, name := range []string{"Luke Bryan", "Metallica", "The Beatles", "J Balvin", "Taylor Swift"} {
			runWithFixture(t, func(t *testing.T, f *fixture) {
				f.world.Playlists = playlists
				if service == "deezer" {
					f.switchToDeezer()
				}
				f.injectSearchByName()
				query := newDiscoveryQuery(name)
				if _, err := f.runLimitedCrawl(400, query); !errors.Is(err, scrape.ErrRequestLimit) {
					t.Fatalf("error %v, expected ErrRequestLimit", err)
				}
				count := f.countUsablePlaylists(query)
				t.Logf("%s on %s: %d usable playlists", name, service, count)
				total += count
			})
		}
		if total < 150 {
			t.Errorf("%d usable playlists in total on %s, expected at least 150", total, service)
		}
	}
}

// switchToDeezer replaces the crawler's source with the Deezer client on a mock service.
func (f *fixture) switchToDeezer() {
	service := servicetest.NewDeezer(f.t, f.world)
	client, err := deezer.New(service.URL, f.network)
	f.requireNoError(err)
	f.crawler.Source, f.service.Server = client, service.Server
}

func TestWindowExpiresTheLastPlaylistOfAKeyword(t *testing.T) {
	runWithFixture(t, func(_ *testing.T, f *fixture) {
		playlists := append(f.addPlaylists("Ada", 1, "ada"), f.addPlaylists("Ada", 1, "jazz")...)
		query := newDiscoveryQuery("Ada")
		f.runCrawl(query)
		delete(f.world.Searches, "jazz")
		for range 2 { // The keyword yields nothing now, so its search is not repeated.
			f.advanceClock(day)
			f.runCrawl(query)
		}
		f.assertStatuses(query, playlists, store.Current, store.Current)
		f.advanceClock(29 * day)
		_, _ = f.runLimitedCrawl(8, query)
		f.assertStatuses(query, playlists, store.Current, store.Expired)
	})
}

func TestCrawlRenewsTheDiscoveryForPurge(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 3, "jazz")
		query := newDiscoveryQuery("Ada")
		f.runCrawl(query)
		paths, _ := filepath.Glob(filepath.Join(f.crawler.Store.Folder, "discovery", "*.json"))
		cutoff := time.Now().Add(time.Hour)
		f.requireNoError(os.Chtimes(paths[0], time.Now(), time.Now()))
		f.advanceClock(day)
		f.runCrawl(query)
		_, err := f.crawler.Store.Purge(f.ctx, cutoff)
		f.requireNoError(err)
		if count := f.countUsablePlaylists(query); count != 3 {
			t.Errorf("%d usable playlists after the purge, expected 3", count)
		}
	})
}
