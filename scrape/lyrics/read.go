// Package lyrics reads song lyrics from tables, text and LRC files, and directories of such files.
package lyrics

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/columnar"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/internal/textfile"
)

// maxSongBytes limits the size of a file that holds one song.
const maxSongBytes = 1 << 20

// A Song is lyrics with their metadata. Any field can be empty.
type Song struct {
	Artist, Title, Genre, Lyrics string
	TrackID                      string
}

// Options configures [Read] and [ReadStream].
type Options struct {
	Encoding string            // See [textfile.NewReader].
	Columns  map[string]string // Header overrides, keyed by field name.
	// NamesOnly requires the columns artist and title instead of lyrics.
	NamesOnly bool
}

// Read returns the songs of a table, of a directory of text and LRC files, or of one such file.
func Read(path string, o Options) ([]Song, error) {
	parts, err := columnar.ListParts(path)
	if err != nil {
		return nil, err
	}
	if len(parts) > 0 {
		return readTable(tabular.NewParquetOpener(parts, path, nil), o, 1)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return readDirectory(path, o)
	}
	file, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if !o.NamesOnly && !slices.Contains([]string{".csv", ".tsv", ".xlsx", ".gz"}, getExtension(path)) {
		return ReadStream(file, path, o)
	}
	songs, err := readTable(tabular.NewStreamOpener(file, path), o, minHeaderFields)
	if isHeaderError(err) {
		if _, seekErr := file.Seek(0, io.SeekStart); seekErr == nil {
			return readTable(tabular.NewStreamOpener(file, path), o, 1)
		}
	}
	return songs, err
}

// minHeaderFields is the number of known columns that identify a header row. A row with only "Lyrics" is more likely a
// title above the header.
const minHeaderFields = 2

// ReadStream returns the songs of the table in r or, if r has no header row, its text as one song. name is used in
// errors and as the file name.
func ReadStream(r io.Reader, name string, o Options) ([]Song, error) {
	head, err := io.ReadAll(io.LimitReader(r, maxSongBytes+1))
	if err != nil {
		return nil, textfile.NewReadError(name, err)
	}
	open := tabular.NewStreamOpener(io.MultiReader(bytes.NewReader(head), r), name)
	songs, err := readTable(open, o, minHeaderFields)
	if o.NamesOnly || !isHeaderError(err) {
		return songs, err
	}
	song, err := readText(bytes.NewReader(head), name, Song{}, o)
	return []Song{song}, err
}

func isHeaderError(err error) bool {
	_, found := errors.AsType[*tabular.HeaderError](err)
	return found
}

func getExtension(name string) string { return strings.ToLower(filepath.Ext(name)) }

func newSizeLimitError(name string) error {
	return errkind.NewInputError(
		"%s exceeds the limit of %d MiB for one song: give multiple songs as a table with the "+
			" columns artist, title, genre and lyrics",
		name,
		maxSongBytes>>20,
	)
}
