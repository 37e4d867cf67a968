package deezer_test

import (
	"fmt"
	"log"

	"github.com/playmine/playmine/scrape/deezer"
)

func ExampleDecodePage() {
	page, err := deezer.DecodePage([]byte(`{"id": 42, "title": "Gym", "nb_tracks": 1, "tracks": {"data": [
		{"id": 7, "title": "Stronger", "duration": 312, "artist": {"name": "Kanye West"}}
	]}}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.ID, page.Tracks[0].Title, page.Tracks[0].DurationMS)
	// Output: deezer:42 Stronger 312000
}
