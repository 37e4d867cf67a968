// Package hashindex interns values by their hashes alone, so that a lookup costs one CPU cache miss.
package hashindex

import "runtime"

// A Key identifies a value. Values whose keys differ at most in the top bit of Hash are taken to be equal.
type Key struct {
	Hash     uint64
	Checksum uint32 // An optional second hash.
}

// A Table numbers keys from 0 in order of first occurrence, by open addressing with linear probing. It is at most half
// full. The zero value is an empty table.
type Table struct {
	slots []slot // Its length is a power of two.
	count int32
}

type slot struct {
	hash     uint64 // 0 if the slot is empty. Otherwise occupiedBit is set.
	checksum uint32
	index    int32
}

const (
	occupiedBit  = 1 << 63
	minSlotCount = 256
)

// Len returns the number of keys.
func (t *Table) Len() int { return int(t.count) }

// Cap returns the number of keys that t can hold without growing.
func (t *Table) Cap() int { return len(t.slots) / 2 }

// Intern returns the index of key, and reports whether this call added it.
func (t *Table) Intern(key Key) (index int32, isNew bool) {
	if t.Len() == t.Cap() {
		t.grow()
	}
	candidate := slot{key.Hash | occupiedBit, key.Checksum, t.count}
	found := t.findSlot(candidate)
	if found.hash != 0 {
		return found.index, false
	}
	*found = candidate
	t.count++
	return found.index, true
}

// Prefetch makes room for keyCount more keys, and loads the slot of each getHash(i) into the CPU cache. The loads are
// independent, so their cache misses overlap.
func (t *Table) Prefetch(keyCount int, getHash func(i int) uint64) {
	for t.Len()+keyCount > t.Cap() {
		t.grow()
	}
	var sum uint64
	for i := range keyCount {
		sum += t.slots[getHash(i)&uint64(len(t.slots)-1)].hash
	}
	runtime.KeepAlive(sum)
}

// Reset removes all keys, and keeps the memory.
func (t *Table) Reset() {
	clear(t.slots)
	t.count = 0
}

// findSlot returns the slot with the hashes of candidate, or else the empty slot for it.
func (t *Table) findSlot(candidate slot) *slot {
	for probe := candidate.hash; ; probe++ {
		found := &t.slots[probe&uint64(len(t.slots)-1)]
		if found.hash == 0 || found.hash == candidate.hash && found.checksum == candidate.checksum {
			return found
		}
	}
}

func (t *Table) grow() {
	oldSlots := t.slots
	t.slots = make([]slot, max(2*len(oldSlots), minSlotCount))
	for _, old := range oldSlots {
		if old.hash != 0 {
			*t.findSlot(old) = old
		}
	}
}
