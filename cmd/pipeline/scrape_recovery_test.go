package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
)

// A scrape that is killed three times and stopped by a quota must give the same
// results as the files that its playlists came from.
func TestScrapeSurvivesKillsAndAQuota(t *testing.T) {
	for _, data := range []string{"invented", "article"} {
		for _, source := range []string{"spotify", "deezer"} {
			t.Run(data+" from "+source, func(t *testing.T) {
				f := newScrapeFixture(t, servicetest.December)
				playlists, features := f.resolvePath("playlists.csv"), f.resolvePath("features.csv")
				if data == "article" {
					playlists = testenv.GetDataPath(t, "article/playlists.csv")
					features = testenv.GetDataPath(t, "article/features.csv")
				} else {
					f.generateFiles()
				}
				f.serveFiles(playlists, features)
				args := []string{"--artist", "Kanye West", "--min-songs", "1"}
				f.assertExit(0, append(args, "--input", playlists, "--features", features, "--out", "expected"))
				f.scrapeWithInterruptions(source, append(args, "--source", source, "--verbose"))

				songColumns := append([]string{"song", "playlists", "magnitude"}, scrape.FeatureNames[:]...)
				for file, columns := range map[string][]string{
					"songs.csv":              songColumns,
					"ranking_popularity.csv": {"rank", "song", "playlists", "share"},
					"ranking_magnitude.csv":  {"rank", "song", "magnitude"},
					"correlations.csv":       {"weighting", "method", "dimensions", "component", "feature", "r"},
					"clusters.csv":           {"experiment", "cluster", "song"},
				} {
					actual := f.readRows(f.resolvePath("out/kanye-west/" + file))
					expected := f.readRows(f.resolvePath("expected/kanye-west/" + file))
					// The files lack the order and the other artists, which the co-occurrence clusters use.
					isCooccurrence := func(row map[string]string) bool { return row["experiment"] == "cooccurrence" }
					actual = slices.DeleteFunc(actual, isCooccurrence)
					expected = slices.DeleteFunc(expected, isCooccurrence)
					if len(expected) == 0 || !slices.EqualFunc(actual, expected, func(a, b map[string]string) bool {
						return !slices.ContainsFunc(
							columns,
							func(name string) bool { return a[name] != b[name] || a[name] == "" },
						)
					}) {
						t.Errorf("%s differs: %d rows, expected %d", file, len(actual), len(expected))
					}
				}
				top := f.readRows(f.resolvePath("out/kanye-west/ranking_popularity.csv"))
				if data == "article" &&
					(top[0]["playlists"] != "336" || top[9]["playlists"] != "143") {
					t.Errorf("the article counts 336 to 143, and this is %v", top[:10])
				}
			})
		}
	}
}

func (f *scrapeFixture) scrapeWithInterruptions(source string, args []string) {
	server, read := f.spotify.Server, "/playlists/"
	if source == "deezer" {
		server, read = f.deezer.Server, "/playlist/"
	}
	interval := len(f.Playlists) / 5
	for range 2 {
		f.killAtRequest(server, read, interval, args)
	}
	if source == "spotify" {
		f.Edit(func() { f.spotify.Quota = map[string]int{"playlists": interval} })
	} else {
		server.Inject(
			read,
			interval,
			1,
			faultserver.Respond(http.StatusTooManyRequests, int(servicetest.QuotaWait.Seconds()), ""),
		)
	}
	f.assertExit(75, append(args, "--feature-source", "none"), "is used up until")
	before := len(server.Requests("/playlist"))
	f.assertExit(75, args, "is used up until")
	if run := f.readManifest("kanye-west"); !run.Partial || len(server.Requests("/playlist")) != before {
		f.t.Errorf("during the quota: %+v after %q", run, server.Requests("/playlist")[before:])
	}
	f.assertExit(0, append([]string{"analyze"}, args...), "partial")
	recorded, _ := filepath.Glob(f.resolvePath("data/history/" + source + "/*/*.json"))
	if !f.readManifest("kanye-west").Partial ||
		len(recorded) > 0 {
		f.t.Errorf("analyze during the quota is not partial, or recorded %q", recorded)
	}
	f.expireQuota(source)
	f.killAtRequest(server, read, interval, args)
	f.assertExit(0, args)

	// Each kill loses at most the pages of one playlist, and the quota one request.
	repeated := map[string]bool{}
	requests := slices.Sorted(slices.Values(server.Requests("/playlist")))
	for i := 1; i < len(requests); i++ {
		if _, rest, _ := strings.Cut(requests[i], read); requests[i] == requests[i-1] {
			repeated[rest[:strings.IndexAny(rest+"?", "/?")]] = true
		}
	}
	run := f.readManifest("kanye-west")
	if len(repeated) > 4 || repeated[""] || run.Partial ||
		run.Skipped[scrape.SkippedEpisode] == 0 {
		f.t.Errorf("%+v; repeated requests: %v", run, repeated)
	}
}

func (f *scrapeFixture) killAtRequest(server *faultserver.Server, match string, skip int, args []string) {
	command := f.startStalled(server, match, skip, args)
	f.requireNoError(command.Process.Kill())
	_ = command.Wait()
}

func (f *scrapeFixture) generateFiles() {
	random := rand.New(rand.NewPCG(1, 1))
	songs := servicetest.Songs("Kanye West", 0, 25)
	var playlists, features strings.Builder
	playlists.WriteString("playlist_id,playlist_length,track_id,track_name,artist_name,album_name,release_date\n")
	for p := range 60 {
		length := 8 + random.IntN(160)
		for _, i := range random.Perm(len(songs))[:1+random.IntN(7)] {
			s := songs[i]
			fmt.Fprintf(&playlists, "p%d,%d,%s,%s,Kanye West,%s,%s\n", p, length, s.ID, s.Title, s.Album, s.ReleaseDate)
		}
	}
	features.WriteString("track_id," + strings.Join(scrape.FeatureNames[:], ","))
	for _, s := range songs {
		features.WriteString("\n" + s.ID)
		for _, value := range s.Features {
			fmt.Fprint(&features, ",", value)
		}
	}
	f.writeFile("playlists.csv", playlists.String())
	f.writeFile("features.csv", features.String())
}

// serveFiles adds the playlists to the mock services, padded to their lengths with
// other artists, and mixed with re-releases, nulls and episodes.
func (f *scrapeFixture) serveFiles(playlists, features string) {
	songs := map[string]scrape.Track{}
	for i, row := range f.readRows(features) {
		song := scrape.Track{
			ID:         row["track_id"],
			ISRC:       fmt.Sprintf("QZAAA%07d", i),
			DurationMS: 200_000,
			Features:   new(scrape.Features),
		}
		for f, name := range scrape.FeatureNames {
			song.Features[f], _ = strconv.ParseFloat(row[name], 64)
		}
		songs[song.ID] = song
	}
	byID, lengths, entryCounts := map[string]*servicetest.Playlist{}, map[*servicetest.Playlist]int{}, map[string]int{}
	keywords := []string{"rap", "hip hop", "pop", "kanye west"}
	for _, row := range f.readRows(playlists) {
		p := byID[row["playlist_id"]]
		if p == nil {
			p = f.Add(nil, keywords[len(byID)%4], keywords[len(byID)/4%4])
			byID[row["playlist_id"]] = p
			lengths[p], _ = strconv.Atoi(row["playlist_length"])
		}
		song := songs[row["track_id"]]
		song.Title, song.Artists, song.Album, song.ReleaseDate = row["track_name"], []string{
			row["artist_name"],
		}, row["album_name"], row["release_date"]
		switch entryCounts[song.ID]++; entryCounts[song.ID] % 10 {
		case 4:
			song.ID, song.Album = "again"+song.ID[5:], song.Album+" (Deluxe)"
		case 8:
			song.ID, song.Title = "newer"+song.ID[5:], song.Title+" - 2019 Remaster"
			song.ISRC, song.Features = "QZBBB"+song.ISRC[5:], nil
		}
		p.Entries = append(p.Entries, servicetest.Entry{Track: song})
	}
	for p, length := range lengths {
		p.Entries = slices.Concat(
			servicetest.Songs("Somebody Else", p.Number%50, length-len(p.Entries)),
			[]servicetest.Entry{servicetest.Null, servicetest.Episode},
			p.Entries,
		)
	}
	for _, keyword := range keywords {
		f.Searches[keyword] = slices.Insert(f.Searches[keyword], 3, nil)
	}
}
