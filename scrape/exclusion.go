package scrape

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// exclusionSet holds the playlists to exclude, and records which of them occurred.
type exclusionSet struct {
	texts     []string
	isMatched []bool           // Parallel to texts.
	byID      map[string][]int // Indexes of texts.
	byName    map[string][]int
}

func newExclusionSet(texts []string) exclusionSet {
	set := exclusionSet{texts, make([]bool, len(texts)), map[string][]int{}, map[string][]int{}}
	for i, text := range texts {
		id, name := ParseID("playlist", text), norm.NFC.String(strings.TrimSpace(text))
		if id == "" {
			continue
		}
		set.byID[id] = append(set.byID[id], i)
		set.byID[DeezerPrefix+id] = append(set.byID[DeezerPrefix+id], i)
		set.byName[name] = append(set.byName[name], i)
	}
	return set
}

// match reports whether playlist is excluded by its id or its name. A number is a name only for a playlist without an
// id, so that excluding the id 1979 keeps the playlists that are named "1979".
func (s *exclusionSet) match(playlist *Playlist) bool {
	if len(s.texts) == 0 {
		return false
	}
	matches := s.byID[playlist.ID]
	name := norm.NFC.String(strings.TrimSpace(playlist.Name))
	if playlist.ID == "" || strings.Trim(name, "0123456789") != "" {
		matches = slices.Concat(matches, s.byName[name])
	}
	for _, index := range matches {
		s.isMatched[index] = true
	}
	return len(matches) > 0
}

func (s *exclusionSet) listUnmatched() (texts []string) {
	for i, text := range s.texts {
		if !s.isMatched[i] && strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
