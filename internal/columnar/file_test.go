package columnar

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/playmine/playmine/internal/errkind"
)

func newTestReader(data []byte) *TableReader {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	return NewTableReader([]Part{{"test.parquet", open}})
}

// readColumns returns the text of the columns of the Parquet file in data, by column name. It skips the columns
// "list" and "struct" unless they are in nestedNames.
func readColumns(data []byte, nestedNames ...string) (map[string][]string, error) {
	table := newTestReader(data)
	defer table.Close() //nolint:errcheck // It cannot fail.
	if _, err := table.NextTable(); err != nil {
		return nil, err
	}
	selected := []int{}
	for index, name := range table.Header {
		if name != "list" && name != "struct" || slices.Contains(nestedNames, name) {
			selected = append(selected, index)
		}
	}
	table.SelectColumns(selected, nil)
	columns := map[string][]string{}
	for {
		cells, err := table.ReadRow()
		if errors.Is(err, io.EOF) {
			return columns, nil
		}
		if err != nil {
			return nil, err
		}
		for _, index := range selected {
			columns[table.Header[index]] = append(columns[table.Header[index]], cells[index])
		}
	}
}

// loadTestFiles returns the contents of the files in testdata that match pattern, by name.
func loadTestFiles(t testing.TB, pattern string) map[string][]byte {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s: %v", pattern, err)
	}
	contents := map[string][]byte{}
	for _, path := range paths {
		contents[filepath.Base(path)], err = os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
	}
	return contents
}

// expectedEntries returns the table of build_entries in testdata/generate.py.
func expectedEntries() map[string][]string {
	columns := map[string][]string{}
	for row := range 60 {
		cells := map[string]string{
			"playlist_id": strconv.Itoa(row / 6), "track_name": fmt.Sprint("Canción ", row%23),
			"artist_name": fmt.Sprint("Artist ", row%3), "energy": fmt.Sprint(float64(row) / 64),
		}
		if row%7 == 6 {
			cells["artist_name"] = ""
		}
		if row%5 == 4 {
			cells["energy"] = ""
		}
		for name, cell := range cells {
			columns[name] = append(columns[name], cell)
		}
	}
	return columns
}

func checkColumns(t *testing.T, pattern string, expected map[string][]string) {
	t.Helper()
	for name, data := range loadTestFiles(t, pattern) {
		actual, err := readColumns(data)
		if diff := cmp.Diff(expected, actual); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference:\n%.2000s", name, err, diff)
		}
	}
}

func TestReadsEachWriterCompressionAndEncoding(t *testing.T) {
	checkColumns(t, "entries_*.parquet", expectedEntries())
}

func TestFormatsEachType(t *testing.T) {
	expected := map[string][]string{}
	for name, text := range map[string]string{
		"boolean": "true", "int8": "-8", "uint32": "4000000000", "int64": "-1099511627776",
		"uint64": "9223372036854775808", "float": "0.1", "double": "1234567890", "nan": "", "decimal": "-5.25",
		"date": "2021-03-04", "milliseconds": "2021-03-04T05:06:07Z", "nanoseconds": "2021-03-04T05:06:07Z",
		"binary": "bytes", "uuid": "00010203-0405-0607-0809-0a0b0c0d0e0f", "null": "", "category": "rock",
	} {
		expected[name] = []string{text, ""}
	}
	checkColumns(t, "types_*.parquet", expected)
}

func requireInputError(t *testing.T, err error, expectedText string) {
	t.Helper()
	if !errors.Is(err, errkind.ErrInput) || !strings.Contains(err.Error(), expectedText) {
		t.Errorf("error = %v, expected an input error that contains %q", err, expectedText)
	}
}

func TestRejectsNestedColumn(t *testing.T) {
	data := loadTestFiles(t, "types_pyarrow.parquet")["types_pyarrow.parquet"]
	for _, name := range []string{"list", "struct"} {
		_, err := readColumns(data, name)
		requireInputError(t, err, fmt.Sprintf("test.parquet: column %q is nested", name))
	}
}

func TestRejectsTruncatedFile(t *testing.T) {
	data := loadTestFiles(t, "entries_polars_zstd.parquet")["entries_polars_zstd.parquet"]
	for size := range data {
		_, err := readColumns(data[:size])
		requireInputError(t, err, "test.parquet is a corrupt Parquet file")
	}
}

func TestCorruptBytesGiveDataOrInputError(t *testing.T) {
	random, errorCount := rand.New(rand.NewPCG(1, 1)), 0
	contents := loadTestFiles(t, "*.parquet")
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		for range 100 {
			data := bytes.Clone(contents[name])
			data[random.IntN(len(data))] = byte(random.Uint32())
			if _, err := readColumns(data); err != nil {
				requireInputError(t, err, "test.parquet")
				errorCount++
			}
		}
	}
	if errorCount == 0 {
		t.Error("no corruption was detected")
	}
}

func writeStrings(t *testing.T, values ...string) []byte {
	t.Helper()
	type row struct{ Text string }
	var rows []row
	for _, value := range values {
		rows = append(rows, row{value})
	}
	var buffer bytes.Buffer
	if err := parquet.Write(&buffer, rows); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestRejectsOversizedPage(t *testing.T) {
	for _, sizes := range []struct{ byteCount, valueCount int32 }{{1 << 30, 1}, {100, 1 << 30}} {
		data := writeStrings(t, strings.Repeat("x", 100))
		header, err := thrift.Marshal(new(thrift.CompactProtocol), &format.PageHeader{
			UncompressedPageSize: sizes.byteCount,
			DataPageHeader:       thrift.New(format.DataPageHeader{NumValues: sizes.valueCount}),
		})
		if err != nil {
			t.Fatal(err)
		}
		copy(data[len(Magic):], header)
		_, err = readColumns(data)
		requireInputError(t, err, "exceeds the limit of 128 MiB and 8388608 values")
	}
}

func TestLimitsPrefixEncodedPageByDecodedSize(t *testing.T) {
	type row struct {
		Text string `parquet:",optional,delta"`
	}
	codecs := []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Brotli, &parquet.Zstd, &parquet.Lz4Raw}
	for i, codec := range codecs {
		var data bytes.Buffer
		err := parquet.Write(&data, []row{{"prefix a"}, {}, {"prefix b"}},
			parquet.Compression(codec), parquet.DataPageVersion(1+i%2))
		columns, readErr := readColumns(data.Bytes())
		if errors.Join(err, readErr) != nil || !slices.Equal(columns["Text"], []string{"prefix a", "", "prefix b"}) {
			t.Errorf("%s: columns = %q, error = %v", codec, columns, errors.Join(err, readErr))
		}
	}
	_, err := readColumns(loadTestFiles(t, "oversized.bin")["oversized.bin"])
	requireInputError(t, err, "has a page of 200 MiB")
}

func TestRejectsInvalidText(t *testing.T) {
	for value, expectedText := range map[string]string{
		"caf\xe9": "expected UTF-8", "a\x00b": "expected UTF-8", strings.Repeat("x", maxValueBytes+1): "limit of 4 MiB",
	} {
		_, err := readColumns(writeStrings(t, value))
		requireInputError(t, err, expectedText)
	}
}

func FuzzReadColumns(f *testing.F) {
	for _, data := range loadTestFiles(f, "*.parquet") {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := readColumns(data); err != nil {
			requireInputError(t, err, "test.parquet")
		}
	})
}
