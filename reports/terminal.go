package reports

import (
	"bufio"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// WriteText writes table for a terminal, with text aligned left and numbers aligned right.
func WriteText(w io.Writer, table *Table) error {
	columns := table.listFileColumns()
	cells := make([][]string, len(columns))
	widths := make([]int, len(columns))
	for i, column := range columns {
		cells[i] = append(cells[i], SanitizeLine(column.Name))
		for row := range table.Rows {
			cells[i] = append(cells[i], column.FormatCell(row))
		}
		for _, cell := range cells[i] {
			widths[i] = max(widths[i], uniseg.StringWidth(cell))
		}
	}
	writer := bufio.NewWriter(w)
	for row := range table.Rows + 1 {
		var line strings.Builder
		for i, column := range columns {
			cell := cells[i][row]
			padding := strings.Repeat(" ", widths[i]-uniseg.StringWidth(cell))
			if column.Kind.isNumeric() {
				line.WriteString(padding + cell + "  ")
			} else {
				line.WriteString(cell + padding + "  ")
			}
		}
		_, _ = writer.WriteString(strings.TrimRight(line.String(), " ") + "\n") // Flush returns the error.
	}
	return writer.Flush()
}

// FormatCell returns a cell for display: text on one line, and a real number with four decimals.
func (c *Column) FormatCell(row int) string {
	if !c.Kind.isNumeric() {
		return SanitizeLine(c.Text(row))
	}
	value := c.Number(row)
	if c.Kind == IntegerKind || !isFinite(value) {
		return string(appendNumber(nil, value, '.'))
	}
	return strings.Replace(strconv.FormatFloat(value, 'f', 4, 64), "-0.0000", "0.0000", 1)
}

// SanitizeLine makes text safe to print on one line of a terminal. It replaces each control character, bidirectional
// control, line separator and paragraph separator with a space, and invalid UTF-8 with U+FFFD.
func SanitizeLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r > unicode.MaxLatin1 &&
			unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// SanitizeText applies [SanitizeLine] to each line of a multi-line message.
func SanitizeText(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = SanitizeLine(line)
	}
	return strings.Join(lines, "\n")
}
