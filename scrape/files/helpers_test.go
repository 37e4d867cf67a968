package files

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
)

// fileTree holds the content of files, by name.
type fileTree map[string]string

// expandIDs pads "@a", "@b" and so on to the form of a Spotify id, and abbreviateIDs is its inverse.
var (
	idPadding     = strings.Repeat("x", 21)
	expandIDs     = strings.NewReplacer("@", idPadding).Replace
	abbreviateIDs = strings.NewReplacer(idPadding, "@").Replace
)

func (files fileTree) write(t testing.TB) (directory string) {
	t.Helper()
	directory = t.TempDir()
	for name, content := range files {
		path := filepath.Join(directory, name)
		if err := errors.Join(
			os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(content), 0o644),
		); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

func (files fileTree) read(t testing.TB, options Options) *scrape.Corpus {
	t.Helper()
	corpus, err := Read(t.Context(), []string{files.write(t)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func (files fileTree) compressZip() string {
	var compressed bytes.Buffer
	archive := zip.NewWriter(&compressed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, _ := archive.Create(name)
		_, _ = member.Write([]byte(files[name]))
	}
	_ = archive.Close()
	return compressed.String()
}

func compressGzip(content string) string {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return compressed.String()
}

// buildWorkbook returns an xlsx file with a sheet for each table.
func buildWorkbook(edit func(*excelize.File), sheets ...[][]any) string {
	book := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, _ = book.NewSheet(name)
		for row, cells := range rows {
			_ = book.SetSheetRow(name, fmt.Sprint("A", row+1), &cells)
		}
	}
	if edit != nil {
		edit(book)
	}
	data, _ := book.WriteToBuffer()
	return data.String()
}

// formatPlaylists formats each playlist as "id name length: id|title|artists, ...".
func formatPlaylists(corpus *scrape.Corpus) (playlists []string) {
	for _, p := range corpus.Playlists {
		var entries []string
		for _, entry := range p.Entries {
			t := corpus.Tracks[entry]
			entries = append(entries, t.ID+"|"+t.Title+"|"+strings.Join(t.Artists, "+"))
		}
		playlists = append(
			playlists,
			abbreviateIDs(
				strings.TrimSpace(fmt.Sprintf("%s %s %d: %s", p.ID, p.Name, p.Length, strings.Join(entries, ", "))),
			),
		)
	}
	return playlists
}

func assertEqual[T any](t testing.TB, got, expected T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(expected, got, options...); diff != "" {
		t.Errorf("-expected +got:\n%s", diff)
	}
}

func assertInputError(t testing.TB, err error, message string) {
	t.Helper()
	if !errors.Is(err, errkind.ErrInput) || !strings.Contains(err.Error(), message) {
		t.Errorf("got %v, expected an input error with %q", err, message)
	}
}
