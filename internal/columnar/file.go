// Package columnar reads the flat columns of a Parquet file page by page, and formats their values as text. Malformed
// or oversized input yields an error, never a panic. It also writes such files from dictionary indexes.
package columnar

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"

	"github.com/playmine/playmine/internal/errkind"
)

// Magic is the first and the last four bytes of a Parquet file.
const Magic = "PAR1"

// File is an open Parquet file. Its methods are safe for concurrent use.
type File struct {
	name string
	file *parquet.File

	decompressedBytes atomic.Int64 // The total size of the pages that checkPageSize has seen.
}

// Open reads the metadata of the Parquet file in data. name is used in errors.
func Open(data io.ReaderAt, size int64, name string) (_ *File, err error) {
	f := &File{name: name}
	defer f.recoverPanic(&err)
	if err := f.checkTrailer(data, size); err != nil {
		return nil, err
	}
	f.file, err = parquet.OpenFile(data, size,
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, f.newCorruptError(err)
	}
	var rowCount int64
	for _, group := range f.file.RowGroups() {
		if group.NumRows() < 0 {
			return nil, f.newCorruptError(fmt.Errorf("a row group has %d rows", group.NumRows()))
		}
		if group.NumRows() > max(freeRows, size*maxRowsPerByte)-rowCount {
			return nil, errkind.NewInputError(
				"%s exceeds the limit of %d rows per byte of file size: rewrite it without repeated rows",
				name, maxRowsPerByte)
		}
		rowCount += group.NumRows()
	}
	if rowCount != f.file.NumRows() {
		return nil, f.newCorruptError(fmt.Errorf("it has %d rows, expected %d", rowCount, f.file.NumRows()))
	}
	if rowCount > 0 && len(f.file.Root().Columns()) == 0 {
		return nil, f.newCorruptError(errors.New("it has rows but no column"))
	}
	return f, nil
}

// checkTrailer validates the last eight bytes of the file: the metadata size and the magic number.
func (f *File) checkTrailer(data io.ReaderAt, size int64) error {
	var trailer [8]byte
	count, _ := data.ReadAt(trailer[:], max(size-int64(len(trailer)), 0)) // A short read is reported below.
	if count < len(trailer) || string(trailer[4:]) != Magic {
		return f.newCorruptError(errors.New("it has no Parquet footer, so it is probably truncated"))
	}
	metadataSize := int64(binary.LittleEndian.Uint32(trailer[:]))
	if metadataSize > maxMetadataBytes && metadataSize < size {
		return errkind.NewInputError(
			"%s has %d MiB of metadata, which exceeds the limit of %d MiB: rewrite it with larger row groups",
			f.name, metadataSize>>20, maxMetadataBytes>>20)
	}
	return nil
}

// ColumnNames returns the names of the top-level columns, nested ones included.
func (f *File) ColumnNames() []string {
	var names []string
	for _, column := range f.file.Root().Columns() {
		names = append(names, column.Name())
	}
	return names
}

// isFlatColumn reports whether a top-level column has one value per row, unlike a list, map or struct.
func isFlatColumn(column *parquet.Column) bool { return column.Leaf() && !column.Repeated() }

// RowCount returns the number of rows.
func (f *File) RowCount() int64 { return f.file.NumRows() }

func (f *File) getRowGroupCount() int { return len(f.file.Metadata().RowGroups) }

func (f *File) newCorruptError(cause error) error {
	return errkind.NewInputError("%s is a corrupt Parquet file (%.300s): write or download it again", f.name, cause)
}

// recoverPanic, when deferred, converts a panic of the Parquet library on malformed input into *err.
func (f *File) recoverPanic(err *error) {
	if cause := recover(); cause != nil {
		*err = f.newCorruptError(fmt.Errorf("%v", cause))
	}
}
