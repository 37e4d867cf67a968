package main

import (
	"context"
	"fmt"

	"github.com/playmine/playmine/reports"
)

type inspectCommands struct {
	Inspect inspectCommand `cmd:"" uses:"Playlists,-guest,-min-playlists,Printing,-seed" help:"Show what the files hold, and their most listed artists."`
}

type inspectCommand struct{}

func (inspectCommand) Help() string {
	return `Examples:

	pipeline inspect --input my_spotify_data.zip
	pipeline inspect --input exports --csv
	pipeline inspect --input table.xlsx --column playlist_name=Mix --column artist_name=Band`
}

func (inspectCommand) Run(ctx context.Context, a *app) error {
	inspection, err := a.job.Inspect(ctx)
	if err != nil {
		return err
	}
	if err := a.printTable(inspection.Files); err != nil || a.settings.CSV {
		return err
	}
	fmt.Fprintln(a.stdout)
	for _, sentence := range inspection.Sentences {
		fmt.Fprintln(a.stdout, reports.SanitizeLine(sentence))
	}
	if inspection.Artists.Rows == 0 {
		return nil
	}
	fmt.Fprintf(a.stdout,
		"\nA playlist is usable for an artist if it holds %d or more of the artist's songs (--min-songs).\n\n",
		a.settings.MinSongs)
	return a.printTable(inspection.Artists)
}
