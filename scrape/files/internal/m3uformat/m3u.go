// Package m3uformat reads M3U and M3U8 playlists, and lists of track links.
package m3uformat

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// Detect reports whether a file is M3U, given its name and the start of its text.
func Detect(fileName string, prefix []byte) bool {
	// Copying tracks in Spotify's app gives one link per line.
	firstLine, _, _ := strings.Cut(string(prefix), "\n")
	var track scrape.Track
	isLink := strings.Contains(firstLine, ":") && !strings.ContainsAny(firstLine, ",;\t") &&
		(trackref.SetID(&track, firstLine) != "" || track.Local || scrape.IsGlobalID(track.ID))
	extension := collect.GetExtension(fileName)
	return isLink || bytes.HasPrefix(prefix, []byte("#EXT")) || extension == ".m3u" || extension == ".m3u8"
}

// Read reads content into file as one playlist.
func Read(content io.Reader, file *collect.File) error {
	text, err := textfile.NewReader(content, file.Summary.File, file.Pass.Encoding)
	if err != nil {
		return err
	}
	file.Summary.Format = "M3U"
	name, entries, err := parseLines(text, file)
	if err != nil {
		return err
	}
	if strings.HasSuffix(name, scrape.ContinuationSuffix) && !file.IsExplicit {
		return collect.NewUnsupportedError("it is a continuation that playmine saved, not a listener's playlist")
	}
	playlist := file.StartPlaylist("", cmp.Or(name, file.GetBaseName()))
	fileOrder := inferFileOrder(entries)
	for _, entry := range entries {
		if err := file.Add(playlist, entry.convert(fileOrder)); err != nil {
			return err
		}
	}
	return nil
}

// parseLines returns the value of #PLAYLIST, if any, and the entries.
func parseLines(text io.Reader, file *collect.File) (name string, entries []entry, err error) {
	scanner := bufio.NewScanner(text)
	scanner.Buffer(nil, tabular.MaxRowBytes)
	var current entry
	endEntry := func(reference string) {
		current.reference = reference
		current.order = current.inferOrder()
		entries, current = append(entries, current), entry{}
	}
	lineNumber := 1
	for ; scanner.Scan(); lineNumber++ {
		line := strings.TrimSpace(strings.ReplaceAll(scanner.Text(), "\u00a0", " "))
		tag, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		switch {
		case line == "":
		case line[0] != '#':
			endEntry(line)
		case strings.EqualFold(tag, "#EXTINF"):
			if current.displayName != "" { // An exporter without file paths writes only #EXTINF lines.
				endEntry("")
			}
			current.parseInfo(value)
		case strings.EqualFold(tag, "#EXTART"):
			current.artist = value
		case strings.EqualFold(tag, "#EXTALB"):
			current.album = value
		case strings.EqualFold(tag, "#PLAYLIST"):
			name = cmp.Or(value, name)
		case strings.HasPrefix(tag, "#EXT-X-"):
			return "", nil, collect.NewUnsupportedError("it is an HLS media stream, not a playlist of songs")
		}
		if err := file.CheckEntryCount(len(entries)); err != nil {
			return "", nil, err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return "", nil, errkind.NewInputError("%s: line %d exceeds the limit of %d MiB",
			file.Summary.File, lineNumber, tabular.MaxRowBytes>>20)
	}
	if current.displayName != "" {
		endEntry("")
	}
	return name, entries, scanner.Err()
}
