package jsonformat

import (
	"bytes"
	"io"
	"maps"
	"strings"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
	"github.com/playmine/playmine/scrape/store"
)

// PlaymineFormatPrefix starts the "format" member of every JSON file that playmine writes.
const PlaymineFormatPrefix = "playmine"

// StoreFormatName is the format in the summary of any such file.
const StoreFormatName = "playmine store"

// maxStoredPlaylistBytes is the limit on a stored playlist. One with 10,000 tracks takes 4 MB.
const maxStoredPlaylistBytes = 32 << 20

// readPlaymineFile reads a stored playlist into file, or returns a track's details. It ignores other formats.
func readPlaymineFile(formatName string, text io.Reader, file *collect.File) (*store.Details, error) {
	file.Summary.Format = StoreFormatName
	switch strings.TrimPrefix(formatName, store.FormatPrefix) {
	case "playlist":
		return nil, readStoredPlaylist(text, file)
	case "track":
		var record struct {
			Format  disk.Format   `json:",embed"`
			Details store.Details `json:",embed"`
		}
		d := newDecoder(text, file)
		if err := d.decodeValue(&record); err != nil {
			return nil, d.locateError(err)
		}
		return &record.Details, disk.Format{Name: formatName, Version: 1}.Check(file.Summary.File, record.Format)
	}
	return nil, nil
}

func readStoredPlaylist(text io.Reader, file *collect.File) error {
	name := file.Summary.File
	data, err := io.ReadAll(io.LimitReader(text, maxStoredPlaylistBytes+1))
	if err != nil {
		return textfile.NewCorruptFileError(name, err)
	}
	if len(data) > maxStoredPlaylistBytes {
		return errkind.NewInputError(
			"%s exceeds the limit of %d MiB for a stored playlist",
			name,
			maxStoredPlaylistBytes>>20,
		)
	}
	if err := file.CheckEntryCount(bytes.Count(data, []byte("{"))); err != nil {
		return err
	}
	stored, err := store.DecodePlaylist(name, data)
	if err != nil {
		return errkind.NewInputError("%w", err)
	}
	playlist := file.StartPlaylist(stored.ID, stored.Name)
	playlist.Followers, playlist.FetchedAt = stored.Followers, trackref.ConvertTime(stored.Fetched)
	playlist.Skipped, file.Summary.Skipped = maps.Clone(stored.Skipped), stored.Skipped
	for i, track := range stored.Tracks {
		entry := collect.Entry{Track: track}
		if stored.AddedAt != nil {
			entry.AddedAt = stored.AddedAt[i]
		}
		if err := file.Add(playlist, entry); err != nil {
			return err
		}
	}
	return nil
}
