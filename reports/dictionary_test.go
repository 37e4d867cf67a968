package reports

import (
	"io"
	"testing"
)

func TestDictionaryColumnIsWrittenLikeATextColumn(t *testing.T) {
	const rowCount, keyCount = 3000, 40
	getKey := func(row int) int { return row * 7 % keyCount }
	writeAll := func(column Column) string {
		table := &Table{Name: "songs", Rows: rowCount, Columns: []Column{column, column}}
		return captureOutput(t, func(w io.Writer) error {
			for dialect := range ListDialectNames() {
				requireNoError(t, WriteCSV(w, table, Dialect(dialect)))
			}
			return writePage(w, &Report{Tables: []*Table{table}}, &Options{})
		})
	}
	column := DictionaryText("song", "", NewDictionary(keyCount, formatTitle), getKey)
	if writeAll(column) != writeAll(Text("song", "", func(row int) string { return formatTitle(getKey(row)) })) {
		t.Error("the output differs from that of a text column")
	}
	if writeAll(column.WithText(formatLink)) != writeAll(Text("song", "", formatLink)) {
		t.Error("the output after WithText differs from that of a text column")
	}
}
