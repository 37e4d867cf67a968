// Package store persists the data fetched from one source as JSON files.
//
// Every write is atomic, so readers need no lock, and a killed writer leaves no partial file.
// docs/store.md specifies the format.
package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/playmine/playmine/internal/disk"
)

// FormatPrefix is the prefix of "format", the first member of every file in a store.
const FormatPrefix = "playmine-"

// The subdirectories of a store.
const (
	playlistsDirectory  = "playlists"
	unfinishedDirectory = "unfinished"
	searchesDirectory   = "searches"
	discoveryDirectory  = "discovery"
	tracksDirectory     = "tracks"
	albumsDirectory     = "albums"
	quarantineDirectory = "damaged"
)

var subdirectories = []string{
	playlistsDirectory, unfinishedDirectory, searchesDirectory, discoveryDirectory, tracksDirectory, albumsDirectory,
	quarantineDirectory,
}

const (
	extension           = ".json"
	quarantineExtension = ".damaged"
	maxIDLength         = 64
)

// Store is the directory of one source. The directory is created on the first write.
type Store struct {
	Folder string
	// OnCorruptFile, if not nil, is called for each file that cannot be decoded. Such a file is treated as missing.
	// It may be called concurrently.
	OnCorruptFile func(error)

	isLocked bool
}

// Lock acquires the write lock until unlock is called. While it is held, corrupt files are quarantined when read.
func (s *Store) Lock() (unlock func(), err error) {
	release, err := disk.Lock(s.Folder)
	if err != nil {
		return nil, err
	}
	s.isLocked = true
	s.removeTemporaryFiles()
	return func() {
		s.isLocked = false
		release()
	}, nil
}

// removeTemporaryFiles deletes the temporary files of a killed writer.
func (s *Store) removeTemporaryFiles() {
	disk.RemoveTemporaryFiles(s.Folder)
	for _, directory := range subdirectories {
		if CheckNoSymlink(s.Folder, directory) == nil {
			disk.RemoveTemporaryFiles(filepath.Join(s.Folder, directory))
		}
	}
}

// isValidID reports whether id is safe as a file name.
func isValidID(id string) bool {
	const allowed = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz:-"
	return id != "" && len(id) <= maxIDLength && strings.Trim(id, allowed) == ""
}

// hashKey returns a valid id for arbitrary text.
func hashKey(key string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(key))) }

// buildPath returns the path of the file for id. A colon becomes "_", because Windows forbids it in file names.
func (s *Store) buildPath(directory, id string) (string, error) {
	if !isValidID(id) {
		return "", fmt.Errorf(`invalid id %q: expected 1 to %d letters, digits, ":" or "-"`, id, maxIDLength)
	}
	return filepath.Join(s.Folder, directory, strings.ReplaceAll(id, ":", "_")+extension), nil
}

// listIDs returns the ids of the files in directory, sorted by file name.
func (s *Store) listIDs(directory string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.Folder, directory))
	var ids []string
	for _, entry := range entries {
		name, isJSON := strings.CutSuffix(entry.Name(), extension)
		if id := strings.ReplaceAll(name, "_", ":"); isJSON && isValidID(id) {
			ids = append(ids, id)
		}
	}
	return ids, ignoreNotExist(err)
}

func (s *Store) saveFile[T any](directory, id string, format disk.Format, value T) error {
	path, err := s.buildPath(directory, id)
	if err != nil {
		return err
	}
	return disk.WriteJSON(path, format, value)
}

// loadFile decodes the file for id. It returns the zero value and no error if the file is missing or corrupt.
func (s *Store) loadFile[T any](directory, id string, format disk.Format) (zero T, err error) {
	path, err := s.buildPath(directory, id)
	if err != nil {
		return zero, err
	}
	value, err := disk.ReadJSON[T](path, format)
	if err != nil {
		return zero, s.quarantineIfCorrupt(path, err)
	}
	return value, nil
}

func (s *Store) removeFile(directory, id string) error {
	path, err := s.buildPath(directory, id)
	if err != nil {
		return err
	}
	return ignoreNotExist(os.Remove(path))
}

// quarantineIfCorrupt returns readError unless it means that path is missing or corrupt. If the store is locked, it
// moves a corrupt file to quarantineDirectory.
func (s *Store) quarantineIfCorrupt(path string, readError error) error {
	if !errors.Is(readError, disk.ErrCorrupt) {
		return ignoreNotExist(readError)
	}
	if s.OnCorruptFile != nil {
		s.OnCorruptFile(readError)
	}
	if !s.isLocked {
		return nil
	}
	directory := filepath.Join(s.Folder, quarantineDirectory)
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return err
	}
	return os.Rename(path, filepath.Join(directory, filepath.Base(path)+quarantineExtension))
}

func ignoreNotExist(err error) error {
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return err
}
