package reports

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/tabular"
)

// The first release stored neither .tables.json nor .index.json. It built this index file from this table's CSV files.
const (
	legacySongTable = "songs"
	legacyIndexFile = "artists.csv"
)

// readLegacySongTable reads the song table from its CSV file in any dialect, with the types in Manifest.SongColumns.
// It returns no table if the file is missing or has none of those columns.
func (p PublishedReport) readLegacySongTable() ([]storedTable, error) {
	kinds := p.Manifest.SongColumns
	header, records, err := readRecords(filepath.Join(p.Directory, legacySongTable+".csv"), func(name string) bool {
		_, isKnown := kinds[name]
		return isKnown
	})
	if header == nil {
		return nil, err
	}
	table := storedTable{Name: legacySongTable}
	for i, name := range header {
		kind, isKnown := kinds[name]
		if !isKnown {
			continue
		}
		column := storedColumn{Name: name, Kind: kind}
		for _, record := range records {
			cell := record[i]
			if kind.isNumeric() {
				cell = strings.Replace(cell, ",", ".", 1)
			}
			column.Cells = append(column.Cells, cell)
		}
		table.Columns = append(table.Columns, column)
	}
	return []storedTable{table}, nil
}

// readRecords reads the table whose header has a cell that passes isColumn. header is nil if there is no such table.
func readRecords(path string, isColumn func(name string) bool) (header []string, records [][]string, err error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil, nil
	}
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	isHeader := func(cells []string) bool { return slices.ContainsFunc(cells, isColumn) }
	rows, err := tabular.Open(file, path, tabular.Options{IsHeader: isHeader})
	if err != nil {
		return nil, nil, nil // The user replaced the file with something else.
	}
	defer func() { _ = rows.Close() }()
	for {
		record, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return rows.Header, records, nil
		}
		if err != nil {
			return nil, nil, err
		}
		records = append(records, slices.Clone(record))
	}
}

// isLegacyIndexFile reports whether the CSV file at path has the header of an index file of the first release.
func isLegacyIndexFile(path string) bool {
	header, _, err := readRecords(path, func(name string) bool { return name == "run_date" })
	return header != nil || err != nil
}

// computeLegacyIndexChecksums returns the checksum that the first release's index file has, in each dialect, for the
// published reports.
func computeLegacyIndexChecksums(published []PublishedReport) []string {
	var parts []*Table
	for _, report := range published {
		var part *Table
		if report.Manifest.Artist != "" {
			if tables, _ := report.readLegacySongTable(); len(tables) > 0 { // An error only causes a needless backup.
				part = tables[0].toTable()
			}
		}
		parts = append(parts, part)
	}
	table := ConcatenateReports("", "", published, parts)
	var checksums []string
	for _, dialect := range []Dialect{Excel, ExcelSemicolon, Plain} {
		checksum, _ := computeChecksum(io.Discard, func(w io.Writer) error { return WriteCSV(w, table, dialect) })
		checksums = append(checksums, checksum)
	}
	return checksums
}
