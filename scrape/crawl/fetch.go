package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/store"
)

// The circuit breaker thresholds, at which the cause is taken to be the service and not the playlists.
const (
	maxConsecutiveRefusals = 20
	maxConsecutiveFailures = 5
)

// maxPaginationAttempts bounds how often a playlist that is edited during pagination is read from its first page.
const maxPaginationAttempts = 3

var errConcurrentModification = fmt.Errorf(
	"snapshot id or total changed during pagination in %d attempts", maxPaginationAttempts)

// visitNextResult brings the stored copy of the next result of search up to date.
func (s *session) visitNextResult(ctx context.Context, search *searchState) error {
	result := search.listed[search.position]
	wasVerified := s.isVerified(result)
	if wasVerified && search.position < search.replayCount {
		search.recordVisit(s.digests[result.ID]) // An earlier crawl has verified it in this round.
		return nil
	}
	if result.Due {
		search.reopenRound()
	}
	isCurrent, err := s.updateOnce(ctx, search, result)
	if err != nil {
		return err
	}
	switch {
	case isCurrent && wasVerified: // fetchNextPage has saved it as seen.
	case isCurrent:
		result.Seen, result.Failed = getCurrentTime(), false
	case s.digests[result.ID] != nil:
		result.Snapshot = "" // The next round must not take the old copy to be up to date.
	}
	result.Due, search.isDirty = false, search.isDirty || !wasVerified
	search.isUnreadable = search.query.IsLink() && !isCurrent && !slices.Contains(s.crawler.Exclude, result.ID)
	search.recordVisit(s.digests[result.ID])
	return nil
}

// isVerified reports whether the stored playlist of result was found to be up to date in the current round.
func (s *session) isVerified(result *store.SearchResult) bool {
	return s.digests[result.ID] != nil && !result.Due && !result.Failed && !s.isMissing(result.ID)
}

// isUnchanged reports whether the snapshot id in result shows that the stored playlist is up to date.
func (s *session) isUnchanged(result *store.SearchResult) bool {
	digest := s.digests[result.ID]
	return digest != nil && result.Snapshot != "" && !s.isMissing(result.ID) &&
		(result.Snapshot == digest.snapshot || !result.Due && !result.Failed)
}

func (s *session) isMissing(id string) bool { return !s.cache.Missing[id].IsZero() }

// isRefusalCached reports whether the playlist with this id was refused too recently to be requested again.
// A link, or a stored playlist that is listed although it was missing, is retried in every round.
func (s *session) isRefusalCached(search *searchState, id string) bool {
	lifetime := NegativeCacheTTL
	if search.query.IsLink() || s.isMissing(id) {
		lifetime = s.crawler.Refresh
	}
	return !isExpired(s.cache.Refused[id], lifetime)
}

func (s *session) countCachedRefusal(id string) {
	if _, isHandled := s.isCurrent[id]; !isHandled {
		s.isCurrent[id] = false
		s.summary.Refused++
	}
}

// updateOnce calls update unless this session has handled the playlist, and no search has shown a change since.
func (s *session) updateOnce(ctx context.Context, search *searchState, result *store.SearchResult) (bool, error) {
	isCurrent, isHandled := s.isCurrent[result.ID]
	isChanged := isCurrent && search.isRestarted && result.Snapshot != "" && !s.isUnchanged(result)
	if isHandled && !isChanged {
		return isCurrent, nil
	}
	isCurrent, err := s.updatePlaylist(ctx, search, result)
	if err == nil {
		s.isCurrent[result.ID] = isCurrent
	}
	return isCurrent, err
}

// updatePlaylist fetches the playlist of result if necessary, and reports whether its stored copy is then up to date.
func (s *session) updatePlaylist(ctx context.Context, search *searchState, result *store.SearchResult) (bool, error) {
	switch {
	case s.isUnchanged(result):
		s.summary.Unchanged++
		return true, nil
	case slices.Contains(s.crawler.Exclude, result.ID):
		return false, nil
	case s.isRefusalCached(search, result.ID):
		s.summary.Refused++
		return false, nil
	}
	playlist, err := s.fetchPlaylist(ctx, search, result)
	if err != nil {
		return false, s.handleFetchError(search, result, err)
	}
	s.hasResponse, s.consecutiveRefusals, s.consecutiveFailures = true, 0, 0
	if _, wasRefused := s.cache.Refused[result.ID]; wasRefused || s.isMissing(result.ID) {
		delete(s.cache.Refused, result.ID)
		delete(s.cache.Missing, result.ID)
		if err := s.crawler.Store.SaveLookupCache(s.cache); err != nil {
			return false, err
		}
	}
	if playlist == nil {
		s.summary.Unchanged++
		return true, nil
	}
	s.summary.Fetched++
	playlist.IndexTracks()
	s.addDigest(playlist)
	return true, s.crawler.Store.SavePlaylist(playlist)
}

// handleFetchError records a refusal or a failure of one playlist, and returns the error if it ends the crawl.
func (s *session) handleFetchError(search *searchState, result *store.SearchResult, err error) error {
	switch {
	case errors.Is(err, scrape.ErrNotFound), errors.Is(err, scrape.ErrDenied):
		result.Failed = false
		return s.recordRefusal(search, result.ID, err)
	case errors.Is(err, scrape.ErrPermanent), errors.Is(err, scrape.ErrUnavailable),
		errors.Is(err, errConcurrentModification):
		// A playlist that failed in an earlier crawl too says nothing about the service, unless it is a link: then
		// there may be no search that could show an outage.
		countsTowardLimit := !result.Failed || search.query.IsLink()
		result.Failed, search.isDirty = true, true
		return s.recordFailure(fmt.Errorf("playlist %s: %w", result.ID, err), countsTowardLimit)
	}
	return err
}

func (s *session) recordRefusal(search *searchState, id string, refusal error) error {
	s.hasResponse, s.summary.Refusal = true, refusal
	s.summary.Refused++
	_, wasRefused := s.cache.Refused[id]
	if errors.Is(refusal, scrape.ErrDenied) && search.query.kind == keywordKind && !wasRefused {
		s.consecutiveRefusals++
		s.summary.IsCircuitOpen = s.consecutiveRefusals >= maxConsecutiveRefusals
	}
	s.cache.Refused[id] = getCurrentTime()
	if errors.Is(refusal, scrape.ErrNotFound) && s.digests[id] != nil {
		s.cache.Missing[id] = getCurrentTime()
	}
	return s.crawler.Store.SaveLookupCache(s.cache)
}

// recordFailure adds failure to the summary, and returns it if the service appears to be down.
func (s *session) recordFailure(failure error, countsTowardLimit bool) error {
	s.summary.Failures = append(s.summary.Failures, failure)
	if countsTowardLimit {
		s.consecutiveFailures++
	}
	if s.consecutiveFailures >= maxConsecutiveFailures {
		return failure
	}
	return nil
}

// fetchPlaylist returns the complete playlist of result, or nil if its first page shows that the stored copy is up
// to date. If a request fails, it saves the pages read so far for the next crawl.
func (s *session) fetchPlaylist(
	ctx context.Context, search *searchState, result *store.SearchResult,
) (*store.Playlist, error) {
	playlist, err := s.crawler.Store.LoadUnfinished(result.ID)
	if err != nil {
		return nil, err
	}
	if playlist.Fetched.Before(search.record.Started) && playlist.Snapshot != result.Snapshot {
		playlist = store.Playlist{}
	}
	reference := scrape.PlaylistRef{
		ID: result.ID, Name: result.Name, Snapshot: result.Snapshot, EntryCount: result.EntryCount,
	}
	stored := s.digests[result.ID]
	for attemptCount := 0; attemptCount < maxPaginationAttempts; {
		s.requestCount++
		page, err := s.crawler.Source.Read(ctx, reference, playlist.Next)
		switch {
		case err != nil && playlist.Next != "":
			return nil, cmp.Or(s.crawler.Store.SavePlaylist(&playlist), err)
		case err != nil:
			return nil, err
		case playlist.Next == "" && stored != nil && page.Snapshot != "" && page.Snapshot == stored.snapshot:
			return nil, nil
		case len(playlist.Tracks) > 0 &&
			(page.Total != playlist.Total || cmp.Or(page.Snapshot, playlist.Snapshot) != playlist.Snapshot):
			playlist, reference.Snapshot = store.Playlist{}, ""
			attemptCount++
			continue
		}
		playlist.ID, playlist.Name = result.ID, cmp.Or(playlist.Name, page.Name, reference.Name)
		playlist.Snapshot = cmp.Or(page.Snapshot, playlist.Snapshot, reference.Snapshot)
		playlist.Total, playlist.Next, playlist.Fetched = page.Total, page.Next, getCurrentTime()
		playlist.Append(page.Listing)
		if playlist.Next == "" {
			playlist.Followers = cmp.Or(playlist.Followers, result.Followers)
			return &playlist, checkEntriesPresent(&playlist)
		}
	}
	return nil, errConcurrentModification
}

// checkEntriesPresent returns a refusal if the service reported entries for playlist but returned none.
func checkEntriesPresent(playlist *store.Playlist) error {
	if playlist.Total > 0 && len(playlist.Tracks)+len(playlist.FirstArtists) == 0 && len(playlist.Skipped) == 0 {
		return fmt.Errorf("%w: playlist %s has a total of %d entries, but the response lists none",
			scrape.ErrDenied, playlist.ID, playlist.Total)
	}
	return nil
}
