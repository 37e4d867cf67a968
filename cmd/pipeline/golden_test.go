package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var updateGolden = flag.Bool("update", false, "rewrite the files in testdata/golden")

// maxGoldenLines bounds the size of a golden file. Later lines are pinned by their SHA-256.
const maxGoldenLines = 150

// runTimestamp matches the current date and time in the history's tables.
var runTimestamp = regexp.MustCompile(`20(2[7-9]|[3-9]\d)-\d\d-\d\d`)

// TestDemoMatchesGoldenFiles pins the demo's terminal output and CSV files.
// After an intended change, run: go test ./cmd/pipeline -run Golden -update
func TestDemoMatchesGoldenFiles(t *testing.T) {
	for name, flags := range map[string][]string{"cooccurrence": nil, "article": {"--method", "article"}} {
		t.Run(name, func(t *testing.T) {
			goldenDirectory, err := filepath.Abs(filepath.Join("testdata", "golden", name))
			if err != nil {
				t.Fatal(err)
			}
			actual := runDemo(t, flags)
			if *updateGolden {
				writeGoldenFiles(t, goldenDirectory, actual)
			}
			if diff := cmp.Diff(readFiles(t, filepath.Join(goldenDirectory, "*")), actual); diff != "" {
				t.Errorf("demo output differs (-expected +actual):\n%s", diff)
			}
		})
	}
}

// runDemo returns the terminal output and each CSV file in golden form, by file name.
func runDemo(t *testing.T, flags []string) map[string]string {
	t.Chdir(t.TempDir())
	t.Setenv("HOME", t.TempDir())
	var stdout, stderr bytes.Buffer
	args := append([]string{"--artist", "Kanye West", "--source", "demo"}, flags...)
	if status := run(t.Context(), args, nil, &stdout, &stderr); status != 0 {
		t.Fatalf("exit status %d: %s", status, &stderr)
	}
	outputs := readFiles(t, filepath.Join("out", "demo", "kanye-west", "*.csv"))
	for name, content := range outputs {
		outputs[name] = truncateWithChecksum(runTimestamp.ReplaceAllString(content, "RUN_DATE"))
	}
	outputs["stdout.txt"] = filepath.ToSlash(stdout.String())
	return outputs
}

func truncateWithChecksum(content string) string {
	lines := strings.SplitAfterN(content, "\n", maxGoldenLines+1)
	if len(lines) <= maxGoldenLines {
		return content
	}
	checksum := sha256.Sum256([]byte(lines[maxGoldenLines]))
	return fmt.Sprintf("%sSHA-256 of the remaining lines: %x\n", strings.Join(lines[:maxGoldenLines], ""), checksum)
}

// readFiles returns the content of each file that matches pattern, by base name.
func readFiles(t *testing.T, pattern string) map[string]string {
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	contents := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		contents[filepath.Base(path)] = string(data)
	}
	return contents
}

func writeGoldenFiles(t *testing.T, directory string, contents map[string]string) {
	if err := os.RemoveAll(directory); err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(directory, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
