package workflow

import (
	"context"
	"slices"

	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/reports"
)

// publishReport writes report to directory, with manifest as its run.json, and returns the names of the files.
func (j *Job) publishReport(directory string, report *reports.Report, manifest reports.Manifest) ([]string, error) {
	options := j.newReportOptions()
	options.Manifest, options.HasIndex = manifest, manifest.Notice == nil // A genre evaluation is not in the index.
	return reports.Publish(directory, render.DeclareLayout(*report), options)
}

// checkIndexInputs returns an error if publishIndex would replace an input file, so that the run can stop before it
// writes a report.
func (j *Job) checkIndexInputs(outputDirectory string) error {
	if j.Settings.All { // The index has no table for such a report.
		return nil
	}
	tableNames := render.ListIndexFileTables(j.Settings.Method != configs.ArticleMethod)
	return reports.CheckIndexInputs(outputDirectory, tableNames, j.newReportOptions())
}

// publishIndex writes the files at the top of outputDirectory.
func (j *Job) publishIndex(ctx context.Context, outputDirectory string) error {
	buildIndex := func(published []reports.PublishedReport) (*reports.Report, error) {
		return render.BuildIndex(published, j.Settings.Method != configs.ArticleMethod)
	}
	// After an interrupt, the index must still describe the reports that were replaced.
	return reports.PublishIndex(context.WithoutCancel(ctx), outputDirectory, j.newReportOptions(), buildIndex)
}

func (j *Job) newReportOptions() reports.Options {
	settings := j.Settings
	dialect, _ := reports.ParseDialect(settings.CSVDialect) // Settings.Parse has validated it.
	return reports.Options{
		Formats: settings.Formats, Dialect: dialect,
		Inputs:   slices.Concat(settings.Input, settings.Features, []string{settings.LyricsPath, settings.Model}),
		OnBackup: j.logBackup,
	}
}

func (j *Job) logBackup(path, backupPath string) {
	j.Logger.Warnf("%s was edited, or is not recorded as generated: its content is kept as %s", path, backupPath)
}
