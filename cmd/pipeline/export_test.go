package main

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// runSuccessfully runs the pipeline command in this process, and fails the test unless it succeeds.
func runSuccessfully(t *testing.T, args ...string) {
	t.Helper()
	var output bytes.Buffer
	if status := run(t.Context(), args, nil, &output, &output); status != 0 {
		t.Fatalf("pipeline %s: exit status %d: %s", strings.Join(args, " "), status, &output)
	}
}

func TestExportOfStoreGivesSameReports(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("HOME", t.TempDir())
	writeReports := func(reportDirectory string, args ...string) map[string]string {
		runSuccessfully(t, append(args, "--artist", "Kanye West", "--formats", "csv", "--resamples", "0")...)
		reports := readFiles(t, filepath.Join(reportDirectory, "kanye-west", "*.csv"))
		delete(reports, "keywords.csv") // It describes the searches, which an export does not have.
		return reports
	}
	expected := writeReports("out/demo", "--source", "demo")
	expected["songs.csv"] = strings.ReplaceAll(expected["songs.csv"], ",demo\n", ",playlists\n") // The feature source.
	for _, path := range []string{"corpus.parquet", "corpus.csv"} {
		runSuccessfully(t, "export", "--source", "demo", "--artist", "Kanye West", "--to", path)
		actual := writeReports(path+".out", "--input", path, "--out", path+".out")
		if diff := cmp.Diff(expected, actual); diff != "" {
			t.Errorf("the reports from %s differ (-expected +actual):\n%.3000s", path, diff)
		}
	}
}
