package crawl_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/store"
)

func ExampleCrawler_Run() {
	directory, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(directory) }()

	destination := &store.Store{Folder: directory}
	crawler := crawl.Crawler{Store: destination, Source: demo.NewSource(1), MaxPlaylists: 10}
	for range 2 {
		summary, err := crawler.Run(context.Background(), []crawl.Query{crawl.Keyword("rap")})
		fmt.Println(summary.Yields[0].Playlists, "stored:", err)
	}
	// Output:
	// 10 stored: the limit on playlists is reached
	// 20 stored: the limit on playlists is reached
}
