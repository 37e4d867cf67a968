package columnar

import (
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// storedPage locates a page in its file.
type storedPage struct {
	header format.PageHeader
	offset int64 // Of the body.
}

func (p *storedPage) getValueCount() int {
	switch p.header.Type {
	case format.DataPage:
		return int(p.header.DataPageHeader.V.NumValues)
	case format.DataPageV2:
		return int(p.header.DataPageHeaderV2.V.NumValues)
	case format.DictionaryPage:
		return int(p.header.DictionaryPageHeader.V.NumValues)
	}
	return 0
}

// chunkReader reads the pages of one column in one row group.
type chunkReader struct {
	file        *File
	columnName  string
	codec       format.CompressionCodec
	offset, end int64 // Delimit the pages that readHeader has not returned.
	scratch     *[]byte
}

// readHeader returns the next page, after checking it against the limits.
func (r *chunkReader) readHeader() (page storedPage, err error) {
	if r.offset >= r.end {
		return page, errors.New("it has fewer values than its row group has rows")
	}
	// A header has no length prefix. It is short unless its statistics contain long values.
	for _, bufferSize := range []int64{512, 32 << 10, 8 * maxValueBytes} {
		*r.scratch = resizeBuffer(*r.scratch, int(min(bufferSize, r.end-r.offset)))
		if _, err := r.file.file.ReadAt(*r.scratch, r.offset); err != nil {
			return page, err
		}
		reader := new(thrift.CompactProtocol).NewReaderFromBytes(*r.scratch)
		err = thrift.NewDecoder(reader).Decode(&page.header)
		if err == nil {
			page.offset = r.offset + int64(reader.BytesRead())
			break
		}
	}
	if err != nil {
		return page, fmt.Errorf("page header: %w", err)
	}
	header := &page.header
	size := int64(max(header.UncompressedPageSize, header.CompressedPageSize))
	if err := r.file.checkPageSize(r.columnName, size, page.getValueCount()); err != nil {
		return page, err
	}
	r.offset = page.offset + int64(header.CompressedPageSize)
	if min(header.UncompressedPageSize, header.CompressedPageSize) < 0 || page.getValueCount() < 0 || r.offset > r.end {
		return page, errors.New("a page has an invalid size")
	}
	return page, nil
}

// readBody returns the decompressed content of page, with a capacity beyond it of paddingBytes. It can reuse buffer.
func (r *chunkReader) readBody(page *storedPage, buffer []byte) ([]byte, error) {
	header := &page.header
	isCompressed, levelSize := r.codec != format.Uncompressed, 0
	if v2 := &header.DataPageHeaderV2.V; header.Type == format.DataPageV2 { // Its levels are not compressed.
		if v2.RepetitionLevelsByteLength < 0 || v2.DefinitionLevelsByteLength < 0 {
			return nil, errPageSizeMismatch
		}
		levelSize = int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength)
		isCompressed = isCompressed && (!v2.IsCompressed.Valid || v2.IsCompressed.V)
	}
	if levelSize > int(min(header.CompressedPageSize, header.UncompressedPageSize)) {
		return nil, errPageSizeMismatch
	}
	stored := &buffer
	if isCompressed {
		stored = r.scratch
	}
	*stored = resizeBuffer(*stored, int(header.CompressedPageSize))
	if _, err := r.file.file.ReadAt(*stored, page.offset); err != nil {
		return nil, err
	}
	if header.CRC != 0 && uint32(header.CRC) != crc32.ChecksumIEEE(*stored) {
		return nil, errors.New("a page does not match its checksum")
	}
	if !isCompressed {
		return buffer, nil
	}
	buffer = resizeBuffer(buffer, int(header.UncompressedPageSize))
	if copy(buffer, (*stored)[:levelSize]) == len(buffer) {
		return buffer, nil
	}
	return buffer, decompress(r.codec, buffer[levelSize:], (*stored)[levelSize:])
}
