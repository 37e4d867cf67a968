package crawl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/store"
)

// ErrNotAllowed means that a service denies a lookup to this user.
var ErrNotAllowed = errors.New("not allowed")

// FetchFeatures stores the audio features that songs lack. Each song is a list of its releases in order of
// preference. A release is looked up only if the earlier releases have no features, and with a lookup only if the
// earlier lookups missed.
//
// A failed request affects only its own tracks, until maxConsecutiveFailures of one service fail in a row.
// The result has the last error of each service, by name.
func (c *Crawler) FetchFeatures(
	ctx context.Context, songs [][]scrape.Track, lookups []scrape.Lookup,
) (map[string]error, error) {
	detailsByKey, err := c.Store.LoadDetails(slices.Concat(songs...))
	if err != nil {
		return nil, err
	}
	cache, err := c.Store.LoadLookupCache()
	if err != nil {
		return nil, err
	}
	fetcher := featureFetcher{
		crawler: c, detailsByKey: detailsByKey, cache: cache,
		lastErrors: map[string]error{}, consecutiveFailures: map[string]int{},
	}
	for _, lookup := range lookups {
		fetcher.services = append(fetcher.services, lookup.Service)
	}
	for len(songs) > 0 {
		releases := make([]scrape.Track, len(songs))
		for i, song := range songs {
			releases[i] = song[0]
		}
		for i := range lookups {
			if err := fetcher.fetchBatches(ctx, &lookups[i], releases); err != nil {
				return fetcher.lastErrors, err
			}
		}
		var remaining [][]scrape.Track
		for i, song := range songs {
			if !fetcher.completeTrack(&releases[i]) && len(song) > 1 {
				remaining = append(remaining, song[1:])
			}
		}
		songs = remaining
	}
	return fetcher.lastErrors, nil
}

// featureFetcher is the state of one call of [Crawler.FetchFeatures].
type featureFetcher struct {
	crawler             *Crawler
	detailsByKey        map[string]*store.Details
	cache               *store.LookupCache
	services            []string
	lastErrors          map[string]error // By service.
	consecutiveFailures map[string]int   // By service.
}

// completeTrack fills track from its stored details, and reports whether it then has features.
func (f *featureFetcher) completeTrack(track *scrape.Track) bool {
	if details := f.detailsByKey[store.Key(track)]; details != nil {
		details.Complete(track, f.services)
	}
	return track.Features != nil
}

// listDueKeys returns the keys of the releases that lack features and have no cached result of lookup, and the
// details to which each key's result belongs.
func (f *featureFetcher) listDueKeys(
	lookup *scrape.Lookup, releases []scrape.Track,
) (keys []string, recipients map[string][]*store.Details) {
	recipients = map[string][]*store.Details{}
	for i := range releases {
		track := &releases[i]
		if f.completeTrack(track) || lookup.Key(track) == "" {
			continue
		}
		key, details := lookup.Key(track), f.detailsByKey[store.Key(track)]
		if details == nil {
			details = &store.Details{Key: store.Key(track)}
			f.detailsByKey[details.Key] = details
		}
		if isExpired(details.GetRequestTime(lookup), NegativeCacheTTL) {
			if recipients[key] == nil {
				keys = append(keys, key)
			}
			recipients[key] = append(recipients[key], details)
		}
	}
	return keys, recipients
}

// fetchBatches sends lookup for the releases that are due, and stores the results.
func (f *featureFetcher) fetchBatches(ctx context.Context, lookup *scrape.Lookup, releases []scrape.Track) error {
	keys, recipients := f.listDueKeys(lookup, releases)
	for start := 0; start < len(keys); start += lookup.BatchSize {
		if !isExpired(f.cache.Refused[lookup.Service], NegativeCacheTTL) {
			f.lastErrors[lookup.Service] = ErrNotAllowed
			break
		}
		if f.consecutiveFailures[lookup.Service] >= maxConsecutiveFailures {
			break
		}
		if f.crawler.Progress != nil {
			f.crawler.Progress(int64(start), int64(len(keys)))
		}
		batch := keys[start:min(start+lookup.BatchSize, len(keys))]
		results, err := lookup.Fetch(ctx, batch)
		if err != nil {
			if err := f.recordFailure(lookup, err); err != nil {
				return err
			}
			continue
		}
		f.consecutiveFailures[lookup.Service] = 0
		for _, key := range batch {
			for _, details := range recipients[key] {
				details.Record(lookup, results[key], getCurrentTime())
				if err := f.crawler.Store.SaveDetails(details); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// recordFailure records err for the service of lookup, and returns it only if it is fatal.
func (f *featureFetcher) recordFailure(lookup *scrape.Lookup, err error) error {
	switch {
	case errors.Is(err, scrape.ErrDenied) && lookup.Restricted:
		f.lastErrors[lookup.Service], f.cache.Refused[lookup.Service] = ErrNotAllowed, getCurrentTime()
		return f.crawler.Store.SaveLookupCache(f.cache)
	case errors.Is(err, scrape.ErrQuota), errors.Is(err, scrape.ErrUnreachable):
		f.consecutiveFailures[lookup.Service] = maxConsecutiveFailures // Other tracks would fail in the same way.
	case errors.Is(err, scrape.ErrPermanent), errors.Is(err, scrape.ErrUnavailable):
		f.consecutiveFailures[lookup.Service]++
	default:
		return err
	}
	f.lastErrors[lookup.Service] = fmt.Errorf("audio features: %w", err)
	return nil
}
