package files

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/jsonformat"
	"github.com/playmine/playmine/scrape/files/internal/m3uformat"
	"github.com/playmine/playmine/scrape/files/internal/tableformat"
	"github.com/playmine/playmine/scrape/files/internal/xmlformat"
	"github.com/playmine/playmine/scrape/store"
)

// detectionBytes is the length of the prefix from which a file's format is detected.
const detectionBytes = 4 << 10

var tableExtensions = []string{".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls"}

// parsedFile is the result of reading one source.
type parsedFile struct {
	file    *collect.File
	details *store.Details // Set if the source is a store's record of one track.
}

// parse detects the format of content, and reads it.
func (p *parsedFile) parse(content *limitReader) error {
	file, name := p.file, p.file.Summary.File
	buffered := bufio.NewReaderSize(content, detectionBytes)
	rawPrefix, err := buffered.Peek(detectionBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return textfile.NewCorruptFileError(name, err)
	}
	text, err := textfile.NewReader(bytes.NewReader(rawPrefix), name, file.Pass.Encoding)
	if err != nil {
		return err
	}
	prefix, prefixErr := io.ReadAll(text) // After an error, prefix is the valid text before it.
	prefix = bytes.TrimSpace(prefix)
	readXML := xmlformat.Select(name, prefix)
	switch {
	case len(prefix) == 0 && prefixErr == nil && len(rawPrefix) < detectionBytes:
		return collect.NewUnsupportedError("it is empty")
	case jsonformat.Detect(name, prefix):
		p.details, err = jsonformat.Read(buffered, file)
		return err
	case readXML != nil:
		return readXML(buffered, file)
	case m3uformat.Detect(name, prefix):
		return m3uformat.Read(buffered, file)
	case bytes.HasPrefix(prefix, []byte("[playlist]")):
		return collect.NewUnsupportedError("it is a PLS playlist, which is not supported: export it as M3U8")
	case bytes.HasPrefix(prefix, []byte("hfma")) || bytes.HasPrefix(prefix, []byte("hdfm")):
		return collect.NewUnsupportedError(
			"it is the binary database of Apple Music or iTunes, which is not supported: " +
				"use File > Library > Export Library",
		)
	case slices.Contains(tableExtensions, collect.GetExtension(name)):
		return tableformat.ReadPlaylists(content.newTableOpener(buffered), file, nil)
	case bytes.HasPrefix(rawPrefix, []byte("PK\x03\x04")) && !file.IsExplicit:
		return collect.NewUnsupportedError(
			"it is a zip archive or a document, but its name does not end in .zip or .xlsx",
		)
	}
	// Any other file may be a table, which only the search for a header can determine.
	err = tableformat.ReadPlaylists(content.newTableOpener(buffered), file, nil)
	if errors.Is(err, ErrEncoding) && file.Summary.Format == "" {
		return &collect.UnsupportedError{Reason: "it is not UTF-8 text, xlsx, gzip or zip", Cause: ErrEncoding}
	}
	return err
}
