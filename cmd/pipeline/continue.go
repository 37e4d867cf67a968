package main

import (
	"context"
	"slices"
	"strings"

	"github.com/playmine/playmine/cmd/pipeline/internal/workflow"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/reports"
)

type continueCommands struct {
	Continue continueCommand `cmd:"" uses:"Playlists,-min-songs,Printing" help:"Suggest songs for a playlist, or measure how well that works."`
	Pitch    pitchCommand    `cmd:"" uses:"Playlists,-min-songs,-min-playlists,-guest,-all,Printing" help:"List the playlists that lack a song and suit it."`
}

type continueCommand struct {
	Start         string   `placeholder:"FILE" help:"The playlists to continue, in any format that --input reads."`
	StartPlaylist string   `placeholder:"NAME" help:"Continue only this playlist of --start, by name, id or link."`
	Song          []string `sep:"none" placeholder:"SONG" help:"A song of the playlist: a title, \"Artist - Title\", an id or a link. Repeatable."`
	Title         string   `placeholder:"TEXT" help:"The playlist's name."`
	Top           int      `default:"500" help:"The number of suggestions for each playlist."`
	Save          string   `placeholder:"FILE" help:"Also save the suggestions as an .m3u playlist."`
	Evaluate      bool     `help:"Hide the ends of some playlists of the corpus, and score each model on them."`
}

func (continueCommand) Help() string {
	return `Suggestions come from every artist, unless --artist is given. No song is too rare,
unless --min-playlists is given.

Examples:

	pipeline continue --input playlists/ --start mine.csv --top 30 --save more.m3u
	pipeline continue --input playlists/ --song "Kanye West - Runaway" --song "Frank Ocean - Nights"
	pipeline continue --input playlists/ --start library.json --start-playlist "Road trip"
	pipeline continue --input playlists/ --title "road trip" --artist Drake
	pipeline continue --input playlists/ --evaluate`
}

func (c *continueCommand) Run(ctx context.Context, a *app) error {
	c.Title = strings.TrimSpace(c.Title)
	if err := c.validateFlags(); err != nil {
		return err
	}
	var table *reports.Table
	var err error
	if c.Evaluate {
		table, err = a.job.EvaluateContinuation(ctx, c.Top)
	} else {
		table, err = a.job.Continue(ctx, workflow.ContinueRequest{
			StartPath: c.Start, StartPlaylist: c.StartPlaylist, Songs: c.Song, Title: c.Title, Top: c.Top,
			SavePath: c.Save,
		})
	}
	if err != nil {
		return err
	}
	return a.printTable(table)
}

func (c *continueCommand) validateFlags() error {
	if err := validateSuggestionCount(c.Top); err != nil {
		return err
	}
	hasStart := c.Start != "" || len(c.Song) > 0 || c.Title != ""
	switch {
	case slices.ContainsFunc(c.Song, func(song string) bool { return strings.TrimSpace(song) == "" }):
		return errkind.NewInputError("--song: it is empty: give it a value, or leave it out")
	case c.Evaluate && (hasStart || c.Save != ""):
		return errkind.NewInputError(
			"--evaluate tests on the corpus's own playlists, so leave out --start, --song, --title and --save")
	case c.StartPlaylist != "" && c.Start == "":
		return errkind.NewInputError("--start-playlist chooses among the playlists of a file: give --start FILE too")
	case !c.Evaluate && !hasStart:
		return errkind.NewInputError("nothing to continue: give --start FILE, --song or --title, or else --evaluate")
	}
	return nil
}

func validateSuggestionCount(top int) error {
	const maxSuggestionCount = 100_000
	if top < 1 || top > maxSuggestionCount {
		return errkind.NewInputError("--top: %d is not from 1 to %d", top, maxSuggestionCount)
	}
	return nil
}
