package jsonformat

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"net/url"
	"unicode/utf8"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
	"github.com/playmine/playmine/scrape/spotify"
)

// The saved API responses of the two services: a playlist, a page of its entries, a page of search results, or an
// error.
var (
	spotifyFormat = format{
		name: "Spotify reply",
		signaturePaths: []string{
			".owner.id",
			".owner.uri",
			".items.items",
			".items[].added_by",
			".items[].item",
			".items[].track.name",
			".tracks.items[].track",
			".tracks.items[].item",
			"[].added_by",
			"[].track.artists",
			".tracks[].added_by",
			".tracks[].track.artists",
			".playlists.items",
			".items[].snapshot_id",
			".error.status",
		},
		readPlaylist: func(d *decoder) error { return readResponse(d, "", spotify.DecodeDatedEntry) },
	}
	deezerFormat = format{
		name: "Deezer reply",
		signaturePaths: []string{
			".is_loved_track", ".tracks.data", ".data[].title_short", ".data[].artist.name", ".data[].nb_tracks",
			".error.code",
		},
		readPlaylist: func(d *decoder) error { return readResponse(d, scrape.DeezerPrefix, deezer.DecodeDatedEntry) },
	}
)

type entryDecoder func(data []byte) (track scrape.Track, addedAt scrape.UnixTime, skipReason string)

// responseReader streams one response, which may be larger than maxValueBytes if a backup tool has joined its pages.
// The service's package decodes each entry.
type responseReader struct {
	decoder     *decoder
	idPrefix    string
	decodeEntry entryDecoder

	playlist   collect.Playlist
	hasEntries bool
	isSearch   bool
	scalars    map[string]string // The first non-empty value of each key, at any depth.
}

func readResponse(d *decoder, idPrefix string, decodeEntry entryDecoder) error {
	r := &responseReader{decoder: d, idPrefix: idPrefix, decodeEntry: decodeEntry, scalars: map[string]string{}}
	if err := r.readValue(); err != nil {
		return err
	}
	switch objectType := r.scalars["type"]; {
	case r.scalars["message"] != "":
		d.file.Notef("it holds no playlist, only the service's error %.80q", r.scalars["message"])
	case objectType != "" && objectType != "playlist":
		return collect.NewUnsupportedError("it is an API response, but not a playlist")
	case r.isSearch:
		d.file.Notef("it is a list of playlists, without their entries")
	default:
		if !r.hasEntries {
			d.file.Notef("the service omitted the playlist's entries")
		}
		r.addPage()
	}
	return nil
}

// readValue reads the response, or an object or array within it.
func (r *responseReader) readValue() error {
	d := r.decoder
	switch {
	case r.hasEntries: // Spotify can send the entries twice, under the old key and the new one.
		return d.tokens.SkipValue()
	case d.tokens.PeekKind() == '[':
		r.hasEntries = true
		return d.forEachElement(r.readEntry)
	}
	return d.forEachMember(func(key string) error {
		switch key {
		case "playlists":
			r.isSearch = true
			return r.readValue()
		case "tracks", "items", "data", "error":
			return r.readValue()
		case "fans", "followers":
			return r.readFollowers()
		case "id", "name", "title", "type", "href", "offset", "next", "prev", "total", "nb_tracks", "message":
			var text string
			err := d.decodeText(&text)
			r.scalars[key] = cmp.Or(r.scalars[key], text)
			return err
		}
		return d.tokens.SkipValue()
	})
}

// readFollowers reads Deezer's number or Spotify's {"total": number}.
func (r *responseReader) readFollowers() error {
	d := r.decoder
	if d.tokens.PeekKind() != '{' {
		return d.decodeFollowers(&r.playlist)
	}
	return d.forEachMember(func(key string) error {
		if key == "total" {
			return d.decodeFollowers(&r.playlist)
		}
		return d.tokens.SkipValue()
	})
}

func (r *responseReader) readEntry() error {
	value, err := r.decoder.tokens.ReadValue()
	if err != nil {
		return err
	}
	if !utf8.Valid(value) {
		return errInvalidUTF8
	}
	track, addedAt, skipReason := r.decodeEntry(value)
	var searchResult struct {
		Type  scalar `json:"type"`
		ID    scalar `json:"id"`
		Name  scalar `json:"name"`
		Title scalar `json:"title"`
	}
	if skipReason != "" && json.Unmarshal(value, &searchResult, scrape.LenientJSON) == nil &&
		searchResult.Type == "playlist" {
		r.isSearch = true
		r.decoder.file.StartPlaylist(r.idPrefix+string(searchResult.ID), string(searchResult.Name+searchResult.Title))
		return nil
	}
	if skipReason == scrape.SkippedUnreadable {
		return errors.New("the entry that ends here does not match the service's schema")
	}
	return r.decoder.file.Add(&r.playlist, collect.Entry{Track: track, AddedAt: addedAt, SkipReason: skipReason})
}

func (r *responseReader) addPage() {
	file, scalars := r.decoder.file, r.scalars
	playlist := file.StartPlaylist("", "")
	*playlist = r.playlist
	playlist.ID = trackref.FindGlobalID(
		"playlist", r.idPrefix+scalars["id"], scalars["href"], scalars["next"], scalars["prev"])
	playlist.Name = cmp.Or(scalars["name"], scalars["title"])

	page := collect.Page{Playlist: playlist}
	entryCount := page.GetEndOffset()
	// Deezer truncates the tracks that it embeds in a playlist, and gives no link to the rest.
	statedCount, _ := tabular.ParseCount(scalars["nb_tracks"])
	page.HasNext = scalars["next"] != "" || statedCount > max(entryCount, deezer.MaxEmbeddedTracks)

	// Spotify states a page's offset. Deezer's is the offset of the next page minus this page's length.
	var nextOffsetText string
	if nextURL, err := url.Parse(scalars["next"]); err == nil && scalars["prev"] != "" {
		nextOffsetText = cmp.Or(nextURL.Query().Get("index"), scalars["total"])
	}
	if offset, ok := tabular.ParseCount(scalars["offset"]); ok {
		page.Offset = offset
	} else if nextOffset, ok := tabular.ParseCount(nextOffsetText); ok {
		page.Offset = max(nextOffset-entryCount, 0)
	}
	if playlist.ID != "" {
		file.Pages = append(file.Pages, page)
		return
	}
	playlist.Name = cmp.Or(playlist.Name, file.GetBaseName())
	if page.HasNext {
		file.Notef("the playlist is partial: only one of its pages was saved")
	}
}
