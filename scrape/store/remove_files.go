package store

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/playmine/playmine/internal/disk"
)

// ErrSymlink is the error for a directory that is not purged because it is a symbolic link.
var ErrSymlink = errors.New("is a symbolic link")

// headerSize is the number of bytes that suffice to identify a file's format.
const headerSize = 64

// CheckNoSymlink returns an error that wraps [ErrSymlink] if any element of path, which is relative to root, is a
// symbolic link. root itself may be one.
func CheckNoSymlink(root, path string) error {
	for ; path != "."; path = filepath.Dir(path) {
		info, err := os.Lstat(filepath.Join(root, path))
		if err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // A Windows junction is irregular.
			return fmt.Errorf("%s %w", filepath.Join(root, path), ErrSymlink)
		}
	}
	return nil
}

// RemoveFiles deletes the files below directory, which is relative to root, whose format name starts with
// formatPrefix and that were last modified before cutoff. A zero cutoff selects any age. It follows no symbolic link
// below root, and also deletes the subdirectories that it empties.
func RemoveFiles(root, directory, formatPrefix string, cutoff time.Time) (removedCount int, err error) {
	if err := CheckNoSymlink(root, directory); err != nil {
		return 0, err
	}
	directory = filepath.Join(root, directory)
	err = filepath.WalkDir(directory, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return ignoreNotExist(err)
		}
		info, err := entry.Info()
		if err != nil || !cutoff.IsZero() && !info.ModTime().Before(cutoff) || !isOwnFile(path, formatPrefix) {
			return ignoreNotExist(err)
		}
		if err := os.Remove(path); err != nil {
			return err
		}
		removedCount++
		for parent := filepath.Dir(path); len(parent) > len(directory); parent = filepath.Dir(parent) {
			_ = os.Remove(parent) // This fails unless parent is empty.
		}
		return nil
	})
	return removedCount, err
}

// isOwnFile reports whether playmine wrote the file at path, in a format whose name starts with formatPrefix.
// A JSON file, compressed or not, has the name in its first member. A file of the query cache starts with it.
func isOwnFile(path, formatPrefix string) bool {
	if strings.HasSuffix(path, extension+quarantineExtension) {
		return filepath.Base(filepath.Dir(path)) == quarantineDirectory
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	var content io.Reader = file
	if strings.HasSuffix(path, extension+".gz") {
		content, err = gzip.NewReader(file)
	}
	if err != nil {
		return false
	}
	header, _ := io.ReadAll(io.LimitReader(content, headerSize))
	isBinary := filepath.Ext(path) == ".cache" || disk.IsTemporaryName(filepath.Base(path))
	if isBinary && bytes.HasPrefix(header, []byte(formatPrefix)) {
		return true
	}
	compactHeader := strings.Join(strings.Fields(string(header)), "")
	return strings.HasPrefix(compactHeader, `{"format":"`+strings.ReplaceAll(formatPrefix, " ", ""))
}
