package export

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
)

// expandedPlaylist is a playlist with its tracks in place of their indexes.
type expandedPlaylist struct {
	Playlist scrape.Playlist
	Tracks   []scrape.Track
}

func expandPlaylists(corpus *scrape.Corpus) (playlists []expandedPlaylist) {
	for _, playlist := range corpus.Playlists {
		var tracks []scrape.Track
		for _, entry := range playlist.Entries {
			tracks = append(tracks, corpus.Tracks[entry])
		}
		playlist.Entries = nil
		playlists = append(playlists, expandedPlaylist{playlist, tracks})
	}
	return playlists
}

// checkRoundTrip exports corpus in each format, and compares what is read back with it.
func checkRoundTrip(t *testing.T, corpus *scrape.Corpus) {
	t.Helper()
	writerFactories := map[string]func(io.Writer) *Writer{"a.parquet": NewParquetWriter, "a.csv": NewCSVWriter}
	for name, newWriter := range writerFactories {
		var table bytes.Buffer
		writer, path := newWriter(&table), filepath.Join(t.TempDir(), name)
		err := errors.Join(writer.Write(t.Context(), corpus), writer.Close(), os.WriteFile(path, table.Bytes(), 0o600))
		if err != nil {
			t.Fatal(err)
		}
		actual, err := files.Read(t.Context(), []string{path}, files.Options{})
		if err != nil {
			t.Fatal(err)
		}
		expectedPlaylists, actualPlaylists := expandPlaylists(corpus), expandPlaylists(actual)
		if len(actualPlaylists) != len(expectedPlaylists) || len(actual.Tracks) != len(corpus.Tracks) {
			t.Fatalf("%s has %d playlists and %d tracks, expected %d and %d",
				name, len(actualPlaylists), len(actual.Tracks), len(expectedPlaylists), len(corpus.Tracks))
		}
		for i, expected := range expectedPlaylists {
			if reflect.DeepEqual(expected, actualPlaylists[i]) { // It is much faster than cmp.Diff.
				continue
			}
			if diff := cmp.Diff(expected, actualPlaylists[i], cmpopts.EquateEmpty(), cmpopts.EquateNaNs()); diff != "" {
				t.Fatalf("%s: playlist %d differs (-expected +actual):\n%s", name, i, diff)
			}
		}
	}
}

func TestRoundTripPreservesPlaylistsAndTracks(t *testing.T) {
	makeID := func(letter string) string { return strings.Repeat(letter, 22) }
	tracks := []scrape.Track{
		{
			ID: makeID("t"), Title: `Say "Hi", Bob`, Artists: []string{"Tyler, The Creator", "Béa"},
			ArtistIDs: []string{"", makeID("b")}, Album: "-", AlbumID: makeID("l"), AlbumArtists: []string{"Béa"},
			AlbumArtistIDs: []string{makeID("b")}, ReleaseDate: "2011-05", ISRC: "USABC1100001", DurationMS: 1234,
			Single: true, Features: &scrape.Features{0.1, 1e-7, math.NaN(), 0, 1, -5.25, 0.3, 1.0 / 3, 120},
		},
		{ID: "7", Title: "None", Artists: []string{"A;B", "Guns N' Roses"}, Album: "NA", Compilation: true},
		{ID: "7#2", Title: "=1+1", Artists: []string{"Semi;colon"}, ReleaseDate: "1999"},
		{Title: "Two\nlines", Artists: []string{"[unknown]"}, Local: true},
		{Title: "NA", Artists: []string{"NA"}},
		{ID: "deezer:5"},
	}
	checkRoundTrip(t, &scrape.Corpus{Tracks: tracks, Playlists: []scrape.Playlist{
		{
			ID: makeID("p"), Name: "Mix", Length: 3, Entries: []int32{0, 1, 0}, Followers: new(0),
			AddedAt: []scrape.UnixTime{1600000000, 0, 1600000001},
		},
		{Name: "No id", Length: 2, Entries: []int32{2, 3}},
		{Name: "No id", Length: 2, Entries: []int32{4, 5}},
		{ID: "#2", Length: 1, Entries: []int32{1}},
		{ID: "1", Name: "Partial", Length: 50, Entries: []int32{0, 2}, Positions: []int32{4, 49}},
		{ID: "1", Name: "Unordered", Length: 9, Entries: []int32{2, 1}, Unordered: true},
	}})
}

func TestRoundTripAcrossBatches(t *testing.T) {
	corpus := &scrape.Corpus{}
	for i := range 3 * blockSize {
		corpus.Tracks = append(corpus.Tracks, scrape.Track{ID: strconv.Itoa(i), DurationMS: int32(1000 + i%9)})
	}
	for number := range 8 {
		playlist := scrape.Playlist{ID: strconv.Itoa(number), Length: batchRowCount / 7}
		for i := range playlist.Length {
			playlist.Entries = append(playlist.Entries, int32((i*i*number+i)%len(corpus.Tracks)))
		}
		corpus.Playlists = append(corpus.Playlists, playlist)
	}
	checkRoundTrip(t, corpus)
}

func TestRoundTripOfRealFiles(t *testing.T) {
	for _, path := range []string{"exports", "tidytuesday.csv.gz", "mpd/mpd.slice.0-999.json.gz"} {
		t.Run(path, func(t *testing.T) {
			corpus, err := files.Read(t.Context(), []string{testenv.GetDataPath(t, "playlists/"+path)}, files.Options{})
			if err != nil {
				t.Fatal(err)
			}
			checkRoundTrip(t, corpus)
		})
	}
}
