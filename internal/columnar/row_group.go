package columnar

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// Limits on how far a row group is scanned ahead of its reader.
const (
	batchBytes      = 128 << 10
	maxQueuedBytes  = 16 << 20
	annotationBytes = 256 // The assumed size of an annotation.
)

// Scanner selects the rows of a row group that [TableReader.ReadRow] returns, by calling [RowGroup.EmitRow] in
// ascending row order. Several scanners run concurrently, and each is called for one row group at a time.
type Scanner func(group *RowGroup) error

// scanAllRows is the default [Scanner].
func scanAllRows(group *RowGroup) error {
	for row := range group.RowCount {
		if err := group.EmitRow(row, nil, nil); err != nil {
			return err
		}
	}
	return nil
}

// RowGroup is a range of a part's rows that can be decoded independently. It is reused for later row groups.
type RowGroup struct {
	Columns  []*Column // By index of the table's header. nil for an unselected column.
	RowCount int64

	ctx     context.Context
	scan    Scanner
	scratch []byte
	batch   *batch // The rows that have been emitted and not sent.

	batches chan *batch         // Closed after the last batch, or after an error.
	budget  *semaphore.Weighted // The weight of each of batches has been acquired.
	err     error               // Valid once batches is closed.
}

// batch holds emitted rows.
type batch struct {
	rows     []emittedRow
	text     []byte
	cellEnds []uint32 // For each row and column, the end of the cell within the row's text.
}

type emittedRow struct {
	index      int64 // In the row group.
	textStart  int
	annotation any
}

var batchPool = sync.Pool{New: func() any { return new(batch) }}

func (b *batch) getWeight() int64 {
	return int64(min(len(b.text)+4*len(b.cellEnds)+annotationBytes*len(b.rows), maxQueuedBytes))
}

func (b *batch) release() {
	clear(b.rows)
	b.rows, b.text, b.cellEnds = b.rows[:0], b.text[:0], b.cellEnds[:0]
	batchPool.Put(b)
}

// EmitRow passes row to the reader, with annotation. Only the columns that are set in isIncluded, or all if that is
// nil, advance to the row. The cells of the others are empty.
func (g *RowGroup) EmitRow(row int64, isIncluded []bool, annotation any) error {
	b, start := g.batch, len(g.batch.text)
	for i, column := range g.Columns {
		if column != nil && (isIncluded == nil || isIncluded[i]) {
			text, err := column.readText(row)
			if err != nil {
				return err
			}
			b.text = append(b.text, text...)
		}
		b.cellEnds = append(b.cellEnds, uint32(len(b.text)-start))
	}
	b.rows = append(b.rows, emittedRow{row, start, annotation})
	if b.getWeight() < batchBytes {
		return nil
	}
	return g.sendBatch()
}

func (g *RowGroup) sendBatch() error {
	if err := g.budget.Acquire(g.ctx, g.batch.getWeight()); err != nil {
		return err
	}
	g.batches <- g.batch // The budget keeps it from blocking.
	g.batch = batchPool.Get().(*batch)
	return nil
}

// startScan calls openColumns and the scanner in a new goroutine. The columns belong to file.
func (g *RowGroup) startScan(ctx context.Context, file *File, openColumns func() error) {
	g.ctx, g.batch, g.err = ctx, batchPool.Get().(*batch), nil
	g.batches, g.budget = make(chan *batch, maxQueuedBytes/batchBytes+1), semaphore.NewWeighted(maxQueuedBytes)
	go func() {
		defer close(g.batches)
		defer func() { _ = g.sendBatch() }() // It fails only if the reader is closed.
		defer file.recoverPanic(&g.err)
		g.err = openColumns()
		if g.err == nil {
			g.err = g.scan(g)
		}
	}()
}

// receiveBatch returns the next batch or, after the last one, nil and the error of the scan.
func (g *RowGroup) receiveBatch() (*batch, error) {
	next, isOpen := <-g.batches
	if !isOpen {
		return nil, g.err
	}
	g.budget.Release(next.getWeight())
	return next, nil
}
