package analysis

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
)

const realCorpusPath = "playlists/mpd/mpd-followed.csv.gz"

func TestExtractTerms(t *testing.T) {
	for name, expected := range map[string]string{
		"Throwbacks!!":         "throwback",
		"PARTIES & party 2":    "party,party",
		"Reggaetón Mix":        "reggaeton",
		"my hip-hop playlist":  "hip hop,hip,hop",
		"pump up the R&B":      "pump up,pump,r&b",
		"90's, 2016":           "90s 2016,90s,2016",
		"gym💪🏽🔥 ❤️":            "gym,💪,🔥,❤",
		"Kanye West's bangers": "banger",
		"kanyewest vol. 3":     "",
		"лето":                 "лето",
	} {
		keys := sliceutil.Map(extractTerms(name, listNameKeys("Kanye West")),
			func(term nameToken) string { return term.key })
		if actual := strings.Join(keys, ","); actual != expected {
			t.Errorf("extractTerms(%q) = %q, expected %q", name, actual, expected)
		}
	}
}

func TestHypergeometricTailMatchesHandCalculation(t *testing.T) {
	// At least 3 of 4 draws from 10 items with 5 successes: (C(5,3)·C(5,1) + C(5,4)) / C(10,4).
	if p := newLogFactorials(10).computeHypergeometricTail(3, 4, 5, 10); !approximatelyEqual(p, 55.0/210, 1e-12) {
		t.Errorf("p = %v, expected 55/210", p)
	}
}

func getNames(associations []Association) []string {
	return sliceutil.Map(associations, func(a Association) string { return a.Name })
}

func TestDemoClustersGetPlantedContext(t *testing.T) {
	matrix := buildDemoMatrix(t)
	result := mustAnalyze(t, matrix, cooccurrenceOptions)
	leading, row := result.Clusterings.Leading(), mustFind(t, matrix, "Stronger")
	usage := leading.Clusters[leading.Labels[row]].Usage
	const plantedTerms = "gym workout rap leg day game day running"
	isPlanted := func(term string) bool { return strings.Contains(plantedTerms, term) }
	if terms := getNames(usage.Terms); len(terms) == 0 || !isPlanted(terms[0]) {
		t.Errorf("terms = %q, expected workout terms", terms)
	}
	if artists := getNames(result.Context.Songs[row].Artists); !slices.Contains(artists, "Daft Punk") {
		t.Errorf("artists = %q, expected Daft Punk among them", artists)
	}
}

// A term that only marks playlists with many of the artist's songs says nothing about any one song.
func TestTermOfLongPlaylistsIsNotReported(t *testing.T) {
	const titles = "A B C D E F G H I J"
	corpus := newCorpus(
		slices.Concat(slices.Repeat([]string{titles}, 40), slices.Repeat(strings.Fields(titles), 20))...)
	for i := range corpus.Playlists[:40] {
		corpus.Playlists[i].Name = "discography"
	}
	for row, usage := range mustAnalyze(t, buildBandMatrix(t, corpus), cooccurrenceOptions).Context.Songs {
		if len(usage.Terms) > 0 {
			t.Errorf("row %d has the terms %v", row, usage.Terms)
		}
	}
}

// countRunsWithTerms permutes the playlist names runCount times, and counts the runs that report any term.
func countRunsWithTerms(t *testing.T, matrix *Matrix, runCount int) (count int) {
	a, playlists := newAnalyzer(matrix, cooccurrenceOptions), matrix.Corpus.Playlists
	graph, err := a.analyzeCooccurrence()
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range runCount {
		random.Shuffle(len(playlists),
			func(i, j int) { playlists[i].Name, playlists[j].Name = playlists[j].Name, playlists[i].Name })
		context, clusters := a.computeContext(graph.experiment)
		if slices.ContainsFunc(append(clusters, context.Songs...),
			func(usage Usage) bool { return len(usage.Terms) > 0 }) {
			count++
		}
	}
	return count
}

func TestShuffledNamesRarelyGiveTerms(t *testing.T) {
	const runCount = 100
	if count := countRunsWithTerms(t, buildDemoMatrix(t), runCount); count > runCount/20 {
		t.Errorf("%d of %d runs report a term", count, runCount)
	}
}

func TestRandomTermsBesideRealTermsAreRarelyReported(t *testing.T) {
	matrix, random := buildDemoMatrix(t), rand.New(rand.NewPCG(3, 4))
	for i := range matrix.Corpus.Playlists {
		matrix.Corpus.Playlists[i].Name += fmt.Sprintf(" the noise%d", random.IntN(20))
	}
	var terms []string
	for _, usage := range mustAnalyze(t, matrix, cooccurrenceOptions).Context.Songs {
		terms = append(terms, getNames(usage.Terms)...)
	}
	falseTerms := sliceutil.Filter(terms, func(term string) bool { return strings.HasPrefix(term, "noise") })
	if len(terms) < 100 || 20*len(falseTerms) > len(terms) {
		t.Errorf("%d of %d terms are random, expected at most 5%% of at least 100", len(falseTerms), len(terms))
	}
}

func TestRealContext(t *testing.T) {
	const runCount = 40
	artists := []string{"Rihanna", "Drake", "Sylvan Esso"}
	corpus := readRealCorpus(t, realCorpusPath, artists...)
	matrices := sliceutil.Map(artists, func(artist string) *Matrix {
		return buildMatrix(t, corpus, merge.Options{Artist: artist}, 2)
	})
	getContext := func(matrix *Matrix) *Context {
		graph, err := newAnalyzer(matrix, cooccurrenceOptions).analyzeCooccurrence()
		if err != nil {
			t.Fatal(err)
		}
		return graph.context
	}
	umbrella := getContext(matrices[0]).Songs[mustFind(t, matrices[0], "Umbrella")]
	redemption := getContext(matrices[1]).Songs[mustFind(t, matrices[1], "Redemption")]
	related := sliceutil.Map(sliceutil.Take(getContext(matrices[2]).RelatedArtists, 10),
		func(a RelatedArtist) string { return a.Name })
	for expected, actual := range map[string][]string{
		"throwback": getNames(umbrella.Terms), "feels": getNames(redemption.Terms),
		"Bryson Tiller": getNames(redemption.Artists), "Glass Animals": related, "Phantogram": related,
	} {
		if !slices.ContainsFunc(actual, func(name string) bool { return strings.HasPrefix(name, expected) }) {
			t.Errorf("%q is not in %q", expected, actual)
		}
	}
	for i, matrix := range matrices {
		count := countRunsWithTerms(t, matrix, runCount)
		t.Logf("%s: %d of %d runs with shuffled names report a term", artists[i], count, runCount)
		if count > runCount/20 {
			t.Fail()
		}
	}
}

func TestContextMergesFilteredAndUnfilteredArtists(t *testing.T) {
	corpus := newCorpus("Ann Bea Xen Xen", "Ann Bea")
	corpus.Tracks[2].Artists = []string{"Guest"}
	corpus.OtherArtists = []scrape.OtherArtist{{Name: "GUEST", PlaylistCount: 7}}
	corpus.Playlists[1].OtherArtists = []scrape.ArtistEntryCount{{Artist: 0, Count: 3}}
	artists := buildBandMatrix(t, corpus).buildArtistMatrix()
	if !slices.Equal(artists.playlistCounts, []int{7}) || !slices.Equal(artists.incidence.ColumnSums(), []float64{2}) {
		t.Errorf("got %+v, expected one artist in 2 of 7 playlists", artists)
	}
}

func TestResultsDoNotDependOnOtherArtistsOfTheCorpus(t *testing.T) {
	const artist = "Drake"
	analyzeWithFilter := func(artists ...string) *Result {
		builder := scrape.NewBuilder(merge.NewArtistFilter(artists), nil)
		for _, listing := range demo.Playlists(1) {
			builder.Add(listing)
		}
		options := cooccurrenceOptions
		options.Resamples = 3
		return mustAnalyze(t, buildMatrix(t, builder.Corpus(), merge.Options{Artist: artist}, 1), options)
	}
	singleArtist, shared := analyzeWithFilter(artist), analyzeWithFilter(artist, demo.Artist, "Eminem")
	if !reflect.DeepEqual(singleArtist.Context, shared.Context) || len(singleArtist.Context.RelatedArtists) == 0 {
		t.Errorf("context alone:\n%v\nin a shared corpus:\n%v", singleArtist.Context, shared.Context)
	}
	if !reflect.DeepEqual(singleArtist.Distinctiveness, shared.Distinctiveness) {
		t.Errorf("distinctiveness alone:\n%v\nin a shared corpus:\n%v",
			singleArtist.Distinctiveness, shared.Distinctiveness)
	}
}
