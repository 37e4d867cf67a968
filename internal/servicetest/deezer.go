package servicetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/scrape"
)

// Deezer's transient errors, which have HTTP status 200.
var (
	DeezerBusy     = faultserver.Respond(http.StatusOK, 0, `{"error":{"message":"Service busy","code":700}}`)
	DeezerCodeless = faultserver.Respond(http.StatusOK, 0, `{"error":{"type":"Exception","message":"Unknown error"}}`)
)

var (
	deezerNotFound    = object{"error": object{"type": "DataException", "message": "no data", "code": 800}}
	deezerRateLimited = object{"error": object{"type": "Exception", "message": "Quota limit exceeded", "code": 4}}
)

// Deezer is a mock of Deezer's API, in its 2026 schema.
type Deezer struct {
	*faultserver.Server
	*World
	HasRateLimit bool // Allow 50 requests in 5 seconds.
	OmitsISRC    bool // Playlist entries have no ISRC, as before 2026.

	requestTimes []time.Time
}

// NewDeezer starts the server.
func NewDeezer(t testing.TB, world *World) *Deezer {
	d := &Deezer{World: world}
	mux := http.NewServeMux()
	for path, serve := range map[string]func(*http.Request) any{
		"search/playlist": func(r *http.Request) any {
			return buildDeezerPage(r, world.findPlaylists(r), renderDeezerPlaylist)
		},
		"search/artist": func(r *http.Request) any { return buildDeezerPage(r, world.Artists, renderDeezerArtist) },
		"artist/{id}":   d.serveArtist, "artist/{id}/{list}": d.serveArtist, "genre/{id}": d.serveGenre,
		"track/{id}": d.serveTrack, "playlist/{id}": d.servePlaylist, "playlist/{id}/{list}": d.servePlaylist,
	} {
		mux.HandleFunc("GET /"+path, func(w http.ResponseWriter, r *http.Request) {
			if d.HasRateLimit && d.exceedsRateLimit() {
				faultserver.WriteJSON(w, http.StatusOK, deezerRateLimited)
				return
			}
			faultserver.WriteJSON(w, http.StatusOK, serve(r))
		})
	}
	d.Server = world.startServer(t, mux)
	return d
}

// exceedsRateLimit counts one request.
func (d *Deezer) exceedsRateLimit() bool {
	isExpired := func(requestTime time.Time) bool { return d.now().Sub(requestTime) >= 5*time.Second }
	d.requestTimes = append(slices.DeleteFunc(d.requestTimes, isExpired), d.now())
	return len(d.requestTimes) > 50
}

// ToDeezerID returns the prefixed Deezer id of the track or artist with this Spotify id.
func ToDeezerID(spotifyID string) string {
	return fmt.Sprint(scrape.DeezerPrefix, toDeezerID(spotifyID))
}

func isRequestedID(r *http.Request, spotifyID string) bool {
	return fmt.Sprint(toDeezerID(spotifyID)) == r.PathValue("id")
}

func buildDeezerPage[T any](r *http.Request, list []T, render func(T) any) object {
	index, limit := getQueryInt(r, "index", 0), min(getQueryInt(r, "limit", 25), 1000)
	page := object{"data": renderPage(list, index, limit, render), "total": len(list)}
	if index > 0 {
		page["prev"] = buildPageURL(r, r.URL.Path, "index", max(index-limit, 0))
	}
	if index+limit < len(list) {
		page["next"] = buildPageURL(r, r.URL.Path, "index", index+limit)
	}
	return page
}

func renderDeezerPlaylist(p *Playlist) any {
	if p == nil {
		return nil
	}
	return object{
		"id": p.getDeezerNumber(), "title": p.Name, "nb_tracks": len(p.Entries), "checksum": p.getSnapshot(),
		"user": userObject,
	}
}

func renderDeezerArtist(artist scrape.Artist) any {
	return object{"id": toDeezerID(artist.ID), "name": artist.Name, "nb_fan": artist.Popularity}
}

// renderEntry names only the first artist, and marks a fifth of the tracks as not playable.
func (d *Deezer) renderEntry(e Entry) any {
	switch e.Type {
	case Null.Type:
		return nil
	case Episode.Type, Audiobook.Type:
		return object{"type": e.Type, "id": 7, "title": "Talk"}
	}
	id := toDeezerID(e.ID)
	if e.Local {
		id = -toDeezerID(e.Title)
	}
	track := object{
		"type": "track", "id": id, "title": e.Title, "duration": e.DurationMS / 1000, "readable": id%5 != 0,
		"time_add": e.AddedAt, "album": object{"id": toDeezerID(getAlbumID(&e.Track)), "title": e.Album},
	}
	if len(e.Artists) > 0 {
		track["artist"] = object{"id": toDeezerID(d.getArtistIDs(e.Artists, e.ArtistIDs)[0]), "name": e.Artist()}
	}
	if !d.OmitsISRC {
		track["isrc"] = e.ISRC
	}
	return track
}

func (d *Deezer) serveArtist(r *http.Request) any {
	index := slices.IndexFunc(d.Artists, func(artist scrape.Artist) bool { return isRequestedID(r, artist.ID) })
	if index < 0 {
		return deezerNotFound
	}
	artist := d.Artists[index]
	switch r.PathValue("list") {
	case "":
		return renderDeezerArtist(artist)
	case "related":
		return buildDeezerPage(r, d.RelatedArtists[artist.ID], renderDeezerArtist)
	case "albums":
		return buildDeezerPage(r, d.listAlbums(artist.ID), func(album any) any { return album })
	}
	return deezerNotFound
}

// listAlbums returns the albums that have artistID among their album artists. Their genre_id is the artist's index
// in World.Artists plus 1, or -1 for an artist without genres.
func (d *Deezer) listAlbums(artistID string) (albums []any) {
	genreID := -1
	if len(d.Genres[artistID]) > 0 {
		genreID = 1 + slices.IndexFunc(d.Artists, func(artist scrape.Artist) bool { return artist.ID == artistID })
	}
	isListed := map[string]bool{}
	for _, playlist := range d.Playlists {
		for _, e := range playlist.Entries {
			albumID := getAlbumID(&e.Track)
			if isListed[albumID] || !slices.Contains(d.getArtistIDs(e.AlbumArtists, e.AlbumArtistIDs), artistID) {
				continue
			}
			isListed[albumID] = true
			recordType := getAlbumType(&e.Track)
			if e.Compilation {
				recordType = "compile"
			}
			albums = append(albums, object{
				"id": toDeezerID(albumID), "title": e.Album, "release_date": e.ReleaseDate,
				"record_type": recordType, "genre_id": genreID,
			})
		}
	}
	return albums
}

func (d *Deezer) serveGenre(r *http.Request) any {
	id, _ := strconv.Atoi(r.PathValue("id"))
	if id < 1 || id > len(d.Artists) || len(d.Genres[d.Artists[id-1].ID]) == 0 {
		return deezerNotFound
	}
	return object{"id": id, "name": d.Genres[d.Artists[id-1].ID][0]}
}

func (d *Deezer) serveTrack(r *http.Request) any {
	for id, track := range d.getTracksByID() {
		if isRequestedID(r, id) {
			result := d.renderEntry(Entry{Track: *track}).(object)
			result["isrc"], result["release_date"], result["bpm"] = track.ISRC, track.ReleaseDate, 0
			return result
		}
	}
	return deezerNotFound
}

func (d *Deezer) servePlaylist(r *http.Request) any {
	index := slices.IndexFunc(d.Playlists, func(p *Playlist) bool {
		return !p.Private && p.DeezerID() == scrape.DeezerPrefix+r.PathValue("id")
	})
	if index < 0 {
		return deezerNotFound
	}
	playlist := d.Playlists[index]
	if r.PathValue("list") == "tracks" {
		page := buildDeezerPage(r, playlist.Entries, d.renderEntry)
		page["checksum"] = playlist.getSnapshot()
		return page
	}
	result := renderDeezerPlaylist(playlist).(object)
	result["creator"], result["fans"] = userObject, playlist.Followers
	result["tracks"] = object{"data": renderPage(playlist.Entries, 0, 400, d.renderEntry)}
	return result
}
