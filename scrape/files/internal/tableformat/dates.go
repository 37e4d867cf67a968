package tableformat

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/playmine/playmine/internal/tabular"
)

// date holds the two parses of a cell as YYYY, YYYY-MM or YYYY-MM-DD. They differ for 03/04/2018, and monthFirst is
// empty for 28/09/2018.
type date struct{ dayFirst, monthFirst string }

func (d date) isAmbiguous() bool {
	return d.dayFirst != d.monthFirst && d.dayFirst != "" && d.monthFirst != ""
}

// getUnambiguous returns the parse of a date that is not ambiguous.
func (d date) getUnambiguous() string { return max(d.dayFirst, d.monthFirst) }

// dateLayouts are the unambiguous layouts of the result of normalizeDate.
var dateLayouts = []struct{ input, output string }{
	{"2006 1 2", time.DateOnly}, {"20060102", time.DateOnly}, {"2006 1", "2006-01"}, {"1 2006", "2006-01"},
	{"2006", "2006"}, {"2 Jan 2006", time.DateOnly}, {"Jan 2 2006", time.DateOnly}, {"2006 Jan 2", time.DateOnly},
	{"2 Jan 06", time.DateOnly}, {"Jan 2006", "2006-01"}, {"Jan 06", "2006-01"},
}

// parseDate parses a date as services, people and spreadsheets write it. epoch is day 0 of serial dates. A missing
// value gives the zero date.
func parseDate(cell string, epoch time.Time) (parsed date, ok bool) {
	if tabular.IsMissing(cell) || strings.HasPrefix(cell, "0000") || cell == "0" {
		return date{}, true
	}
	if len(cell) >= len(time.DateOnly) && cell[4] == '-' {
		if _, err := time.Parse(time.DateOnly, cell[:len(time.DateOnly)]); err == nil {
			iso := strings.Clone(cell[:len(time.DateOnly)])
			return date{iso, iso}, true
		}
	}
	// A number in this range is a serial date: no year is above 3000, and no release is before 1908.
	if days, err := strconv.ParseFloat(cell, 64); err == nil && days > 3000 && days < 80_000 {
		iso := epoch.AddDate(0, 0, int(days)).Format(time.DateOnly)
		return date{iso, iso}, true
	}
	normalized := normalizeDate(cell)
	for _, layout := range dateLayouts {
		if iso := reformatDate(normalized, layout.output, layout.input); iso != "" {
			return date{iso, iso}, true
		}
	}
	parsed.dayFirst = reformatDate(normalized, time.DateOnly, "2 1 2006", "2 1 06")
	parsed.monthFirst = reformatDate(normalized, time.DateOnly, "1 2 2006", "1 2 06")
	if strings.Count(cell, ".") == 2 && parsed.dayFirst != "" { // No locale writes the month first with dots.
		parsed.monthFirst = parsed.dayFirst
	}
	return parsed, parsed != date{}
}

// normalizeDate returns the numbers and the month abbreviation of cell, separated by spaces, without a weekday or time.
func normalizeDate(cell string) string {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" -/.,年月日\u00a0\u202f", r) }
	var words []string
	for _, word := range strings.FieldsFunc(strings.ToLower(cell), isSeparator) {
		switch {
		case strings.Contains(word, ":"):
			return strings.Join(words, " ")
		case word[0] <= '9':
			words = append(words, strings.TrimRight(word, "stndrh")) // The suffixes of 1st, 2nd, 3rd and 4th.
		case len(word) >= 3 && !slices.Contains([]string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}, word[:3]):
			words = append(words, word[:3])
		}
	}
	for len(words) > 1 && strings.Trim(words[len(words)-1], "0") == "" && len(words[0]) == 4 {
		words = words[:len(words)-1] // 1975.0 or 1975-00-00.
	}
	return strings.Join(words, " ")
}

// reformatDate returns text in outputLayout if it matches any of inputLayouts, and otherwise "".
func reformatDate(text, outputLayout string, inputLayouts ...string) string {
	for _, layout := range inputLayouts {
		parsed, err := time.Parse(layout, text)
		if err != nil {
			continue
		}
		if strings.HasSuffix(layout, " 06") && parsed.Year() >= 2040 { // Package time parses 66 as 2066.
			parsed = parsed.AddDate(-100, 0, 0)
		}
		return parsed.Format(outputLayout)
	}
	return ""
}
