package dataset

import (
	"maps"
	"slices"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/spotify"
)

var demoQuery = crawl.Keyword(demo.Artist)

// buildExplicitQueries returns the queries of --playlist and --mine.
func (l *Loader) buildExplicitQueries() (queries []crawl.Query, err error) {
	if l.settings.Mine {
		if l.source != spotify.Service {
			return nil, errkind.NewInputError(
				"--mine works with Spotify only: give your %s playlists as --playlist links",
				l.source,
			)
		}
		queries = append(queries, crawl.Mine())
	}
	for _, text := range l.settings.Playlist {
		id := parsePlaylistID(text)
		if err := l.validateLink("playlist", text, id); err != nil {
			return nil, err
		}
		queries = append(queries, crawl.Link(id))
	}
	return queries, nil
}

// validateLink returns an error unless id, parsed from the text of --artist or --playlist, belongs to the source.
func (l *Loader) validateLink(flag, text, id string) error {
	switch {
	case l.source == spotify.Service && scrape.IsSpotifyID(id), l.source == deezer.Service && scrape.IsDeezerID(id):
		return nil
	case scrape.IsGlobalID(id):
		return errkind.NewInputError("--%s: %q is not one of %s's: change --source", flag, text, l.source)
	}
	return errkind.NewInputError(
		"--%[1]s: %[2]q is no %[1]s's full link: open the %[1]s in a browser, and copy the URL from there", flag, text)
}

// parsePlaylistID returns the id in a playlist link. A bare number is a Deezer id.
func parsePlaylistID(text string) string {
	id := scrape.ParseID("playlist", text)
	if scrape.IsDeezerID(scrape.DeezerPrefix + id) {
		return scrape.DeezerPrefix + id
	}
	return id
}

// buildQueries returns the queries for target, which the user named requestedName.
func (l *Loader) buildQueries(requestedName string, target scrapeTarget, explicitQueries []crawl.Query) []crawl.Query {
	if l.source == demo.Service {
		return []crawl.Query{demoQuery}
	}
	keywords := l.listKeywords(requestedName, target.artist)
	queries := crawl.DeduplicateQueries(slices.Concat(explicitQueries, buildKeywordQueries(keywords)))
	if target.artist == "" {
		if len(queries) == 0 {
			return buildKeywordQueries(crawl.ArticleKeywords)
		}
		return queries
	}
	artist := &crawl.Artist{Name: target.artist, Filter: target.newArtistFilter(), MinSongs: l.settings.MinSongs}
	if id := scrape.ParseArtistURL(target.artist); id != "" { // The link could not be resolved to a name.
		artist.Name, artist.Filter.ID = "", id
	}
	if len(queries) == 0 {
		return []crawl.Query{crawl.Discover(artist)}
	}
	for i := range queries {
		queries[i].Artist = artist
	}
	return queries
}

// listKeywords returns the keywords under [artist-keywords] for either name of an artist, or else --keyword.
func (l *Loader) listKeywords(requestedName, resolvedName string) (keywords []string) {
	for _, name := range slices.Sorted(maps.Keys(l.settings.ArtistKeywords)) {
		if folded := names.Fold(name); folded == names.Fold(requestedName) || folded == names.Fold(resolvedName) {
			keywords = append(keywords, l.settings.ArtistKeywords[name]...)
		}
	}
	if len(keywords) == 0 {
		return l.settings.Keyword
	}
	return keywords
}

func buildKeywordQueries(keywords []string) (queries []crawl.Query) {
	for _, keyword := range keywords {
		queries = append(queries, crawl.Keyword(keyword))
	}
	return queries
}
