package render

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
)

var articleOptions = analysis.Options{Method: analysis.ArticleMethod, K: 9, Seed: 1, Dimensions: 9, Steps: 50}

// parseListings builds one playlist from each text, which lists titles by "Band", and "." for another artist's song.
func parseListings(playlists ...string) []scrape.Listing {
	return sliceutil.Generate(len(playlists), func(i int) scrape.Listing {
		tracks := sliceutil.Map(strings.Fields(playlists[i]), func(title string) scrape.Track {
			if title == "." {
				return scrape.Track{ID: "other", Title: "Other", Artists: []string{"Other"}}
			}
			return scrape.Track{ID: "id-" + title, Title: title, Artists: []string{"Band"}}
		})
		return scrape.Listing{ID: fmt.Sprint("list", i), Tracks: tracks}
	})
}

func buildCorpus(listings []scrape.Listing) *scrape.Corpus {
	builder := scrape.NewBuilder(nil, nil)
	for _, listing := range listings {
		builder.Add(listing)
	}
	return builder.Corpus()
}

func renderCorpus(t rapid.TB, corpus *scrape.Corpus, artist string, minSongs int, options analysis.Options) Section {
	t.Helper()
	catalog, err := merge.Songs(corpus, merge.Options{Artist: artist})
	if err != nil {
		t.Fatal(err)
	}
	matrix, err := analysis.NewMatrix(corpus, catalog, analysis.Filter{MinSongs: minSongs})
	if err != nil {
		t.Fatal(err)
	}
	result, err := analysis.Analyze(matrix, options)
	if err != nil {
		t.Fatal(err)
	}
	return BuildAnalysisSection(result, nil)
}

// formatSection returns every table as CSV, and every sentence.
func formatSection(t rapid.TB, section Section) string {
	var output bytes.Buffer
	for _, table := range slices.Concat(section.Tables, section.SummaryTables) {
		if err := reports.WriteCSV(&output, table, reports.Plain); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(&output, table.Findings, table.Warnings)
	}
	fmt.Fprintln(&output, section.Findings, section.Warnings, section.Omissions)
	return output.String()
}

func TestRankingFindingMentionsTiesAndDominantPlaylist(t *testing.T) {
	for _, test := range []struct {
		playlists []string
		expected  string
	}{
		{
			[]string{"Ann Bea . .", "Ann Bea . .", "Ann Cal", "Dee"},
			"“Ann” is the most popular song, in 3 of 4 playlists with Band. " +
				"“Cal”, number 3 by popularity, is the most distinctive, but owes that to one playlist.",
		},
		{
			[]string{"Ann Bea", "Bea Ann"},
			"“Ann” and “Bea” are the most popular songs, each in 2 of 2 playlists with Band.",
		},
		{
			slices.Repeat([]string{"Ann Bea . . .", "Cal Dee"}, 3),
			"“Ann” and 3 others are the most popular songs, each in 3 of 6 playlists with Band. " +
				"“Cal” is the most distinctive.",
		},
	} {
		section := renderCorpus(t, buildCorpus(parseListings(test.playlists...)), "Band", 2, articleOptions)
		if section.Findings[0] != test.expected {
			t.Errorf("got %s\nexpected %s", section.Findings[0], test.expected)
		}
	}
}

func TestMagnitudeWarningIsInHeadlineOnlyForArticleMethod(t *testing.T) {
	const expected = "--exclude-playlist '$(date) `x`' leaves"
	corpus := buildCorpus(parseListings("Ann Bea", "Cal Dee . . ."))
	corpus.Playlists[0].ID, corpus.Playlists[0].Name = "", "$(date) `x`"
	if warnings := renderCorpus(t, corpus, "Band", 2, articleOptions).Warnings; !strings.Contains(
		warnings[0],
		expected,
	) {
		t.Errorf("article warnings = %q", warnings)
	}
	section := renderCorpus(t, corpus, "Band", 2, analysis.Options{})
	table := (&reports.Report{Tables: section.Tables}).FindTable("ranking_magnitude")
	if strings.Contains(fmt.Sprint(section.Warnings), expected) || !strings.Contains(table.Warnings[0], expected) {
		t.Errorf("report warnings = %q, table warnings = %q", section.Warnings, table.Warnings)
	}
}

func TestSinglePlaylistPrintsNoRanking(t *testing.T) {
	for _, options := range []analysis.Options{{}, articleOptions} {
		section := renderCorpus(t, buildCorpus(parseListings("Ann Bea Cal")), "Band", 2, options)
		if len(section.SummaryTables)+len(section.Findings) > 0 {
			t.Errorf("method %d: %d tables and the findings %q", options.Method, len(section.SummaryTables),
				section.Findings)
		}
	}
}

func TestSuggestedFlagValueHasNoSeparator(t *testing.T) {
	err := ExplainAnalysisError(&analysis.NoSongsError{MinPlaylists: 2000, MaxPlaylistCount: 1500})
	if !errors.Is(err, errkind.ErrInput) || !strings.Contains(err.Error(), "--min-playlists to 1500 ") {
		t.Errorf("error = %v", err)
	}
}

func TestOutputIsIndependentOfCoreCount(t *testing.T) {
	options := analysis.Options{K: 9, Seed: 1, Resamples: 3, PathLength: 8, IncludeMap: true}
	corpus := buildCorpus(demo.Playlists(1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	expected := formatSection(t, renderCorpus(t, corpus, demo.Artist, 2, options))
	runtime.GOMAXPROCS(5)
	if formatSection(t, renderCorpus(t, corpus, demo.Artist, 2, options)) != expected {
		t.Error("the output on five cores differs from that on one")
	}
}

// Tiny corpora produce the degenerate cases: single songs, equal rows, zero rows and constant features.
func TestAnyCorpusGivesFiniteBoundedValues(t *testing.T) {
	boundedColumns := strings.Fields(`share weight top_playlist_share confidence silhouette album_agreement stability
		heldout_modularity r spearman r_common q similarity cumulative`)
	testenv.CheckProperty(t, func(t *rapid.T) {
		titles := strings.Fields("Ann Bea Cal Dee Eve Flo Gus Hal Ida Joy Kit Lou")
		titles = titles[:rapid.IntRange(1, 12).Draw(t, "songs")]
		playlist := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(titles), 1, 8),
			func(s []string) string { return strings.Join(s, " ") })
		corpus := buildCorpus(parseListings(rapid.SliceOfN(playlist, 1, 15).Draw(t, "playlists")...))
		for i := range corpus.Playlists {
			corpus.Playlists[i].Name = rapid.SampledFrom([]string{"", "gym", "road trip 🚗"}).Draw(t, "name")
			corpus.Playlists[i].Unordered = rapid.Bool().Draw(t, "unordered")
		}
		for i := range corpus.Tracks {
			track := &corpus.Tracks[i]
			track.Album = rapid.SampledFrom([]string{"", "First", "Second"}).Draw(t, "album")
			if rapid.IntRange(0, 5).Draw(t, "has features") > 0 {
				danceability := rapid.SampledFrom([]float64{0, 0.5, 1}).Draw(t, "danceability")
				track.Features = &scrape.Features{0.1, danceability, math.NaN(), float64(i)}
			}
		}
		k := rapid.IntRange(0, 13).Draw(t, "k")
		section := renderCorpus(
			t,
			corpus,
			rapid.SampledFrom([]string{"Band", ""}).Draw(t, "artist"),
			1,
			analysis.Options{
				Method: analysis.Method(rapid.IntRange(0, 1).Draw(t, "method")), K: k, CommunityCount: k, Seed: 1,
				Resamples: 3, PathLength: 4, Dimensions: 9, Steps: 5, IncludeMap: true,
			},
		)
		output := formatSection(t, section)
		if strings.Contains(output, "NaN") || strings.Contains(output, "Inf") || strings.Contains(output, "%!") {
			t.Fatal(output)
		}
		for _, table := range section.Tables {
			for _, column := range table.Columns {
				isOutOfRange := func(row int) bool { return math.Abs(column.Number(row)) > 1+1e-9 }
				if slices.Contains(boundedColumns, column.Name) &&
					len(sliceutil.FindIndexes(table.Rows, isOutOfRange)) > 0 {
					t.Fatalf("%s.%s = %v", table.Name, column.Name, sliceutil.Generate(table.Rows, column.Number))
				}
			}
		}
	})
}
