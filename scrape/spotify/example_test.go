package spotify_test

import (
	"fmt"
	"log"

	"github.com/playmine/playmine/scrape/spotify"
)

func ExampleDecodePage() {
	page, err := spotify.DecodePage([]byte(`{"name": "Gym", "items": {"total": 2, "next": null, "items": [
		{"item": {"type": "track", "id": "4fzsfWzRhPawzqhX8Qt9F3", "name": "Stronger",
			"artists": [{"name": "Kanye West"}]}},
		{"item": {"type": "episode", "name": "A podcast"}}
	]}}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Name, page.Tracks[0].Title, page.Skipped)
	// Output: Gym Stronger map[episode:1]
}
