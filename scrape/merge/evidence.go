package merge

import "strings"

// evidence is a bit set of the reasons why two tracks are one song. Zero means no match. Among title matches,
// a higher bit is stronger evidence.
type evidence uint16

const (
	differentSubtitle evidence = 1 << iota // The titles are equal except for a subtitle, and likewise below.
	differentGuests
	differentEdition
	differentSpelling
	sameTitle
	sameAlbum
	sameDuration
	sameISRC
	forcedByRule
)

// getStrength returns the sort key of a match. A subtitle match is the weakest, whatever its other bits.
func (e evidence) getStrength() int {
	if e&differentSubtitle != 0 {
		return 0
	}
	return int(e)
}

func (e evidence) String() string {
	var parts []string
	for bit, text := range [...]string{
		"same title but for a subtitle", "same title but for its guests", "same title but for its edition",
		"same title but for its spelling", "same title", "same album", "same length", "same ISRC", "merge rule",
	} {
		if e>>bit&1 != 0 {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, ", ")
}

func compareByStrength(a, b edge) int { return b.evidence.getStrength() - a.evidence.getStrength() }
