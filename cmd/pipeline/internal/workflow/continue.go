package workflow

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/playmine/playmine/analysis/continuation"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/reports"
)

// ContinueRequest holds the arguments of the continue command.
type ContinueRequest struct {
	StartPath     string   // A file or directory of playlists, or "".
	StartPlaylist string   // The id, link or name of the one playlist of StartPath to continue, or "" for all.
	Songs         []string // Appended to the playlist of StartPath, or else a playlist by themselves.
	Title         string   // Replaces the playlist's name.
	Top           int
	SavePath      string // The M3U file to write, or "".
}

// Continue returns the suggestions for each playlist of request.
func (j *Job) Continue(ctx context.Context, request ContinueRequest) (*reports.Table, error) {
	seeds, err := j.readSeedPlaylists(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := validateSavePath(request, len(seeds)); err != nil {
		return nil, err
	}
	corpus, err := j.loadSongs(ctx, "")
	if err != nil {
		return nil, err
	}
	isAllowed, err := j.markArtistSongs(ctx, corpus)
	if err != nil {
		return nil, err
	}
	options := continuation.Options{Top: request.Top, MinPlaylists: j.Settings.MinPlaylists, IsAllowed: isAllowed}
	_, finish := j.Logger.StartProgress("Ranking songs")
	results, err := continuation.Continue(ctx, corpus, seeds, options)
	finish()
	notes := render.ListUnknownSongNotes(results, j.Settings.Verbose)
	switch {
	case errors.Is(err, continuation.ErrNoEligibleSongs):
		return nil, errkind.NewInputError("no song to suggest is in %d playlists: lower --min-playlists",
			options.MinPlaylists)
	case errors.Is(err, continuation.ErrUnmatchedSeed):
		return nil, errkind.NewInputError("%w: the playlists read share no song, artist or title with the start. "+
			"Give a song that they hold, or read more playlists%s", err,
			strings.Join(append([]string{""}, notes...), "\n"))
	case err != nil:
		return nil, render.ExplainAnalysisError(err)
	}
	for _, note := range append(notes, render.ListContinuationNotes(results)...) {
		j.Logger.Infof("%s", note)
	}
	if request.SavePath != "" {
		err = j.savePlaylist(request.SavePath, render.BuildContinuationPlaylist(results[0]))
	}
	return render.BuildContinuationTable(results), err
}

// EvaluateContinuation scores the models on playlists that are held out of the corpus.
func (j *Job) EvaluateContinuation(ctx context.Context, top int) (*reports.Table, error) {
	if len(j.Settings.Artist) > 1 {
		return nil, errkind.NewInputError("--evaluate takes one --artist, or none for the whole corpus")
	}
	corpus, err := j.loadSongs(ctx, cmp.Or(j.Settings.Artist...))
	if err != nil {
		return nil, err
	}
	options := continuation.Options{Top: top, MinPlaylists: j.Settings.MinPlaylists}
	_, finish := j.Logger.StartProgress("Evaluating")
	evaluation, err := continuation.Evaluate(ctx, corpus.Playlists, corpus.Catalog, options, j.Settings.Seed)
	finish()
	if errors.Is(err, continuation.ErrTooFewPlaylists) {
		return nil, errkind.NewInputError("%w (%d): it takes 5 that differ, one of them with %d songs or more",
			err, len(corpus.Playlists), continuation.MinHiddenSongs+1)
	} else if err != nil {
		return nil, err
	}
	j.Logger.Infof("%s", render.FormatEvaluationSummary(evaluation))
	return render.BuildEvaluationTable(evaluation), nil
}

// markArtistSongs returns, by song index, whether the song is by any --artist. It returns nil if there is none.
func (j *Job) markArtistSongs(ctx context.Context, corpus continuation.Corpus) ([]bool, error) {
	if len(j.Settings.Artist) == 0 {
		return nil, nil
	}
	isMarked := make([]bool, len(corpus.Catalog.Songs))
	for _, artist := range j.Settings.Artist {
		songs, err := corpus.Catalog.FindArtistSongs(corpus.Playlists, artist, j.Settings.Guest)
		if err != nil {
			return nil, j.explainArtistError(ctx, err, "", artist)
		}
		for _, song := range songs {
			isMarked[song] = true
		}
	}
	return isMarked, nil
}
