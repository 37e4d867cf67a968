package scrape

import (
	"cmp"
	"hash/maphash"
	"strings"
)

// hashSeed is random per process, so no input can be constructed to collide. Hashes are only compared for equality,
// and never determine an order.
var hashSeed = maphash.MakeSeed()

// Fingerprint is an order-independent hash of a playlist's entries: the sum of [FingerprintEntry] over them.
// It is valid within one process only.
type Fingerprint uint64

// FingerprintEntry returns the hash of one entry. title and artist are ignored if id is global.
func FingerprintEntry(id, title, artist string) Fingerprint {
	if IsGlobalID(id) {
		return Fingerprint(maphash.String(hashSeed, id))
	}
	const multiplier = 0x9e3779b97f4a7c15
	hash := maphash.String(hashSeed, id)*multiplier + maphash.String(hashSeed, title)
	hash = hash*multiplier + maphash.String(hashSeed, artist)
	// Without a nonlinear step, swapping the artists of two entries would not change their sum.
	return Fingerprint(maphash.Comparable(hashSeed, hash))
}

// FingerprintGlobalID is [FingerprintEntry] for an id that is known to be global.
func FingerprintGlobalID(id []byte) Fingerprint { return Fingerprint(maphash.Bytes(hashSeed, id)) }

// duplicateDetector deduplicates the playlists without a global id. One file may hold several equal playlists under
// different ids, so the number that is accepted is the maximum over the files.
type duplicateDetector struct {
	fileNumber   int32
	seenInFile   map[[2]uint64]bool    // By content hash and hash of the id.
	countsByHash map[uint64]copyCounts // By content hash.
}

type copyCounts struct {
	accepted   int32
	fileNumber int32 // The latest file with this content.
	inFile     int32 // The number of copies in that file.
}

func newDuplicateDetector() duplicateDetector {
	return duplicateDetector{countsByHash: map[uint64]copyCounts{}}
}

func (d *duplicateDetector) startFile() {
	d.fileNumber++
	d.seenInFile = map[[2]uint64]bool{}
}

// isDuplicate records playlist, and reports whether it repeats an earlier one.
func (d *duplicateDetector) isDuplicate(playlist *IndexedPlaylist) bool {
	contentHash := playlist.hashContent()
	key := [2]uint64{contentHash, maphash.String(hashSeed, playlist.ID)}
	if d.seenInFile[key] {
		return true
	}
	d.seenInFile[key] = true
	counts := d.countsByHash[contentHash]
	if counts.fileNumber != d.fileNumber {
		counts.fileNumber, counts.inFile = d.fileNumber, 0
	}
	counts.inFile++
	isDuplicate := counts.inFile <= counts.accepted
	counts.accepted = max(counts.accepted, counts.inFile)
	d.countsByHash[contentHash] = counts
	return isDuplicate
}

// hashContent returns a hash of the playlist's normalized name, length and entries.
func (p *IndexedPlaylist) hashContent() uint64 {
	// Exporters turn "Road Trip" into the file name "road_trip".
	name := strings.Map(func(r rune) rune {
		if r == ' ' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(cmp.Or(p.Name, p.ID)))
	return maphash.Comparable(hashSeed, struct {
		name    string
		length  int
		entries Fingerprint
	}{name, p.Length, p.Fingerprint})
}
