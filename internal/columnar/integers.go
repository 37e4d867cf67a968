package columnar

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/parquet-go/bitpack"
)

// The decoders of this file write only to the slice that they are given, whatever count the data declares. The
// capacity of their input must exceed its length by paddingBytes.

// paddingBytes is how far bitpack.Unpack reads past the end of its input.
const paddingBytes = bitpack.PaddingInt64

var (
	errShortPage = errors.New("a page has fewer values than its header declares")
	errBitWidth  = errors.New("a page has an invalid bit width")
	errDelta     = errors.New("a delta-encoded page has an invalid header")
)

// resizeBuffer returns a slice of the given length and undefined content, which reuses buffer if it can. Its capacity
// exceeds its length by at least paddingBytes elements.
func resizeBuffer[T any](buffer []T, length int) []T {
	if cap(buffer) < length+paddingBytes {
		return make([]T, length, length+length/8+paddingBytes)
	}
	return buffer[:length]
}

func fillSlice(dst []int32, value int32) {
	const maxLoopCount = 64 // From there on, copy is faster.
	for i := range dst[:min(len(dst), maxLoopCount)] {
		dst[i] = value
	}
	for count := maxLoopCount; count < len(dst); count *= 2 {
		copy(dst[count:], dst[:count])
	}
}

// unpackBits fills dst from the bit-packed values in src.
func unpackBits[T int32 | int64](dst []T, src []byte, bitWidth int) error {
	switch {
	case len(src) < (len(dst)*bitWidth+7)/8:
		return errShortPage
	case bitWidth == 0:
		clear(dst)
	default:
		bitpack.Unpack(dst, src, uint(bitWidth))
	}
	return nil
}

// decodeHybrid fills dst from src, which is in Parquet's hybrid of run-length encoding and bit packing.
func decodeHybrid(dst []int32, src []byte, bitWidth int) error {
	if bitWidth > 32 {
		return errBitWidth
	}
	for len(dst) > 0 {
		header, headerSize := binary.Uvarint(src)
		if headerSize <= 0 {
			return errShortPage
		}
		src = src[headerSize:]
		count, size := int(min(header>>1, uint64(len(dst)))), (bitWidth+7)/8
		if header&1 == 1 {
			count, size = min(8*count, len(dst)), min(count*bitWidth, len(src))
			if err := unpackBits(dst[:count], src, bitWidth); err != nil {
				return err
			}
		} else {
			if size > len(src) {
				return errShortPage
			}
			fillSlice(dst[:count], int32(decodeUnsigned(src[:size])))
		}
		dst, src = dst[count:], src[size:]
	}
	return nil
}

// isRepetitionOf reports whether the hybrid encoding in src has only runs of value, for at least count values. The bit
// width must be at most 8.
func isRepetitionOf(src []byte, value byte, count int) bool {
	for count > 0 {
		header, size := binary.Uvarint(src)
		if size <= 0 || size >= len(src) || header&1 == 1 || src[size] != value {
			return false
		}
		src, count = src[size+1:], count-int(min(header>>1, uint64(count)))
	}
	return true
}

// cutLengthPrefixed splits src after a section that starts with its length in four bytes.
func cutLengthPrefixed(src []byte) (section, rest []byte, err error) {
	if len(src) < 4 || int64(binary.LittleEndian.Uint32(src)) > int64(len(src)-4) {
		return nil, nil, errShortPage
	}
	length := binary.LittleEndian.Uint32(src)
	return src[4:][:length], src[4+length:], nil
}

// decodeDeltas fills dst from the DELTA_BINARY_PACKED values at the start of src, and returns the data after them.
func decodeDeltas(dst []int64, src []byte) (rest []byte, err error) {
	var header [3]uint64
	for i := range header {
		value, size := binary.Uvarint(src)
		if size <= 0 {
			return nil, errDelta
		}
		header[i], src = value, src[size:]
	}
	blockSize, miniblockCount, valueCount := header[0], header[1], header[2]
	previous, size := binary.Varint(src)
	if size <= 0 || valueCount != uint64(len(dst)) || miniblockCount == 0 || blockSize > maxPageValues ||
		blockSize < miniblockCount || blockSize%(8*miniblockCount) != 0 {
		return nil, errDelta
	}
	src = src[size:]
	miniblockSize := int(blockSize / miniblockCount)
	dst = dst[copy(dst, []int64{previous}):]
	for len(dst) > 0 {
		minDelta, size := binary.Varint(src)
		if size <= 0 || int(miniblockCount) > len(src)-size {
			return nil, errShortPage
		}
		bitWidths := src[size:][:miniblockCount]
		src = src[size+len(bitWidths):]
		// The last block can declare miniblocks that it does not have.
		bitWidths = bitWidths[:min(len(bitWidths), (len(dst)+miniblockSize-1)/miniblockSize)]
		if slices.Max(bitWidths) > 64 {
			return nil, errBitWidth
		}
		for _, bitWidth := range bitWidths {
			values := dst[:min(miniblockSize, len(dst))]
			if err := unpackBits(values, src, int(bitWidth)); err != nil {
				return nil, err
			}
			for i, delta := range values {
				previous += minDelta + delta
				values[i] = previous
			}
			dst, src = dst[len(values):], src[min(miniblockSize/8*int(bitWidth), len(src)):]
		}
	}
	return src, nil
}
