// Package crawl fills a store from a source incrementally.
//
// It persists each response before it sends the next request, so a crawl can stop at any point and the next crawl
// resumes there.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/store"
)

const (
	day = 24 * time.Hour

	// NegativeCacheTTL is how long a denied playlist, an empty lookup result or an abandoned keyword stays cached
	// before it is requested again.
	NegativeCacheTTL = 30 * day
	// maxClockSkew is how far a stored time may lie in the future before it is treated as expired.
	maxClockSkew = time.Hour
)

// ErrPlaylistLimit means that a crawl has fetched [Crawler.MaxPlaylists] playlists.
var ErrPlaylistLimit = errors.New("the limit on playlists is reached")

// Crawler fills Store from Source. The caller must hold the store's lock.
type Crawler struct {
	Store  *store.Store
	Source scrape.Source

	Refresh      time.Duration // The minimum time between the starts of two rounds of a search.
	MaxPlaylists int           // The maximum number of playlists to fetch; 0 means no limit.
	Exclude      []string      // The ids of playlists not to fetch.

	Progress func(done, total int64) // Counts playlists. It may be nil.
}

// Summary describes a crawl. It is valid even if the crawl returns an error.
type Summary struct {
	Fetched   int   // The playlists read from the source.
	Unchanged int   // The listed playlists whose stored copies were up to date.
	Refused   int   // The playlists denied or not found, including cached refusals.
	Refusal   error // The last refusal that the source returned, or nil.
	// IsCircuitOpen is set if keyword searches were stopped after too many consecutive refusals.
	IsCircuitOpen bool
	// IsRoundComplete is set if the crawl finished a round of all queries, even if it then stopped in the next round.
	IsRoundComplete bool
	Failures        []error      // One for each playlist or search that could not be read.
	Yields          []QueryStats // One for each search.
}

// QueryStats describes the current round of one search, including the work of earlier crawls.
type QueryStats struct {
	Query           Query
	Playlists       int  // The visited playlists that are stored.
	ArtistPlaylists int  // Those of them that hold an artist for whom the search is made.
	IsDiscovered    bool // A [Discover] query chose the keyword, and it is none of the seed keywords.
	IsAbandoned     bool // A [Discover] query stopped the search because of its low yield.
	IsFresh         bool // The search was not repeated, because it is more recent than [Crawler.Refresh].
	HasFailed       bool // A page of results could not be fetched in this crawl.
	IsUnreadable    bool // The query is a link, and its playlist was refused or failed.
}

// session is the state of one call of [Crawler.Run].
type session struct {
	crawler *Crawler
	summary Summary
	cache   *store.LookupCache

	artists     []*Artist
	searches    []*searchState
	discoveries []*discovery

	// digests has the playlists that were looked up in the store, by id. A value is nil if the store lacks it.
	digests     map[string]*playlistDigest
	artistNames sliceutil.Interner[string]
	// isCurrent has the playlists that this session has handled, and tells whether each stored copy is up to date.
	isCurrent map[string]bool

	quotaErrors         map[string]error // By the kind of query whose endpoint is exhausted.
	hasResponse         bool             // The source has responded at least once.
	consecutiveRefusals int
	consecutiveFailures int
	requestCount        int
}

func getCurrentTime() time.Time { return time.Now().UTC().Truncate(time.Second) }

// isExpired reports whether timestamp is at least lifetime old, or lies in the future because of a wrong clock.
func isExpired(timestamp time.Time, lifetime time.Duration) bool {
	age := getCurrentTime().Sub(timestamp)
	return age >= lifetime || age < -maxClockSkew
}

// Run fetches the playlists of queries. It first finishes a round that an earlier crawl left incomplete, and then
// starts a new round of each stale search.
func (c *Crawler) Run(ctx context.Context, queries []Query) (Summary, error) {
	s := &session{
		crawler:     c,
		digests:     map[string]*playlistDigest{},
		isCurrent:   map[string]bool{},
		quotaErrors: map[string]error{},
	}
	if err := s.loadState(ctx, queries); err != nil {
		return Summary{}, err
	}
	err := s.runRounds(ctx)
	if err == nil && !s.hasResponse && s.consecutiveFailures > 0 {
		err = s.summary.Failures[0]
		s.summary.IsRoundComplete = false
	}
	for _, search := range s.searches {
		err = cmp.Or(search.saveIfDirty(c.Store), err)
		s.summary.Yields = append(s.summary.Yields, search.buildStats())
	}
	for _, discovery := range s.discoveries {
		// A purge by age goes by the file's modification time, so a discovery in use is rewritten even if unchanged.
		discovery.isDirty = discovery.isDirty || s.requestCount > 0
		err = cmp.Or(discovery.saveIfDirty(c.Store), err)
	}
	return s.summary, err
}

// loadState restores the state of queries from the store.
func (s *session) loadState(ctx context.Context, queries []Query) (err error) {
	s.cache, err = s.crawler.Store.LoadLookupCache()
	if err != nil {
		return err
	}
	maps.DeleteFunc(s.cache.Refused, func(_ string, refused time.Time) bool {
		return isExpired(refused, NegativeCacheTTL)
	})
	for _, query := range queries {
		if query.Artist != nil && !slices.Contains(s.artists, query.Artist) {
			s.artists = append(s.artists, query.Artist)
		}
	}
	for _, query := range queries {
		if query.kind == discoveryKind {
			err = s.loadDiscovery(query)
		} else {
			err = s.loadRequiredSearch(query)
		}
		if err != nil {
			return err
		}
	}
	var results []*store.SearchResult
	for _, search := range s.searches {
		results = append(results, search.record.Results...)
	}
	if err := s.loadDigests(ctx, results); err != nil {
		return err
	}
	for _, search := range s.searches {
		s.replayVisits(search)
	}
	return nil
}

// runSteps sends requests until no query needs any more. The searches with a fixed extent, as one group, and each
// exploring discovery take turns. Within the group, the search with the lowest position goes first. An interrupted
// crawl therefore has a fair sample of every query.
func (s *session) runSteps(ctx context.Context) error {
	for ctx.Err() == nil {
		pending := slices.DeleteFunc(slices.Clone(s.searches), func(search *searchState) bool {
			return !s.canAdvance(search) || !search.isScheduled()
		})
		s.reportProgress(pending)
		hasAdvanced := len(pending) > 0
		if hasAdvanced {
			next := slices.MinFunc(pending, func(a, b *searchState) int { return a.position - b.position })
			if err := s.advanceSearch(ctx, next); err != nil {
				return err
			}
		}
		for _, discovery := range s.discoveries {
			hasExplored, err := s.explore(ctx, discovery)
			if err != nil {
				return err
			}
			hasAdvanced = hasAdvanced || hasExplored
		}
		if !hasAdvanced {
			return cmp.Or(s.quotaErrors[keywordKind], s.quotaErrors[mineKind])
		}
	}
	return ctx.Err()
}

// canAdvance reports whether search has a result to visit or a page that can be fetched.
func (s *session) canAdvance(search *searchState) bool {
	switch {
	case search.hasFailed, s.summary.IsCircuitOpen && search.query.kind == keywordKind:
		return false
	case search.hasQueuedResults():
		return true
	}
	return !search.record.Paged && !s.isBlockedByQuota(search.query.kind)
}

// isBlockedByQuota reports whether the endpoint for this kind of query is exhausted.
func (s *session) isBlockedByQuota(kind string) bool { return s.quotaErrors[kind] != nil }

// advanceSearch visits the next result of search or, if there is none, fetches its next page.
func (s *session) advanceSearch(ctx context.Context, search *searchState) error {
	if s.crawler.MaxPlaylists > 0 && s.summary.Fetched >= s.crawler.MaxPlaylists {
		return ErrPlaylistLimit
	}
	step := s.fetchNextPage
	if search.hasQueuedResults() {
		step = s.visitNextResult
	}
	if err := step(ctx, search); err != nil {
		return err
	}
	if search.isExhausted() {
		return search.finishRound(s.crawler.Store)
	}
	return nil
}

func (s *session) reportProgress(pending []*searchState) {
	if s.crawler.Progress == nil {
		return
	}
	remaining := 0
	for _, search := range pending {
		remaining += max(1, search.record.Total-search.position)
	}
	for _, discovery := range s.discoveries {
		if discovery.isExploring() {
			remaining += max(1, ExplorationBudget-discovery.record.RequestCount)
		}
	}
	s.crawler.Progress(int64(len(s.isCurrent)), int64(len(s.isCurrent)+remaining))
}
