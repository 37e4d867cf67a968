package reports

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// writeSheetRows writes the XML of the rows of sheet, from row 2. It is several times faster than
// [excelize.StreamWriter], which allocates for each cell.
func writeSheetRows(w io.Writer, sheet tableSheet, styles *workbookStyles) error {
	const flushSize = 64 << 10
	columns := sheet.table.listFileColumns()
	// A cell starts with prefixes[column], its row number and suffixes[column].
	prefixes, suffixes := make([]string, len(columns)), make([]string, len(columns))
	for i, column := range columns {
		letters, err := excelize.ColumnNumberToName(i + 1)
		if err != nil {
			return err
		}
		prefixes[i], suffixes[i] = `<c r="`+letters, fmt.Sprintf(`" s="%d"`, styles.cells[column.Kind])
	}
	var buffer, rowNumber []byte
	for position, row := range sheet.rows {
		rowNumber = strconv.AppendInt(rowNumber[:0], int64(position+2), 10)
		buffer = append(append(append(buffer, `<row r="`...), rowNumber...), `">`...)
		for i := range columns {
			cellStart := len(buffer)
			buffer = append(append(append(buffer, prefixes[i]...), rowNumber...), suffixes[i]...)
			valueStart := len(buffer)
			buffer = columns[i].appendSheetValue(buffer, row)
			if len(buffer) == valueStart {
				buffer = buffer[:cellStart]
			}
		}
		buffer = append(buffer, "</row>"...)
		if len(buffer) >= flushSize || position == len(sheet.rows)-1 {
			if _, err := w.Write(buffer); err != nil {
				return err
			}
			buffer = buffer[:0]
		}
	}
	return nil
}

// appendSheetValue completes a cell's element after its style attribute. It appends nothing for an empty cell.
func (c *Column) appendSheetValue(buffer []byte, row int) []byte {
	if c.Kind.isNumeric() {
		return appendSheetNumber(buffer, c.Number(row))
	}
	text := c.Text(row)
	if text == "" {
		return buffer
	}
	if c.Kind == DateKind {
		const secondsPerDay, unixEpochSerialNumber = 24 * 60 * 60, 25_569
		if date, err := time.Parse(time.DateOnly, text); err == nil && date.Year() > 1900 {
			return appendSheetNumber(buffer, float64(date.Unix()/secondsPerDay+unixEpochSerialNumber))
		}
	}
	buffer = append(buffer, ` t="inlineStr"><is><t`...)
	if text[0] <= ' ' || text[len(text)-1] <= ' ' || len(text) > excelize.TotalCellChars {
		buffer = append(buffer, ` xml:space="preserve"`...)
	}
	return append(appendSheetText(append(buffer, '>'), truncateCellText(text)), "</t></is></c>"...)
}

func appendSheetNumber(buffer []byte, value float64) []byte {
	if !isFinite(value) {
		return buffer
	}
	return append(appendNumber(append(buffer, "><v>"...), value, '.'), "</v></c>"...)
}

// truncateCellText returns the longest prefix of text that a cell can hold. The limit is in UTF-16 code units.
func truncateCellText(text string) string {
	if len(text) <= excelize.TotalCellChars {
		return text
	}
	unitCount := 0
	for offset, character := range text {
		unitCount += utf16.RuneLen(character)
		if unitCount > excelize.TotalCellChars {
			return text[:offset]
		}
	}
	return text
}

// isLiteralInXML is set for each ASCII character that needs no escaping in a cell.
var isLiteralInXML = func() (table [256]bool) {
	for character := ' '; character < utf8.RuneSelf; character++ {
		table[character] = !bytes.ContainsRune([]byte("<>&_"), character)
	}
	return table
}()

// characterEscapePattern matches the start of text that a spreadsheet would decode as one character, such as _x0041_.
var characterEscapePattern = regexp.MustCompile(`^_x[0-9a-fA-F]{4}_`)

// appendSheetText appends text as XML character data. A character that XML does not allow becomes U+FFFD.
func appendSheetText(buffer []byte, text string) []byte {
	for {
		length := 0
		for length < len(text) && isLiteralInXML[text[length]] {
			length++
		}
		buffer, text = append(buffer, text[:length]...), text[length:]
		if text == "" {
			return buffer
		}
		character, size := utf8.DecodeRuneInString(text)
		switch {
		case character == '_' && characterEscapePattern.MatchString(text):
			buffer = append(buffer, "_x005F_"...)
		case character == '_' || character >= utf8.RuneSelf && character < utf8.RuneError:
			buffer = append(buffer, text[:size]...)
		default:
			escaped := bytes.NewBuffer(buffer)
			_ = xml.EscapeText(escaped, []byte(text[:size])) // A bytes.Buffer returns no error.
			buffer = escaped.Bytes()
		}
		text = text[size:]
	}
}
