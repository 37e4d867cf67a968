package crawl_test

import (
	"errors"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/store"
)

func TestUnlistedPlaylistsAreVerifiedOnceAndExpire(t *testing.T) {
	runWithFixture(t, func(_ *testing.T, f *fixture) {
		playlists := f.addPlaylists("Ada", 3, "rap")
		f.runCrawl(rap)
		f.world.Edit(func() { f.world.Searches["rap"], playlists[2].Private = playlists[:1], true })
		for _, expectedRequests := range []int{2, 0} {
			f.advanceClock(day)
			f.runCrawl(rap)
			f.assertRequestCount("/playlists/", expectedRequests)
		}
		f.advanceClock(100 * day) // The window ends at the latest round, and not at the current time.
		f.assertStatuses(rap, playlists, store.Current, store.Current, store.Missing)
		f.runCrawl(rap)
		f.assertStatuses(rap, playlists, store.Current, store.Expired, store.Missing)

		f.world.Edit(func() { f.world.Searches["rap"], playlists[2].Private = playlists, false })
		f.advanceClock(day)
		f.runCrawl(rap)
		f.assertStatuses(rap, playlists, store.Current, store.Current, store.Current)
	})
}

func TestOnlyACompleteListingRemovesOwnPlaylists(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		playlists := f.addPlaylists("Ada", 52)
		for _, playlist := range playlists {
			playlist.Own = true
		}
		f.runCrawl(crawl.Mine())
		f.world.Edit(func() { playlists[50].Own = false })
		if _, err := f.runLimitedCrawl(1, crawl.Mine()); !errors.Is(err, scrape.ErrRequestLimit) {
			t.Fatalf("error %v, expected ErrRequestLimit", err)
		}
		f.assertStatuses(crawl.Mine(), playlists[50:], store.Current, store.Current)
		f.runCrawl(crawl.Mine())
		f.assertStatuses(crawl.Mine(), playlists[50:], store.Removed, store.Current)
	})
}

func TestLimitedCrawlsKeepCompletingRounds(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		f.addPlaylists("Ada", 40, "rap", "pop")
		completedCount := 0
		for range 20 {
			summary, _ := f.runLimitedCrawl(5, rap, pop)
			if summary.IsRoundComplete {
				completedCount++
			}
			f.advanceClock(day)
		}
		// The first round needs 48 requests, and each later round needs 8.
		if completedCount < 6 || completedCount > 8 {
			t.Errorf("%d rounds were completed in 100 requests, expected 6 to 8", completedCount)
		}
	})
}

func TestLongFirstRoundConvergesDespitePurges(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		playlists := append(f.addPlaylists("Ada", 200, "rap"), f.addPlaylists("Ada", 10, "pop")...)
		night := 0
		for ; night < 100; night++ {
			summary, _ := f.runLimitedCrawl(5, rap, pop)
			purged, err := f.crawler.Store.Purge(f.ctx, time.Now().Add(-30*day))
			if err != nil || purged.Playlists > 0 {
				t.Fatalf("night %d: purged %+v; error: %v", night, purged, err)
			}
			if summary.IsRoundComplete {
				break
			}
			f.advanceClock(day)
		}
		if ids, _ := f.crawler.Store.PlaylistIDs(); len(ids) != len(playlists) || night < 40 || night > 60 {
			t.Errorf("%d of %d playlists are stored after %d nights", len(ids), len(playlists), night)
		}
	})
}

func TestPurgeKeepsPlaylistsFoundUnchanged(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		playlists := f.addPlaylists("Ada", 4, "rap")
		f.runCrawl(rap)
		f.advanceClock(40 * day)
		f.world.Edit(
			func() { f.world.Searches["rap"] = []*servicetest.Playlist{playlists[0], playlists[1], playlists[2]} },
		)
		f.runCrawl(rap)
		purged, err := f.crawler.Store.Purge(f.ctx, time.Now().Add(-30*day))
		if err != nil || purged.Playlists != 1 {
			t.Errorf("purged %+v, expected 1 playlist; error: %v", purged, err)
		}
		f.assertStoredTrackCount(playlists[3], 0)
		f.advanceClock(time.Hour)
		f.runCrawl(rap)
		f.assertRequestCount("", 0)
	})
}
