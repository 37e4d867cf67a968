package modelfile

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape/lyrics"
)

// writeReleasedModel decompresses testdata/NAME.model.gz, which release be6205d trained on synthetic lyrics.
func writeReleasedModel(t *testing.T, name string) (path string, content []byte) {
	t.Helper()
	compressed, err := os.ReadFile(filepath.Join("testdata", name+".model.gz"))
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		t.Fatal(err)
	}
	content, err = io.ReadAll(reader)
	path = filepath.Join(t.TempDir(), name)
	if err := errors.Join(err, os.WriteFile(path, content, 0o644)); err != nil {
		t.Fatal(err)
	}
	return path, content
}

// testdata/NAME.csv is the output of release be6205d for testdata/predict.csv. The model "networks" is a stack that
// was trained on enough songs to have networks.
func TestReleasedModelsPredictTheSameBeforeAndAfterSaving(t *testing.T) {
	songs, err := lyrics.Read(filepath.Join("testdata", "predict.csv"), lyrics.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range append(genre.ListClassifiers(), "networks") {
		expected, err := os.ReadFile(filepath.Join("testdata", name+".csv"))
		if err != nil {
			t.Fatal(err)
		}
		path, _ := writeReleasedModel(t, name)
		for range 2 {
			model, err := Load(path)
			if err != nil {
				t.Fatal(err)
			}
			for i, p := range model.Explain(songs) {
				prefix := fmt.Sprintf("%s,%s,%.6g,%s,", songs[i].Title, p.Genre, p.Confidence, p.RunnerUp)
				line := strings.Split(string(expected), "\n")[i+1]
				if !strings.Contains(line, prefix) || !strings.Contains(line, strings.Join(p.Words, ", ")) {
					t.Errorf("%s: got %+v, expected %s", name, p, line)
				}
			}
			if err := errors.Join(CheckReplaceable(path), Save(path, model)); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestLoadRejectsInvalidFiles(t *testing.T) {
	path, data := writeReleasedModel(t, genre.Stack)
	_, nonFinite := writeReleasedModel(t, "nan")
	valid := string(data)
	for _, c := range []struct{ content, expected string }{
		{string(nonFinite), "NaN or infinite weight: train the model again"},
		{valid[:len(valid)/2], "its CRC-32 is"},
		{strings.Replace(valid, "truck", "trunk", 1), "its CRC-32 is"},
		{strings.Replace(valid, `"version":1`, `"version":2`, 1), "upgrade playmine"},
		{"", "not a playmine genre model"},
		{"artist,title\n", "not a playmine genre model"},
	} {
		if err := os.WriteFile(path, []byte(c.content), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); !errors.Is(err, errkind.ErrInput) || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("got %v, expected an input error with %q", err, c.expected)
		}
	}
	if err := CheckReplaceable(path); !errors.Is(err, ErrNotModel) {
		t.Errorf("CheckReplaceable of a CSV file returned %v, expected ErrNotModel", err)
	}
}
