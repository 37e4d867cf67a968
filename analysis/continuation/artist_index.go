package continuation

import (
	"cmp"
	"hash/crc32"
	"hash/maphash"
	"slices"
	"sync"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

const (
	// unknownArtist is the artist index of a song without a credit, or of a name that is not in the corpus.
	unknownArtist = 0
	// songBatchSize is the number of songs in one parallel task.
	songBatchSize = 4096
)

// numberArtists returns Corpus.ArtistIndexes. A catalog has one name and one id for each artist, so that namesakes
// get different indexes.
func numberArtists(songs []merge.Song) []int32 {
	seed, hashes := maphash.MakeSeed(), make([]uint64, len(songs))
	parallel.ForRanges(len(songs), songBatchSize, func(start, end int) {
		for i := start; i < end; i++ {
			if track := &songs[i].Track; track.Artist() != "" {
				hashes[i] = maphash.Comparable(seed, [...]string{track.Artist(), getPrimaryArtistID(track)})
			}
		}
	})
	var interner sliceutil.Interner[uint64]
	interner.Intern(0) // Reserves unknownArtist.
	return sliceutil.Map(hashes, interner.Intern)
}

func getPrimaryArtistID(track *scrape.Track) string {
	if len(track.ArtistIDs) == 0 {
		return ""
	}
	return track.ArtistIDs[0]
}

// artistIndex finds the primary artists of a corpus by id or name.
type artistIndex struct {
	getSong func(index int) *merge.Song
	// These are indexed by artist.
	firstSongs  []int32
	entryCounts []int32 // The sum of the playlist counts of the artist's songs.
	// getKeys returns, in ascending order, hashArtistKey(key) | artist for the id and for the loose key of each
	// artist. It computes them on first use, because most queries match by track id.
	getKeys func() []uint64
}

func newArtistIndex(corpus PitchCorpus) *artistIndex {
	x := &artistIndex{getSong: corpus.GetSong, firstSongs: []int32{noIndex}, entryCounts: []int32{0}}
	for song, artist := range corpus.ArtistIndexes {
		if int(artist) == len(x.firstSongs) {
			x.firstSongs, x.entryCounts = append(x.firstSongs, int32(song)), append(x.entryCounts, 0)
		}
		x.entryCounts[artist] += corpus.PlaylistCounts[song]
	}
	x.getKeys = sync.OnceValue(func() []uint64 {
		if corpus.ArtistKeys != nil {
			return corpus.ArtistKeys
		}
		return x.computeKeys()
	})
	return x
}

// getCount returns the number of artist indexes, including unknownArtist.
func (x *artistIndex) getCount() int { return len(x.firstSongs) }

// getCredit returns the name and the id of artist, which must not be unknownArtist.
func (x *artistIndex) getCredit(artist int32) (name, id string) {
	track := &x.getSong(int(x.firstSongs[artist])).Track
	return track.Artist(), getPrimaryArtistID(track)
}

// hashArtistKey returns a hash that is the same in every process, in the high 32 bits.
func hashArtistKey(key string) uint64 { return uint64(crc32.ChecksumIEEE([]byte(key))) << 32 }

func (x *artistIndex) computeKeys() (keys []uint64) {
	for artist := int32(unknownArtist + 1); artist < int32(x.getCount()); artist++ {
		name, id := x.getCredit(artist)
		keys = append(keys, hashArtistKey(names.LooseKey(name))|uint64(artist))
		if id != "" {
			keys = append(keys, hashArtistKey(id)|uint64(artist))
		}
	}
	slices.Sort(keys)
	return keys
}

// findBest returns the artist with the highest entry count among those that are indexed under key and satisfy
// predicate, or unknownArtist.
func (x *artistIndex) findBest(key string, predicate func(name, id string) bool) int32 {
	best := int32(unknownArtist)
	if key == "" {
		return best
	}
	keys, hash := x.getKeys(), hashArtistKey(key)
	start, _ := slices.BinarySearch(keys, hash)
	for i := start; i < len(keys) && keys[i]>>32 == hash>>32; i++ {
		artist := int32(keys[i] - hash)
		if (best == unknownArtist || x.entryCounts[artist] > x.entryCounts[best]) && predicate(x.getCredit(artist)) {
			best = artist
		}
	}
	return best
}

func (x *artistIndex) findByID(id string) int32 {
	return x.findBest(id, func(_, otherID string) bool { return otherID == id })
}

// findByName returns the artist that a credit such as "Drake,Future" names first, or unknownArtist. It prefers the
// exact spelling.
func (x *artistIndex) findByName(credit string) int32 {
	findByKey := func(key string) int32 {
		return x.findBest(key, func(name, _ string) bool { return names.LooseKey(name) == key })
	}
	key := names.LooseKey(credit)
	return cmp.Or(x.findBest(key, func(name, _ string) bool { return name == credit }),
		findByKey(key), findByKey(names.LooseKey(merge.FirstArtist(credit))))
}

// findByQuery returns the artist with the link, id or name in text, or unknownArtist.
func (x *artistIndex) findByQuery(text string) int32 {
	return cmp.Or(x.findByID(scrape.ParseID("artist", text)), x.findByName(text))
}

// findPrimaryArtist returns the primary artist of a track from another source, or unknownArtist.
func (x *artistIndex) findPrimaryArtist(track *scrape.Track) int32 {
	if id := getPrimaryArtistID(track); scrape.IsGlobalID(id) {
		return cmp.Or(x.findByID(id), x.findByName(track.Artist()))
	}
	return x.findByName(track.Artist())
}
