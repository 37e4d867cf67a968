package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
)

// maxTokenBytes limits one XML tag with its preceding text, and the text of one row.
const maxTokenBytes = 4 << 20

var errTokenTooLong = fmt.Errorf("a row exceeds the limit of %d MiB", maxTokenBytes>>20)

// tagScanner splits XML into tags. It is much faster than encoding/xml, because it does not allocate, resolve
// namespaces or check that tags are balanced. The zip checksum detects corruption.
type tagScanner struct {
	reader io.Reader
	buffer []byte
	unread []byte

	// The current tag. The slices are valid until the next call of scan.
	precedingText []byte // Still escaped.
	name          []byte // Without a namespace prefix. Empty for a comment, a declaration or a CDATA section.
	attributes    []byte
	cdata         []byte
	isEnd         bool // The tag has the form </name>.
	isEmpty       bool // The tag has the form <name/>.
}

func newTagScanner(reader io.Reader) *tagScanner {
	return &tagScanner{reader: reader, buffer: make([]byte, 64<<10)}
}

// scan advances to the next tag. It returns io.EOF at the end of the input.
func (s *tagScanner) scan() error {
	for !s.parseTag() {
		if len(s.unread) > maxTokenBytes {
			return errTokenTooLong
		}
		if len(s.unread) > len(s.buffer)/2 {
			s.buffer = make([]byte, 2*len(s.buffer))
		}
		keptCount := copy(s.buffer, s.unread)
		readCount, err := io.ReadAtLeast(s.reader, s.buffer[keptCount:], 1)
		if err != nil {
			return err
		}
		s.unread = s.buffer[:keptCount+readCount]
	}
	return nil
}

// scanInside is scan within an open element, where the end of the input is an error.
func (s *tagScanner) scanInside() error {
	err := s.scan()
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// parseTag consumes the next tag of s.unread, and reports whether a complete one was there.
func (s *tagScanner) parseTag() bool {
	start := 0
	if len(s.unread) == 0 || s.unread[0] != '<' {
		start = bytes.IndexByte(s.unread, '<')
	}
	if start < 0 || start+1 >= len(s.unread) {
		return false
	}
	s.precedingText, s.cdata = s.unread[:start], nil
	tag := s.unread[start+1:]
	if tag[0] == '!' || tag[0] == '?' {
		return s.parseMarkup(tag)
	}
	s.isEnd = tag[0] == '/'
	nameStart, end := 0, 0
	if s.isEnd {
		nameStart, end = 1, 1
	}
	for ; end < len(tag) && tag[end] > ' ' && tag[end] != '>' && tag[end] != '/'; end++ {
		if tag[end] == ':' {
			nameStart = end + 1
		}
	}
	nameEnd := end
	for ; end < len(tag) && tag[end] != '>'; end++ {
		if quote := tag[end]; quote == '"' || quote == '\'' {
			end++
			for end < len(tag) && tag[end] != quote {
				end++
			}
		}
	}
	if end >= len(tag) {
		return false
	}
	s.name, s.attributes, s.unread = tag[nameStart:nameEnd], tag[nameEnd:end], tag[end+1:]
	s.isEmpty = end > 0 && tag[end-1] == '/'
	return true
}

// parseMarkup is parseTag for a comment, a CDATA section or a declaration. tag starts after the "<".
func (s *tagScanner) parseMarkup(tag []byte) (isComplete bool) {
	var rest []byte
	switch {
	case bytes.HasPrefix(tag, []byte("![CDATA[")):
		s.cdata, rest, isComplete = bytes.Cut(tag[len("![CDATA["):], []byte("]]>"))
	case bytes.HasPrefix(tag, []byte("!--")):
		_, rest, isComplete = bytes.Cut(tag, []byte("-->"))
	default:
		_, rest, isComplete = bytes.Cut(tag, []byte(">"))
	}
	if isComplete {
		s.name, s.isEnd, s.isEmpty, s.unread = nil, false, true, rest
	}
	return isComplete
}

// isStartTag reports whether the current tag opens an element with the given name.
func (s *tagScanner) isStartTag(name string) bool { return !s.isEnd && string(s.name) == name }

// isEndTag reports whether the current tag is </name>.
func (s *tagScanner) isEndTag(name string) bool { return s.isEnd && string(s.name) == name }

// getReferenceAndType returns the attributes r and t of the current tag, or nil for an absent one.
func (s *tagScanner) getReferenceAndType() (reference, cellType []byte) {
	text := s.attributes
	var lastLetter, secondLastByte byte // Of the attribute name before the next value.
	for i := 1; i < len(text); i++ {
		switch char := text[i]; {
		case char == '"' || char == '\'':
			start := i + 1
			for i = start; i < len(text) && text[i] != char; {
				i++
			}
			if secondLastByte <= ' ' && lastLetter == 'r' {
				reference = text[start:i]
			} else if secondLastByte <= ' ' && lastLetter == 't' {
				cellType = text[start:i]
			}
		case char > ' ' && char != '=':
			lastLetter, secondLastByte = char, text[i-1]
		}
	}
	return reference, cellType
}

// appendElementText appends the unescaped text of the element that the current tag opens, and consumes its end tag.
func (s *tagScanner) appendElementText(dst []byte) ([]byte, error) {
	for isOpen := !s.isEmpty; isOpen; isOpen = !s.isEnd {
		if err := s.scanInside(); err != nil {
			return nil, err
		}
		text := s.precedingText
		if bytes.IndexByte(text, '&') >= 0 {
			text = []byte(html.UnescapeString(string(text)))
		}
		dst = append(append(dst, text...), s.cdata...)
		if len(dst) > maxTokenBytes {
			return nil, errTokenTooLong
		}
	}
	return dst, nil
}
