package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// encodedRow has a column for each encoding.
type encodedRow struct {
	Plain      *string  `parquet:",plain"`
	Dictionary *string  `parquet:",dict"`
	Prefixed   string   `parquet:",delta"`
	Lengths    *string  // The library's default for strings is DELTA_LENGTH_BYTE_ARRAY.
	Delta32    int32    `parquet:",delta"`
	Delta64    int64    `parquet:",delta"`
	Split      float64  `parquet:",split"`
	Boolean    *bool    `parquet:",plain"`
	Rare       *float64 // Most of its pages have only nulls.
}

// generateEncodedRows returns rows, and the text of their cells by column name.
func generateEncodedRows(rowCount int) (rows []encodedRow, columns map[string][]string) {
	random := rand.New(rand.NewPCG(1, 2))
	columns = map[string][]string{}
	for index := range rowCount {
		text := fmt.Sprint("Song ", random.IntN(1+index%700))
		row := encodedRow{
			Prefixed: text, Delta32: int32(random.Uint32()), Delta64: int64(random.Uint64() >> (index / 40 % 64)),
			Split: float64(index) / 4,
		}
		cells := map[string]string{
			"Plain": "", "Dictionary": "", "Lengths": "", "Boolean": "", "Rare": "", "Prefixed": text,
			"Delta32": fmt.Sprint(row.Delta32), "Delta64": fmt.Sprint(row.Delta64), "Split": fmt.Sprint(row.Split),
		}
		if index%1000 < 500 || random.IntN(3) > 0 {
			row.Plain, row.Dictionary, row.Lengths, row.Boolean = &text, &text, &text, new(index%7 == 0 && index > 900)
			cells["Plain"], cells["Dictionary"], cells["Lengths"] = text, text, text
			cells["Boolean"] = strconv.FormatBool(*row.Boolean)
		}
		if index == 2000 {
			row.Rare, cells["Rare"] = new(0.5), "0.5"
		}
		rows = append(rows, row)
		for name, cell := range cells {
			columns[name] = append(columns[name], cell)
		}
	}
	return rows, columns
}

func encodeRows(t testing.TB, rows []encodedRow, pageVersion int) []byte {
	t.Helper()
	var data bytes.Buffer
	err := parquet.Write(&data, rows,
		parquet.DataPageVersion(pageVersion), parquet.PageBufferSize(2000), parquet.MaxRowsPerRowGroup(1700))
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestDecodesEachEncodingAcrossPagesAndRowGroups(t *testing.T) {
	rows, expected := generateEncodedRows(6000)
	for _, pageVersion := range []int{1, 2} {
		actual, err := readColumns(encodeRows(t, rows, pageVersion))
		if diff := cmp.Diff(expected, actual); err != nil || diff != "" {
			t.Errorf("page version %d: error %v, difference:\n%.2000s", pageVersion, err, diff)
		}
	}
}

func TestScannerSkipsPagesAndKeepsRowOrder(t *testing.T) {
	const step = 850 // It divides the size of a row group.
	rows, expected := generateEncodedRows(6000)
	table := newTestReader(encodeRows(t, rows, 1))
	defer table.Close() //nolint:errcheck // It cannot fail.
	if _, err := table.NextTable(); err != nil {
		t.Fatal(err)
	}
	table.NewScanner = func() Scanner {
		return func(group *RowGroup) (err error) {
			for row := int64(0); row < group.RowCount && err == nil; row += step {
				err = group.EmitRow(row, nil, nil)
			}
			return err
		}
	}
	for row := 0; row < len(rows); row += step {
		cells, err := table.ReadRow()
		if _, rowNumber := table.Location(); err != nil || rowNumber != int64(row+1) {
			t.Fatalf("row number = %d, error = %v, expected %d", rowNumber, err, row+1)
		}
		for i, name := range table.Header {
			if cells[i] != expected[name][row] {
				t.Errorf("row %d: %s = %q, expected %q", row, name, cells[i], expected[name][row])
			}
		}
	}
	if _, err := table.ReadRow(); !errors.Is(err, io.EOF) {
		t.Errorf("error after the last row = %v, expected EOF", err)
	}
}

func TestFalseDeltaCountAllocatesNothingInProportion(t *testing.T) {
	// Blocks of 128 values in 4 miniblocks, 2^30 values, and the first value 0.
	page := append(binary.AppendUvarint([]byte{0x80, 1, 4}, 1<<30), make([]byte, 100)...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for encoding, valueSize := range map[format.Encoding]int{
		format.DeltaBinaryPacked: 8, format.DeltaLengthByteArray: 0, format.DeltaByteArray: 0,
	} {
		table := valueTable{valueSize: valueSize}
		if err := table.decode(encoding, page, 10, func(int64) error { return nil }); !errors.Is(err, errDelta) {
			t.Errorf("%s: error = %v, expected %v", encoding, err, errDelta)
		}
	}
	runtime.ReadMemStats(&after)
	if allocatedBytes := after.TotalAlloc - before.TotalAlloc; allocatedBytes > 1<<20 {
		t.Errorf("%d bytes were allocated, expected less than 1 MiB", allocatedBytes)
	}
}

func TestDecompressesLegacyLZ4WithAndWithoutHadoopFrames(t *testing.T) {
	content := strings.Repeat("playlist ", 50)
	block := make([]byte, lz4.CompressBlockBound(len(content)))
	size, err := lz4.CompressBlock([]byte(content), block, nil)
	if err != nil {
		t.Fatal(err)
	}
	frame := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(content))), uint32(size))
	frame = append(frame, block[:size]...)
	pagesByContent := map[string][]byte{content: block[:size], content + content: bytes.Repeat(frame, 2)}
	for expected, compressed := range pagesByContent {
		actual := make([]byte, len(expected))
		if err := decompress(format.Lz4, actual, compressed); err != nil || string(actual) != expected {
			t.Errorf("content = %q, error = %v, expected %q", actual, err, expected)
		}
	}
}

// FuzzDecodeValues reaches the decoders without a footer and a checksum, and without the recovery from panics.
func FuzzDecodeValues(f *testing.F) {
	for _, encoding := range []format.Encoding{
		format.Plain, format.RLE, format.DeltaBinaryPacked, format.DeltaLengthByteArray, format.DeltaByteArray,
		format.ByteStreamSplit,
	} {
		page, _ := parquet.LookupEncoding(encoding).EncodeByteArray(nil, []byte("abcabd"), []uint32{0, 3, 6})
		f.Add(page, uint8(encoding), uint8(0), uint16(2))
		page, _ = parquet.LookupEncoding(encoding).EncodeInt64(nil, []int64{1, 5, -9})
		f.Add(page, uint8(encoding), uint8(8), uint16(3))
	}
	f.Fuzz(func(t *testing.T, page []byte, encoding, valueSize uint8, count uint16) {
		page = append(resizeBuffer([]byte(nil), len(page))[:0], page...)
		_ = decodeHybrid(make([]int32, count), page, int(valueSize))
		table := valueTable{valueSize: int(valueSize)}
		if table.decode(format.Encoding(encoding), page, int(count), func(int64) error { return nil }) != nil {
			return
		}
		for index := range int32(count) {
			if size := len(table.getValue(index)); size > len(table.data) || valueSize > 0 && size != int(valueSize) {
				t.Fatalf("value %d has %d bytes, with a value size of %d", index, size, valueSize)
			}
		}
	})
}
