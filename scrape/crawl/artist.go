package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/store"
)

const (
	// artistCacheTTL is how long a resolved artist's name is cached. It is shorter than the usual purge age, so that
	// a purge does not drop the id of an artist in use.
	artistCacheTTL = 14 * day
	maxSuggestions = 5
)

// ArtistSearch returns the artists that match a name, or the artist of a link.
type ArtistSearch func(ctx context.Context, nameOrLink string) ([]scrape.Artist, error)

// UnknownArtistError means that a service has no artist with the given name.
type UnknownArtistError struct {
	Name        string
	Suggestions []string // Similar names, the nearest first.
}

func (e *UnknownArtistError) Error() string { return fmt.Sprintf("no artist named %q", e.Name) }

// ResolveArtist returns the artist of a name or link. Once resolved, text keeps its id even if the artist is renamed.
// If search is nil or fails, the result is the cached artist, whose ID is empty if there is none. If the search finds
// no match, the error is an [*UnknownArtistError].
func (c *Crawler) ResolveArtist(ctx context.Context, text string, search ArtistSearch) (store.Artist, error) {
	cache, err := c.Store.LoadLookupCache()
	if err != nil {
		return store.Artist{}, err
	}
	key := cmp.Or(scrape.ParseArtistURL(text), names.Fold(text))
	cached := cache.Artists[key]
	if search == nil && cached.ID == "" {
		cached = findCachedArtist(cache, key)
	}
	if search == nil || cached.ID != "" && !isExpired(cached.Resolved, artistCacheTTL) {
		return cached, nil
	}
	artist, err := lookUpArtist(ctx, text, cached, search)
	if unknown, ok := errors.AsType[*UnknownArtistError](err); ok && len(unknown.Suggestions) == 0 {
		var cachedNames []string
		for _, key := range slices.Sorted(maps.Keys(cache.Artists)) {
			cachedNames = appendDistinct(cachedNames, cache.Artists[key].Name)
		}
		unknown.Suggestions = names.FindNearest(text, cachedNames, maxSuggestions)
	}
	if err != nil {
		return cached, err
	}
	artist.Resolved = getCurrentTime()
	cache.Artists[key] = artist
	return artist, c.Store.SaveLookupCache(cache)
}

// findCachedArtist returns an artist that was resolved from another text, and whose id or folded name is key.
func findCachedArtist(cache *store.LookupCache, key string) store.Artist {
	for _, otherKey := range slices.Sorted(maps.Keys(cache.Artists)) {
		if artist := cache.Artists[otherKey]; artist.ID == key || names.Fold(artist.Name) == key {
			return artist
		}
	}
	return store.Artist{}
}

// lookUpArtist requests the artist by the id in cached or, if that is empty or no longer exists, by text.
func lookUpArtist(ctx context.Context, text string, cached store.Artist, search ArtistSearch) (store.Artist, error) {
	if link := scrape.FormatURL("artist", cached.ID); link != "" {
		results, err := search(ctx, link)
		if err == nil && len(results) > 0 && results[0].ID == cached.ID {
			cached.Name = results[0].Name
			return cached, nil
		}
		if err != nil && !errors.Is(err, scrape.ErrPermanent) {
			return cached, err
		}
	}
	results, err := search(ctx, text)
	if err != nil {
		return cached, err
	}
	matches := results
	if scrape.ParseArtistURL(text) == "" {
		matches = selectMatchingArtists(text, results)
	}
	if len(matches) == 0 {
		return cached, &UnknownArtistError{Name: text, Suggestions: listSuggestions(text, results)}
	}
	artist := store.Artist{ID: matches[0].ID, Name: matches[0].Name}
	for _, other := range matches[1:] {
		if names.Fold(other.Name) == names.Fold(artist.Name) {
			artist.NamesakeIDs = append(artist.NamesakeIDs, other.ID)
		}
	}
	return artist, nil
}

// selectMatchingArtists returns the results that match name under the strictest comparison that any passes, the most
// popular first. A search also returns unrelated artists.
func selectMatchingArtists(name string, results []scrape.Artist) []scrape.Artist {
	words := names.NormalizeWords(name)
	for _, isMatch := range []func(other string) bool{
		func(other string) bool { return names.Fold(other) == names.Fold(name) },
		func(other string) bool { return names.LooseKey(other) == names.LooseKey(name) },
		func(other string) bool {
			return words != "" && names.ContainsPhrase(names.NormalizeWords(other), words)
		},
	} {
		matches := slices.DeleteFunc(
			slices.Clone(results),
			func(artist scrape.Artist) bool { return !isMatch(artist.Name) },
		)
		if len(matches) > 0 {
			slices.SortStableFunc(
				matches,
				func(a, b scrape.Artist) int { return cmp.Compare(b.Popularity, a.Popularity) },
			)
			return matches
		}
	}
	return nil
}

// listSuggestions returns the names in results that resemble name or, if none does, the service's first results.
func listSuggestions(name string, results []scrape.Artist) []string {
	var resultNames []string
	for _, artist := range results {
		resultNames = appendDistinct(resultNames, artist.Name)
	}
	if nearest := names.FindNearest(name, resultNames, maxSuggestions); len(nearest) > 0 {
		return nearest
	}
	return resultNames[:min(maxSuggestions, len(resultNames))]
}
