package files

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/playmine/playmine/internal/columnar"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/internal/textfile"
)

// The limits on nested zips, which are held in memory.
const (
	maxZipDepth       = 3
	maxNestedZipBytes = 512 << 20
)

// source is a file on disk or a member of a zip.
type source struct {
	name         string
	size         int64 // In bytes on disk; 0 for a pipe.
	isExplicit   bool  // See collect.File.
	isPipe       bool
	open         func() (io.ReadCloser, error)
	parquetParts []columnar.Part // Replaces open for a Parquet dataset.
}

func newFileSource(path string) source {
	return source{name: path, open: func() (io.ReadCloser, error) { return textfile.Open(path) }}
}

func isZip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// sourceList lists the sources of the input, and keeps their zips open.
type sourceList struct {
	sources        []source
	openZips       []*os.File
	nestedZipBytes uint64
}

func (l *sourceList) close() {
	for _, file := range l.openZips {
		_ = file.Close() // The file was only read.
	}
}

// checkRereadable returns an input error if a source cannot be read a second time.
func (l *sourceList) checkRereadable() error {
	if index := slices.IndexFunc(l.sources, func(input source) bool { return input.isPipe }); index >= 0 {
		return errkind.NewInputError("%s is a pipe: save it as a file first", l.sources[index].name)
	}
	return nil
}

func (l *sourceList) addPaths(paths []string) error {
	for _, path := range paths {
		start := len(l.sources)
		if err := walkPaths([]string{path}, l.addFile); err != nil {
			return err
		}
		l.sources = append(l.sources[:start], groupParquetParts(l.sources[start:])...)
	}
	return nil
}

func (l *sourceList) addFile(path string, info os.FileInfo, isExplicit bool) error {
	if !isZip(path) {
		input := newFileSource(path)
		input.size, input.isExplicit, input.isPipe = info.Size(), isExplicit, !info.Mode().IsRegular()
		l.sources = append(l.sources, input)
		return nil
	}
	file, err := textfile.Open(path)
	if err != nil {
		return err
	}
	l.openZips = append(l.openZips, file)
	return l.addZip(path, io.NewSectionReader(file, 0, info.Size()), info.Size(), 1)
}

// addZip adds the members of a zip. diskBytes is its compressed size within the outermost zip.
func (l *sourceList) addZip(name string, data *io.SectionReader, diskBytes int64, depth int) error {
	archive, err := zip.NewReader(data, data.Size())
	if archive == nil { // An error with a reader is an insecure path, which is harmless since nothing is extracted.
		return textfile.NewCorruptFileError(name, err)
	}
	var decompressedBytes int64
	for _, member := range archive.File {
		decompressedBytes += int64(min(member.UncompressedSize64, 1<<50)) // The cap prevents overflow.
		if err := tabular.CheckDecompressedSize(name, diskBytes, decompressedBytes); err != nil {
			return err
		}
	}
	slices.SortStableFunc(archive.File, func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) })
	for _, member := range archive.File {
		memberPath := strings.TrimPrefix(strings.ReplaceAll(strings.ToValidUTF8(member.Name, "?"), `\`, "/"), "./")
		if member.FileInfo().IsDir() || slices.ContainsFunc(strings.Split(memberPath, "/"), isIgnoredFile) {
			continue
		}
		input := source{
			name: name + "/" + memberPath,
			size: int64(min(member.CompressedSize64, uint64(diskBytes))),
			open: member.Open,
		}
		const encryptedFlag = 1
		switch {
		case member.Flags&encryptedFlag != 0:
			return errkind.NewInputError("%s has a password: extract it first", input.name)
		case isZip(memberPath):
			if err := l.addNestedZip(input, member.UncompressedSize64, depth+1); err != nil {
				return err
			}
		default:
			l.sources = append(l.sources, input)
		}
	}
	return nil
}

func (l *sourceList) addNestedZip(input source, sizeBytes uint64, depth int) error {
	l.nestedZipBytes += sizeBytes
	if depth > maxZipDepth || l.nestedZipBytes > maxNestedZipBytes {
		return errkind.NewInputError(
			"%s exceeds the limit for nested zips, %d levels and %d MiB in total: extract the outer zip first",
			input.name, maxZipDepth, maxNestedZipBytes>>20)
	}
	content, err := input.open()
	if err != nil {
		return textfile.NewCorruptFileError(input.name, err)
	}
	defer content.Close() //nolint:errcheck // The member is only read.
	data, err := io.ReadAll(content)
	if err != nil {
		return textfile.NewCorruptFileError(input.name, err)
	}
	return l.addZip(input.name, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), input.size, depth)
}
