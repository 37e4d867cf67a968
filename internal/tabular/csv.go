package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
)

// openCSV detects the separator: it is the one that gives the widest header within the first BufferSize bytes.
func openCSV(content io.Reader, name string, options Options) (*Rows, error) {
	text, err := textfile.NewReader(content, name, options.Encoding)
	if err != nil {
		return nil, err
	}
	prefix, prefixErr := io.ReadAll(io.LimitReader(text, BufferSize))
	headerErr := &HeaderError{Name: name}
	var separator byte
	var width int
	for _, candidate := range []byte(",;\t|") {
		if bytes.Count(prefix, []byte{candidate}) < width {
			continue
		}
		candidateOptions := options
		candidateOptions.IsHeader = func(cells []string) bool { return len(cells) > width && options.IsHeader(cells) }
		rows, _ := findHeader(newCSVSource(bytes.NewReader(prefix), name, candidate), candidateOptions, headerErr)
		if rows != nil {
			separator, width = candidate, len(rows.Header)
		}
	}
	// After a header, an encoding error is returned with its row, so that the caller knows what the file is.
	if prefixErr != nil && (width == 0 || !errors.Is(prefixErr, textfile.ErrEncoding)) {
		return nil, prefixErr
	}
	if width == 0 {
		return nil, headerErr
	}
	source := newCSVSource(io.MultiReader(bytes.NewReader(prefix), text), name, separator)
	rows, err := findHeader(source, options, headerErr)
	if err != nil {
		return nil, textfile.NewCorruptFileError(name, err)
	}
	source.width, source.hasShortCells = len(rows.Header), options.ShortCells
	source.isUnquoted = separator == '\t' && options.IsUnquotedTSV != nil && options.IsUnquotedTSV(rows.Header)
	return rows, nil
}

// csvSource reads RFC 4180 records, and recovers those whose writer did not escape its quotation marks.
type csvSource struct {
	name          string
	separator     byte
	lines         *lineBuffer
	parser        *csv.Reader // Reads from lines.
	cells         []string    // Reused for each record without quoting.
	width         int         // The header's cell count, or 0 until it is known.
	hasShortCells bool        // See Options.ShortCells.
	isUnquoted    bool        // See Options.IsUnquotedTSV.
	isRagged      bool        // An earlier row had fewer cells than the header.
}

func newCSVSource(text io.Reader, name string, separator byte) *csvSource {
	lines := &lineBuffer{source: text}
	parser := csv.NewReader(lines)
	parser.Comma, parser.FieldsPerRecord, parser.ReuseRecord = rune(separator), -1, true
	parser.TrimLeadingSpace = separator != '\t'
	return &csvSource{name: name, separator: separator, lines: lines, parser: parser}
}

func (s *csvSource) next() (cells []string, lineNumber int, err error) {
	var line []byte
	for len(line) == 0 && err == nil {
		lineNumber = s.lines.startRecord()
		line, err = s.lines.readLine()
	}
	switch {
	case err != nil:
	case s.isUnquoted || bytes.IndexByte(line, '"') < 0:
		s.cells = appendSplit(s.cells[:0], string(line), s.separator)
		cells = s.cells
	default:
		cells, err = s.parseQuotedRecord()
	}
	if err == nil && len(cells) < s.width {
		if !s.isRagged && len(cells) > 1 && s.lines.isAtUnterminatedEnd() {
			err = errTruncatedRow
		}
		s.isRagged = true
	}
	if recordErr, ok := errors.AsType[recordError](err); ok {
		err = errkind.NewInputError("%s: line %d: %w", s.name, lineNumber, recordErr)
	}
	return cells, lineNumber, err
}

// recordError describes a malformed record. [csvSource.next] adds its location.
type recordError string

func (e recordError) Error() string { return string(e) }

const (
	errTruncatedRow  recordError = "the file ends in the middle of a row: save or download it again"
	errRecordTooLong recordError = "the row exceeds the limit of 4 MiB: look for a quotation mark that is never closed"
	errUnclosedQuote recordError = "a quotation mark is never closed, or is not doubled inside a quoted cell: " +
		"correct it, or save the file again if it is truncated"
)

// parseQuotedRecord parses the current record as RFC 4180, else as one line without escaping, else with lazy quotes.
func (s *csvSource) parseQuotedRecord() ([]string, error) {
	s.lines.rewind()
	cells, strictErr := s.parser.Read()
	if strictErr == nil && !s.hasMergedTSVRows() || errors.Is(strictErr, errkind.ErrInput) {
		return cells, strictErr
	}
	s.lines.rewind()
	line, err := s.lines.readLine()
	if err != nil {
		return nil, err
	}
	if cells := s.splitUnescaped(string(line)); cells != nil {
		return cells, nil
	}
	s.lines.rewind()
	s.parser.LazyQuotes = true
	cells, err = s.parser.Read()
	s.parser.LazyQuotes = false
	// An unmatched quotation mark that opens a cell consumes the cells or rows after it.
	hasConsumedCells := len(cells) < s.width || s.hasShortCells && s.lines.recordLineCount > 1
	if err == nil && (s.lines.hasReadPastEnd || hasConsumedCells && !errors.Is(strictErr, csv.ErrBareQuote)) {
		err = errUnclosedQuote
	}
	return cells, err
}

// hasMergedTSVRows reports whether the current record, though valid, is several rows of an unquoted TSV file: one
// cell starts with a quotation mark, and a cell of a later row happens to end with one.
func (s *csvSource) hasMergedTSVRows() bool {
	if s.separator != '\t' || !s.hasShortCells || s.lines.recordLineCount == 1 {
		return false
	}
	for line := range bytes.Lines(s.lines.getRecord()) {
		if len(line) > 1 && bytes.Count(line, []byte{'\t'}) < max(s.width/2, 1) {
			return false
		}
	}
	return bytes.Count(s.lines.getRecord(), []byte{'\t'}) >= s.width
}

func (s *csvSource) Close() error { return nil }

// appendSplit is [strings.Split] into an existing slice.
func appendSplit(cells []string, line string, separator byte) []string {
	for {
		end := strings.IndexByte(line, separator)
		if end < 0 {
			return append(cells, line)
		}
		cells, line = append(cells, line[:end]), line[end+1:]
	}
}
