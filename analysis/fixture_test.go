package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/merge"
)

var (
	articleOptions      = Options{Method: ArticleMethod, K: 9, Seed: 1, Dimensions: 9, Steps: 50}
	cooccurrenceOptions = Options{K: 9, Seed: 1, PathLength: 8}
)

// newCorpus builds one playlist from each text, which lists titles by "Band", and "." for another artist's entry.
func newCorpus(playlists ...string) *scrape.Corpus {
	corpus := &scrape.Corpus{PlaylistsRead: len(playlists)}
	for i, text := range playlists {
		titles := strings.Fields(text)
		playlist := scrape.Playlist{ID: fmt.Sprint("list", i), Length: len(titles)}
		for _, title := range sliceutil.Filter(titles, func(title string) bool { return title != "." }) {
			track := slices.IndexFunc(corpus.Tracks, func(t scrape.Track) bool { return t.Title == title })
			if track < 0 {
				track = len(corpus.Tracks)
				corpus.Tracks = append(corpus.Tracks,
					scrape.Track{ID: "id-" + title, Title: title, Artists: []string{"Band"}})
			}
			playlist.Entries = append(playlist.Entries, int32(track))
		}
		corpus.Playlists = append(corpus.Playlists, playlist)
	}
	return corpus
}

func buildMatrix(t testing.TB, corpus *scrape.Corpus, options merge.Options, minSongs int) *Matrix {
	t.Helper()
	catalog, err := merge.Songs(corpus, options)
	if err != nil {
		t.Fatal(err)
	}
	matrix, err := NewMatrix(corpus, catalog, Filter{MinSongs: minSongs, MinPlaylists: 1})
	if err != nil {
		t.Fatal(err)
	}
	return matrix
}

func buildBandMatrix(t testing.TB, corpus *scrape.Corpus) *Matrix {
	return buildMatrix(t, corpus, merge.Options{Artist: "Band"}, 2)
}

func buildDemoMatrix(t *testing.T) *Matrix {
	builder := scrape.NewBuilder(nil, nil)
	for _, listing := range demo.Playlists(1) {
		builder.Add(listing)
	}
	return buildMatrix(t, builder.Corpus(), merge.Options{Artist: demo.Artist}, 2)
}

// readRealCorpus reads the playlists with artists from a file of the real test data.
func readRealCorpus(t *testing.T, path string, artists ...string) *scrape.Corpus {
	t.Helper()
	options := files.Options{Artist: merge.NewArtistFilter(artists)}
	corpus, err := files.Read(t.Context(), []string{testenv.GetDataPath(t, path)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func mustAnalyze(t rapid.TB, matrix *Matrix, options Options) *Result {
	t.Helper()
	result, err := Analyze(matrix, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func mustFind(t *testing.T, matrix *Matrix, query string) int {
	t.Helper()
	row, err := matrix.Songs.Find(query)
	if err != nil {
		t.Fatal(err)
	}
	return row
}

func getTitles(matrix *Matrix, rows []int) []string {
	return sliceutil.Map(rows, func(row int) string { return matrix.Songs.Song(row).Title })
}

func approximatelyEqual(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }
