package lyrics

import (
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/names"
)

// A tableRow is one row of a lyrics table: a whole song, or a line or stanza of one.
type tableRow struct {
	song  Song
	album string
}

// continues reports whether r belongs to the song that starts at the row first: both have the same artist and
// non-empty title, and their genres, albums and track ids do not contradict.
func (r tableRow) continues(first tableRow) bool {
	isCompatible := func(value, firstValue string) bool { return value == "" || value == firstValue }
	return r.song.Title != "" && names.Fold(r.song.Title) == names.Fold(first.song.Title) &&
		names.LooseKey(r.song.Artist) == names.LooseKey(first.song.Artist) &&
		isCompatible(names.LooseKey(r.song.Genre), names.LooseKey(first.song.Genre)) &&
		isCompatible(names.Fold(r.album), names.Fold(first.album)) && isCompatible(r.song.TrackID, first.song.TrackID)
}

// joinRows returns one song for each run of consecutive rows of the same song, with their lyrics as its lines.
// If all rows of a run have identical lyrics, they are duplicates, and one is kept.
func joinRows(rows []tableRow) []Song {
	songs := make([]Song, 0, len(rows))
	var lines []string
	for len(rows) > 0 {
		first := rows[0]
		lines = append(lines[:0], first.song.Lyrics)
		for len(lines) < len(rows) && rows[len(lines)].continues(first) {
			lines = append(lines, rows[len(lines)].song.Lyrics)
		}
		song := first.song
		if slices.ContainsFunc(lines, func(line string) bool { return line != first.song.Lyrics }) {
			song.Lyrics = strings.Join(lines, "\n")
		}
		song.Lyrics = stripGeniusText(song)
		songs, rows = append(songs, song), rows[len(lines):]
	}
	return songs
}
