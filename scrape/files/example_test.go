package files_test

import (
	"context"
	"fmt"
	"log"

	"github.com/playmine/playmine/scrape/files"
)

func ExampleRead() {
	keep := files.Options{Artist: func(credit string) bool { return credit == "Beyoncé" }}
	corpus, err := files.Read(context.Background(), []string{"testdata/playlists.csv"}, keep)
	if err != nil {
		log.Fatal(err)
	}
	for _, playlist := range corpus.Playlists {
		for _, entry := range playlist.Entries {
			fmt.Printf("%s is one of %d songs in %s\n", corpus.Tracks[entry].Title, playlist.Length, playlist.Name)
		}
	}
	// Output:
	// Halo is one of 3 songs in Morning
	// Formation is one of 3 songs in Morning
}
