package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/analysis/genre/evaluation"
	"github.com/playmine/playmine/reports"
)

// GenreDemoNotice accompanies every result on the synthetic lyrics.
const GenreDemoNotice = "This is a demo: its artists and lyrics are invented, " +
	"so its scores say nothing about real music."

// A GenreEvaluation is the report of an evaluation, with the parts that the terminal shows.
type GenreEvaluation struct {
	Report                    *reports.Report
	Headline                  string
	Scores, Genres, Confusion *reports.Table
}

// NewGenreEvaluation renders result. All tables but the scores and the tuning curves describe its first classifier.
func NewGenreEvaluation(result *evaluation.Result, notice string, omissions []string) *GenreEvaluation {
	first, baseline := &result.Classifiers[0], &result.Baseline
	e := &GenreEvaluation{
		Headline: fmt.Sprintf(
			"The %s classifier has a macro-F1 of %.1f%% (95%% interval %.1f to %.1f) and is right for %.1f%% of songs.",
			first.Classifier, 100*first.MacroF1, 100*first.MacroF1Low, 100*first.MacroF1High, 100*first.Accuracy),
		Scores:    newClassifierScoreTable(result),
		Genres:    newGenreScoreTable(result, first),
		Confusion: newConfusionTable(result, first),
	}
	tables := []*reports.Table{e.Scores, e.Genres, e.Confusion, newCalibrationTable(first)}
	if len(result.Tuning) > 0 {
		tables = append(tables, NewGenreTuningTable(result.Tuning))
	}
	findings := []string{e.Headline, fmt.Sprintf(
		"Always answering the commonest genre has a macro-F1 of %.1f%% and is right for %.1f%%.",
		100*baseline.MacroF1, 100*baseline.Accuracy)}
	e.Report = &reports.Report{
		Title: "Genre from lyrics", Subtitle: describeGenreSplit(result), Notice: notice, Omissions: omissions,
		Findings: append(findings, describeTopConfusion(result, first)...),
		Warnings: listGenreWarnings(result, first),
		Tables:   append(tables, newLabeledPredictionTable(result, first)),
	}
	return e
}

func describeGenreSplit(result *evaluation.Result) string {
	if result.FoldCount == 0 {
		return fmt.Sprintf("Trained on %d songs, tested on %d others, in %d genres.",
			result.TrainCount, len(result.Songs), len(result.Genres))
	}
	return fmt.Sprintf("%d songs in %d genres, cross-validated in %d folds that share no artist.",
		len(result.Songs), len(result.Genres), result.FoldCount)
}

// describeTopConfusion returns a sentence on the largest off-diagonal cell of the confusion matrix, or nil if all are
// 0.
func describeTopConfusion(result *evaluation.Result, scores *evaluation.Scores) []string {
	actual, predicted, maxCount := 0, 0, 0.0
	for g, row := range scores.Confusion {
		for h, count := range row[:len(result.Genres)] {
			if g != h && count > maxCount {
				actual, predicted, maxCount = g, h, count
			}
		}
	}
	if maxCount == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The commonest mistake is to take %s for %s: %.0f of %d songs.",
		result.Genres[actual], result.Genres[predicted], maxCount, scores.Genres[actual].SongCount)}
}

func listGenreWarnings(result *evaluation.Result, scores *evaluation.Scores) []string {
	var warnings []string
	addIfPositive := func(count int, format string, args ...any) {
		if count > 0 {
			warnings = append(warnings, fmt.Sprintf(format, args...))
		}
	}
	addIfPositive(scores.UnknownCount, "Songs with no known word count as wrong: %d.", scores.UnknownCount)
	addIfPositive(len(result.SingleArtistGenres), "A genre with one artist is never in training when it is tested: %s.",
		strings.Join(result.SingleArtistGenres, ", "))
	addIfPositive(
		result.MissingArtistCount,
		"Songs without an artist cannot be split by artist, which can flatter the scores: %d.",
		result.MissingArtistCount,
	)
	addIfPositive(result.LeakedCount, "Test songs whose artist is also in training flatter the scores: %d of %d.",
		result.LeakedCount, len(result.Songs))
	addIfPositive(len(result.UntrainedGenres), "A genre with no training song is never predicted: %s.",
		strings.Join(result.UntrainedGenres, ", "))
	return warnings
}

// formatNearestSongs returns "Artist - Title (genre)" for each song, separated by semicolons.
func formatNearestSongs(songs []genre.NearestSong) string {
	labels := make([]string, len(songs))
	for i, song := range songs {
		name := cmp.Or(song.Title, fmt.Sprintf("song %d", song.Index+1))
		if song.Artist != "" {
			name = song.Artist + " - " + name
		}
		labels[i] = fmt.Sprintf("%s (%s)", name, song.Genre)
	}
	return strings.Join(labels, "; ")
}
