package crawl_test

import (
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/httpclient"
	"github.com/playmine/playmine/scrape/reccobeats"
)

func TestFeaturesFallBackAndMissesAreCached(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		entries := servicetest.Songs("Ada", 0, 45)
		songs := make([][]scrape.Track, len(entries))
		for i, entry := range entries {
			entry.Features = nil
			songs[i] = []scrape.Track{entry.Track}
		}
		entries[0].Features, entries[1].Features = nil, nil
		songs[1] = append(songs[1], songs[44][0]) // Only its second release has features.
		songs[2][0].ID = "relinked00000000000002" // Only its ISRC is known.
		songs = songs[:44]
		f.world.Add(entries)
		reccoBeats := servicetest.NewReccoBeats(t, f.world)
		lookups, err := reccobeats.Lookups(reccoBeats.URL, f.network)
		f.requireNoError(err)
		lookups = slices.Insert(lookups, 0, f.client.Lookup())

		for _, step := range []struct {
			name              string
			after             time.Duration
			isUnavailable     bool
			spotify, fallback int
		}{
			{"outage", 0, true, 1, 5 * httpclient.MaxAttempts},
			{"failure is not cached", time.Hour, false, 0, 4},
			{"miss is cached", day, false, 0, 0},
			{"cached miss expires", crawl.NegativeCacheTTL, false, 1, 2},
		} {
			f.advanceClock(step.after)
			reccoBeats.Reset()
			if step.isUnavailable {
				reccoBeats.Inject("", 0, 99, faultserver.Respond(http.StatusBadGateway, 0, ""))
			}
			failed, err := f.crawler.FetchFeatures(f.ctx, songs, lookups)
			f.requireNoError(err)
			f.assertRequestCount("audio-features", step.spotify)
			count := len(reccoBeats.Requests(""))
			if count != step.fallback ||
				!errors.Is(failed["spotify"], crawl.ErrNotAllowed) && step.spotify > 0 {
				t.Errorf("%s: %d requests to ReccoBeats, expected %d; %v", step.name, count, step.fallback, failed)
			}
		}

		tracks := slices.Concat(songs...)
		details, err := f.crawler.Store.LoadDetails(tracks)
		f.requireNoError(err)
		for i, track := range tracks {
			service := details[track.ID].Complete(&track, []string{"spotify", "reccobeats"})
			if (service == "reccobeats") != (i >= 2) {
				t.Errorf("%s has features from %q", track.Title, service)
			}
		}
	})
}

func TestFailedFeatureRequestAffectsOnlyItsTracks(t *testing.T) {
	runWithFixture(t, func(t *testing.T, f *fixture) {
		var songs [][]scrape.Track
		for _, entry := range f.world.Add(servicetest.Songs("Ada", 0, 9)).Entries {
			songs = append(songs, []scrape.Track{{ID: entry.ID}})
		}
		reccoBeats := servicetest.NewReccoBeats(t, f.world)
		lookups, err := reccobeats.Lookups(reccoBeats.URL, f.network)
		f.requireNoError(err)
		lookups[0].BatchSize = 1
		for _, test := range []struct {
			match                     string
			fault                     faultserver.Fault
			requestCount, storedCount int
		}{
			{"", faultserver.Drop, httpclient.MaxAttempts, 0},
			{"", faultserver.Respond(http.StatusBadRequest, 0, ""), 5, 0},
			{songs[0][0].ID, faultserver.Respond(http.StatusInternalServerError, 0, ""), httpclient.MaxAttempts + 8, 8},
		} {
			reccoBeats.Reset()
			reccoBeats.Inject(test.match, 0, 99, test.fault)
			failed, err := f.crawler.FetchFeatures(f.ctx, songs, lookups)
			f.requireNoError(err)
			details, err := f.crawler.Store.LoadDetails(slices.Concat(songs...))
			f.requireNoError(err)
			requestCount := len(reccoBeats.Requests(""))
			if requestCount != test.requestCount || len(details) != test.storedCount ||
				failed["reccobeats"] == nil {
				t.Errorf(
					"%d requests stored %d results, expected %d and %d; %v",
					requestCount,
					len(details),
					test.requestCount,
					test.storedCount,
					failed,
				)
			}
		}
	})
}
