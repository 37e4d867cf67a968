package columnar

import (
	"bytes"
	"errors"
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/filewalk"
	"github.com/playmine/playmine/internal/textfile"
)

// maxBufferedBytes limits a file without random access, such as a zip member or a pipe, which is read into memory.
const maxBufferedBytes = 512 << 20

// Part is one file of a table.
type Part struct {
	Name string // The path. Its trailing directories of the form key=value are Hive partitions.
	Open func() (io.ReadCloser, error)
}

// HasExtension reports whether name ends in an extension of Parquet files.
func HasExtension(name string) bool {
	return slices.Contains([]string{".parquet", ".parq", ".pq"}, strings.ToLower(filepath.Ext(name)))
}

// ListParts returns the file at root if it has a Parquet extension or, if root is a directory, the Parquet files in it
// and in its Hive partitions.
func ListParts(root string) (parts []Part, err error) {
	addPart := func(filePath string) {
		if HasExtension(filePath) {
			parts = append(parts, Part{filePath, func() (io.ReadCloser, error) { return textfile.Open(filePath) }})
		}
	}
	if info, _ := os.Stat(root); info == nil || !info.IsDir() {
		addPart(root) // Opening it reports a missing file.
		return parts, nil
	}
	err = filewalk.Walk(root, func(entry filewalk.Entry) error {
		name := filepath.Base(entry.Path)
		switch {
		case strings.HasPrefix(name, ".") || entry.IsDirectory() && !strings.Contains(name, "="):
			return filepath.SkipDir
		case entry.IsDirectory():
			return entry.Err
		}
		addPart(entry.Path)
		return nil
	})
	return parts, err
}

// GetTableDirectory returns the directory of the file at filePath, without the Hive partitions.
func GetTableDirectory(filePath string) string {
	directory, _, _ := splitPartitions(filePath)
	return directory
}

// splitPartitions parses the trailing directories of filePath that have the form key=value.
func splitPartitions(filePath string) (directory string, keys, values []string) {
	for directory = path.Dir(filepath.ToSlash(filePath)); ; directory = path.Dir(directory) {
		key, value, isPartition := strings.Cut(path.Base(directory), "=")
		if !isPartition {
			return directory, keys, values
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		keys, values = append(keys, key), append(values, value)
	}
}

// openFile opens the part. The caller must close the result.
func (p Part) openFile() (*openPart, error) {
	content, err := p.Open()
	if err != nil {
		return nil, err
	}
	data, size, err := getRandomAccess(content, p.Name)
	var file *File
	if err == nil {
		file, err = Open(data, size, p.Name)
	}
	if err != nil {
		_ = content.Close() // It was only read.
		return nil, err
	}
	_, isBuffered := data.(*bytes.Reader)
	return &openPart{file: file, closer: content, isBuffered: isBuffered}, nil
}

// getRandomAccess returns content itself if it is a regular file, and otherwise a copy of it in memory.
func getRandomAccess(content io.Reader, name string) (data io.ReaderAt, size int64, err error) {
	if file, isFile := content.(*os.File); isFile {
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() {
			return file, info.Size(), nil
		}
	}
	buffered, err := io.ReadAll(io.LimitReader(content, maxBufferedBytes+1))
	switch {
	case errors.Is(err, errkind.ErrInput):
		return nil, 0, err
	case err != nil:
		return nil, 0, (&File{name: name}).newCorruptError(err)
	case len(buffered) > maxBufferedBytes:
		return nil, 0, errkind.NewInputError(
			"%s exceeds the limit of %d MiB for a Parquet file in an archive or a pipe: save it as a .parquet file",
			name, maxBufferedBytes>>20)
	}
	return bytes.NewReader(buffered), int64(len(buffered)), nil
}
