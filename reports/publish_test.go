package reports

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/errkind"
)

// newSmallReport returns a table of one row for each name.
func newSmallReport(cell string, names ...string) *Report {
	r := &Report{Title: cell}
	columns := []Column{newSongColumn(cell), newRealColumn("x", 0.5)}
	for _, name := range names {
		r.Tables = append(r.Tables, &Table{Name: name, Rows: 1, Stored: true, Columns: columns})
	}
	return r
}

func TestArtistDirectoryNames(t *testing.T) {
	const suffix = "-[0-9a-f]{8}"
	out := t.TempDir()
	for artist, expected := range map[string]string{
		"Kanye West": "kanye-west", "AC/DC": "ac-dc", "*NSYNC": "nsync", "坂本龍一": "坂本龍一",
		"Guns N' Roses": "guns-n-roses",
		`..\..\x`:       "x", "../../etc": "etc",
		"..": "artist" + suffix, "!!!": "artist" + suffix, "": "artist" + suffix,
		"ALL": "all" + suffix, "Demo": "demo" + suffix, "Genre": "genre" + suffix, "Nul": "nul" + suffix,
		"COM1":                   "com1" + suffix,
		strings.Repeat("龍", 200): "龍{26}" + suffix,
	} {
		directory, err := ResolveArtistDirectory(out, artist, "")
		requireNoError(t, err)
		if filepath.Dir(directory) != out ||
			!regexp.MustCompile("^"+expected+"$").MatchString(filepath.Base(directory)) {
			t.Errorf("%q has the directory %s, expected %s", artist, directory, expected)
		}
	}
}

func TestArtistsWithTheSameSlugGetSeparateDirectories(t *testing.T) {
	out := t.TempDir()
	resolveDirectory := func(artist string) string {
		directory, err := ResolveArtistDirectory(out, artist, "")
		requireNoError(t, err)
		return directory
	}
	first := resolveDirectory("AC/DC")
	publishArtist(t, first, "AC/DC", newSmallReport("a"), Excel)
	second := resolveDirectory("AC DC")
	publishArtist(t, second, "AC DC", newSmallReport("b"), Excel)
	if first == second || resolveDirectory("ac/dc") != first {
		t.Errorf("the directories are %s, %s and %s", first, second, resolveDirectory("ac/dc"))
	}
	_, err := Publish(first, newSmallReport("b"), Options{Manifest: Manifest{Artist: "AC DC"}})
	if !errors.Is(err, errkind.ErrTemporary) {
		t.Errorf("publishing in another artist's directory gave %v", err)
	}
	requireNoError(t, os.RemoveAll(first))
	if resolveDirectory("AC DC") != second {
		t.Error("an artist moved to a directory that became unused")
	}
}

func TestFormatsChooseTheFiles(t *testing.T) {
	r := newSmallReport("a", "songs", "hidden")
	r.Tables[1].PageOnly, r.Playlists = true, []Playlist{{File: "path"}}
	for format, name := range map[string]string{"csv": "songs.csv", "xlsx": "report.xlsx", "html": "report.html",
		"m3u": "path.m3u8"} {
		directory := t.TempDir()
		files, err := Publish(directory, r, Options{Formats: []string{format}})
		requireNoError(t, err)
		found := slices.Sorted(maps.Keys(readDirectory(t, directory)))
		if !slices.Equal(files, []string{name, "run.json"}) ||
			!slices.Equal(found, slices.Sorted(slices.Values(files))) {
			t.Errorf("%s: listed %q and wrote %q", format, files, found)
		}
	}
}

func TestFailedRunLeavesThePreviousReportIntact(t *testing.T) {
	for name, tables := range map[string][]string{
		"while writing":       {"songs", "twice", "twice"},
		"while renaming":      {"songs", "new", "blocked"},
		"on a path as a name": {"songs", "../escaped"},
	} {
		t.Run(name, func(t *testing.T) {
			directory := t.TempDir()
			publishArtist(t, directory, "Ann", newSmallReport("old", "songs", "outdated"), Excel)
			requireNoError(t, os.Mkdir(filepath.Join(directory, "blocked.csv"), 0o755))
			before := readDirectory(t, directory)
			_, err := Publish(directory, newSmallReport("new", tables...), Options{Formats: []string{CSV, HTML}})
			if err == nil {
				t.Fatal("no error")
			}
			if diff := cmp.Diff(before, readDirectory(t, directory)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestARunRemovesOnlyItsOwnFiles(t *testing.T) {
	directory := t.TempDir()
	publishArtist(t, directory, "Ann", newSmallReport("a", "songs", "outdated", "edited"), Excel)
	for _, name := range []string{"edited.csv", "mine.csv"} {
		requireNoError(t, os.WriteFile(filepath.Join(directory, name), []byte("my notes"), 0o644))
	}
	_, err := Publish(directory, newSmallReport("b", "songs"), Options{Formats: []string{"csv"}})
	requireNoError(t, err)
	expected := []string{storedTablesName, "edited.csv", "mine.csv", "run.json", "songs.csv"}
	if diff := cmp.Diff(expected, slices.Sorted(maps.Keys(readDirectory(t, directory)))); diff != "" {
		t.Error(diff)
	}
}

func TestReportsOfANewerVersionAreNotReplaced(t *testing.T) {
	directory := t.TempDir()
	writeFile(t, filepath.Join(directory, "run.json"), `{"format": "playmine run", "format_version": 99}`)
	_, err := Publish(directory, newSmallReport("a"), Options{})
	if err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func TestFilesWithoutTheirGeneratedContentAreBackedUp(t *testing.T) {
	directory := t.TempDir()
	var backups []string
	options := Options{Formats: []string{CSV}, OnBackup: func(_, path string) {
		backups = append(backups, filepath.Base(path))
	}}
	publish := func(cell string) {
		_, err := Publish(directory, newSmallReport(cell, "songs", "other"), options)
		requireNoError(t, err)
	}
	writeFile(t, filepath.Join(directory, "run.json"), `{"program": "other"}`)
	writeFile(t, filepath.Join(directory, "songs.csv"), "first edit")
	publish("a")
	publish("b")
	writeFile(t, filepath.Join(directory, "songs.csv"), "second edit")
	publish("c")

	if diff := cmp.Diff([]string{"songs.edited.csv", "run.edited.json", "songs.edited-2.csv"}, backups); diff != "" {
		t.Error(diff)
	}
	files := readDirectory(t, directory)
	if files["songs.edited.csv"] != "first edit" || files["songs.edited-2.csv"] != "second edit" ||
		!strings.Contains(files["songs.csv"], "c,0.5") {
		t.Errorf("the directory has %q", files)
	}
}

func TestInputsAreNeverReplacedOrRemoved(t *testing.T) {
	parent := t.TempDir()
	directory := filepath.Join(parent, "ann")
	publishArtist(t, directory, "Ann", newSmallReport("a", "songs"), Excel)
	writeFile(t, filepath.Join(directory, "playlists.csv"), "input")
	before := readDirectory(t, directory)
	for _, input := range []string{"ann/playlists.csv", "ann/../ann/songs.csv", "ann", "."} {
		options := Options{Formats: []string{CSV}, Inputs: []string{filepath.Join(parent, input)}}
		_, err := Publish(directory, newSmallReport("b", "songs", "playlists"), options)
		if _, isConflict := errors.AsType[*InputConflictError](err); !isConflict || !errors.Is(err, errkind.ErrInput) {
			t.Errorf("input %s: got %v, expected an InputConflictError", input, err)
		}
		if diff := cmp.Diff(before, readDirectory(t, directory)); diff != "" {
			t.Errorf("input %s: %s", input, diff)
		}
	}

	// Generated files below an input directory can be replaced, and an outdated file that is an input stays.
	options := Options{Formats: []string{XLSX}, Inputs: []string{parent, filepath.Join(directory, "songs.csv")}}
	_, err := Publish(directory, newSmallReport("b", "songs"), options)
	requireNoError(t, err)
	if readDirectory(t, directory)["songs.csv"] != before["songs.csv"] {
		t.Error("an outdated file was removed although it is an input")
	}
}

func TestSavePlaylistBacksUpOnlyEditedFiles(t *testing.T) {
	path := filepath.Join(t.TempDir(), "next.m3u8")
	save := func(title string) string {
		backupPath, err := SavePlaylist(path, Playlist{Title: title})
		requireNoError(t, err)
		return backupPath
	}
	if backups := save("first") + save("second"); backups != "" {
		t.Errorf("an unedited playlist was backed up as %s", backups)
	}
	edited := readDirectory(t, filepath.Dir(path))["next.m3u8"] + "my song.mp3\n"
	writeFile(t, path, edited)
	if backup := filepath.Base(save("third")); readDirectory(t, filepath.Dir(path))[backup] != edited {
		t.Errorf("the backup %q does not have the edited content", backup)
	}
}

func TestNamesakesGetSeparateDirectories(t *testing.T) {
	out := t.TempDir()
	publish := func(artistID string) string {
		directory, err := ResolveArtistDirectory(out, "Lisa", artistID)
		requireNoError(t, err)
		_, err = Publish(directory, &Report{}, Options{Manifest: Manifest{Artist: "Lisa", ArtistID: artistID}})
		requireNoError(t, err)
		return directory
	}
	directories := []string{publish("a"), publish("b"), publish("c")}
	if secondResult := []string{publish("a"), publish("b"), publish("c")}; !slices.Equal(secondResult, directories) {
		t.Errorf("the second run used %q, expected %q", secondResult, directories)
	}
	if published, err := ListReports(out); err != nil || len(published) != 3 {
		t.Errorf("listed %d reports with error %v, expected 3", len(published), err)
	}
	if directory := publish("deezer:1"); directory != directories[0] {
		t.Errorf("another service's id got %s, expected %s", directory, directories[0])
	}
}
