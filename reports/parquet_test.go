package reports

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
)

func openParquet(t *testing.T, table *Table) *parquet.GenericReader[any] {
	t.Helper()
	content := captureOutput(t, func(w io.Writer) error { return WriteParquet(w, table) })
	return parquet.NewGenericReader[any](strings.NewReader(content))
}

func TestParquetKeepsColumnOrderTypesAndNulls(t *testing.T) {
	newDateColumn := func(name string, cells ...string) Column {
		return Date(name, "", func(row int) string { return cells[row] })
	}
	followers := newRealColumn("followers", 12, math.NaN())
	followers.Kind = IntegerKind
	reader := openParquet(t, &Table{Name: "songs", Rows: 2, Columns: []Column{
		newSongColumn("4:44", ""), followers, newRealColumn("song", math.NaN(), 0.125),
		newDateColumn("added", "1970-01-03", ""), newDateColumn("released", "2017", "2017-06-30"),
		markPageOnly(newRealColumn("hidden", 1, 2)),
	}})
	rows := make([]parquet.Row, 2)
	if count, err := reader.ReadRows(rows); count != 2 || err != nil && !errors.Is(err, io.EOF) {
		t.Fatalf("read %d rows: %v", count, err)
	}
	var actual []string
	for i, field := range reader.Schema().Fields() {
		actual = append(actual, fmt.Sprint(field.Name(), " ", field.Type(), " ", rows[0][i], " ", rows[1][i]))
	}
	expected := []string{
		"song STRING 4:44 <null>", "followers INT(64,true) 12 <null>", "song_ DOUBLE <null> 0.125",
		"added DATE 2 <null>", "released STRING 2017 2017-06-30",
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}

func TestParquetHasEveryRowAtBatchBoundaries(t *testing.T) {
	for _, rowCount := range []int{0, parquetBatchRows, parquetRowGroupRows + 1} {
		reader := openParquet(t, newCountingTable(rowCount))
		if reader.NumRows() != int64(rowCount) {
			t.Fatalf("the file has %d rows, expected %d", reader.NumRows(), rowCount)
		}
		if rowCount == 0 {
			continue
		}
		requireNoError(t, reader.SeekToRow(int64(rowCount-1)))
		rows := make([]parquet.Row, 1)
		if count, _ := reader.ReadRows(rows); count != 1 || rows[0][0].Int64() != int64(rowCount-1) {
			t.Errorf("the last of %d rows is %v", rowCount, rows[0])
		}
	}
}

func TestTableFormatsRestrictItsFiles(t *testing.T) {
	report := newSmallReport("a", "songs", "placements")
	report.Tables[1].Formats = []string{Parquet}
	files, err := Publish(t.TempDir(), report, Options{Formats: []string{CSV, Parquet}})
	requireNoError(t, err)
	if diff := cmp.Diff([]string{"songs.csv", "songs.parquet", "placements.parquet", "run.json"}, files); diff != "" {
		t.Error(diff)
	}
}
