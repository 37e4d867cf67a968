package spotify

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"time"

	"github.com/playmine/playmine/internal/jsonnumber"
	"github.com/playmine/playmine/scrape"
)

// ErrNoEntries is returned with a playlist whose response has metadata but no entries, such as a search result.
var ErrNoEntries = errors.New("the response has no playlist entries")

// playlistResponse is a playlist, or a page of its entries.
type playlistResponse struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Snapshot  string `json:"snapshot_id"`
	Followers struct {
		Total *jsonnumber.Int `json:"total"`
	} `json:"followers"`
	Items  jsontext.Value `json:"items"`  // A page object on a playlist, and an array on a page.
	Tracks jsontext.Value `json:"tracks"` // A playlist's page object before February 2026.
	Offset jsonnumber.Int `json:"offset"`
	Total  jsonnumber.Int `json:"total"`
	Next   string         `json:"next"`
}

// DecodePage decodes a playlist, or a page of its entries, in the schema from before or after February 2026.
// An invalid entry is counted in Skipped. Next is Spotify's URL of the next page.
func DecodePage(data []byte) (scrape.Page, error) {
	var response playlistResponse
	if err := json.Unmarshal(data, &response, scrape.LenientJSON); err != nil {
		return scrape.Page{}, err
	}
	return response.decodePage()
}

func (r playlistResponse) decodePage() (scrape.Page, error) {
	page := scrape.Page{Snapshot: r.Snapshot}
	page.ID, page.Name, page.Followers = r.ID, r.Name, jsonnumber.ToOptional(r.Followers.Total)
	for _, embeddedPage := range []jsontext.Value{r.Items, r.Tracks} {
		if r.Items.Kind() != '[' && embeddedPage.Kind() == '{' {
			r = playlistResponse{}
			if err := json.Unmarshal(embeddedPage, &r, scrape.LenientJSON); err != nil {
				return page, err
			}
		}
	}
	page.Total = int(r.Total)
	if r.Items.Kind() != '[' {
		return page, ErrNoEntries
	}
	var entries []jsontext.Value
	err := json.Unmarshal(r.Items, &entries, scrape.LenientJSON)
	for _, entry := range entries {
		page.AddDated(DecodeDatedEntry(entry))
	}
	page.Offset, page.Next = int(r.Offset), r.Next
	return page, err
}

type artistObject struct {
	ID         string         `json:"id"`
	Name       string         `json:"name"`
	Popularity jsonnumber.Int `json:"popularity"`
}

// itemObject is a track or an episode.
type itemObject struct {
	Type       string         `json:"type"`
	IsEpisode  bool           `json:"episode"`
	IsLocal    bool           `json:"is_local"`
	ID         string         `json:"id"`
	Name       string         `json:"name"`
	DurationMS jsonnumber.Int `json:"duration_ms"`
	Artists    []artistObject `json:"artists"`
	Album      struct {
		ID          string         `json:"id"`
		Name        string         `json:"name"`
		Type        string         `json:"album_type"`
		ReleaseDate string         `json:"release_date"`
		Artists     []artistObject `json:"artists"`
	} `json:"album"`
	ExternalIDs struct {
		ISRC string `json:"isrc"`
	} `json:"external_ids"`
}

// itemFields selects the fields of itemObject in the "fields" query parameter.
const itemFields = "(type,episode,id,name,duration_ms,artists(id,name)," +
	"album(id,name,album_type,release_date,artists(id,name)),external_ids(isrc))"

// DecodeDatedEntry decodes one playlist entry. skipReason is set if the entry is not a song.
func DecodeDatedEntry(data []byte) (track scrape.Track, addedAt scrape.UnixTime, skipReason string) {
	var entry struct {
		AddedAt any         `json:"added_at"` // An invalid date must not make the entry unreadable.
		IsLocal bool        `json:"is_local"`
		Item    *itemObject `json:"item"`
		Track   *itemObject `json:"track"`
	}
	if err := json.Unmarshal(data, &entry, scrape.LenientJSON); err != nil {
		return track, 0, scrape.SkippedUnreadable
	}
	item := cmp.Or(entry.Item, entry.Track)
	switch {
	case item == nil:
		return track, 0, scrape.SkippedNull
	case item.Type == "episode" || item.IsEpisode:
		return track, 0, scrape.SkippedEpisode
	case item.Type != "track" && item.Type != "":
		return track, 0, scrape.SkippedOtherType
	case item.Name == "" && item.ID == "" && !entry.IsLocal:
		return track, 0, scrape.SkippedNull
	case item.Name == "" && item.ID != "" && item.DurationMS == 0:
		return track, 0, scrape.SkippedRemoved
	}
	track = scrape.Track{
		ID: item.ID, Title: item.Name, Album: item.Album.Name, AlbumID: item.Album.ID,
		ReleaseDate: scrape.NormalizeReleaseDate(item.Album.ReleaseDate),
		ISRC:        scrape.NormalizeISRC(item.ExternalIDs.ISRC),
		DurationMS:  int32(item.DurationMS),
		Local:       entry.IsLocal || item.IsLocal,
	}
	track.SetAlbumType(item.Album.Type)
	track.Artists, track.ArtistIDs = splitCredits(item.Artists)
	track.AlbumArtists, track.AlbumArtistIDs = splitCredits(item.Album.Artists)
	if track.ID == "" {
		track.Title = cmp.Or(track.Title, "Untitled")
	}
	// Very old playlists have 1970-01-01 for an unknown date.
	addedText, _ := entry.AddedAt.(string)
	if date, err := time.Parse(time.RFC3339, addedText); err == nil && date.Year() > 1970 {
		addedAt = scrape.UnixTime(date.Unix())
	}
	return track, addedAt, ""
}

// splitCredits returns the names and ids of the named artists. ids is nil if no artist has one.
func splitCredits(artists []artistObject) (names, ids []string) {
	hasID := false
	for _, artist := range artists {
		if artist.Name != "" {
			names, ids = append(names, artist.Name), append(ids, artist.ID)
			hasID = hasID || artist.ID != ""
		}
	}
	if !hasID {
		return names, nil
	}
	return names, ids
}
