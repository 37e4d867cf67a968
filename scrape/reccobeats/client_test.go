package reccobeats_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/reccobeats"
)

func ExampleLookups() {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"content": [{"href": "https://open.spotify.com/track/4fzsfWzRhPawzqhX8Qt9F3", "tempo": 104}]}`)
	}))
	defer service.Close()
	lookups, err := reccobeats.Lookups(service.URL, scrape.Network{})
	if err != nil {
		log.Panic(err)
	}
	tracks, err := lookups[0].Fetch(context.Background(), []string{"4fzsfWzRhPawzqhX8Qt9F3"})
	fmt.Println(*tracks["4fzsfWzRhPawzqhX8Qt9F3"].Features, err)
	// Output: [NaN NaN NaN NaN NaN NaN NaN NaN 104] <nil>
}

func TestResultsAreJoinedByKey(t *testing.T) {
	songs := servicetest.Songs("Ada", 0, 40)
	songs[1].ISRC, songs[2].Features = songs[0].ISRC, nil
	world := new(servicetest.World)
	world.Add(songs)
	server := servicetest.NewReccoBeats(t, world)
	server.Inject("", 0, 1, faultserver.Respond(http.StatusTooManyRequests, 0, ""))
	lookups, err := reccobeats.Lookups(server.URL, scrape.Network{Rate: 1e5})
	if err != nil {
		t.Fatal(err)
	}
	for _, lookup := range lookups {
		var keys []string
		for i := range lookup.BatchSize {
			keys = append(keys, lookup.Key(&songs[i].Track))
		}
		got, err := lookup.Fetch(t.Context(), keys)
		if err != nil {
			t.Fatal(err)
		}
		for i, key := range keys {
			expected := songs[i].Features
			if key == songs[0].ISRC {
				expected = songs[0].Features // Of two releases, that with the lower id.
			}
			if fmt.Sprint(got[key].Features) != fmt.Sprint(expected) {
				t.Errorf("%s: got %v, expected %v", key, got[key].Features, expected)
			}
		}
	}
}

func TestOnlyAnEmptyListIsAMiss(t *testing.T) {
	server := servicetest.NewReccoBeats(t, new(servicetest.World))
	lookups, _ := reccobeats.Lookups(server.URL, scrape.Network{Rate: 1e5})
	for _, c := range []struct {
		status   int
		body     string
		expected error
	}{
		{200, `{"content":[]}`, nil}, {200, `{"message":"closed"}`, scrape.ErrUnavailable},
		{404, "<html>", scrape.ErrNotFound}, {403, "", scrape.ErrDenied},
	} {
		server.Inject("", 0, 1, faultserver.Respond(c.status, 0, c.body))
		if got, err := lookups[0].Fetch(t.Context(), []string{"x"}); len(got) > 0 || !errors.Is(err, c.expected) {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}
