package crawl_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/httpclient"
	"github.com/playmine/playmine/scrape/store"
)

func TestRunRepeatsNoRequest(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 12, "rap", "pop", "rap")
		f.world.Playlists[0].Private = true
		f.runCrawl(rap)
		f.assertRequestCount("/playlists/", 12)

		f.advanceClock(time.Hour)
		f.runCrawl(crawl.Keyword(" RAP "), pop)
		f.assertRequestCount("/v1/", 2) // The two pages of pop.

		f.advanceClock(2 * day)
		f.world.Edit(
			func() { f.world.Playlists[5].Entries, f.world.Playlists[5].Edits = servicetest.Songs("Ada", 0, 9), 1 },
		)
		if summary := f.runCrawl(rap, pop); summary.Fetched != 1 || summary.Unchanged != 10 || summary.Refused != 1 {
			t.Errorf("unexpected summary %+v", summary)
		}
		f.assertRequestCount("/playlists/", 1)
		f.assertStoredTrackCount(f.world.Playlists[5], 9)

		f.advanceClock(crawl.NegativeCacheTTL)
		f.world.Edit(func() { f.world.Playlists[0].Private = false })
		f.runCrawl(rap)
		f.assertStoredTrackCount(f.world.Playlists[0], 3)
	})
}

func TestRunResumesAfterEveryRequest(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 12, "rap")
		long := f.world.Add(servicetest.Songs("Ada", 0, 230), "pop", "rap")
		linked := f.world.Add(servicetest.Songs("Ada", 0, 160))
		for limit, err := 1, scrape.ErrRequestLimit; err != nil; limit++ {
			if !errors.Is(err, scrape.ErrRequestLimit) || limit > 100 {
				t.Fatalf("request %d: %v", limit, err)
			}
			f.network.RequestCounter.SetLimit(limit)
			time.Sleep(time.Minute)
			_, err = f.crawler.Run(f.ctx, []crawl.Query{rap, pop, crawl.Link(linked.SpotifyID())})
			if stored, _ := f.crawler.Store.LoadPlaylist(long.SpotifyID()); stored.ID != "" {
				f.assertStoredTrackCount(long, 230)
			}
		}
		f.assertStoredTrackCount(long, 230)
		f.assertStoredTrackCount(linked, 160)
		f.assertRequestCount("/v1/", 3+12+4+3) // Search pages, short playlists, and the pages of the other two.
	})
}

func TestRunInterleavesKeywords(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 30, "rap")
		f.addPlaylists("Ada", 30, "pop")
		f.crawler.MaxPlaylists = 7
		for _, expected := range [][2]int{{4, 3}, {7, 7}, {11, 10}} {
			summary, err := f.crawler.Run(f.ctx, []crawl.Query{rap, pop})
			if stored := [2]int{
				summary.Yields[0].Playlists,
				summary.Yields[1].Playlists,
			}; !errors.Is(err, crawl.ErrPlaylistLimit) ||
				stored != expected {
				t.Errorf("stored %v, expected %v; %v", stored, expected, err)
			}
		}
	})
}

func TestConcurrentModificationRestartsPagination(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		p := f.world.Add(servicetest.Songs("Ada", 0, 180), "rap")
		f.service.Inject("offset=150", 0, 1, func(w http.ResponseWriter, request *http.Request, service http.Handler) {
			f.world.Edit(func() { p.Entries, p.Edits = p.Entries[5:], 1 })
			service.ServeHTTP(w, request)
		})
		f.runCrawl(rap)
		stored, err := f.crawler.Store.LoadPlaylist(p.SpotifyID())
		if err != nil || len(stored.Tracks) != 175 || stored.Tracks[0].Title != "Tune 5" {
			t.Errorf("%d tracks, %v", len(stored.Tracks), err)
		}
	})
}

func TestFailedPlaylistDoesNotStopTheCrawl(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		failing := f.world.Add(servicetest.Songs("Ada", 0, 120), "rap")
		f.addPlaylists("Ada", 3, "rap")
		f.service.Inject("offset=100", 0, 99, faultserver.Truncate)
		if summary := f.runCrawl(rap); summary.Fetched != 3 || len(summary.Failures) != 1 {
			t.Errorf("unexpected summary %+v", summary)
		}
		f.assertRequestCount("offset=100", httpclient.MaxAttempts)
		f.assertStoredTrackCount(failing, 0)

		f.advanceClock(time.Hour)
		f.runCrawl(rap)
		f.assertRequestCount("/v1/", 1)
		f.assertStoredTrackCount(failing, 120)
	})
}

func TestOutageStopsTheCrawl(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 40, "rap")
		f.service.Inject("/playlists/", 2, 999, faultserver.Respond(http.StatusServiceUnavailable, 0, ""))
		if _, err := f.crawler.Run(f.ctx, []crawl.Query{rap}); !errors.Is(err, scrape.ErrUnavailable) {
			t.Errorf("error %v, expected ErrUnavailable", err)
		}
		f.assertRequestCount("/playlists/", 2+5*httpclient.MaxAttempts)
		f.advanceClock(time.Hour)
		if summary := f.runCrawl(rap); summary.Fetched != 38 {
			t.Errorf("unexpected summary %+v", summary)
		}
	})
}

func TestUnreachableServiceStopsTheCrawlAtTheFirstSearch(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.service.Inject("search", 0, 999, faultserver.Drop)
		if _, err := f.crawler.Run(f.ctx, []crawl.Query{rap, pop}); !errors.Is(err, scrape.ErrUnavailable) {
			t.Errorf("error %v, expected ErrUnavailable", err)
		}
		f.assertRequestCount("search", httpclient.MaxAttempts)
	})
}

func TestOpenCircuitStopsKeywordsButNotMine(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.service.Mode = servicetest.OwnerOnly
		f.addPlaylists("Ada", 100, "rap")
		own := f.world.Add(servicetest.Songs("Ada", 0, 4))
		own.Own = true
		if summary := f.runCrawl(rap, crawl.Mine()); !summary.IsCircuitOpen || summary.Refused > 21 {
			t.Errorf("unexpected summary %+v", summary)
		}
		f.assertStoredTrackCount(own, 4)
	})
}

func TestEditorialPlaylistsStopBeingRequested(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 9, "rap")
		for _, p := range f.world.Playlists[:8] {
			p.Editorial = true
		}
		if summary := f.runCrawl(rap); summary.Refused != 8 || summary.Fetched != 1 {
			t.Errorf("unexpected summary %+v", summary)
		}
		f.assertRequestCount("/playlists/", 4)
	})
}

func TestCorruptFilesAreQuarantinedAndFetchedAgain(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 3, "rap")
		f.runCrawl(rap)
		for i, pattern := range []string{"playlists/*2.json", "searches/*.json"} {
			f.advanceClock(time.Minute)
			files, _ := filepath.Glob(filepath.Join(f.crawler.Store.Folder, pattern))
			f.requireNoError(os.Truncate(files[0], 90))
			f.runCrawl(rap)
			f.assertRequestCount("/v1/", 1)
			f.assertStoredTrackCount(f.world.Playlists[1], 3)
			if quarantined, _ := os.ReadDir(filepath.Join(f.crawler.Store.Folder, "damaged")); len(quarantined) != i+1 {
				t.Errorf("quarantined files: %v", quarantined)
			}
		}
	})
}

func TestMineFailsOnASourceWithoutLibrary(t *testing.T) {
	crawler := crawl.Crawler{Store: &store.Store{Folder: t.TempDir()}, Source: demo.NewSource(1)}
	if _, err := crawler.Run(t.Context(), []crawl.Query{crawl.Mine()}); !errors.Is(err, crawl.ErrNoLibrary) {
		t.Errorf("error %v, expected ErrNoLibrary", err)
	}
}

// withholdingSource lists two playlists. It denies one, and returns no entries for the other.
type withholdingSource struct{}

func (withholdingSource) Search(context.Context, string, int) (scrape.SearchPage, error) {
	return scrape.SearchPage{Playlists: []scrape.PlaylistRef{{ID: "denied"}, {ID: "withheld"}}}, nil
}

func (withholdingSource) Read(_ context.Context, playlist scrape.PlaylistRef, _ string) (scrape.Page, error) {
	if playlist.ID == "denied" {
		return scrape.Page{}, scrape.ErrDenied
	}
	return scrape.Page{Total: 2}, nil
}

func TestWithheldPlaylistIsRefusedAndNotStored(t *testing.T) {
	crawler := crawl.Crawler{Store: &store.Store{Folder: t.TempDir()}, Source: withholdingSource{}}
	summary, err := crawler.Run(t.Context(), []crawl.Query{rap})
	if err != nil || summary.Refused != 2 || crawler.Store.WasFilled() {
		t.Errorf("summary %+v and error %v, expected 2 refusals and an empty store", summary, err)
	}
}

func TestSearchQuotaDoesNotBlockLinks(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		linked := f.addPlaylists("Ada", 1)[0]
		f.service.Inject("search", 0, 1, faultserver.Respond(http.StatusTooManyRequests, 86400,
			`{"error":{"status":429,"reason":"QUOTA_EXCEEDED"}}`))
		summary, err := f.crawler.Run(
			f.ctx,
			[]crawl.Query{rap, newDiscoveryQuery("Ada"), crawl.Link(linked.SpotifyID())},
		)
		if !errors.Is(err, scrape.ErrQuota) || summary.IsRoundComplete {
			t.Errorf("summary %+v and error %v, expected an incomplete round and ErrQuota", summary, err)
		}
		f.assertStoredTrackCount(linked, 3)
		f.assertRequestCount("search", 1)
	})
}
