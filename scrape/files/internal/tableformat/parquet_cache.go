package tableformat

import (
	"slices"

	"github.com/playmine/playmine/internal/columnar"
)

// valueCache holds a result for null and for each value in the current value table of one column.
type valueCache[T any] struct {
	tableVersion int
	results      []T // By value index + 1.
}

// load computes the results if the table has changed.
func (c *valueCache[T]) load(column *columnar.Column, compute func(text []byte) T) {
	if column.TableVersion() == c.tableVersion {
		return
	}
	c.tableVersion, c.results = column.TableVersion(), slices.Grow(c.results[:0], column.ValueCount()+1)
	for index := columnar.Null; index < column.ValueCount(); index++ {
		c.results = append(c.results, compute(column.Text(int32(index))))
	}
}

// gather fills dst with the results of the first value indexes.
func (c *valueCache[T]) gather(dst []T, indexes []int32) {
	results := c.results
	for i, index := range indexes[:len(dst)] {
		dst[i] = results[index+1]
	}
}
