package columnar

import (
	"hash/crc32"
	"hash/maphash"

	"github.com/playmine/playmine/internal/hashindex"
)

// dictionaryBuilder interns values into the plain encoding of a dictionary page. It holds no pointer per value, and
// allocates nothing once it has reached its size.
type dictionaryBuilder struct {
	data  []byte
	index hashindex.Table
}

var hashSeed = maphash.MakeSeed()

// stagedValue is a value that waits to be interned.
type stagedValue struct {
	key        hashindex.Key
	index      int // Of the value in the caller's slice.
	start, end int // Delimit its plain encoding.
}

func newStagedValue(index int, encoded []byte, start int) stagedValue {
	value := encoded[start:]
	key := hashindex.Key{Hash: maphash.Bytes(hashSeed, value), Checksum: crc32.Checksum(value, castagnoliTable)}
	return stagedValue{key, index, start, len(encoded)}
}

var castagnoliTable = crc32.MakeTable(crc32.Castagnoli)

// internValues stores the dictionary index of each of values, whose encodings are in encoded, in indexes.
func (d *dictionaryBuilder) internValues(indexes []int32, values []stagedValue, encoded []byte) {
	d.index.Prefetch(len(values), func(i int) uint64 { return values[i].key.Hash })
	for _, value := range values {
		index, isNew := d.index.Intern(value.key)
		if isNew {
			d.data = append(d.data, encoded[value.start:value.end]...)
		}
		indexes[value.index] = index
	}
}

func (d *dictionaryBuilder) reset() {
	d.index.Reset()
	d.data = d.data[:0]
}
