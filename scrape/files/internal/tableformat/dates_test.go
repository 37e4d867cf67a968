package tableformat

import (
	"testing"
	"time"
)

func TestParseDate(t *testing.T) {
	for cell, expected := range map[string]string{
		"1975": "1975", "1975.0": "1975", "1975-00-00": "1975", "0000": "", "1966-11": "1966-11", "Nov-66": "1966-11",
		"2018-04-03T10:00:00Z": "2018-04-03", "2018/4/3 10:00": "2018-04-03", "03.04.2018": "2018-04-03",
		"2018年4月3日": "2018-04-03", "Tuesday, 3 April 2018": "2018-04-03", "20180403": "2018-04-03",
	} {
		if got, ok := parseDate(cell, time.Time{}); !ok || got != (date{expected, expected}) {
			t.Errorf("%q: got %v, %v, expected %s", cell, got, ok, expected)
		}
	}
}
