package tabular

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// ColumnMapper assigns the columns of a header to fields, which are numbered from 0.
type ColumnMapper struct {
	fieldCount int
	aliases    map[string]alias // By normalized header.
}

// alias is the meaning of a header. Of two headers for one field, the one with the lower rank is used.
type alias struct{ field, rank int }

// NewColumnMapper returns a mapper for the given headers of each field, in order of preference.
func NewColumnMapper(headersByField [][]string) *ColumnMapper {
	mapper := &ColumnMapper{len(headersByField), map[string]alias{}}
	for field, headers := range headersByField {
		for rank, header := range headers {
			if _, found := mapper.aliases[NormalizeHeader(header)]; !found {
				mapper.aliases[NormalizeHeader(header)] = alias{field, rank}
			}
		}
	}
	return mapper
}

// Map returns the column index of each field, or -1, and the pairs of columns that have the same header for one field.
// overrides holds a header for any field that takes precedence over its aliases, or "". It may be nil.
func (m *ColumnMapper) Map(header, overrides []string) (columns []int, duplicates [][2]int) {
	columns = slices.Repeat([]int{-1}, m.fieldCount)
	ranks := make([]int, m.fieldCount)
	for column, cell := range header {
		key := NormalizeHeader(cell)
		meaning, isKnown := m.aliases[key]
		for field, override := range overrides {
			if override != "" && (override == cell || key != "" && NormalizeHeader(override) == key) {
				meaning, isKnown = alias{field, -1}, true
			}
		}
		switch previous := columns[meaning.field]; {
		case !isKnown:
		case previous < 0 || meaning.rank < ranks[meaning.field]:
			columns[meaning.field], ranks[meaning.field] = column, meaning.rank
		case meaning.rank == ranks[meaning.field]:
			duplicates = append(duplicates, [2]int{previous, column})
		}
	}
	return columns, duplicates
}

// NormalizeHeader reduces header to its letters and digits in lower case, so that "Track Name", "track_name" and
// "trackName" are equal.
func NormalizeHeader(header string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(header))
}

// FindColumn returns the column index of the first of names that header has after normalization, or -1.
func FindColumn(header []string, names ...string) int {
	for _, name := range names {
		key := NormalizeHeader(name)
		column := slices.IndexFunc(header, func(cell string) bool { return NormalizeHeader(cell) == key })
		if column >= 0 {
			return column
		}
	}
	return -1
}
