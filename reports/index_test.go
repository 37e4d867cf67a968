package reports

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/errkind"
)

// publishSongIndex concatenates the stored song tables, and returns the base names of the backups.
func publishSongIndex(t *testing.T, outputDirectory string, formats ...string) (backups []string, err error) {
	t.Helper()
	options := Options{Formats: formats, OnBackup: func(_, path string) {
		backups = append(backups, filepath.Base(path))
	}}
	err = PublishIndex(t.Context(), outputDirectory, options, func(published []PublishedReport) (*Report, error) {
		var parts []*Table
		for _, report := range published {
			tables, err := report.ReadTables()
			requireNoError(t, err)
			parts = append(parts, tables["songs"])
		}
		return &Report{Tables: []*Table{ConcatenateReports("artists", "", published, parts)}}, nil
	})
	return backups, err
}

func TestIndexListsEachArtistOnceAndTheWholeCorpus(t *testing.T) {
	out := t.TempDir()
	publishArtist(t, filepath.Join(out, "a-copy"), "Ann", newSmallReport("outdated", "songs"), Excel)
	publishArtist(t, filepath.Join(out, "ann"), "Ann", newSmallReport("4:44", "songs"), ExcelSemicolon)
	publishArtist(t, filepath.Join(out, "demo"), "Invented", newSmallReport("a", "songs"), Excel)
	publishArtist(t, filepath.Join(out, "all"), "", newSmallReport("a", "songs"), Excel)
	publishArtist(t, filepath.Join(out, "龍"), "=龍", newSmallReport("1,5", "songs"), Plain)
	_, err := publishSongIndex(t, out, allFormats...)
	requireNoError(t, err)

	files := readDirectory(t, out)
	expected := "\uFEFFsong,x,run_date,report\n\"\t4:44\",0.5,2026-01-02,Ann\n\"\t1,5\",0.5,2026-01-02,\"\t=龍\"\n"
	if diff := cmp.Diff(expected, files["artists.csv"]); diff != "" {
		t.Error(diff)
	}
	for _, expected := range []string{
		`href="./ann/report.html"`, `href="./%E9%BE%8D/report.xlsx"`, `href="./all/report.html"`, "1,200 songs",
	} {
		if !strings.Contains(files["index.html"], expected) {
			t.Errorf("index.html does not contain %s", expected)
		}
	}
	if files["artists.xlsx"] == "" {
		t.Error("artists.xlsx is missing")
	}
}

func TestEditedIndexFilesAreBackedUp(t *testing.T) {
	out := t.TempDir()
	var backups []string
	for i, cell := range []string{"a", "b", "c"} {
		if i == 2 {
			for _, name := range []string{"artists.csv", "index.html"} {
				writeFile(t, filepath.Join(out, name), readDirectory(t, out)[name]+"my notes")
			}
		}
		publishArtist(t, filepath.Join(out, "ann"), "Ann", newSmallReport(cell, "songs"), Excel)
		newBackups, err := publishSongIndex(t, out, allFormats...)
		requireNoError(t, err)
		backups = append(backups, newBackups...)
	}
	if diff := cmp.Diff([]string{"artists.edited.csv", "index.edited.html"}, backups); diff != "" {
		t.Error(diff)
	}
}

func TestIndexDoesNotReplaceUnrelatedFiles(t *testing.T) {
	out := t.TempDir()
	publishArtist(t, filepath.Join(out, "ann"), "Ann", newSmallReport("a", "songs"), Excel)
	for _, name := range []string{"index.html", "artists.csv"} {
		writeFile(t, filepath.Join(out, name), "mine")
	}
	_, err := publishSongIndex(t, out, HTML)
	requireNoError(t, err)
	if _, err := publishSongIndex(t, out, allFormats...); !errors.Is(err, errkind.ErrInput) {
		t.Errorf("got %v, expected an input error", err)
	}
	if files := readDirectory(t, out); files["index.html"] != "mine" || files["artists.csv"] != "mine" {
		t.Error("a user's file was replaced")
	}
}

// testdata/release1 is an output directory that the first release wrote for two invented artists.
func TestOutputDirectoryOfFirstRelease(t *testing.T) {
	for _, editedName := range []string{"", "artists.csv", "nora-vale/songs.csv"} {
		out := t.TempDir()
		requireNoError(t, os.CopyFS(out, os.DirFS("testdata/release1")))
		if editedName != "" {
			content, err := os.ReadFile(filepath.Join(out, editedName))
			requireNoError(t, err)
			writeFile(t, filepath.Join(out, editedName), strings.Replace(string(content), "Ember", "My note", 1))
		}

		requireNoError(t, PrepareIndex(t.Context(), out))
		publishArtist(t, filepath.Join(out, "nora-vale"), "Nora Vale", newSmallReport("New song", "songs"), Excel)
		_, err := publishSongIndex(t, out, CSV)
		requireNoError(t, err)

		backups, _ := filepath.Glob(filepath.Join(out, "*.edited.*"))
		if index := readDirectory(t, out)["artists.csv"]; !strings.Contains(index, "New song") ||
			!strings.Contains(index, "\"\t4:44\",Ivo Marsh") {
			t.Errorf("artists.csv lacks an artist: %s", index)
		}
		if editedName == "" && len(backups) > 0 {
			t.Errorf("unedited files were backed up as %q", backups)
		}
		if editedName != "" {
			backup, _ := os.ReadFile(filepath.Join(out, strings.Replace(editedName, ".csv", ".edited.csv", 1)))
			if !strings.Contains(string(backup), "My note") {
				t.Errorf("the edit of %s was lost", editedName)
			}
		}
	}
}
