package tabular

import "strings"

// splitUnescaped splits a line whose writer did not double the quotation marks in its cells. Such a writer quotes
// every cell (Pichl's dataset), some cells (old versions of Exportify), or none (tab-separated exports):
//
//	"u1","David Bowie",""Heroes"","Mix"
//	7,"Big Lou 6'4"",2019
//	Mix	"Heroes" - Live	David Bowie
//
// It returns nil unless the cells fit the header.
func (s *csvSource) splitUnescaped(line string) []string {
	separator := string(s.separator)
	if inner, isQuoted := cutQuotes(line); isQuoted {
		if cells := strings.Split(inner, `"`+separator+`"`); len(cells) == s.width {
			return cells
		}
	}
	// An unclosed quotation mark is text above the header, and in a TSV file of short cells.
	isLiteral := s.width == 0 || s.separator == '\t' && s.hasShortCells
	var cells []string
	parts := strings.Split(line, separator)
	for start, end := 0, 0; start < len(parts); start = end + 1 {
		end = start
		if !isLiteral {
			end = findClosingPart(parts, start)
		}
		if end < 0 {
			return nil
		}
		cells = append(cells, unquoteCell(strings.Join(parts[start:end+1], separator)))
	}
	if len(cells) != s.width && !isLiteral {
		return nil
	}
	return cells
}

// findClosingPart returns the index of the last part of the cell that begins at parts[start], or -1 if the cell opens
// a quotation that no part closes.
func findClosingPart(parts []string, start int) int {
	first := strings.TrimSpace(parts[start])
	if !strings.HasPrefix(first, `"`) || len(first) > 1 && strings.HasSuffix(first, `"`) {
		return start
	}
	for end := start + 1; end < len(parts); end++ {
		if strings.HasSuffix(strings.TrimSpace(parts[end]), `"`) {
			return end
		}
	}
	if strings.Count(first, `"`)%2 == 0 { // The quotation closes within the cell, as in `"Heroes" - Live`.
		return start
	}
	return -1
}

// unquoteCell removes the enclosing quotation marks of cell, if any, and unescapes it if every inner mark is doubled.
func unquoteCell(cell string) string {
	inner, isQuoted := cutQuotes(strings.TrimSpace(cell))
	if isQuoted && 2*strings.Count(inner, `""`) == strings.Count(inner, `"`) {
		return strings.ReplaceAll(inner, `""`, `"`)
	}
	return inner
}

func cutQuotes(text string) (inner string, isQuoted bool) {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' {
		return text, false
	}
	return text[1 : len(text)-1], true
}
