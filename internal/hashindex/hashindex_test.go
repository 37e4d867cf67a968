package hashindex

import (
	"math/rand/v2"
	"testing"
)

func TestTableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table
	for range 2 { // The second pass follows a Reset.
		expectedIndexes := map[Key]int32{}
		for step := range 20_000 {
			// The hashes include 0, and collide in their low bits.
			key := Key{Hash: random.Uint64N(2000) << 4, Checksum: random.Uint32N(2)}
			if step%1000 == 999 {
				table.Prefetch(300, func(int) uint64 { return key.Hash })
			}
			expected, isKnown := expectedIndexes[key]
			if !isKnown {
				expected = int32(len(expectedIndexes))
				expectedIndexes[key] = expected
			}
			if index, isNew := table.Intern(key); index != expected || isNew == isKnown {
				t.Fatalf("Intern(%v) = %d, %t, expected %d, %t", key, index, isNew, expected, !isKnown)
			}
		}
		if table.Len() != len(expectedIndexes) {
			t.Errorf("Len() = %d, expected %d", table.Len(), len(expectedIndexes))
		}
		table.Reset()
	}
}
