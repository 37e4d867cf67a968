// Package servicetest mocks Spotify, Deezer, ReccoBeats and LRCLIB, with their documented limits and errors.
// All four serve the data of one [World].
package servicetest

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/scrape"
)

// Listener is the name and id of every user. It must not appear in any file or log.
const Listener = "private-listener"

// The entries that are not songs.
var (
	Null      = Entry{Type: "null"}
	Episode   = Entry{Type: "episode"}
	Audiobook = Entry{Type: "audiobook"}
)

// Entry is a song, unless Type is set. Its ids are Spotify's; missing artist and album ids are derived from the names.
type Entry struct {
	scrape.Track
	Type    string
	AddedAt scrape.UnixTime
}

// Playlist has an id on each service, which is derived from its Number.
type Playlist struct {
	Number    int
	Name      string
	Entries   []Entry
	Followers int
	Edits     int  // Part of the snapshot id.
	Own       bool // The user who logs in owns it.
	Private   bool
	Editorial bool
}

// SpotifyID returns the playlist's id on Spotify.
func (p *Playlist) SpotifyID() string {
	if p.Editorial {
		return fmt.Sprintf("37i9%018d", p.Number)
	}
	return fmt.Sprintf("list%018d", p.Number)
}

// DeezerID returns the playlist's id on Deezer, with its prefix.
func (p *Playlist) DeezerID() string { return fmt.Sprint(scrape.DeezerPrefix, p.getDeezerNumber()) }

func (p *Playlist) getDeezerNumber() int64 { return 1<<33 + int64(p.Number) }
func (p *Playlist) getSnapshot() string    { return fmt.Sprintf("snapshot-%d-%d", p.Number, p.Edits) }

// toDeezerID returns the numeric Deezer id of the track or artist with this Spotify id.
func toDeezerID(id string) int64 { return 1<<32 + int64(crc32.ChecksumIEEE([]byte(id))) }

// World is the data that the mock services serve. While a request may be in flight, change it only inside Edit.
type World struct {
	Playlists      []*Playlist
	Searches       map[string][]*Playlist     // By lower-case keyword. A nil is a null result.
	Artists        []scrape.Artist            // Every artist search returns all of them.
	Genres         map[string][]string        // By artist id.
	RelatedArtists map[string][]scrape.Artist // By artist id.
	Lyrics         []LyricsRecord
	// InMemory makes the servers use no socket, for [testing/synctest]. Reach them through [World.RoundTrip].
	InMemory bool

	mutex            sync.Mutex
	transportsByHost map[string]http.RoundTripper
	clockOffset      time.Duration
	tracksByID       map[string]*scrape.Track
}

// Add creates a playlist, and appends it to the search results of keywords.
func (w *World) Add(entries []Entry, keywords ...string) *Playlist {
	p := &Playlist{Number: len(w.Playlists) + 1, Entries: entries}
	p.Name = fmt.Sprint("Playlist ", p.Number)
	w.Playlists = append(w.Playlists, p)
	if w.Searches == nil {
		w.Searches = map[string][]*Playlist{}
	}
	for _, keyword := range keywords {
		w.Searches[keyword] = append(w.Searches[keyword], p)
	}
	return p
}

// Edit changes the world, or the settings of its services, between two requests.
func (w *World) Edit(change func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	change()
	w.tracksByID = nil
}

// Advance moves the services' clock.
func (w *World) Advance(duration time.Duration) { w.Edit(func() { w.clockOffset += duration }) }

func (w *World) now() time.Time { return time.Now().Add(w.clockOffset) }

// startServer serves one request at a time across all servers of w.
func (w *World) startServer(t testing.TB, service http.Handler) *faultserver.Server {
	handler := http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		service.ServeHTTP(response, r)
	})
	if !w.InMemory {
		return faultserver.New(t, handler)
	}
	if w.transportsByHost == nil {
		w.transportsByHost = map[string]http.RoundTripper{}
	}
	server, host := faultserver.NewInMemory(t, handler), fmt.Sprintf("127.0.0.%d:0", len(w.transportsByHost)+1)
	server.URL, w.transportsByHost[host] = "http://"+host, server.Transport
	return server
}

// RoundTrip sends request to the in-memory server with its host.
func (w *World) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, exists := w.transportsByHost[request.URL.Host]
	if !exists {
		return nil, fmt.Errorf("no in-memory server has the host %q", request.URL.Host)
	}
	return transport.RoundTrip(request)
}

// getArtistIDs returns ids if it is set. Otherwise it finds each of artistNames in w.Artists, or derives an id.
func (w *World) getArtistIDs(artistNames, ids []string) []string {
	if ids != nil {
		return ids
	}
	for _, name := range artistNames {
		index := slices.IndexFunc(w.Artists, func(artist scrape.Artist) bool { return artist.Name == name })
		if index >= 0 {
			ids = append(ids, w.Artists[index].ID)
		} else {
			ids = append(ids, fmt.Sprintf("artist%016d", crc32.ChecksumIEEE([]byte(name))))
		}
	}
	return ids
}

// getAlbumID returns track.AlbumID, or an id derived from the album's name and artists.
func getAlbumID(track *scrape.Track) string {
	if track.AlbumID != "" {
		return track.AlbumID
	}
	return fmt.Sprintf("album%017d", crc32.ChecksumIEEE(fmt.Append(nil, track.Album, track.AlbumArtists)))
}

func getAlbumType(track *scrape.Track) string { return cmp.Or(track.AlbumType(), "album") }

// getTracksByID returns every song, by its Spotify id.
func (w *World) getTracksByID() map[string]*scrape.Track {
	if w.tracksByID == nil {
		w.tracksByID = map[string]*scrape.Track{}
		for _, p := range w.Playlists {
			for i := range p.Entries {
				w.tracksByID[p.Entries[i].ID] = &p.Entries[i].Track
			}
		}
		delete(w.tracksByID, "")
	}
	return w.tracksByID
}

func (w *World) findPlaylists(r *http.Request) []*Playlist {
	return w.Searches[strings.ToLower(r.FormValue("q"))]
}

// Song returns an invented song. Its id, ISRC and features are derived from its artist and number.
func Song(artist string, number int) Entry {
	code := crc32.ChecksumIEEE([]byte(artist)) % 1000
	features := scrape.Features{5: -8, 8: 100}
	for i := range features {
		features[i] += float64((number*(i+3)*37+i)%97) / 100
	}
	return Entry{
		ID: fmt.Sprintf("song%09d%09d", code, number), ISRC: fmt.Sprintf("QZ%03d%07d", code, number),
		Title: fmt.Sprint("Tune ", number), Artists: []string{artist}, AlbumArtists: []string{artist},
		Album: fmt.Sprint("Record ", number/10), ReleaseDate: fmt.Sprint(2000+number/10%20, "-05-04"),
		DurationMS: 200_000, Features: &features}
}

// Songs returns count songs, numbered from first.
func Songs(artist string, first, count int) []Entry {
	entries := make([]Entry, count)
	for i := range entries {
		entries[i] = Song(artist, first+i)
	}
	return entries
}

type object = map[string]any

func addFeatures(entry object, features *scrape.Features) object {
	for i, name := range scrape.FeatureNames {
		entry[name] = features[i]
		if math.IsNaN(features[i]) {
			entry[name] = nil
		}
	}
	return entry
}

func getQueryInt(r *http.Request, name string, defaultValue int) int {
	if value, err := strconv.Atoi(r.FormValue(name)); err == nil {
		return value
	}
	return defaultValue
}

// renderPage renders a page of a list.
func renderPage[T any](list []T, offset, limit int, render func(T) any) []any {
	page := []any{}
	for _, element := range list[min(offset, len(list)):min(offset+limit, len(list))] {
		page = append(page, render(element))
	}
	return page
}

// buildPageURL returns the request's URL with path, and with the query parameter name set to position.
func buildPageURL(r *http.Request, path, name string, position int) string {
	query := r.URL.Query()
	query.Set(name, strconv.Itoa(position))
	return "http://" + r.Host + path + "?" + query.Encode()
}
