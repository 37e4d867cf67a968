package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/playmine/playmine/scrape"
)

// formatContext formats each playlist as "length [positions] [dates] followers [other artists]".
func formatContext(corpus *scrape.Corpus) (lines []string) {
	for _, playlist := range corpus.Playlists {
		var positions []int
		var dates, otherArtists []string
		for i := range playlist.Entries {
			positions = append(positions, playlist.Position(i))
		}
		if playlist.Unordered {
			positions = nil
		}
		for _, addedAt := range playlist.AddedAt {
			dates = append(dates, time.Unix(int64(addedAt), 0).UTC().Format(time.DateOnly))
		}
		for _, other := range playlist.OtherArtists {
			artist := corpus.OtherArtists[other.Artist]
			otherArtists = append(otherArtists, fmt.Sprintf("%s*%d/%d", artist.Name, other.Count, artist.PlaylistCount))
		}
		followers := "?"
		if playlist.Followers != nil {
			followers = fmt.Sprint(*playlist.Followers)
		}
		lines = append(lines, fmt.Sprintf("%d %v %v %s %v", playlist.Length, positions, dates, followers, otherArtists))
	}
	return lines
}

func TestPositionsDatesFollowersAndOtherArtists(t *testing.T) {
	const header = "playlist_id,title,artist,"
	for _, test := range []struct{ content, expected string }{
		{header + "followers\n1,A,Y,0\n2,A,Y,5\n1,B,X,0\n1,C,Y,0\n", "3 [1] [] 0 [Y*2/2]"},
		{header + "position\n1,A,Y,10\n1,B,X,20\n", "2 [1] [] ? [Y*1/1]"},
		{
			header + "position,added_at\n1,A,X,3,2020-01-03\n1,B,Y,2,\n1,C,X,1,1600000000\n",
			"3 [0 2] [2020-09-13 2020-01-03] ? [Y*1/1]",
		},
		{header + "playlist_length\n1,A,X,40\n", "40 [] [] ? []"},
		{header + "playlist_length,position\n1,A,X,40,7\n1,B,X,40,40\n", "40 [6 39] [] ? []"},
		{header + "added_at\n1,A,X,03/04/2018\n1,B,Y,28/04/2018 10:00\n", "2 [0] [2018-04-03] ? [Y*1/1]"},
		{header + "added_at\n1,A,X,1970-01-01T00:00:00Z\n", "1 [0] [] ? []"},
		{
			`[{"pid": 1, "num_followers": 4, "tracks": [{"track_uri": "@a", "artist_name": "Y"},
			{"track_uri": "@b", "artist_name": "X"}]}, {"pid": 2, "tracks": [{"track_uri": "@a",
			"artist_name": "Y"}]}]`,
			"2 [1] [] 4 [Y*1/2]",
		},
		{
			`{"playlists": [{"numberOfFollowers": 2, "items": [{"episode": {}},
			{"track": {"trackName": "A", "artistName": "X"}, "addedDate": "2021-02-03"}]}]}`,
			"1 [0] [2021-02-03] 2 []",
		},
		{
			`{"original_name": "a", "num_followers": null, "tracks": [
			{"name": "A", "artists": [{"name": "X"}], "added_at": "2021-02-03 04:05:06"}]}`,
			"1 [0] [2021-02-03] ? []",
		},
		{
			`{"followers": {"total": 9}, "tracks": {"total": 1, "items": [{"added_at": "2021-02-03T04:05:06Z",
			"track": {"id": "@a", "name": "A", "artists": [{"name": "X"}]}}]}}`,
			"1 [0] [2021-02-03] 9 []",
		},
		{
			`{"fans": 8, "tracks": {"data": [{"id": 9, "title": "A", "time_add": 1600000000,
			"artist": {"name": "X"}}]}}`,
			"1 [0] [2020-09-13] 8 []",
		},
	} {
		corpus := fileTree{"a": expandIDs(test.content)}.read(t, Options{Artist: isArtistX})
		assertEqual(t, formatContext(corpus), []string{test.expected})
	}
}

func TestArtistAndAlbumIDs(t *testing.T) {
	for _, content := range []string{
		"Track URI,Track Name,Artist URI(s),Artist Name(s),Album URI\n@a,A,spotify:artist:@x,X,spotify:album:@l\n",
		"playlist,track_id,title,artist_id,artist,album_id\nm,@a,A,@x,X,@l\n",
		`[{"pid": 1, "tracks": [{"track_uri": "spotify:track:@a", "track_name": "A", "artist_name": "X",
			"artist_uri": "spotify:artist:@x", "album_uri": "spotify:album:@l"}]}]`,
		`{"original_name": "m", "tracks": [{"url": "@a", "name": "A",
			"album": {"url": "https://open.spotify.com/album/@l"},
			"artists": [{"name": "X", "url": "https://open.spotify.com/artist/@x"}]}]}`,
	} {
		isArtistID := func(credit string) bool { return credit == expandIDs("@x") }
		for _, options := range []Options{{}, {Artist: isArtistX}, {Artist: isArtistID}} {
			assertEqual(t, fileTree{"a": expandIDs(content)}.read(t, options).Tracks, []scrape.Track{{
				ID: expandIDs("@a"), Title: "A", Artists: []string{"X"}, ArtistIDs: []string{expandIDs("@x")},
				AlbumID: expandIDs("@l"),
			}})
		}
	}
}

func TestRenamedArtistKeepsEverySong(t *testing.T) {
	const header = "playlist_id,track_id,track_name,artist_name,artist_ids\n"
	const oldRow, newRows = "1,@a,A,X,@x\n", "2,@b,B,New,@x\n2,@c,C,New,@n\n"
	const newSlice = `[{"pid": 2, "tracks": [{"track_uri": "@b", "track_name": "B", "artist_name": "New",
			"artist_uri": "@x"},
		{"track_uri": "@c", "track_name": "C", "artist_name": "New", "artist_uri": "@n"}]}]`
	for name, files := range map[string]fileTree{
		"old name first": {"a.csv": header + oldRow + newRows},
		"new name first": {"a.csv": header + newRows + oldRow},
		"two formats":    {"a.json": newSlice, "b.csv": header + oldRow},
	} {
		t.Run(name, func(t *testing.T) {
			for fileName, content := range files {
				files[fileName] = expandIDs(content)
			}
			playlists := formatPlaylists(files.read(t, Options{Artist: isArtistX}))
			slices.Sort(playlists)
			assertEqual(t, playlists, []string{"1  1: @a|A|X", "2  2: @b|B|X"})
		})
	}
}

func TestFirstArtistIDIsNotThatOfJointCredit(t *testing.T) {
	table := expandIDs("playlist,title,artist,artist_id\nm,A,\"Y, X\",@y\nm,B,Y,@y\n")
	corpus := fileTree{"a.csv": table}.read(t, Options{Artist: func(credit string) bool { return credit == "Y, X" }})
	assertEqual(t, formatPlaylists(corpus), []string{"m 2: |A|Y, X"})
}

func TestPipeIsReadOnce(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs /dev/fd")
	}
	readPipe := func(content string, options Options) (*scrape.Corpus, error) {
		reader, writer, err := os.Pipe()
		assertEqual(t, err, nil)
		defer reader.Close() //nolint:errcheck // The pipe is only read.
		_, err = writer.WriteString(expandIDs("playlist,title,artist,artist_ids\n" + content))
		assertEqual(t, errors.Join(err, writer.Close()), nil)
		return Read(t.Context(), []string{fmt.Sprint("/dev/fd/", reader.Fd())}, options)
	}
	corpus, err := readPipe("m,D\xe9j\xe0,X,\n", Options{Encoding: "windows-1252"})
	assertEqual(t, err, nil)
	assertEqual(t, formatPlaylists(corpus), []string{"m 1: |Déjà|X"})
	_, err = readPipe("m,A,New,@x\nm,B,X,@x\n", Options{Artist: isArtistX})
	assertInputError(t, err, "is a pipe: save it as a file first")
}

func TestNewestStoredVersionIsUsed(t *testing.T) {
	const start = `{"format": "playmine-playlist", "version": 1, "id": "deezer:42", "fetched_at": `
	corpus := fileTree{
		"a.json": start + `"2025-01-05T03:17:00Z", "tracks": [{"title": "A"}, {"title": "B"}]}`,
		"b.json": start + `"2027-01-05T03:17:00Z", "tracks": [{"title": "C"}]}`,
	}.read(t, Options{})
	assertEqual(t, formatPlaylists(corpus), []string{"deezer:42  1: |C|"})
}

func TestNonPlaylistFilesAreReadOnlyIfExplicit(t *testing.T) {
	for name, content := range map[string]string{
		"more.m3u":     "#EXTM3U\n#PLAYLIST:Mix" + scrape.ContinuationSuffix + "\nX - A.mp3\n",
		"features.csv": "title,artist,energy\nA,X,0.5\n",
		"lyrics.csv":   "title,artist,lyrics\nA,X,la\n",
		"songs.csv":    "song,artist\nA,X\n", // The index of the reports.
	} {
		directory := fileTree{name: content, "x/run.json": `{"format": "playmine-run"}`}.write(t)
		for path, expectedCount := range map[string]int{directory: 0, filepath.Join(directory, name): 1} {
			corpus, _, err := Inspect(t.Context(), []string{path}, Options{})
			if err != nil || corpus.PlaylistsRead != expectedCount {
				t.Errorf("%s: got %+v, %v, expected %d playlists", path, corpus, err, expectedCount)
			}
		}
	}
}

func TestSongSheetBesidePlaylistSheetIsNoPlaylist(t *testing.T) {
	songs, playlists := [][]any{
		{"title", "artist"},
		{"A", "X"},
	}, [][]any{
		{"playlist", "title", "artist"},
		{"m", "B", "X"},
	}
	corpus := fileTree{"a.xlsx": buildWorkbook(nil, songs, playlists, songs)}.read(t, Options{})
	assertEqual(t, formatPlaylists(corpus), []string{"m 1: |B|X"})
}

func TestUnusedColumnsAreListed(t *testing.T) {
	directory := fileTree{"a.csv": "playlist,title,Plays,artist,Live\nm,A,3,X,yes\n"}.write(t)
	_, summaries, err := Inspect(t.Context(), []string{directory}, Options{})
	assertEqual(t, err, nil)
	assertEqual(t, summaries[0].UnusedColumns, []string{"Plays", "Live"})
}

func TestFeatureHeaderSynonyms(t *testing.T) {
	const row = "\nA,X,10,20,30,40,50,-6 dB,70,80,120\n"
	for _, header := range []string{
		"Song,Artist,Acoustic,Dance,Energy,Instrumental,Live,Loud (Db),Speech,Happy,BPM",
		"track_name,artist(s)_name,acousticness_%,danceability_%,energy_%,instrumentalness_%,liveness_%,loudness," +
			"speechiness_%,valence_%,bpm",
		"title,Main Artist,acous,dnce,nrgy,instr,live,dB,spch,val,bpm",
		"title,Act,acous,dnce,nrgy,instr,live,dB,spch,val,bpm", // The artist column is detected by its value.
	} {
		tracks, err := readFeatureFile(t, "a.csv", header+row, Options{Artist: isArtistX})
		assertEqual(t, err, nil)
		assertEqual(t, tracks, []scrape.Track{
			{Title: "A", Artists: []string{"X"}, Features: &scrape.Features{.1, .2, .3, .4, .5, -6, .7, .8, 120}},
		})
	}
}
