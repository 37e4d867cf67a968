package tabular

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"time"

	"github.com/klauspost/compress/zip"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/internal/xlsx"
)

// Limits on a workbook, which is held in memory in compressed form.
const (
	maxWorkbookBytes             = 256 << 20
	maxWorkbookDecompressedBytes = 2 << 30
	maxWorkbookRatio             = 100     // Sheets compress about 10 to 1.
	freeWorkbookBytes            = 8 << 20 // maxWorkbookRatio applies above this decompressed size.
	maxCells                     = 100_000_000
)

// openWorkbook returns the rows of the first sheet that has the header.
func openWorkbook(r io.Reader, name string, o Options) (*Rows, error) {
	archive, err := loadWorkbookArchive(r, name)
	if err != nil {
		return nil, err
	}
	book, err := xlsx.Open(archive)
	if err != nil {
		return nil, textfile.NewCorruptFileError(name, err)
	}
	w := &workbook{book: book, unreadSheets: book.Sheets, options: o, headerError: &HeaderError{Name: name}}
	rows := &Rows{name: name, source: w}
	found, err := rows.NextSheet()
	if found {
		return rows, nil
	}
	_ = w.Close() // The error below takes precedence.
	return nil, cmp.Or(err, error(w.headerError))
}

// NextSheet advances to the next sheet that has the header, and reports whether there is one.
func (r *Rows) NextSheet() (found bool, err error) {
	if source, isParquet := r.source.(*parquetSource); isParquet {
		return source.advanceTable(r)
	}
	w, isWorkbook := r.source.(*workbook)
	for isWorkbook && len(w.unreadSheets) > 0 {
		sheetName := w.unreadSheets[0].Name
		if err := w.openNextSheet(); err != nil {
			return false, textfile.NewCorruptFileError(r.name, err)
		}
		rows, err := findHeader(w, w.options, w.headerError)
		if rows != nil {
			*r = *rows
			r.Sheet = sheetName
			if w.book.Uses1904Epoch {
				r.Epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
			}
			return true, nil
		}
		if errors.Is(err, io.EOF) {
			err = w.Close() // It detects a sheet whose header is corrupt.
		}
		if err != nil {
			return false, textfile.NewCorruptFileError(r.name, err)
		}
	}
	return false, nil
}

// loadWorkbookArchive reads r into memory as a zip archive, and checks the size limits.
func loadWorkbookArchive(r io.Reader, name string) (*zip.Reader, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxWorkbookBytes+1))
	if err != nil {
		return nil, textfile.NewCorruptFileError(name, err)
	}
	if len(data) > maxWorkbookBytes {
		return nil, newWorkbookLimitError(name, maxWorkbookBytes>>20, "MiB")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, textfile.NewCorruptFileError(name, err)
	}
	var decompressedBytes uint64
	for _, part := range archive.File {
		decompressedBytes += min(part.UncompressedSize64, maxWorkbookDecompressedBytes+1)
	}
	if decompressedBytes > maxWorkbookDecompressedBytes {
		return nil, newWorkbookLimitError(name, maxWorkbookDecompressedBytes>>30, "GiB decompressed")
	}
	if decompressedBytes > freeWorkbookBytes && decompressedBytes/maxWorkbookRatio > uint64(len(data)) {
		return nil, newWorkbookLimitError(name, maxWorkbookRatio, "times its size when decompressed")
	}
	return archive, nil
}

func newWorkbookLimitError(name string, limit int, unit string) error {
	return errkind.NewInputError("%s exceeds the limit of %d %s for a workbook: save it as CSV", name, limit, unit)
}

// workbook is a source that yields the rows of one sheet after another.
type workbook struct {
	book         *xlsx.Workbook
	unreadSheets []xlsx.Sheet
	options      Options
	headerError  *HeaderError

	sheet     *xlsx.SheetReader
	cellCount int
}

func (w *workbook) openNextSheet() (err error) {
	if err := w.Close(); err != nil {
		return err
	}
	w.sheet, err = w.book.OpenSheet(w.unreadSheets[0])
	w.unreadSheets = w.unreadSheets[1:]
	return err
}

func (w *workbook) next() ([]string, int, error) {
	cells, rowNumber, err := w.sheet.ReadRow()
	w.cellCount += len(cells)
	if w.cellCount > maxCells {
		err = newWorkbookLimitError(w.headerError.Name, maxCells, "cells")
	}
	return cells, rowNumber, err
}

// Close closes the current sheet, if there is one.
func (w *workbook) Close() error {
	sheet := w.sheet
	w.sheet = nil
	if sheet == nil {
		return nil
	}
	return sheet.Close()
}
