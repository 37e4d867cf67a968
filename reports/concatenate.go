package reports

import "math"

// ConcatenateReports returns a table with the rows of all parts, where parts[i] is a table of published[i] or nil. Its
// columns are the union of theirs in order of first appearance, then run_date and report, which is the artist. A part
// that lacks a column has empty cells in it.
func ConcatenateReports(name, description string, published []PublishedReport, parts []*Table) *Table {
	table := &Table{Name: name, Description: description}
	var partIndexes, partRows []int
	for partIndex, part := range parts {
		if part == nil {
			continue
		}
		for row := range part.Rows {
			partIndexes, partRows = append(partIndexes, partIndex), append(partRows, row)
		}
		for _, column := range part.listFileColumns() {
			if table.FindColumn(column.Name) == nil {
				table.Columns = append(table.Columns, column)
			}
		}
	}
	table.Rows = len(partRows)
	for i := range table.Columns {
		concatenateColumn(&table.Columns[i], parts, partIndexes, partRows)
	}
	getManifest := func(row int) *Manifest { return &published[partIndexes[row]].Manifest }
	if table.FindColumn("run_date") == nil {
		table.Columns = append(table.Columns, Date("run_date", "The date of the run that wrote the row.",
			func(row int) string { return getManifest(row).RunDate }))
	}
	table.Columns = append(table.Columns, Text("report", "The artist whose report has the row.",
		func(row int) string { return getManifest(row).Artist }))
	return table
}

// concatenateColumn makes row i of column read row partRows[i] of the column of that name in parts[partIndexes[i]].
func concatenateColumn(column *Column, parts []*Table, partIndexes, partRows []int) {
	sources := make([]Column, len(parts))
	for i, part := range parts {
		sources[i] = Column{Text: func(int) string { return "" }, Number: func(int) float64 { return math.NaN() }}
		if source := part.FindColumn(column.Name); source != nil && source.Kind.isNumeric() == column.Kind.isNumeric() {
			sources[i] = *source
		}
	}
	if column.Kind.isNumeric() {
		column.Number = func(row int) float64 { return sources[partIndexes[row]].Number(partRows[row]) }
	} else {
		*column = column.WithText(func(row int) string { return sources[partIndexes[row]].Text(partRows[row]) })
	}
}
