package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/store"
)

// searchState is a search within one session. All queries with the same key share it.
type searchState struct {
	query  Query
	record *store.Search

	isRequired bool      // An explicit query asks for all results.
	arms       []*arm    // The discoveries' uses of this search.
	artists    []*Artist // The artists of those queries and discoveries.

	resultsByID map[string]*store.SearchResult
	listed      []*store.SearchResult // The results of the current round, by position.
	position    int                   // The number of elements of listed that have been visited.
	replayCount int                   // The number of elements of listed that earlier crawls fetched.
	visited     []*playlistDigest     // The stored playlists among the visited results.
	hitCounts   map[*Artist]int       // The number of elements of visited that hold each artist.

	isStored     bool // The store had the search when it was loaded.
	isDirty      bool // record has unsaved changes.
	isRestarted  bool // This session has started the current round.
	isFresh      bool
	hasFailed    bool
	isUnreadable bool
}

// openSearch returns the session's state for the search of query, and loads it on first use.
func (s *session) openSearch(query Query) (*searchState, error) {
	key := query.Key()
	index := slices.IndexFunc(s.searches, func(search *searchState) bool { return search.record.Query == key })
	if index < 0 {
		record, err := s.crawler.Store.LoadSearch(key)
		if err != nil {
			return nil, err
		}
		search := &searchState{query: query, record: record, isStored: record.Round > 0}
		if !search.isStored {
			record.Round, record.Started = 1, getCurrentTime()
		}
		search.indexResults()
		index, s.searches = len(s.searches), append(s.searches, search)
	}
	search := s.searches[index]
	if query.Artist != nil && !slices.Contains(search.artists, query.Artist) {
		search.artists = append(search.artists, query.Artist)
	}
	return search, nil
}

func (s *session) loadRequiredSearch(query Query) error {
	search, err := s.openSearch(query)
	if err == nil {
		search.isRequired = true
	}
	return err
}

// indexResults derives the in-memory state from the record, with no result visited.
func (s *searchState) indexResults() {
	s.resultsByID, s.hitCounts = map[string]*store.SearchResult{}, map[*Artist]int{}
	s.listed, s.visited, s.position = nil, nil, 0
	for _, result := range s.record.Results {
		s.resultsByID[result.ID] = result
		if result.Round == s.record.Round {
			s.listed = append(s.listed, result)
		}
	}
	slices.SortStableFunc(s.listed, func(a, b *store.SearchResult) int { return a.Position - b.Position })
	s.replayCount = len(s.listed)
}

func (s *searchState) hasQueuedResults() bool { return s.position < len(s.listed) }

func (s *searchState) isExhausted() bool { return s.record.Paged && !s.hasQueuedResults() }

// isInterrupted reports whether an earlier crawl left the round unfinished, and it is still needed.
func (s *searchState) isInterrupted() bool {
	return s.isStored && s.record.Finished.IsZero() && s.isMaintained()
}

// isScheduled reports whether the next result is needed regardless of any discovery's random choice.
func (s *searchState) isScheduled() bool {
	return s.isRequired || slices.ContainsFunc(s.arms, (*arm).isScheduled)
}

// isMaintained reports whether the search gets a new round whenever it is stale.
func (s *searchState) isMaintained() bool {
	return s.isRequired || slices.ContainsFunc(s.arms, (*arm).isMaintained)
}

func (s *searchState) isAbandonedSeed() bool {
	return slices.ContainsFunc(s.arms, func(a *arm) bool { return a.isSeed && a.isAbandoned() })
}

// finishRound marks the round as finished and saves it, unless it is so already, has failed or has no page yet.
func (s *searchState) finishRound(destination *store.Store) error {
	record := s.record
	if !record.Finished.IsZero() || s.hasFailed || record.Offset == 0 && !record.Paged {
		return nil
	}
	record.Finished = getCurrentTime()
	record.Completed, record.CompletedRound, s.isDirty = record.Finished, record.Round, true
	return s.saveIfDirty(destination)
}

// isEmptyProbe reports whether the search has no results and exists only because a discovery tried its keyword.
func (s *searchState) isEmptyProbe() bool {
	return !s.isStored && len(s.record.Results) == 0 && s.isDiscovered()
}

// isDiscovered reports whether the keyword is neither explicit nor a seed keyword.
func (s *searchState) isDiscovered() bool {
	return !s.isRequired && !slices.ContainsFunc(s.arms, func(a *arm) bool { return a.isSeed })
}

func (s *searchState) saveIfDirty(destination *store.Store) error {
	if !s.isDirty || s.isEmptyProbe() {
		return nil
	}
	s.isDirty = false
	return destination.SaveSearch(s.record)
}

func (s *searchState) buildStats() QueryStats {
	stats := QueryStats{
		Query: s.query, Playlists: len(s.visited),
		IsDiscovered: s.isDiscovered(),
		IsAbandoned: !s.isRequired && !s.isExhausted() &&
			!slices.ContainsFunc(s.arms, func(a *arm) bool { return !a.isAbandoned() }),
		IsFresh: s.isFresh, HasFailed: s.hasFailed, IsUnreadable: s.isUnreadable,
	}
	for _, digest := range s.visited {
		if digest.containsAnyArtist(s.artists) {
			stats.ArtistPlaylists++
		}
	}
	return stats
}

// replayVisits restores the position of search: it visits the leading results that are in scope and need no request.
func (s *session) replayVisits(search *searchState) {
	for search.hasQueuedResults() && (search.isRequired || slices.ContainsFunc(search.arms, (*arm).isInScope)) {
		result := search.listed[search.position]
		isCurrent := s.isVerified(result)
		if !isCurrent && (result.Due || result.Failed || !s.isRefusalCached(search, result.ID)) {
			return
		}
		if !isCurrent {
			s.countCachedRefusal(result.ID)
		}
		search.recordVisit(s.digests[result.ID])
	}
}

// recordVisit advances the position past a result. digest is nil if its playlist is not stored.
func (s *searchState) recordVisit(digest *playlistDigest) {
	s.position++
	if digest == nil {
		return
	}
	s.visited = append(s.visited, digest)
	for artist := range digest.songTitles {
		s.hitCounts[artist]++
	}
}

// fetchNextPage fetches the next page of search, and queues its results.
func (s *session) fetchNextPage(ctx context.Context, search *searchState) error {
	record := search.record
	s.requestCount++
	page, err := search.query.fetchPage(ctx, s.crawler.Source, record.Offset)
	quota, isQuota := errors.AsType[*scrape.QuotaError](err)
	isRejected := errors.Is(err, scrape.ErrNotFound) || errors.Is(err, scrape.ErrInvalidRequest)
	switch {
	case isRejected && (record.Offset > 0 || !search.isRequired && s.hasResponse):
		// The results end before their total, or the service rejects a keyword that a discovery chose.
		page = scrape.SearchPage{Total: record.Offset}
	case isQuota && quota.Endpoint != "":
		s.quotaErrors[search.query.kind] = err // The queued playlists use another endpoint.
		return nil
	case errors.Is(err, scrape.ErrUnavailable) && (s.hasResponse || !errors.Is(err, scrape.ErrUnreachable)):
		search.hasFailed = true
		return s.recordFailure(fmt.Errorf("search %q: %w", record.Query, err), true)
	case err != nil:
		return fmt.Errorf("search %q: %w", record.Query, err)
	case !search.query.IsLink():
		s.hasResponse, s.consecutiveFailures = true, 0
	}
	firstNew := len(search.listed)
	search.addPage(page)
	if err := s.loadDigests(ctx, search.listed[firstNew:]); err != nil {
		return err
	}
	for _, result := range search.listed[firstNew:] {
		if s.isUnchanged(result) {
			result.Due, result.Seen = false, getCurrentTime()
		}
	}
	isDue := func(result *store.SearchResult) bool { return result.Due }
	if record.Paged && !slices.ContainsFunc(search.listed[firstNew:], isDue) {
		return search.finishRound(s.crawler.Store)
	}
	return search.saveIfDirty(s.crawler.Store)
}

// addPage appends the results of page to the current round.
func (s *searchState) addPage(page scrape.SearchPage) {
	record := s.record
	for _, playlist := range page.Playlists {
		result := s.resultsByID[playlist.ID]
		if result == nil {
			result = &store.SearchResult{ID: playlist.ID}
			s.resultsByID[playlist.ID], record.Results = result, append(record.Results, result)
		}
		// A search index may lag behind the playlist, so the snapshot id is compared with the search's previous one.
		result.Due = result.Due || playlist.Snapshot == "" || playlist.Snapshot != result.Snapshot
		result.Name, result.Snapshot = playlist.Name, playlist.Snapshot
		result.Followers, result.EntryCount = playlist.Followers, playlist.EntryCount
		result.Listed, result.Verified = getCurrentTime(), false
		if result.Round != record.Round { // Pages overlap if the ranking changes between two requests.
			result.Round, result.Position = record.Round, s.getNextPosition()
			s.listed = append(s.listed, result)
		}
	}
	record.Paged = page.Next <= record.Offset
	record.Offset, record.Total = cmp.Or(page.Next, record.Offset+len(page.Playlists)), page.Total
	s.reopenRound()
}

// getNextPosition returns the position of the next result. It exceeds len(s.listed) after a purge.
func (s *searchState) getNextPosition() int {
	if len(s.listed) == 0 {
		return 0
	}
	return s.listed[len(s.listed)-1].Position + 1
}

// reopenRound marks the round as in progress, which it may not be if it had finished at a lower depth.
func (s *searchState) reopenRound() {
	s.record.Finished, s.isDirty = time.Time{}, true
}
