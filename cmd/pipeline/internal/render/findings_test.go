package render

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/history"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape/merge"
)

func TestRandomPlaylistsHaveNoMostDistinctiveSong(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	playlists := sliceutil.Generate(150, func(int) string {
		titles := sliceutil.Generate(8, func(int) string { return fmt.Sprint("Song", random.IntN(150)) })
		return strings.Join(titles, " ")
	})
	section := renderCorpus(t, buildCorpus(parseListings(playlists...)), "Band", 2,
		analysis.Options{Seed: 1, Resamples: 20})
	if !strings.Contains(section.Findings[0], "No song is clearly the most distinctive") {
		t.Errorf("finding = %q, expected no distinctive song", section.Findings[0])
	}
}

func TestKMeansOmissionIsInHeadlineOnlyIfRequested(t *testing.T) {
	const omission = "3 distinct TF-IDF rows, too few for 9 clusters"
	corpus := buildCorpus(parseListings("Ann Bea Cal", "Cal Dee"))
	for _, test := range []struct {
		options      analysis.Options
		isInHeadline bool
	}{{articleOptions, true}, {analysis.Options{K: 9, CommunityCount: 9}, true}, {analysis.Options{K: 9}, false}} {
		section := renderCorpus(t, corpus, "Band", 2, test.options)
		table := (&reports.Report{Tables: section.Tables}).FindTable("experiments")
		if strings.Contains(fmt.Sprint(section.Omissions), omission) != test.isInHeadline ||
			strings.Contains(fmt.Sprint(table.Warnings), omission) == test.isInHeadline {
			t.Errorf("%+v: omissions = %q, table warnings = %q", test.options, section.Omissions, table.Warnings)
		}
	}
}

func TestLibraryClusterIsNamedAfterItsMostFrequentArtists(t *testing.T) {
	listings := parseListings("Ann Bea Cal Dee Eve Fay", "Gus Hal Ian")
	for i, artist := range []string{"Rare", "Second", "Second", "First", "First", "First"} {
		listings[0].Tracks[i].Artists = []string{artist}
	}
	output := formatSection(t, renderCorpus(t, buildCorpus(listings), "", 2, analysis.Options{}))
	if expected := "“Dee” by First and “Bea” by Second"; !strings.Contains(output, expected) {
		t.Errorf("the report lacks %q:\n%s", expected, output)
	}
}

func TestPeriodFindingForBaselineWithoutPlacements(t *testing.T) {
	corpus := buildCorpus(parseListings("Ann Bea"))
	catalog, err := merge.Songs(corpus, merge.Options{Artist: "Band"})
	if err != nil {
		t.Fatal(err)
	}
	matrix, err := analysis.NewMatrix(corpus, catalog, analysis.Filter{MinSongs: 2})
	if err != nil {
		t.Fatal(err)
	}
	result := &analysis.Result{Matrix: matrix, PopularityRanking: []int{0, 1}}
	for startDate, expected := range map[string]string{
		"":           "Since 2027-01-01: adds and drops are unknown. “Ann” rose from 2 to 30 playlists.",
		"2027-01-05": "0 drops (counted from 2027-01-05, the oldest run with stored placements). “Ann” rose",
	} {
		comparison := &history.Comparison{
			Baseline: &history.Run{Date: "2027-01-01"}, PlacementStartDate: startDate,
			Changes: []history.Change{
				{Kind: history.Riser, Song: &history.Song{Title: "Ann"}, CountBefore: 2, CountNow: 30},
			},
		}
		findings := BuildPeriodSection(result, comparison).Findings
		if !strings.Contains(fmt.Sprint(findings), expected) {
			t.Errorf("findings = %q, expected %q", findings, expected)
		}
	}
}

func TestClustersNearChanceGetAWarning(t *testing.T) {
	for modularity, expected := range map[float64]bool{0.01: true, 0.2: false} {
		experiment := &analysis.Experiment{
			Clusters: make([]analysis.Cluster, 2), Stability: 1, HeldOutModularity: modularity,
		}
		warnings := fmt.Sprint(listCommunityWarnings(experiment))
		if strings.Contains(warnings, "barely better than chance") != expected {
			t.Errorf("modularity %v gives the warnings %s", modularity, warnings)
		}
	}
}
