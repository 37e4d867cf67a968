package columnar

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/playmine/playmine/internal/errkind"
)

// Null is the value index of a row without a value.
const Null = -1

// Column reads one column of a row group in ascending row order. It decodes only the pages whose rows are requested.
//
// Each row of the current page has a value index, which refers to the current value table: the row group's dictionary
// or, in a page without one, the page's own values. A caller can cache results by value index until TableVersion
// changes. A Column is not safe for concurrent use.
type Column struct {
	decoder    pageDecoder
	formatText valueFormatter // nil for a string column.
	textBuffer []byte

	rowCount           int64
	pageStart, pageEnd int64
	// constantIndexes is set if all rows have one value, and no page is read. It repeats that value's index.
	constantIndexes []int32
}

// These return the elements of Column.constantIndexes, which are never modified.
var (
	getNullIndexes = sync.OnceValue(func() []int32 { return slices.Repeat([]int32{Null}, 1<<14) })
	getZeroIndexes = sync.OnceValue(func() []int32 { return make([]int32, 1<<14) })
)

// openChunk positions c before the first row of the flat column node in a row group of file. scratch is a buffer that
// the columns of one goroutine share.
func (c *Column) openChunk(file *File, node *parquet.Column, rowGroup int, scratch *[]byte) error {
	group := &file.file.Metadata().RowGroups[rowGroup]
	metadata := &group.Columns[node.Index()].MetaData
	c.openConstant(file, node.Name(), "", group.NumRows)
	statistics := &metadata.Statistics
	if statistics.NullCount == group.NumRows && len(statistics.Max)+len(statistics.MaxValue) == 0 {
		return nil
	}
	offset := cmp.Or(metadata.DictionaryPageOffset, metadata.DataPageOffset)
	if offset < 0 || metadata.TotalCompressedSize < 0 || metadata.TotalCompressedSize > file.file.Size()-offset {
		return file.newCorruptError(fmt.Errorf("column %q extends past the end of the file", node.Name()))
	}
	d := &c.decoder
	d.chunk = chunkReader{file, node.Name(), metadata.Codec, offset, offset + metadata.TotalCompressedSize, scratch}
	d.isOptional, d.isBoolean = node.Optional(), node.Type().Kind() == parquet.Boolean
	d.dictionaryPage, d.isDictionaryDecoded = storedPage{}, false
	d.dictionary.valueSize, d.ownValues.valueSize = getValueSize(node.Type()), getValueSize(node.Type())
	c.formatText, c.constantIndexes = newValueFormatter(node.Type()), nil
	return nil
}

// openConstant makes c a column of rowCount rows with the value text, or null if that is "".
func (c *Column) openConstant(file *File, name, text string, rowCount int64) {
	c.formatText, c.rowCount, c.pageStart, c.pageEnd, c.constantIndexes = nil, rowCount, 0, 0, getNullIndexes()
	if text != "" {
		c.constantIndexes = getZeroIndexes()
	}
	c.decoder.chunk = chunkReader{file: file, columnName: name}
	c.decoder.setTable(newTextTable(text))
}

// ReadIndexes advances to the page of row, and returns the value indexes from row to the end of that page. They are
// read-only, and valid until the column advances to another page. row must not precede the current page.
func (c *Column) ReadIndexes(row int64) ([]int32, error) {
	if row >= c.pageEnd {
		if err := c.advancePage(row); err != nil {
			return nil, err
		}
	}
	return c.decoder.indexes[row-c.pageStart:], nil
}

func (c *Column) advancePage(row int64) error {
	d := &c.decoder
	if c.constantIndexes != nil {
		c.pageStart, c.pageEnd = row, min(row+int64(len(c.constantIndexes)), c.rowCount)
		d.indexes, d.isConstant = c.constantIndexes[:c.pageEnd-row], true
		return nil
	}
	page, err := c.findPage(row)
	if err == nil {
		err = d.decodePage(&page)
	}
	if err != nil && !errors.Is(err, errkind.ErrInput) {
		return d.chunk.file.newCorruptError(fmt.Errorf("column %q: %w", d.chunk.columnName, err))
	}
	return err
}

// findPage reads page headers up to that of the data page of row.
func (c *Column) findPage(row int64) (page storedPage, err error) {
	for row >= c.pageEnd {
		page, err = c.decoder.chunk.readHeader()
		switch {
		case err != nil:
			return page, err
		case page.header.Type != format.DictionaryPage:
			c.pageStart, c.pageEnd = c.pageEnd, c.pageEnd+int64(page.getValueCount())
		case c.decoder.dictionaryPage.offset != 0:
			return page, errors.New("it has two dictionaries")
		default:
			c.decoder.dictionaryPage = page
		}
	}
	if c.pageEnd > c.rowCount {
		return page, errors.New("it has more values than its row group has rows")
	}
	return page, nil
}

// readText advances to the page of row, and returns the row's value as [Column.Text] does, after CheckText.
func (c *Column) readText(row int64) ([]byte, error) {
	indexes, err := c.ReadIndexes(row)
	if err != nil || indexes[0] == Null {
		return nil, err
	}
	text := c.Text(indexes[0])
	if !c.IsString() {
		return text, nil
	}
	return text, c.CheckText(text)
}

// TableVersion identifies the current value table. It is positive, and no other table of c has had it.
func (c *Column) TableVersion() int { return c.decoder.tableVersion }

// ValueCount returns the size of the current value table.
func (c *Column) ValueCount() int { return c.decoder.table.count }

// Text returns a value of the current table as text, or nil for [Null]. It is valid until the column advances to
// another page or, unless IsString is set, until the next call.
func (c *Column) Text(index int32) []byte {
	if index == Null {
		return nil
	}
	value := c.decoder.table.getValue(index)
	if c.formatText == nil {
		return value
	}
	c.textBuffer = c.formatText(c.textBuffer[:0], value)
	return c.textBuffer
}

// CheckText returns an error if a result of Text is too long, is not UTF-8 or contains NUL.
func (c *Column) CheckText(text []byte) error {
	chunk := &c.decoder.chunk
	if len(text) > maxValueBytes {
		return errkind.NewInputError("%s: column %q has a value that exceeds the limit of %d MiB: shorten it",
			chunk.file.name, chunk.columnName, maxValueBytes>>20)
	}
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return errkind.NewInputError(
			"%s: column %q has the value %.40q, expected UTF-8 text: convert the column, or download the file again",
			chunk.file.name, chunk.columnName, text)
	}
	return nil
}

// MarkChanges sets isChanged[i] if the value of row+i differs from that of the previous row, for each i from 1 on.
// All those rows must be in the current page.
func (c *Column) MarkChanges(row int64, isChanged []bool) {
	d := &c.decoder
	if d.isConstant {
		return
	}
	indexes := d.indexes[row-c.pageStart:][:len(isChanged)]
	previous := indexes[0]
	for i, index := range indexes {
		if index == previous {
			continue
		}
		if d.table != &d.ownValues || index == Null || previous == Null ||
			!bytes.Equal(d.table.getValue(index), d.table.getValue(previous)) {
			isChanged[i] = true
		}
		previous = index
	}
}

// IsPageNull reports whether all rows of the current page are known to be null.
func (c *Column) IsPageNull() bool { return c.decoder.isConstant && c.decoder.indexes[0] == Null }

// IsString reports whether the column's values are stored as text.
func (c *Column) IsString() bool { return c.formatText == nil }
