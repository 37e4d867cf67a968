package continuation

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// samplePlaylists is a small corpus in the form that parseListing reads.
var samplePlaylists = []string{
	"road trip|Ash/Alpha/One|Birch/Beta|Cedar/Gamma",
	"Road Trips!|Ash/Alpha/One|Birch/Beta - Remastered 2011",
	"driving|Birch/Beta - Remastered 2011|Ash/Alpha/One|Dale/Delta",
	"sleep|Elm/Night|Fir/Stars|Fir/Home",
	"sleepy time|Elm/Night|Fir/Stars",
	"quiet|Elm/Night|Fir/Stars|Elm/Home",
	"piano|Elm/Night|Fir/Stars",
	"deep cuts|Ash/Omega/One|Gale/Wind",
	"b sides|Ash/Rarity/Two",
}

// parseTrack parses "Artist/Title" or "Artist/Title/Album". The text is also the track's id.
func parseTrack(text string) *scrape.Track {
	fields := append(strings.Split(text, "/"), "")
	return &scrape.Track{ID: text, Artists: fields[:1], Title: fields[1], Album: fields[2]}
}

// parseListing parses a name and tracks, separated by "|".
func parseListing(text string) scrape.Listing {
	fields := strings.Split(text, "|")
	tracks := sliceutil.Map(fields[1:], func(field string) scrape.Track { return *parseTrack(field) })
	return scrape.Listing{Name: fields[0], Tracks: tracks}
}

func parseSeed(text string) SeedPlaylist {
	fields := strings.Split(text, "|")
	return SeedPlaylist{ID: "seed", Title: fields[0], Tracks: sliceutil.Map(fields[1:], parseTrack)}
}

// buildCorpus gives the playlists the ids p0, p1 and so on.
func buildCorpus(t testing.TB, playlists ...string) Corpus {
	t.Helper()
	builder := scrape.NewBuilder(nil, nil)
	for i, text := range playlists {
		listing := parseListing(text)
		listing.ID = fmt.Sprint("p", i)
		builder.Add(listing)
	}
	return mergeCorpus(t, builder.Corpus())
}

func mergeCorpus(t testing.TB, corpus *scrape.Corpus) Corpus {
	t.Helper()
	catalog, err := merge.Songs(corpus, merge.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return NewCorpus(corpus.Playlists, catalog)
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// generateClusteredPlaylists returns playlists of 20 songs. Playlist i is drawn from cluster i % 10, which has five
// artists of its own and a title of its own.
func generateClusteredPlaylists(count int) []string {
	random, playlists := newRandom(7), make([]string, count)
	for i := range playlists {
		cluster := i % 10
		playlists[i] = strings.Repeat(string(rune('a'+cluster)), 5)
		for _, song := range random.Perm(100)[:20] {
			playlists[i] += fmt.Sprintf("|Band %d/Song %d", 5*cluster+song%5, song)
		}
	}
	return playlists
}

func mustContinue(t testing.TB, corpus Corpus, options Options, seeds ...SeedPlaylist) []Result {
	t.Helper()
	results, err := Continue(t.Context(), corpus, seeds, options)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func listSuggestedIDs(result Result) []string {
	return sliceutil.Map(result.Suggestions, func(suggestion Suggestion) string { return suggestion.Song.ID })
}
