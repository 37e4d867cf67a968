package merge

import (
	"hash/crc32"
	"slices"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// searchHashBits is the width of each of the three hashes in a search key.
const searchHashBits = 21

// SearchKeys is a prefilter for [FindSongs] that needs no access to the songs. For each track of a corpus it packs
// hashes of the id, of the title's stem and of the title's key. The hashes are the same in every process.
type SearchKeys []uint64

// NewSearchKeys returns the keys of the tracks of catalog.Songs.
func NewSearchKeys(catalog *Catalog) SearchKeys {
	keys := make(SearchKeys, len(catalog.SongIndexByTrack))
	parallel.ForRanges(len(catalog.Songs), trackBatchSize, func(from, to int) {
		var parser titleParser
		for i := from; i < to; i++ {
			for _, release := range catalog.Songs[i].Releases {
				parser.parse(release.Source.Title)
				stem, key := parser.compactKeys()
				keys[release.Track] = hashForSearch([]byte(release.Source.ID))<<(2*searchHashBits) |
					hashForSearch(stem)<<searchHashBits | hashForSearch(key)
			}
		}
	})
	return keys
}

func hashForSearch(text []byte) uint64 {
	return uint64(crc32.ChecksumIEEE(text) >> (32 - searchHashBits))
}

// FindTracks returns the ascending indexes of the tracks whose songs can match text, with a few false positives.
func (k SearchKeys) FindTracks(text string) []int {
	const mask = 1<<searchHashBits - 1
	query := parseSongQuery(text)
	idHash := hashForSearch([]byte(query.id))
	var titleHashes []uint64
	for _, interpretation := range query.interpretations {
		title := parseTitle(interpretation.title)
		titleHashes = append(titleHashes, hashForSearch([]byte(title.stem)), hashForSearch([]byte(title.key)))
	}
	slices.Sort(titleHashes)
	titleHashes = slices.Compact(titleHashes)
	return sliceutil.FindIndexes(len(k), func(track int) bool {
		key := k[track]
		return key>>(2*searchHashBits) == idHash ||
			slices.Contains(titleHashes, key>>searchHashBits&mask) || slices.Contains(titleHashes, key&mask)
	})
}
