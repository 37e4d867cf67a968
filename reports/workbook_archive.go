package reports

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sort"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"

	"github.com/playmine/playmine/internal/parallel"
)

// newFastZipWriter returns a zip writer with the fastest deflate level, which takes a fraction of the default's time.
func newFastZipWriter(w io.Writer) *zip.Writer {
	writer := zip.NewWriter(w)
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // The level is valid.
	writer.RegisterCompressor(zip.Deflate, func(entry io.Writer) (io.WriteCloser, error) {
		compressor.Reset(entry)
		return compressor, nil
	})
	return writer
}

// writeArchive writes the file with the rows of each table's sheet. It sorts the zip entries and the content types,
// because excelize lists both in map iteration order, which is not reproducible.
func (b *workbook) writeArchive(w io.Writer) error {
	contentTypes := b.file.ContentTypes.Defaults
	sort.Slice(contentTypes, func(i, j int) bool { return contentTypes[i].Extension < contentTypes[j].Extension })
	b.file.SetZipWriter(func(w io.Writer) excelize.ZipWriter { return newFastZipWriter(w) })
	buffer, err := b.file.WriteToBuffer()
	if err != nil {
		return err
	}
	archive, err := openArchive(buffer)
	if err != nil {
		return err
	}
	entries, errs := slices.Clone(archive.File), make([]error, len(archive.File))
	slices.SortFunc(entries, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	parallel.For(len(entries), func(i int) {
		if sheet, isTableSheet := b.sheetsByPath[entries[i].Name]; isTableSheet {
			entries[i], errs[i] = b.insertRows(archive, entries[i].Name, sheet)
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	sorted := zip.NewWriter(w)
	for _, entry := range entries {
		if err := sorted.Copy(entry); err != nil {
			return err
		}
	}
	return sorted.Close()
}

func openArchive(buffer *bytes.Buffer) (*zip.Reader, error) {
	return zip.NewReader(bytes.NewReader(buffer.Bytes()), int64(buffer.Len()))
}

// insertRows returns a compressed copy of the entry of archive at path, with the rows of sheet after its header row.
func (b *workbook) insertRows(archive *zip.Reader, path string, sheet tableSheet) (*zip.File, error) {
	const rowEndTag = "</row>"
	content, err := fs.ReadFile(archive, path)
	if err != nil {
		return nil, err
	}
	header, footer, hasHeader := bytes.Cut(content, []byte(rowEndTag))
	if !hasHeader {
		return nil, fmt.Errorf("the sheet %s has no header row", sheet.name)
	}
	var buffer bytes.Buffer
	writer := newFastZipWriter(&buffer)
	entry, err := writer.Create(path)
	if err != nil {
		return nil, err
	}
	_, headerError := fmt.Fprintf(entry, "%s%s", header, rowEndTag)
	rowError := writeSheetRows(entry, sheet, &b.styles)
	_, footerError := entry.Write(footer)
	if err := cmp.Or(headerError, rowError, footerError, writer.Close()); err != nil {
		return nil, err
	}
	completed, err := openArchive(&buffer)
	if err != nil {
		return nil, err
	}
	return completed.File[0], nil
}
