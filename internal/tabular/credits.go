package tabular

import "strings"

// placeholder temporarily replaces an escaped character. Decoded text contains no NUL.
const placeholder = "\x00"

// SplitCredits appends the artist names in cell to artists. idsCell lists their ids, or is "". A bare comma may be part
// of a name, as in "Tyler, The Creator", so it is a separator only if the number of ids confirms it.
func SplitCredits(artists []string, cell, idsCell string) []string {
	idCount := 0
	if !IsMissing(idsCell) {
		idCount = strings.Count(idsCell, ",") + strings.Count(idsCell, ";") + 1
	}
	switch {
	case cell == "":
		return artists
	case idCount <= 1 && cell[0] != '[' && strings.IndexByte(cell, ';') < 0 && strings.IndexByte(cell, '\\') < 0:
		return append(artists, cell)
	case strings.Contains(cell, `\,`):
		return appendNames(artists, strings.ReplaceAll(cell, `\,`, placeholder), ",", ",")
	case len(cell) > 4 && (cell[:2] == `['` || cell[:2] == `["`) && cell[len(cell)-1] == ']':
		return appendPythonStrings(artists, cell)
	case strings.HasPrefix(cell, "[{'"): // Spotify's artist objects, as pandas writes them.
		for _, rest := range strings.Split(cell, "'name': ")[1:] {
			if values := appendPythonStrings(nil, rest); len(values) > 0 {
				artists = append(artists, values[0])
			}
		}
		return artists
	case idCount == 1:
		return append(artists, cell)
	case strings.Contains(cell, ";") && (idCount == 0 || idCount == strings.Count(cell, ";")+1):
		return appendNames(artists, cell, ";", "")
	case idCount == strings.Count(cell, ",")+1:
		return appendNames(artists, cell, ",", "")
	case idCount == strings.Count(cell, ", ")+1 && strings.Contains(idsCell, ", "): // Both cells use one separator.
		return appendNames(artists, cell, ", ", "")
	case idCount == strings.Count(cell, ",")-strings.Count(cell, ", ")+1:
		return appendNames(artists, strings.ReplaceAll(cell, ", ", placeholder), ",", ", ")
	}
	return append(artists, cell)
}

// appendNames splits list at separator, and replaces each placeholder with escapedText.
func appendNames(names []string, list, separator, escapedText string) []string {
	for name := range strings.SplitSeq(list, separator) {
		name = strings.TrimSpace(strings.ReplaceAll(name, placeholder, escapedText))
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

// appendPythonStrings appends the non-empty strings of a Python list literal, such as ['Drake', "Guns N' Roses"].
func appendPythonStrings(values []string, list string) []string {
	list = strings.ReplaceAll(list, `\'`, placeholder)
	for {
		start := strings.IndexAny(list, `'"`)
		if start < 0 {
			return values
		}
		var value string
		value, list, _ = strings.Cut(list[start+1:], list[start:start+1])
		value = strings.TrimSpace(strings.ReplaceAll(value, placeholder, "'"))
		if value != "" {
			values = append(values, value)
		}
	}
}
