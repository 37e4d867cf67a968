package scrape_test

import (
	"fmt"

	"github.com/playmine/playmine/scrape"
)

func ExampleBuilder() {
	mix := scrape.Listing{Name: "Mix", Tracks: []scrape.Track{
		{Title: "Halo", Artists: []string{"Beyoncé"}},
		{Title: "Over", Artists: []string{"Drake"}},
	}}
	builder := scrape.NewBuilder(func(credit string) bool { return credit == "Drake" }, nil)
	builder.Add(mix)
	builder.Add(mix)
	corpus := builder.Corpus()
	fmt.Println(corpus.Tracks[0].Title, corpus.Playlists[0].Length, corpus.Skipped)
	// Output: Over 2 map[repeated playlist:1]
}

func ExampleParseID() {
	fmt.Println(scrape.ParseID("track", "https://open.spotify.com/intl-de/track/0123456789abcdefghijKL?si=1"))
	fmt.Println(scrape.ParseID("playlist", "spotify:user:someone:playlist:0123456789abcdefghijKL"))
	fmt.Println(scrape.ParseID("playlist", "https://www.deezer.com/fr/playlist/42"))
	// Output:
	// 0123456789abcdefghijKL
	// 0123456789abcdefghijKL
	// deezer:42
}
