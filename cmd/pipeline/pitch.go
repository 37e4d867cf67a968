package main

import (
	"context"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
)

type pitchCommand struct {
	Song string `arg:"" help:"The song: a title, \"Artist - Title\", an id or a link."`
	Top  int    `default:"100" help:"The number of playlists to list."`
}

func (pitchCommand) Help() string {
	return `A song that no playlist has yet is pitched by its artist: give "ARTIST - TITLE", or --artist.

Examples:

	pipeline pitch "Kanye West - Runaway" --input playlists/ --top 20
	pipeline pitch "Next Single" --artist "Kanye West" --input playlists/ --csv`
}

func (c pitchCommand) Run(ctx context.Context, a *app) error {
	if err := validateSuggestionCount(c.Top); err != nil {
		return err
	}
	song := strings.TrimSpace(c.Song)
	if song == "" {
		return errkind.NewInputError(`the song is empty: give a title, "Artist - Title", an id or a link`)
	}
	table, err := a.job.Pitch(ctx, song, c.Top)
	if err != nil {
		return err
	}
	return a.printTable(table)
}
