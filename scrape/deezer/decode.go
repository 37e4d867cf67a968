package deezer

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strconv"

	"github.com/playmine/playmine/internal/jsonnumber"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

// MaxEmbeddedTracks is the number of tracks at which a playlist object is truncated, with no link to the rest.
const MaxEmbeddedTracks = 400

// ErrNoEntries is returned with a playlist whose response has metadata but no entries, such as a search result.
var ErrNoEntries = errors.New("the response has no playlist entries")

// formatID returns number with [scrape.DeezerPrefix], or "" for 0.
func formatID(number jsonnumber.Int) string {
	if number == 0 {
		return ""
	}
	return scrape.DeezerPrefix + strconv.FormatInt(int64(number), 10)
}

// errorObject is the error that Deezer sends with HTTP status 200.
type errorObject struct {
	Message string         `json:"message"`
	Code    jsonnumber.Int `json:"code"`
}

// playlistResponse is a playlist, or a page of its tracks.
type playlistResponse struct {
	ID         jsonnumber.Int    `json:"id"`
	Title      string            `json:"title"`
	Checksum   string            `json:"checksum"`
	TrackCount jsonnumber.Int    `json:"nb_tracks"`
	Fans       *jsonnumber.Int   `json:"fans"`
	Tracks     *playlistResponse `json:"tracks"`
	Data       []jsontext.Value  `json:"data"`
	Total      jsonnumber.Int    `json:"total"`
	Previous   string            `json:"prev"`
	Next       string            `json:"next"`
	Error      *errorObject      `json:"error"`
}

// DecodePage decodes a playlist, or a page of its tracks. An invalid entry is counted in Skipped.
// Next is set if the playlist has further tracks.
func DecodePage(data []byte) (scrape.Page, error) {
	var response playlistResponse
	if err := json.Unmarshal(data, &response, scrape.LenientJSON); err != nil {
		return scrape.Page{}, err
	}
	return response.decodePage()
}

func (r playlistResponse) decodePage() (scrape.Page, error) {
	page := scrape.Page{Snapshot: r.Checksum, Total: int(cmp.Or(r.Total, r.TrackCount)), Next: r.Next}
	page.ID, page.Name, page.Followers = formatID(r.ID), r.Title, jsonnumber.ToOptional(r.Fans)
	if r.Error != nil {
		return page, fmt.Errorf("the response is Deezer's error %q", r.Error.Message)
	}
	if r.Tracks != nil {
		r.Data = r.Tracks.Data
		// nb_tracks also counts withdrawn tracks, which are not listed.
		if page.Total > max(MaxEmbeddedTracks, len(r.Data)) {
			page.Next = "0"
		}
	}
	if r.Data == nil {
		return page, ErrNoEntries
	}
	for _, entry := range r.Data {
		page.AddDated(DecodeDatedEntry(entry))
	}
	if r.Previous != "" {
		// A page does not state its index, which follows from the index at which it ends.
		page.Offset = max(cmp.Or(httpclient.ParseQueryInt(r.Next, "index"), page.Total)-len(r.Data), 0)
	}
	return page, nil
}

type artistObject struct {
	ID       jsonnumber.Int `json:"id"`
	Name     string         `json:"name"`
	FanCount jsonnumber.Int `json:"nb_fan"`
}

type albumObject struct {
	ID          jsonnumber.Int `json:"id"`
	Title       string         `json:"title"`
	ReleaseDate string         `json:"release_date"`
	RecordType  string         `json:"record_type"`
	GenreID     jsonnumber.Int `json:"genre_id"`
}

// DecodeDatedEntry decodes one track. skipReason is set if the entry is not a song.
func DecodeDatedEntry(data []byte) (track scrape.Track, addedAt scrape.UnixTime, skipReason string) {
	var entry struct {
		Type            string         `json:"type"`
		ID              jsonnumber.Int `json:"id"`
		Title           string         `json:"title"`
		DurationSeconds jsonnumber.Int `json:"duration"`
		ISRC            string         `json:"isrc"`
		ReleaseDate     string         `json:"release_date"`
		AddedAt         jsonnumber.Int `json:"time_add"`
		Artist          artistObject   `json:"artist"`
		Album           albumObject    `json:"album"`
	}
	err := json.Unmarshal(data, &entry, scrape.LenientJSON)
	switch {
	case err != nil:
		return track, 0, scrape.SkippedUnreadable
	case entry.Type == "episode":
		return track, 0, scrape.SkippedEpisode
	case entry.Type != "track" && entry.Type != "":
		return track, 0, scrape.SkippedOtherType
	case entry.Title == "" && entry.ID == 0:
		return track, 0, scrape.SkippedNull
	case entry.Title == "" && entry.DurationSeconds == 0:
		return track, 0, scrape.SkippedRemoved
	}
	track = scrape.Track{
		ID: formatID(entry.ID), Title: entry.Title, Album: entry.Album.Title, AlbumID: formatID(entry.Album.ID),
		ReleaseDate: scrape.NormalizeReleaseDate(entry.ReleaseDate), ISRC: scrape.NormalizeISRC(entry.ISRC),
		DurationMS: int32(entry.DurationSeconds * 1000),
	}
	if entry.Artist.Name != "" {
		track.Artists = []string{entry.Artist.Name}
		if entry.Artist.ID != 0 {
			track.ArtistIDs = []string{formatID(entry.Artist.ID)}
		}
	}
	return track, scrape.UnixTime(max(entry.AddedAt, 0)), ""
}
