package sliceutil

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestArgsortDescendingOrdersTiesByIndexAndNaNLast(t *testing.T) {
	actual := ArgsortDescending([]float64{1, math.NaN(), 3, 1, -2})
	if expected := []int{2, 0, 3, 4, 1}; !slices.Equal(actual, expected) {
		t.Errorf("order = %v, expected %v", actual, expected)
	}
}

func TestInternerAssignsIndexesInOrderOfFirstUse(t *testing.T) {
	var interner Interner[string]
	var indexes []int32
	for _, key := range []string{"b", "a", "b", "c"} {
		indexes = append(indexes, interner.Intern(key))
	}
	if !slices.Equal(indexes, []int32{0, 1, 0, 2}) || !slices.Equal(interner.Keys(), []string{"b", "a", "c"}) {
		t.Errorf("indexes = %v, keys = %v", indexes, interner.Keys())
	}
	if _, found := interner.Lookup("d"); found || interner.Len() != 3 {
		t.Errorf("Lookup of a new key: found = %v, Len = %d, expected false and 3", found, interner.Len())
	}
}

func TestBitsetKeepsMembersAcrossWordBoundaries(t *testing.T) {
	set := NewBitset(129)
	for _, i := range []int32{0, 63, 64, 65, 128} {
		set.Add(i)
	}
	set.Remove(65)
	actual := FindIndexes(129, func(i int) bool { return set.Contains(int32(i)) })
	if expected := []int{0, 63, 64, 128}; !slices.Equal(actual, expected) {
		t.Errorf("members = %v, expected %v", actual, expected)
	}
}

func TestAllocateFromSlabReturnsDisjointSlices(t *testing.T) {
	var slab []int
	first, second := AllocateFromSlab(&slab, 2, 8), AllocateFromSlab(&slab, 2, 8)
	first = append(first, 7)
	if second[0] != 0 || len(first) != 3 || len(slab) != 4 {
		t.Errorf("first = %v, second = %v, slab has %d items", first, second, len(slab))
	}
}

func TestRadixSortMatchesAStableComparisonSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	special := []float64{0, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), 1, -1}
	values := Generate(3*minRadixSortLength, func(i int) float64 {
		if i%3 == 0 {
			return special[random.IntN(len(special))]
		}
		return random.NormFloat64()
	})
	expected := MakeRange(len(values))
	slices.SortStableFunc(expected, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	if actual := ArgsortDescending(values); !slices.Equal(actual, expected) {
		t.Errorf("order = %v, expected %v", actual, expected)
	}
}
