package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// The sizes follow the Million Playlist Dataset: 66 tracks a playlist, and a long
// tail of songs. About 9% of the playlists hold two or more songs by artist 0.
const (
	genreCount      = 60
	artistsPerGenre = 5000
	songsPerArtist  = 150
	songsPerAlbum   = 14
)

var (
	genreDistribution  = newZipfDistribution(genreCount, 1, 3)
	artistDistribution = newZipfDistribution(artistsPerGenre, 1.5, 8)
	songDistribution   = newZipfDistribution(songsPerArtist, 1.1, 4)
)

// A zipfDistribution is a cumulative Zipf-Mandelbrot distribution of ranks.
type zipfDistribution []float64

func newZipfDistribution(size int, exponent, offset float64) zipfDistribution {
	weights := make([]float64, size)
	for rank := range weights {
		weights[rank] = math.Pow(float64(rank)+offset, -exponent)
	}
	return floats.CumSum(weights, weights)
}

// findQuantile returns the rank at quantile, which is in [0, 1].
func (t zipfDistribution) findQuantile(quantile float64) int {
	rank, _ := slices.BinarySearch(t, quantile*t[len(t)-1])
	return rank
}

type song struct{ artist, number int }

// generatePlaylist returns the playlist of a given number, and its first genre.
func generatePlaylist(number int) (songs []song, genre int) {
	random := rand.New(rand.NewPCG(1, uint64(number)))
	songs = make([]song, int(min(max(math.Exp(3.9+0.85*random.NormFloat64()), 5), 250)))
	genres := make([]int, 1+random.IntN(3))
	for i := range genres {
		genres[i] = genreDistribution.findQuantile(random.Float64())
	}
	artist := 0
	for i := range songs {
		if i == 0 || random.Float64() >= 0.25 { // Listeners add several songs by one artist in a row.
			artist = genres[random.IntN(len(genres))] + genreCount*artistDistribution.findQuantile(random.Float64())
		}
		// The less popular the artist, the more its entries concentrate on its top songs.
		rank := songDistribution.findQuantile(math.Pow(random.Float64(), 1+math.Log1p(float64(artist/genreCount))/2))
		songs[i] = song{artist, rank * 37 % songsPerArtist}
		if rank > 10 {
			songs[i].number = (songs[i].number + number%3) % songsPerArtist
		}
	}
	return songs, genres[0]
}

// formatArtistName has a fixed width, so that no name is part of thousands of others.
func formatArtistName(artist int) string { return fmt.Sprintf("Artist %06d", artist) }

func (s song) formatTitle() string {
	suffixes := [...]string{"", " of the Night", " Café", ` "Again"`, " and Everything After"}
	return fmt.Sprintf("Song %dx%d%s", s.artist, s.number, suffixes[(s.artist+s.number)%len(suffixes)])
}

func (s song) formatID() string { return generateID(s.artist, s.number) }

// generateID returns 22 letters and digits, like a Spotify id, that depend on the two numbers alone.
func generateID(artist, item int) string {
	const digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	var random rand.PCG
	random.Seed(uint64(artist), uint64(item))
	var id [22]byte
	for i := range id {
		id[i] = digits[random.Uint64()%uint64(len(digits))]
	}
	return string(id[:])
}
