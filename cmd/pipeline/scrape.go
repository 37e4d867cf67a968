package main

import (
	"context"

	"github.com/playmine/playmine/configs"
)

type scrapeCommands struct {
	ScrapeOnly scrapeCommand `cmd:"" name:"scrape" uses:"Playlists,Scraping,-seed" help:"Fill the store only."`
	Purge      purgeCommand  `cmd:"" uses:"source,-seed" help:"Delete stored data, by source and by age."`
}

type scrapeCommand struct{}

func (scrapeCommand) Help() string {
	return `Examples:

	pipeline scrape --artist "Daft Punk" --source deezer
	pipeline scrape --artist Drake --keyword "late night" --max-requests 500
	pipeline scrape --mine --all

Audio features are fetched for the songs of --artist or --all.`
}

func (scrapeCommand) Run(ctx context.Context, a *app) error { return a.job.FillStore(ctx) }

type purgeCommand struct{ configs.Purge }

func (purgeCommand) Help() string {
	return `Examples:

	pipeline purge --source spotify --older-than 30   what no scrape has seen for 30 days
	pipeline purge --source spotify store history     all that came from Spotify
	pipeline purge cache lyrics

--source NAME keeps the other sources' stores and history. Reports, and files that playmine did not
write, are never deleted.`
}

func (c purgeCommand) Run(ctx context.Context, a *app) error { return a.job.Purge(ctx, c.Purge) }
