package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"sync"

	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/analysis/genre/demolyrics"
	"github.com/playmine/playmine/analysis/genre/evaluation"
	"github.com/playmine/playmine/analysis/genre/modelfile"
	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/lyrics"
)

// StandardInput is the value of --lyrics that selects standard input.
const StandardInput = "-"

// readLyricsOrStdin is like readLyrics, and reads stdin if path is StandardInput.
func (j *Job) readLyricsOrStdin(path string, stdin io.Reader, options lyrics.Options) ([]lyrics.Song, error) {
	if path == StandardInput {
		songs, err := lyrics.ReadStream(stdin, "standard input", options)
		return songs, addLyricsRemedy(err)
	}
	return j.readLyrics(path, options)
}

// readLabeledLyrics returns the songs that have lyrics and a genre, and a note if it skipped any.
func (j *Job) readLabeledLyrics(path string, stdin io.Reader) (songs []lyrics.Song, omissions []string, err error) {
	loaded, err := j.readLyricsOrStdin(path, stdin, j.newLyricsOptions())
	if err != nil {
		return nil, nil, err
	}
	songs = genre.SelectLabeled(loaded)
	switch {
	case len(songs) == 0:
		return nil, nil, errkind.NewInputError("no song of %s has both lyrics and a genre: give a table with the "+
			"columns artist, title, genre and lyrics, or a directory for each genre", path)
	case len(songs) < len(loaded):
		omissions = []string{
			fmt.Sprintf(
				"Songs of %s without lyrics or a genre are left out: %d of %d.",
				path,
				len(loaded)-len(songs),
				len(loaded),
			),
		}
		j.Logger.Infof("%s", omissions[0])
	}
	return songs, omissions, nil
}

// TrainGenres trains and saves a model. It returns the table of tuning curves, or nil for an untuned classifier.
func (j *Job) TrainGenres(ctx context.Context, classifier string, stdin io.Reader) (*reports.Table, error) {
	if j.Settings.LyricsPath == "" || j.Settings.Model == "" {
		return nil, errkind.NewInputError("genre train needs --lyrics, to learn from, and --model, the file to write")
	}
	classifier, err := genre.ParseClassifier(classifier)
	if err != nil {
		return nil, err
	}
	if err := modelfile.CheckReplaceable(j.Settings.Model); errors.Is(err, modelfile.ErrNotModel) {
		return nil, fmt.Errorf("%w: give --model another name, or remove the file", err)
	} else if err != nil {
		return nil, err
	}
	songs, _, err := j.readLabeledLyrics(j.Settings.LyricsPath, stdin)
	if err != nil {
		return nil, err
	}
	update, endProgress := j.Logger.StartProgress("Training")
	model, err := genre.Train(
		ctx,
		songs,
		genre.Options{Classifier: classifier, Seed: j.Settings.Seed, Progress: update},
	)
	endProgress()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", j.Settings.LyricsPath, err)
	}
	if err := modelfile.Save(j.Settings.Model, model); err != nil {
		return nil, err
	}
	j.Logger.Infof("Trained the %s classifier on %d songs in %d genres: %s.\nThe model is %s.",
		classifier, model.SongCount(), len(model.Genres), strings.Join(model.Genres, ", "), j.Settings.Model)
	if len(model.Tuning) == 0 {
		return nil, nil
	}
	return render.NewGenreTuningTable(model.Tuning), nil
}

// loadGenreModel reads the file of --model.
func (j *Job) loadGenreModel() (*genre.Model, error) {
	model, err := modelfile.Load(j.Settings.Model)
	if errors.Is(err, modelfile.ErrUnusable) {
		return nil, fmt.Errorf("%w with pipeline genre train", err)
	}
	return model, err
}

// PredictGenres returns a table of the predicted genre of each song, with its explanation.
func (j *Job) PredictGenres(stdin io.Reader) (*reports.Table, error) {
	if j.Settings.LyricsPath == "" || j.Settings.Model == "" {
		return nil, errkind.NewInputError(
			"genre predict needs --model, which genre train writes, and --lyrics or lyrics on standard input",
		)
	}
	model, err := j.loadGenreModel()
	if err != nil {
		return nil, err
	}
	songs, err := j.readLyricsOrStdin(j.Settings.LyricsPath, stdin, j.newLyricsOptions())
	if err != nil {
		return nil, err
	}
	return render.NewGenreExplanationTable(songs, model.Explain(songs)), nil
}

// EvaluateGenres evaluates one classifier or "all", and publishes the report to the returned directory. Without
// --lyrics it uses synthetic lyrics.
func (j *Job) EvaluateGenres(
	ctx context.Context,
	classifier, test string,
	stdin io.Reader,
) (*render.GenreEvaluation, string, error) {
	experiment, omissions, err := j.buildGenreExperiment(classifier, test, stdin)
	if err != nil {
		return nil, "", err
	}
	source, notice := dataset.FilesSource, ""
	if j.Settings.LyricsPath == "" {
		source, notice = demo.Service, render.GenreDemoNotice
	}
	out, _ := dataset.ResolveDirectories(j.Settings, source)
	directory := filepath.Join(out, "genre")
	unlock, err := disk.Lock(directory)
	if err != nil {
		return nil, "", err
	}
	defer unlock()

	var endProgress func()
	experiment.Progress, endProgress = j.Logger.StartProgress("Evaluating")
	result, err := evaluation.Run(ctx, experiment)
	endProgress()
	if errors.Is(err, evaluation.ErrTooFewArtists) {
		err = fmt.Errorf("%w: add artists, or give --test", err)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", j.Settings.LyricsPath, err)
	}
	rendered := render.NewGenreEvaluation(result, notice, omissions)
	report := rendered.Report
	_, err = j.publishReport(directory, report, reports.Manifest{
		Source:   source,
		Notice:   &notice,
		Songs:    len(experiment.Train) + len(experiment.Test),
		Version:  j.Version,
		Findings: report.Findings,
		Warnings: append(report.Warnings, omissions...),
		Settings: map[string]any{
			"lyrics":     j.Settings.LyricsPath,
			"test":       test,
			"classifier": experiment.Classifiers,
			"seed":       j.Settings.Seed,
		},
	})
	return rendered, directory, err
}

func (j *Job) buildGenreExperiment(
	classifier, test string,
	stdin io.Reader,
) (experiment evaluation.Experiment, omissions []string, err error) {
	experiment = evaluation.Experiment{Seed: j.Settings.Seed, Classifiers: genre.ListClassifiers()}
	if !strings.EqualFold(classifier, "all") && (classifier != "" || j.Settings.LyricsPath != "") {
		classifier, err = genre.ParseClassifier(classifier)
		if err != nil {
			return experiment, nil, err
		}
		experiment.Classifiers = []string{classifier}
	}
	switch {
	case j.Settings.LyricsPath == "" && (test != "" || j.Settings.Quiet):
		return experiment, nil, errkind.NewInputError(
			"genre evaluate needs --lyrics, to learn from; the demo runs only without --test and --quiet",
		)
	case test != "" && (test == j.Settings.LyricsPath || isSameFile(test, j.Settings.LyricsPath)):
		return experiment, nil, errkind.NewInputError(
			"--test names the same songs as --lyrics: leave it out, to cross-validate",
		)
	case j.Settings.LyricsPath == "":
		experiment.Train = demolyrics.Generate(j.Settings.Seed)
		return experiment, nil, nil
	}
	var testOmissions []string
	var testErr error
	var readers sync.WaitGroup
	if test != "" {
		readers.Go(func() { experiment.Test, testOmissions, testErr = j.readLabeledLyrics(test, stdin) })
	}
	experiment.Train, omissions, err = j.readLabeledLyrics(j.Settings.LyricsPath, stdin)
	readers.Wait()
	return experiment, append(omissions, testOmissions...), cmp.Or(err, testErr)
}
