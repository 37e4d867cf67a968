package xlsx

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"
)

// readAllRows returns the rows of reader by row number.
func readAllRows(reader *SheetReader) (map[int][]string, error) {
	rows := map[int][]string{}
	for {
		cells, rowNumber, err := reader.ReadRow()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		rows[rowNumber] = slices.Clone(cells)
	}
}

func parseSheet(content io.Reader) (map[int][]string, error) {
	sharedStrings := &stringTable{text: "firstsecond", ends: []uint32{5, 11}}
	return readAllRows(&SheetReader{scanner: newTagScanner(content), sharedStrings: sharedStrings})
}

const sheetXML = `<?xml version="1.0"?><x:worksheet><x:sheetData>
	<x:row r="2" ht="3"><x:c t='s' r='B2'><x:v>1</x:v></x:c>
		<x:c r = "D2" note="a>b"><x:f>1+1</x:f><x:v>2</x:v></x:c></x:row>
	<!-- <row><c><v>comment</v></c></row> -->
	<row><c s="1"/><c t="inlineStr"><is><r><t>R&amp;B </t></r><r><t><![CDATA[<&>]]>&#233;</t></r>
		<rPh><t>phonetic</t></rPh></is></c><c t="str"><v>a_x000A_b_x005F_x0041_</v></c><c><v/></c></row>
	</x:sheetData></x:worksheet>`

func TestReadsEachCellForm(t *testing.T) {
	expected := map[int][]string{2: {"", "second", "", "2"}, 3: {"", "R&B <&>é", "a\nb_x0041_"}}
	readers := []io.Reader{strings.NewReader(sheetXML), iotest.OneByteReader(strings.NewReader(sheetXML))}
	for _, content := range readers {
		actual, err := parseSheet(content)
		if diff := cmp.Diff(expected, actual); err != nil || diff != "" {
			t.Errorf("error %v, difference:\n%s", err, diff)
		}
	}
}

func TestRejectsMalformedSheet(t *testing.T) {
	for expectedText, rows := range map[string]string{
		"unexpected EOF":        `<row><c><v>1</v></c></row>`,
		"missing shared string": `<row><c t="s"><v>2</v></c></row>`,
		"more than 16384":       `<row><c r="ZZZZZZZZZZZZZZZZZZZZ1"><v>1</v></c></row>`,
		"not UTF-8":             "<row><c><v>\xe9</v></c></row>",
		"limit of 4 MiB":        "<row><c><v>" + strings.Repeat("1", 2*maxTokenBytes),
	} {
		_, err := parseSheet(strings.NewReader("<sheetData>" + rows))
		if err == nil || !strings.Contains(err.Error(), expectedText) {
			t.Errorf("error = %v, expected %q", err, expectedText)
		}
	}
}

func TestReadsWorkbookWrittenByExcelize(t *testing.T) {
	book := excelize.NewFile()
	expected := []string{"Beyoncé & \"Jay\" <3", "line\nbreak", "", "0.25", "literal_x0041_"}
	err := errors.Join(
		book.SetSheetName("Sheet1", "Songs"),
		book.SetSheetRow("Songs", "A3", &[]any{expected[0], expected[1], nil, 0.25, "literal_x005F_x0041_"}),
		book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)}))
	var data bytes.Buffer
	if err := errors.Join(err, book.Write(&data)); err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(data.Bytes()), int64(data.Len()))
	if err != nil {
		t.Fatal(err)
	}
	workbook, err := Open(archive)
	if err != nil || len(workbook.Sheets) != 1 || workbook.Sheets[0].Name != "Songs" || !workbook.Uses1904Epoch {
		t.Fatalf("workbook = %+v, error = %v", workbook, err)
	}
	reader, err := workbook.OpenSheet(workbook.Sheets[0])
	if err != nil {
		t.Fatal(err)
	}
	rows, err := readAllRows(reader)
	if diff := cmp.Diff(expected, rows[3]); errors.Join(err, reader.Close()) != nil || diff != "" {
		t.Errorf("error %v, difference:\n%s", err, diff)
	}
}

func FuzzReadRow(f *testing.F) {
	f.Add(sheetXML)
	f.Fuzz(func(t *testing.T, content string) {
		expected, expectedErr := parseSheet(strings.NewReader(content))
		actual, err := parseSheet(iotest.OneByteReader(strings.NewReader(content)))
		if diff := cmp.Diff(expected, actual); (err == nil) != (expectedErr == nil) || diff != "" {
			t.Errorf("the result depends on the read size: errors %v and %v, difference:\n%s", expectedErr, err, diff)
		}
	})
}
