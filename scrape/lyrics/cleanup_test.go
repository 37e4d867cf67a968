package lyrics

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestGeniusTextIsStripped(t *testing.T) {
	for content, expected := range map[string]string{
		"43 ContributorsTranslationsFrançaisItalianoSong 40 Lyrics[Verse 1]\nriver":              "[Verse 1]\nriver",
		"1 ContributorRain Lyricsriver\nYou might also likestone7Embed":                          "river\n\nstone",
		"9 ContributorsRain LyricsA song [live]\nabout rain… Read More\u00a0river":               "river",
		"Other Lyrics\nriver\nSee Zoë LiveGet tickets as low as $35You might also like1KEmbed\n": "river",
		"Other Lyrics[Chorus]\nriver12EmbedShare URLCopyEmbedCopy":                               "[Chorus]\nriver",
		"RAIN Lyrics\nriver": "river",
		"My Lyrics flow\nYou might also like me\nEmbed it": "My Lyrics flow\nYou might also like me\nEmbed it",
	} {
		table := "title,lyrics\nRain,\"" + content + "\""
		for name, file := range map[string]string{"Rain.txt": content, "songs.csv": table} {
			songs, err := ReadStream(strings.NewReader(file), name, Options{})
			if err != nil || len(songs) != 1 || strings.TrimSpace(songs[0].Lyrics) != expected {
				t.Errorf("%q: got %q, %v, expected the lyrics %q", file, songs, err, expected)
			}
		}
	}
}

func TestConsecutiveRowsOfOneSongAreJoined(t *testing.T) {
	const table = `artist,title,genre,album,lyric
A,One,folk,X,la
A,One,folk,X,la
a.,ONE,,X,na
A,One,folk,Y,other album
B,One,folk,,duplicate
B,One,folk,,duplicate
B,One,pop,,other genre
B,,pop,,untitled
B,,pop,,also untitled
`
	songs, err := ReadStream(strings.NewReader(table), "songs.csv", Options{})
	var got []string
	for _, song := range songs {
		got = append(got, song.Lyrics)
	}
	expected := []string{"la\nla\nna", "other album", "duplicate", "other genre", "untitled", "also untitled"}
	if diff := cmp.Diff(expected, got); err != nil || diff != "" {
		t.Errorf("%v (-expected +got):\n%s", err, diff)
	}
}

func TestArtistCellsAreParsedAsInPlaylistTables(t *testing.T) {
	for cell, expected := range map[string]string{
		"[{'id': '1', 'name': 'Nora Vale'}, {'id': '2', 'name': 'Guest'}]": "Nora Vale; Guest",
		"['Nora Vale', 'Guest']": "Nora Vale; Guest",
		"Nora Vale;Guest":        "Nora Vale;Guest",
		"Tyler, The Creator":     "Tyler, The Creator",
	} {
		songs, err := ReadStream(strings.NewReader("artists,lyrics\n\""+cell+"\",la\n"), "songs.csv", Options{})
		if err != nil || len(songs) != 1 || songs[0].Artist != expected {
			t.Errorf("%s: got %q, %v, expected the artist %q", cell, songs, err, expected)
		}
	}
}
