package deezer_test

import (
	"errors"
	"net/http"
	"os"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/internal/testenv"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/httpclient"
)

func createClient(t *testing.T, world *servicetest.World) (*deezer.Client, *servicetest.Deezer) {
	server := servicetest.NewDeezer(t, world)
	client, err := deezer.New(server.URL, scrape.Network{Rate: 1e5})
	if err != nil {
		t.Fatal(err)
	}
	return client, server
}

func TestReadReturnsAllEntriesWithMinimalRequests(t *testing.T) {
	for _, c := range []struct {
		length   int
		name     string // Known from a search, but not from a link.
		requests int
	}{{0, "", 1}, {400, "", 1}, {401, "", 2}, {1000, "known", 1}, {2001, "known", 3}} {
		world := new(servicetest.World)
		playlist := scrape.PlaylistRef{ID: world.Add(servicetest.Songs("Ada", 0, c.length)).DeezerID(), Name: c.name}
		client, server := createClient(t, world)
		result, err := client.Read(t.Context(), playlist, "")
		for page := result; err == nil && page.Next != ""; {
			page, err = client.Read(t.Context(), playlist, page.Next)
			result.Append(page.Listing)
		}
		requests := server.Requests("")
		if err != nil || len(result.Tracks) != c.length || len(requests) != c.requests {
			t.Errorf("%+v: %d tracks from %q, %v", c, len(result.Tracks), requests, err)
		}
	}
}

func TestErrorsWithStatus200(t *testing.T) {
	world := new(servicetest.World)
	playlist := scrape.PlaylistRef{ID: world.Add(servicetest.Songs("Ada", 0, 3)).DeezerID()}
	client, server := createClient(t, world)
	for _, fault := range []faultserver.Fault{servicetest.DeezerBusy, servicetest.DeezerCodeless} {
		server.Inject("", 0, 2, fault)
		if page, err := client.Read(t.Context(), playlist, ""); err != nil || len(page.Tracks) != 3 {
			t.Errorf("after two transient errors: %v, %v", page, err)
		}
	}
	server.Reset()
	_, err := client.Read(t.Context(), scrape.PlaylistRef{ID: "deezer:5"}, "")
	if !errors.Is(err, scrape.ErrNotFound) || len(server.Requests("")) != 1 {
		t.Errorf("an unknown playlist: %v after %q", err, server.Requests(""))
	}
}

func TestRateLimitIsAwaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		world := &servicetest.World{InMemory: true}
		ctx := httpclient.WithTransport(t.Context(), world)
		client, server := createClient(t, world)
		server.HasRateLimit = true
		for range 51 {
			if _, err := client.Search(ctx, "rap", 0); err != nil {
				t.Fatal(err)
			}
		}
		if requestCount := len(server.Requests("")); requestCount != 52 {
			t.Errorf("51 searches took %d requests, expected one retry", requestCount)
		}
		// As a quota, a persistent 403 would stop every run at the same playlist.
		server.Inject("", 0, 99, faultserver.Respond(http.StatusForbidden, 0, "<html>"))
		if _, err := client.Search(ctx, "rap", 0); !errors.Is(err, scrape.ErrUnavailable) {
			t.Errorf("persistent 403: got %v, expected ErrUnavailable", err)
		}
	})
}

func TestReadDecodesQuotedNumbersAndMetadata(t *testing.T) {
	client, server := createClient(t, new(servicetest.World))
	server.Inject("", 0, 1, faultserver.Respond(http.StatusOK, 0,
		`{"id":"1","nb_tracks":"2","fans":"12","tracks":{"data":[
		{"id":"7","title":"Sunrise","duration":"312","time_add":1.7e9,
			"artist":{"id":"3","name":"Ada"},"album":{"id":4}},
		{"id":8,"title":"","duration":0}]}}`))
	page, err := client.Read(t.Context(), scrape.PlaylistRef{ID: "deezer:1"}, "")
	expected := scrape.Listing{
		ID: "deezer:1", Followers: new(12), AddedAt: []scrape.UnixTime{1_700_000_000},
		Skipped: map[string]int{scrape.SkippedRemoved: 1},
		Tracks: []scrape.Track{{
			ID: "deezer:7", Title: "Sunrise", DurationMS: 312_000, AlbumID: "deezer:4",
			Artists: []string{"Ada"}, ArtistIDs: []string{"deezer:3"},
		}},
	}
	if diff := cmp.Diff(expected, page.Listing); err != nil || diff != "" {
		t.Errorf("%v (-expected +got):\n%s", err, diff)
	}
	for body, expected := range map[string]error{
		`{"data":[],"total":2}`: scrape.ErrDenied, `{"data":[{"title":7}],"total":1}`: scrape.ErrUnavailable,
	} {
		server.Inject("", 0, 1, faultserver.Respond(http.StatusOK, 0, body))
		_, err := client.Read(t.Context(), scrape.PlaylistRef{ID: "deezer:1", Name: "known"}, "")
		if !errors.Is(err, expected) {
			t.Errorf("%s: got %v, expected %v", body, err, expected)
		}
	}
}

func TestArtistEndpoints(t *testing.T) {
	world := &servicetest.World{
		Artists:        []scrape.Artist{{ID: "ada", Name: "Ada"}},
		Genres:         map[string][]string{"ada": {"Country"}},
		RelatedArtists: map[string][]scrape.Artist{"ada": {{ID: "bo", Name: "Bo"}}},
	}
	songs := servicetest.Songs("Ada", 0, 1010) // Ten songs per album.
	songs[1000].Compilation = true
	world.Add(songs)
	client, _ := createClient(t, world)
	id := servicetest.ToDeezerID("ada")
	if genres, err := client.ListArtistGenres(t.Context(), id); err != nil || !cmp.Equal(genres, []string{"Country"}) {
		t.Errorf("genres: got %q, %v", genres, err)
	}
	related, err := client.ListRelatedArtists(t.Context(), id)
	if err != nil || len(related) != 1 || related[0].Name != "Bo" {
		t.Errorf("related artists: got %v, %v", related, err)
	}
	first, err := client.ListAlbums(t.Context(), id, 0)
	if err != nil || len(first.Albums) != 100 || first.Albums[1].ReleaseDate != "2001-05-04" {
		t.Fatalf("first page: got %v, %v", first, err)
	}
	last, err := client.ListAlbums(t.Context(), id, first.Next)
	if err != nil || last.Next != 0 || len(last.Albums) != 1 || last.Albums[0].Type != scrape.AlbumTypeCompilation {
		t.Errorf("last page: got %v, %v", last, err)
	}
}

// The counts come from Python's json module.
func TestRecordedResponses(t *testing.T) {
	client, server := createClient(t, new(servicetest.World))
	replay := func(file string) {
		body, err := os.ReadFile(testenv.GetDataPath(t, "playlists/exports/deezer-api/"+file))
		if err != nil {
			t.Fatal(err)
		}
		server.Inject("", 0, 1, faultserver.Respond(http.StatusOK, 0, string(body)))
	}
	replay("search.json")
	results, err := client.Search(t.Context(), "any", 0)
	if err != nil || len(results.Playlists) != 25 || results.Next != 25 || results.Playlists[0].Snapshot == "" {
		t.Errorf("search: %v, %v", results, err)
	}
	for file, expected := range map[string]int{"playlist.json": 93, "tracks-page.json": 25} {
		replay(file)
		page, err := client.Read(t.Context(), scrape.PlaylistRef{ID: "deezer:1", Name: "known"}, "")
		if err != nil || len(page.Tracks) != expected || page.Tracks[0].Artist() == "" || page.Snapshot == "" {
			t.Errorf("%s: %d tracks, snapshot %q, %v", file, len(page.Tracks), page.Snapshot, err)
		}
	}
	replay("error.json")
	_, err = client.Read(t.Context(), scrape.PlaylistRef{ID: "deezer:1"}, "")
	if !errors.Is(err, scrape.ErrNotFound) {
		t.Errorf("error.json: %v", err)
	}
}

func FuzzDecodePage(f *testing.F) {
	f.Add(`{"id":1,"nb_tracks":500,"tracks":{"data":[{"id":"3","title":"a"},{"id":-9},null,{"id":"../x"}]}}`)
	f.Add(`{"data":[{"id":9223372036854775807,"duration":1e99}],"next":"?index=1"}`)
	f.Add(`{"error":{"code":800}}`)
	f.Fuzz(func(t *testing.T, body string) {
		page, _ := deezer.DecodePage([]byte(body))
		for _, track := range page.Tracks {
			if !scrape.IsDeezerID(track.ID) && (track.ID != "" || track.Title == "") {
				t.Errorf("a track with a wrong id, or neither id nor title: %+v", track)
			}
		}
	})
}
