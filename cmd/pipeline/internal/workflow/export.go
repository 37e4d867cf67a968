package workflow

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/export"
	"github.com/playmine/playmine/scrape/files"
)

// exportWriterFactories maps a file extension to the constructor of its writer.
var exportWriterFactories = map[string]func(io.Writer) *export.Writer{
	".parquet": export.NewParquetWriter, ".csv": export.NewCSVWriter,
}

// Export writes the input files or the store to the file at path, as one long table.
func (j *Job) Export(ctx context.Context, path string) error {
	newWriter := exportWriterFactories[strings.ToLower(filepath.Ext(path))]
	if newWriter == nil {
		return errkind.NewInputError("--to %s has an unknown extension: expected .parquet or .csv", path)
	}
	if err := j.checkExportPath(path); err != nil {
		return err
	}
	request := dataset.Request{Artists: j.Settings.Artist, KeepAllTracks: true}
	loader, err := dataset.NewLoader(j.Settings, j.Logger, request)
	if err != nil {
		return err
	}
	defer loader.Close()

	var writer *export.Writer
	var summary *dataset.ExportSummary
	writeTable := func(mayStream bool) error {
		var loadErr, writeErr error
		err := disk.Write(path, disk.DefaultMode, func(file io.Writer) error {
			writer = newWriter(file)
			summary, loadErr = loader.LoadForExport(ctx, mayStream, func(part *scrape.Corpus) error {
				writeErr = writer.Write(ctx, part)
				return writeErr
			})
			if loadErr == nil && writer.RowCount == 0 {
				loadErr = errkind.NewInputError("there is no song to export: pipeline inspect shows what was skipped")
			}
			if loadErr != nil {
				return loadErr
			}
			return writer.Close()
		})
		if loadErr != nil && writeErr == nil {
			return loadErr // Unlike err, it does not name the output file.
		}
		return err
	}
	err = writeTable(true)
	if errors.Is(err, files.ErrNotStreamable) {
		j.Logger.Debugf("The export starts again with all playlists in memory.")
		err = writeTable(false)
	}
	if err != nil {
		return err
	}
	if summary.Source == demo.Service {
		j.Logger.Infof(demoNotice)
	}
	j.logWarnings(summary.Warnings)
	for _, note := range summary.Notes {
		j.Logger.Infof("%s", note)
	}
	j.Logger.Infof("Wrote %d entries of %d playlists to %s.", writer.RowCount, writer.PlaylistCount, path)
	return nil
}

// checkExportPath returns an error if the file at path is a directory or one of the command's input files.
func (j *Job) checkExportPath(path string) error {
	inputs, err := files.List(slices.Concat(j.Settings.Input, j.Settings.Features))
	if err != nil {
		return err
	}
	existing, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // There is no file to replace, and writing reports any other cause.
	}
	if !existing.Mode().IsRegular() {
		return errkind.NewInputError("--to %s is not a regular file: choose another path", path)
	}
	for _, input := range inputs {
		info, err := os.Stat(input.Path)
		if err == nil && os.SameFile(info, existing) {
			return errkind.NewInputError(
				"--to %s would replace the input file %s: choose another path", path, input.Path)
		}
	}
	return nil
}
