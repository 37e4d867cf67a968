package collect

import "strings"

// StringSlab holds the text of many strings in one allocation.
type StringSlab struct{ builder strings.Builder }

// CopyText returns a copy of text in the slab.
func (s *StringSlab) CopyText[T string | []byte](text T) string {
	const slabBytes = 1 << 20
	if len(text) == 0 {
		return ""
	}
	if s.builder.Cap()-s.builder.Len() < len(text) {
		size := max(len(text), min(2*s.builder.Cap()+4096, slabBytes))
		s.builder = strings.Builder{}
		s.builder.Grow(size)
	}
	start := s.builder.Len()
	s.builder.WriteString(string(text))
	return s.builder.String()[start:]
}
