package analysis

import (
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// measureHeldOutSteps computes the default path on every second playlist of matrix. For each step it returns the
// number of the remaining playlists that contain both songs.
func measureHeldOutSteps(t *testing.T, matrix *Matrix, options Options) (sharedCounts []float64) {
	catalog := matrix.Songs.Catalog()
	for parity := range 2 {
		var halves [2][]scrape.Playlist
		for i, playlist := range matrix.artistPlaylists {
			halves[(i+parity)%2] = append(halves[(i+parity)%2], *playlist)
		}
		corpus := *matrix.Corpus
		corpus.Playlists = halves[0]
		training, err := NewMatrix(&corpus, catalog, matrix.Filter)
		if err != nil {
			t.Fatal(err)
		}
		paths, err := newAnalyzer(training, options).findPaths()
		if err != nil {
			t.Fatal(err)
		}
		songs := sliceutil.Map(paths[0].Rows, training.Songs.CatalogIndex)
		for step := range songs[1:] {
			shared := sliceutil.Filter(halves[1], func(playlist scrape.Playlist) bool {
				counts := CountSongPlaylists([]scrape.Playlist{playlist}, catalog)
				return counts[songs[step]] > 0 && counts[songs[step+1]] > 0
			})
			sharedCounts = append(sharedCounts, float64(len(shared)))
		}
	}
	return sharedCounts
}

// assertGraphPathsAreSmoother compares the mean over matrices of the mean result of measureHeldOutSteps.
func assertGraphPathsAreSmoother(t *testing.T, matrices ...*Matrix) {
	measure := func(options Options) float64 {
		return stat.Mean(sliceutil.Map(matrices, func(matrix *Matrix) float64 {
			return stat.Mean(measureHeldOutSteps(t, matrix, options), nil)
		}), nil)
	}
	graph, line := measure(cooccurrenceOptions), measure(articleOptions)
	t.Logf("consecutive songs share %.1f held-out playlists on graph paths, and %.1f on straight lines", graph, line)
	if graph <= line {
		t.Error("expected more on graph paths")
	}
}

func TestGraphPathIsSmootherOnHeldOutPlaylists(t *testing.T) {
	assertGraphPathsAreSmoother(t, buildDemoMatrix(t))
}

func TestRealGraphPathsAreSmootherOnHeldOutPlaylists(t *testing.T) {
	artists := []string{
		"Drake", "Kanye West", "Kendrick Lamar", "Rihanna", "The Weeknd", "Ed Sheeran", "Eminem", "J. Cole",
		"Taylor Swift", "Coldplay",
	}
	corpus := readRealCorpus(t, realCorpusPath, artists...)
	assertGraphPathsAreSmoother(t, sliceutil.Map(artists, func(artist string) *Matrix {
		return buildMatrix(t, corpus, merge.Options{Artist: artist}, 2)
	})...)
}
