package reports

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// needsSpreadsheetEscape reports whether a spreadsheet in an English or German locale might evaluate text as a formula
// (formula injection), or convert it to a number, date, time, Boolean or error value.
func needsSpreadsheetEscape(text string) bool {
	if text == "" || startsWithOrdinaryWord(text) {
		return false
	}
	trimmed := strings.TrimSpace(text)
	first, _ := utf8.DecodeRuneInString(trimmed)
	if text[0] < ' ' || strings.ContainsRune("=+-@＝＋－＠", first) {
		return true
	}
	lower := strings.ToLower(trimmed)
	switch lower {
	case "true", "false", "wahr", "falsch",
		"#n/a", "#name?", "#null!", "#num!", "#ref!", "#value!", "#div/0!", "#nv", "#zahl!", "#bezug!", "#wert!":
		return true
	}
	// Any other text is converted only if it has a digit, and all its words can be part of a value.
	for word := range strings.FieldsFuncSeq(lower, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !isValueWord(word) && !isValueSuffix(word) {
			return false
		}
	}
	return strings.ContainsFunc(lower, unicode.IsDigit)
}

// startsWithOrdinaryWord is the allocation-free fast path for most titles and ids. It reports whether text starts with
// an ASCII letter or digit, and its first word cannot be part of a spreadsheet value at that position.
func startsWithOrdinaryWord(text string) bool {
	var word [len("donnerstag") + 1]byte
	length := 0
	isOrdinary := func() bool {
		return !isValueWord(string(word[:length])) && (text[0] > '9' || !isValueSuffix(string(word[:length])))
	}
	for i := 0; i < len(text) && length < len(word); i++ {
		b := text[i]
		switch {
		case b|0x20 >= 'a' && b|0x20 <= 'z':
			word[length] = b | 0x20
			length++
		case b >= utf8.RuneSelf || i == 0 && (b < '0' || b > '9'):
			return false
		case length > 0:
			return isOrdinary()
		}
	}
	return length > 0 && isOrdinary()
}

// isValueSuffix reports whether the lowercase word can be part of a value only after a digit, as in "1e5" or "4 pm".
func isValueSuffix(word string) bool {
	switch word {
	case "e", "t", "z", "a", "p", "m", "am", "pm":
		return true
	}
	return false
}

// isValueWord reports whether the lowercase word is a currency, Boolean, month or weekday.
func isValueWord(word string) bool {
	switch word {
	case "eur", "usd", "gbp", "chf", "true", "false", "wahr", "falsch",
		"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec",
		"january", "february", "march", "april", "june", "july", "august", "september",
		"october", "november", "december",
		"jän", "mär", "mrz", "mai", "okt", "dez", "januar",
		"jänner", "februar", "märz", "juni", "juli", "oktober", "dezember",
		"mon", "tue", "wed", "thu", "fri", "sat", "sun",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
		"mo", "di", "mi", "do", "fr", "sa", "so", "montag",
		"dienstag", "mittwoch", "donnerstag", "freitag", "samstag", "sonntag":
		return true
	}
	return false
}

// isSpreadsheetDate reports whether a spreadsheet keeps the meaning of the date in text. It would add a day to
// YYYY-MM, and it has no dates before 1900.
func isSpreadsheetDate(text string) bool {
	layout := time.DateOnly
	if len(text) == len("2006") {
		layout = "2006"
	}
	date, err := time.Parse(layout, text)
	return err == nil && date.Year() > 1900
}
