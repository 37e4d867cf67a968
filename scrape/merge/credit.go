package merge

import (
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/names"
)

// knownCommaNames lists well-known names that are syntactically indistinguishable from a list of artists.
var knownCommaNames = []string{
	"Tyler, The Creator", "Black Country, New Road", "Slaughter Beach, Dog", "Now, Now", "Oh, Sleeper", "Woe, Is Me",
	"nothing,nowhere.", "Invent, Animate", "Dream, Ivory", "Allo, Darlin'", "Defiance, Ohio", "Thank You, Scientist",
	"The Good, the Bad & the Queen", "Hey, Nothing", "Goodnight, Texas", "Does It Offend You, Yeah?",
	"Dave Dee, Dozy, Beaky, Mick & Tich", "Drop Dead, Gorgeous", "Run, Forever", "Right Away, Great Captain!",
	"Saturday, Monday", "I, Omega", "Ready, Set, Fall!", "Chunk! No, Captain Chunk!", "Oh, Be Clever", "Chin Up, Kid",
	"Bad Cop, Bad Cop", "Us, From Outside", "Love, Robot", "Whether, I", "Now, Now Every Children",
	"Hamilton, Joe Frank & Reynolds", "Earth, Wind & Fire", "Crosby, Stills & Nash", "Crosby, Stills, Nash & Young",
	"Emerson, Lake & Palmer", "Blood, Sweat & Tears", "Peter, Paul and Mary", "Up, Bustle and Out",
	"You, Me, And Everyone We Know",
}

const (
	// maxNameParts is the maximum number of comma-separated parts in one name.
	maxNameParts = 5
	// maxArtistsPerTrack bounds the quadratic cost of comparing two tracks' artists.
	maxArtistsPerTrack = 200
)

// creditSplitter splits a credit string into names. It is the set of the loose keys of the names that are known to
// contain a comma.
type creditSplitter map[string]bool

func newCreditSplitter(wholeNames ...string) creditSplitter {
	splitter := creditSplitter{}
	for _, name := range slices.Concat(knownCommaNames, wholeNames) {
		if strings.Contains(name, ",") {
			splitter[names.LooseKey(name)] = true
		}
	}
	return splitter
}

// defaultSplitter keeps only the names in knownCommaNames unsplit.
var defaultSplitter = newCreditSplitter()

// FirstArtist returns the first name in a credit such as "Drake feat. Future", or "".
func FirstArtist(credit string) string {
	if artists := defaultSplitter.splitNames(credit); len(artists) > 0 {
		return artists[0]
	}
	return ""
}

// splitCredits returns at most maxArtistsPerTrack credits for the credit strings in texts and their parallel ids.
// A string that has an id is not split at commas.
func (s creditSplitter) splitCredits(texts, ids []string) (credits []credit) {
	for i, text := range texts {
		if id := getArtistID(ids, i); id != "" && strings.TrimSpace(text) != "" {
			name, guests := cutGuests(strings.TrimSpace(text))
			credits, text = append(credits, credit{name, id}), guests
		}
		for _, name := range s.splitNames(text) {
			credits = append(credits, credit{name: name})
		}
	}
	return credits[:min(len(credits), maxArtistsPerTrack)]
}

// splitNames returns the names in a string such as "Tyler, The Creator,Kali Uchis" or "Kanye West feat. Jamie Foxx".
func (s creditSplitter) splitNames(text string) (artists []string) {
	if name := strings.TrimSpace(text); name != "" && !strings.ContainsAny(name, ",fF") {
		return []string{name}
	}
	for text != "" {
		var list string
		list, text = cutGuests(text)
		parts := strings.Split(list, ",")
		isUnspaced := slices.ContainsFunc(parts[1:], func(part string) bool {
			return part != "" && part[0] != ' ' && !isNameContinuation(part)
		})
		for len(parts) > 0 {
			count := s.countNameParts(parts, isUnspaced)
			if name := strings.TrimSpace(strings.Join(parts[:count], ",")); name != "" {
				artists = append(artists, name)
			}
			parts = parts[count:]
		}
	}
	return artists
}

// countNameParts returns how many leading parts form the first name. If isUnspaced, the list's separator is a comma
// without a space, so a comma with a space is part of a name.
func (s creditSplitter) countNameParts(parts []string, isUnspaced bool) int {
	if count := s.countKnownNameParts(parts); count > 0 {
		return count
	}
	for count := 2; count <= min(len(parts), maxNameParts) && s.countKnownNameParts(parts[count-1:]) == 0; count++ {
		if isSerialName(parts[:count]) {
			return count
		}
	}
	count := 1
	for count < len(parts) && (isUnspaced && strings.HasPrefix(parts[count], " ") || isNameContinuation(parts[count])) {
		count++
	}
	return count
}

// countKnownNameParts returns how many leading parts form a name in s, or 0.
func (s creditSplitter) countKnownNameParts(parts []string) int {
	for count := min(len(parts), maxNameParts); count > 1; count-- {
		if s[names.LooseKey(strings.Join(parts[:count], ","))] {
			return count
		}
	}
	return 0
}

// isNameContinuation reports whether part continues the name before its comma, as in "10,000 Maniacs" and
// "Hank Williams, Jr.".
func isNameContinuation(part string) bool {
	switch strings.ToLower(strings.Trim(part, " .")) {
	case "jr", "sr", "ii", "iii", "inc", "ltd", "etc", "the":
		return true
	}
	return strings.HasPrefix(part, "000") || strings.HasPrefix(part, " & ") || strings.HasPrefix(part, " and ")
}

// isSerialName reports whether parts have the form of "Earth, Wind & Fire": single words, the last two of which are
// joined by "and" or "&".
func isSerialName(parts []string) bool {
	lastWords := strings.Fields(parts[len(parts)-1])
	if len(lastWords) != 3 || names.NormalizeWords(lastWords[1]) != "and" {
		return false
	}
	for i, part := range parts {
		if i > 0 && !strings.HasPrefix(part, " ") || i < len(parts)-1 && len(strings.Fields(part)) != 1 {
			return false
		}
	}
	return true
}

// cutGuests splits "A feat. B" into "A" and "B". guests is "" if text has no such separator.
func cutGuests(text string) (before, guests string) {
	for i := 1; i+4 < len(text); i++ {
		if text[i]|0x20 != 'f' || text[i-1] != ' ' {
			continue
		}
		for _, separator := range [...]string{"feat.", "feat ", "ft.", "ft ", "featuring "} {
			isUnitOfLength := separator[1] == 't' && i > 1 && names.IsDigit(text[i-2]) // As in "50 Ft. Queenie".
			end := i + len(separator)
			if end < len(text) && !isUnitOfLength && strings.EqualFold(text[i:end], separator) {
				return text[:i-1], text[end:]
			}
		}
	}
	return text, ""
}
