package merge_test

import (
	"fmt"
	"log"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

func ExampleSongs() {
	by := []string{"Beyoncé"}
	corpus := &scrape.Corpus{
		Tracks: []scrape.Track{
			{ID: "a", Title: "Halo", Artists: by, Album: "Greatest Hits"},
			{ID: "b", Title: "Halo - Remastered", Artists: by, Album: "I Am... Sasha Fierce (Deluxe)"},
			{ID: "c", Title: "Halo - Live", Artists: by, Album: "I Am... World Tour"},
		},
		Playlists: []scrape.Playlist{{Entries: []int32{0, 1}}, {Entries: []int32{0, 2}}},
	}
	catalog, err := merge.Songs(corpus, merge.Options{Artist: "beyonce"})
	if err != nil {
		log.Fatal(err)
	}
	for _, song := range catalog.Songs {
		fmt.Printf("%s, on %s\n", song.Title, song.Album)
		for _, release := range song.Releases {
			fmt.Printf("  %s: %s\n", release.Source.ID, release.Reason)
		}
	}
	// Output:
	// Halo, on I Am... Sasha Fierce
	//   a: most listed
	//   b: same title but for its edition
	// Halo - Live, on I Am... World Tour
	//   c: most listed
}
