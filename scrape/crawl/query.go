package crawl

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/store"
)

// ErrNoLibrary is the error for a [Mine] query on a source that is not a [Library].
var ErrNoLibrary = errors.New("the source cannot list a user's playlists: it does not implement crawl.Library")

// Library is implemented by a source that can list the playlists that its user owns or follows.
type Library interface {
	ListUserPlaylists(ctx context.Context, offset int) (scrape.SearchPage, error)
}

// Artist is an artist for whom playlists are collected.
type Artist struct {
	Name   string
	Filter store.ArtistFilter
	// MinSongs is the number of the artist's songs that makes a playlist usable.
	MinSongs int
}

// buildKey returns the [store.Discovery.Artist] of a.
func (a *Artist) buildKey() string { return cmp.Or(a.Filter.ID, names.Fold(a.Name)) }

// Query specifies one way to find playlists.
type Query struct {
	// Artist is the artist whose playlists are counted in [QueryStats]. It may be nil, except after [Discover].
	Artist *Artist

	kind, text string
}

// The kinds of Query. All but discoveryKind are also the first word of a stored search's query.
const (
	keywordKind   = "keyword"
	linkKind      = "playlist"
	mineKind      = store.MineQuery
	discoveryKind = "discovery"
)

// Keyword returns the query for all results of a playlist search for text.
func Keyword(text string) Query {
	return Query{kind: keywordKind, text: strings.Join(strings.Fields(text), " ")}
}

// Link returns the query for the one playlist with this id.
func Link(id string) Query { return Query{kind: linkKind, text: id} }

// Mine returns the query for the playlists that the user owns or follows. The source must be a [Library].
func Mine() Query { return Query{kind: mineKind} }

// Discover returns the query that chooses keywords adaptively, to find playlists that hold artist.
// docs/discovery.md describes the method.
func Discover(artist *Artist) Query {
	return Query{Artist: artist, kind: discoveryKind, text: artist.buildKey()}
}

// Key identifies the query. It is the [store.Search.Query] of its search.
func (q Query) Key() string {
	if q.kind == keywordKind {
		return q.kind + " " + strings.ToLower(q.text)
	}
	return strings.TrimSpace(q.kind + " " + q.text)
}

// Keyword returns the search text, or "" if q is not a keyword query.
func (q Query) Keyword() string {
	if q.kind == keywordKind {
		return q.text
	}
	return ""
}

// IsLink reports whether q is a result of [Link].
func (q Query) IsLink() bool { return q.kind == linkKind }

// StoredSearch is a query with the stored state of its search.
type StoredSearch struct {
	Query        Query
	Search       *store.Search
	IsDiscovered bool // See [QueryStats].
}

// LoadSearches returns the stored searches of q: one for each keyword of a [Discover] query, and otherwise one.
// isFirstRound reports that q was started and has never been completed, so that its results are still growing.
func (q Query) LoadSearches(s *store.Store) (searches []StoredSearch, isFirstRound bool, err error) {
	queries, seedCount := []Query{q}, 1
	if q.kind == discoveryKind {
		state, err := s.LoadDiscovery(q.text)
		if err != nil {
			return nil, false, err
		}
		isFirstRound = !state.Started.IsZero() && state.Finished.IsZero() && !state.IsRepeated
		queries = listSeedQueries(q.Artist)
		seedCount = len(queries)
		for _, keyword := range state.Keywords {
			queries = append(queries, Keyword(keyword.Text))
		}
	}
	for i, query := range DeduplicateQueries(queries) {
		search, err := s.LoadSearch(query.Key())
		if err != nil {
			return nil, false, err
		}
		if query.IsLink() && len(search.Results) == 0 { // Another query may have fetched the playlist.
			search.Results = []*store.SearchResult{{ID: query.text, Round: search.Round}}
		}
		searches = append(searches, StoredSearch{Query: query, Search: search, IsDiscovered: i >= seedCount})
	}
	if q.kind != discoveryKind {
		isFirstRound = searches[0].Search.Round > 0 && searches[0].Search.CompletedRound == 0
	}
	return searches, isFirstRound, nil
}

// DeduplicateQueries returns the first query with each key.
func DeduplicateQueries(queries []Query) (distinct []Query) {
	for _, query := range queries {
		if !slices.ContainsFunc(distinct, func(other Query) bool { return other.Key() == query.Key() }) {
			distinct = append(distinct, query)
		}
	}
	return distinct
}

// fetchPage returns the page of q's results that starts at offset.
func (q Query) fetchPage(ctx context.Context, source scrape.Source, offset int) (scrape.SearchPage, error) {
	switch q.kind {
	case linkKind:
		return scrape.SearchPage{Playlists: []scrape.PlaylistRef{{ID: q.text}}}, nil
	case mineKind:
		library, isLibrary := source.(Library)
		if !isLibrary {
			return scrape.SearchPage{}, ErrNoLibrary
		}
		return library.ListUserPlaylists(ctx, offset)
	}
	return source.Search(ctx, q.text, offset)
}
