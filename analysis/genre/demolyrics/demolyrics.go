// Package demolyrics generates synthetic labeled lyrics.
package demolyrics

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/playmine/playmine/scrape/lyrics"
)

// demoGenres holds the artist count and the vocabulary of each genre, the most frequent word first.
var demoGenres = []struct {
	name        string
	artistCount int
	words       string
}{
	{"blues", 12, "morning woman trouble levee train worried crossroads delta " +
		"moaning rooster gambling landlord muddy freight mojo pawnshop"},
	{"country", 16, "truck whiskey porch dirt boots county honky gravel " +
		"fiddle rodeo creek barn pickup church tailgate denim"},
	{"hip hop", 12, "flow block mic hustle rhyme cash crew streets " +
		"beat chains corner grind verses concrete cipher stacks"},
	{"metal", 8, "blood steel doom throne ashes abyss thunder wrath " +
		"bones plague iron serpent tomb inferno crypt blade"},
	{"pop", 20, "dance party kiss summer sugar radio sparkle crush " +
		"neon weekend lips glitter phone mirror butterflies confetti"},
}

const demoCommonWords = `love night heart time baby eyes rain fire road dream light city river money moon stars
	water gold door window shadow wind smile friend mother winter ocean letter stone silver promise garden`

// Generate returns synthetic songs. Each mixes common words, words of its genre and words of one other genre chosen
// per artist, so the genres are not perfectly separable.
func Generate(seed uint64) []lyrics.Song {
	const songsPerArtist = 6
	random := rand.New(rand.NewPCG(seed, 3))
	var songs []lyrics.Song
	for _, g := range demoGenres {
		for range g.artistCount {
			artist := fmt.Sprintf("Invented Artist %d", len(songs)/songsPerArtist+1)
			otherGenreWords := demoGenres[random.IntN(len(demoGenres))].words
			for range songsPerArtist {
				title := fmt.Sprintf("Invented Song %d", len(songs)+1)
				songs = append(
					songs,
					lyrics.Song{
						Artist: artist,
						Title:  title,
						Genre:  g.name,
						Lyrics: generateLyrics(random, g.words, otherGenreWords),
					},
				)
			}
		}
	}
	return songs
}

func generateLyrics(random *rand.Rand, genreWords, otherGenreWords string) string {
	patterns := []string{
		"The %s and the %s",
		"I don't need your %s, just my %s",
		"Oh, %s in the %s!",
		"We were %s, now we're %s",
		"No %s without %s",
	}
	drawWord := func() string {
		source := demoCommonWords
		switch draw := random.Float64(); {
		case draw < 0.18:
			source = genreWords
		case draw < 0.24:
			source = otherGenreWords
		case draw < 0.36:
			source = demoGenres[random.IntN(len(demoGenres))].words
		}
		words := strings.Fields(source)
		return words[min(random.IntN(len(words)), random.IntN(len(words)))]
	}
	generateStanza := func(heading string, lines int) string {
		for range lines {
			heading += "\n" + fmt.Sprintf(patterns[random.IntN(len(patterns))], drawWord(), drawWord())
		}
		return heading + "\n\n"
	}
	chorus := generateStanza("[Chorus]", 2)
	return generateStanza("[Verse 1]", 6) + chorus + generateStanza("[Verse 2]", 6) + chorus
}
