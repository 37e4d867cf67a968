package reports

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
)

const (
	parquetBatchRows    = 4096
	parquetRowGroupRows = 128 * parquetBatchRows // It bounds the memory of the writer.
)

// orderedGroup is a Parquet group whose fields are in table order. A parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Node
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// WriteParquet writes table as Parquet with Snappy compression. Every column is optional, and an empty cell is null.
// Integers are INT64, and real numbers are DOUBLE at full precision. A date column is DATE if all its values have a
// day, and otherwise STRING.
func WriteParquet(w io.Writer, table *Table) error {
	columns := table.listFileColumns()
	group := parquet.Group{}
	names := make([]string, len(columns))
	getValues := make([]func(row int) parquet.Value, len(columns))
	for i, column := range columns {
		names[i] = column.Name
		for group[names[i]] != nil { // Parquet needs unique names, and a name can come from the user's data.
			names[i] += "_"
		}
		var node parquet.Node
		node, getValues[i] = convertToParquet(column, table.Rows)
		group[names[i]] = parquet.Optional(node)
	}
	fields := group.Fields()
	slices.SortFunc(fields, func(a, b parquet.Field) int {
		return slices.Index(names, a.Name()) - slices.Index(names, b.Name())
	})
	schema := parquet.NewSchema(table.Name, orderedGroup{group, fields})
	writer := parquet.NewGenericWriter[any](w, schema, parquet.Compression(&parquet.Snappy))
	for start := 0; start < table.Rows; start += parquetRowGroupRows {
		if err := writeRowGroup(writer, getValues, start, min(table.Rows, start+parquetRowGroupRows)); err != nil {
			return err
		}
	}
	return writer.Close()
}

// writeRowGroup writes the rows in [start, end), column by column.
func writeRowGroup(writer *parquet.GenericWriter[any], getValues []func(int) parquet.Value, start, end int) error {
	batch := make([]parquet.Value, 0, min(end-start, parquetBatchRows))
	for column, columnWriter := range writer.ColumnWriters() {
		for row := start; row < end; row++ {
			value, definitionLevel := getValues[column](row), 1
			if value.IsNull() {
				definitionLevel = 0
			}
			batch = append(batch, value.Level(0, definitionLevel, column))
			if len(batch) < cap(batch) && row < end-1 {
				continue
			}
			if _, err := columnWriter.WriteRowValues(batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	return writer.Flush()
}

// convertToParquet returns the Parquet type of column, and the function that converts its cells.
func convertToParquet(column Column, rowCount int) (parquet.Node, func(row int) parquet.Value) {
	switch {
	case column.Kind == IntegerKind:
		return parquet.Int(64), func(row int) parquet.Value {
			if number := column.Number(row); isFinite(number) {
				return parquet.Int64Value(int64(number))
			}
			return parquet.NullValue()
		}
	case column.Kind == RealKind:
		return parquet.Leaf(parquet.DoubleType), func(row int) parquet.Value {
			if number := column.Number(row); isFinite(number) {
				return parquet.DoubleValue(number)
			}
			return parquet.NullValue()
		}
	case column.Kind == DateKind && hasOnlyFullDates(column, rowCount):
		return parquet.Date(), func(row int) parquet.Value {
			const secondsPerDay = 24 * 60 * 60
			if date, err := time.Parse(time.DateOnly, column.Text(row)); err == nil {
				return parquet.Int32Value(int32(date.Unix() / secondsPerDay))
			}
			return parquet.NullValue()
		}
	}
	return parquet.Encoded(parquet.String(), &parquet.RLEDictionary), func(row int) parquet.Value {
		if text := column.Text(row); text != "" {
			return parquet.ByteArrayValue([]byte(strings.ToValidUTF8(text, "\uFFFD")))
		}
		return parquet.NullValue()
	}
}

func hasOnlyFullDates(column Column, rowCount int) bool {
	for row := range rowCount {
		text := column.Text(row)
		if text == "" {
			continue
		}
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return false
		}
	}
	return true
}
