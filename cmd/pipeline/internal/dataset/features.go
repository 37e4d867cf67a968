package dataset

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
	"github.com/playmine/playmine/scrape/reccobeats"
	"github.com/playmine/playmine/scrape/spotify"
	"github.com/playmine/playmine/scrape/store"
)

// listFeatureServices returns the services to query for audio features, in order.
// Deezer has no features, but returns missing release dates, and the ISRC that ReccoBeats needs.
func (l *Loader) listFeatureServices() []string {
	switch configured := l.settings.FeatureSource; {
	case configured == "none", configured == "" && l.source == FilesSource:
		return nil
	case l.source == demo.Service:
		return []string{demo.Service}
	case l.source == deezer.Service:
		return []string{deezer.Service, reccobeats.Service}
	case configured != "":
		return []string{configured}
	}
	return []string{spotify.Service, reccobeats.Service}
}

// HasFeatureServices reports whether [Loader.AttachFeatures] can modify a song.
func (l *Loader) HasFeatureServices() bool { return len(l.listFeatureServices()) > 0 }

// AttachFeatures sets the audio features of the songs that have none, from the store or, if the request is online,
// from a service. quotaError is set if a quota stopped the lookups; the songs are usable nonetheless.
func (l *Loader) AttachFeatures(
	ctx context.Context, corpus *scrape.Corpus, songs []*merge.Song,
) (quotaError, err error) {
	services := l.listFeatureServices()
	songs = slices.DeleteFunc(slices.Clone(songs), func(song *merge.Song) bool { return song.Features != nil })
	if len(services) == 0 || len(songs) == 0 {
		return nil, nil
	}
	releases := make([][]scrape.Track, len(songs))
	for i, song := range songs {
		for _, release := range song.Releases {
			track := corpus.Tracks[release.Track]
			track.ReleaseDate = cmp.Or(track.ReleaseDate, song.ReleaseDate) // A song with a date needs no date lookup.
			releases[i] = append(releases[i], track)
		}
	}
	if l.request.Online || l.source == demo.Service {
		quotaError, err = l.fetchFeatures(ctx, services, releases)
	}
	if err != nil {
		return nil, err
	}
	detailsByKey, err := l.store.LoadDetails(slices.Concat(releases...))
	for i, song := range songs {
		for _, release := range releases[i] {
			if details := detailsByKey[store.Key(&release)]; details != nil && song.Features == nil {
				song.FeatureSource = details.Complete(&song.Track, services)
			}
		}
	}
	return quotaError, err
}

// fetchFeatures stores the features of releases. The failure of one service is logged and is not an error.
func (l *Loader) fetchFeatures(
	ctx context.Context, services []string, releases [][]scrape.Track,
) (quotaError, err error) {
	lookups, err := l.createLookups(services)
	if err != nil {
		return nil, err
	}
	l.network.RequestCounter.SetLimit(l.settings.MaxRequests)
	update, finish := l.logger.StartProgress("Fetching audio features")
	crawler := crawl.Crawler{Store: l.store, Progress: update}
	failures, err := crawler.FetchFeatures(ctx, releases, lookups)
	finish()
	for _, service := range slices.Sorted(maps.Keys(failures)) {
		if errors.Is(failures[service], scrape.ErrQuota) {
			quotaError = cmp.Or(quotaError, failures[service])
		} else {
			l.logFeatureFailure(service, failures[service], len(services) == 1)
		}
	}
	if errors.Is(err, scrape.ErrRequestLimit) {
		l.logger.Infof("The request limit is reached, so the next run fetches the remaining audio features.")
		return quotaError, nil
	}
	return quotaError, l.addErrorHint(err)
}

// createLookups returns the feature lookups of services, and locks the store.
func (l *Loader) createLookups(services []string) (lookups []scrape.Lookup, err error) {
	for _, service := range services {
		if service == reccobeats.Service {
			serviceLookups, err := reccobeats.Lookups(l.settings.ReccoBeatsURL, l.network)
			if err != nil {
				return nil, err
			}
			lookups = append(lookups, serviceLookups...)
			continue
		}
		if err := l.connectService(service); err != nil {
			return nil, err
		}
		lookups = append(lookups, l.client.Lookup())
	}
	return lookups, l.lockStore()
}

// logFeatureFailure logs the first failure of each service.
func (l *Loader) logFeatureFailure(service string, failure error, isOnlyService bool) {
	switch {
	case l.warnedServices[service]:
	case !errors.Is(failure, crawl.ErrNotAllowed):
		l.logger.Warnf("%v; the next run retries", failure)
	case isOnlyService:
		l.logger.Warnf("Spotify gives this app no audio features: leave out --feature-source, or set it to reccobeats")
	default:
		l.logger.Debugf("Spotify gives this app no audio features, so they come from ReccoBeats")
	}
	l.warnedServices[service] = true
}
