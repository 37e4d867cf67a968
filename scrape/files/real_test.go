package files

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
)

func TestRealExports(t *testing.T) {
	directory := testenv.GetDataPath(t, "playlists/exports")
	expected, err := os.ReadFile(filepath.Join(directory, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(expected)), "\n")[1:] {
		name, _, _ := strings.Cut(line, "\t")
		_, summaries, err := Inspect(t.Context(), []string{filepath.Join(directory, name)}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		s, skipped := summaries[0], 0
		for _, count := range s.Skipped {
			skipped += count
		}
		assertEqual(
			t,
			fmt.Sprintf("%s\t%d\t%d\t%d\t%d", name, s.Playlists, s.Entries, skipped, s.Local),
			strings.TrimSpace(line),
		)
	}
}

func TestRealDatasets(t *testing.T) {
	for name, expected := range map[string][3]int{ // Playlists, entries and tracks.
		"mpd/mpd.slice.0-999.json.gz": {1000, 67_503, 34_443},
		"mpd/mpd-followed.csv.gz":     {5365, 519_521, 169_802},
		"archive/playlists.zip":       {150, 15_206, 12_734},
		"tidytuesday.csv.gz":          {471, 32_833 - 102, 28_356}, // Two playlists stand in it twice.
	} {
		corpus, err := Read(t.Context(), []string{testenv.GetDataPath(t, "playlists/"+name)}, Options{})
		if err != nil {
			t.Fatal(err)
		}
		entries := 0
		for _, p := range corpus.Playlists {
			entries += len(p.Entries)
		}
		assertEqual(t, [3]int{corpus.PlaylistsRead, entries, len(corpus.Tracks)}, expected)
	}
}

func TestRealFeatureTables(t *testing.T) {
	for name, rowCount := range map[string]int{
		"beatles": 190, "drake": 434, "kanye-west": 357, "taylor-swift": 358, "taylor-swift-ids": 649,
	} {
		tracks, err := ReadFeatures(t.Context(), testenv.GetDataPath(t, "playlists/features/"+name+".csv"), Options{})
		if err != nil || len(tracks) != rowCount {
			t.Errorf("%s: got %d rows, %v, expected %d", name, len(tracks), err, rowCount)
		}
		tracks = slices.DeleteFunc(tracks, func(track scrape.Track) bool { return track.Features == nil })
		if 10*len(tracks) < 9*rowCount {
			t.Errorf("%s: %d of %d rows have features, expected at least 90%%", name, len(tracks), rowCount)
		}
		// A shifted column or a wrong scale puts values outside their feature's range.
		ranges := map[string][2]float64{"loudness": {-60, 0}, "tempo": {40, 250}}
		for _, track := range tracks {
			for i, feature := range scrape.FeatureNames {
				bounds := cmp.Or(ranges[feature], [2]float64{0, 1})
				if value := track.Features[i]; value != 0 && (value < bounds[0] || value > bounds[1]) {
					t.Errorf("%s: %s of %q is %v, expected a value in %v", name, feature, track.Title, value, bounds)
				}
			}
		}
	}
}
