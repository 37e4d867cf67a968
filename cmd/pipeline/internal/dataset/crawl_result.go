package dataset

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/httpclient"
	"github.com/playmine/playmine/scrape/spotify"
)

// crawlResult records what a crawl could not fetch.
type crawlResult struct {
	scrapeError   error          // See Dataset.ScrapeError.
	partialReason error          // See Dataset.PartialReason.
	skipped       map[string]int // Playlists and searches, by reason.
}

func (l *Loader) logCrawlSummary(summary *crawl.Summary) {
	if summary.Fetched+summary.Unchanged+summary.Refused > 0 {
		l.logger.Infof("Playlists from %s: %d fetched, %d unchanged, %d refused.",
			l.source, summary.Fetched, summary.Unchanged, summary.Refused)
	}
	unproductiveCount := 0
	for _, stats := range summary.Yields {
		switch {
		case stats.IsDiscovered && stats.ArtistPlaylists == 0:
			unproductiveCount++
		case stats.Query.Keyword() != "" && stats.Playlists > 0:
			l.logger.Infof("  %s", formatQueryStats(stats))
		}
	}
	if unproductiveCount > 0 {
		l.logger.Infof("  other keywords tried, which found no playlist with the artist: %d", unproductiveCount)
	}
	for _, failure := range summary.Failures {
		l.logger.Infof("Left for the next run: %v", failure)
	}
}

func formatQueryStats(stats crawl.QueryStats) string {
	text := fmt.Sprintf("%s: %d stored", stats.Query.Key(), stats.Playlists)
	if stats.Query.Artist != nil {
		text += fmt.Sprintf(", %d with the artist", stats.ArtistPlaylists)
	}
	switch {
	case stats.IsAbandoned:
		text += "; abandoned for its low yield (--keyword follows it to its end)"
	case stats.IsFresh:
		text += "; searched recently (--refresh 0 searches again)"
	}
	return text
}

// classifyCrawlResult separates the outcomes of a crawl that leave the store usable from fatal errors.
func (l *Loader) classifyCrawlResult(summary *crawl.Summary, err error) (crawlResult, error) {
	result := crawlResult{skipped: map[string]int{
		"refused playlist": summary.Refused, "unreadable playlist or search": len(summary.Failures),
	}}
	maps.DeleteFunc(result.skipped, func(_ string, count int) bool { return count == 0 })
	isEmpty := !slices.ContainsFunc(summary.Yields, func(stats crawl.QueryStats) bool { return stats.Playlists > 0 })
	switch {
	case errors.Is(err, scrape.ErrRequestLimit):
		result.partialReason = errors.New("the scrape stopped at its limit on requests, and the next one resumes there")
	case errors.Is(err, crawl.ErrPlaylistLimit):
		result.partialReason = errors.New(
			"the scrape stopped at its limit on playlists, and the next one resumes there",
		)
	case errors.Is(err, scrape.ErrQuota):
		result.scrapeError = fmt.Errorf("%w. The progress is saved, and a run after that time resumes there",
			unwrapServiceError(err))
	case errors.Is(err, scrape.ErrUnavailable):
		result.scrapeError = fmt.Errorf("%w. The progress is saved, and the next run resumes there", err)
	case err != nil:
		return result, l.addErrorHint(err)
	case summary.IsCircuitOpen || summary.Refused > 0 && isEmpty:
		result.scrapeError = l.newRefusalError(summary)
	case len(summary.Failures) > 0 && isEmpty:
		result.scrapeError = summary.Failures[0]
	default:
		l.warnOfIncompleteQueries(summary.Yields)
	}
	switch {
	case summary.IsRoundComplete && err != nil:
		l.logger.Infof("The scrape completed a round, and stopped in the next one: %v.", unwrapServiceError(err))
		result.partialReason = nil
	case result.partialReason != nil:
		l.logger.Infof("Note: %v.", result.partialReason)
	default:
		result.partialReason = result.scrapeError
	}
	return result, nil
}

// findPartialReason returns the [Dataset.PartialReason] of an offline command: a saved quota that has not ended, or
// a first round that is incomplete.
func (l *Loader) findPartialReason(selections []playlistSelection) (reason, err error) {
	quotas, err := httpclient.LoadQuotas(l.network.QuotaDirectory, l.source)
	switch {
	case len(quotas) > 0:
		return quotas[0], err
	case slices.ContainsFunc(selections, func(selection playlistSelection) bool { return selection.isFirstRound }):
		return errFirstRoundIncomplete, err
	}
	return nil, err
}

func (l *Loader) warnOfIncompleteQueries(queries []crawl.QueryStats) {
	for _, stats := range queries {
		switch {
		case stats.HasFailed:
			l.logger.Warnf("%s could not be followed to its end; the next run resumes it", stats.Query.Key())
		case stats.IsUnreadable:
			l.logger.Warnf(
				"%s could not be read from %s: it may be private or deleted (--refresh 0 asks again at once)",
				stats.Query.Key(),
				l.source,
			)
		}
	}
}

// unwrapServiceError removes the description of the request from err, since a quota does not depend on it.
func unwrapServiceError(err error) error {
	if quota, ok := errors.AsType[*scrape.QuotaError](err); ok {
		return quota
	}
	if serviceError, ok := errors.AsType[*httpclient.Error](err); ok {
		return serviceError
	}
	return err
}

// deezerCountryHint names a cause of empty search results that no setting can change.
const deezerCountryHint = "Deezer's catalog depends on your country, and is nearly empty where Deezer is not offered"

// SpotifyRefusalHint is the remedy for playlists that Spotify refuses to return.
const SpotifyRefusalHint = "Spotify keeps its own playlists from new apps, and lets some apps read only those that " +
	"their user owns: try --mine, --source deezer or --input"

// newRefusalError returns the error for a crawl in which the service refused every playlist.
func (l *Loader) newRefusalError(summary *crawl.Summary) error {
	cause := "the refusals are cached from an earlier run"
	if summary.Refusal != nil {
		cause = summary.Refusal.Error()
	}
	hint := "They may be private or deleted: try another --keyword or --playlist"
	if l.source == spotify.Service {
		hint = SpotifyRefusalHint
	}
	return fmt.Errorf("%s refuses the playlists (%s). %s", l.source, cause, hint)
}

// addErrorHint appends the remedy to an error with which the source denies all requests.
func (l *Loader) addErrorHint(err error) error {
	if l.source == spotify.Service {
		return AddSpotifyHint(err)
	}
	return err
}

// AddSpotifyHint appends the remedy to an error with which Spotify denies all requests.
func AddSpotifyHint(err error) error {
	const alternative = "--source deezer needs no account"
	switch {
	case errors.Is(err, spotify.ErrPremium):
		return fmt.Errorf("%w. The account that owns your Spotify app needs Premium; %s",
			unwrapServiceError(err), alternative)
	case httpclient.GetStatusCode(err) == http.StatusForbidden:
		return fmt.Errorf("%w. Add the account that logged in to the app's users, at "+
			"https://developer.spotify.com/dashboard; %s", err, alternative)
	}
	return err
}
