package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/playmine/playmine/scrape/merge"
)

// tableCheck compares numeric columns of a CSV file that both playmine and the peer write.
type tableCheck struct {
	file         string
	keyColumns   []string
	valueColumns []string
	accepts      func(actual, peer float64) bool
}

const popularityFile = "ranking_popularity.csv"

// tolerance allows for the rounding of numbers in the reports.
const tolerance = 1e-4

func isApproximatelyEqual(actual, peer float64) bool {
	return math.Abs(actual-peer) <= tolerance*math.Abs(peer)+1e-6
}

func isNoHigher(actual, peer float64) bool { return actual <= peer*(1+1e-6)+tolerance }

var (
	analysisChecks = []tableCheck{
		{"ranking_magnitude.csv", []string{"track_id"}, []string{"magnitude", "kept_playlists"}, isApproximatelyEqual},
		{popularityFile, []string{"track_id"}, []string{"playlists"}, isApproximatelyEqual},
		{"pca.csv", []string{"song"}, strings.Fields("pc1 pc2 pc3 pc4 pc5 pc6 pc7 pc8 pc9"), isApproximatelyEqual},
		{"neighbors.csv", []string{"song"}, []string{"similarity"}, isApproximatelyEqual},
		{"experiments.csv", []string{"experiment"}, []string{"inertia"}, isNoHigher},
	}
	correlationCheck = tableCheck{
		"correlations.csv", []string{"method", "dimensions", "feature"}, []string{"r"}, isApproximatelyEqual,
	}
)

func compareAnalyses(reportDirectory, peerDirectory string, hasFeatures bool) (string, error) {
	checks := analysisChecks
	if hasFeatures {
		checks = append(slices.Clone(checks), correlationCheck)
	}
	var errs []error
	for _, check := range checks {
		errs = append(errs, check.compareTables(reportDirectory, peerDirectory))
	}
	return "agree; inertia no higher", errors.Join(errs...)
}

// compareTables returns an error unless each key in the peer's table has acceptable values in playmine's.
func (c tableCheck) compareTables(reportDirectory, peerDirectory string) error {
	actual, err := c.readMagnitudes(reportDirectory)
	if err != nil {
		return err
	}
	peer, err := c.readMagnitudes(peerDirectory)
	if err != nil {
		return err
	}
	var differingKeys []string
	for key, expected := range peer {
		if c.file == popularityFile && actual[key] == nil {
			continue // The peer also lists the songs that it does not analyze.
		}
		if !slices.EqualFunc(actual[key], expected, c.accepts) {
			differingKeys = append(differingKeys, key)
		}
	}
	if len(actual) > len(peer) {
		return fmt.Errorf("%s: %d keys against the peer's %d", c.file, len(actual), len(peer))
	}
	if len(differingKeys) > 0 {
		key := slices.Min(differingKeys)
		return fmt.Errorf("%s: %d of %d differ, such as %s: %v against the peer's %v",
			c.file, len(differingKeys), len(peer), key, actual[key], peer[key])
	}
	return nil
}

// readMagnitudes returns the absolute values of each key, since the sign of a principal component is arbitrary.
func (c tableCheck) readMagnitudes(directory string) (map[string][]float64, error) {
	magnitudes := map[string][]float64{}
	return magnitudes, forEachRow(filepath.Join(directory, c.file), func(getCell func(column string) string) error {
		if getCell("weighting") == "frequency" {
			return nil // The peer correlates TF-IDF only.
		}
		var keyCells []string
		for _, column := range c.keyColumns {
			// The peer keeps the edition tags of titles, which playmine drops.
			keyCells = append(keyCells, merge.StripEditionTags(getCell(column)))
		}
		key := strings.Join(keyCells, ", ")
		for _, column := range c.valueColumns {
			value, err := strconv.ParseFloat(getCell(column), 64)
			if err != nil {
				return fmt.Errorf("%s: %s: %w", c.file, column, err)
			}
			magnitudes[key] = append(magnitudes[key], math.Abs(value))
		}
		return nil
	})
}

// forEachRow calls visit for each row of the CSV file at path, which must have at least one.
// getCell returns "" for a column that the file lacks.
func forEachRow(path string, visit func(getCell func(column string) string) error) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	rows, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if len(rows) < 2 {
		return fmt.Errorf("%s has no rows", path)
	}
	for _, row := range rows[1:] {
		err := visit(func(column string) string {
			if index := slices.Index(rows[0], column); index >= 0 {
				return row[index]
			}
			return ""
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// compareGenres allows an accuracy one point below the peer's, since the stemmers and stop words differ.
func compareGenres(subjectDirectory, peerDirectory string) (string, error) {
	var correctCounts, songCounts [2]float64
	for i, directory := range []string{filepath.Join(subjectDirectory, "out", "genre"), peerDirectory} {
		err := forEachRow(filepath.Join(directory, "predictions.csv"), func(getCell func(string) string) error {
			songCounts[i]++
			if getCell("genre") != "" && getCell("genre") == getCell("predicted") {
				correctCounts[i]++
			}
			return nil
		})
		if err != nil {
			return "", err
		}
	}
	summary := fmt.Sprintf("accuracy %.3f against %.3f", correctCounts[0]/songCounts[0], correctCounts[1]/songCounts[1])
	if songCounts[0] != songCounts[1] || correctCounts[0] < correctCounts[1]-songCounts[1]/100 {
		return "", fmt.Errorf("%s, on %v and %v songs", summary, songCounts[0], songCounts[1])
	}
	return summary, nil
}

type continuationScores struct {
	RPrecision float64 `json:"r_precision"`
	NDCG       float64 `json:"ndcg"`
	Clicks     float64 `json:"clicks"`
}

func readContinuationScores(path string) (scores continuationScores, err error) {
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &scores)
	}
	return scores, err
}

// compareContinuationScores returns an error if any actual score is worse than the peer's. The two models differ.
func compareContinuationScores(actual, peer continuationScores) (string, error) {
	summary := fmt.Sprintf("R-precision %.3f against %.3f, NDCG %.3f against %.3f, clicks %.1f against %.1f",
		actual.RPrecision, peer.RPrecision, actual.NDCG, peer.NDCG, actual.Clicks, peer.Clicks)
	if actual.RPrecision < peer.RPrecision || actual.NDCG < peer.NDCG || actual.Clicks > peer.Clicks {
		return "", errors.New(summary)
	}
	return summary, nil
}
