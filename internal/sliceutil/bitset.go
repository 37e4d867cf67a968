package sliceutil

// A Bitset is a set of non-negative integers with one bit for each, so that a
// set over millions of indexes fits in the CPU cache.
type Bitset []uint64

// NewBitset returns an empty set for the integers in [0, n).
func NewBitset(n int) Bitset { return make(Bitset, n/64+1) }

// Contains reports whether i is in the set.
func (b Bitset) Contains(i int32) bool { return b.Bit(i) != 0 }

// Bit returns 1 if i is in the set and 0 otherwise, for counting without a branch.
func (b Bitset) Bit(i int32) int { return int(b[i>>6] >> (i & 63) & 1) }

// Add inserts i into the set.
func (b Bitset) Add(i int32) { b[i>>6] |= 1 << (i & 63) }

// Remove deletes i from the set.
func (b Bitset) Remove(i int32) { b[i>>6] &^= 1 << (i & 63) }
