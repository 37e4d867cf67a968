package spotify_test

import (
	"context"
	"errors"
	"math"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
	"github.com/playmine/playmine/scrape/spotify"
)

var (
	fastNetwork = scrape.Network{Rate: 1e5}
	modes       = []servicetest.Mode{servicetest.Old, servicetest.OwnerOnly, servicetest.December}
)

func createUserCredentials(t *testing.T) spotify.Credentials {
	return spotify.Credentials{
		ID: servicetest.ClientID, RefreshToken: servicetest.RefreshToken,
		TokenFile: filepath.Join(t.TempDir(), "playmine", "token.json"),
	}
}

func createClient(
	t *testing.T, server *servicetest.Spotify, credentials spotify.Credentials, network scrape.Network,
) *spotify.Client {
	t.Helper()
	login, err := spotify.NewLogin(server.URL, credentials, network)
	if err != nil {
		t.Fatal(err)
	}
	client, err := spotify.New(server.URL+"/v1/", login, network)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func readAllPages(ctx context.Context, client *spotify.Client, id string) (scrape.Page, error) {
	playlist, err := client.Read(ctx, scrape.PlaylistRef{ID: id}, "")
	for page := playlist; err == nil && page.Next != ""; {
		page, err = client.Read(ctx, scrape.PlaylistRef{ID: id}, page.Next)
		playlist.Append(page.Listing)
	}
	return playlist, err
}

func TestReadReturnsAllEntriesInEveryMode(t *testing.T) {
	local := servicetest.Entry{Title: "Tape", Artists: []string{"Me"}, Local: true}
	songs := append(servicetest.Songs("Ada", 0, 200), servicetest.Song("Ada", 3), local)
	songs[7].Compilation, songs[8].Single, songs[150].AddedAt = true, true, 1_700_000_000
	for i := range songs[:201] {
		songs[i].AlbumID, songs[i].ArtistIDs, songs[i].AlbumArtistIDs = "album", []string{"ada"}, []string{"ada"}
	}
	for _, mode := range modes {
		t.Run(string(mode), func(t *testing.T) {
			world := new(servicetest.World)
			otherEntries := []servicetest.Entry{servicetest.Null, servicetest.Episode, servicetest.Audiobook}
			long := world.Add(slices.Insert(slices.Clone(songs), 99, otherEntries...))
			empty := world.Add(nil)
			long.Own, empty.Own, long.Followers = true, true, 12
			server := servicetest.NewSpotify(t, world, mode)
			client := createClient(t, server, createUserCredentials(t), fastNetwork)

			got, err := readAllPages(t.Context(), client, long.SpotifyID())
			if err != nil {
				t.Fatal(err)
			}
			expected := scrape.Listing{
				Name: long.Name, Followers: new(12),
				Skipped: map[string]int{scrape.SkippedNull: 1, scrape.SkippedEpisode: 1, scrape.SkippedOtherType: 1},
			}
			for _, song := range songs {
				expected.Tracks = append(expected.Tracks, song.Track)
				expected.AddedAt = append(expected.AddedAt, song.AddedAt)
			}
			diff := cmp.Diff(expected, got.Listing, cmpopts.IgnoreFields(scrape.Track{}, "Features"))
			if diff != "" || got.Snapshot == "" {
				t.Errorf("snapshot %q, listing:\n%s", got.Snapshot, diff)
			}
			if requests := server.Requests("/playlists/"); len(requests) != 4 {
				t.Errorf("205 entries are a page of 100 and three of 50, but took %q", requests)
			}
			if got, err := readAllPages(t.Context(), client, empty.SpotifyID()); err != nil || len(got.Tracks) > 0 {
				t.Errorf("empty playlist: %v, %v", got, err)
			}
		})
	}
}

func TestSearchSkipsNullsAndStopsAtMaxOffset(t *testing.T) {
	world := new(servicetest.World)
	for range 1100 {
		world.Add(nil, "rap & r/b?")
	}
	clear(world.Searches["rap & r/b?"][10:23])
	server := servicetest.NewSpotify(t, world, servicetest.December)
	client := createClient(t, server, createUserCredentials(t), fastNetwork)
	resultCount := 0
	for offset, more := 0, true; more; {
		results, err := client.Search(t.Context(), "rap & r/b?", offset)
		if err != nil {
			t.Fatal(err)
		}
		resultCount, offset, more = resultCount+len(results.Playlists), results.Next, results.Next > 0
	}
	if resultCount != 1000-13 {
		t.Errorf("got %d resultCount", resultCount)
	}
}

func TestSearchOmitsInvalidIDs(t *testing.T) {
	server := servicetest.NewSpotify(t, new(servicetest.World), servicetest.December)
	server.Inject("search", 0, 1, faultserver.Respond(http.StatusOK, 0,
		`{"playlists":{"items":[{"id":"../../../../../../evil"},{"id":7},{"id":"list000000000000000001"}]}}`))
	results, err := createClient(t, server, createUserCredentials(t), fastNetwork).Search(t.Context(), "rap", 0)
	if err != nil || len(results.Playlists) != 1 {
		t.Errorf("got %v, %v", results.Playlists, err)
	}
}

func TestTokenIsNotSentToOtherHosts(t *testing.T) {
	other := faultserver.New(t, http.NotFoundHandler())
	world := new(servicetest.World)
	p := world.Add(servicetest.Songs("Ada", 0, 120))
	server := servicetest.NewSpotify(t, world, servicetest.December)
	client := createClient(t, server, createUserCredentials(t), fastNetwork)

	server.Inject("/playlists/", 0, 1, faultserver.Respond(http.StatusOK, 0,
		`{"items":{"items":[],"total":120,"next":"`+other.URL+`/v1/x?offset=100"}}`))
	if got, err := readAllPages(t.Context(), client, p.SpotifyID()); err != nil || len(got.Tracks) != 20 {
		t.Errorf("after a link elsewhere: %d tracks, %v", len(got.Tracks), err)
	}
	server.Inject("/playlists/", 0, 1, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		http.Redirect(w, r, other.URL, http.StatusTemporaryRedirect)
	})
	if _, err := readAllPages(t.Context(), client, p.SpotifyID()); !errors.Is(err, scrape.ErrPermanent) {
		t.Errorf("after a redirect: %v", err)
	}
	if requests := other.Requests(""); len(requests) > 0 {
		t.Errorf("the other host got %q", requests)
	}
}

// createInMemoryServer returns a mock for use inside [synctest.Test], and the context that reaches it.
func createInMemoryServer(t *testing.T) (context.Context, *servicetest.Spotify) {
	world := &servicetest.World{InMemory: true}
	world.Add(servicetest.Songs("Ada", 0, 120))
	return httpclient.WithTransport(t.Context(), world), servicetest.NewSpotify(t, world, servicetest.December)
}

func TestErrorsAreClassified(t *testing.T) {
	type server = *servicetest.Spotify
	type credentials = *spotify.Credentials
	for name, test := range map[string]struct {
		prepare  func(server, credentials)
		expected error
	}{
		"owner only": {func(s server, _ credentials) { s.Mode = servicetest.OwnerOnly }, scrape.ErrDenied},
		"private":    {func(s server, _ credentials) { s.Playlists[0].Private = true }, scrape.ErrNotFound},
		"editorial":  {func(s server, _ credentials) { s.Playlists[0].Editorial = true }, scrape.ErrDenied},
		"not added":  {func(s server, _ credentials) { s.NotAdded = true }, spotify.ErrUserNotRegistered},
		"no Premium": {func(s server, _ credentials) { s.NoPremium = true }, spotify.ErrPremium},
		"quota":      {func(s server, _ credentials) { s.Quota = map[string]int{"playlists": 0} }, scrape.ErrQuota},
		"short 429":  {func(s server, _ credentials) { s.Throttle = 1 }, nil},
		"app token": {
			func(_ server, c credentials) { c.RefreshToken, c.Secret = "", servicetest.ClientSecret }, errkind.ErrInput,
		},
		"wrong secret":  {func(_ server, c credentials) { c.Secret = servicetest.SecretPrefix }, errkind.ErrInput},
		"expired token": {func(s server, _ credentials) { s.Advance(190 * 24 * time.Hour) }, errkind.ErrInput},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, server := createInMemoryServer(t)
			credentials := createUserCredentials(t)
			test.prepare(server, &credentials)
			client := createClient(t, server, credentials, fastNetwork)
			for range 2 {
				_, err := readAllPages(ctx, client, server.Playlists[0].SpotifyID())
				leaksSecret := err != nil && strings.Contains(err.Error(), servicetest.SecretPrefix)
				if !errors.Is(err, test.expected) || leaksSecret {
					t.Errorf("%s: got %v, expected %v", name, err, test.expected)
				}
			}
		})
	}
}

func TestTransientFaultsAreRetried(t *testing.T) {
	for name, fault := range faultserver.TransientFaults() {
		synctest.Test(t, func(t *testing.T) {
			ctx, server := createInMemoryServer(t)
			server.Inject("/api/token", 0, 1, fault)
			server.Inject("offset=100", 0, 1, fault)
			client := createClient(t, server, createUserCredentials(t), scrape.Network{})
			got, err := readAllPages(ctx, client, server.Playlists[0].SpotifyID())
			if err != nil || len(got.Tracks) != 120 {
				t.Errorf("%s: %d tracks, %v", name, len(got.Tracks), err)
			}
		})
	}
}

func TestHiddenEditorialEntriesStopFurtherRequests(t *testing.T) {
	server := servicetest.NewSpotify(t, new(servicetest.World), servicetest.December)
	server.Inject("/items?", 0, 99, faultserver.Respond(http.StatusNotFound, 0, ""))
	server.Inject("/playlists/", 0, 99, faultserver.Respond(http.StatusOK, 0,
		`{"name":"Editorial"}`))
	client := createClient(t, server, createUserCredentials(t), fastNetwork)
	for number := range 20 {
		playlist := servicetest.Playlist{Number: number, Editorial: true}
		if _, err := readAllPages(t.Context(), client, playlist.SpotifyID()); !errors.Is(err, scrape.ErrDenied) {
			t.Fatalf("playlist %d: got %v", number, err)
		}
	}
	if requests := server.Requests("/playlists/"); len(requests) != 6 {
		t.Errorf("got %d requests, expected 2 for each of the first 3 playlists", len(requests))
	}
}

func TestListArtistGenres(t *testing.T) {
	artist, expected := scrape.Artist{ID: "artist0000000000000001", Name: "Ada"}, []string{"country", "folk"}
	world := &servicetest.World{Artists: []scrape.Artist{artist}, Genres: map[string][]string{artist.ID: expected}}
	server := servicetest.NewSpotify(t, world, servicetest.December)
	client := createClient(t, server, createUserCredentials(t), fastNetwork)
	if got, err := client.ListArtistGenres(t.Context(), artist.ID); err != nil || !slices.Equal(got, expected) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMissingFeatureIsNaN(t *testing.T) {
	songs := servicetest.Songs("Ada", 0, 2)
	songs[0].Features[2], songs[1].Features = math.NaN(), nil
	world := new(servicetest.World)
	world.Add(songs)
	client := createClient(t, servicetest.NewSpotify(t, world, servicetest.Old), createUserCredentials(t), fastNetwork)
	got, err := client.Lookup().Fetch(t.Context(), []string{songs[0].ID, songs[1].ID})
	if err != nil || !cmp.Equal(got[songs[0].ID].Features, songs[0].Features, cmpopts.EquateNaNs()) ||
		got[songs[1].ID].Features != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
