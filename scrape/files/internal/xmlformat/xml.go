// Package xmlformat reads the playlist formats in XML: XSPF, and the library of Apple Music and iTunes.
package xmlformat

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// unsupportedFormats names the known formats that are not read, by a string near the start of the file.
var unsupportedFormats = []struct{ signature, name string }{
	{"<DJ_PLAYLISTS", "a Rekordbox XML collection"},
	{"<NML", "a Traktor NML collection"},
	{"<?wpl", "a Windows Media Player playlist (WPL)"},
	{"<?zpl", "a Zune playlist (ZPL)"},
	{"<ASX", "an ASX playlist"},
	{"<asx", "an ASX playlist"},
	{"<VirtualDJ_Database", "a VirtualDJ database"},
}

func isXSPF(fileName string, prefix []byte) bool {
	return collect.GetExtension(fileName) == ".xspf" || bytes.Contains(prefix, []byte("xspf.org/ns/0"))
}

// Select returns the reader for a file, given its name and the start of its text, or nil if the file is in no known
// XML format.
func Select(fileName string, prefix []byte) func(io.Reader, *collect.File) error {
	switch {
	case !bytes.HasPrefix(prefix, []byte("<")) && collect.GetExtension(fileName) != ".xspf":
		return nil
	case isXSPF(fileName, prefix):
		return func(content io.Reader, file *collect.File) error {
			return parseDocument(content, file, file.Pass.Encoding, readXSPF)
		}
	case bytes.Contains(prefix, []byte("<plist")): // A property list is always Unicode.
		return func(content io.Reader, file *collect.File) error {
			return parseDocument(content, file, "", readAppleLibrary)
		}
	}
	for _, format := range unsupportedFormats {
		if bytes.Contains(prefix, []byte(format.signature)) {
			return func(io.Reader, *collect.File) error {
				return collect.NewUnsupportedError(
					fmt.Sprintf("it is %s, which is not supported: export its playlists as M3U8", format.name))
			}
		}
	}
	return nil
}

// document is an XML decoder with a limit on the bytes of one element.
type document struct {
	decoder    *xml.Decoder
	input      *io.LimitedReader
	limitBytes int64
}

// resetLimit allows limitBytes more bytes of input.
func (d *document) resetLimit(limitBytes int64) { d.input.N, d.limitBytes = limitBytes, limitBytes }

// nextChild returns the next start element, or nil at the end of the enclosing element.
func (d *document) nextChild() (*xml.StartElement, error) {
	for {
		token, err := d.decoder.Token()
		switch element := token.(type) {
		case xml.StartElement:
			return &element, nil
		case xml.EndElement, nil:
			return nil, err
		}
	}
}

// forEachChild calls visit for each child of the current element. visit must consume the child.
func (d *document) forEachChild(visit func(*xml.StartElement) error) error {
	for {
		element, err := d.nextChild()
		if element == nil {
			return err
		}
		if err := visit(element); err != nil {
			return err
		}
	}
}

// parseDocument calls read after the start tag of the root element, and adds the location to its error.
func parseDocument(
	content io.Reader, file *collect.File, encodingName string, read func(*document, *collect.File) error,
) error {
	text, err := textfile.Decode(content, encodingName)
	if err != nil {
		return err
	}
	doc := &document{input: &io.LimitedReader{R: text}}
	doc.resetLimit(tabular.MaxRowBytes)
	doc.decoder = xml.NewDecoder(doc.input)
	doc.decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		// A declaration of UTF-16 is legible only if the text has already been decoded.
		if encodingName != "" || strings.HasPrefix(strings.ToLower(label), "utf") {
			return input, nil
		}
		return textfile.Decode(input, label)
	}
	err = doc.readRoot(file, read)
	line, _ := doc.decoder.InputPos()
	if syntaxErr, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New(syntaxErr.Msg)
	}
	switch name := file.Summary.File; {
	case doc.input.N == 0:
		return errkind.NewInputError(
			"%s: line %d: one element exceeds the limit of %d MiB",
			name,
			line,
			doc.limitBytes>>20,
		)
	case err == nil || collect.IsUnsupported(err) || errors.Is(err, errkind.ErrInput) && file.Summary.Format != "":
		return err
	default:
		return errkind.NewInputError(
			"%s: line %d: invalid XML: %v: correct it, or save the file again",
			name,
			line,
			err,
		)
	}
}

func (d *document) readRoot(file *collect.File, read func(*document, *collect.File) error) error {
	root, err := d.nextChild()
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("no root element")
	case err != nil:
		return err
	case root.Name.Local != "playlist" && root.Name.Local != "plist":
		return fmt.Errorf("the root element is <%s>, expected <playlist> or <plist>", root.Name.Local)
	}
	if err := read(d, file); err != nil {
		return err
	}
	root, err = d.nextChild()
	if root != nil {
		return fmt.Errorf("a second root element <%s>", root.Name.Local)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
