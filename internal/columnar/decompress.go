package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

var errPageSizeMismatch = errors.New("a page does not have the size that its header declares")

var getZstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil,
		zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderMaxWindow(maxPageBytes), zstd.WithDecoderConcurrency(0))
})

// decompress fills dst with the content of src. It allocates nothing in proportion to that content.
func decompress(codec format.CompressionCodec, dst, src []byte) (err error) {
	var content []byte
	switch codec {
	case format.Snappy:
		if size, _ := snappy.DecodedLen(src); size != len(dst) {
			return errPageSizeMismatch
		}
		content, err = snappy.Decode(dst, src)
	case format.Zstd:
		decoder, _ := getZstdDecoder() // The options are valid.
		content, err = decoder.DecodeAll(src, dst[:0])
	case format.Gzip:
		reader, err := gzip.NewReader(bytes.NewReader(src))
		if err != nil {
			return err
		}
		return readExactly(reader, dst)
	case format.Brotli:
		return readExactly(brotli.NewReader(bytes.NewReader(src)), dst)
	case format.Lz4, format.Lz4Raw:
		if codec == format.Lz4 && decompressHadoopLZ4(dst, src) {
			return nil
		}
		var size int
		size, err = lz4.UncompressBlock(src, dst)
		content = dst[:size]
	default:
		return fmt.Errorf("the compression %s is not supported", codec)
	}
	if err == nil && len(content) != len(dst) {
		return errPageSizeMismatch
	}
	return err
}

// readExactly fills dst from reader, which must then be at its end. That also verifies the stream's checksum.
func readExactly(reader io.Reader, dst []byte) error {
	if _, err := io.ReadFull(reader, dst); err != nil {
		return err
	}
	if _, err := io.ReadFull(reader, make([]byte, 1)); !errors.Is(err, io.EOF) {
		return errPageSizeMismatch
	}
	return nil
}

// decompressHadoopLZ4 reports whether src is a sequence of LZ4 blocks that fill dst, each after its decompressed and
// its compressed size.
func decompressHadoopLZ4(dst, src []byte) bool {
	for len(src) >= 8 {
		blockSize := int64(binary.BigEndian.Uint32(src[4:]))
		if blockSize > int64(len(src)-8) {
			return false
		}
		size, err := lz4.UncompressBlock(src[8:][:blockSize], dst)
		if err != nil || uint32(size) != binary.BigEndian.Uint32(src) {
			return false
		}
		dst, src = dst[size:], src[8+blockSize:]
	}
	return len(dst) == 0
}
