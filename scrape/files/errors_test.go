package files

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

func TestUnsupportedFileIsSkippedUnlessExplicit(t *testing.T) {
	for _, test := range []struct{ name, content, reason string }{
		{"empty.csv", "\n", "it is empty"},
		{"cover.png", "\x89PNG\r\n\x1a\n\x00\x00", "it is not UTF-8 text"},
		{"old.xls", "\xd0\xcf\x11\xe0\x00", "old or password-protected"},
		{"README", "Some words that go on and on for a good while, and more\n", "no known playlist format"},
		{"budget.csv", "item,cost\na,1\n", `its columns are "item, cost"`},
		{"features.csv", "track_id,energy\na,1\n", "audio features but no playlist column"},
		{"ids.csv", "track_id,plays\na,1\n", "it needs a playlist_id or playlist_name column"},
		{"notes.txt", "caf\xe9", "it is not UTF-8 text"},
		{"rekordbox.xml", `<?xml version="1.0"?><DJ_PLAYLISTS Version="1.0.0"/>`, "Rekordbox"},
		{"Info.plist", `<plist><dict><key>a</key><true/></dict></plist>`, "property list"},
		{"radio.pls", "[playlist]\nFile1=a.mp3\n", "PLS"},
		{"Mix videos.csv", "Video ID,Playlist video creation timestamp\nv,2024-01-01\n", "Google Takeout"},
		{"Userdata.json", `{"username": "x"}`, "no known playlist format"},
		{"StreamingHistory0.json", `[{"endTime": "x", "msPlayed": 1}]`, "streaming history"},
		{"video.m3u8", "#EXTM3U\n#EXT-X-VERSION:3\n", "HLS"},
	} {
		directory := fileTree{test.name: test.content, "good.csv": cleanTable}.write(t)
		corpus, err := Read(t.Context(), []string{directory}, Options{})
		if err != nil || corpus.PlaylistsRead != 1 || corpus.Skipped["stray file"] != 1 ||
			!strings.Contains(corpus.Notes[0], test.reason) {
			t.Errorf("%s: got %+v, %v", test.name, corpus, err)
		}
		_, err = Read(t.Context(), []string{filepath.Join(directory, test.name)}, Options{})
		assertInputError(t, err, test.reason)
	}
}

type invalidFile struct{ name, content, message string }

func assertReadFails(t *testing.T, tests []invalidFile) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := Read(
				t.Context(),
				[]string{fileTree{test.name: test.content, "good.csv": cleanTable}.write(t)},
				Options{},
			)
			assertInputError(t, err, test.name)
			assertInputError(t, err, test.message)
		})
	}
}

// corruptSheetChecksum changes the checksum of a sheet in the zip's central directory.
func corruptSheetChecksum(book string) string {
	const checksumBeforeName = 30
	changed := []byte(book)
	changed[strings.LastIndex(book, "xl/worksheets/sheet2.xml")-checksumBeforeName]++
	return string(changed)
}

func TestCorruptFileIsAnError(t *testing.T) {
	truncate := func(content string) string { return content[:len(content)/2] }
	assertReadFails(t, []invalidFile{
		{"cut.json", truncate(generateSlice(0, 2)), "line 601: the file is truncated"},
		{
			"typo.json",
			strings.Replace(generateSlice(0, 2), `"pos": 50,`, `"pos": 50;`, 1),
			"line 503: invalid character ';'",
		},
		{"comma.json", `[{"pid": 1, "tracks": [{"track_name": "A"},]}]`, "line 1: invalid character ','"},
		{"start.json", "// saved\n" + generateSlice(0, 1), "line 1: invalid character '/'"},
		{"type.json", `[{"pid": 1, "tracks": 3}]`, "expected an array, got a number"},
		{"reply.json", `{"items": [{"track": {"name": "A", "artists": 3}}]}`, "does not match the service's schema"},
		{
			"latin1.json",
			"[{\"pid\": 1, \"tracks\": [\n{\"track_name\": \"\xe9\"}]}]",
			"line 2: a string is not valid UTF-8",
		},
		{"newer.json", `{"format": "playmine-playlist", "version": 99}`, "99"},
		{"cut.json.gz", truncate(compressGzip(generateSlice(0, 2))), "corrupt"},
		{"cut.zip", truncate(fileTree{"a.csv": cleanTable}.compressZip()), "corrupt"},
		{"cut.xlsx", truncate(listTableVariants()["sheet.xlsx"]), "corrupt"},
		{"changed.xlsx", corruptSheetChecksum(listTableVariants()["sheet.xlsx"]), "corrupt"},
		{"cut.xspf", "<playlist>\n<trackList><track>", "line 2: invalid XML: unexpected EOF"},
		{"cut.csv", longHeader + "1,a,t,A,X\n1,a,u", "line 3: the file ends in the middle of a row"},
		{"quote.csv", longHeader + "1,a,t,\"A,X\n1,a,u,B,X\n", "line 2: a quotation mark is never closed"},
		{"cells.csv", longHeader + "1,a,t,A,Tyler, The Creator\n", "line 2: 6 cells under a header of 5"},
		{"orphan.csv", longHeader + ",,t,A,X\n", "line 2: the song is in no playlist"},
		{"number.csv", strings.Replace(cleanTable, "0.72", "high", 1), `line 2: energy "high" is not a number`},
		{"thousands.csv", strings.Replace(cleanTable, "0.787", "787", 1), "thousands separator"},
		{"length.csv", "playlist_id,track_id,playlist_length\n1,a,1\n1,b,1\n", "line 3: the playlist has more rows"},
		{"duplicates.csv", "playlist_id,track_id,track_id\n1,a,b\n", `two columns have the header "track_id"`},
	})
}

func TestLimits(t *testing.T) {
	long := strings.Repeat("a", tabular.MaxRowBytes+2*tabular.BufferSize)
	nested := cleanTable
	for range maxZipDepth + 1 {
		nested = fileTree{"inner.zip": nested}.compressZip()
	}
	assertReadFails(t, []invalidFile{
		{"field.csv", longHeader + "1,a,t," + long + long, "limit of 4 MiB"},
		{"field.json", `[{"pid": 1, "name": "` + long + long, "limit of 4 MiB"},
		{"field.xspf", "<playlist><title>" + long, "limit of 4 MiB"},
		{"field.m3u", long, "limit of 4 MiB"},
		{"deep.json", `[{"pid": 1, "x": ` + strings.Repeat("[", 20_000), "exceeded max depth"},
		{"nested.zip", nested, "nested zips"},
		{"twice.csv.gz", compressGzip(compressGzip(cleanTable)), "gzipped twice"},
		{
			"entries.json",
			`[{"pid": 1, "tracks": [` + strings.Repeat("{},", collect.MaxEntries+2),
			"limit of 1000000 entries",
		},
	})
}

func TestLimitsOnTotals(t *testing.T) {
	pass := &collect.Pass{}
	file := collect.NewFile("a", true, pass)
	file.Summary.Playlists = collect.MaxPlaylists + 1
	_, err := (&limitReader{file: file}).Read(nil)
	assertInputError(t, err, "limit of 2000000 playlists")

	state := &readState{totalBytes: 1000}
	state.decompressedBytes.Store(1 << 30)
	_, err = (&limitReader{file: collect.NewFile("a", true, pass), state: state}).Read(nil)
	assertInputError(t, err, "the input decompresses to more than the limit")
}
