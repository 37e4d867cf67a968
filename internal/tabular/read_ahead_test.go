package tabular

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/errkind"
)

func TestReadAheadYieldsTheSameRowsAndErrors(t *testing.T) {
	const body = "1, 2 ,3\nshort\n\n\"two\nlines\",x,y\nb,a,c\n"
	text := "a,b,c\n" + strings.Repeat(body, maxBatchCells/4) + "1,\"unclosed,3\n"
	readAll := func(prepare func(*Rows)) (string, error) {
		rows, err := Open(strings.NewReader(text), "t.csv", Options{IsHeader: func([]string) bool { return true }})
		if err != nil {
			t.Fatal(err)
		}
		defer rows.Close() //nolint:errcheck // The content is in memory.
		prepare(rows)
		var output strings.Builder
		for {
			cells, err := rows.Next()
			if err != nil {
				return output.String(), err
			}
			fmt.Fprintln(&output, rows.line, cells)
		}
	}
	expected, expectedError := readAll(func(*Rows) {})
	actual, err := readAll(func(rows *Rows) { rows.ReadAhead(func() error { return nil }) })
	if actual != expected || err.Error() != expectedError.Error() || !errors.Is(err, errUnclosedQuote) {
		t.Errorf("%d bytes and the error %q, expected %d and %q", len(actual), err, len(expected), expectedError)
	}
	errLimit := errkind.NewInputError("limit exceeded")
	_, err = readAll(func(rows *Rows) { rows.ReadAhead(func() error { return errLimit }) })
	if !errors.Is(err, errLimit) {
		t.Errorf("error = %v, expected that of beforeBatch", err)
	}
}
