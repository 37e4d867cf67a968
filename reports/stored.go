package reports

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/playmine/playmine/internal/disk"
)

// storedTablesName is the hidden file with the tables of a report that are marked Stored. The index is built from it,
// so it depends neither on the requested formats nor on edits to the CSV files.
const storedTablesName = ".tables.json"

var storedTablesFormat = disk.Format{Name: "playmine tables", Version: 1}

type storedTables struct {
	Tables []storedTable `json:"tables"`
}

type storedTable struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Columns     []storedColumn `json:"columns"`
}

type storedColumn struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Kind        Kind     `json:"kind"`
	Cells       []string `json:"cells"` // Numbers are formatted as in a plain CSV file.
}

func stageStoredTables(update *directoryUpdate, report *Report) error {
	var file storedTables
	for _, table := range report.Tables {
		if table.Stored {
			file.Tables = append(file.Tables, newStoredTable(table))
		}
	}
	data, err := disk.EncodeJSON(storedTablesFormat, file)
	if err != nil {
		return err
	}
	return update.stageMetadata(storedTablesName, data)
}

func newStoredTable(table *Table) storedTable {
	stored := storedTable{Name: table.Name, Description: table.Description}
	for _, column := range table.listFileColumns() {
		cells := make([]string, table.Rows)
		for row := range cells {
			if column.Kind.isNumeric() {
				cells[row] = string(appendNumber(nil, column.Number(row), '.'))
			} else {
				cells[row] = column.Text(row)
			}
		}
		stored.Columns = append(stored.Columns, storedColumn{column.Name, column.Description, column.Kind, cells})
	}
	return stored
}

func (s storedTable) toTable() *Table {
	table := &Table{Name: s.Name, Description: s.Description}
	for i, stored := range s.Columns {
		if i == 0 || len(stored.Cells) < table.Rows {
			table.Rows = len(stored.Cells)
		}
		column := Column{Name: stored.Name, Description: stored.Description, Kind: stored.Kind}
		if stored.Kind.isNumeric() {
			column.Number = func(row int) float64 { return parseNumber(stored.Cells[row]) }
		} else {
			column.Text = func(row int) string { return stored.Cells[row] }
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}

// parseNumber returns NaN for an empty cell.
func parseNumber(cell string) float64 {
	number, err := strconv.ParseFloat(cell, 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

// ReadTables returns the report's tables that were marked Stored, by name. If they are missing or corrupt, it returns
// the song table alone, from its CSV file.
func (p PublishedReport) ReadTables() (map[string]*Table, error) {
	file, err := disk.ReadJSON[storedTables](filepath.Join(p.Directory, storedTablesName), storedTablesFormat)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, disk.ErrCorrupt) {
		file.Tables, err = p.readLegacySongTable()
	}
	if err != nil {
		return nil, err
	}
	tables := map[string]*Table{}
	for _, stored := range file.Tables {
		tables[stored.Name] = stored.toTable()
	}
	return tables, nil
}
