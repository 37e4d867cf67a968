package sliceutil

// An Interner assigns the indexes 0, 1, 2, … to keys in order of first use.
// The zero value is empty and ready to use.
type Interner[K comparable] struct {
	keys       []K
	indexByKey map[K]int32
}

// Intern returns the index of key, and assigns the next index if key is new.
func (t *Interner[K]) Intern(key K) int32 {
	index, found := t.indexByKey[key]
	if !found {
		if t.indexByKey == nil {
			t.indexByKey = map[K]int32{}
		}
		index = int32(len(t.keys))
		t.keys = append(t.keys, key)
		t.indexByKey[key] = index
	}
	return index
}

// Lookup returns the index of key, and whether key has been interned.
func (t *Interner[K]) Lookup(key K) (index int32, found bool) {
	index, found = t.indexByKey[key]
	return index, found
}

// Keys returns the keys by index. The caller must not modify the slice.
func (t *Interner[K]) Keys() []K { return t.keys }

// Len returns the number of keys.
func (t *Interner[K]) Len() int { return len(t.keys) }
