package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestRemovingOneSongRaisesNoOther(t *testing.T) {
	root := t.TempDir()
	generate := func(emberCount int) map[string]string {
		return generatePlaylists(120, func(i int) string {
			return includeIf(i < emberCount, "Ember") + includeIf(i >= 50, "Ash Oak")
		})
	}
	updateHistory(t, root, 1, 7, generate(50))
	assertChanges(t, updateHistory(t, root, 2, 7, generate(10)), "faller Ember 50>10")
}

func TestSongBelowTheAnalysisThresholdIsNotGone(t *testing.T) {
	root := t.TempDir()
	for day, playlists := range []map[string]string{
		{"a": "Ann Bea Old", "b": "Ann Bea Old", "c": "Ann Bea Old"}, {"a": "Ann Bea", "b": "Ann New", "c": "Ann"},
	} {
		comparison, err := Update(root, testSeries, newSnapshot(t, 1+day, 3, playlists), 7)
		requireNoError(t, err)
		assertChanges(t, comparison, []string{"", "new New 0>1, gone Old 3>0"}[day])
	}
}

func TestPlacementChangesSeparateEditsFromSampleChanges(t *testing.T) {
	root := t.TempDir()
	updateHistory(t, root, 1, 7, map[string]string{"gym": "Ann Bea", "chill": "", "deleted": "Ann", "missed": "Ann"})
	updateHistory(t, root, 2, 7, map[string]string{"gym": "Ann", "chill": "", "found": "Bea"})
	latest := map[string]string{"gym": "Ann", "chill": "Bea Bea", "found": "Bea", "missed": "Ann Bea"}
	updateHistory(t, root, 3, 7, latest)
	var actual []string
	for _, change := range updateHistory(t, root, 4, 7, latest).PlacementChanges {
		kind := [...]string{"add", "drop", "entered", "left"}[change.Kind]
		actual = append(actual, strings.Join([]string{change.Date, kind, change.Song.Title, change.PlaylistName}, " "))
	}
	slices.Sort(actual)
	expected := []string{
		"2027-01-02 drop Bea gym", "2027-01-02 entered Bea found", "2027-01-02 left Ann deleted",
		"2027-01-03 add Bea chill", "2027-01-03 add Bea missed",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("placement changes = %q, expected %q", actual, expected)
	}
}

func TestGrowingSampleMovesNothing(t *testing.T) {
	root := t.TempDir()
	getTitles := func(i int) string { return includeIf(i < 20, "Ann") + includeIf(i >= 19, "Bea") }
	updateHistory(t, root, 1, 7, generatePlaylists(20, getTitles))
	assertChanges(t, updateHistory(t, root, 2, 7, generatePlaylists(200, getTitles)), "")
}

func TestPartialRunIsNotStoredAndLosesNoSong(t *testing.T) {
	root := t.TempDir()
	updateHistory(t, root, 1, 7, map[string]string{"a": "Ann", "b": "Bea"})
	snapshot := newSnapshot(t, 2, 1, map[string]string{"a": "Ann"})
	snapshot.IsPartial = true
	comparison, err := Update(root, testSeries, snapshot, 7)
	requireNoError(t, err)
	assertChanges(t, comparison, "")
	if len(comparison.Runs) != 1 {
		t.Errorf("%d runs are stored, expected 1", len(comparison.Runs))
	}
}

// simulatePanel returns the counts of 60 songs in 500 playlists, of which the fraction churn is drawn again from the
// same distribution. riseCount further playlists add song 10.
func simulatePanel(random *rand.Rand, churn float64, riseCount int) map[int32]panelCounts {
	panel := map[int32]panelCounts{}
	for range 500 {
		isEdited := random.Float64() < churn
		for song := range int32(60) {
			probability, counts := 0.5/float64(song+2), panel[song]
			before := random.Float64() < probability
			now := before
			if isEdited {
				now = random.Float64() < probability
			}
			switch {
			case before && now:
				counts.before++
			case before:
				counts.before++
				counts.drops++
			case now:
				counts.adds++
			}
			panel[song] = counts
		}
	}
	counts := panel[10]
	counts.adds += riseCount
	panel[10] = counts
	return panel
}

func TestStationaryCorpusRarelyHasARiserAndARealRiseIsFound(t *testing.T) {
	const trialCount = 100
	for churn, riseCount := range map[float64]int{0: 3, 0.01: 10, 0.1: 20, 1: 45} {
		random := rand.New(rand.NewPCG(1, 2))
		falseCount, foundCount := 0, 0
		for range trialCount {
			for _, direction := range testPanel(simulatePanel(random, churn, 0)) {
				if direction > 0 {
					falseCount++
					break
				}
			}
			foundCount += testPanel(simulatePanel(random, churn, riseCount))[10]
		}
		t.Logf("churn %v: %d false risers, and %d rises of %d found", churn, falseCount, foundCount, riseCount)
		if falseCount > trialCount/20 || foundCount < trialCount*9/10 {
			t.Errorf("churn %v: %d of %d stationary runs have a riser, and %d rises were found",
				churn, falseCount, trialCount, foundCount)
		}
	}
}

func TestMovedNeedsConfidenceAndNamesCurrentClusters(t *testing.T) {
	root := t.TempDir()
	update := func(day int, clusters []int, confidences []float64) *Comparison {
		snapshot := newSnapshot(t, day, 1, map[string]string{fmt.Sprint(day): "A B C D E F G H"})
		snapshot.ClusterNames = []string{"first", "second"}
		for i := range snapshot.Songs {
			snapshot.Songs[i].Cluster, snapshot.Songs[i].Confidence = clusters[i], confidences[i]
		}
		comparison, err := Update(root, testSeries, snapshot, 7)
		requireNoError(t, err)
		return comparison
	}
	update(1, []int{1, 1, 1, 1, 2, 2, 2, 2}, []float64{1, 1, 1, 1, 1, 1, 1, 1})
	// The clusters swap their numbers. D and E change cluster, but only D does so with confidence.
	comparison := update(2, []int{2, 2, 2, 1, 2, 1, 1, 1}, []float64{1, 1, 1, 0.9, 0.5, 1, 1, 1})
	assertChanges(t, comparison, "moved D 1>1")
	if change := comparison.Changes[0]; change.ClusterBefore != 2 || change.ClusterNow != 1 {
		t.Errorf("D moved from %d to %d, expected from 2 to 1", change.ClusterBefore, change.ClusterNow)
	}
}
