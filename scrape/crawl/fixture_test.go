package crawl_test

import (
	"context"
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/httpclient"
	"github.com/playmine/playmine/scrape/spotify"
	"github.com/playmine/playmine/scrape/store"
)

const day = 24 * time.Hour

var rap, pop = crawl.Keyword("rap"), crawl.Keyword("pop")

// fixture is a crawler with its own store, and the real Spotify client on an in-memory mock service.
type fixture struct {
	t       *testing.T
	ctx     context.Context
	world   *servicetest.World
	service *servicetest.Spotify
	network scrape.Network
	client  *spotify.Client
	crawler crawl.Crawler
}

// runWithFixture runs test on the fake clock of a synctest bubble.
func runWithFixture(t *testing.T, test func(*testing.T, *fixture)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t, world: &servicetest.World{InMemory: true}}
		f.ctx = httpclient.WithTransport(t.Context(), f.world)
		f.network = scrape.Network{Rate: 1e5, RequestCounter: new(scrape.RequestCounter)}
		f.service = servicetest.NewSpotify(t, f.world, servicetest.December)
		credentials := spotify.Credentials{ID: servicetest.ClientID, RefreshToken: servicetest.RefreshToken}
		login, err := spotify.NewLogin(f.service.URL, credentials, scrape.Network{Rate: 1e5})
		f.requireNoError(err)
		f.client, err = spotify.New(f.service.URL+"/v1/", login, f.network)
		f.requireNoError(err)
		destination := &store.Store{Folder: testenv.CreateMemoryDirectory(t)}
		f.crawler = crawl.Crawler{Store: destination, Source: f.client, Refresh: 20 * time.Hour}
		unlock, err := f.crawler.Store.Lock()
		f.requireNoError(err)
		defer unlock()
		test(t, f)
	})
}

func (f *fixture) requireNoError(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

// addPlaylists adds count playlists with three songs by artist to the results of keywords.
func (f *fixture) addPlaylists(artist string, count int, keywords ...string) (playlists []*servicetest.Playlist) {
	f.world.Edit(func() {
		for i := range count {
			playlists = append(playlists, f.world.Add(servicetest.Songs(artist, i, 3), keywords...))
		}
	})
	return playlists
}

func (f *fixture) runCrawl(queries ...crawl.Query) crawl.Summary {
	f.t.Helper()
	summary, err := f.crawler.Run(f.ctx, queries)
	f.requireNoError(err)
	return summary
}

// runLimitedCrawl runs a crawl that may send at most limit requests.
func (f *fixture) runLimitedCrawl(limit int, queries ...crawl.Query) (crawl.Summary, error) {
	f.network.RequestCounter.SetLimit(f.network.RequestCounter.Counts()[spotify.Service] + limit)
	defer f.network.RequestCounter.SetLimit(0)
	return f.crawler.Run(f.ctx, queries)
}

// advanceClock sleeps for duration, and clears the service's request log and faults.
func (f *fixture) advanceClock(duration time.Duration) {
	time.Sleep(duration)
	f.service.Reset()
}

func (f *fixture) assertRequestCount(substring string, expected int) {
	f.t.Helper()
	if requests := f.service.Requests(substring); len(requests) != expected {
		f.t.Errorf("%d requests for %q, expected %d: %.70q", len(requests), substring, expected, requests)
	}
}

func (f *fixture) assertStoredTrackCount(playlist *servicetest.Playlist, expected int) {
	f.t.Helper()
	stored, err := f.crawler.Store.LoadPlaylist(playlist.SpotifyID())
	if err != nil || len(stored.Tracks) != expected {
		f.t.Errorf("%s has %d stored tracks, expected %d; error: %v", playlist.Name, len(stored.Tracks), expected, err)
	}
}

// classifyResults returns the status of each stored playlist of query, in a window of 30 days.
func (f *fixture) classifyResults(query crawl.Query) map[string]store.Status {
	f.t.Helper()
	window, err := f.crawler.Store.NewWindow(30 * day)
	f.requireNoError(err)
	storedSearches, _, err := query.LoadSearches(f.crawler.Store)
	f.requireNoError(err)
	var searches []*store.Search
	for _, stored := range storedSearches {
		searches = append(searches, stored.Search)
	}
	return window.Classify(searches)
}

func (f *fixture) assertStatuses(query crawl.Query, playlists []*servicetest.Playlist, expected ...store.Status) {
	f.t.Helper()
	statuses := f.classifyResults(query)
	for i, playlist := range playlists {
		if actual := statuses[playlist.SpotifyID()]; actual != expected[i] {
			f.t.Errorf("%s has status %d, expected %d", playlist.Name, actual, expected[i])
		}
	}
}

// countUsablePlaylists counts the stored playlists of query, a result of crawl.Discover, that are usable.
func (f *fixture) countUsablePlaylists(query crawl.Query) (count int) {
	f.t.Helper()
	ids, artist := slices.Collect(maps.Keys(f.classifyResults(query))), query.Artist
	err := f.crawler.Store.Scan(f.ctx, ids, []store.ArtistFilter{artist.Filter}, func(playlist *store.Playlist) {
		titles := map[string]bool{}
		for _, track := range playlist.Tracks {
			if artist.Filter.Matches(&track) {
				titles[track.Title] = true
			}
		}
		if len(titles) >= artist.MinSongs {
			count++
		}
	})
	f.requireNoError(err)
	return count
}

func newDiscoveryQuery(name string) crawl.Query {
	filter := store.ArtistFilter{Name: func(credit string) bool { return credit == name }}
	return crawl.Discover(&crawl.Artist{Name: name, Filter: filter, MinSongs: 2})
}
