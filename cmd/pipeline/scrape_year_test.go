package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

// mutatingService is a mock Deezer whose playlists are added, edited and deleted at random.
type mutatingService struct {
	world  *servicetest.World
	deezer *servicetest.Deezer
	random *rand.Rand
}

// The artist's playlists are under a seed keyword, a built-in keyword, and one that only their names reveal.
var simulatedKeywords = []string{"pop", "country", "honkytonk"}

func (w *mutatingService) generateEntries() []servicetest.Entry {
	return append(servicetest.Songs("Ada", w.random.IntN(10), 2+w.random.IntN(3)), servicetest.Song("Bo", 1))
}

func (w *mutatingService) addPlaylist() {
	keyword := simulatedKeywords[len(w.world.Playlists)%len(simulatedKeywords)]
	w.world.Add(w.generateEntries(), keyword).Name = keyword + " honkytonk"
}

// applyRandomChange adds, edits or deletes one playlist.
func (w *mutatingService) applyRandomChange() {
	keyword := simulatedKeywords[w.random.IntN(len(simulatedKeywords))]
	results := w.world.Searches[keyword]
	index := w.random.IntN(len(results))
	switch kind := w.random.IntN(3); {
	case kind == 0 || len(results) < 3:
		w.addPlaylist()
	case kind == 1:
		results[index].Entries = w.generateEntries()
		results[index].Edits++
	default:
		results[index].Private = true
		w.world.Searches[keyword] = slices.Delete(results, index, index+1)
	}
}

// runPipeline runs a command in this process with its data and reports in directory, and returns its exit status.
func (w *mutatingService) runPipeline(t *testing.T, directory, args string) (status int, output string) {
	var buffer bytes.Buffer
	allArgs := append(splitArgs(args), "--source", "deezer", "--quiet", "--data", filepath.Join(directory, "data"))
	if allArgs[0] != "purge" {
		allArgs = append(allArgs, "--artist", "Ada", "--feature-source", "none", "--deezer-url", w.deezer.URL)
	}
	if allArgs[0] == "run" {
		allArgs = append(allArgs, "--out", filepath.Join(directory, "out"), "--formats", "csv", "--resamples", "0")
	}
	status = run(httpclient.WithTransport(t.Context(), w.world), allArgs, nil, &buffer, &buffer)
	return status, buffer.String()
}

func TestYearOfNightlyRunsEqualsAFreshScrape(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		world := &servicetest.World{
			InMemory: true,
			Artists:  []scrape.Artist{{ID: "band000000000000000002", Name: "Ada"}},
		}
		w := &mutatingService{
			world: world, deezer: servicetest.NewDeezer(t, world), random: rand.New(rand.NewPCG(1, 2)),
		}
		for range 18 {
			w.addPlaylist()
		}
		nightly, freshDirectory := testenv.CreateMemoryDirectory(t), testenv.CreateMemoryDirectory(t)
		start := time.Now()
		for night := range 365 {
			time.Sleep(time.Until(start.AddDate(0, 0, night)))
			world.Edit(w.applyRandomChange)
			w.deezer.Reset()
			expectedStatus := exitSuccess
			switch {
			case night >= 200 && night < 207:
				w.deezer.Inject("", 0, 1e9, faultserver.Respond(http.StatusServiceUnavailable, 0, ""))
				expectedStatus = exitFailure
			case night%33 == 0: // The last quota is on the night before the last.
				w.deezer.Inject("playlist", 3, 1, faultserver.Respond(http.StatusTooManyRequests, 20*3600, ""))
				expectedStatus = exitTemporary
			}
			command := "scrape" // A report every four weeks keeps the test fast.
			if night%28 == 0 && night > 0 {
				command = "run"
			}
			if status, output := w.runPipeline(t, nightly, command); status != expectedStatus {
				t.Fatalf("night %d: exit status %d, expected %d:\n%s", night, status, expectedStatus, output)
			}
			if status, output := w.runPipeline(t, nightly, "purge --older-than 30"); status != exitSuccess {
				t.Fatalf("night %d: purge has exit status %d:\n%s", night, status, output)
			}
		}
		if status, output := w.runPipeline(t, freshDirectory, "run"); status != exitSuccess {
			t.Fatalf("the fresh scrape has exit status %d:\n%s", status, output)
		}
		assertEqualReports(t, freshDirectory, nightly)
		stored, _ := filepath.Glob(filepath.Join(nightly, "data/deezer/playlists/*"))
		if len(world.Playlists) < 100 || len(stored) > len(world.Playlists)/2 {
			t.Errorf("%d of %d playlists are stored, expected at most half", len(stored), len(world.Playlists))
		}
	})
}

// assertEqualReports compares the tables that depend on neither the history nor the order of discovery.
func assertEqualReports(t *testing.T, expectedDirectory, actualDirectory string) {
	t.Helper()
	for _, name := range []string{"songs", "clusters", "neighbors", "ranking_popularity", "ranking_magnitude"} {
		var contents [2]string
		for i, directory := range []string{expectedDirectory, actualDirectory} {
			content, err := os.ReadFile(fmt.Sprintf("%s/out/ada/%s.csv", directory, name))
			if err != nil {
				t.Fatal(err)
			}
			contents[i] = string(content)
		}
		if diff := cmp.Diff(contents[0], contents[1]); diff != "" {
			t.Errorf("%s.csv differs (-fresh +nightly):\n%s", name, diff)
		}
	}
}
