package servicetest

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/faultserver"
)

// NewReccoBeats starts a server that returns every track with a requested id or ISRC, in random order.
func NewReccoBeats(t testing.TB, world *World) *faultserver.Server {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /v1/audio-features", func(w http.ResponseWriter, r *http.Request) {
		keys := strings.Split(strings.Join(r.URL.Query()["ids"], ","), ",")
		if len(keys) > 40 {
			faultserver.WriteJSON(w, http.StatusBadRequest, object{"error": "too many ids"})
			return
		}
		content := []any{}
		for id, track := range world.getTracksByID() {
			if track.Features != nil && (slices.Contains(keys, id) || slices.Contains(keys, track.ISRC)) {
				entry := object{
					"id":   "00000000-0000-4000-8000-000000000000",
					"href": "https://open.spotify.com/track/" + id, "isrc": track.ISRC,
				}
				content = append(content, addFeatures(entry, track.Features))
			}
		}
		faultserver.WriteJSON(w, http.StatusOK, object{"content": content})
	})
	return world.startServer(t, mux)
}
