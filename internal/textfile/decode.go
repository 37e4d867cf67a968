// Package textfile opens users' files, decodes them to UTF-8, and reports read failures as input errors.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/playmine/playmine/internal/errkind"
)

// ErrEncoding is the error for bytes that are not text in the assumed encoding.
var ErrEncoding = errors.New("not UTF-8 text")

// NewDecoder returns the transformer that converts text to UTF-8. A byte order mark selects the encoding, else
// encodingName does, else the text is UTF-8. The transformer passes invalid UTF-8 through.
func NewDecoder(encodingName string) (transform.Transformer, error) {
	if encodingName == "" {
		return unicode.BOMOverride(transform.Nop), nil
	}
	namedEncoding, err := htmlindex.Get(encodingName)
	if err != nil {
		return nil, errkind.NewInputError(
			"the encoding %q is unknown: try windows-1252, macintosh, shift_jis or utf-16le", encodingName)
	}
	if namedEncoding == unicode.UTF8 { // Its decoder would replace invalid bytes with U+FFFD.
		return NewDecoder("")
	}
	return unicode.BOMOverride(namedEncoding.NewDecoder()), nil
}

// Decode returns source as converted by [NewDecoder]. It is for parsers that validate UTF-8 and count lines
// themselves, as those of JSON and XML do.
func Decode(source io.Reader, encodingName string) (io.Reader, error) {
	decoder, err := NewDecoder(encodingName)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(source, decoder), nil
}

// NewReader is [Decode] with validation, and with CR and CRLF converted to LF. At invalid UTF-8 or a NUL, Read returns
// an [ErrEncoding] that has fileName and the line number.
func NewReader(source io.Reader, fileName, encodingName string) (io.Reader, error) {
	decoded, err := Decode(source, encodingName)
	if err != nil {
		return nil, err
	}
	return &lineReader{text: transform.NewReader(decoded, encoding.UTF8Validator), fileName: fileName, line: 1}, nil
}

// lineReader normalizes line endings, and counts lines for its error messages.
type lineReader struct {
	text      io.Reader
	fileName  string
	line      int
	isAfterCR bool
	err       error
}

func (r *lineReader) Read(buffer []byte) (int, error) {
	for r.err == nil && len(buffer) > 0 {
		size, err := r.text.Read(buffer)
		data, _, hasNUL := bytes.Cut(buffer[:size], []byte{0})
		data = r.normalizeLineEndings(data)
		r.line += bytes.Count(data, []byte{'\n'})
		switch {
		case hasNUL:
			r.err = r.newEncodingError("it has a NUL byte, as UTF-16 without a byte order mark (utf-16le) does")
		case errors.Is(err, encoding.ErrInvalidUTF8):
			r.err = r.newEncodingError("it has an invalid byte sequence")
		case err != nil && !errors.Is(err, io.EOF):
			r.err = NewCorruptFileError(r.fileName, err)
		default:
			r.err = err
		}
		if len(data) > 0 {
			return len(data), nil
		}
	}
	return 0, r.err
}

func (r *lineReader) newEncodingError(cause string) error {
	location := fmt.Sprintf("%s: line %d", r.fileName, r.line)
	return errkind.NewInputError("%s: %w: %s; save the file as UTF-8", location, ErrEncoding, cause)
}

// normalizeLineEndings converts CR and CRLF to LF in place.
func (r *lineReader) normalizeLineEndings(data []byte) []byte {
	if !r.isAfterCR && bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	normalized := data[:0]
	for len(data) > 0 {
		if r.isAfterCR && data[0] == '\n' {
			data = data[1:]
		}
		var line []byte
		line, data, r.isAfterCR = bytes.Cut(data, []byte{'\r'})
		normalized = append(normalized, line...)
		if r.isAfterCR {
			normalized = append(normalized, '\n')
		}
	}
	return normalized
}
