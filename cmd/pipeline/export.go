package main

import "context"

type exportCommand struct {
	To string `required:"" placeholder:"FILE" help:"The file to write: .parquet or .csv."`
}

func (exportCommand) Help() string {
	return `The table has a row for each playlist entry, of every artist. Without --input it holds the store: all of it,
or with --artist the playlists that a run for that artist analyzes.

Examples:

	pipeline export --input spotify_million_playlist_dataset.zip --to corpus.parquet
	pipeline export --source deezer --to store.csv
	pipeline --artist Drake --input corpus.parquet`
}

func (c exportCommand) Run(ctx context.Context, a *app) error { return a.job.Export(ctx, c.To) }
