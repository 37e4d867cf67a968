package files

import (
	"errors"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/playmine/playmine/scrape"
)

const cleanTable = "playlist_name,track_name,artist_name,release_date,energy\n" +
	"Mix,Halo,Beyoncé,2008-11-14,0.72\nMix,1979,The Smashing Pumpkins,1995-10-02,0.787\n"

// listTableVariants returns cleanTable in the forms in which users save it.
func listTableVariants() fileTree {
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTable) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit(",", "\t"))
	header := []any{"Playlist Name", "Track Name", "Artist Name", "Release Date", "Energy"}
	rows := func(shift int) [][]any {
		return [][]any{
			{"My songs"},
			{},
			header,
			{"Mix", "Halo", "Beyoncé", 39766 - shift, .72},
			{"Mix", 1979, "The Smashing Pumpkins", 34974 - shift, .787},
		}
	}
	use1904 := func(book *excelize.File) {
		_ = book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	}
	return fileTree{
		"semicolons.csv":  edit(",", ";", ".", ","),
		"utf16.txt":       utf16,
		"mark.csv":        "\ufeff" + edit("\n", "\r\n"),
		"mac.csv":         edit("\n", "\r"),
		"headers.csv":     edit("playlist_name", " PLAYLIST NAME ", "track_name", "trackName"),
		"title.csv":       "sep=,\n[My songs], by me\n\n" + edit("\n", "\n,,,,\n"),
		"total.csv":       cleanTable + "Total,,,,\n",
		"american.csv":    edit("2008-11-14", "11/14/2008", "1995-10-02", "10/2/95"),
		"british.csv":     edit("2008-11-14", "14/11/2008", "1995-10-02", "02/10/1995"),
		"words.csv":       edit("2008-11-14", `"Nov 14th, 2008"`, "1995-10-02", "2-Oct-95"),
		"percent.csv":     edit("0.72", "72%", "0.787", "78.7%"),
		"guarded.csv":     edit("1979", "\"\t1979\""),
		"sheet.xlsx":      buildWorkbook(nil, [][]any{{"Notes"}}, rows(0)),
		"sheet-1904.xlsx": buildWorkbook(use1904, rows(1462)),
	}
}

func readFeatureFile(t *testing.T, name, content string, options Options) ([]scrape.Track, error) {
	return ReadFeatures(t.Context(), filepath.Join(fileTree{name: content}.write(t), name), options)
}

func TestTableVariantsEqualCleanTable(t *testing.T) {
	clean := fileTree{"a.csv": cleanTable}.read(t, Options{})
	assertEqual(t, formatPlaylists(clean), []string{"Mix 2: |Halo|Beyoncé, |1979|The Smashing Pumpkins"})
	for name, content := range listTableVariants() {
		t.Run(name, func(t *testing.T) {
			corpus := fileTree{name: content}.read(t, Options{})
			assertEqual(t, corpus.Playlists, clean.Playlists)
			assertEqual(t, corpus.Tracks, clean.Tracks, cmpopts.EquateNaNs())
			assertEqual(t, corpus.Notes, nil, cmpopts.EquateEmpty())
			tracks, err := readFeatureFile(t, name, content, Options{})
			assertEqual(t, err, nil)
			assertEqual(t, tracks, clean.Tracks, cmpopts.EquateNaNs())
		})
	}
}

func TestEncodingAppliesToTablesButNotJSON(t *testing.T) {
	legacy, _ := charmap.Windows1252.NewEncoder().String(cleanTable)
	files := fileTree{"marked.csv": "\ufeff" + cleanTable, "old.csv": legacy}
	_, err := Read(t.Context(), []string{files.write(t)}, Options{})
	assertInputError(t, err, "old.csv: line 2: not UTF-8 text")
	assertEqual(t, errors.Is(err, ErrEncoding), true)
	corpus := files.read(t, Options{Encoding: "windows-1252"})
	assertEqual(t, formatPlaylists(corpus), []string{"Mix 2: |Halo|Beyoncé, |1979|The Smashing Pumpkins"})
	jspf := fileTree{"a.jspf": `{"playlist": {"track": [{"title": "é"}]}}`}
	assertEqual(t, formatPlaylists(jspf.read(t, Options{Encoding: "windows-1252"})), []string{"a 1: |é|"})

	_, err = readFeatureFile(t, "old.csv", legacy, Options{})
	assertInputError(t, err, "line 2: not UTF-8 text")
	tracks, _ := readFeatureFile(t, "old.csv", legacy, Options{Encoding: "latin1"})
	assertEqual(t, tracks, corpus.Tracks, cmpopts.EquateNaNs())
}

func TestAmbiguousDateKeepsItsYear(t *testing.T) {
	const table = "track_name,release_date\nA,03/04/2018\n"
	_, err := readFeatureFile(t, "a.csv", table, Options{})
	assertInputError(t, err, `line 2: "03/04/2018" may have the day or the month first`)
	var notes []string
	tracks, _ := readFeatureFile(t, "a.csv", table, Options{Note: func(text string) { notes = append(notes, text) }})
	assertEqual(t, tracks, []scrape.Track{{Title: "A", ReleaseDate: "2018"}})
	assertEqual(t, len(notes), 1)
}

func TestColumnOverrides(t *testing.T) {
	files := fileTree{"a.csv": "Mix,Lied,Band,Title\nm,A,X,Dr\n"}
	columns := map[string]string{
		"playlist_name": "mix",
		"track_name":    "Lied",
		"artist_name":   "Band",
		"album_name":    "Platte",
	}
	corpus := files.read(t, Options{Columns: columns})
	assertEqual(t, formatPlaylists(corpus), []string{"m 1: |A|X"})
	assertEqual(t, strings.Contains(corpus.Notes[0], `no column has the header "Platte"`), true)
	_, err := Read(t.Context(), []string{files.write(t)}, Options{Columns: map[string]string{"song": "Lied"}})
	assertInputError(t, err, "song=Lied names no field")
}

func TestEverySheetIsRead(t *testing.T) {
	sheet := func(title string) [][]any { return [][]any{{"Track Name", "Artist Name(s)"}, {title, "X"}} }
	corpus := fileTree{"a.xlsx": buildWorkbook(nil, sheet("A"), [][]any{{"Notes"}}, sheet("B"))}.read(t, Options{})
	assertEqual(t, formatPlaylists(corpus), []string{"a 1: |A|X", "a: Sheet3 1: |B|X"})
}

func TestFeatureTables(t *testing.T) {
	energy := func(energy float64) *scrape.Features {
		n := math.NaN()
		return &scrape.Features{n, n, energy, n, n, n, n, n, n}
	}
	ranking, songs := [][]any{{"song", "album"}, {"A", "Album"}}, [][]any{{"song", "energy"}, {"A", .5}}
	for content, expected := range map[string][]scrape.Track{
		expandIDs("id,name,artists,energy\n@a,A,\"['X', \"\"Y's\"\"]\",0.5\n@b,B,X,NA\nTotal,,,9.5\n"): {
			{ID: expandIDs("@a"), Title: "A", Artists: []string{"X", "Y's"}, Features: energy(.5)},
			{ID: expandIDs("@b"), Title: "B", Artists: []string{"X"}},
		},
		"isrc,energy\nUSABC6600001,1\nUSABC6600002,50\n": {
			{ISRC: "USABC6600001", Features: energy(.01)}, {ISRC: "USABC6600002", Features: energy(.5)},
		},
		buildWorkbook(nil, ranking, songs, ranking): {{Title: "A", Features: energy(.5)}},
	} {
		got, err := readFeatureFile(t, "features", content, Options{})
		assertEqual(t, err, nil)
		assertEqual(t, got, expected, cmpopts.EquateNaNs())
	}
	_, err := readFeatureFile(t, "a.csv", "a,b\n1,2\n", Options{})
	assertInputError(t, err, `lacks the needed columns (it has "a, b")`)
}

func TestTimeFormattedTitleIsRestored(t *testing.T) {
	rows := [][]any{{"playlist", "title", "artist"}, {"m", (4*60 + 44) / 1440.0, "X"}, {"m", 0.123456789012345, "X"}}
	assertEqual(
		t,
		formatPlaylists(fileTree{"a.xlsx": buildWorkbook(nil, rows)}.read(t, Options{})),
		[]string{"m 2: |4:44|X, |0.123456789012345|X"},
	)
}
