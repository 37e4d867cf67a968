package reports

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/errkind"
)

const (
	indexWorkbookName = "artists.xlsx"
	indexRecordName   = ".index.json"
)

var indexRecordFormat = disk.Format{Name: "playmine index", Version: 1}

// indexRecord lists the generated files at the top of an output directory.
type indexRecord struct {
	Checksums map[string]string `json:"checksums"`
}

// PrepareIndex must be called before the reports in outputDirectory are replaced. If the directory has an index file
// without a record, which the first release left, it records the file as generated if it still matches those reports.
func PrepareIndex(ctx context.Context, outputDirectory string) error {
	recordPath := filepath.Join(outputDirectory, indexRecordName)
	if _, err := os.Lstat(recordPath); err == nil {
		return nil
	}
	checksum, exists := readChecksum(filepath.Join(outputDirectory, legacyIndexFile))
	if !exists {
		return nil
	}
	unlock, err := disk.WaitForLock(ctx, outputDirectory)
	if err != nil {
		return err
	}
	defer unlock()
	published, err := ListReports(outputDirectory)
	if err != nil || !slices.Contains(computeLegacyIndexChecksums(published), checksum) {
		return err
	}
	data, err := disk.EncodeJSON(indexRecordFormat, indexRecord{map[string]string{legacyIndexFile: checksum}})
	if err != nil {
		return err
	}
	return disk.Write(recordPath, disk.DefaultMode, disk.FromBytes(data))
}

// CheckIndexInputs returns an [InputConflictError] if an index with the tables tableNames would replace a file that
// options.Inputs names. It writes nothing, so it can be called before any report is published.
func CheckIndexInputs(outputDirectory string, tableNames []string, options Options) error {
	index := &Report{}
	for _, name := range tableNames {
		index.Tables = append(index.Tables, &Table{Name: name})
	}
	for _, file := range listIndexOutputs(outputDirectory, index, nil, &options) {
		if err := checkNotInput(filepath.Join(outputDirectory, file.name), true, options.Inputs); err != nil {
			return err
		}
	}
	return nil
}

// PublishIndex writes the files at the top of outputDirectory, under its lock. buildIndex gets the result of
// [ListReports]. Each table that it returns becomes a file, and a sheet of artists.xlsx. index.html shows the findings
// and the tables, and links to the reports.
func PublishIndex(
	ctx context.Context, outputDirectory string, options Options, buildIndex func([]PublishedReport) (*Report, error),
) (err error) {
	unlock, err := disk.WaitForLock(ctx, outputDirectory)
	if err != nil {
		return err
	}
	defer unlock()
	update, err := beginUpdate(outputDirectory, &options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, update.batch.Close()) }()

	published, err := ListReports(outputDirectory)
	if err != nil || len(published) == 0 {
		return err
	}
	index, err := buildIndex(published)
	if err != nil {
		return err
	}
	previous, err := disk.ReadJSON[indexRecord](filepath.Join(outputDirectory, indexRecordName), indexRecordFormat)
	if err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, disk.ErrCorrupt) {
		return err
	}
	update.previousChecksums = previous.Checksums
	if err := update.stageOutputs(listIndexOutputs(outputDirectory, index, published, &options)); err != nil {
		return err
	}
	if err := checkIndexIsGenerated(update); err != nil {
		return err
	}

	// The index serves runs with different formats, so files that this run does not write stay, and stay recorded.
	record := indexRecord{map[string]string{}}
	maps.Copy(record.Checksums, previous.Checksums)
	maps.Copy(record.Checksums, update.checksums)
	data, err := disk.EncodeJSON(indexRecordFormat, record)
	if err != nil {
		return err
	}
	if err := update.stageMetadata(indexRecordName, data); err != nil {
		return err
	}
	return update.commit(nil)
}

func listIndexOutputs(outputDirectory string, index *Report, published []PublishedReport, options *Options) []output {
	var outputs []output
	if options.includesFormat(XLSX) && len(index.listTables(XLSX)) > 0 {
		outputs = append(outputs, newWorkbookOutput(indexWorkbookName, index, options))
	}
	outputs = append(outputs, listTableOutputs(index, options)...)
	if options.includesFormat(HTML) && canReplaceIndexPage(outputDirectory) {
		downloads := make([]string, len(outputs))
		for i, file := range outputs {
			downloads[i] = file.name
		}
		outputs = append(outputs, output{indexPageName, func(w io.Writer) error {
			return writeIndexPage(w, index, published, downloads)
		}})
	}
	return outputs
}

// checkIndexIsGenerated refuses to replace an artists.csv that never was an index, such as a user's list of artists.
func checkIndexIsGenerated(update *directoryUpdate) error {
	path := filepath.Join(update.directory, legacyIndexFile)
	_, isStaged := update.checksums[legacyIndexFile]
	_, isRecorded := update.previousChecksums[legacyIndexFile]
	info, err := os.Stat(path)
	if isStaged && !isRecorded && err == nil && info.Size() > 0 && !isLegacyIndexFile(path) {
		return errkind.NewInputError(
			"%s is not a file that playmine wrote: move it, or use another output directory", path)
	}
	return nil
}
