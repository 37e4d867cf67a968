package main

import (
	"encoding/csv"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sumSquaresBySong returns, for each song of a plain CSV file, the sum of the squares of its cells in column.
func sumSquaresBySong(t *testing.T, content, column string) map[string]float64 {
	rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	songIndex, valueIndex := slices.Index(rows[0], "song"), slices.Index(rows[0], column)
	sums := map[string]float64{}
	for _, row := range rows[1:] {
		if value, err := strconv.ParseFloat(row[valueIndex], 64); err == nil {
			sums[row[songIndex]] += value * value
		}
	}
	return sums
}

func TestPlacementsReproduceMagnitudes(t *testing.T) {
	runDemo(t, []string{"--csv-dialect", "plain", "--formats", "csv", "--resamples", "0"})
	files := readFiles(t, "out/demo/kanye-west/*.csv")
	actual := sumSquaresBySong(t, files["placements.csv"], "tfidf")
	expected := sumSquaresBySong(t, files["ranking_magnitude.csv"], "magnitude")
	if len(actual) != len(expected) || len(expected) < 100 {
		t.Fatalf("placements.csv has %d songs in the matrix, and ranking_magnitude.csv %d", len(actual), len(expected))
	}
	for song, squaredMagnitude := range expected {
		if math.Abs(actual[song]/squaredMagnitude-1) > 1e-4 {
			t.Errorf("%s: the squared magnitude is %v, expected %v", song, actual[song], squaredMagnitude)
		}
	}
}
