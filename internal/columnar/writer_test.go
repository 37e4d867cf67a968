package columnar

import (
	"bytes"
	stdcmp "cmp"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
)

func TestLibraryReadsWhatWriterWrites(t *testing.T) {
	type row struct {
		Text   *string
		Number *int64
		Flag   *bool
	}
	var data bytes.Buffer
	writer := NewWriter(&data)
	writer.AddColumn("Text", parquet.String().Type())
	writer.AddColumn("Number", parquet.Int(64).Type())
	writer.AddColumn("Flag", parquet.BooleanType)
	random := rand.New(rand.NewPCG(1, 1))
	var expected []row
	for page := range 30 {
		// The pages have in turn only nulls, some nulls and no null.
		values, indexes := make([]row, 1+random.IntN(300)), make([][]int32, 3)
		for i := range values {
			if number := random.Int64N(1000) - 500; random.IntN(2) < page%3 {
				values[i] = row{new(fmt.Sprint("é", number)), &number, new(number > 0)}
			}
			for column := range indexes {
				indexes[column] = append(indexes[column], 0)
			}
		}
		writer.Columns[0].InternTexts(indexes[0], func(i int) string { return *stdcmp.Or(values[i].Text, new("")) })
		writer.Columns[1].InternNumbers(indexes[1], func(i int) (uint64, bool) {
			return uint64(*stdcmp.Or(values[i].Number, new(int64))), values[i].Number != nil
		})
		writer.Columns[2].InternNumbers(indexes[2], func(i int) (bits uint64, isKnown bool) {
			if values[i].Flag != nil && *values[i].Flag {
				bits = 1
			}
			return bits, values[i].Flag != nil
		})
		keys := make([]int32, 1+random.IntN(500))
		for i := range keys {
			keys[i] = random.Int32N(int32(len(values)))
			expected = append(expected, values[keys[i]])
		}
		for i, column := range writer.Columns {
			column.AppendPage(keys, indexes[i])
		}
		if page == 0 || writer.IsRowGroupFull(1000) {
			if err := writer.FlushRowGroup(); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	actual, err := parquet.Read[row](bytes.NewReader(data.Bytes()), int64(data.Len()))
	if diff := cmp.Diff(expected, actual); err != nil || diff != "" {
		t.Errorf("error %v, difference:\n%.2000s", err, diff)
	}
}
