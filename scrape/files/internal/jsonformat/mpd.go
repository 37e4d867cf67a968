package jsonformat

import (
	"bytes"
	"encoding/json/jsontext"
	"slices"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/jsontemplate"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// mpdFormat is that of the Million Playlist Dataset. It has 66 million entries, so they are parsed without structs,
// and only a new track or artist allocates.
var mpdFormat = format{
	name:           "Million Playlist JSON",
	signaturePaths: []string{".pid", ".tracks[].track_uri", ".tracks[].track_name"},
	readPlaylist:   readMPDPlaylist,
}

const (
	// maxMatchedEntryBytes is the length of an entry up to which the template is sure to see all of it.
	maxMatchedEntryBytes = 4 << 10
	// trackBatchSize is the number of entries whose artists are looked up together.
	trackBatchSize = 32
)

// mpdState holds the buffers that the playlists of one file reuse.
type mpdState struct {
	template       jsontemplate.Template
	tracks         [trackBatchSize]collect.RawTrack
	batch          collect.TrackBatch
	entries        []int32
	removedArtists scrape.ArtistSequence
}

// findMPDField returns the index in a [collect.RawTrack] for a quoted key, or -1.
func findMPDField(key jsontext.Value) int {
	switch string(key) {
	case `"track_uri"`:
		return collect.RawID
	case `"track_name"`:
		return collect.RawTitle
	case `"artist_name"`:
		return collect.RawArtist
	case `"artist_uri"`:
		return collect.RawArtistID
	case `"album_name"`:
		return collect.RawAlbum
	case `"album_uri"`:
		return collect.RawAlbumID
	case `"duration_ms"`:
		return collect.RawDuration
	}
	return -1
}

func readMPDPlaylist(d *decoder) error {
	playlist := d.file.StartPlaylist("", "")
	playlist.Entries, playlist.RemovedArtists = d.mpd.entries[:0], d.mpd.removedArtists[:0]
	d.stopsAtArrays = true
	var statedLength string
	err := d.forEachMember(func(key string) error {
		switch key {
		case "pid":
			return d.decodeText(&playlist.ID)
		case "name":
			return d.decodeText(&playlist.Name)
		case "num_tracks":
			return d.decodeText(&statedLength)
		case "num_followers":
			return d.decodeFollowers(playlist)
		case "tracks":
			return readMPDEntries(d, playlist)
		}
		return d.tokens.SkipValue()
	})
	d.file.Pass.Pool.InternBatch(&d.mpd.batch, playlist.Entries)
	d.mpd.entries, d.mpd.removedArtists = playlist.Entries, playlist.RemovedArtists
	playlist.Entries = append([]int32(nil), playlist.Entries...)
	playlist.RemovedArtists = slices.Clone(playlist.RemovedArtists)
	// The challenge set has only a sample of each playlist.
	if length, ok := tabular.ParseCount(statedLength); ok && length > playlist.Length && playlist.Skipped == nil {
		playlist.Length, playlist.Positions, playlist.Unordered = min(length, collect.MaxEntries), nil, true
	}
	return err
}

func readMPDEntries(d *decoder, playlist *collect.Playlist) error {
	if d.tokens.PeekKind() == '[' {
		unread := d.tokens.UnreadBuffer()
		if bytes.IndexByte(unread, '[') == len(unread)-1 { // The tokenizer has buffered nothing of the elements.
			if err := readEntriesByTemplate(d, playlist); err != nil {
				return err
			}
		}
	}
	var tracks [1]collect.RawTrack
	return d.forEachElement(func() error {
		if err := decodeRawTrack(d, &tracks[0]); err != nil {
			return err
		}
		return addRawTracks(d, playlist, tracks[:])
	})
}

// readEntriesByTemplate consumes the leading elements of an array before the tokenizer receives them, for as long as
// they match a template. What remains is a valid array if and only if the whole was.
func readEntriesByTemplate(d *decoder, playlist *collect.Playlist) error {
	for {
		window := d.peekInput(maxMatchedEntryBytes)
		tracks, rest, hasMore := d.mpd.matchEntries(window)
		err := addRawTracks(d, playlist, tracks)
		d.discardInput(window[:len(window)-len(rest)])
		if err != nil || !hasMore {
			return err
		}
	}
}

// matchEntries parses up to trackBatchSize array elements at the start of window, each with the comma after it.
// hasMore is set if the next element may match too.
func (s *mpdState) matchEntries(window []byte) (tracks []collect.RawTrack, rest []byte, hasMore bool) {
	s.template.ReleaseValues()
	rest = window
	for count := range s.tracks {
		if count > 0 && len(rest) < maxMatchedEntryBytes {
			return s.tracks[:count], rest, true
		}
		next, track := skipWhiteSpace(rest), s.tracks[count][:]
		length := s.template.Match(track, next)
		if length == 0 && len(next) > 0 && next[0] == '{' && s.template.Compile(next, findMPDField) {
			length = s.template.Match(track, next)
		}
		next = skipWhiteSpace(next[length:])
		if length > 0 && len(next) > 0 && next[0] == ']' {
			return s.tracks[:count+1], next, false
		}
		if length == 0 || len(next) == 0 || next[0] != ',' {
			return s.tracks[:count], rest, false
		}
		next = skipWhiteSpace(next[1:])
		if len(next) == 0 || next[0] != '{' {
			return s.tracks[:count], rest, false
		}
		rest = next
	}
	return s.tracks[:], rest, true
}

func skipWhiteSpace(data []byte) []byte {
	const indent = "        "
	for len(data) > 0 && (data[0] == ' ' || data[0] == '\n' || data[0] == '\t' || data[0] == '\r') {
		data = trimPrefix(trimPrefix(data[1:], indent), indent)
	}
	return data
}

// decodeRawTrack reads one entry through the tokenizer, reusing the buffers of track.
func decodeRawTrack(d *decoder, track *collect.RawTrack) error {
	for field := range track {
		track[field] = track[field][:0]
	}
	return d.forEach('{', '}', func() error {
		key, err := d.tokens.ReadValue()
		if err != nil {
			return err
		}
		field := findMPDField(key)
		value, err := d.tokens.ReadValue()
		if field >= 0 && err == nil {
			track[field], err = appendScalar(track[field][:0], value)
		}
		return err
	})
}

// addRawTracks adds at most trackBatchSize tracks to playlist.
func addRawTracks(d *decoder, playlist *collect.Playlist, tracks []collect.RawTrack) error {
	var creditHashes [trackBatchSize]uint64
	if artists := d.file.Pass.Artists; artists != nil {
		for i := range tracks {
			creditHashes[i] = collect.HashCredit(getRawCredit(&tracks[i]))
		}
		artists.Prefetch(creditHashes[:len(tracks)])
	}
	for i := range tracks {
		if err := addRawTrack(d, playlist, &tracks[i], creditHashes[i]); err != nil {
			return err
		}
	}
	return nil
}

func getRawCredit(track *collect.RawTrack) (name, id []byte) {
	return bytes.TrimSpace(track[collect.RawArtist]), trimPrefix(track[collect.RawArtistID], "spotify:artist:")
}

// trimPrefix is bytes.TrimPrefix in a form that the compiler inlines to word comparisons for a constant prefix.
func trimPrefix(text []byte, prefix string) []byte {
	if len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix {
		return text[len(prefix):]
	}
	return text
}

func addRawTrack(d *decoder, playlist *collect.Playlist, track *collect.RawTrack, creditHash uint64) error {
	file := d.file
	id := trimPrefix(track[collect.RawID], "spotify:track:")
	name, artistID := getRawCredit(track)
	if !scrape.IsSpotifyID(string(id)) {
		return file.Add(playlist, convertRawTrack(track))
	}
	if file.Pass.Artists == nil {
		bare := *track
		bare[collect.RawID], bare[collect.RawArtistID] = id, artistID
		bare[collect.RawAlbumID] = trimPrefix(track[collect.RawAlbumID], "spotify:album:")
		d.mpd.batch.Add(&bare, len(playlist.Entries))
		playlist.AppendEntry(0, playlist.Length, 0)
		file.HasPooledTracks = true
	} else {
		artistIndex, isRejected := file.Pass.Artists.RejectHashed(creditHash, name, artistID)
		if !isRejected || len(name) == 0 || file.Pass.ExtraTrackIDs[string(id)] {
			return file.Add(playlist, convertRawTrack(track))
		}
		playlist.RemovedArtists.Append(artistIndex)
		file.HasRemovedTracks = true
	}
	return file.CountSong(playlist, scrape.FingerprintGlobalID(id), false)
}

func convertRawTrack(raw *collect.RawTrack) collect.Entry {
	var fields [collect.RawFieldCount]string
	for i, field := range raw {
		fields[i] = string(bytes.TrimSpace(field))
	}
	track := collect.ParseRawFields(fields)
	track.ID = ""
	skipReason := trackref.SetID(&track, fields[collect.RawID])
	return collect.Entry{Track: track, SkipReason: skipReason}
}
