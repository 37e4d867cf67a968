package tabular

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
)

// The limits on compressed input. Playlists compress about 6 to 1, and the Million Playlist Dataset is 33 GB.
const (
	maxDecompressedBytes = 256 << 30
	maxCompressionRatio  = 250
	ratioExemptBytes     = 128 << 20 // maxCompressionRatio applies above this decompressed size.
)

// BufferSize is the size of the read buffers, in bytes.
const BufferSize = 64 << 10

const gzipMagic = "\x1f\x8b"

// CheckDecompressedSize returns an input error if decompressedBytes, or its ratio to compressedBytes, is over its
// limit.
func CheckDecompressedSize(name string, compressedBytes, decompressedBytes int64) error {
	switch {
	case decompressedBytes > maxDecompressedBytes:
		return errkind.NewInputError("%s decompresses to more than the limit of %d GiB: split it",
			name, maxDecompressedBytes>>30)
	case decompressedBytes > ratioExemptBytes && decompressedBytes/maxCompressionRatio > compressedBytes:
		return errkind.NewInputError(
			"%s decompresses to more than the limit of %d times its size: if it is valid, decompress it first",
			name, maxCompressionRatio)
	}
	return nil
}

// Decompress returns the content of source, decompressed if it is gzip.
func Decompress(source io.Reader, name string) (*bufio.Reader, error) {
	compressed := &countingReader{source: source}
	buffered := bufio.NewReaderSize(compressed, BufferSize)
	magic, err := buffered.Peek(len(gzipMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, textfile.NewCorruptFileError(name, err)
	}
	if string(magic) != gzipMagic {
		return buffered, nil
	}
	content, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, textfile.NewCorruptFileError(name, err)
	}
	limited := &limitedDecompressor{name: name, compressed: compressed, decompressed: countingReader{source: content}}
	decompressed := bufio.NewReaderSize(limited, BufferSize)
	magic, _ = decompressed.Peek(len(gzipMagic)) // An error recurs on the next read.
	if string(magic) == gzipMagic {
		return nil, errkind.NewInputError("%s is gzipped twice: decompress it once", name)
	}
	return decompressed, nil
}

type countingReader struct {
	source    io.Reader
	byteCount int64
}

func (r *countingReader) Read(buffer []byte) (int, error) {
	size, err := r.source.Read(buffer)
	r.byteCount += int64(size)
	return size, err
}

// limitedDecompressor applies [CheckDecompressedSize] before each read.
type limitedDecompressor struct {
	name         string
	compressed   *countingReader
	decompressed countingReader
}

func (d *limitedDecompressor) Read(buffer []byte) (int, error) {
	if err := CheckDecompressedSize(d.name, d.compressed.byteCount, d.decompressed.byteCount); err != nil {
		return 0, err
	}
	size, err := d.decompressed.Read(buffer)
	if err != nil && !errors.Is(err, io.EOF) {
		err = textfile.NewCorruptFileError(d.name, err)
	}
	return size, err
}
