package tabular

import (
	"math"
	"strconv"
	"strings"
)

// IsMissing reports whether cell is empty, or is the missing value of R, pandas, a spreadsheet or a database.
func IsMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "None", "undefined", "-", `\N`:
		return true
	}
	return false
}

// ParseCount parses a non-negative integer, which may have thousands separators or end in ".0".
func ParseCount(text string) (count int, ok bool) {
	if count, err := strconv.Atoi(text); err == nil {
		return count, count >= 0
	}
	groups := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",. '’\u00a0\u202f", r) })
	if last := len(groups) - 1; last > 0 && len(groups[last]) != 3 && strings.Trim(groups[last], "0") == "" {
		groups = groups[:last]
	}
	for i, group := range groups {
		if i > 0 && len(group) != 3 {
			number, ok := ParseDecimal(text) // 2.2e5, or a fraction of a millisecond.
			return int(number), ok && number >= 0 && number <= math.MaxInt32
		}
	}
	count, err := strconv.Atoi(strings.Join(groups, ""))
	return count, err == nil && count >= 0
}

// ParseDecimal parses a finite number without thousands separators. It accepts a decimal comma, a percent sign, and
// parentheses for a negative number.
func ParseDecimal(text string) (number float64, ok bool) {
	text, isPercent := strings.CutSuffix(text, "%")
	text = strings.Replace(strings.Replace(strings.TrimSpace(text), ",", ".", 1), "−", "-", 1)
	if inner, found := strings.CutPrefix(text, "("); found && strings.HasSuffix(inner, ")") {
		text = "-" + strings.TrimSuffix(inner, ")")
	}
	if isPercent {
		text += "e-2"
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}
