package history

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"github.com/klauspost/compress/gzip"

	"github.com/playmine/playmine/internal/disk"
)

var (
	runFormat       = disk.Format{Name: "playmine history", Version: 1}
	placementFormat = disk.Format{Name: "playmine history placements", Version: 1}
)

// fileNamePattern matches a run (000012.json), an archived run (000012-2027-01-07.json.gz) and a run's placements
// (000012.placements). Its groups are the run's number and, for an archived run, its date.
var fileNamePattern = regexp.MustCompile(`^(\d{6,9})(?:\.json|-(\d{4}-\d\d-\d\d)\.json\.gz|\.placements)$`)

// runFile is one run on disk.
type runFile struct {
	number int
	path   string
	date   string // From the name of an archived run; for any other, "" until it is loaded.
	run    *Run   // nil until it is loaded.
}

func (f *runFile) isArchived() bool { return filepath.Ext(f.path) == ".gz" }

// listRunFiles returns the runs in directory by number, without reading them. A missing directory has none.
func listRunFiles(directory string) ([]*runFile, error) {
	entries, err := os.ReadDir(directory)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []*runFile
	for _, entry := range entries {
		match := fileNamePattern.FindStringSubmatch(entry.Name())
		if match != nil && filepath.Ext(entry.Name()) != ".placements" {
			number, _ := strconv.Atoi(match[1]) // The pattern admits only digits.
			files = append(
				files,
				&runFile{number: number, path: filepath.Join(directory, entry.Name()), date: match[2]},
			)
		}
	}
	// A process killed while archiving leaves both forms of a run. The plain one sorts first, and is archived again.
	slices.SortFunc(files, func(a, b *runFile) int { return cmp.Or(a.number-b.number, len(a.path)-len(b.path)) })
	return slices.CompactFunc(files, func(a, b *runFile) bool { return a.number == b.number }), nil
}

func newCorruptFileError(path string, cause error) error {
	return fmt.Errorf("%s is %w: %w", path, disk.ErrCorrupt, cause)
}

func (f *runFile) readRun() (*Run, error) {
	content, err := os.ReadFile(f.path)
	if err != nil {
		return nil, err
	}
	if f.isArchived() {
		content, err = decompressGzip(content)
	}
	if err != nil {
		return nil, newCorruptFileError(f.path, err)
	}
	run, err := disk.DecodeJSON[Run](f.path, content, runFormat)
	if err != nil {
		return nil, err
	}
	if err := run.validate(); err != nil {
		return nil, newCorruptFileError(f.path, err)
	}
	return &run, nil
}

func decompressGzip(compressed []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(reader)
}

// writeRun stores content, the JSON of run.
func writeRun(directory string, run *Run, content []byte) (*runFile, error) {
	path := filepath.Join(directory, fmt.Sprintf("%06d.json", run.Number))
	return &runFile{number: run.Number, path: path, date: run.Date, run: run}, disk.WriteFile(path, content)
}

// archiveRun replaces the file of a loaded run with its gzip form, whose name gives the run's date.
func (f *runFile) archiveRun() error {
	content, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	var compressed bytes.Buffer
	compressor := gzip.NewWriter(&compressed)
	_, err = compressor.Write(content)
	plainPath := f.path
	archivePath := filepath.Join(filepath.Dir(f.path), fmt.Sprintf("%06d-%s.json.gz", f.number, f.date))
	if err := cmp.Or(err, compressor.Close()); err != nil {
		return err
	}
	if err := disk.WriteFile(archivePath, compressed.Bytes()); err != nil {
		return err
	}
	f.path = archivePath
	return os.Remove(plainPath)
}

func getPlacementPath(directory string, runNumber int) string {
	return filepath.Join(directory, fmt.Sprintf("%06d.placements", runNumber))
}

// writePlacements writes the format as one line of JSON, and then placements as gob.
func writePlacements(path string, placements *placementSet) error {
	var content bytes.Buffer
	err := json.MarshalWrite(&content, placementFormat)
	content.WriteByte('\n')
	if err := cmp.Or(err, gob.NewEncoder(&content).Encode(placements)); err != nil {
		return err
	}
	return disk.WriteFile(path, content.Bytes())
}

// readPlacements returns the placements of run from path, or nil if there is no such file.
func readPlacements(path string, run *Run) (*placementSet, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	reader := bufio.NewReader(file)
	header, _ := reader.ReadBytes('\n') // An incomplete header fails to decode.
	if _, err := disk.DecodeJSON[struct{}](path, header, placementFormat); err != nil {
		return nil, err
	}
	placements := &placementSet{}
	err = gob.NewDecoder(reader).Decode(placements)
	if err == nil {
		err = placements.validate(run)
	}
	if err != nil {
		return nil, newCorruptFileError(path, err)
	}
	return placements, nil
}
