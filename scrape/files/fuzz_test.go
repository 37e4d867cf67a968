package files

import (
	"encoding/json/jsontext"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/tableformat"
)

func readInMemory(t *testing.T, name, content string, wrap func(io.Reader) io.Reader) (*scrape.Corpus, error) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(wrap(strings.NewReader(content))), nil }
	result, err := readSources(
		t.Context(),
		[]source{{name: name, isExplicit: true, open: open}},
		Options{},
		&collect.Pass{},
	)
	if err != nil {
		if !errors.Is(err, errkind.ErrInput) {
			t.Fatalf("not an input error: %v", err)
		}
		return nil, err
	}
	return result.finish(), nil
}

func passThrough(r io.Reader) io.Reader { return r }

// FuzzRead checks every format: the corpus is valid, and does not depend on the sizes of the reads.
func FuzzRead(f *testing.F) {
	for _, s := range samples {
		f.Add(collect.GetExtension(s.name), expandIDs(s.content))
	}
	for name, content := range listTableVariants() {
		f.Add(collect.GetExtension(name), content)
	}
	f.Fuzz(func(t *testing.T, extension, content string) {
		corpus, err := readInMemory(t, "a"+extension, content, passThrough)
		if err != nil {
			return
		}
		for _, p := range corpus.Playlists {
			lastPosition := p.Position(len(p.Entries) - 1)
			if lastPosition >= p.Length || !slices.IsSorted(p.Positions) || p.Position(0) < 0 ||
				p.AddedAt != nil && (len(p.AddedAt) != len(p.Entries) || slices.Min(p.AddedAt) < 0) {
				t.Errorf("invalid playlist %+v", p)
			}
		}
		for _, track := range corpus.Tracks {
			if track.ID+track.Title == "" ||
				!utf8.ValidString(track.ID+track.Title+track.Album+strings.Join(track.Artists, "")) {
				t.Errorf("invalid track %#v", track)
			}
		}
		secondResult, _ := readInMemory(t, "a"+extension, content, iotest.OneByteReader)
		assertEqual(t, secondResult, corpus, cmpopts.EquateNaNs())
	})
}

// FuzzTemplate compares the template matcher with the tokenizer, which reads the whole array after a null element.
func FuzzTemplate(f *testing.F) {
	entry := expandIDs(
		`{"pos": 10, "track_uri": "spotify:track:@a", "track_name": "A\u00e9\"\\",
		"artist_name": " X", "duration_ms": 5}`,
	)
	for _, second := range []string{
		entry, `{}`, `null`, strings.Replace(entry, "10", "01", 1), strings.Replace(entry, "X", "\t", 1),
	} {
		f.Add(entry + ",\n" + second)
	}
	f.Fuzz(func(t *testing.T, entries string) {
		file := func(entries string) string { return `[{"pid": 1, "tracks": [` + entries + `], "name": "padding"}]` }
		fast, err := readInMemory(t, "a.json", file(entries), passThrough)
		if !jsontext.Value("[" + entries + "]").IsValid(scrape.LenientJSON) {
			if err == nil && !strings.Contains(entries, "]") {
				t.Error("invalid JSON was read")
			}
			return
		}
		if strings.TrimSpace(entries) == "" {
			return
		}
		slow, slowErr := readInMemory(t, "a.json", file("null,"+entries), passThrough)
		assertEqual(t, err == nil, slowErr == nil)
		if err == nil && slowErr == nil {
			assertEqual(t, fast.Playlists, slow.Playlists)
			assertEqual(t, fast.Tracks, slow.Tracks)
		}
	})
}

func FuzzFeatures(f *testing.F) {
	validDate := regexp.MustCompile(`^(\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?)?$`)
	for _, content := range listTableVariants() {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		table, err := tableformat.ReadFeatures(
			tabular.NewStreamOpener(strings.NewReader(content), "f"),
			"a",
			&collect.Pass{},
			isArtistX,
		)
		if err != nil && !errors.Is(err, errkind.ErrInput) {
			t.Errorf("not an input error: %v", err)
		}
		for _, track := range table.Tracks {
			if !validDate.MatchString(track.ReleaseDate) {
				t.Errorf("malformed date %q", track.ReleaseDate)
			}
		}
	})
}
