package files

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/store"
)

const longHeader = "playlist_id,playlist_name,track_id,track_name,artist_name\n"

func isArtistX(credit string) bool { return credit == "X" }

func TestPlaylistDeduplication(t *testing.T) {
	table := func(rows string) string { return expandIDs(longHeader + rows) }
	duplicates := table("1,Mix,@a,A,X\n2,Mix,@a,A,X\n")
	for name, test := range map[string]struct {
		files    fileTree
		expected int
	}{
		"equal, with two ids in one file": {fileTree{"a.csv": duplicates}, 2},
		"that file twice":                 {fileTree{"a.csv": duplicates, "b.csv": duplicates}, 2},
		"one non-global id in two files": {
			fileTree{"a.csv": table("1,Mix,@a,A,X\n"), "b.csv": table("1,Mix,@b,B,X\n")}, 2,
		},
		"one global id in two files": {
			fileTree{"a.csv": table("@p,Mix,@a,A,X\n"), "b.csv": table("spotify:playlist:@p,New,@b,B,X\n")}, 1,
		},
		"other artists' entries differ": {
			fileTree{"a.csv": table("1,Mix,@a,A,X\n1,Mix,@b,B,Y\n"), "b.csv": table("1,Mix,@a,A,X\n1,Mix,@c,C,Y\n")}, 2,
		},
		"artists are swapped": {fileTree{"a/m.m3u": "X - A\nY - B\n", "b/m.m3u": "X - B\nY - A\n"}, 2},
		"a name with both kinds of accent": {
			fileTree{"a.csv": "playlist,song,artist\nCaf\u00e9,A,X\nCafe\u0301,B,X\n"}, 1,
		},
		"two exports of one playlist": {fileTree{
			"road_trip.csv": expandIDs("Track URI,Artist Name(s)\nspotify:track:@a,X\n"),
			"Playlist1.json": expandIDs(`{"playlists": [{"name": "Road Trip",
			"items": [{"track": {"trackUri": "spotify:track:@a", "artistName": "X"}}]}]}`),
		}, 1},
	} {
		if corpus := test.files.read(
			t,
			Options{Artist: isArtistX},
		); corpus.PlaylistsRead != test.expected ||
			len(corpus.Playlists) != test.expected {
			t.Errorf("%s: got %q, expected %d", name, formatPlaylists(corpus), test.expected)
		}
	}
}

func TestNonGlobalTrackIDIsScopedToItsFile(t *testing.T) {
	corpus := fileTree{
		"a.csv": longHeader + "1,a,t,A,X\n",
		"b.csv": longHeader + "1,b,t,B,X\n",
		"c.csv": longHeader + "1,c,t,,\n",
	}.read(
		t,
		Options{},
	)
	assertEqual(t, formatPlaylists(corpus), []string{"1 a 1: t|A|X", "1 b 1: t#2|B|X", "1 c 1: t|A|X"})
}

func TestExcludedPlaylistLeavesNoTracks(t *testing.T) {
	corpus := fileTree{
		"a.csv": expandIDs(longHeader + "@p,a,@a,A,X\n2,b,@b,B,X\n"),
	}.read(
		t,
		Options{Exclude: []string{expandIDs("https://open.spotify.com/playlist/@p?si=1")}},
	)
	assertEqual(t, formatPlaylists(corpus), []string{"2 b 1: @b|B|X"})
	assertEqual(t, len(corpus.Tracks), 1)
	assertEqual(t, corpus.Skipped, map[string]int{scrape.SkippedExcluded: 1})
}

func TestGuestCreditInOneFormatKeepsTrackInAnother(t *testing.T) {
	corpus := fileTree{
		"a.json": expandIDs(
			`[{"pid": 1, "tracks": [{"track_uri": "spotify:track:@a", "artist_name": "Y"},
			{"track_uri": "spotify:track:@b", "artist_name": "Y"}]}]`,
		),
		"b.csv": expandIDs("Track URI,Track Name,Artist Name(s)\n@a,A,Y;X\n"),
	}.read(t, Options{Artist: isArtistX})
	assertEqual(t, formatPlaylists(corpus), []string{"1  2: @a|A|Y+X", "b 1: @a|A|Y+X"})
}

// generateSlice returns count playlists, starting at firstPID, formatted as in the Million Playlist Dataset.
func generateSlice(firstPID, count int) string {
	var playlists []string
	for pid := firstPID; pid < firstPID+count; pid++ {
		var entries []string
		for pos := range 60 {
			song := (pid*31 + pos*pos) % 5000
			entries = append(entries, fmt.Sprintf(`
                {
                    "pos": %d, 
                    "artist_name": "%c", 
                    "track_uri": "spotify:track:%022d", 
                    "artist_uri": "spotify:artist:%022[3]d", 
                    "track_name": "Song %[3]d", 
                    "album_uri": "spotify:album:%022[3]d", 
                    "duration_ms": 1%[3]d, 
                    "album_name": "Album"
                }`, pos, 'A'+song%26, song))
		}
		playlists = append(
			playlists,
			fmt.Sprintf(`{"name": "mix", "pid": %d, "tracks": [%s]}`, pid, strings.Join(entries, ", ")),
		)
	}
	return `{"playlists": [` + strings.Join(playlists, ", ") + "]}"
}

func TestCorpusIsIndependentOfCoreCount(t *testing.T) {
	files := fileTree{"big.json.gz": compressGzip(generateSlice(1000, 40))}
	for i := range 8 {
		files[fmt.Sprint(i, ".json")] = generateSlice(i*10, 10)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, options := range []Options{{}, {Artist: isArtistX}} {
		runtime.GOMAXPROCS(1)
		expected := files.read(t, options)
		assertEqual(t, expected.PlaylistsRead, 120)
		runtime.GOMAXPROCS(16)
		assertEqual(t, files.read(t, options), expected)
	}
}

func TestProgressEndsAtTheTotal(t *testing.T) {
	content := generateSlice(0, 40)
	var last [2]int64
	fileTree{"a.json": content}.read(t, Options{Progress: func(done, total int64) { last = [2]int64{done, total} }})
	assertEqual(t, last, [2]int64{int64(len(content)), int64(len(content))})
}

func TestCancellationStopsRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Read(
		ctx,
		[]string{fileTree{"a.json": generateSlice(0, 200)}.write(t)},
		Options{Progress: func(_, _ int64) { cancel() }},
	)
	if err != context.Canceled { //nolint:errorlint // It must not be wrapped in a corruption error.
		t.Errorf("got %v", err)
	}
}

func TestListOmitsIgnoredFiles(t *testing.T) {
	directory := fileTree{
		"b.csv":          "12",
		"a/c.zip":        "1",
		".DS_Store":      "",
		"out/x/run.json": `{"format": "playmine-run"}`,
		"out/x/a.m3u":    "",
	}.write(
		t,
	)
	files, err := List([]string{directory})
	assertEqual(t, err, nil)
	var got []string
	for _, file := range files {
		got = append(got, fmt.Sprint(filepath.Base(file.Path), " ", file.Size, " ", file.Modified.IsZero()))
	}
	assertEqual(t, got, []string{"c.zip 1 false", "b.csv 2 false"})
}

func BenchmarkSlice(b *testing.B) {
	content := generateSlice(0, 1000)
	paths := []string{fileTree{"a.json": content}.write(b)}
	for name, options := range map[string]Options{"one artist": {Artist: isArtistX}, "all": {}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				if _, err := Read(b.Context(), paths, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestPlaylistRepeatedInOneTable(t *testing.T) {
	const byID, byName = "playlist_id,track_id,position\n", "playlist_name,track_id,position\n"
	for table, expected := range map[string][]string{
		byID + "1,a\n1,b\n2,c\n1,a\n1,b\n":        {"1  2: a||, b||", "2  1: c||"},
		byID + "@p,a,0\n@p,b,1\n@p,a,0\n@p,b,1\n": {"@p  2: a||, b||"},
		byName + "m,a,1\nm,b,2\nm,c,1\nm,a,1\n":   {"m 4: a||, c||, a||, b||"},
		byName + "m,a,1\nm,b,2\nm,c,1\nm,d,2\n":   {"m 2: a||, b||", "m 2: c||, d||"},
		byID + "1,a,1\n1,b,2\n1,a,3\n1,b,4\n":     {"1  4: a||, b||, a||, b||"},
		byID + "1,a\n1,b\n1,a\n1,b\n":             {"1  4: a||, b||, a||, b||"},
		byName + "m,a\nm,b\nn,c\nm,a\nm,d\n":      {"m 4: a||, b||, a||, d||", "n 1: c||"},
	} {
		corpus, summaries, err := Inspect(
			t.Context(),
			[]string{fileTree{"a.csv": expandIDs(table)}.write(t)},
			Options{},
		)
		assertEqual(t, err, nil)
		assertEqual(t, formatPlaylists(corpus), expected)
		assertEqual(t, summaries[0].Playlists, len(expected))
	}
}

func TestDemoStoreIsReadOnlyIfExplicit(t *testing.T) {
	directory := fileTree{"mine.csv": cleanTable, "out/demo/data/demo/memory.json": "{}"}.write(t)
	s := &store.Store{Folder: filepath.Join(directory, "out/demo/data/demo")}
	assertEqual(t, s.SavePlaylist(&store.Playlist{Listing: demo.Playlists(1)[0], Fetched: time.Now()}), nil)
	for path, notes := range map[string]bool{directory: false, s.Folder: true} {
		corpus, err := Read(t.Context(), []string{path}, Options{})
		assertEqual(t, err, nil)
		assertEqual(t, corpus.PlaylistsRead, 1)
		assertEqual(t, slices.Contains(corpus.Notes, demoNote), notes)
	}
}
