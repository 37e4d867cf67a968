package columnar

import (
	"bytes"
	"errors"

	"github.com/parquet-go/parquet-go/format"
)

// pageDecoder decodes the data pages of one column into value indexes. It reuses its buffers.
type pageDecoder struct {
	chunk                 chunkReader
	isOptional, isBoolean bool

	indexes      []int32 // By row of the latest page. Each is Null or within table.
	isConstant   bool    // All of indexes are equal. It may be unset even so.
	table        *valueTable
	tableVersion int // Incremented when table or its content changes.

	dictionaryPage        storedPage // Its offset is 0 if there is none.
	isDictionaryDecoded   bool
	dictionary, ownValues valueTable
	dictionaryBody, body  []byte
	indexBuffer, levels   []int32
}

// decodePage sets the indexes and the table to those of page.
func (d *pageDecoder) decodePage(page *storedPage) (err error) {
	d.body, err = d.chunk.readBody(page, d.body)
	if err != nil {
		return err
	}
	encoding, levels, values := page.header.DataPageHeader.V.Encoding, []byte(nil), d.body
	if v2 := &page.header.DataPageHeaderV2.V; page.header.Type == format.DataPageV2 {
		values = values[v2.RepetitionLevelsByteLength:]
		levelSize := v2.DefinitionLevelsByteLength
		encoding, levels, values = v2.Encoding, values[:levelSize], values[levelSize:]
	} else if d.isOptional {
		levels, values, err = cutLengthPrefixed(values)
		if err != nil {
			return err
		}
	}
	rowCount := page.getValueCount()
	presentCount, err := d.decodeLevels(levels, rowCount)
	if err != nil {
		return err
	}
	d.indexBuffer = resizeBuffer(d.indexBuffer, rowCount)
	d.indexes, d.isConstant = d.indexBuffer, presentCount == 0
	if presentCount == 0 {
		fillSlice(d.indexes, Null)
		return nil
	}
	if err := d.decodeValues(encoding, values, d.indexes[:presentCount]); err != nil {
		return err
	}
	for row := rowCount - 1; row >= presentCount; row-- { // Move the indexes back to their rows.
		index := int32(Null)
		if d.levels[row] != 0 {
			presentCount--
			index = d.indexes[presentCount]
		}
		d.indexes[row] = index
	}
	return nil
}

// decodeLevels returns the number of rows that are not null. Unless that is rowCount, it sets d.levels.
func (d *pageDecoder) decodeLevels(levels []byte, rowCount int) (presentCount int, err error) {
	if !d.isOptional || isRepetitionOf(levels, 1, rowCount) {
		return rowCount, nil
	}
	if isRepetitionOf(levels, 0, rowCount) {
		return 0, nil
	}
	d.levels = resizeBuffer(d.levels, rowCount)
	err = decodeHybrid(d.levels, levels, 1)
	for _, level := range d.levels {
		if level != 0 {
			presentCount++
		}
	}
	return presentCount, err
}

// decodeValues fills indexes, which has an element for each value in src, and sets the table that they refer to.
func (d *pageDecoder) decodeValues(encoding format.Encoding, src []byte, indexes []int32) (err error) {
	switch {
	//nolint:staticcheck // PlainDictionary is deprecated for writers, but version 1 files use it.
	case encoding == format.RLEDictionary || encoding == format.PlainDictionary:
		if len(src) == 0 {
			return errShortPage
		}
		err = errors.Join(d.decodeDictionary(), decodeHybrid(indexes, src[1:], int(src[0])))
	case d.isBoolean:
		d.setTable(booleanTable)
		err = decodeBooleans(indexes, encoding, src)
		d.isConstant = encoding == format.Plain && len(indexes) == len(d.indexes) &&
			bytes.Count(src, []byte{0}) == len(src)
	default:
		for i := range indexes {
			indexes[i] = int32(i)
		}
		d.table, d.tableVersion = &d.ownValues, d.tableVersion+1
		return d.ownValues.decode(encoding, src, len(indexes), d.checkExpansion)
	}
	if err == nil && !areAllBelow(indexes, d.table.count) {
		return errors.New("a page refers to a value that its dictionary lacks")
	}
	return err
}

// areAllBelow reports whether each of indexes is in [0, limit). It has no branch per element.
func areAllBelow(indexes []int32, limit int) bool {
	last, signs := int32(limit-1), int32(0)
	for ; len(indexes) >= 4; indexes = indexes[4:] {
		a, b, c, d := indexes[0], indexes[1], indexes[2], indexes[3]
		signs |= a | b | c | d | (last - a) | (last - b) | (last - c) | (last - d)
	}
	for _, index := range indexes {
		signs |= index | (last - index)
	}
	return signs >= 0
}

func decodeBooleans(dst []int32, encoding format.Encoding, src []byte) error {
	if encoding == format.Plain {
		return unpackBits(dst, src, 1)
	}
	runs, _, err := cutLengthPrefixed(src)
	if err != nil {
		return err
	}
	return decodeHybrid(dst, runs, 1)
}

// decodeDictionary makes the dictionary the current table.
func (d *pageDecoder) decodeDictionary() (err error) {
	d.setTable(&d.dictionary)
	if d.isDictionaryDecoded {
		return nil
	}
	if d.dictionaryPage.offset == 0 {
		return errors.New("its dictionary is missing")
	}
	d.dictionaryBody, err = d.chunk.readBody(&d.dictionaryPage, d.dictionaryBody)
	if err != nil {
		return err
	}
	d.isDictionaryDecoded = true
	count, values := d.dictionaryPage.getValueCount(), d.dictionaryBody
	if d.isBoolean && len(values) > 0 { // Its at most two values are packed into one byte.
		values = []byte{values[0] & 1, values[0] >> 1 & 1}
	}
	return d.dictionary.decode(format.Plain, values, count, nil)
}

func (d *pageDecoder) setTable(table *valueTable) {
	if table != d.table {
		d.table, d.tableVersion = table, d.tableVersion+1
	}
}

func (d *pageDecoder) checkExpansion(size int64) error {
	return d.chunk.file.checkPageSize(d.chunk.columnName, size, 0)
}
