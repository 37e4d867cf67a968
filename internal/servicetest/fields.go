package servicetest

import "strings"

// fieldFilter is a parsed "fields" parameter. A nil filter keeps the whole value.
type fieldFilter map[string]fieldFilter

// parseFields reads up to the parenthesis that closes the list, and returns what follows.
func parseFields(text string) (parsed fieldFilter, rest string) {
	parsed = fieldFilter{}
	for text != "" && text[0] != ')' {
		end := strings.IndexAny(text+",", ",()")
		name := text[:end]
		parsed[name], text = nil, text[end:]
		if inner, nested := strings.CutPrefix(text, "("); nested {
			parsed[name], text = parseFields(inner)
		}
		text = strings.TrimPrefix(text, ",")
	}
	return parsed, strings.TrimPrefix(text, ")")
}

// apply returns value without the members that f does not name.
func (f fieldFilter) apply(value any) any {
	if len(f) == 0 {
		return value
	}
	switch whole := value.(type) {
	case []any:
		return renderPage(whole, 0, len(whole), f.apply)
	case object:
		filtered := object{}
		for name, inner := range f {
			if member, exists := whole[name]; exists {
				filtered[name] = inner.apply(member)
			}
		}
		return filtered
	}
	return value
}
