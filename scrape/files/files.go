// Package files reads playlists and audio features from users' files. It detects each file's format from its content,
// streams it, and keeps in memory only what passes the artist filter.
package files

import (
	"context"
	"fmt"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/tableformat"
)

// The errors that a caller can resolve through [Options] or [ReadFeatures]. Test for them with [errors.Is].
var (
	// ErrEncoding means that a file is not text in Options.Encoding.
	ErrEncoding = textfile.ErrEncoding
	// ErrColumnMapping means that a table lacks a required field, which Options.Columns can map to a header.
	ErrColumnMapping = tableformat.ErrColumnMapping
	// ErrFeatureTable means that a file has audio features for [ReadFeatures], but no playlists.
	ErrFeatureTable = tableformat.ErrFeatureTable
)

// Options specifies how to read files and what to keep. The zero value keeps everything.
type Options struct {
	// Encoding is the WHATWG name of the encoding of the text files without a byte order mark, or "" for UTF-8.
	// It does not apply to JSON.
	Encoding string
	// Columns maps any of the [Fields] to a table's header.
	Columns map[string]string
	// Artist keeps a track if it accepts the name or id of any of its artists or album artists; nil keeps all.
	// An artist whose id occurs with an accepted name is kept, under that name, wherever the id occurs.
	// Artist must be safe for concurrent use.
	Artist func(credit string) bool
	// Exclude holds the ids, links or names of the playlists to skip.
	Exclude []string
	// SongLists reads every table of tracks without a playlist column as one playlist, even if it has only ids.
	SongLists bool
	// KeepEmpty also keeps the playlists with no kept entry.
	KeepEmpty bool
	// Note receives a message for each value that [ReadFeatures] ignores. If it is nil, such a value is an error.
	Note func(text string)
	// Progress receives the number of bytes on disk that have been read, and their total. Calls are serialized.
	Progress func(done, total int64)
}

func (o Options) newPass() *collect.Pass {
	return &collect.Pass{
		Encoding: o.Encoding, Columns: o.Columns, SongLists: o.SongLists, KeepEmpty: o.KeepEmpty,
		Artists: collect.NewArtistFilter(o.Artist),
	}
}

// Summary describes one file before deduplication and the artist filter.
type Summary struct {
	File          string // The name of a zip member follows the zip's path and a slash.
	Format        string // "" for a skipped file.
	Playlists     int
	Entries       int            // The number of songs, including repeats and local files.
	Local         int            // The number of entries that are local files.
	Skipped       map[string]int // The number of entries that are not songs, by reason.
	UnusedColumns []string       // The headers of the table columns that were not read.
	Notes         []string       // Messages for the user.
	SkipCause     error          // Why the file was skipped, or nil.
}

// Fields returns the valid keys of Options.Columns.
func Fields() []string { return tableformat.ListFieldNames() }

// Read returns the corpus in the files, directories and archives at paths. In a directory or archive, a file of an
// unsupported format is skipped with a note. A corrupt file, or input without any playlist, is an error.
func Read(ctx context.Context, paths []string, options Options) (*scrape.Corpus, error) {
	corpus, summaries, err := Inspect(ctx, paths, options)
	if err != nil || corpus.PlaylistsRead > 0 || corpus.Skipped[scrape.SkippedExcluded] > 0 {
		return corpus, err
	}
	lines := append([]string{"found no playlist in " + strings.Join(paths, ", ")}, corpus.Notes...)
	noPlaylistErr := &noPlaylistError{message: strings.Join(lines, "\n"), causes: []error{errkind.ErrInput}}
	for _, summary := range summaries {
		if summary.SkipCause != nil {
			noPlaylistErr.causes = append(noPlaylistErr.causes, summary.SkipCause)
		}
	}
	return nil, noPlaylistErr
}

// noPlaylistError wraps the reasons for which the files were skipped.
type noPlaylistError struct {
	message string
	causes  []error
}

func (e *noPlaylistError) Error() string   { return e.message }
func (e *noPlaylistError) Unwrap() []error { return e.causes }

// Inspect is [Read] with a summary of each file, and without the error for input that has no playlist.
func Inspect(ctx context.Context, paths []string, options Options) (*scrape.Corpus, []Summary, error) {
	if err := tableformat.ValidateColumns(options.Columns); err != nil {
		return nil, nil, err
	}
	var list sourceList
	defer list.close()
	if err := list.addPaths(paths); err != nil {
		return nil, nil, err
	}
	result, err := readSources(ctx, list.sources, options, options.newPass())
	if err != nil {
		return nil, nil, err
	}
	corpus := result.finish()
	if secondPass := result.planSecondPass(corpus, options); secondPass != nil {
		if err := list.checkRereadable(); err != nil {
			return nil, nil, fmt.Errorf(
				"the input credits a kept artist in several ways, so it must be read twice: %w",
				err,
			)
		}
		result, err = readSources(ctx, list.sources, options, secondPass)
		if err != nil {
			return nil, nil, err
		}
		corpus = result.finish()
	}
	return corpus, result.summaries, nil
}
