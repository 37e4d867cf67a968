package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestCompareTablesRejectsEachKindOfDifference(t *testing.T) {
	writeTable := func(content string) string {
		directory := t.TempDir()
		if err := os.WriteFile(filepath.Join(directory, "pca.csv"), []byte("song,pc1\n"+content), 0o600); err != nil {
			t.Fatal(err)
		}
		return directory
	}
	check := tableCheck{"pca.csv", []string{"song"}, []string{"pc1"}, isApproximatelyEqual}
	peerDirectory := writeTable("A,1.5\nB,-2\n")
	for content, isAccepted := range map[string]bool{
		"B,2\nA,-1.50001\n":  true, // The row order, the sign and the last digits may differ.
		"A,1.51\nB,-2\n":     false,
		"A,1.5\n":            false,
		"A,1.5\nB,-2\nC,0\n": false,
		"A,1.5\nB,\n":        false,
		"":                   false,
	} {
		if err := check.compareTables(writeTable(content), peerDirectory); (err == nil) != isAccepted {
			t.Errorf("rows %q: error %v, expected acceptance %t", content, err, isAccepted)
		}
	}
}

func TestCompareContinuationScoresRejectsAnyWorseScore(t *testing.T) {
	peer := continuationScores{RPrecision: 0.1, NDCG: 0.2, Clicks: 5}
	for actual, isAccepted := range map[continuationScores]bool{
		peer: true, {0.2, 0.3, 4}: true, {0.09, 0.3, 4}: false, {0.2, 0.19, 4}: false, {0.2, 0.3, 6}: false,
	} {
		if _, err := compareContinuationScores(actual, peer); (err == nil) != isAccepted {
			t.Errorf("scores %v: error %v, expected acceptance %t", actual, err, isAccepted)
		}
	}
}
