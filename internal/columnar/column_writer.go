package columnar

import (
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/bitpack"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// ColumnWriter buffers one column of a row group. Different columns can be used concurrently.
type ColumnWriter struct {
	name         string
	physicalType format.Type

	dictionary                dictionaryBuilder
	dictionaryPage, dataPages []byte // With their headers.
	rowCount, nullCount       int64
	uncompressedSize          int64

	levels, body, encoded []byte // Reused buffers.
	presentIndexes        []int32
	staged                []stagedValue
}

// InternTexts sets indexes[i] to the index of getText(i) in the current row group, or to Null for "". It is fastest for
// about a thousand values at a time.
func (c *ColumnWriter) InternTexts(indexes []int32, getText func(i int) string) {
	staged, encoded := c.staged[:0], c.encoded[:0]
	for i := range indexes {
		indexes[i] = Null
		if text, start := getText(i), len(encoded); text != "" {
			encoded = append(binary.LittleEndian.AppendUint32(encoded, uint32(len(text))), text...)
			staged = append(staged, newStagedValue(i, encoded, start))
		}
	}
	c.staged, c.encoded = staged, encoded
	c.dictionary.internValues(indexes, staged, encoded)
}

// InternNumbers is InternTexts for a column of int64, double or boolean. getBits returns the bits of a value.
func (c *ColumnWriter) InternNumbers(indexes []int32, getBits func(i int) (bits uint64, isKnown bool)) {
	staged, encoded := c.staged[:0], c.encoded[:0]
	for i := range indexes {
		switch bits, isKnown := getBits(i); {
		case !isKnown:
			indexes[i] = Null
		case c.physicalType == format.Boolean: // Few implementations read a dictionary of booleans.
			indexes[i] = int32(bits)
		default:
			encoded = binary.LittleEndian.AppendUint64(encoded, bits)
			staged = append(staged, newStagedValue(i, encoded, len(encoded)-8))
		}
	}
	c.staged, c.encoded = staged, encoded
	c.dictionary.internValues(indexes, staged, encoded)
}

// AppendPage appends a row for each of keys. Its value is indexesByKey[key], a result of InternTexts or InternNumbers.
func (c *ColumnWriter) AppendPage(keys, indexesByKey []int32) {
	present := c.presentIndexes[:0]
	if slices.ContainsFunc(indexesByKey, func(index int32) bool { return index != Null }) {
		for _, key := range keys {
			if indexesByKey[key] != Null {
				present = append(present, indexesByKey[key])
			}
		}
	}
	c.presentIndexes = present
	nullCount := int64(len(keys) - len(present))
	c.rowCount, c.nullCount = c.rowCount+int64(len(keys)), c.nullCount+nullCount

	c.encodeLevels(keys, indexesByKey, len(present))
	c.body = append(binary.LittleEndian.AppendUint32(c.body[:0], uint32(len(c.encoded))), c.encoded...)
	encoding := format.RLEDictionary
	if c.physicalType == format.Boolean || len(present) == 0 {
		encoding, c.encoded = format.Plain, resizeBuffer(c.encoded, (len(present)+7)/8)
		clear(c.encoded)
		bitpack.Pack(c.encoded, present, 1)
	} else {
		c.encoded, _ = parquet.RLEDictionary.EncodeInt32(c.encoded, present) // It fails only for invalid bit widths.
	}
	c.body = append(c.body, c.encoded...)
	c.dataPages = c.appendPage(c.dataPages, c.body, format.PageHeader{
		Type: format.DataPage,
		DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(len(keys)), Encoding: encoding, Statistics: format.Statistics{NullCount: nullCount},
			DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		}),
	})
}

// encodeLevels sets c.encoded to the definition levels of a page in which presentCount rows are not null.
func (c *ColumnWriter) encodeLevels(keys, indexesByKey []int32, presentCount int) {
	if presentCount == 0 || presentCount == len(keys) { // One run.
		c.encoded = append(binary.AppendUvarint(c.encoded[:0], uint64(len(keys))<<1), byte(min(presentCount, 1)))
		return
	}
	c.levels = resizeBuffer(c.levels, len(keys))
	for row, key := range keys {
		c.levels[row] = byte(min(indexesByKey[key]-Null, 1))
	}
	c.encoded, _ = (&rle.Encoding{BitWidth: 1}).EncodeLevels(c.encoded, c.levels) // The bit width is valid.
}

// appendPage appends header, completed with the sizes and the checksum, and the compressed body to dst.
func (c *ColumnWriter) appendPage(dst, body []byte, header format.PageHeader) []byte {
	c.encoded = s2.EncodeSnappy(resizeBuffer(c.encoded, s2.MaxEncodedLen(len(body))), body)
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(body)), int32(len(c.encoded))
	header.CRC = int32(crc32.ChecksumIEEE(c.encoded))
	encodedHeader, _ := thrift.Marshal(new(thrift.CompactProtocol), &header) // It fails only for an invalid Go type.
	c.uncompressedSize += int64(len(encodedHeader) + len(body))
	return append(append(dst, encodedHeader...), c.encoded...)
}

// encodeDictionary sets dictionaryPage, unless the dictionary is empty.
func (c *ColumnWriter) encodeDictionary() {
	if c.dictionary.index.Len() == 0 {
		return
	}
	c.dictionaryPage = c.appendPage(c.dictionaryPage, c.dictionary.data, format.PageHeader{
		Type: format.DictionaryPage,
		DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{
			NumValues: int32(c.dictionary.index.Len()), Encoding: format.Plain,
		}),
	})
}

// describeChunk returns the metadata of the buffered pages, which are to be written at offset.
func (c *ColumnWriter) describeChunk(offset int64) format.ColumnMetaData {
	chunk := format.ColumnMetaData{
		Type: c.physicalType, Encoding: []format.Encoding{format.Plain, format.RLE}, PathInSchema: []string{c.name},
		Codec: format.Snappy, NumValues: c.rowCount, Statistics: format.Statistics{NullCount: c.nullCount},
		TotalUncompressedSize: c.uncompressedSize, TotalCompressedSize: int64(len(c.dictionaryPage) + len(c.dataPages)),
		DataPageOffset: offset + int64(len(c.dictionaryPage)),
	}
	if len(c.dictionaryPage) > 0 {
		chunk.Encoding, chunk.DictionaryPageOffset = append(chunk.Encoding, format.RLEDictionary), offset
	}
	return chunk
}

func (c *ColumnWriter) reset() {
	c.dictionary.reset()
	c.dictionaryPage, c.dataPages = c.dictionaryPage[:0], c.dataPages[:0]
	c.rowCount, c.nullCount, c.uncompressedSize = 0, 0, 0
}
