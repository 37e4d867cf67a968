package main

import (
	"context"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/reports"
)

type queryCommands struct {
	Similar similarCommand `cmd:"" uses:"Playlists,method,Printing" help:"List the songs most similar to a song."`
	Path    pathCommand    `cmd:"" uses:"Playlists,method,Paths,Printing" help:"List a path of similar songs from one song to another."`
	Analogy analogyCommand `cmd:"" uses:"Playlists,dimensions,Printing" help:"A is to B as C is to what?"`
}

const songQueryHelp = `A song is its title in any letter case, "ARTIST - TITLE", its id or its link.

Examples:

`

// resultLimit declares the --top flag.
type resultLimit struct {
	Top int `default:"10" help:"The most songs to list."`
}

func (l resultLimit) Validate() error {
	if l.Top < 1 {
		return errkind.NewInputError("--top: %d is too small: give 1 or more", l.Top)
	}
	return nil
}

type similarCommand struct {
	Song         string      `arg:"" help:"The song."`
	OtherArtists bool        `help:"List other artists' songs, from the whole corpus."`
	Limit        resultLimit `embed:""`
}

func (similarCommand) Help() string {
	return songQueryHelp + `	pipeline similar Runaway --artist "Kanye West"
	pipeline similar Runaway --artist "Kanye West" --other-artists
	pipeline similar "Drake - Hotline Bling" --all --input playlists/ --csv`
}

func (c similarCommand) Run(ctx context.Context, a *app) error {
	if c.OtherArtists {
		return a.printQueryResult(a.job.FindSimilarByOtherArtists(ctx, c.Song, c.Limit.Top))
	}
	return a.printQueryResult(a.job.FindSimilar(ctx, c.Song, c.Limit.Top))
}

type pathCommand struct {
	From string   `arg:"" help:"The first song."`
	To   []string `arg:"" sep:"none" help:"Any waypoints, then the last song."`
}

func (pathCommand) Help() string {
	return songQueryHelp + `	pipeline path "All Falls Down" "Black Skinhead" --artist "Kanye West" --length 6
	pipeline path "Jesus Walks" Heartless Runaway --artist "Kanye West" --dimensions 3`
}

func (c pathCommand) Run(ctx context.Context, a *app) error {
	return a.printQueryResult(a.job.FindPath(ctx, append([]string{c.From}, c.To...)))
}

type analogyCommand struct {
	A     string      `arg:""`
	B     string      `arg:""`
	C     string      `arg:""`
	Limit resultLimit `embed:""`
}

func (analogyCommand) Help() string {
	return songQueryHelp + `	pipeline analogy "Jesus Walks" Heartless "Gold Digger" --artist "Kanye West"`
}

func (c analogyCommand) Run(ctx context.Context, a *app) error {
	return a.printQueryResult(a.job.SolveAnalogy(ctx, c.A, c.B, c.C, c.Limit.Top))
}

func (a *app) printQueryResult(table *reports.Table, err error) error {
	if err != nil {
		return err
	}
	if table.Rows == 0 {
		a.console.Infof("No song matches the query.")
	}
	return a.printTable(table)
}
