package dataset

import (
	"context"
	"time"

	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/demo"
)

// prepareScrape connects to the source and sets the request limit for playlists.
func (l *Loader) prepareScrape() error {
	// A tenth of the limit is reserved for audio features, which would otherwise wait for the last playlist.
	limit := l.settings.MaxRequests
	if l.settings.FeatureSource != "none" {
		limit -= limit / 10
	}
	l.network.RequestCounter.SetLimit(limit)
	return l.connectService(l.source)
}

// runCrawl fills the store from the queries of targets. A failure that leaves the store usable is part of the result.
func (l *Loader) runCrawl(ctx context.Context, targets []scrapeTarget) (crawlResult, error) {
	if err := l.refreshAlbums(ctx, targets); err != nil {
		return crawlResult{}, err
	}
	update, finish := l.logger.StartProgress("Fetching playlists")
	crawler := crawl.Crawler{Store: l.store, Source: l.client, Progress: update}
	if l.source != demo.Service {
		crawler.Refresh = time.Duration(l.settings.Refresh) * time.Hour
		crawler.MaxPlaylists = l.settings.MaxPlaylists
		for _, text := range l.settings.ExcludePlaylist {
			crawler.Exclude = append(crawler.Exclude, parsePlaylistID(text))
		}
	}
	var queries []crawl.Query
	for _, target := range targets {
		queries = append(queries, target.queries...)
	}
	summary, err := crawler.Run(ctx, queries)
	finish()
	if l.source != demo.Service && ctx.Err() == nil {
		l.logCrawlSummary(&summary)
	}
	return l.classifyCrawlResult(&summary, err)
}

// isDemoStored reports whether the store holds a finished scrape of the demo.
func (l *Loader) isDemoStored() bool {
	search, err := l.store.LoadSearch(demoQuery.Key())
	return err == nil && !search.Finished.IsZero()
}
