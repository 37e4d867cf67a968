package spotify_test

import (
	"errors"
	"net/http"
	"os"
	"testing"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/spotify"
)

var testPlaylist = scrape.PlaylistRef{ID: "list000000000000000001"}

// createReplayClient returns a client whose next API request gets a recorded response.
func createReplayClient(t *testing.T, file string) *spotify.Client {
	body, err := os.ReadFile(testenv.GetDataPath(t, "playlists/exports/spotify-api/"+file))
	if err != nil {
		t.Fatal(err)
	}
	server := servicetest.NewSpotify(t, new(servicetest.World), servicetest.December)
	server.Inject("/v1/", 0, 1, faultserver.Respond(http.StatusOK, 0, string(body)))
	return createClient(t, server, createUserCredentials(t), fastNetwork)
}

// The counts come from Python's json module.
func TestRecordedResponses(t *testing.T) {
	for file, expected := range map[string][2]int{
		"tracks-page.json": {40, 0}, "tracks-page-episodes.json": {2, 2}, "tracks-page-null-track.json": {2, 1},
		"items-page-2026.json": {1, 0}, "playlist-2026.json": {1, 0},
		"playlist-local-file.json": {2, 0}, "playlist-episode.json": {2, 1},
	} {
		page, err := createReplayClient(t, file).Read(t.Context(), testPlaylist, "")
		got := [2]int{len(page.Tracks), 0}
		for _, count := range page.Skipped {
			got[1] += count
		}
		if err != nil || got != expected || page.Tracks[0].Title == "" {
			t.Errorf("%s: songs and others %v, expected %v; %v", file, got, expected, err)
		}
	}
	for file, expected := range map[string]int{"search.json": 10, "search-nulls-edited.json": 6} {
		results, err := createReplayClient(t, file).Search(t.Context(), "any", 0)
		if err != nil || len(results.Playlists) != expected || results.Playlists[0].Snapshot == "" {
			t.Errorf("%s: got %v, %v", file, results.Playlists, err)
		}
	}
}

func TestReadValidatesResponse(t *testing.T) {
	const song = `{"item":{"id":"a","name":"Sunrise","duration_ms":"1.5e3"}}`
	for name, test := range map[string]struct {
		page       string
		trackCount int
		expected   error
	}{
		"integers as floats and strings": {`{"items":[` + song + `],"total":1.0E0,"offset":"0"}`, 1, nil},
		"removed track": {
			`{"items":[` + song + `,{"item":{"id":"b","name":"","duration_ms":0}}]}`,
			1, nil,
		},
		"withheld":        {`{"items":[],"next":null,"total":2}`, 0, scrape.ErrDenied},
		"only unreadable": {`{"items":[{"item":{"name":7}}],"total":1}`, 0, scrape.ErrUnavailable},
		"endless":         {`{"items":[],"next":"?offset=-50"}`, 0, scrape.ErrUnavailable},
	} {
		server := servicetest.NewSpotify(t, new(servicetest.World), servicetest.December)
		server.Inject("/v1/", 0, 1, faultserver.Respond(http.StatusOK, 0, `{"items":`+test.page+`}`))
		page, err := createClient(t, server, createUserCredentials(t), fastNetwork).Read(t.Context(), testPlaylist, "")
		if !errors.Is(err, test.expected) || len(page.Tracks) != test.trackCount {
			t.Errorf("%s: got %d tracks and %v, expected %+v", name, len(page.Tracks), err, test)
		}
	}
}

func FuzzDecodePage(f *testing.F) {
	f.Add(`{"name":"a","items":{"items":[{"item":{"type":"track","id":"x","artists":[null]}},{"track":null},7]}}`)
	f.Add(`{"tracks":{"items":[{"is_local":true,"track":{"id":null,"album":{"release_date":"0000"}}}]}}`)
	f.Add(`{"items":[{"track":{"type":"episode","duration_ms":1e99}}],"total":-1}`)
	f.Fuzz(func(t *testing.T, body string) {
		page, _ := spotify.DecodePage([]byte(body))
		for _, track := range page.Tracks {
			if track.ID == "" && track.Title == "" {
				t.Errorf("a track with neither id nor title: %+v", track)
			}
		}
	})
}
