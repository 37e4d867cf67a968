package history

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/playmine/playmine/internal/errkind"
)

// generateDay returns playlists in which Ann has day+1 playlists.
func generateDay(day int) map[string]string {
	return generatePlaylists(day+1, func(int) string { return "Ann" })
}

func TestBaselineIsTheNewestRunOfSufficientAge(t *testing.T) {
	root := t.TempDir()
	for _, day := range []int{1, 3, 5, 10} {
		updateHistory(t, root, day, 7, generateDay(day))
	}
	for _, test := range []struct {
		day, sinceDays int
		expected       string
	}{
		{10, 7, "2027-01-03"}, {10, 30, "2027-01-01"}, {10, 0, "2027-01-05"}, {12, 7, "2027-01-05"},
		{17, 7, "2027-01-10"}, {17, 0, "2027-01-05"},
	} {
		comparison := updateHistory(t, root, test.day, test.sinceDays, generateDay(10))
		if comparison.Baseline.Date != test.expected || len(comparison.Runs) != 4 {
			t.Errorf("%+v: baseline %s, %d runs", test, comparison.Baseline.Date, len(comparison.Runs))
		}
	}
}

func TestLongHistoryIsBoundedAndLosesNoRun(t *testing.T) {
	const dayCount = 130
	root := t.TempDir()
	var comparison *Comparison
	for day := 1; day <= dayCount; day++ {
		comparison = updateHistory(t, root, day, 7, generateDay(day%9))
	}
	if expected := maxRecentRuns + 2; len(comparison.Runs) != expected {
		t.Errorf("%d runs are listed, expected %d", len(comparison.Runs), expected)
	}
	for pattern, expected := range map[string]int{
		"*.json": maxRecentRuns, "*.json.gz": dayCount - maxRecentRuns, "*.placements": placementRetentionDays + 1,
	} {
		paths, _ := filepath.Glob(filepath.Join(root, "*", pattern))
		if len(paths) != expected {
			t.Errorf("%d files match %s, expected %d", len(paths), pattern, expected)
		}
	}
	comparison = updateHistory(t, root, dayCount, 1000, generateDay(dayCount%9))
	allRuns := comparison.Runs
	if len(allRuns) != dayCount || allRuns[0].Songs[0].PlaylistCount != 2 {
		t.Fatalf("a long period lists %d runs, expected %d", len(allRuns), dayCount)
	}
	if expected := allRuns[dayCount-1-placementRetentionDays].Date; comparison.PlacementStartDate != expected {
		t.Errorf("PlacementStartDate = %q, expected %q", comparison.PlacementStartDate, expected)
	}
}

func TestCorruptFilesAreSkippedAndNewerOnesRefused(t *testing.T) {
	root := t.TempDir()
	updateHistory(t, root, 1, 7, generateDay(1))
	updateHistory(t, root, 2, 7, generateDay(2))
	directory := testSeries.getDirectory(root)
	runPath := filepath.Join(directory, "000001.json")
	requireNoError(t, os.WriteFile(runPath, []byte(`{"format":"playmine history","version":1,"so`), 0o600))
	requireNoError(t, os.Truncate(getPlacementPath(directory, 2), 70))
	comparison := updateHistory(t, root, 3, 7, generateDay(3))
	if len(comparison.CorruptFiles) != 2 || len(comparison.Runs) != 2 || comparison.HasPanel {
		t.Errorf("corrupt files %v, %d runs", comparison.CorruptFiles, len(comparison.Runs))
	}
	requireNoError(t, os.WriteFile(runPath, []byte(`{"format":"playmine history","version":2}`), 0o600))
	if _, err := Update(root, testSeries, newSnapshot(t, 4, 1, generateDay(4)), 7); !errors.Is(err, errkind.ErrInput) {
		t.Errorf("a newer file gives %v, expected an input error", err)
	}
}

func newInputSeries(t *testing.T, input string) Series {
	scope := []string{"artist band", "k 2", "min-playlists 1", "min-songs 2"}
	scope = append(scope, InputPrefix+filepath.Join(t.TempDir(), input))
	slices.Sort(scope)
	return Series{Scope: scope, RelativeInputs: []string{"../" + input}}
}

// The files in testdata/version1 were written by the first release, in a directory that no longer exists.
func TestReleasedHistoryIsFoundAfterAMoveAndGivesCounts(t *testing.T) {
	root := t.TempDir()
	requireNoError(t, os.CopyFS(filepath.Join(root, "0123456789abcdef"), os.DirFS("testdata/version1")))
	snapshot := newSnapshot(t, 20, 1, generatePlaylists(60, func(i int) string {
		return includeIf(i%2 == 1, "Ann Bea") + includeIf(i%2 == 0, "Cal Dee") + includeIf(i < 30, "Eve")
	}))
	comparison, err := Update(root, newInputSeries(t, "in.csv"), snapshot, 7)
	requireNoError(t, err)
	assertChanges(t, comparison, "riser Eve 4>30")
	if comparison.Start != nil || len(comparison.Runs) != 3 || comparison.Runs[0].Songs[0].Magnitude == 0 {
		t.Errorf("start %v, runs %v", comparison.Start, comparison.Runs)
	}
}

func TestSeriesSurvivesAMoveAndARenameButNotAnotherSetting(t *testing.T) {
	root := t.TempDir()
	update := func(day int, series Series, artistID string) *Comparison {
		series.ArtistID = artistID
		comparison, err := Update(root, series, newSnapshot(t, day, 1, generateDay(day)), 7)
		requireNoError(t, err)
		return comparison
	}
	if start := update(1, newInputSeries(t, "in.csv"), "id1").Start; start == nil || start.HasOtherSeries {
		t.Errorf("first run: start = %+v", start)
	}
	moved := newInputSeries(t, "in.csv")
	if comparison := update(2, moved, "id1"); comparison.Start != nil || len(comparison.Runs) != 2 {
		t.Errorf("after a move: start = %+v", comparison.Start)
	}
	if start := update(3, moved, "namesake").Start; start == nil {
		t.Error("a namesake shares the series")
	}
	moved.Scope[0] = "artist renamed band"
	if comparison := update(4, moved, "id1"); comparison.Start != nil || len(comparison.Runs) != 3 {
		t.Errorf("after a rename: start = %+v", comparison.Start)
	}
	if start := update(5, newInputSeries(t, "other.csv"), "id1").Start; start == nil || len(start.Added) != 1 {
		t.Errorf("another input: start = %+v", start)
	}
	moved.Scope = append(moved.Scope, "guest")
	if start := update(6, moved, "id1").Start; start == nil || !slices.Equal(start.Added, []string{"guest"}) {
		t.Errorf("another setting: start = %+v", start)
	}
}
