package tabular

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"github.com/playmine/playmine/internal/errkind"
)

func readAll(content string) (table [][]string, err error) {
	isHeader := func(cells []string) bool { return FindColumn(cells, "title") >= 0 }
	rows, err := Open(strings.NewReader(content), "t", Options{IsHeader: isHeader, ShortCells: true})
	if err != nil {
		return nil, err
	}
	for {
		cells, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return table, rows.Close()
		} else if err != nil {
			return nil, errors.Join(err, rows.Close())
		}
		table = append(table, slices.Clone(cells))
	}
}

func buildWorkbook(rows ...[]any) string {
	book := excelize.NewFile()
	for i, row := range rows {
		cell, _ := excelize.CoordinatesToCellName(1, i+1)
		_ = book.SetSheetRow("Sheet1", cell, &row)
	}
	data, _ := book.WriteToBuffer()
	return data.String()
}

func compressGzip(content string) string {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return compressed.String()
}

var equivalentTables = map[string]string{
	"commas":     "title,by\n\"a, \"\"b\"\"\",é\nc,\n",
	"semicolons": "Export, 2020\r\n\r\nTitle;By\r\n\"a, \"\"b\"\"\";é\r\n;\r\nc;\r\n",
	"tabs":       "\ufeff TITLE \tby\na, \"b\"\té\t\nc\n",
	"appended":   "title|by\na, \"b\"|é\n\ufefftitle|by\nc|",
	"unescaped":  "\"title\",\"by\"\n\"a, \"b\"\",\"é\"\n\"c\",\"\"\n",
	"reordered":  "title,by\n\"a, \"\"b\"\"\",é\nBy,Title\n,c\n",
	"gzip":       compressGzip("title|by\na, \"b\"|é\nc|\n"),
	"workbook": buildWorkbook(
		[]any{"Export"},
		nil,
		[]any{"Title", "By"},
		[]any{`a, "b"`, "é", "a remark"},
		nil,
		[]any{"c"},
	),
}

func TestEquivalentTablesGiveSameRows(t *testing.T) {
	for name, content := range equivalentTables {
		got, err := readAll(content)
		if diff := cmp.Diff([][]string{{`a, "b"`, "é"}, {"c", ""}}, got); diff != "" {
			t.Errorf("%s: %v, -expected +got:\n%s", name, err, diff)
		}
	}
}

func TestMultilineCellIsOneCell(t *testing.T) {
	got, err := readAll("title,about\na,\"One, two,\nand \"\"three\"\"\"\n")
	if diff := cmp.Diff([][]string{{"a", "One, two,\nand \"three\""}}, got); diff != "" {
		t.Errorf("%v, -expected +got:\n%s", err, diff)
	}
}

func TestUnescapedQuotesDoNotShiftCells(t *testing.T) {
	for content, expected := range map[string][][]string{
		"title,by,on\n1,\"6'4\"\",\"a,b\"\n2,12\" Mix,c\n": {{"1", `6'4"`, "a,b"}, {"2", `12" Mix`, "c"}},
		"title\tby\n\"Q\" Is\tx\nB\ty\n7\"\tz\n":           {{`"Q" Is`, "x"}, {"B", "y"}, {`7"`, "z"}},
		"title\tby\n\"Til\tx\nB\ty\n7\"\tz\n":              {{`"Til`, "x"}, {"B", "y"}, {`7"`, "z"}},
		"title,by\n12\" Mix,\"two\nlines\"\n":              {{`12" Mix`, "two\nlines"}},
	} {
		got, err := readAll(content)
		if diff := cmp.Diff(expected, got); diff != "" {
			t.Errorf("%q: %v, -expected +got:\n%s", content, err, diff)
		}
	}
}

func TestErrorsIncludeLocation(t *testing.T) {
	for content, expected := range map[string]string{
		"":                                         "t is empty",
		"a,b\n":                                    `t lacks the needed columns (it has "a, b")`,
		"title,by\r\na,b\r\n\xe9,c\r\n":            "t: line 3: not UTF-8 text",
		"title,by,on\na,b\ntitle,on\nc,d\n":        "t: line 3: a second header",
		"t\x00i\x00":                               "utf-16le",
		"title,by\n\"\"a\"\",\"b\"\nc,d,e\n":       "t: line 3: 3 cells under a header of 2",
		"title,by\n\"a,b\n\"c\",d\n":               "t: line 2: a quotation mark is never closed",
		"title,by\na,\"b\n":                        "t: line 2: a quotation mark is never closed",
		compressGzip("title,by\na,b\n")[:20]:       "t is corrupt",
		buildWorkbook([]any{"title"})[:100]:        "t is corrupt",
		buildWorkbook([]any{"a"}, []any{"b", "c"}): `(it has "b, c")`,
	} {
		if _, err := readAll(content); !errors.Is(err, errkind.ErrInput) || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func TestDecompressionLimits(t *testing.T) {
	for sizes, isAllowed := range map[[2]int64]bool{
		{5 << 30, 33 << 30}: true, {100, ratioExemptBytes}: true,
		{1 << 20, 1 << 30}: false, {100 << 30, 300 << 30}: false,
	} {
		if err := CheckDecompressedSize("t", sizes[0], sizes[1]); (err == nil) != isAllowed {
			t.Errorf("%d: got %v", sizes, err)
		}
	}
	bomb, err := Decompress(strings.NewReader(strings.Repeat(compressGzip(strings.Repeat("a", 1<<20)), 1000)), "t")
	if err != nil {
		t.Fatal(err)
	}
	if n, err := io.Copy(io.Discard, bomb); !errors.Is(err, errkind.ErrInput) || n > 2*ratioExemptBytes {
		t.Errorf("decompressed %d bytes: %v", n, err)
	}
}

func FuzzOpen(f *testing.F) {
	for _, content := range equivalentTables {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		table, err := readAll(content)
		if err != nil && !errors.Is(err, errkind.ErrInput) {
			t.Errorf("not an input error: %v", err)
		}
		if slices.ContainsFunc(table, func(row []string) bool { return len(row) != len(table[0]) }) {
			t.Errorf("ragged rows: %q", table)
		}
	})
}

// FuzzSheet mutates the XML of a sheet, which [FuzzOpen] cannot reach because of the zip checksums.
func FuzzSheet(f *testing.F) {
	const header = `<row r="1"><c r="A1" t="s"><v>0</v></c></row>`
	f.Add(`<row r="2"><c r="A2" t="inlineStr"><is><t>a</t></is></c><c r="B2" s="0"><v>1.5</v></c></row>`)
	f.Add(`<row><c t="s"><v>-1</v></c><c t="d" s="-9"><f>A1</f><v>2020-01-01</v></c></row>`)
	f.Add(`<row r="-2"><c r="A0" t="s"><v>99</v></c></row>`)
	validWorkbook := buildWorkbook([]any{"title"})
	parts, _ := zip.NewReader(strings.NewReader(validWorkbook), int64(len(validWorkbook)))
	f.Fuzz(func(t *testing.T, rows string) {
		var content strings.Builder
		book := zip.NewWriter(&content)
		for _, part := range parts.File {
			if strings.HasSuffix(part.Name, "sheet1.xml") {
				sheet, _ := book.CreateHeader(&zip.FileHeader{Name: part.Name})
				_, _ = io.WriteString(sheet, "<worksheet><sheetData>"+header+rows+"</sheetData></worksheet>")
			} else {
				_ = book.Copy(part)
			}
		}
		_ = book.Close()
		if _, err := readAll(content.String()); err != nil && !errors.Is(err, errkind.ErrInput) {
			t.Errorf("not an input error: %v", err)
		}
	})
}

// FuzzValidCSV checks that the recovery of invalid quoting never changes a valid RFC 4180 record.
func FuzzValidCSV(f *testing.F) {
	f.Add(`a,"b"`, `"c"`, "d;e")
	f.Add(`a","b`, `c`, `,`)
	f.Add("a", "b", "Well, I walked, and walked\n\"Come home,\" she said, \"come\"\nOh, no")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		expected := []string{"<" + a, b, c + ">"}
		all := strings.Join(expected, " ")
		trimCells(expected)
		if !utf8.ValidString(all) || strings.ContainsAny(all, "\x00\r") {
			return
		}
		var content strings.Builder
		_ = csv.NewWriter(&content).WriteAll([][]string{{"title", "by", "on"}, expected})
		got, err := readAll(content.String())
		if diff := cmp.Diff([][]string{expected}, got); diff != "" {
			t.Errorf("%v, -expected +got:\n%s", err, diff)
		}
	})
}
