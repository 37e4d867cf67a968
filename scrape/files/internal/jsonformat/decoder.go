package jsonformat

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// maxValueBytes is the limit on one value: a string, or one entry with all its members.
const maxValueBytes = tabular.MaxRowBytes

var errInvalidUTF8 = errors.New("a string is not valid UTF-8")

// decoder reads a stream of JSON into a file. It is also the input of its own tokenizer, which lets it count lines,
// limit the size of a value, and parse text that the tokenizer has not yet buffered.
type decoder struct {
	tokens *jsontext.Decoder
	file   *collect.File

	input         *bufio.Reader
	inputErr      error // The error, other than io.EOF, that ended the input.
	stopsAtArrays bool  // Read returns nothing past a '[' in one call.
	offset        int64 // The number of bytes passed to tokens.
	newlineCount  int   // In the consumed input.
	valueStart    int64 // The offset of the value that decodeValue is reading, or -1.

	mpd mpdState
}

func newDecoder(text io.Reader, file *collect.File) *decoder {
	d := &decoder{file: file, input: bufio.NewReaderSize(text, tabular.BufferSize), valueStart: -1}
	// Services truncate names in the middle of a surrogate pair, which only this option accepts. It also disables the
	// validation of UTF-8, so each string is validated where it is used.
	d.tokens = jsontext.NewDecoder(d, scrape.LenientJSON)
	return d
}

// Read supplies the tokenizer, and fails once one value exceeds maxValueBytes.
func (d *decoder) Read(buffer []byte) (int, error) {
	start := d.valueStart
	if start < 0 {
		start = d.tokens.InputOffset()
	}
	if d.offset-start > maxValueBytes {
		d.inputErr = errkind.NewInputError("%s: line %d: one value exceeds the limit of %d MiB",
			d.file.Summary.File, d.newlineCount+1, maxValueBytes>>20)
		return 0, d.inputErr
	}
	data := d.peekInput(1)
	if len(data) == 0 {
		return 0, cmp.Or(d.inputErr, io.EOF)
	}
	data = data[:min(len(data), len(buffer))]
	if d.stopsAtArrays {
		if bracket := bytes.IndexByte(data, '['); bracket >= 0 {
			data = data[:bracket+1]
		}
	}
	d.offset += int64(copy(buffer, data))
	d.discardInput(data)
	return len(data), nil
}

// peekInput returns input that the tokenizer has not received: at least minBytes, unless the input ends earlier.
func (d *decoder) peekInput(minBytes int) []byte {
	if d.input.Buffered() < minBytes && d.inputErr == nil {
		// Filling the whole buffer at once minimizes the copying of its unread part.
		if _, err := d.input.Peek(d.input.Size()); err != nil && !errors.Is(err, io.EOF) {
			d.inputErr = textfile.NewCorruptFileError(d.file.Summary.File, err)
		}
	}
	data, _ := d.input.Peek(d.input.Buffered())
	return data
}

// discardInput consumes data, a prefix of the result of peekInput.
func (d *decoder) discardInput(data []byte) {
	d.newlineCount += bytes.Count(data, []byte{'\n'})
	_, _ = d.input.Discard(len(data)) // It cannot fail, since data is buffered.
}

// forEachMember calls readValue for each key of an object or null. readValue must consume the member's value.
func (d *decoder) forEachMember(readValue func(key string) error) error {
	return d.forEach('{', '}', func() error {
		key, err := d.tokens.ReadToken()
		if err != nil {
			return err
		}
		return readValue(key.String())
	})
}

// forEachElement calls readElement for each element of an array or null.
func (d *decoder) forEachElement(readElement func() error) error {
	return d.forEach('[', ']', readElement)
}

func (d *decoder) forEach(opening, closing jsontext.Kind, read func() error) error {
	token, err := d.tokens.ReadToken()
	switch {
	case err != nil || token.Kind() == 'n':
		return err
	case token.Kind() != opening:
		return newKindError(describeKind(opening), token.Kind())
	}
	for d.tokens.PeekKind() != closing {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = d.tokens.ReadToken()
	return err
}

func newKindError(expected string, actual jsontext.Kind) error {
	return fmt.Errorf("expected %s, got %s", expected, describeKind(actual))
}

func describeKind(kind jsontext.Kind) string {
	descriptions := map[jsontext.Kind]string{'{': "an object", '[': "an array", '"': "a string", '0': "a number"}
	return cmp.Or(descriptions[kind], kind.String())
}

// decodeValue unmarshals the next value into target.
func (d *decoder) decodeValue(target any) error {
	d.valueStart = d.tokens.InputOffset()
	defer func() { d.valueStart = -1 }()
	return json.UnmarshalDecode(d.tokens, target)
}

// decodeText reads the next value as a [scalar] into target.
func (d *decoder) decodeText(target *string) error { return d.decodeValue((*scalar)(target)) }

// decodeFollowers reads the next value as the follower count of playlist. Any other value leaves it unknown.
func (d *decoder) decodeFollowers(playlist *collect.Playlist) error {
	value, err := d.tokens.ReadValue()
	playlist.Followers = trackref.ParseFollowers(string(bytes.Trim(value, `"`)))
	return err
}

// addEntries decodes each element of an array as an Item, and adds it to playlist.
func (d *decoder) addEntries[Item any](playlist *collect.Playlist, convert func(Item) collect.Entry) error {
	return d.forEachElement(func() error {
		var item Item
		if err := d.decodeValue(&item); err != nil {
			return err
		}
		return d.file.Add(playlist, convert(item))
	})
}

// locateError converts err to an input error with the file name and the line number.
func (d *decoder) locateError(err error) error {
	if d.inputErr != nil && errors.Is(err, d.inputErr) {
		return d.inputErr // Without the tokenizer's wrapping.
	}
	if collect.IsUnsupported(err) || errors.Is(err, errkind.ErrInput) {
		return err
	}
	name, unread := d.file.Summary.File, d.tokens.UnreadBuffer()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errkind.NewInputError(
			"%s: line %d: the file is truncated: save or download it again",
			name,
			d.newlineCount+1,
		)
	}
	line := d.newlineCount + 1 - bytes.Count(unread, []byte{'\n'})
	if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		errorOffset := min(max(syntaxErr.ByteOffset-d.tokens.InputOffset(), 0), int64(len(unread)))
		line += bytes.Count(unread[:errorOffset], []byte{'\n'})
		err = syntaxErr.Err
	} else if semanticErr, ok := errors.AsType[*json.SemanticError](err); ok {
		cause := cmp.Or(semanticErr.Err, fmt.Errorf("%s is not expected there", describeKind(semanticErr.JSONKind)))
		err = fmt.Errorf("invalid value at %s: %w", semanticErr.JSONPointer, cause)
	}
	return errkind.NewInputError("%s: line %d: %v: correct it, or save the file again", name, line, err)
}

// scalar is a JSON string or number as trimmed text, or "" for null. Tools that rewrite a file turn the title "1979"
// into a number, and numbers into strings.
type scalar string

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (s *scalar) UnmarshalJSONFrom(tokens *jsontext.Decoder) error {
	value, err := tokens.ReadValue()
	if err != nil {
		return err
	}
	text, err := appendScalar(nil, value)
	*s = scalar(bytes.TrimSpace(text))
	return err
}

func appendScalar(text []byte, value jsontext.Value) ([]byte, error) {
	switch value[0] {
	case 'n':
		return text, nil
	case '{', '[':
		return text, newKindError("a string or a number", value.Kind())
	case '"':
		if !utf8.Valid(value) {
			return text, errInvalidUTF8
		}
		// AppendUnquote fails here only on an unpaired UTF-16 surrogate, which it replaces with U+FFFD.
		text, _ = jsontext.AppendUnquote(text, value)
		return text, nil
	}
	return append(text, value...), nil
}

// newEntry returns the entry for a track with one artist. reference is an id, URI or link.
func newEntry(reference, title, artist, album scalar) collect.Entry {
	track := scrape.Track{Title: string(title), Artists: trackref.ListArtist(string(artist)), Album: string(album)}
	skipReason := trackref.SetID(&track, string(reference))
	return collect.Entry{Track: track, SkipReason: skipReason}
}
