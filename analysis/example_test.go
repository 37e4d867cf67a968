package analysis_test

import (
	"context"
	"fmt"
	"log"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/merge"
)

// This example reads playlist files, merges releases into songs, and clusters one artist's songs.
func Example() {
	corpus, err := files.Read(context.Background(), []string{"testdata/playlists.csv"}, files.Options{})
	if err != nil {
		log.Fatal(err)
	}
	catalog, err := merge.Songs(corpus, merge.Options{Artist: "Band"})
	if err != nil {
		log.Fatal(err)
	}
	matrix, err := analysis.NewMatrix(corpus, catalog, analysis.Filter{MinSongs: 2})
	if err != nil {
		log.Fatal(err)
	}
	result, err := analysis.Analyze(matrix, analysis.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, cluster := range result.Clusterings.Leading().Clusters {
		song := matrix.Songs.Song(cluster.RepresentativeRows[0])
		fmt.Println(len(cluster.Points), "songs like", song.Title, "for", cluster.Usage.Terms[0].Name)
	}
	// Output:
	// 3 songs like Lift for workout
	// 3 songs like Drift for sleep
}
