package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
)

// Outcome describes one published report directory.
type Outcome struct {
	Report        *reports.Report
	SummaryTables []*reports.Table
	Directory     string
	Files         []string
	IsDemo        bool
}

// Run loads the dataset, scraping first if online, and publishes the reports of each artist, or of all artists
// together. It calls onPublished after each report. One artist's failure does not stop the others.
func (j *Job) Run(ctx context.Context, online bool, onPublished func(Outcome)) (err error) {
	errorsByArtist := map[string]error{}
	defer func() { j.recordRunResults(errorsByArtist, err) }()
	mergeOptions, err := dataset.LoadMergeOptions(ctx, j.Settings, j.Logger)
	if err != nil {
		return err
	}
	artists, err := j.requireArtists(ctx, online)
	if err != nil {
		return err
	}
	loader, err := dataset.NewLoader(j.Settings, j.Logger, dataset.Request{Artists: artists, Online: online})
	if err != nil {
		return err
	}
	defer loader.Close()
	data, err := loader.Load(ctx)
	if err != nil {
		return err
	}
	if err := j.checkIndexInputs(data.OutputDirectory); err != nil {
		return err
	}
	if err := reports.PrepareIndex(ctx, data.OutputDirectory); err != nil {
		return err
	}

	selections := j.selectSongsOfSamples(ctx, data, mergeOptions)
	settingWarnings := append(
		listUnmatchedRules(mergeOptions, selections), data.ListUnmatchedExclusions(j.Settings.ExcludePlaylist)...)
	if j.Settings.Quiet { // Otherwise the summary of each report prints them.
		j.logWarnings(settingWarnings)
	}
	scrapeError := data.ScrapeError
	var failures []error
	for _, selection := range selections {
		if ctx.Err() != nil {
			break
		}
		warnings := append(selection.listWarnings(), settingWarnings...)
		run := reportRun{data: data, selection: selection, warnings: warnings}
		outcome, quotaError, err := j.reportSelection(ctx, loader, run)
		scrapeError = cmp.Or(scrapeError, quotaError)
		errorsByArtist[selection.sample.Artist] = err
		switch {
		case err == nil:
			onPublished(outcome)
		case len(selections) > 1:
			failures = append(failures, fmt.Errorf("%s: %w", selection.sample.Artist, err))
		default:
			failures = append(failures, err)
		}
	}
	if len(failures) < len(selections) {
		failures = append(failures, j.publishIndex(ctx, data.OutputDirectory))
	}
	if online {
		failures = append(failures, scrapeError)
	}
	return errors.Join(append(failures, ctx.Err())...)
}

// reportRun holds the inputs of one report.
type reportRun struct {
	data      *dataset.Dataset
	selection songSelection
	warnings  []string // Problems with the settings and with the choice of the artist.

	// partialError is the reason why playlists or audio features are missing, or nil.
	partialError  error
	requestCounts map[string]int // By service.
}

// reportSelection fetches the features of the selected songs, analyzes them, compares the result with the history
// and publishes it. quotaError is set if a quota stopped the feature lookups.
func (j *Job) reportSelection(
	ctx context.Context, loader *dataset.Loader, run reportRun,
) (outcome Outcome, quotaError, err error) {
	selection := run.selection
	if selection.err != nil {
		return outcome, nil, selection.err
	}
	directory, err := resolveReportDirectory(run.data.OutputDirectory, selection.catalog)
	if err != nil {
		return outcome, nil, err
	}
	unlock, err := disk.Lock(directory)
	if err != nil {
		return outcome, nil, err
	}
	defer unlock()

	matrix := selection.matrix
	if loader.HasFeatureServices() {
		matrix = matrix.CloneSongs()
	}
	quotaError, err = loader.AttachFeatures(ctx, selection.sample.Corpus, matrix.Songs.List())
	if err != nil {
		return outcome, nil, err
	}
	run.selection.matrix, run.selection.catalog = matrix, matrix.Songs.Catalog()
	run.partialError, run.requestCounts = cmp.Or(run.data.PartialReason, quotaError), loader.GetRequestCounts()
	outcome, err = j.analyzeAndPublish(ctx, run, directory)
	return outcome, quotaError, err
}

func (j *Job) analyzeAndPublish(ctx context.Context, run reportRun, directory string) (Outcome, error) {
	matrix := run.selection.matrix
	lyricsVectors, genres, err := j.loadSongLyrics(matrix.Songs)
	if err != nil {
		return Outcome{}, err
	}
	result, err := j.analyzeSongs(ctx, matrix, lyricsVectors)
	if err != nil {
		return Outcome{}, err
	}
	analysisSection := make(chan render.Section, 1)
	go func() { analysisSection <- render.BuildAnalysisSection(result, genres) }()
	historySection, err := j.recordHistory(run, result)
	if err != nil {
		return Outcome{}, err
	}
	content := render.Concat(<-analysisSection, run.buildProvenanceSection(), historySection)
	report := render.BuildReport(matrix, run.formatNotice(), content)

	_, finish := j.Logger.StartProgress("Writing reports")
	defer finish()
	files, err := j.publishReport(directory, report, j.buildManifest(run, report))
	return Outcome{report, content.SummaryTables, directory, files, run.data.Source == demo.Service}, err
}

// resolveReportDirectory returns the report directory of the artist of catalog, or of all artists if it has none.
func resolveReportDirectory(outputDirectory string, catalog *merge.Catalog) (string, error) {
	if catalog.Artist == "" {
		return filepath.Join(outputDirectory, reports.CorpusDirectoryName), nil
	}
	return reports.ResolveArtistDirectory(outputDirectory, catalog.Artist, catalog.ArtistID)
}
