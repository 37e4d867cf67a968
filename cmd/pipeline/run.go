package main

import (
	"context"
	"errors"

	"github.com/playmine/playmine/cmd/pipeline/internal/workflow"
)

type runCommands struct {
	Run     runCommand     `cmd:"" default:"withargs" uses:"Playlists,Scraping,Analysis,Paths,Changes,Lyrics,Reports" help:"Scrape, then analyze. This is the default."`
	Analyze analyzeCommand `cmd:"" aliases:"analyse" uses:"Playlists,Scraping,-refresh,-max-requests,-max-playlists,-rate,Analysis,Paths,Changes,Lyrics,Reports" help:"Analyze the store, with no network."`
}

type runCommand struct{}

func (runCommand) Help() string {
	return `Examples:

	pipeline --artist "Kanye West"
	pipeline --artist "Daft Punk" --artist Justice --source deezer --k auto
	pipeline --artist Drake --input exports.zip --features features.csv
	pipeline --all --input mpd.zip --formats csv
	pipeline --config playmine.toml --quiet`
}

func (runCommand) Run(ctx context.Context, a *app) error { return a.runPipeline(ctx, true) }

type analyzeCommand struct{}

func (analyzeCommand) Help() string {
	return `Examples:

	pipeline analyze --artist "Daft Punk" --k 5
	pipeline analyze --artist "Daft Punk" --source deezer --window 30`
}

func (analyzeCommand) Run(ctx context.Context, a *app) error { return a.runPipeline(ctx, false) }

func (a *app) runPipeline(ctx context.Context, online bool) error {
	var printError error
	err := a.job.Run(ctx, online, func(outcome workflow.Outcome) {
		if !a.settings.Quiet && printError == nil {
			printError = printSummary(a.stdout, outcome)
		}
	})
	return errors.Join(err, printError)
}
