package continuation

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
)

func TestSuggestsCooccurringSongByItsMostListedID(t *testing.T) {
	results := mustContinue(t, buildCorpus(t, samplePlaylists...), Options{Top: 1}, parseSeed("|Ash/Alpha/One"))
	if got, expected := listSuggestedIDs(results[0]),
		[]string{"Birch/Beta - Remastered 2011"}; !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestSongCountsOncePerPlaylist(t *testing.T) {
	corpus := buildCorpus(t, "a|Ash/Alpha|Ash/Alpha - Remastered|Ash/Alpha", "b|Ash/Alpha - Remastered", "c|Ash/Alpha")
	if !slices.Equal(corpus.PlaylistCounts, []int32{3}) {
		t.Errorf("got the counts %v, expected one song in 3 playlists", corpus.PlaylistCounts)
	}
}

func TestNamesakesAreDifferentArtists(t *testing.T) {
	corpus := mergeCorpus(t, &scrape.Corpus{Tracks: []scrape.Track{
		{Title: "A", Artists: []string{"Ash"}, ArtistIDs: []string{"deezer:1"}},
		{Title: "B", Artists: []string{"Ash"}, ArtistIDs: []string{"deezer:2"}},
		{Title: "C"},
	}})
	if expected := []int32{1, 2, unknownArtist}; !slices.Equal(corpus.ArtistIndexes, expected) {
		t.Errorf("got the artists %v, expected %v", corpus.ArtistIndexes, expected)
	}
}

func TestReasons(t *testing.T) {
	result := mustContinue(t, buildCorpus(t, samplePlaylists...), Options{Top: 100},
		parseSeed("piano|Ash/Alpha/One"))[0]
	for id, expected := range map[string]Reason{
		"Cedar/Gamma": ListedWithSong, "Ash/Omega/One": SameAlbum, "Ash/Rarity/Two": SameArtist,
		"Gale/Wind": ListedWithArtist, "Fir/Stars": SimilarTitle, "Fir/Home": Popular,
	} {
		got := result.Suggestions[slices.Index(listSuggestedIDs(result), id)]
		refersToSeed := got.Seeds[0] != nil && got.Seeds[0].Title == "Alpha"
		if got.Reason != expected || refersToSeed != (expected < SimilarTitle) {
			t.Errorf("%s: got reason %d with seeds %v, expected reason %d", id, got.Reason, got.Seeds, expected)
		}
	}
}

func TestOtherReleasesOfASeedAreExcluded(t *testing.T) {
	corpus := buildCorpus(t, samplePlaylists...)
	for _, track := range []*scrape.Track{
		parseTrack("Birch/Beta"),
		{ID: "Birch/Beta"},
		{ID: "other", Title: "BETA (Deluxe Edition)", Artists: []string{"birch"}},
		{Title: "Beta (feat. Oak)", Artists: []string{"Birch,Oak"}},
	} {
		result := mustContinue(t, corpus, Options{Top: 100}, SeedPlaylist{Tracks: []*scrape.Track{track}})[0]
		ids := listSuggestedIDs(result)
		if strings.Contains(fmt.Sprint(ids), "Birch") || len(ids) != len(corpus.Catalog.Songs)-1 ||
			len(result.UnknownSongs) > 0 {
			t.Errorf("%+v: got %q, and the unknown songs %v", track, ids, result.UnknownSongs)
		}
	}
}

func TestUnmergedSongWithTheSeedsTitleIsExcluded(t *testing.T) {
	corpus := buildCorpus(t, "one|Ash/Intro/One|Birch/Intro", "two|Ash/Intro/Two|Birch/Intro")
	got := listSuggestedIDs(mustContinue(t, corpus, Options{Top: 5}, parseSeed("|Ash/Intro/One"))[0])
	if len(corpus.Catalog.Songs) != 3 || !slices.Equal(got, []string{"Birch/Intro"}) {
		t.Errorf("got %q of %d songs", got, len(corpus.Catalog.Songs))
	}
}

func TestFileLocalIDNeedsAnEqualTitle(t *testing.T) {
	seed := SeedPlaylist{Tracks: []*scrape.Track{{ID: "Elm/Night", Title: "Alpha", Artists: []string{"Ash"}}}}
	ids := listSuggestedIDs(mustContinue(t, buildCorpus(t, samplePlaylists...), Options{Top: 100}, seed)[0])
	if slices.Contains(ids, "Ash/Alpha/One") || !slices.Contains(ids, "Elm/Night") {
		t.Errorf("got %q", ids)
	}
}

func TestMinimalSeedsFindTheirCluster(t *testing.T) {
	corpus := buildCorpus(t, generateClusteredPlaylists(200)...)
	for _, seed := range []string{"|Band 16/Song 1", "DDDDD!", "band 17", "|Band 18/New", "|Band 18 feat. Oak/New"} {
		for _, suggestion := range mustContinue(t, corpus, Options{Top: 20}, parseSeed(seed))[0].Suggestions {
			if artist := suggestion.Song.Artist(); len(artist) != len("Band 15") || artist < "Band 15" ||
				artist > "Band 19" {
				t.Errorf("%q gave a song by %s, expected Band 15 to Band 19", seed, artist)
			}
		}
	}
}

func TestUnknownSongsAndUnmatchedSeedsAreReported(t *testing.T) {
	results := mustContinue(t, buildCorpus(t, samplePlaylists...), Options{Top: 1},
		parseSeed("|Ash/New|Ash/Alpha/One"), parseSeed("zzz|Oak/Acorn"))
	for i, title := range []string{"New", "Acorn"} {
		unknown, isMatched := results[i].UnknownSongs, i == 0
		if len(unknown) != 1 || unknown[0].Track.Title != title || unknown[0].HasKnownArtist != isMatched ||
			results[i].IsUnmatched == isMatched {
			t.Errorf("seed %d: got %+v", i, results[i])
		}
	}
	if got := results[1].Suggestions[0].Song.Artist(); got != "Elm" && got != "Fir" {
		t.Errorf("got a song by %s, expected one of the most popular", got)
	}
}

func TestContinueErrors(t *testing.T) {
	run := func(seed SeedPlaylist, options Options) ([]Result, error) {
		return Continue(t.Context(), buildCorpus(t, samplePlaylists...), []SeedPlaylist{seed}, options)
	}
	results, err := run(SeedPlaylist{SongQueries: []string{"Alhpa"}}, Options{Top: 5})
	if !errors.Is(err, ErrUnmatchedSeed) || results[0].UnknownSongs[0].NearestSongs[0].Title != "Alpha" {
		t.Errorf("a misspelled title gave %+v, %v", results, err)
	}
	_, err = run(SeedPlaylist{SongQueries: []string{"home"}}, Options{Top: 5})
	if ambiguous, ok := errors.AsType[*analysis.AmbiguousSongError](err); !ok || len(ambiguous.Songs) != 2 {
		t.Errorf("a title of two artists gave %v", err)
	}
	if _, err := run(parseSeed("sleep"), Options{Top: 5, MinPlaylists: 5}); !errors.Is(err, ErrNoEligibleSongs) {
		t.Errorf("got %v, expected ErrNoEligibleSongs", err)
	}
	if _, err := run(parseSeed("sleep"), Options{Top: -1}); err == nil {
		t.Error("a negative Top was accepted")
	}
}

func TestSongQueries(t *testing.T) {
	const id = "4uLU6hMCjMI75M1A2tKUQC"
	corpus := buildCorpus(t, append(samplePlaylists, "more|Ash/Stand by Elm|Gale/Écho|Gale/Alpha Male")...)
	corpus.Catalog.Songs[corpus.Catalog.SongIndexByTrack[corpus.Playlists[0].Entries[0]]].ID = id
	index := newCorpusIndex(corpus, Options{})
	for text, expected := range map[string]string{
		id: "Ash Alpha", "https://open.spotify.com/track/" + id + "?si=1": "Ash Alpha", " ALPHA ": "Ash Alpha",
		"fir - home": "Fir Home", "Home – Elm": "Elm Home", "Home by Fir": "Fir Home",
		"Stand by Elm": "Ash Stand by Elm", "echo": "Gale Écho", "beta - remastered 2011": "Birch Beta",
	} {
		seed, err := index.resolveSongQuery(text)
		if err != nil || seed.song == noIndex || seed.track.Artist()+" "+seed.track.Title != expected {
			t.Errorf("%q: got %+v, %v, expected %s", text, seed.track, err, expected)
		}
	}
}

func TestSongQueryPrefersTheMostPopularOfEqualTitles(t *testing.T) {
	corpus := buildCorpus(t, "a|Ash/Intro/One", "b|Ash/Intro/Two", "c|Ash/Intro/Two")
	seed, err := newCorpusIndex(corpus, Options{}).resolveSongQuery("Ash - Intro")
	if err != nil || seed.track.ID != "Ash/Intro/Two" {
		t.Errorf("got %+v, %v", seed.track, err)
	}
}

func TestPlaylistIsNotItsOwnNeighbor(t *testing.T) {
	visitScorers(t, buildCorpus(t, samplePlaylists...), parseSeed("b sides|Ash/Rarity/Two"), func(scorer *queryScorer) {
		if scorer.maxSimilarities[songTerm] != 0 || scorer.maxSimilarities[artistTerm] == 0 {
			t.Errorf("the neighbors' maximum similarities are %v", scorer.maxSimilarities)
		}
	})
}

// newPlaylistGenerator draws playlists over 31 songs, a quarter of which have no artist.
func newPlaylistGenerator() *rapid.Generator[string] {
	song := rapid.Map(rapid.IntRange(0, 30), func(n int) string {
		return fmt.Sprintf("|%s/Song %d", []string{"", "Ash", "Birch", "Cedar"}[n%4], n)
	})
	return rapid.Map(rapid.SliceOfN(song, 1, 12), func(songs []string) string {
		return "mix" + strings.Join(songs, "")
	})
}

// For any corpus, a list is as long as possible, has only allowed songs, has no repeat, and does not depend on the
// other seeds.
func TestSuggestionsAreAllowedDistinctAndComplete(t *testing.T) {
	testenv.CheckProperty(t, func(r *rapid.T) {
		playlists := rapid.SliceOfN(newPlaylistGenerator(), 1, 12).Draw(r, "corpus")
		corpus, seed := buildCorpus(t, playlists...), newPlaylistGenerator().Draw(r, "seed")
		songs := corpus.Catalog.Songs
		options := Options{
			Top: rapid.IntRange(1, 40).Draw(r, "top"), MinPlaylists: rapid.IntRange(0, 2).Draw(r, "minPlaylists"),
			IsAllowed: rapid.SliceOfN(rapid.Bool(), len(songs), len(songs)).Draw(r, "isAllowed"),
		}
		isExpected := map[string]bool{}
		for i, song := range songs {
			containsSong := func(playlist string) bool { return strings.Contains(playlist+"|", "|"+song.ID+"|") }
			if len(sliceutil.Filter(playlists, containsSong)) >= options.MinPlaylists && options.IsAllowed[i] &&
				!containsSong(seed) {
				isExpected[song.ID] = true
			}
		}
		if len(isExpected) == 0 {
			return
		}
		ids := listSuggestedIDs(mustContinue(t, corpus, options, parseSeed(seed))[0])
		if len(ids) != min(options.Top, len(isExpected)) {
			r.Fatalf("got %q of %v", ids, isExpected)
		}
		for _, id := range ids {
			if !isExpected[id] {
				r.Fatalf("%s is not allowed, or is repeated", id)
			}
			delete(isExpected, id)
		}
		results := mustContinue(t, corpus, options, parseSeed(playlists[0]), parseSeed("mix|Ash/New"), parseSeed(seed))
		if inBatch := listSuggestedIDs(results[2]); !slices.Equal(inBatch, ids) {
			r.Fatalf("got %q alone, and %q after other seeds", ids, inBatch)
		}
	})
}

func TestResultsAreIndependentOfCoreCount(t *testing.T) {
	playlists := generateClusteredPlaylists(700)
	corpus, seeds := buildCorpus(t, playlists[30:]...), sliceutil.Map(playlists[:30], parseSeed)
	runOnCores := func(coreCount int) []Result {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(coreCount))
		return mustContinue(t, corpus, Options{Top: 200}, seeds...)
	}
	if !reflect.DeepEqual(runOnCores(1), runOnCores(5)) {
		t.Error("the suggestions differ")
	}
}

func TestCanceledContextStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	corpus := buildCorpus(t, generateClusteredPlaylists(50)...)
	if _, err := Continue(ctx, corpus, []SeedPlaylist{parseSeed("aaaaa")}, Options{Top: 5}); !errors.Is(err,
		context.Canceled) {
		t.Errorf("Continue: %v", err)
	}
	if _, err := Evaluate(ctx, corpus.Playlists, corpus.Catalog, Options{Top: 5}, 1); !errors.Is(err,
		context.Canceled) {
		t.Errorf("Evaluate: %v", err)
	}
}
