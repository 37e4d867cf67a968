package reports

import (
	"encoding/csv"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/playmine/playmine/internal/testenv"
)

func formatCSV(t testing.TB, table *Table, d Dialect) string {
	return captureOutput(t, func(w io.Writer) error { return WriteCSV(w, table, d) })
}

func TestDialects(t *testing.T) {
	table := &Table{Rows: 3, Columns: []Column{
		newSongColumn("4:44", `Say "a;b"`, "Été"),
		Date("date", "", func(row int) string { return []string{"2017-06-30", "2017-06", "2017"}[row] }),
		newRealColumn("x", -0.125, math.NaN(), 1200),
		markPageOnly(newRealColumn("hidden", 1, 2, 3)),
	}}
	for name, expected := range map[string]string{
		"excel": "\uFEFFsong,date,x\n\"\t4:44\",2017-06-30,-0.1250\n" +
			"\"Say \"\"a;b\"\"\",\"\t2017-06\",\nÉté,2017,1200\n",
		"excel-semicolon": "\uFEFFsong;date;x\n\"\t4:44\";2017-06-30;-0,1250\n" +
			"\"Say \"\"a;b\"\"\";\"\t2017-06\";\nÉté;2017;1200\n",
		"plain": "song,date,x\n4:44,2017-06-30,-0.1250\n\"Say \"\"a;b\"\"\",2017-06,\nÉté,2017,1200\n",
	} {
		dialect, err := ParseDialect(name)
		requireNoError(t, err)
		if got := formatCSV(t, table, dialect); got != expected {
			t.Errorf("%s:\n got %q\nexpected %q", name, got, expected)
		}
	}
	if _, err := ParseDialect("tsv"); err == nil || !strings.Contains(err.Error(), "excel-semicolon") {
		t.Errorf("an unknown dialect gave %v", err)
	}
}

func TestOnlyConvertibleTextIsEscaped(t *testing.T) {
	for _, text := range []string{
		"=1+1", "+", "-", "@home", " =A1", "\t=A1", "＝1", "4:44", "1-800-273-8255", "007", "1989", "1e5", "1/2",
		"50%", "$100", "(1)", "1,5", "3.14",
		"5 AM", "9am", "May 10", "1 März", "Dec 4", "TRUE", "falsch", "#N/A", "2017-06-30",
	} {
		if !needsSpreadsheetEscape(text) {
			t.Errorf("%q is not escaped", text)
		}
	}
	for _, text := range []string{"", "Runaway", "808s & Heartbreak", "30 Hours", "May", "True Love", "A", "Été 67",
		"坂本龍一", "4qYLPta5HZ36idWiXtqh7B", "a=b", "p0834", "M83", "AM 180"} {
		if needsSpreadsheetEscape(text) {
			t.Errorf("%q is escaped", text)
		}
	}
}

func TestCSVTextRoundTrips(t *testing.T) {
	testenv.CheckProperty(t, func(r *rapid.T) {
		// encoding/csv reads CR LF as LF even inside quotes.
		text := rapid.OneOf(rapid.String(), rapid.SampledFrom(specialTitles)).Draw(r, "text")
		text = strings.ReplaceAll(text, "\r", "")
		dialect := Dialect(rapid.IntRange(0, 2).Draw(r, "dialect"))
		table := &Table{Rows: 1, Columns: []Column{newRealColumn("x", 1), newSongColumn(text)}}
		reader := csv.NewReader(strings.NewReader(formatCSV(t, table, dialect)))
		if dialect == ExcelSemicolon {
			reader.Comma = ';'
		}
		records, err := reader.ReadAll()
		if dialect != Plain && needsSpreadsheetEscape(text) {
			text = "\t" + text
		}
		if err != nil || len(records) != 2 || records[1][1] != text {
			r.Fatalf("read %q, %v", records, err)
		}
	})
}

func TestNumbersKeepSixDigitsAndNeverLookLikeThousands(t *testing.T) {
	threeDecimals := regexp.MustCompile(`\.\d{3}$`)
	testenv.CheckProperty(t, func(r *rapid.T) {
		thousandths := rapid.Map(rapid.IntRange(-1e6, 1e6), func(n int) float64 { return float64(n) / 1000 })
		x := rapid.OneOf(rapid.Float64Range(-1e300, 1e300), thousandths).Draw(r, "x")
		text := string(appendNumber(nil, x, '.'))
		read, err := strconv.ParseFloat(text, 64)
		if err != nil || math.Abs(read-x) > 5.1e-6*math.Abs(x) || threeDecimals.MatchString(text) {
			r.Fatalf("wrote %q", text)
		}
	})
}

// newCountingTable returns a table whose column n has the row indexes.
func newCountingTable(rowCount int) *Table {
	return &Table{Rows: rowCount, Columns: []Column{Integer("n", "", func(row int) int { return row })}}
}

func TestLongTablesKeepTheirOrder(t *testing.T) {
	for _, rows := range []int{0, 2048, 32768, 70001} {
		expected := []string{"n"}
		for row := range rows {
			expected = append(expected, strconv.Itoa(row))
		}
		got := formatCSV(t, newCountingTable(rows), Plain)
		if got != strings.Join(expected, "\n")+"\n" {
			t.Errorf("%d rows are not captureOutput once each, in order", rows)
		}
	}
}

func TestTextIsAlignedAndSanitized(t *testing.T) {
	table := &Table{Rows: 3, Columns: []Column{newSongColumn("坂本", "a\x1b[2J\nb", "\u202ec"),
		newRealColumn("x", 12.5, math.NaN(), -1e-9)}}
	expected := "song           x\n坂本     12.5000\na [2J b\n c        0.0000\n"
	actual := captureOutput(t, func(w io.Writer) error { return WriteText(w, table) })
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}

func TestM3UEntriesHaveALinkOrAFileName(t *testing.T) {
	playlist := Playlist{Title: "One\n/etc/passwd", Songs: []Song{
		{Title: "Two\r\nfile.mp3", Artist: "Ann", Link: formatLink(1), DurationMS: 61600},
		{Title: "Unknown length", Link: formatLink(2)},
		{Title: "#1 ../Local", Link: "file:///music.mp3"},
	}}
	expected := "#EXTM3U\n#PLAYLIST:One /etc/passwd\n#EXTINF:62,Ann - Two  file.mp3\n" + formatLink(1) +
		"\n#EXTINF:-1,Unknown length\n" + formatLink(2) + "\n#EXTINF:-1,#1 ../Local\n./#1 .._Local.mp3\n"
	actual := captureOutput(t, func(w io.Writer) error { return WriteM3U(w, playlist) })
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkMillionNeighbors(b *testing.B) {
	const songs = 100_000
	titles, ids := make([]string, songs), make([]string, songs)
	for song := range songs {
		titles[song], ids[song] = formatTitle(song), "4qYLPta5HZ36idWi"+strconv.Itoa(song+songs)
	}
	song := func(name string, cells []string) Column {
		return Text(name, "", func(row int) string { return cells[row/10] })
	}
	neighbor := func(name string) Column {
		return Text(name, "", func(row int) string { return titles[row*7919%songs] })
	}
	table := &Table{Rows: 10 * songs, Columns: []Column{
		song("song", titles), song("artist", titles), Integer("rank", "", func(row int) int { return row%10 + 1 }),
		neighbor("neighbor"), neighbor("neighbor_artist"),
		Real("similarity", "", func(row int) float64 { return 1 / float64(row%97+2) }),
		Integer("shared_playlists", "", func(row int) int { return row % 97 }), song("track_id", ids),
	}}
	for b.Loop() {
		requireNoError(b, WriteCSV(io.Discard, table, Excel))
	}
}
