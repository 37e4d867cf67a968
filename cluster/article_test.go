package cluster

import (
	"encoding/csv"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/internal/testenv"
)

// readArticleSongs returns the unit TF-IDF rows of Matt Kaufer's "Spo-tfidf-y".
func readArticleSongs(t *testing.T) densePoints {
	text, err := os.ReadFile(testenv.GetDataPath(t, "article/playlists.csv"))
	if err != nil {
		t.Fatal(err)
	}
	entries, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	const playlistCount = 1263
	var songs densePoints
	byTitle := map[string][]float64{}
	for _, entry := range entries[1:] {
		if byTitle[entry[3]] == nil {
			byTitle[entry[3]] = make([]float64, playlistCount)
			songs = append(songs, byTitle[entry[3]])
		}
		playlist, _ := strconv.Atoi(entry[0][1:])
		length, _ := strconv.Atoi(entry[1])
		byTitle[entry[3]][playlist-1] = 1 / float64(length)
	}
	for _, song := range songs {
		floats.Scale(1/floats.Norm(song, 2), song) // This cancels the idf.
	}
	return songs
}

// scikit-learn reaches about 85.9 with ten starts, and 85.13 with 300.
func TestArticleInertiaForAnySeed(t *testing.T) {
	songs := newPointSet(readArticleSongs(t)).precomputeGram()
	for seed := range uint64(50) {
		c, err := runKMeans(songs, Options{K: 9, Seed: seed})
		if err != nil || math.Abs(c.Inertia-84.5) > 0.1 {
			t.Fatalf("seed %d: %+v, %v", seed, c, err)
		}
	}
}
