package querycache

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/merge"
)

func requireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fillFields sets every exported field below value to a distinct non-zero value.
func fillFields(value reflect.Value, counter *int) {
	*counter++
	switch value.Kind() {
	case reflect.String:
		value.SetString(fmt.Sprint("é", *counter))
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		value.SetInt(int64(*counter))
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		fillFields(value.Elem(), counter)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 2, 2))
		fillFields(value.Index(0), counter)
		fillFields(value.Index(1), counter)
	case reflect.Struct:
		for _, field := range value.Fields() {
			if field.CanSet() {
				fillFields(field, counter)
			}
		}
	default:
	}
}

// TestRoundTripKeepsEveryField fails when a field is added that the codecs neither store nor list as omitted.
func TestRoundTripKeepsEveryField(t *testing.T) {
	var catalog *merge.Catalog
	var playlists []scrape.Playlist
	fillFields(reflect.ValueOf(&catalog).Elem(), new(0))
	fillFields(reflect.ValueOf(&playlists).Elem(), new(0))
	catalog.Songs[0].Releases[0].Source = new(catalog.Songs[0].Track)
	playlists = append(playlists, scrape.Playlist{})
	dense := mat.NewDense(2, 3, []float64{1, 0, 2, 0, 0, 3})

	var encoder Encoder
	encoder.WriteCatalog(catalog)
	encoder.WritePlaylists(playlists)
	encoder.WriteDense(dense)
	encoder.WriteSparse(embed.FromDense(dense))
	entry := NewEntry(t.TempDir(), "key", "fingerprint")
	requireNoError(t, entry.Save(encoder.Sections))

	decoder := Decoder{entry.Load()}
	omittedFields := cmp.Options{
		cmpopts.IgnoreFields(scrape.Track{}, "Features"),
		cmpopts.IgnoreFields(scrape.Playlist{}, "AddedAt"),
		cmpopts.IgnoreFields(merge.Release{}, "Reason"),
		cmpopts.IgnoreFields(merge.Song{}, "FeatureSource"),
		cmpopts.IgnoreFields(merge.Catalog{}, "RareSongCount", "Rules", "AlbumRules", "Notes", "Namesakes"),
	}
	actual := []any{decoder.ReadCatalog(), decoder.ReadPlaylists()}
	if diff := cmp.Diff([]any{catalog, playlists}, actual, omittedFields); diff != "" {
		t.Error(diff)
	}
	if !mat.Equal(decoder.ReadDense(), dense) || !mat.Equal(decoder.ReadSparse(), dense) {
		t.Error("a decoded matrix differs from the encoded one")
	}
}

func TestLongListSpansSections(t *testing.T) {
	var e Encoder
	e.writeRecords(2*recordsPerSection+1, func(w *recordWriter, i int) { w.writeInt(i) })
	got := (&Decoder{e.Sections}).readRecords(func(r *recordReader, n *int) { *n = r.readInt() })
	if len(got) != 2*recordsPerSection+1 || !slices.IsSorted(got) || got[len(got)-1] != len(got)-1 {
		t.Errorf("%d records, the last of which is %d", len(got), got[len(got)-1])
	}
}

func FuzzLoadRejectsCorruptEntry(f *testing.F) {
	saved := [][]byte{[]byte("first"), {}, []byte("third section")}
	for offset := uint(0); offset < 130; offset += 7 {
		f.Add(offset, byte(1), offset%2*offset)
	}
	f.Fuzz(func(t *testing.T, offset uint, flip byte, truncation uint) {
		entry := NewEntry(t.TempDir(), "key", "fingerprint")
		requireNoError(t, entry.Save(saved))
		data, err := os.ReadFile(entry.path)
		requireNoError(t, err)
		data[offset%uint(len(data))] ^= flip
		requireNoError(t, os.WriteFile(entry.path, data[:uint(len(data))-truncation%uint(len(data))], 0o600))
		if got := entry.Load(); got != nil && !cmp.Equal(got, saved) {
			t.Fatalf("loaded %q", got)
		}
	})
}

func TestChangedFileInvalidatesEntry(t *testing.T) {
	directory := t.TempDir()
	path, modified := filepath.Join(directory, "lists.csv"), time.Now().Add(-time.Hour)
	writeInput := func(content string) Entry {
		requireNoError(t, os.WriteFile(path, []byte(content), 0o600))
		requireNoError(t, os.Chtimes(path, modified, modified))
		listed, err := files.List([]string{path})
		requireNoError(t, err)
		return NewEntry(directory, "key", ComputeFingerprint(listed))
	}
	entry := writeInput("before")
	requireNoError(t, entry.Save([][]byte{{1}}))
	if entry.Load() == nil {
		t.Error("the entry does not load")
	}
	time.Sleep(20 * time.Millisecond) // File timestamps have a coarse resolution.
	if writeInput("after!").Load() != nil {
		t.Error("a file of the same size and date did not invalidate the entry")
	}
}

func TestSaveEvictsOldestEntries(t *testing.T) {
	directory := t.TempDir()
	for i := range maxEntries + 3 {
		requireNoError(t, NewEntry(directory, fmt.Sprint(i), "").Save([][]byte{{1}}))
	}
	if entries, _ := os.ReadDir(directory); len(entries) != maxEntries {
		t.Errorf("%d entries", len(entries))
	}
}
