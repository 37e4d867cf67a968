package crawl

import (
	"context"
	"errors"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/store"
)

const (
	// ExplorationBudget is the number of requests that one exploration spends on keywords other than the seed keywords.
	ExplorationBudget = 1000

	// MinKeywordTrials is the number of playlists after which a keyword is abandoned. Each playlist that holds the
	// artist adds trialsPerHit to it.
	MinKeywordTrials = 30
	trialsPerHit     = 50
)

// ArticleKeywords are the keywords of the original article. With the artist's name, they are the seed keywords.
var ArticleKeywords = []string{"rap", "hip hop", "pop"}

func listSeedQueries(artist *Artist) (queries []Query) {
	for _, text := range append([]string{artist.Name}, ArticleKeywords...) {
		if text != "" {
			queries = append(queries, Keyword(text))
		}
	}
	return DeduplicateQueries(queries)
}

// discovery is the state of a [Discover] query: a multi-armed bandit whose arms are keywords.
type discovery struct {
	artist  *Artist
	record  *store.Discovery
	arms    []*arm
	model   *yieldModel // nil until the first choice.
	random  *rand.Rand
	isDirty bool // record has unsaved changes.
	// wasInterrupted is set if an earlier crawl left the exploration unfinished.
	wasInterrupted bool
}

// arm is a keyword that a discovery has searched for, or a seed keyword.
type arm struct {
	discovery *discovery
	keyword   *store.DiscoveredKeyword
	search    *searchState
	isSeed    bool
}

func (a *arm) countHits() int { return a.search.hitCounts[a.discovery.artist] }

// isAbandoned reports whether the yield of the current round is too low to continue.
func (a *arm) isAbandoned() bool {
	return len(a.search.visited) >= MinKeywordTrials+trialsPerHit*a.countHits()
}

// isInScope reports whether the next result may be visited without using the exploration budget.
func (a *arm) isInScope() bool {
	return !a.isAbandoned() && (a.isSeed || a.keyword.IsExhausted || a.search.position < a.keyword.Depth)
}

// isMaintained reports whether the keyword gets a new round whenever its search is stale.
func (a *arm) isMaintained() bool {
	return a.keyword.IsProductive || a.countHits() > 0 || a.isSeed && !a.isAbandoned()
}

// isScheduled reports whether the next result is visited without being chosen by the bandit. During an exploration,
// that applies only to the results explored before.
func (a *arm) isScheduled() bool {
	isExplored := a.keyword.IsExhausted || a.search.position < a.keyword.Depth
	return a.isInScope() && a.isMaintained() && (isExplored || !a.discovery.isExploring())
}

// loadDiscovery adds the discovery of query to the session, with the searches of its keywords.
func (s *session) loadDiscovery(query Query) error {
	if slices.ContainsFunc(s.discoveries, func(d *discovery) bool { return d.record.Artist == query.text }) {
		return nil
	}
	record, err := s.crawler.Store.LoadDiscovery(query.text)
	if err != nil {
		return err
	}
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(record.Artist))
	d := &discovery{
		artist: query.Artist, record: record, wasInterrupted: !record.Started.IsZero() && record.Finished.IsZero(),
		random: rand.New(rand.NewPCG(hash.Sum64(), uint64(record.RequestCount))),
	}
	if record.Started.IsZero() {
		record.Started, d.isDirty = getCurrentTime(), true
	}
	s.discoveries = append(s.discoveries, d)
	for _, seed := range listSeedQueries(d.artist) {
		seedArm, err := s.openArm(d, seed.text)
		if err != nil {
			return err
		}
		seedArm.isSeed = true
	}
	for _, keyword := range record.Keywords {
		if _, err := s.openArm(d, keyword.Text); err != nil {
			return err
		}
	}
	return nil
}

// openArm returns the arm of d for the keyword text, and adds it on first use.
func (s *session) openArm(d *discovery, text string) (*arm, error) {
	isSameText := func(a *arm) bool { return strings.EqualFold(a.keyword.Text, text) }
	if index := slices.IndexFunc(d.arms, isSameText); index >= 0 {
		return d.arms[index], nil
	}
	query := Keyword(text)
	query.Artist = d.artist
	search, err := s.openSearch(query)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(d.record.Keywords, func(keyword *store.DiscoveredKeyword) bool {
		return strings.EqualFold(keyword.Text, text)
	})
	if index < 0 {
		index = len(d.record.Keywords)
		d.record.Keywords, d.isDirty = append(d.record.Keywords, &store.DiscoveredKeyword{Text: text}), true
	}
	added := &arm{discovery: d, keyword: d.record.Keywords[index], search: search}
	d.arms, search.arms = append(d.arms, added), append(search.arms, added)
	return added, nil
}

func (d *discovery) isExploring() bool { return d.record.Finished.IsZero() }

func (d *discovery) isInterrupted() bool { return d.wasInterrupted }

// restartExploration renews the budget, and makes the unproductive keywords eligible again.
func (d *discovery) restartExploration() {
	record := d.record
	record.Started, record.Finished = getCurrentTime(), time.Time{}
	record.IsRepeated, record.HasMetadata, record.RequestCount, record.EmptyKeywords = true, false, 0, nil
	d.model, d.isDirty = nil, true
}

// updateProductivity records, at the end of a round, which keywords yield playlists with the artist.
func (d *discovery) updateProductivity() {
	for _, a := range d.arms {
		isProductive := a.countHits() > 0 || a.search.hasFailed && a.keyword.IsProductive
		d.isDirty = d.isDirty || isProductive != a.keyword.IsProductive
		a.keyword.IsProductive = isProductive
	}
}

func (d *discovery) saveIfDirty(destination *store.Store) error {
	if !d.isDirty {
		return nil
	}
	d.isDirty = false
	return destination.SaveDiscovery(d.record)
}

// explore advances the search of one keyword that the bandit chooses, and reports whether it did. It finishes the
// exploration when the budget is spent or no keyword is left.
func (s *session) explore(ctx context.Context, d *discovery) (hasExplored bool, err error) {
	if !d.isExploring() || s.summary.IsCircuitOpen {
		return false, nil
	}
	if err := s.fetchArtistMetadata(ctx, d); err != nil {
		return false, err
	}
	text := ""
	if d.record.RequestCount < ExplorationBudget {
		text = s.chooseKeyword(d)
	}
	if text == "" {
		if s.isBlockedByQuota(keywordKind) {
			return false, nil
		}
		d.record.Finished, d.isDirty = getCurrentTime(), true
		return true, d.saveIfDirty(s.crawler.Store)
	}
	chosen, err := s.openArm(d, text)
	if err != nil {
		return false, err
	}
	return true, s.pullArm(ctx, chosen)
}

// pullArm advances the search of chosen by one step, and charges its requests to the exploration budget.
func (s *session) pullArm(ctx context.Context, chosen *arm) error {
	d, search, keyword := chosen.discovery, chosen.search, chosen.keyword
	if search.position == 0 { // The search may have been stored for another artist.
		if err := s.loadDigests(ctx, search.record.Results); err != nil {
			return err
		}
	}
	if s.isOutdated(chosen) {
		s.restartSearch(search)
	}
	if !s.canAdvance(search) {
		keyword.IsExhausted, d.isDirty = search.isExhausted(), true
		return nil
	}
	initialRequestCount, fetchesPage := s.requestCount, !search.hasQueuedResults()
	err := s.advanceSearch(ctx, search)
	if !chosen.isSeed {
		d.record.RequestCount += s.requestCount - initialRequestCount
	}
	keyword.Depth, keyword.IsExhausted = max(keyword.Depth, search.position), search.isExhausted()
	keyword.IsProductive, d.isDirty = keyword.IsProductive || chosen.countHits() > 0, true
	if search.isEmptyProbe() && search.isExhausted() {
		d.record.Keywords = slices.DeleteFunc(
			d.record.Keywords,
			func(k *store.DiscoveredKeyword) bool { return k == keyword },
		)
		d.record.EmptyKeywords = append(d.record.EmptyKeywords, keyword.Text)
	}
	if err == nil && fetchesPage { // One write per page bounds what a kill loses.
		err = d.saveIfDirty(s.crawler.Store)
	}
	return err
}

// isOutdated reports whether the results of a's search are from a stale round that preceded the exploration.
func (s *session) isOutdated(a *arm) bool {
	record := a.search.record
	return !a.isSeed && a.search.isStored && !a.search.isRestarted && !record.Finished.IsZero() &&
		!record.Finished.After(a.discovery.record.Started) && isExpired(record.Started, s.crawler.Refresh)
}

// fetchArtistMetadata requests the artist's genres and related artists once per exploration. They are only hints,
// so a failure ends the crawl only if no further request can be sent.
func (s *session) fetchArtistMetadata(ctx context.Context, d *discovery) error {
	record, artistID := d.record, d.artist.Filter.ID
	if record.HasMetadata || artistID == "" {
		return nil
	}
	var genreError, relatedError error
	if source, ok := s.crawler.Source.(scrape.GenreSource); ok {
		record.Genres, genreError = source.ListArtistGenres(ctx, artistID)
	}
	if source, ok := s.crawler.Source.(scrape.RelatedArtistSource); ok {
		var related []scrape.Artist
		related, relatedError = source.ListRelatedArtists(ctx, artistID)
		record.RelatedArtists = nil
		for _, artist := range related {
			record.RelatedArtists = append(record.RelatedArtists, artist.Name)
		}
	}
	// The request is not repeated after a limit error, so that a very low limit still lets the crawl progress.
	record.HasMetadata, d.isDirty = true, true
	if err := errors.Join(genreError, relatedError); errors.Is(err, scrape.ErrRequestLimit) {
		return scrape.ErrRequestLimit
	}
	return ctx.Err()
}
