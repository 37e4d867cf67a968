package collect

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/playmine/playmine/internal/hashindex"
	"github.com/playmine/playmine/scrape"
)

// ArtistFilter applies a filter to credits, each of which is a name and an optional id, and assigns an index to each
// name. The indexes depend on scheduling. It is safe for concurrent use.
//
// The id identifies an artist who has been renamed. If one pass accepts an id under one name and rejects it under
// another, the filter of [ArtistFilter.NewSecondPassFilter] accepts both, and rewrites the second name to the first.
type ArtistFilter struct {
	accepts   scrape.Filter
	namesByID map[string]string // The accepted names of the previous pass. Read-only.

	// cache is direct-mapped by the hash of a credit, so that a lookup costs one CPU cache miss and no lock. A slot
	// holds the hash's bits in tagMask, acceptedBit, and the name's index.
	cache []atomic.Uint64

	mutex             sync.Mutex
	nameIndex         hashindex.Table // Into names.
	names             []artistName
	slab              StringSlab
	namesByAcceptedID map[string]string
	rejectedIDHashes  []uint64 // It can have duplicates.
}

type artistName struct {
	text           string
	rejectedIDHash uint64 // Of the id that was last rejected with the name.
}

const (
	cacheSlotCount = 1 << 18
	acceptedBit    = 1 << 24
	indexMask      = acceptedBit - 1
	tagMask        = ^uint64(acceptedBit | indexMask)
)

// NewArtistFilter returns a filter for accepts, which must be safe for concurrent use, or nil if accepts is nil.
func NewArtistFilter(accepts scrape.Filter) *ArtistFilter {
	if accepts == nil {
		return nil
	}
	return &ArtistFilter{
		accepts: accepts, cache: make([]atomic.Uint64, cacheSlotCount), namesByAcceptedID: map[string]string{},
	}
}

// HasRenamedArtist reports whether an id was accepted under one name and rejected under another.
func (f *ArtistFilter) HasRenamedArtist() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	isAccepted := map[uint64]bool{}
	for id := range f.namesByAcceptedID {
		isAccepted[ExtendHash(0, id)] = true
	}
	return slices.ContainsFunc(f.rejectedIDHashes, func(idHash uint64) bool { return isAccepted[idHash] })
}

// NewSecondPassFilter returns a filter that also accepts every id that f has accepted under some name. The pass that
// used f must have ended.
func (f *ArtistFilter) NewSecondPassFilter() *ArtistFilter {
	next := NewArtistFilter(f.accepts)
	next.namesByID = f.namesByAcceptedID
	return next
}

// GetName returns the name with artistIndex.
func (f *ArtistFilter) GetName(artistIndex int32) string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.names[artistIndex].text
}

// filterResult is the result of the filter for one credit.
type filterResult struct {
	artistIndex  int32
	isAccepted   bool
	acceptedName string // The name to substitute, if the credit is accepted as a renamed artist's.
}

// Reject returns the index of name, and whether the filter rejects the credit. It allocates only on a cache miss.
func (f *ArtistFilter) Reject(name, id []byte) (artistIndex int32, isRejected bool) {
	return f.RejectHashed(HashCredit(name, id), name, id)
}

// HashCredit returns the cache key of a credit.
func HashCredit(name, id []byte) uint64 {
	return maphash.Bytes(hashSeed, name)*hashMultiplier + maphash.Bytes(hashSeed, id)
}

// Prefetch loads the cache slots of hashes. The loads are independent, so their CPU cache misses overlap.
func (f *ArtistFilter) Prefetch(hashes []uint64) {
	for _, hash := range hashes {
		f.cache[hash%cacheSlotCount].Load()
	}
}

// RejectHashed is [ArtistFilter.Reject] for a credit whose hash is known.
func (f *ArtistFilter) RejectHashed(hash uint64, name, id []byte) (artistIndex int32, isRejected bool) {
	result, isCached := f.loadCached(hash)
	if !isCached {
		result = f.evaluate(hash, string(name), string(id))
	}
	return result.artistIndex, !result.isAccepted
}

// filterCredits reports whether any credit of track is accepted, and replaces the names of renamed artists.
// firstArtistIndex is -1 if track has no artist.
func (f *ArtistFilter) filterCredits(track *scrape.Track) (firstArtistIndex int32, isAccepted bool) {
	firstArtistIndex, hasArtist := f.filterList(&track.Artists, track.ArtistIDs)
	_, hasAlbumArtist := f.filterList(&track.AlbumArtists, track.AlbumArtistIDs)
	return firstArtistIndex, hasArtist || hasAlbumArtist
}

func (f *ArtistFilter) filterList(names *[]string, ids []string) (firstArtistIndex int32, isAccepted bool) {
	firstArtistIndex = -1
	for i, name := range *names {
		id := ""
		if ids != nil {
			id = ids[i]
		}
		hash := ExtendHash(ExtendHash(0, name), id)
		result, isCached := f.loadCached(hash)
		if !isCached {
			result = f.evaluate(hash, name, id)
		}
		if i == 0 {
			firstArtistIndex = result.artistIndex
		}
		isAccepted = isAccepted || result.isAccepted
		if result.acceptedName != "" {
			*names = slices.Clone(*names)
			(*names)[i] = result.acceptedName
		}
	}
	return firstArtistIndex, isAccepted
}

func (f *ArtistFilter) loadCached(hash uint64) (result filterResult, isCached bool) {
	slot := f.cache[hash%cacheSlotCount].Load()
	result = filterResult{artistIndex: int32(slot & indexMask), isAccepted: slot&acceptedBit != 0}
	return result, (slot^hash)&tagMask == 0
}

// evaluate applies the filter to a credit, records the result and caches it. It retains no argument.
func (f *ArtistFilter) evaluate(hash uint64, name, id string) (result filterResult) {
	isNameAccepted := f.accepts(name)
	if !isNameAccepted {
		result.acceptedName = f.namesByID[id]
	}
	result.isAccepted = isNameAccepted || result.acceptedName != "" || id != "" && f.accepts(id)

	nameHash, idHash := ExtendHash(0, name), ExtendHash(0, id)

	f.mutex.Lock()
	defer f.mutex.Unlock()
	artistIndex, isNew := f.nameIndex.Intern(hashindex.Key{Hash: nameHash})
	if isNew {
		f.names = append(f.names, artistName{text: f.slab.CopyText(name)})
	}
	result.artistIndex = artistIndex
	switch previous := f.namesByAcceptedID[id]; {
	case id == "":
	case !result.isAccepted:
		if known := &f.names[result.artistIndex]; known.rejectedIDHash != idHash {
			known.rejectedIDHash, f.rejectedIDHashes = idHash, append(f.rejectedIDHashes, idHash)
		}
	case isNameAccepted && (previous == "" || name < previous): // The minimum is independent of scheduling.
		f.namesByAcceptedID[strings.Clone(id)] = strings.Clone(name)
	}
	if result.acceptedName == "" && result.artistIndex <= indexMask {
		slot := hash&tagMask | uint64(result.artistIndex)
		if result.isAccepted {
			slot |= acceptedBit
		}
		f.cache[hash%cacheSlotCount].Store(slot)
	}
	return result
}
