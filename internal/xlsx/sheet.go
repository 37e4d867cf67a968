package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// maxColumns is the number of columns of a sheet, A to XFD.
const maxColumns = 16384

// SheetReader streams the rows of one sheet.
type SheetReader struct {
	part          io.ReadCloser
	scanner       *tagScanner
	sharedStrings *stringTable

	isInSheetData bool
	rowNumber     int
	cells         []string
	text          []byte
}

// ReadRow returns the next stored row and its one-based number, or [io.EOF]. Cells hold raw values without number
// formats, so a date is a number of days. The next call reuses the slice.
func (r *SheetReader) ReadRow() (cells []string, rowNumber int, err error) {
	s := r.scanner
	for {
		if r.isInSheetData {
			err = s.scanInside()
		} else {
			err = s.scan()
		}
		switch {
		case err != nil:
			return nil, 0, err
		case string(s.name) == "sheetData":
			r.isInSheetData = !s.isEnd && !s.isEmpty
		case r.isInSheetData && s.isStartTag("row"):
			err := r.readCells()
			return r.cells, r.rowNumber, err
		}
	}
}

// Close reads the rest of the sheet, so that its checksum is verified.
func (r *SheetReader) Close() error {
	_, err := io.Copy(io.Discard, r.part)
	return errors.Join(err, r.part.Close())
}

// readCells reads the row element that the current tag opens.
func (r *SheetReader) readCells() error {
	s := r.scanner
	reference, _ := s.getReferenceAndType()
	statedNumber, _ := strconv.Atoi(string(reference)) // The attribute is optional.
	r.rowNumber = max(r.rowNumber+1, statedNumber)
	r.cells = r.cells[:0]
	column, byteCount := -1, 0
	for isOpen := !s.isEmpty; isOpen; isOpen = !s.isEndTag("row") {
		if err := s.scanInside(); err != nil {
			return err
		}
		if !s.isStartTag("c") {
			continue
		}
		reference, cellType := s.getReferenceAndType()
		column = parseColumnIndex(reference, column+1)
		if column >= maxColumns {
			return fmt.Errorf("row %d has more than %d columns", r.rowNumber, maxColumns)
		}
		value, err := r.readCellValue(string(cellType) == "s")
		if err != nil {
			return err
		}
		byteCount += len(value)
		if byteCount > maxTokenBytes {
			return errTokenTooLong
		}
		if value == "" {
			continue
		}
		for len(r.cells) <= column {
			r.cells = append(r.cells, "")
		}
		r.cells[column] = value
	}
	return nil
}

// parseColumnIndex returns the zero-based column of a cell reference such as "AB12", or defaultIndex if it has none.
func parseColumnIndex(reference []byte, defaultIndex int) int {
	number := 0
	for _, char := range reference {
		if letter := char &^ ('a' - 'A'); 'A' <= letter && letter <= 'Z' && number <= maxColumns {
			number = 26*number + int(letter-'A') + 1
		}
	}
	if number == 0 {
		return defaultIndex
	}
	return number - 1
}

// readCellValue reads the cell element that the current tag opens.
func (r *SheetReader) readCellValue(isSharedString bool) (value string, err error) {
	r.text, err = appendValueText(r.text[:0], r.scanner, "c")
	if err != nil || len(r.text) == 0 {
		return "", err
	}
	if !isSharedString {
		return decodeText(r.text)
	}
	index, err := strconv.Atoi(string(bytes.TrimSpace(r.text)))
	if err != nil || index < 0 || index >= len(r.sharedStrings.ends) {
		return "", fmt.Errorf("row %d refers to the missing shared string %.20q", r.rowNumber, r.text)
	}
	return r.sharedStrings.get(index), nil
}

// appendValueText appends the text of the v and t elements within the element that the current tag opens, whose name
// is elementName. It omits formulas and phonetic guides.
func appendValueText(dst []byte, s *tagScanner, elementName string) ([]byte, error) {
	isPhonetic := false
	for isOpen := !s.isEmpty; isOpen; isOpen = !s.isEndTag(elementName) {
		err := s.scanInside()
		switch {
		case err != nil:
		case string(s.name) == "rPh":
			isPhonetic = !s.isEnd && !s.isEmpty
		case !isPhonetic && (s.isStartTag("v") || s.isStartTag("t")):
			dst, err = s.appendElementText(dst)
		}
		if err != nil {
			return nil, err
		}
	}
	return dst, nil
}

// escapedCharacter matches the ST_Xstring escape of a UTF-16 code unit (ECMA-376 part 1, 22.9.2.19).
var escapedCharacter = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// decodeText validates text and replaces its escaped characters.
func decodeText(text []byte) (string, error) {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return "", fmt.Errorf("the cell value %.40q is not UTF-8 text", text)
	}
	decoded := string(text)
	if strings.IndexByte(decoded, '\r') >= 0 { // XML normalizes line endings.
		decoded = strings.ReplaceAll(strings.ReplaceAll(decoded, "\r\n", "\n"), "\r", "\n")
	}
	if !strings.Contains(decoded, "_x") {
		return decoded, nil
	}
	return escapedCharacter.ReplaceAllStringFunc(decoded, func(escapes string) string {
		var units []uint16
		for ; escapes != ""; escapes = escapes[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(escapes[2:6], 16, 16) // The pattern guarantees four hexadecimal digits.
			if unit != 0 {
				units = append(units, uint16(unit))
			}
		}
		return string(utf16.Decode(units))
	}), nil
}
