package files

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/filewalk"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/jsonformat"
)

// File is a file on disk.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
	Regular  bool // If false, as for a pipe, Size and Modified do not identify the content.
}

// List returns the files that [Read] would open, in the same order, without parsing them.
func List(paths []string) ([]File, error) {
	var files []File
	err := walkPaths(paths, func(path string, info os.FileInfo, _ bool) error {
		files = append(files, File{path, info.Size(), info.ModTime(), info.Mode().IsRegular()})
		return nil
	})
	return files, err
}

// walkPaths visits each of paths that is a file, and each file below the others in lexical order, except for system
// files and playmine's own output.
func walkPaths(paths []string, visit func(path string, info os.FileInfo, isExplicit bool) error) error {
	visitEntry := func(entry filewalk.Entry) error {
		switch {
		case isIgnoredFile(filepath.Base(entry.Path)) || isPlaymineOutput(entry):
			return filepath.SkipDir
		case entry.Err != nil || entry.IsDirectory():
			return entry.Err
		}
		return visit(entry.Path, entry.Info, false)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			err = textfile.NewReadError(path, err)
		case info.IsDir():
			err = filewalk.Walk(path, visitEntry)
		default:
			err = visit(path, info, true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// indexFileNames are the tables that a run writes beside the artists' report directories.
var indexFileNames = []string{"artists.csv", "artists.xlsx", "artist_summary.csv", "artist_overlap.csv", "songs.csv"}

// isPlaymineOutput reports whether entry is a report directory, a table of the reports' index, or the demo's store.
func isPlaymineOutput(entry filewalk.Entry) bool {
	name := filepath.Base(entry.Path)
	if entry.IsDirectory() {
		if len(entry.Parents) > 0 && name == demo.Service {
			if _, err := os.Stat(filepath.Join(entry.Path, "memory.json")); err == nil {
				return true
			}
		}
		return isReportDirectory(entry.Path)
	}
	if !slices.Contains(indexFileNames, name) {
		return false
	}
	directory := filepath.Dir(entry.Path)
	siblings, _ := os.ReadDir(directory) // The walk has already read it.
	return slices.ContainsFunc(siblings, func(sibling os.DirEntry) bool {
		return sibling.IsDir() && isReportDirectory(filepath.Join(directory, sibling.Name()))
	})
}

func isReportDirectory(path string) bool {
	// If the manifest exists but is unreadable, parsing it fails later.
	manifest, _ := os.ReadFile(filepath.Join(path, "run.json"))
	return bytes.Contains(manifest, []byte(`"`+jsonformat.PlaymineFormatPrefix))
}

// isIgnoredFile reports whether name is that of a hidden, temporary, quarantined or system file. A playlist file may
// start with a dot, as "...ready_for_it.csv" does.
func isIgnoredFile(name string) bool {
	extension := collect.GetExtension(name)
	isHidden := strings.HasPrefix(name, ".") && !slices.Contains([]string{".csv", ".m3u", ".m3u8"}, extension)
	return isHidden || extension == ".damaged" || disk.IsTemporaryName(name) || isParquetMetadataFile(name) ||
		strings.HasPrefix(name, "._") || strings.HasPrefix(name, "~$") ||
		slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, name)
}
