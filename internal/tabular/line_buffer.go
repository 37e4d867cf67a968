package tabular

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
)

// lineBuffer reads lines, and retains those of the current record so that the record can be parsed again.
type lineBuffer struct {
	source    io.Reader
	sourceErr error

	data        []byte
	recordStart int // The index in data of the current record.
	offset      int // The index in data of the next unread byte.

	linesBeforeRecord int
	recordLineCount   int  // The number of whole lines read since the start of the current record.
	isUnterminated    bool // The last line of source has no line ending.
	hasReadPastEnd    bool // A line was requested at the end of source since the last rewind.
}

// startRecord discards the lines read so far, and returns the one-based number of the next line.
func (b *lineBuffer) startRecord() (lineNumber int) {
	b.linesBeforeRecord += b.recordLineCount
	b.recordStart, b.recordLineCount = b.offset, 0
	return b.linesBeforeRecord + 1
}

// rewind returns to the start of the current record.
func (b *lineBuffer) rewind() {
	b.offset, b.recordLineCount, b.hasReadPastEnd = b.recordStart, 0, false
}

// getRecord returns the text that has been read since the start of the current record.
func (b *lineBuffer) getRecord() []byte { return b.data[b.recordStart:b.offset] }

// isAtUnterminatedEnd reports whether the latest line is the last, and has no line ending.
func (b *lineBuffer) isAtUnterminatedEnd() bool { return b.isUnterminated && b.offset == len(b.data) }

// readLine returns the rest of the current line without its line ending. It is valid until the next call.
func (b *lineBuffer) readLine() ([]byte, error) {
	for searched := 0; ; {
		unread := b.data[b.offset:]
		if length := bytes.IndexByte(unread[searched:], '\n'); length >= 0 {
			b.offset += searched + length + 1
			b.recordLineCount++
			return unread[:searched+length], nil
		}
		searched = len(unread)
		switch isEOF := errors.Is(b.sourceErr, io.EOF); {
		case len(b.data)-b.recordStart > MaxRowBytes:
			return nil, errRecordTooLong
		case isEOF && len(unread) > 0:
			b.data, b.isUnterminated = append(b.data, '\n'), true
		case b.sourceErr != nil:
			b.hasReadPastEnd = isEOF
			return nil, b.sourceErr
		default:
			b.fill()
		}
	}
}

func (b *lineBuffer) fill() {
	const minReadBytes = 4 << 10
	if b.recordStart > 0 {
		b.data = b.data[:copy(b.data, b.data[b.recordStart:])]
		b.offset, b.recordStart = b.offset-b.recordStart, 0
	}
	b.data = slices.Grow(b.data, minReadBytes)
	size, err := b.source.Read(b.data[len(b.data):cap(b.data)])
	b.data, b.sourceErr = b.data[:len(b.data)+size], cmp.Or(b.sourceErr, err)
}

// Read returns at most one line, so that a buffering parser never reads past the end of its record.
func (b *lineBuffer) Read(buffer []byte) (int, error) {
	line, err := b.readLine()
	if err != nil {
		return 0, err
	}
	start := b.offset - len(line) - 1
	size := copy(buffer, b.data[start:b.offset])
	if start+size < b.offset { // The rest of the line is read by the next call.
		b.offset = start + size
		b.recordLineCount--
	}
	return size, nil
}
