package files

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"

	"github.com/playmine/playmine/internal/columnar"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/tableformat"
)

// ReadFeatures returns the distinct rows of a table of audio features, albums or release dates. Each has an id, an ISRC
// or a title. Options.Artist removes no row, since a row can be joined by id whatever its credit; it only identifies an
// artist column whose header is unknown.
func ReadFeatures(ctx context.Context, path string, options Options) ([]scrape.Track, error) {
	table, err := readFeatureTable(ctx, path, options)
	if err != nil {
		return nil, err
	}
	for _, warning := range table.Warnings {
		if options.Note == nil {
			return nil, warning
		}
		options.Note(warning.Error())
	}
	return table.Tracks, nil
}

// InspectFeatures returns the summary of what [ReadFeatures] reads. Entries is the number of distinct rows.
func InspectFeatures(ctx context.Context, path string, options Options) (Summary, error) {
	table, err := readFeatureTable(ctx, path, options)
	summary := Summary{
		File:          path,
		Format:        "feature table",
		Entries:       len(table.Tracks),
		UnusedColumns: table.UnusedColumns,
	}
	for _, warning := range table.Warnings {
		summary.Notes = append(summary.Notes, strings.TrimPrefix(warning.Error(), path+": "))
	}
	return summary, err
}

func readFeatureTable(ctx context.Context, path string, options Options) (table tableformat.FeatureTable, err error) {
	if err := tableformat.ValidateColumns(options.Columns); err != nil {
		return table, err
	}
	read := func(open tabular.Opener) (err error) {
		table, err = tableformat.ReadFeatures(open, path, options.newPass(), options.Artist)
		return err
	}
	parts, err := columnar.ListParts(path)
	if err != nil {
		return table, err
	}
	if len(parts) > 0 {
		err = read(tabular.NewParquetOpener(parts, path, func(float64) error { return ctx.Err() }))
		return table, cmp.Or(ctx.Err(), err)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return table, errkind.NewInputError("%s is a directory, expected one table of audio features", path)
	}
	err = (&readState{ctx: ctx}).openSource(newFileSource(path), func(content io.Reader) error {
		return read(tabular.NewStreamOpener(content, path))
	})
	return table, cmp.Or(ctx.Err(), err)
}
