package servicetest

import (
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/names"
)

// LyricsRecord is one LRCLIB record. Empty lyrics are sent as null.
type LyricsRecord struct {
	Artist, Title   string
	DurationSeconds float64
	Plain, Synced   string
	IsInstrumental  bool
}

func renderLyricsRecord(record LyricsRecord) any {
	result := object{
		"artistName": record.Artist, "trackName": record.Title, "albumName": nil,
		"duration": record.DurationSeconds, "instrumental": record.IsInstrumental,
	}
	for key, lyrics := range map[string]string{"plainLyrics": record.Plain, "syncedLyrics": record.Synced} {
		result[key] = nil
		if lyrics != "" {
			result[key] = lyrics
		}
	}
	return result
}

// NewLRCLIB starts a server for world.Lyrics below /api/. Its search ignores the artist.
func NewLRCLIB(t testing.TB, world *World) *faultserver.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /api/get", func(w http.ResponseWriter, r *http.Request) {
		seconds := float64(getQueryInt(r, "duration", 0))
		for _, record := range world.Lyrics {
			if names.Fold(record.Title) == names.Fold(r.FormValue("track_name")) &&
				names.Fold(record.Artist) == names.Fold(r.FormValue("artist_name")) &&
				(seconds == 0 || math.Abs(seconds-record.DurationSeconds) <= 2) {
				faultserver.WriteJSON(w, http.StatusOK, renderLyricsRecord(record))
				return
			}
		}
		faultserver.WriteJSON(w, http.StatusNotFound, object{"name": "TrackNotFound", "statusCode": 404})
	})
	mux.HandleFunc("GET /api/search", func(w http.ResponseWriter, r *http.Request) {
		var matches []LyricsRecord
		for _, record := range world.Lyrics {
			if strings.Contains(names.Fold(record.Title), names.Fold(r.FormValue("track_name"))) {
				matches = append(matches, record)
			}
		}
		faultserver.WriteJSON(w, http.StatusOK, renderPage(matches, 0, 20, renderLyricsRecord))
	})
	return world.startServer(t, mux)
}
