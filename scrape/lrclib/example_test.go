package lrclib_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/lrclib"
)

func Example() {
	// A mock of https://lrclib.net/api/.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"plainLyrics": "la la la"}`)
	}))
	defer server.Close()
	storeDirectory, _ := os.MkdirTemp("", "lyrics")
	defer func() { _ = os.RemoveAll(storeDirectory) }()

	client, _ := lrclib.New(server.URL, scrape.Network{})
	songs := []lrclib.Song{{Artist: "An Artist", Title: "A Song"}}
	stats, err := client.Fetch(context.Background(), storeDirectory, songs, nil)
	entries, _ := lrclib.Load(storeDirectory)
	fmt.Println(stats.Found, entries[0].Lyrics, err)
	// Output: 1 la la la <nil>
}
