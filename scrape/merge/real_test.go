package merge

import (
	"slices"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
)

func readRealCorpus(t *testing.T, name string, options files.Options) *scrape.Corpus {
	t.Helper()
	corpus, err := files.Read(t.Context(), []string{testenv.GetDataPath(t, name)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func TestRealRecordingsAreMergedWithoutTheirISRC(t *testing.T) {
	corpus := readRealCorpus(t, "playlists/recordings.csv.gz", files.Options{SongLists: true})
	byISRC := map[string][]int{}
	for i := range corpus.Tracks {
		if code := corpus.Tracks[i].ISRC; code != "" {
			byISRC[code], corpus.Tracks[i].ISRC = append(byISRC[code], i), ""
		}
	}
	songByTrack, pairs, merged := mustMerge(t, corpus, Options{}).SongIndexByTrack, 0, 0
	for _, tracks := range byISRC {
		for i, a := range tracks {
			for _, b := range tracks[:i] {
				pairs++
				if songByTrack[a] == songByTrack[b] {
					merged++
				}
			}
		}
	}
	t.Logf("%d of %d pairs merged", merged, pairs)
	if pairs != 1707 || float64(merged) < 0.975*float64(pairs) {
		t.Error("expected 97.5% of 1707")
	}
}

func TestRealCatalogMatchesArticleSongs(t *testing.T) {
	if got := len(mustMerge(t, readRealCorpus(t, "article/playlists.csv", files.Options{}),
		Options{Artist: "Kanye West"}).Songs); got != 126 {
		t.Errorf("got %d songs, expected 126", got)
	}
}

func TestRealFeatureTablesAreJoined(t *testing.T) {
	corpus := readRealCorpus(t, "playlists/mpd/mpd-followed.csv.gz", files.Options{
		Artist: NewArtistFilter([]string{"Kanye West", "Drake", "Taylor Swift"}),
	})
	for _, test := range []struct {
		artist, table string
		songs, found  int
	}{
		{"Kanye West", "kanye-west", 126, 114}, {"Drake", "drake", 134, 120},
		{"Taylor Swift", "taylor-swift-ids", 94, 82}, {"Taylor Swift", "taylor-swift", 94, 90},
	} {
		rows, err := files.ReadFeatures(t.Context(), testenv.GetDataPath(t, "playlists/features/"+test.table+".csv"),
			files.Options{})
		if err != nil {
			t.Fatal(err)
		}
		songs, found := mustMerge(t, corpus, Options{Artist: test.artist, Features: rows}).Songs, 0
		for _, s := range songs {
			if s.Features != nil {
				found++
			} else if slices.ContainsFunc(rows, func(row scrape.Track) bool {
				title, _, _ := strings.Cut(row.Title, " - Album Version")
				return names.Fold(title) == names.Fold(s.Title)
			}) {
				t.Errorf("%s has %q, which got no features", test.table, s.Title)
			}
		}
		if len(songs) != test.songs || found != test.found {
			t.Errorf("%s: %d of %d songs have features, expected %d of %d", test.table, found, len(songs), test.found,
				test.songs)
		}
	}
}
