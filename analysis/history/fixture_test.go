package history

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/playmine/playmine/analysis/placement"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

var testSeries = Series{Scope: []string{ArtistPrefix + "band"}}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newSnapshot returns a snapshot on the given day of 2027. playlists maps each name to its songs' titles, separated
// by spaces. Every playlist also has a song by another artist. Songs in minCount or more playlists are analyzed.
func newSnapshot(t *testing.T, day, minCount int, playlists map[string]string) *Snapshot {
	t.Helper()
	builder := scrape.NewBuilder(func(credit string) bool { return credit == "Band" }, nil)
	for name, titles := range playlists {
		listing := scrape.Listing{Name: name, Tracks: []scrape.Track{{Title: "Filler", Artists: []string{"Other"}}}}
		for title := range strings.FieldsSeq(titles) {
			listing.Tracks = append(listing.Tracks, scrape.Track{Title: title, Artists: []string{"Band"}})
		}
		builder.Add(listing)
	}
	snapshot := &Snapshot{
		Date: time.Date(2027, 1, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), Corpus: builder.Corpus(),
	}
	catalog, err := merge.Songs(snapshot.Corpus, merge.Options{Artist: "Band", MinPlaylistCount: minCount})
	requireNoError(t, err)
	snapshot.Catalog = catalog
	counts := map[int32]int{}
	for p := range placement.All(snapshot.Corpus, catalog) {
		counts[p.Song]++
	}
	for song := range int32(len(catalog.Songs)) {
		if counts[song] >= minCount {
			snapshot.Songs = append(snapshot.Songs, AnalyzedSong{Index: song})
		}
	}
	return snapshot
}

func updateHistory(t *testing.T, root string, day, sinceDays int, playlists map[string]string) *Comparison {
	t.Helper()
	comparison, err := Update(root, testSeries, newSnapshot(t, day, 1, playlists), sinceDays)
	requireNoError(t, err)
	requireNoError(t, comparison.WriteError)
	return comparison
}

// generatePlaylists returns the playlists p0 to p(count-1), each with the titles that getTitles gives.
func generatePlaylists(count int, getTitles func(i int) string) map[string]string {
	playlists := map[string]string{}
	for i := range count {
		playlists[fmt.Sprint("p", i)] = getTitles(i)
	}
	return playlists
}

// includeIf returns titles with a leading space if condition holds, and else "".
func includeIf(condition bool, titles string) string {
	if condition {
		return " " + titles
	}
	return ""
}

func formatChanges(comparison *Comparison) string {
	var lines []string
	for _, change := range comparison.Changes {
		kind := [...]string{"new", "riser", "faller", "moved", "gone"}[change.Kind]
		lines = append(lines, fmt.Sprintf("%s %s %d>%d", kind, change.Song.Title, change.CountBefore, change.CountNow))
	}
	return strings.Join(lines, ", ")
}

func assertChanges(t *testing.T, comparison *Comparison, expected string) {
	t.Helper()
	if actual := formatChanges(comparison); actual != expected {
		t.Errorf("changes = %q, expected %q", actual, expected)
	}
}
