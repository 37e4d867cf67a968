package lyrics

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
)

func TestReadsParquetParts(t *testing.T) {
	type row struct {
		Artist, Title, Tag, Text string
		Languages                []string // Nested, but not read.
	}
	directory := t.TempDir()
	var expected []Song
	for _, title := range []string{"One", "Two"} {
		rows := []row{{"Ada", title, "pop", "la la\n" + title, []string{"en"}}}
		if err := parquet.WriteFile(filepath.Join(directory, title+".parquet"), rows); err != nil {
			t.Fatal(err)
		}
		expected = append(expected, Song{Artist: "Ada", Title: title, Genre: "pop", Lyrics: "la la\n" + title})
	}
	lastPart := filepath.Join(directory, "Two.parquet")
	for path, songs := range map[string][]Song{directory: expected, lastPart: expected[1:]} {
		actual, err := Read(path, Options{})
		if diff := cmp.Diff(songs, actual); err != nil || diff != "" {
			t.Errorf("%s: error %v, difference:\n%s", path, err, diff)
		}
	}
}
