package main

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/playmine/playmine/cmd/pipeline/internal/workflow"
	"github.com/playmine/playmine/reports"
)

type genreCommands struct {
	Genre struct {
		Train    trainCommand    `cmd:"" uses:"Lyrics,column" help:"Learn genres from lyrics, and write a model."`
		Predict  predictCommand  `cmd:"" uses:"Lyrics,column,Printing,-seed" help:"Predict the genre of lyrics."`
		Evaluate evaluateCommand `cmd:"" uses:"lyrics,column,Reports,Printing" help:"Measure a classifier on artists that it never saw."`
		Fetch    fetchCommand    `cmd:"" uses:"Playlists,-min-songs,max-requests,rate,lyrics,-seed" help:"Get lyrics from LRCLIB into the store."`
	} `cmd:"" uses:"Lyrics" help:"Predict a song's genre from its lyrics."`
}

type trainCommand struct {
	Classifier string `placeholder:"NAME" help:"stack (the default), logistic, knn, nb or article."`
}

func (trainCommand) Help() string {
	return `Examples:

	pipeline genre train --lyrics songs.csv --model genres.model    columns artist, title, genre, lyrics
	pipeline genre train --lyrics lyrics --model genres.model       lyrics/rock/Artist - Title.txt`
}

func (c trainCommand) Run(ctx context.Context, a *app) error {
	tuning, err := a.job.TrainGenres(ctx, c.Classifier, a.stdin)
	if err != nil || tuning == nil || a.settings.Quiet {
		return err
	}
	return a.printTable(tuning)
}

type predictCommand struct{}

func (predictCommand) Help() string {
	return `Examples:

	pipeline genre predict --model genres.model --lyrics song.lrc
	pipeline genre predict --model genres.model --lyrics songs.xlsx --csv
	pipeline genre predict --model genres.model < song.txt`
}

func (predictCommand) Run(a *app) error {
	file, isFile := a.stdin.(*os.File)
	if a.settings.LyricsPath == "" && (!isFile || !term.IsTerminal(int(file.Fd()))) {
		a.settings.LyricsPath = workflow.StandardInput
	}
	predictions, err := a.job.PredictGenres(a.stdin)
	if err != nil {
		return err
	}
	return a.printTable(predictions)
}

type evaluateCommand struct {
	Classifier string `placeholder:"NAME" help:"stack (the default), logistic, knn, nb, article, or all."`
	Test       string `placeholder:"PATH" help:"Lyrics to test on. Without it, --lyrics is cross-validated by artist."`
}

func (evaluateCommand) Help() string {
	return `Examples:

	pipeline genre evaluate                                         an invented demo
	pipeline genre evaluate --lyrics songs.csv --classifier all
	pipeline genre evaluate --lyrics train.csv --test test.csv`
}

func (c evaluateCommand) Run(ctx context.Context, a *app) error {
	evaluation, directory, err := a.job.EvaluateGenres(ctx, c.Classifier, c.Test, a.stdin)
	switch {
	case err != nil:
		return err
	case evaluation.Report.Notice != "":
		a.console.Infof(
			"%s\nFor your own lyrics: pipeline genre evaluate --lyrics songs.csv\n",
			evaluation.Report.Notice,
		)
	}
	for _, warning := range evaluation.Report.Warnings {
		a.console.Infof("Caution: %s", warning)
	}
	if a.settings.CSV {
		return a.printTable(evaluation.Scores)
	} else if a.settings.Quiet {
		return nil
	}
	fmt.Fprintf(a.stdout, "%s\n%s\n", evaluation.Report.Subtitle, reports.SanitizeLine(evaluation.Headline))
	for _, table := range []*reports.Table{evaluation.Scores, evaluation.Genres, evaluation.Confusion} {
		fmt.Fprintf(a.stdout, "\n%s\n", table.Description)
		if err := a.printTable(table); err != nil {
			return err
		}
	}
	a.console.Infof("\nThe reports are in %s.", directory)
	return nil
}

type fetchCommand struct{}

func (fetchCommand) Help() string {
	return `It sends one request every 1.4 seconds, and a second run resumes where the first stopped.
--max-requests bounds a run.

Examples:

	pipeline genre fetch --artist "Kanye West"              the songs of the stored playlists
	pipeline genre fetch --lyrics songs.csv                 columns artist, title and, for training, genre
	pipeline --artist "Kanye West" --lyrics data/lrclib     compare lyrics with the listeners' clusters`
}

func (fetchCommand) Run(ctx context.Context, a *app) error { return a.job.FetchLyrics(ctx, a.stdin) }
