package merge

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/playmine/playmine/scrape"
)

// parseTestRows reads tracks, each after an optional "id=". The first feature of a row is its number.
func parseTestRows(texts ...string) (rows []scrape.Track) {
	for i, text := range texts {
		id, rest, found := strings.Cut(text, "=")
		if !found {
			id, rest = "", text
		}
		row := parseTestTrack(rest)
		row.ID, row.Features = id, &scrape.Features{float64(i)}
		rows = append(rows, row)
	}
	return rows
}

func TestFeaturesJoinByIDThenISRCThenTitle(t *testing.T) {
	for _, c := range []struct {
		expected     string
		tracks, rows []string
	}{
		{"2 table, by id", []string{"Glass||||X1"}, []string{"Glass", "|-|||X1", "t0=|-"}},
		{"1 table, by ISRC", []string{"Glass||||X1"}, []string{"Glass", "|-|||X1"}},
		{"1 table, by title", []string{"Glass"}, []string{"Glass|Bo", "Glass - Remastered", "Glass - Live"}},
		{"1 table, by id", []string{"Glass", "Glass", "Glass"}, []string{"t2=Glass", "t1=Glass"}},
		{"1 table, by title", []string{"Glass||Two"}, []string{"Glass||One", "Glass||Two"}},
		{"1 table, by title", []string{"Intro||Two"}, []string{"Intro||One", "Intro||Two"}},
		{"0 table, by title", []string{"Intro"}, []string{"Intro||One", "Intro||One (Deluxe)"}},
		{"0 table, by title", []string{"Glass|Ada;Bo"}, []string{"Glass|Bo"}},
		{"0 table, by title", []string{"Glass"}, []string{"Glass|-"}},
		{"none", []string{"Intro"}, []string{"Intro||One", "Intro||Two"}},
		{"none", []string{"Glass"}, []string{"Glass||Live at Home", "Glass (Remix)"}},
		{"none", []string{"Glass"}, []string{"t0=Stone|Bo"}},                   // Another file's use of the id.
		{"none", []string{"Glass|||100", "Glass|||200"}, []string{"t1=Glass"}}, // The other song's row.
	} {
		got, s := "none", mustMerge(t, newTestCorpus(c.tracks...),
			Options{Artist: "Ada", Features: parseTestRows(c.rows...)}).Songs[0]
		if s.Features != nil {
			got = fmt.Sprint(s.Features[0], " ", s.FeatureSource)
		}
		if got != c.expected {
			t.Errorf("%q with %q: got %q, expected %q", c.tracks, c.rows, got, c.expected)
		}
	}
}

func TestCompleteFeaturesReplacePartialOnes(t *testing.T) {
	rows := parseTestRows("t0=Glass", "Glass")
	rows[0].Features[3] = math.NaN()
	if s := mustMerge(t, newTestCorpus("Glass"), Options{Features: rows}).Songs[0]; s.Features != rows[1].Features {
		t.Errorf("got %v", s.Features)
	}
}

func TestFeatureTableFillsAlbumsDatesAndNames(t *testing.T) {
	corpus := newTestCorpus("Glass||Two", "|-")
	rows := parseTestRows("t0=Glass||Two|||2005", "Glass||One|||2001", "t1=Stone")
	songs := mustMerge(t, corpus, Options{Artist: "Ada", Features: rows}).Songs
	if len(songs) != 2 || songs[0].Album != "One" || songs[0].ReleaseDate != "2001" || songs[1].Title != "Stone" {
		t.Errorf("got %+v", songs)
	}
	if corpus.Tracks[1].Title != "" {
		t.Error("the corpus was changed")
	}
}

func TestTitleOnlyTableOfAnotherArtistIsNotJoined(t *testing.T) {
	corpus, rows := newTestCorpus("Home", "B", "C", "D", "E"), parseTestRows("Home|-", "W|-", "X|-", "Y|-", "Z|-")
	for _, artist := range []string{"Ada", ""} {
		catalog := mustMerge(t, corpus, Options{Artist: artist, Features: rows})
		if home := catalog.Songs[4]; home.Features != nil || (len(catalog.Notes) == 1) != (artist != "") {
			t.Errorf("%q: %s has features %v, with notes %q", artist, home.Title, home.Features, catalog.Notes)
		}
	}
}

func TestFinder(t *testing.T) {
	finder := NewFinder(mustMerge(t, newTestCorpus("Glass", "Glass - Remastered||||X1", "Stone|Bo"), Options{}).Songs)
	for text, expected := range map[string]int{"t1=|-": 0, "|-|||X1": 0, "STONE (Explicit)|bo": 1, "t0=Stone|Bo": 1,
		"Stone": -1, "Glass - Live": -1, "|-": -1} {
		got, ok := finder.Find(&parseTestRows(text)[0])
		if !ok {
			got = -1
		}
		if got != expected {
			t.Errorf("%q: got song %d, expected %d", text, got, expected)
		}
	}
}
