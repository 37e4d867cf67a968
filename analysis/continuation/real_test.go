package continuation

import (
	"testing"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
)

const (
	trainingFile = "playlists/mpd/mpd-followed.csv.gz"
	testFile     = "playlists/mpd/mpd.slice.0-999.json.gz"
)

func readRealCorpus(t testing.TB, name string) *scrape.Corpus {
	t.Helper()
	corpus, err := files.Read(t.Context(), []string{testenv.GetDataPath(t, name)}, files.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

// readTestSeeds returns the first tracks of each playlist of testFile as a seed, and the ids of the other tracks.
func readTestSeeds(t testing.TB) (seeds []SeedPlaylist, hiddenIDs [][]string) {
	corpus := readRealCorpus(t, testFile)
	for i, playlist := range corpus.Playlists {
		seed, seen := SeedPlaylist{ID: playlist.ID, Title: playlist.Name}, map[int32]bool{}
		var hidden []string
		for _, index := range playlist.Entries {
			track := corpus.Tracks[index]
			switch {
			case seen[index]:
			case len(seed.Tracks) < evaluationSeedSizes[i%len(evaluationSeedSizes)]:
				seed.Tracks = append(seed.Tracks,
					&scrape.Track{ID: track.ID, Title: track.Title, Artists: track.Artists})
			default:
				hidden = append(hidden, track.ID)
			}
			seen[index] = true
		}
		if len(hidden) >= MinHiddenSongs {
			seeds, hiddenIDs = append(seeds, seed), append(hiddenIDs, hidden)
		}
	}
	return seeds, hiddenIDs
}

func TestContinuationQualityOnTheMillionPlaylistDataset(t *testing.T) {
	const top = 500
	seeds, hiddenIDs := readTestSeeds(t)
	var metrics []Metrics
	for i, result := range mustContinue(t, mergeCorpus(t, readRealCorpus(t, trainingFile)), Options{Top: top},
		seeds...) {
		var interner sliceutil.Interner[string]
		hidden := songSet{}
		for _, id := range hiddenIDs[i] {
			hidden[interner.Intern(id)] = true
		}
		metrics = append(metrics, computeMetrics(sliceutil.Map(listSuggestedIDs(result), interner.Intern), hidden, top))
	}
	mean := summarizeMetrics("default", metrics).Mean
	t.Logf("%d playlists: %+.4v", len(seeds), mean)
	if len(seeds) != 899 || mean.RPrecision < 0.123 || mean.NDCG < 0.267 || mean.Clicks > 4.3 {
		t.Error("expected 899 playlists, R-precision ≥ 0.123, NDCG ≥ 0.267 and clicks ≤ 4.3")
	}
}

// BenchmarkMillionPlaylistDataset reads and merges trainingFile, and continues the playlists of testFile.
func BenchmarkMillionPlaylistDataset(b *testing.B) {
	seeds, _ := readTestSeeds(b)
	for b.Loop() {
		mustContinue(b, mergeCorpus(b, readRealCorpus(b, trainingFile)), Options{Top: 500}, seeds...)
	}
}
