package crawl

import (
	"context"
	"slices"
	"time"

	"github.com/playmine/playmine/scrape/store"
)

const (
	// maxRoundAge is the age at which a search is listed again although the crawl's round is incomplete. Listing
	// renews [store.SearchResult.Seen], so a purge of data older than 30 days keeps the playlists of a long round.
	maxRoundAge = 20 * day
	// minRewindGrowth is the factor by which a search's position must grow between two such restarts. It guarantees
	// that the round ends even if most playlists change in the meantime.
	minRewindGrowth = 1.1
)

// runRounds finishes the incomplete round, if there is one, and then runs a round of the stale searches.
func (s *session) runRounds(ctx context.Context) error {
	isResuming := slices.ContainsFunc(s.searches, (*searchState).isInterrupted) ||
		slices.ContainsFunc(s.discoveries, (*discovery).isInterrupted)
	if isResuming {
		s.restartOldSearches()
		if err := s.runRound(ctx); err != nil {
			return err
		}
	}
	s.restartStaleSearches(isResuming)
	return s.runRound(ctx)
}

// runRound advances all searches to their ends, and then verifies the playlists that they no longer list.
func (s *session) runRound(ctx context.Context) error {
	if err := s.runSteps(ctx); err != nil || s.summary.IsCircuitOpen {
		return err
	}
	for _, discovery := range s.discoveries {
		discovery.updateProductivity()
	}
	for _, search := range s.searches {
		if err := search.finishRound(s.crawler.Store); err != nil {
			return err
		}
	}
	s.summary.IsRoundComplete = true
	return s.verifyUnlistedPlaylists(ctx)
}

// restartOldSearches restarts the searches whose rounds are older than maxRoundAge.
func (s *session) restartOldSearches() {
	for _, search := range s.searches {
		record, position := search.record, search.position
		switch {
		case !search.isStored || !search.isMaintained() || !isExpired(record.Started, maxRoundAge):
		case !record.Finished.IsZero():
			s.restartSearch(search)
		case float64(position) > minRewindGrowth*float64(record.RewindPosition):
			s.restartSearch(search)
			record.RewindPosition = position
		}
	}
}

// restartStaleSearches starts a new round of each search, and a new exploration of each discovery, that is due.
func (s *session) restartStaleSearches(isResuming bool) {
	// A service that returns nothing at all, as Deezer does in some countries, is queried again by every crawl.
	isAllEmpty := !isResuming &&
		!slices.ContainsFunc(s.searches, func(search *searchState) bool { return len(search.record.Results) > 0 })
	for _, search := range s.searches {
		record := search.record
		if !search.isStored || search.isRestarted || record.Finished.IsZero() {
			continue
		}
		// A link or the user's own list costs few requests, and users expect their edits to appear at once.
		isStale := isAllEmpty || isExpired(record.Started, s.crawler.Refresh) ||
			search.query.kind != keywordKind && !isResuming
		isRetryDue := search.isAbandonedSeed() && isExpired(record.Finished, NegativeCacheTTL)
		search.isFresh = !isStale
		if isStale && (search.isMaintained() || isRetryDue || isAllEmpty) {
			s.restartSearch(search)
		}
	}
	for _, discovery := range s.discoveries {
		if !discovery.isExploring() && (isAllEmpty || isExpired(discovery.record.Finished, NegativeCacheTTL)) {
			discovery.restartExploration()
		}
	}
}

// restartSearch starts a new round of search. It deletes the results whose playlists are not stored.
func (s *session) restartSearch(search *searchState) {
	record := search.record
	record.Results = slices.DeleteFunc(record.Results, func(result *store.SearchResult) bool {
		return s.digests[result.ID] == nil
	})
	record.Round++
	record.Started, record.Finished = getCurrentTime(), time.Time{}
	record.Offset, record.Paged, record.RewindPosition = 0, false, 0
	search.indexResults()
	search.isRestarted, search.isDirty, search.isFresh = true, true, false
}

// verifyUnlistedPlaylists requests, once, each stored playlist that the keyword searches have stopped listing. A
// deleted playlist just disappears from the results, and would otherwise stay in the analysis for the whole window.
func (s *session) verifyUnlistedPlaylists(ctx context.Context) error {
	isListed := map[string]bool{}
	for _, search := range s.searches {
		for _, result := range search.listed {
			isListed[result.ID] = isListed[result.ID] || search.isMaintained()
		}
	}
	for _, search := range s.searches {
		for _, result := range search.record.Results {
			if isListed[result.ID] || !s.needsVerification(search, result) {
				continue
			}
			if s.crawler.MaxPlaylists > 0 && s.summary.Fetched >= s.crawler.MaxPlaylists {
				return nil
			}
			// Without a snapshot id, the playlist is requested even if it seems to be unchanged.
			probe := &store.SearchResult{ID: result.ID, Name: result.Name}
			if _, err := s.updateOnce(ctx, search, probe); err != nil {
				return err
			}
			result.Verified, search.isDirty = !probe.Failed, true
		}
	}
	return nil
}

func (s *session) needsVerification(search *searchState, result *store.SearchResult) bool {
	digest := s.digests[result.ID]
	return search.query.kind == keywordKind && search.record.IsUnlisted(result) && !result.Verified &&
		digest != nil && (len(search.artists) == 0 || digest.containsAnyArtist(search.artists)) &&
		!isExpired(result.Listed, NegativeCacheTTL)
}
