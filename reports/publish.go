package reports

import (
	"errors"
	"io"
	"slices"

	"github.com/playmine/playmine/internal/errkind"
)

// The values of [Options.Formats].
const (
	CSV     = "csv"
	Parquet = "parquet"
	XLSX    = "xlsx"
	HTML    = "html"
	M3U     = "m3u"
)

const (
	pageName     = "report.html"
	workbookName = "report.xlsx"
)

// Options configures [Publish] and [PublishIndex].
type Options struct {
	Formats  []string
	Dialect  Dialect
	Manifest Manifest // Written as run.json by [Publish].
	HasIndex bool     // The page links to the index page in the parent directory.

	// Inputs lists the files and directories that the run reads. Replacing one is an [InputConflictError].
	Inputs []string
	// OnBackup, if set, is called for each file that did not have its generated content and was copied to backupPath
	// before being replaced.
	OnBackup func(path, backupPath string)
}

func (o *Options) includesFormat(format string) bool { return slices.Contains(o.Formats, format) }

// Publish replaces the report in directory, and returns the names of its files, with run.json last. After an error
// the previous report is intact. The caller holds the directory's lock.
func Publish(directory string, report *Report, options Options) (files []string, err error) {
	update, err := beginUpdate(directory, &options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, update.batch.Close()) }()

	previous, err := readManifest(directory)
	if err != nil {
		return nil, err
	}
	artist := options.Manifest.Artist
	if artist != "" && previous.hasOtherArtist(artist, options.Manifest.ArtistID) {
		return nil, errkind.NewTemporaryError("%s now holds the reports of %s: run again to give %s another directory",
			directory, previous.Artist, artist)
	}
	update.previousChecksums = previous.Checksums

	if err := update.stageOutputs(listReportOutputs(report, &options)); err != nil {
		return nil, err
	}
	files = append(slices.Clone(update.stagedNames), manifestName)
	if artist != "" {
		if err := stageStoredTables(update, report); err != nil {
			return nil, err
		}
	}
	manifest, err := encodeManifest(options.Manifest, report, files, update.checksums)
	if err != nil {
		return nil, err
	}
	if err := update.stageMetadata(manifestName, manifest); err != nil {
		return nil, err
	}
	if !previous.isGenerated() {
		update.checksums[manifestName] = computeDataChecksum(manifest) // Backs up another program's run.json.
	}
	return files, update.commit(update.listOutdatedFiles())
}

// listReportOutputs returns the files of report, the slowest to write first.
func listReportOutputs(report *Report, options *Options) []output {
	var outputs []output
	if options.includesFormat(XLSX) {
		outputs = append(outputs, newWorkbookOutput(workbookName, report, options))
	}
	if options.includesFormat(HTML) {
		outputs = append(outputs, output{pageName, func(w io.Writer) error {
			return writePage(w, report, options)
		}})
	}
	outputs = append(outputs, listTableOutputs(report, options)...)
	if options.includesFormat(M3U) {
		for _, playlist := range report.Playlists {
			outputs = append(outputs, output{playlist.File + ".m3u8", func(w io.Writer) error {
				return WriteM3U(w, playlist)
			}})
		}
	}
	return outputs
}

func newWorkbookOutput(name string, report *Report, options *Options) output {
	return output{name, func(w io.Writer) error { return writeWorkbook(w, report, options.includesFormat(CSV)) }}
}

// listTableOutputs returns one file for each table of report in each requested single-table format.
func listTableOutputs(report *Report, options *Options) []output {
	var outputs []output
	if options.includesFormat(CSV) {
		for _, table := range report.listTables(CSV) {
			outputs = append(outputs, output{table.Name + ".csv", func(w io.Writer) error {
				return WriteCSV(w, table, options.Dialect)
			}})
		}
	}
	if options.includesFormat(Parquet) {
		for _, table := range report.listTables(Parquet) {
			outputs = append(outputs, output{table.Name + ".parquet", func(w io.Writer) error {
				return WriteParquet(w, table)
			}})
		}
	}
	return outputs
}
