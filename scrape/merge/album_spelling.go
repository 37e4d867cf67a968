package merge

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/parallel"
)

// hashedAlbum identifies the album of one song. keyHash is 0 if the song has no album.
type hashedAlbum struct {
	keyHash, spellingHash uint64
	song, artist          int32
}

func hashAlbum(album string, song, artist int32) hashedAlbum {
	if album == "" {
		return hashedAlbum{}
	}
	var buffer [64]byte
	hashed := hashedAlbum{spellingHash: maphash.String(hashSeed, album), song: song, artist: artist}
	if key := names.CompactWords(names.AppendWords(buffer[:0], album)); len(key) > 0 {
		hashed.keyHash = maphash.Bytes(hashSeed, key)
	}
	return hashed
}

// unifyAlbumSpellings gives all songs of one artist's album the spelling that most of them have.
func unifyAlbumSpellings(songs []Song, albums []hashedAlbum, artistCount int) {
	var artist [1]int32
	indexesByArtist := groupByKey(artistCount, len(albums), func(i int) []int32 {
		if albums[i].keyHash == 0 {
			return nil
		}
		artist[0] = albums[i].artist
		return artist[:]
	})
	parallel.ForRanges(artistCount, artistBatchSize, func(from, to int) {
		var artistAlbums []hashedAlbum
		for _, indexes := range indexesByArtist[from:to] {
			artistAlbums = artistAlbums[:0]
			for _, i := range indexes {
				artistAlbums = append(artistAlbums, albums[i])
			}
			slices.SortFunc(artistAlbums, func(a, b hashedAlbum) int { return cmp.Compare(a.keyHash, b.keyHash) })
			for group := range chunkByHash(artistAlbums, func(a hashedAlbum) uint64 { return a.keyHash }) {
				isVariant := func(a hashedAlbum) bool { return a.spellingHash != group[0].spellingHash }
				if slices.ContainsFunc(group, isVariant) {
					applyMajoritySpelling(songs, group)
				}
			}
		}
	})
}

func applyMajoritySpelling(songs []Song, group []hashedAlbum) {
	counts, best := map[string]int{}, ""
	for _, album := range group {
		spelling := songs[album.song].Album
		counts[spelling]++
		if cmp.Or(cmp.Compare(counts[best], counts[spelling]), cmp.Compare(spelling, best)) < 0 {
			best = spelling
		}
	}
	for _, album := range group {
		songs[album.song].Album = best
	}
}
