package tableformat

import (
	"strconv"
	"time"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// dateOrder infers whether a column has the day or the month first, from its dates that have only one valid parse.
type dateOrder struct {
	hasDayFirst, hasMonthFirst       bool
	ambiguousWarning, invalidWarning error // For the first such cell.
}

// observeCell uses a cell whose value is not needed as evidence of the order.
func (o *dateOrder) observeCell(cell string, epoch time.Time) {
	if len(cell) >= len("1/2/06") && cell[4] != '-' && !o.hasDayFirst && !o.hasMonthFirst && !isUnixTime(cell) {
		parsed, _ := parseDate(cell, epoch)
		o.addEvidence(parsed)
	}
}

func (o *dateOrder) addEvidence(parsed date) {
	o.hasDayFirst = o.hasDayFirst || parsed.monthFirst == "" && parsed.dayFirst != ""
	o.hasMonthFirst = o.hasMonthFirst || parsed.dayFirst == "" && parsed.monthFirst != ""
}

// parseCell parses a cell of the current row. An invalid cell gives the zero date and a warning.
func (o *dateOrder) parseCell(cell string, rows *tabular.Rows) date {
	parsed, ok := parseDate(cell, rows.Epoch)
	o.addEvidence(parsed)
	if !ok && o.invalidWarning == nil {
		o.invalidWarning = rows.Errorf("%.40q is not a date, and is ignored: write dates as YYYY-MM-DD", cell)
	}
	if parsed.isAmbiguous() && o.ambiguousWarning == nil {
		o.ambiguousWarning = rows.Errorf(
			"%.40q may have the day or the month first, so neither is used: write dates as YYYY-MM-DD", cell)
	}
	return parsed
}

// selectDate returns the parse of an ambiguous date that has the column's order, or "" if the order is unknown.
func (o *dateOrder) selectDate(parsed date) string {
	switch {
	case o.hasDayFirst == o.hasMonthFirst:
		return ""
	case o.hasDayFirst:
		return parsed.dayFirst
	}
	return parsed.monthFirst
}

func (o *dateOrder) listWarnings() (warnings []error) {
	if o.ambiguousWarning != nil && o.hasDayFirst == o.hasMonthFirst {
		warnings = append(warnings, o.ambiguousWarning)
	}
	if o.invalidWarning != nil {
		warnings = append(warnings, o.invalidWarning)
	}
	return warnings
}

// releaseDateColumn parses release dates, and defers the ambiguous ones to the end of the table.
type releaseDateColumn struct {
	order    dateOrder
	deferred map[*string]date
}

// read sets *target, now or in resolve.
func (c *releaseDateColumn) read(target *string, cell string, rows *tabular.Rows) {
	parsed := c.order.parseCell(cell, rows)
	if !parsed.isAmbiguous() {
		*target = parsed.getUnambiguous()
		return
	}
	if c.deferred == nil {
		c.deferred = map[*string]date{}
	}
	c.deferred[target] = parsed
}

// resolve sets the deferred dates: to their year if the order is unknown.
func (c *releaseDateColumn) resolve() (warnings []error) {
	for target, parsed := range c.deferred {
		*target = max(c.order.selectDate(parsed), parsed.dayFirst[:len("2006")])
	}
	return c.order.listWarnings()
}

// addedAtColumn parses the times at which entries were added.
type addedAtColumn struct {
	order    dateOrder
	deferred sliceutil.Interner[date]
}

// read returns the time in cell, or 0. For an ambiguous date it returns a negative placeholder, for resolve.
func (c *addedAtColumn) read(cell string, rows *tabular.Rows) scrape.UnixTime {
	if cell == "" {
		return 0
	}
	if timestamp, ok := trackref.ParseTimestamp(cell); ok {
		return timestamp
	}
	if isUnixTime(cell) {
		seconds, _ := strconv.ParseInt(cell[:unixSecondsDigits], 10, 64)
		return scrape.UnixTime(seconds)
	}
	parsed := c.order.parseCell(cell, rows)
	if parsed.isAmbiguous() {
		return ^scrape.UnixTime(c.deferred.Intern(parsed))
	}
	timestamp, _ := trackref.ParseTimestamp(parsed.getUnambiguous())
	return timestamp
}

// resolve replaces each placeholder in times with its time, or with 0 if the order is unknown.
func (c *addedAtColumn) resolve(times []scrape.UnixTime) {
	for i, placeholder := range times {
		if placeholder < 0 {
			times[i], _ = trackref.ParseTimestamp(c.order.selectDate(c.deferred.Keys()[^placeholder]))
		}
	}
}

// unixSecondsDigits is the length of a Unix time in seconds from 2001 to 2286.
const unixSecondsDigits = 10

// isUnixTime reports whether cell is a Unix time from 2001 to 2033, in seconds or milliseconds.
func isUnixTime(cell string) bool {
	if len(cell) != unixSecondsDigits && len(cell) != unixSecondsDigits+3 || cell[0] != '1' {
		return false
	}
	_, err := strconv.ParseUint(cell, 10, 64)
	return err == nil
}
