package files

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/scrape"
)

// formatLongTable returns a table of one playlist, whose tracks repeat after 100 entries.
func formatLongTable(playlistID string, entryCount int) []byte {
	table := []byte("playlist_id,track_id\n")
	for i := range entryCount {
		table = fmt.Appendf(table, "%s,%022d\n", playlistID, i%100)
	}
	return table
}

// summarizePlaylists returns the id, the length and the last track of each playlist.
func summarizePlaylists(corpus *scrape.Corpus) (summaries []string) {
	for _, playlist := range corpus.Playlists {
		lastTrack := corpus.Tracks[playlist.Entries[len(playlist.Entries)-1]]
		summaries = append(summaries, fmt.Sprint(playlist.ID, " ", playlist.Length, " ", lastTrack.ID))
	}
	return summaries
}

func TestStreamMatchesReadOrReportsThatItCannot(t *testing.T) {
	globalID := strings.Repeat("p", 22)
	formatSlice := func(pid int, letter string) []byte {
		return fmt.Appendf(nil, `{"playlists":[{"name":"Mix","pid":%d,"tracks":[{"track_uri":"spotify:track:%s",
			"track_name":"One","artist_name":"Ada"}]}]}`, pid, strings.Repeat(letter, 22))
	}
	largeTable := formatLongTable(globalID, streamPartEntries)
	for name, test := range map[string]struct {
		contents    map[string][]byte
		expectedErr error
	}{
		"slices": {contents: map[string][]byte{
			"1.json": formatSlice(1, "a"), "2.json": formatSlice(2, "b"), "3.json": formatSlice(1, "a"),
		}},
		"duplicates of a drained part": {contents: map[string][]byte{
			"1.csv": formatLongTable("own", 3), "2.csv": largeTable, "3.csv": formatLongTable(globalID, 5),
			"4.csv": formatLongTable("own", 3), "5.csv": formatLongTable("new", 7),
		}},
		"longer version": {
			map[string][]byte{"1.csv": largeTable, "2.csv": formatLongTable(globalID, streamPartEntries+1)},
			ErrNotStreamable,
		},
		"mixed formats": {
			map[string][]byte{"1.json": formatSlice(1, "a"), "2.csv": formatLongTable("own", 3)}, ErrNotStreamable,
		},
	} {
		paths := []string{writeTree(t, test.contents)}
		var actual []string
		totals, err := Stream(t.Context(), paths, Options{}, func(part *scrape.Corpus) error {
			actual = append(actual, summarizePlaylists(part)...)
			return nil
		})
		if !errors.Is(err, test.expectedErr) {
			t.Fatalf("%s: error = %v, expected %v", name, err, test.expectedErr)
		}
		if err != nil {
			continue
		}
		expected, err := Read(t.Context(), paths, Options{})
		if err != nil {
			t.Fatal(err)
		}
		diff := cmp.Diff(summarizePlaylists(expected), actual) + cmp.Diff(expected.Skipped, totals.Skipped)
		if diff != "" || totals.PlaylistsRead != expected.PlaylistsRead {
			t.Errorf("%s: %d playlists read, expected %d\n%s", name, totals.PlaylistsRead, expected.PlaylistsRead, diff)
		}
	}
}
