package merge

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/playmine/playmine/internal/parallel"
)

// titleSortKey caches the first 16 bytes of a title, which decide most comparisons without a cache miss.
type titleSortKey struct {
	high, low uint64
	root      int32
}

// sortByTitle sorts roots by the full title, the primary artist and the id of their songs.
func (m *merger) sortByTitle(roots []int32) {
	keys := make([]titleSortKey, len(roots))
	parallel.ForRanges(len(roots), trackBatchSize, func(from, to int) {
		for i := from; i < to; i++ {
			var prefix [16]byte
			copy(prefix[:], m.getFullTitle(roots[i]))
			keys[i] = titleSortKey{binary.BigEndian.Uint64(prefix[:]), binary.BigEndian.Uint64(prefix[8:]), roots[i]}
		}
	})
	slices.SortFunc(keys, m.compareSortKeys)
	for i, key := range keys {
		roots[i] = key.root
	}
}

func (m *merger) compareSortKeys(a, b titleSortKey) int {
	if a.high != b.high {
		return cmp.Compare(a.high, b.high)
	}
	if a.low != b.low {
		return cmp.Compare(a.low, b.low)
	}
	if order := cmp.Compare(m.getFullTitle(a.root), m.getFullTitle(b.root)); order != 0 {
		return order
	}
	getName := func(root int32) string { return m.artists.entries[m.getPrimaryArtist(root)].name }
	if order := cmp.Compare(getName(a.root), getName(b.root)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(m.getSongID(a.root), m.getSongID(b.root)), m.compareByPlaylistCount(a.root, b.root))
}
