// Package jsonformat reads the playlist formats in JSON, which it distinguishes by their keys.
package jsonformat

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/store"
)

// format is one JSON schema of a playlist.
type format struct {
	name string
	// signaturePaths are key paths, relative to a playlist, that no other format has. A path that ends in a quotation
	// mark matches only a string value.
	signaturePaths []string
	readPlaylist   func(*decoder) error
}

var formats = []*format{
	&mpdFormat, &accountFormat, &likedSongsFormat, &archiveFormat, &jspfFormat, &spotifyFormat, &deezerFormat,
}

// The paths at which a file can have playlists of any format.
const (
	playlistsMemberPath = ".playlists[]"
	rootArrayPath       = "[]"
	rootPath            = ""
)

const (
	maxDetectionBytes = 1 << 20 // The first signature path must occur within this prefix of the file.
	maxSignatureBytes = 60      // No signature path, with its container path, is longer.
)

// Detect reports whether a file is JSON, given its name and the start of its text.
func Detect(fileName string, prefix []byte) bool {
	if slices.Contains([]string{".json", ".jsonl", ".jspf"}, collect.GetExtension(fileName)) {
		return true
	}
	if len(prefix) == 0 || prefix[0] != '{' && prefix[0] != '[' {
		return false
	}
	// The title above a table can start with a bracket too.
	rest := bytes.TrimSpace(prefix[1:])
	return len(rest) == 0 || strings.IndexByte(`"{[]}`, rest[0]) >= 0
}

// Read reads one or more concatenated JSON values into file. If content is a store's record of a track, Read returns
// that record.
func Read(content io.Reader, file *collect.File) (*store.Details, error) {
	text, err := textfile.Decode(content, "")
	if err != nil {
		return nil, err
	}
	var prefix bytes.Buffer
	prefixReader := io.TeeReader(io.LimitReader(text, maxDetectionBytes), &prefix)
	detected, err := detectFormat(newDecoder(prefixReader, file), &prefix)
	if err != nil {
		return nil, err
	}
	text = io.MultiReader(&prefix, text)
	if detected.playmineFormat != "" {
		return readPlaymineFile(detected.playmineFormat, text, file)
	}
	file.Summary.Format = detected.format.name
	d := newDecoder(text, file)
	for d.tokens.PeekKind() != 0 {
		if err := detected.readRootValue(d); err != nil {
			return nil, d.locateError(err)
		}
	}
	if _, err := d.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, d.locateError(err)
	}
	return nil, nil
}

// detection is the result of detectFormat. It implements error so that it ends the recursive search.
type detection struct {
	format         *format
	containerPath  string
	playmineFormat string // The "format" member of a file that playmine wrote. If it is set, the other fields are not.
}

func (detection) Error() string { return "format detected" }

func (r detection) readRootValue(d *decoder) error {
	readPlaylist := func() error { return r.format.readPlaylist(d) }
	switch r.containerPath {
	case rootArrayPath:
		return d.forEachElement(readPlaylist)
	case playlistsMemberPath:
		return d.forEachMember(func(key string) error {
			if key == "playlists" {
				return d.forEachElement(readPlaylist)
			}
			return d.tokens.SkipValue()
		})
	}
	return readPlaylist()
}

// detectFormat reads up to the first signature path. prefix accumulates the text that d reads.
func detectFormat(d *decoder, prefix *bytes.Buffer) (detection, error) {
	err := searchSignature(d, rootPath)
	detected, isDetected := errors.AsType[detection](err)
	hasKey := func(key string) bool { return bytes.Contains(prefix.Bytes(), []byte(`"`+key+`"`)) }
	switch isTruncated := errors.Is(err, io.ErrUnexpectedEOF); {
	case isDetected:
		return detected, nil
	case err == nil || isTruncated && d.offset == maxDetectionBytes:
		return detected, collect.NewUnsupportedError("it is JSON, but in no known playlist format")
	case collect.IsUnsupported(err) || isTruncated || errors.Is(err, errkind.ErrInput) || d.file.IsExplicit,
		slices.ContainsFunc([]string{"playlists", "tracks", "track", "items"}, hasKey):
		return detected, d.locateError(err)
	}
	return detected, collect.NewUnsupportedError("it is not valid JSON, and does not start like a playlist")
}

// searchSignature searches the next value, which is at path, depth first. It returns a [detection] as its error.
func searchSignature(d *decoder, path string) error {
	kind := d.tokens.PeekKind()
	for _, containerPath := range []string{playlistsMemberPath, rootArrayPath, rootPath} {
		relativePath, isInContainer := strings.CutPrefix(path, containerPath)
		for _, candidate := range formats {
			if isInContainer && (slices.Contains(candidate.signaturePaths, relativePath) ||
				kind == '"' && slices.Contains(candidate.signaturePaths, relativePath+`"`)) {
				return detection{format: candidate, containerPath: containerPath}
			}
		}
	}
	switch {
	case path == "[].master_metadata_track_name" || path == "[].msPlayed":
		return collect.NewUnsupportedError(
			`it is a streaming history, which has no playlists; ask Spotify for your "Account data"`)
	case path == ".format" && kind == '"':
		name, err := d.tokens.ReadToken()
		if err == nil && strings.HasPrefix(name.String(), PlaymineFormatPrefix) {
			return detection{playmineFormat: name.String()}
		}
		return err
	case kind == '{' && len(path) < maxSignatureBytes:
		return d.forEachMember(func(key string) error { return searchSignature(d, path+"."+key) })
	case kind == '[' && len(path) < maxSignatureBytes:
		return d.forEachElement(func() error { return searchSignature(d, path+"[]") })
	}
	return d.tokens.SkipValue()
}
