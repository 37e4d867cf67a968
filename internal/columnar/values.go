package columnar

import (
	"encoding/binary"
	"fmt"

	"github.com/parquet-go/parquet-go/format"
)

// valueTable holds values in their plain encoding: a dictionary, or the values of a page without one.
type valueTable struct {
	count     int
	valueSize int // 0 if it is variable. Each value then follows its length in four bytes.
	data      []byte
	offsets   []uint32 // Of each length in data, and of the end.
	buffer    []byte   // Backs data, unless the page has the plain encoding.
	integers  []int64  // Holds decoded deltas.
}

// booleanTable is the dictionary of every boolean column. It is never modified.
var booleanTable = &valueTable{count: 2, valueSize: 1, data: []byte{0, 1}}

// newTextTable returns a table with the one value text.
func newTextTable(text string) *valueTable {
	data := append(make([]byte, 4), text...)
	return &valueTable{count: 1, data: data, offsets: []uint32{0, uint32(len(data))}}
}

func (t *valueTable) getValue(index int32) []byte {
	if t.valueSize == 0 {
		return t.data[t.offsets[index]+4 : t.offsets[index+1]]
	}
	return t.data[int(index)*t.valueSize:][:t.valueSize]
}

// decode replaces the content of t with count values from src, which it can retain. checkSize receives the size of
// any expansion before it is allocated.
func (t *valueTable) decode(encoding format.Encoding, src []byte, count int, checkSize func(int64) error) (err error) {
	t.count = count
	switch {
	case count == 0:
		return nil
	case encoding == format.Plain:
		t.data = src
	case encoding == format.ByteStreamSplit && t.valueSize > 0:
		err = t.decodeByteStreams(src)
	case encoding == format.DeltaBinaryPacked && (t.valueSize == 4 || t.valueSize == 8):
		err = t.decodeDeltaIntegers(src, checkSize)
	case encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray:
		err = t.decodeDeltaArrays(src, encoding == format.DeltaByteArray, checkSize)
	default:
		err = fmt.Errorf("the encoding %s is not supported for its type", encoding)
	}
	switch {
	case err != nil:
		return err
	case t.valueSize == 0:
		return t.findOffsets()
	case count > len(t.data)/t.valueSize:
		return errShortPage
	}
	return nil
}

func (t *valueTable) findOffsets() error {
	if t.count > len(t.data)/4 {
		return errShortPage
	}
	offsets, data, offset := resizeBuffer(t.offsets, t.count+1), t.data, int64(0)
	for i := range t.count {
		if offset+4 > int64(len(data)) {
			return errShortPage
		}
		offsets[i] = uint32(offset)
		offset += 4 + int64(binary.LittleEndian.Uint32(data[offset:]))
	}
	if offset > int64(len(data)) {
		return errShortPage
	}
	t.offsets, offsets[t.count] = offsets, uint32(offset)
	return nil
}

func (t *valueTable) decodeByteStreams(src []byte) error {
	if t.count > len(src)/t.valueSize {
		return errShortPage
	}
	t.buffer = resizeBuffer(t.buffer, t.count*t.valueSize)
	for stream := range t.valueSize {
		for i, value := range src[stream*t.count:][:t.count] {
			t.buffer[i*t.valueSize+stream] = value
		}
	}
	t.data = t.buffer
	return nil
}

func (t *valueTable) decodeDeltaIntegers(src []byte, checkSize func(int64) error) error {
	if err := checkSize(int64(8 * t.count)); err != nil {
		return err
	}
	t.integers, t.buffer = resizeBuffer(t.integers, t.count), resizeBuffer(t.buffer, t.count*t.valueSize)
	if _, err := decodeDeltas(t.integers, src); err != nil {
		return err
	}
	for i, value := range t.integers { // Of a four-byte value, the next one overwrites the high half.
		binary.LittleEndian.PutUint64(t.buffer[i*t.valueSize:][:8], uint64(value))
	}
	t.data = t.buffer
	return nil
}

// decodeDeltaArrays decodes DELTA_LENGTH_BYTE_ARRAY or, with hasPrefixes, DELTA_BYTE_ARRAY. In the latter each value
// can repeat the start of the previous one, so the page header does not bound the decoded size.
func (t *valueTable) decodeDeltaArrays(src []byte, hasPrefixes bool, checkSize func(int64) error) (err error) {
	if err := checkSize(int64(2 * 8 * t.count)); err != nil {
		return err
	}
	t.integers = resizeBuffer(t.integers, 2*t.count)
	prefixLengths, suffixLengths := t.integers[:t.count], t.integers[t.count:]
	clear(prefixLengths)
	if hasPrefixes {
		src, err = decodeDeltas(prefixLengths, src)
	}
	if err == nil {
		src, err = decodeDeltas(suffixLengths, src)
	}
	if err != nil {
		return err
	}
	var size, previousLength, suffixSize int64
	for i := range t.count { // The lengths are 32-bit integers, whose deltas can overflow.
		prefixLengths[i], suffixLengths[i] = int64(uint32(prefixLengths[i])), int64(uint32(suffixLengths[i]))
		length := prefixLengths[i] + suffixLengths[i]
		size, suffixSize = size+length, suffixSize+suffixLengths[i]
		if prefixLengths[i] > previousLength || suffixSize > int64(len(src)) ||
			t.valueSize > 0 && length != int64(t.valueSize) {
			return errShortPage
		}
		previousLength = length
	}
	if err := checkSize(size); err != nil {
		return err
	}
	data, previousStart := resizeBuffer(t.buffer, int(size)+4*t.count)[:0], 0
	for i, prefixLength := range prefixLengths {
		if t.valueSize == 0 {
			data = binary.LittleEndian.AppendUint32(data, uint32(prefixLength+suffixLengths[i]))
		}
		start := len(data)
		data = append(append(data, data[previousStart:][:prefixLength]...), src[:suffixLengths[i]]...)
		previousStart, src = start, src[suffixLengths[i]:]
	}
	t.data, t.buffer = data, data
	return nil
}
