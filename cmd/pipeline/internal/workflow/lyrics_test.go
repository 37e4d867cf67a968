package workflow

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/analysis/genre/modelfile"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/scrape/merge"
)

func TestLoadSongLyricsJoinsByIDOrName(t *testing.T) {
	directory := t.TempDir()
	j := &Job{
		Settings: &configs.Settings{
			LyricsPath: filepath.Join(directory, "lyrics.csv"),
			Model:      filepath.Join(directory, "model"),
		},
	}
	model, err := genre.Train(
		t.Context(),
		[]genre.Song{{Genre: "country", Lyrics: "truck"}, {Genre: "metal", Lyrics: "steel"}},
		genre.Options{Classifier: genre.Logistic},
	)
	if err != nil {
		t.Fatal(err)
	}
	const table = "track_id,artist,title,lyrics\n,ZOE,ride,\n,ZOE;Max,ride - 2011 Remaster,truck night\n" +
		"id2,,,steel night\n,Other,Bare,truck\n,,Odd,night\n"
	if err := errors.Join(
		modelfile.Save(j.Settings.Model, model),
		os.WriteFile(j.Settings.LyricsPath, []byte(table), 0o644),
	); err != nil {
		t.Fatal(err)
	}
	var songs []merge.Song
	for _, track := range [][2]string{{"id1", "Ride"}, {"id2", "Anvil"}, {"id3", "Bare"}, {"id4", "Odd"}} {
		songs = append(songs, merge.Song{ID: track[0], Title: track[1], Artists: []string{"Zoë"}})
	}
	vectors, output, err := j.loadSongLyrics(analysis.NewSongIndex(&merge.Catalog{Songs: songs}))
	if err != nil {
		t.Fatal(err)
	}
	if expected := []string{
		"country",
		"metal",
		"",
		genre.Unknown,
	}; !slices.Equal(output.Genres, expected) || output.Confidences[0] <= 0.5 ||
		!math.IsNaN(output.Confidences[2]) {
		t.Errorf("got %q %v, expected %q", output.Genres, output.Confidences, expected)
	}
	if got, expected := vectors.RowNorms(), []float64{1, 1, 0, 1}; !slices.Equal(got, expected) {
		t.Errorf("rows have the lengths %v, expected %v", got, expected)
	}
}
