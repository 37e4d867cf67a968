package main

import (
	"maps"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
)

var splitArgs = strings.Fields

func TestScrapeRepeatsNoRequest(t *testing.T) {
	featureSources := map[servicetest.Mode]string{servicetest.Old: "spotify", servicetest.December: "reccobeats"}
	for mode, featureSource := range featureSources {
		t.Run(string(mode), func(t *testing.T) {
			f := newScrapeFixture(t, mode)
			f.addPlaylists(12, "rap", "ada", "bo")
			f.Playlists[0].Private = true
			f.Add(servicetest.Songs("Ada", 77, 1), "pop") // Too few songs to be analyzed.
			f.assertExit(
				0,
				splitArgs("--artist ada --verbose"),
				"Artist: Ada (",
				"12 fetched",
				"1 refused",
				"keyword rap: 11 stored, 11 with the artist",
			)
			run := f.readManifest("ada")
			expected := map[string]int{
				"spotify":          len(f.spotify.Requests("/v1/")),
				"spotify-accounts": 1,
				"reccobeats":       len(f.reccoBeats.Requests("")),
			}
			maps.DeleteFunc(expected, func(_ string, count int) bool { return count == 0 })
			if !maps.Equal(run.Requests, expected) || run.Source != "spotify" || run.Playlists != 11 ||
				run.Skipped["refused playlist"] != 1 {
				t.Errorf("unexpected result %+v, expected the requests %v", run, expected)
			}
			for _, song := range f.readRows(f.resolvePath("out/ada/songs.csv")) {
				if song["feature_source"] != featureSource || song["tempo"] == "" {
					t.Errorf("unexpected result %v", song)
				}
			}
			if stored := f.countFiles("data/spotify/tracks/*"); stored != 12 {
				t.Errorf("features are stored for %d tracks, and 12 were analyzed", stored)
			}
			f.takeRequestCount()

			if output := f.assertExit(0, splitArgs("--artist ada --quiet")); output != "" || f.takeRequestCount() > 0 {
				t.Errorf("a second run sent requests, or output %q", output)
			}
			f.assertExit(0, splitArgs("--artist Bo --refresh 0"))
			if repeatedRequests := f.spotify.Requests("/playlists/"); len(repeatedRequests) > 0 {
				t.Errorf("a second artist fetched %q", repeatedRequests)
			}
		})
	}
}

func TestScrapeThenAnalyzeWithoutTheNetwork(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	f.addPlaylists(3, "unguessable")
	f.assertExit(0, splitArgs("scrape --source deezer --artist Ada --keyword unguessable"))
	f.assertExit(0, splitArgs("analyze --artist Ada"), "all its playlists count")
	f.assertExit(0, splitArgs("scrape --source deezer --artist Ada"))
	f.takeRequestCount()
	f.unsetVariables("SPOTIFY_")
	f.assertExit(0, splitArgs("analyze --artist Ada"))
	if run, song := f.readManifest(
		"ada",
	), f.readRows(f.resolvePath("out/ada/songs.csv"))[0]; run.Playlists != 9 ||
		song["feature_source"] != "reccobeats" {
		t.Errorf("unexpected result %+v and %v", run, song)
	}
	f.assertExit(0, []string{"similar", "Tune 3", "--artist", "Ada"}, "Tune 4")
	f.assertExit(2, splitArgs("analyze --artist Ada --keyword jazz"), "run pipeline scrape")
	f.assertExit(0, splitArgs("--artist Ada --input data/deezer"))
	if run := f.readManifest("ada"); run.Playlists != 12 || f.takeRequestCount() > 0 {
		t.Errorf("the store as input: %+v", run)
	}
}

func TestInspectAndContinueTakeTheWholeStore(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	for i := range 3 {
		f.Add(append(servicetest.Songs("Ada", 50+i, 2), servicetest.Songs("Cy", 0, 2)...), "ada")
	}
	f.assertExit(0, splitArgs("scrape --source deezer --artist Ada"))
	f.assertExit(0, splitArgs("inspect --csv"), "playmine store,12,")
	f.assertExit(0, splitArgs("inspect --csv --keyword rap"), "playmine store,9,")
	f.assertExit(0, []string{"continue", "--song", "Tune 50", "--artist", "Ada", "--top", "1"}, "Tune 51")
	f.assertExit(0, splitArgs("analyze --all --min-playlists 1"), "9 of the 12 stored playlists")
	f.assertExit(2, splitArgs("analyze --artist Cy"), "only other searches")
}

func TestScrapeEachArtistHasItsOwnKeywords(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	f.addPlaylists(5, "unguessable")
	f.writeFile("my.toml", "[artist-keywords]\nbo = ['unguessable']\n")
	f.assertExit(
		2,
		splitArgs(
			"--config my.toml --artist Nobody --artist Bo --artist spotify:artist:band000000000000000002",
		),
		"Nobody",
	)
	if ada, bo := f.readManifest("ada"), f.readManifest("bo"); ada.Playlists != 9 || bo.Playlists != 5 {
		t.Errorf("unexpected result %+v and %+v", ada, bo)
	}
	f.Edit(func() { f.Add(servicetest.Songs("Ada Tribute", 0, 3), "ada tribute") })
	f.assertExit(0, splitArgs("--artist Tribute"), "taken to mean Ada Tribute")
	f.assertExit(0, splitArgs("scrape --source deezer"))
	f.assertExit(2, splitArgs("--artist Adda"), "nearest names")
}

func TestScrapeLinksAndMine(t *testing.T) {
	f := newScrapeFixture(t, servicetest.OwnerOnly)
	f.addPlaylists(30, "rap")
	f.assertExit(1, splitArgs("--artist Ada"), "refuses the playlists", "--mine", "--source deezer")
	f.Edit(func() {
		for _, p := range f.Playlists[24:] {
			p.Own = true
		}
	})
	f.takeRequestCount()
	f.assertExit(
		0,
		append(splitArgs("--artist Ada --mine --playlist"), "spotify:playlist:"+f.Playlists[0].SpotifyID()),
		"could not be read",
	)
	if run := f.readManifest("ada"); run.Playlists != 6 || len(f.spotify.Requests("type=playlist")) > 0 {
		t.Errorf("unexpected result %+v", run)
	}

	link := scrape.FormatURL("playlist", f.Playlists[1].DeezerID())
	f.assertExit(2, splitArgs("--artist Ada --playlist "+link), "--source")
	f.assertExit(2, splitArgs("--artist Ada --playlist https://spotify.link/abc"), "full link")
	f.assertExit(2, splitArgs("--artist Ada --mine --source deezer"), "Spotify only")
	bareID := strings.TrimPrefix(f.Playlists[2].DeezerID(), scrape.DeezerPrefix)
	f.writeFile("more.csv", "playlist_name,track_name,artist_name\nmine,Tune 1,Ada\nmine,Tune 50,Ada\n")
	f.assertExit(
		0,
		splitArgs(
			"--artist Ada --source deezer --input more.csv --playlist "+link+" --playlist "+bareID,
		),
	)
	if run := f.readManifest("ada"); run.Playlists != 3 {
		t.Errorf("two links and a file: %+v", run)
	}
}

func TestScrapeRespectsItsLimits(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(50, "rap", "pop")
	f.assertExit(75, splitArgs("--artist Ada --max-requests 1"), "limit on requests")
	f.takeRequestCount()
	f.assertExit(0, splitArgs("--artist Ada --max-requests 30"), "limit on requests")
	if sent, song := f.takeRequestCount(), f.readRows(f.resolvePath("out/ada/songs.csv"))[0]; sent > 30 ||
		song["tempo"] == "" {
		t.Errorf("%d requests gave %v", sent, song)
	}
	before := f.readManifest("ada").Playlists
	output := f.assertExit(0, splitArgs("--artist Ada --max-playlists 7 --quiet"))
	run := f.readManifest("ada")
	if output != "" || run.Playlists != before+7 ||
		!slices.ContainsFunc(run.Warnings, func(w string) bool { return strings.Contains(w, "limit on playlists") }) {
		t.Errorf("%d playlists, then %+v; output %q", before, run, output)
	}
}

func TestScrapeFeaturesForFiles(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	songs := f.Add(servicetest.Songs("Ada", 0, 3)).Entries
	f.writeFile("in.csv", "playlist_id,track_id,isrc,track_name,artist_name\n"+
		"1,"+songs[0].ID+",,Tune 0,Ada\n1,,"+songs[1].ISRC+",Tune 1,Ada\n"+
		"2,,"+songs[1].ISRC+",Tune 1,Ada\n2,,,Tune 2,Ada\n")
	f.assertExit(0, splitArgs("--artist Ada --input in.csv"))
	if f.takeRequestCount() > 0 {
		t.Error("--input alone used the network")
	}
	args := splitArgs("--artist Ada --input in.csv --feature-source reccobeats")
	f.reccoBeats.Inject("", 0, 1, faultserver.Respond(http.StatusTooManyRequests, 3600, ""))
	f.assertExit(75, args, "reccobeats")
	f.expireQuota("reccobeats")
	f.assertExit(0, args)
	for i, song := range f.readRows(f.resolvePath("out/ada/songs.csv")) {
		if (song["feature_source"] == "reccobeats") != (i < 2) {
			t.Errorf("unexpected result %v", song)
		}
	}
}

func TestScrapeWhenTheServiceIsDown(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	badGateway := faultserver.Respond(http.StatusBadGateway, 0, "<html>")
	f.reccoBeats.Inject("", 0, 99, badGateway)
	f.assertExit(0, splitArgs("--artist Ada --quiet"), "warning: audio features: reccobeats answered 502")
	f.takeRequestCount()
	f.spotify.Inject("/v1/", 0, 999, badGateway)
	f.assertExit(1, splitArgs("--artist Ada --refresh 0"), "spotify answered 502")
	if run := f.readManifest("ada"); !run.Partial || run.Playlists != 9 {
		t.Errorf("unexpected result %+v", run)
	}
}

func TestScrapeHoldsTheLockUntilInterrupted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot press Ctrl-C there")
	}
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	first := f.startStalled(f.spotify.Server, "/playlists/", 5, splitArgs("scrape"))
	f.assertExit(75, splitArgs("--artist Ada"), "another run")
	f.assertExit(75, splitArgs("purge --source spotify"), "another run")
	f.assertExit(0, splitArgs("analyze --artist Ada"))
	f.requireNoError(first.Process.Signal(os.Interrupt))
	_ = first.Wait()
	if first.ProcessState.ExitCode() != 1 || f.countFiles("data/spotify/playlists/*") != 5 {
		t.Errorf("%v, with %d playlists stored", first.ProcessState, f.countFiles("data/spotify/playlists/*"))
	}
}

func TestScrapeChoosesTheSource(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	f.unsetVariables("SPOTIFY_")
	kanye := []string{"--artist", "kanye west"}
	f.assertExit(2, splitArgs("--artist Ada"), "--source deezer", "--input", "pipeline login")
	f.assertExit(2, append(kanye, "--quiet"), "--source deezer")
	f.assertExit(2, append(kanye, "--mine"), "pipeline login")
	f.assertExit(2, append(kanye, "--source", "spotify"), "SPOTIFY_ID")
	f.assertExit(0, kanye, "invented")
	if f.countFiles("*") != 1 || f.countFiles("out/*") != 1 || f.readManifest("demo/kanye-west").Source != "demo" ||
		f.takeRequestCount() > 0 {
		t.Error("the demo must write to out/demo only, and send nothing")
	}

	f.writeFile(".env", "SPOTIFY_SECRET='"+servicetest.ClientSecret)
	f.assertExit(2, splitArgs("--artist Ada"), ".env: each line")
	f.writeFile(
		".env",
		"\uFEFF# Mine\r\nexport SPOTIFY_ID = "+servicetest.ClientID+
			"\r\nSPOTIFY_REFRESH_TOKEN=\""+servicetest.RefreshToken+"\"\r\n",
	)
	f.assertExit(0, splitArgs("--artist Ada"), "from spotify")
	f.requireNoError(os.Remove(f.resolvePath(".env")))
	f.assertExit(0, splitArgs("scrape --source deezer"))
	f.assertExit(2, splitArgs("analyze --artist Ada"), "two stores")
	f.assertExit(0, splitArgs("purge store"))
	f.assertExit(2, kanye, "the demo will not stand in")
	f.assertExit(2, append([]string{"analyze"}, kanye...), "no playlists any more")
}

func TestPurgeAndWindow(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	f.assertExit(0, splitArgs("--artist Ada"))
	f.assertExit(0, splitArgs("--artist Ada --source deezer"))
	year := time.Now().UTC().Format(`_at":"2006`)
	for _, playlist := range f.Playlists[:2] {
		name := "playlists/" + playlist.SpotifyID() + ".json"
		content, err := os.ReadFile(f.resolvePath("data/spotify/" + name))
		f.requireNoError(err)
		f.writeFile("data/spotify/"+name, strings.ReplaceAll(string(content), year, `_at":"2020`))
	}
	f.requireNoError(os.RemoveAll(f.resolvePath("data/spotify/searches")))
	f.assertExit(0, splitArgs("analyze --artist Ada --source spotify --window 30"))
	if run := f.readManifest("ada"); run.Playlists != 7 {
		t.Errorf("within the window: %+v", run)
	}
	f.writeFile("data/lrclib/a/b.json", `{"format":"playmine lyrics","version":1}`)
	foreignFiles := []string{"data/cache/model.pkl", "data/history/sales.csv", "data/lrclib/notes.json"}
	for _, name := range foreignFiles {
		f.writeFile(name, "{}")
	}
	f.writeFile("my.toml", "source = 'spotify'")
	f.assertExit(2, splitArgs("purge --config my.toml"), "say what to delete")
	f.assertExit(2, splitArgs("purge spotify"), "store, history")

	patterns := []string{
		"spotify/playlists/*",
		"deezer/playlists/*",
		"history/spotify/*",
		"history/deezer/*",
		"cache/a.cache",
		"lrclib/a",
	}
	for _, step := range []struct {
		args           string
		expectedCounts []int
	}{
		{"--older-than 30 history cache lyrics", []int{9, 9, 2, 1, 1, 1}},
		{"--older-than 30", []int{7, 9, 2, 1, 0, 1}},
		{"--source spotify history", []int{7, 9, 0, 1, 1, 1}},
		{"--source spotify", []int{0, 9, 0, 1, 0, 1}},
		{"cache lyrics", []int{0, 9, 0, 1, 0, 0}},
	} {
		f.writeFile("data/cache/a.cache", "playmine cache 1")
		f.assertExit(0, splitArgs("purge "+step.args))
		for i, pattern := range patterns {
			if actual := f.countFiles("data/" + pattern); actual != step.expectedCounts[i] {
				t.Errorf("after purge %s, %s has %d, expected %d", step.args, pattern, actual, step.expectedCounts[i])
			}
		}
	}
	for _, name := range foreignFiles {
		if f.countFiles(name) != 1 {
			t.Errorf("purge deleted %s", name)
		}
	}
	f.assertExit(0, splitArgs("purge store --quiet"), "warning: purge removed 9 of the 9 playlists")
}

func TestScrapeRepairsACorruptStore(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(5, "rap")
	f.assertExit(0, splitArgs("--artist Ada"))
	file := "data/spotify/playlists/" + f.Playlists[2].SpotifyID() + ".json"
	f.requireNoError(os.Truncate(f.resolvePath(file), 300))
	f.assertExit(0, splitArgs("analyze --artist Ada --quiet"), "is corrupt")
	f.assertExit(0, splitArgs("--artist Ada"), "is corrupt", "1 fetched")
	f.writeFile(
		file+"123456",
		`{"format":"playmine-playlist","version":1,"id":"list0`,
	) // The temporary file of a killed run.
	f.assertExit(0, splitArgs("--artist Ada --input data/spotify"))
	if run, song := f.readManifest(
		"ada",
	), f.readRows(f.resolvePath("out/ada/songs.csv"))[0]; run.Playlists != 5 ||
		song["tempo"] == "" {
		t.Errorf("unexpected result %+v and %v", run, song)
	}
}

func TestScrapeWarnsOfFailedQueries(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(5, "rap", "pop")
	badGateway := faultserver.Respond(http.StatusBadGateway, 0, "")
	f.spotify.Inject("q=pop", 0, 99, badGateway)
	f.assertExit(0, splitArgs("--artist Ada --quiet"), "warning: keyword pop could not be followed")
	linked := splitArgs("--artist Ada --playlist " + f.Playlists[0].SpotifyID())
	f.assertExit(0, linked)
	f.spotify.Inject("/playlists/", 0, 99, badGateway)
	for range 2 {
		f.assertExit(1, linked, "502")
	}
}

// testdata/store_version1 was written by the first release. Its second playlist was withheld, and stored as empty.
func TestVersion1StoreStaysValid(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.requireNoError(os.CopyFS(f.resolvePath("data/spotify"), os.DirFS("testdata/store_version1")))
	const artistID = "0000000000003555658944"
	args := []string{"--artist", "Nora Vale", "--keyword", "mix", "--feature-source", "none", "--refresh", "0"}
	assertSongCount := func(expected int) {
		t.Helper()
		run, songs := f.readManifest("nora-vale"), f.readRows(f.resolvePath("out/nora-vale/songs.csv"))
		if run.Partial || len(songs) != expected {
			t.Errorf("%d songs, expected %d; run.json: %+v", len(songs), expected, run)
		}
	}
	f.assertExit(0, append([]string{"analyze"}, args...))
	assertSongCount(2)

	// A new playlist credits the artist under a former name, and also a namesake. --window 0 keeps the old one.
	f.Artists = []scrape.Artist{{ID: artistID, Name: "Nora Vale"}}
	entries := append(servicetest.Songs("Former Name", 0, 2), servicetest.Songs("Nora Vale", 10, 3)...)
	for i := range entries {
		id := artistID
		if i >= 2 {
			id = "namesake00000000000001"
		}
		entries[i].ArtistIDs, entries[i].AlbumArtistIDs = []string{id}, []string{id}
	}
	f.Add(entries, "mix")
	f.assertExit(0, append(args, "--window", "0"))
	assertSongCount(4)
}
