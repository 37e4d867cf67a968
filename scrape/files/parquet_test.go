package files

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
)

// encodeParquet returns a file of string columns. rows starts with the header, and an empty cell is null.
func encodeParquet(t *testing.T, rows [][]string, options ...parquet.WriterOption) []byte {
	t.Helper()
	group := parquet.Group{}
	for _, name := range rows[0] {
		group[name] = parquet.Optional(parquet.String())
	}
	var data bytes.Buffer
	writer := parquet.NewWriter(&data, append(options, parquet.NewSchema("table", group))...)
	for _, cells := range rows[1:] {
		record := map[string]any{}
		for i, cell := range cells {
			if cell != "" {
				record[rows[0][i]] = cell
			}
		}
		if err := writer.Write(record); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// writeTree writes contents, by relative path, to a new directory.
func writeTree(t *testing.T, contents map[string][]byte) (directory string) {
	t.Helper()
	directory = t.TempDir()
	for name, data := range contents {
		path := filepath.Join(directory, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

// generateEntryRows returns a long table with every kind of row that the Parquet scanner must emit whole.
// With isContiguous, no playlist recurs or restarts.
func generateEntryRows(random *rand.Rand, isContiguous bool) [][]string {
	makeID := func(number int) string { return fmt.Sprintf("%022d", number) }
	choose := func(cells ...string) string { return cells[random.IntN(len(cells))] }
	rows := [][]string{{
		"playlist_id", "playlist_length", "position", "track_id", "track_name", "artist_name", "artist_ids",
		"album_artist_name", "release_date", "is_local",
	}}
	for range 40 {
		playlistID, firstPosition, length := choose("a", "b", makeID(1), fmt.Sprint(random.Int())), random.IntN(2), ""
		if isContiguous {
			playlistID = choose(makeID(random.Int()), fmt.Sprint(random.Int()))
		}
		if len(playlistID) > 1 && playlistID != makeID(1) {
			length = choose("", "30")
		}
		for position := range 1 + random.IntN(30) {
			track := random.IntN(200)
			artist := track % 12
			row := []string{
				playlistID, length, strconv.Itoa(firstPosition + position), makeID(track), fmt.Sprint("Song ", track),
				fmt.Sprint("Artist ", artist), makeID(artist), "", "03/04/2018", "false",
			}
			for column, rareCells := range [][]string{
				2: {"", "0"}, 3: {"", "own", "spotify:track:" + makeID(track), "spotify:episode:x"}, 4: {""},
				5: {"", "NA", " Artist 0 ", "Artist 3;Artist 0", "Artist 4 - Topic"}, 6: {""},
				7: {"Artist 0", "Artist 5"}, 8: {"25/04/2018"}, 9: {"true"},
			} {
				if rareCells != nil && random.IntN(25) == 0 {
					row[column] = choose(rareCells...)
				}
			}
			if isContiguous && row[2] == "0" && position > 0 {
				row[2] = ""
			}
			if row[5] != fmt.Sprint("Artist ", artist) {
				row[6] = ""
			} else if artist == 0 && firstPosition == 0 {
				row[5] = "Former name" // Only the id identifies the artist.
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func TestParquetGivesSameCorpusAsCSV(t *testing.T) {
	for seed := range uint64(48) {
		rows := generateEntryRows(rand.New(rand.NewPCG(seed, 0)), seed%3 == 0)
		if seed%5 == 0 {
			rows[0][3] = "track_uri"
		}
		var text bytes.Buffer
		if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		writerOptions := []parquet.WriterOption{parquet.MaxRowsPerRowGroup(150), parquet.PageBufferSize(400)}
		if seed%2 == 0 {
			writerOptions = append(writerOptions, parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.RLEDictionary))
		}
		middle := len(rows) / 2
		directory := writeTree(t, map[string][]byte{
			"table.csv":            text.Bytes(),
			"parts/part-0.parquet": encodeParquet(t, rows[:middle], writerOptions...),
			"parts/part-1.parquet": encodeParquet(t, slices.Concat(rows[:1], rows[middle:]), writerOptions...),
			"parts/_SUCCESS":       nil, "parts/.part-0.parquet.crc": []byte("crc"),
		})
		var options Options
		if seed > 3 {
			options.Artist = func(name string) bool { return name == "Artist 0" }
		}
		read := func(name string) (*scrape.Corpus, []Summary) {
			corpus, summaries, err := Inspect(t.Context(), []string{filepath.Join(directory, name)}, options)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			corpus.Notes, summaries[0].File, summaries[0].Notes = nil, "", nil // They name the file.
			return corpus, summaries
		}
		expected, expectedSummaries := read("table.csv")
		actual, actualSummaries := read("parts")
		if diff := cmp.Diff(expected, actual) + cmp.Diff(expectedSummaries, actualSummaries); diff != "" {
			t.Fatalf("seed %d (-CSV +Parquet):\n%.3000s", seed, diff)
		}
	}
}

func TestErrorInRemovedRowsNamesTheRow(t *testing.T) {
	rows := [][]string{{"playlist_id", "playlist_length", "track_id", "artist_name"}}
	for i := range 10 {
		rows = append(rows, []string{"p", "6", fmt.Sprintf("%022d", i), "Bo"})
	}
	directory := writeTree(t, map[string][]byte{"a.parquet": encodeParquet(t, rows, parquet.MaxRowsPerRowGroup(4))})
	_, err := Read(t.Context(), []string{directory}, Options{Artist: func(name string) bool { return name == "Ada" }})
	const expectedText = "a.parquet: row 7: the playlist has more rows than its playlist_length of 6"
	if !errors.Is(err, errkind.ErrInput) || !strings.Contains(err.Error(), expectedText) {
		t.Errorf("error = %v, expected an input error that contains %q", err, expectedText)
	}
}

func TestParquetPartitionsAndOtherTablesInDirectoryOrZip(t *testing.T) {
	header := []string{"Lied", "artist_name"}
	contents := map[string][]byte{
		"features.parquet":                    encodeParquet(t, [][]string{{"track_id", "energy"}, {"1", "0.5"}}),
		"playlist_name=R%26B/a.parquet":       encodeParquet(t, [][]string{header, {"One", "Ada"}}),
		"playlist_name=R%26B/b.parquet":       encodeParquet(t, [][]string{header, {"Two", "Bo"}}),
		"playlist_name=Road%20Trip/a.parquet": encodeParquet(t, [][]string{header, {"Two", "Bo"}}),
	}
	directory := writeTree(t, contents)
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	if err := errors.Join(writer.AddFS(os.DirFS(directory)), writer.Close()); err != nil {
		t.Fatal(err)
	}
	zipPath := filepath.Join(writeTree(t, map[string][]byte{"parts.zip": archive.Bytes()}), "parts.zip")
	expected := []scrape.Playlist{
		{Name: "R&B", Length: 2, Entries: []int32{0, 1}}, {Name: "Road Trip", Length: 1, Entries: []int32{1}},
	}
	for _, path := range []string{directory, zipPath} {
		corpus, err := Read(t.Context(), []string{path}, Options{Columns: map[string]string{"track_name": "Lied"}})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(expected, corpus.Playlists); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", path, diff)
		}
	}
	tracks, err := ReadFeatures(t.Context(), directory, Options{})
	if err != nil || len(tracks) != 1 || tracks[0].Features[2] != 0.5 {
		t.Errorf("features = %+v, error = %v, expected one track with energy 0.5", tracks, err)
	}
}

func TestParquetErrorsNameTheCause(t *testing.T) {
	type nestedRow struct {
		PlaylistID, TrackID string
		Artists, Genres     []string
	}
	type playlistRow struct {
		Playlist string
		Entries  []struct{ Title, Artist string }
	}
	var nestedEntries bytes.Buffer
	if err := parquet.Write(&nestedEntries, []playlistRow{{Playlist: "p"}}); err != nil {
		t.Fatal(err)
	}
	var nested bytes.Buffer
	if err := parquet.Write(&nested, []nestedRow{{"p", "t", []string{"Ada"}, nil}}); err != nil {
		t.Fatal(err)
	}
	invalidPosition := encodeParquet(t, [][]string{{"playlist_id", "track_id", "position"}, {"p", "t", "first"}})
	for expectedText, data := range map[string][]byte{
		`a.parquet: column "Artists" is nested`: nested.Bytes(),
		`nested column ("Entries"), unnest it`:  nestedEntries.Bytes(),
		`a.parquet: row 1: position "first"`:    invalidPosition,
		"a.parquet is a corrupt Parquet file":   invalidPosition[:len(invalidPosition)-1],
	} {
		_, err := Read(t.Context(), []string{writeTree(t, map[string][]byte{"a.parquet": data})}, Options{})
		if !errors.Is(err, errkind.ErrInput) || !strings.Contains(err.Error(), expectedText) {
			t.Errorf("error = %v, expected an input error that contains %q", err, expectedText)
		}
	}
	// A nested column that is not read is no error. Without the extension, the content identifies the format.
	type unusedNestedRow struct {
		PlaylistID, TrackID string
		Genres              []string
	}
	nested.Reset()
	if err := parquet.Write(&nested, []unusedNestedRow{{"p", "t", []string{"pop"}}}); err != nil {
		t.Fatal(err)
	}
	corpus, err := Read(t.Context(), []string{writeTree(t, map[string][]byte{"part-0": nested.Bytes()})}, Options{})
	if err != nil || len(corpus.Tracks) != 1 {
		t.Errorf("corpus = %+v, error = %v, expected one track", corpus, err)
	}
}
