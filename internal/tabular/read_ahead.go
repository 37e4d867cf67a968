package tabular

const (
	// A batch ends at maxBatchCells cells or maxBatchBytes bytes, whichever is reached first.
	maxBatchCells = 16 << 10
	maxBatchBytes = 256 << 10
	batchCount    = 4
)

// ReadAhead makes a goroutine read and split the remaining rows of a CSV file while the caller processes earlier ones.
// It has no effect on other formats. The content passed to [Open] is then read concurrently until [Rows.Close], and
// must not block indefinitely. [Rows.Next] calls beforeBatch every few thousand rows, and fails with its error.
func (r *Rows) ReadAhead(beforeBatch func() error) {
	if _, isCSV := r.source.(*csvSource); !isCSV {
		return
	}
	s := &readAheadSource{
		source: r.source, beforeBatch: beforeBatch, batch: &rowBatch{},
		filledBatches: make(chan *rowBatch, batchCount), freeBatches: make(chan *rowBatch, batchCount),
	}
	for range batchCount - 1 {
		s.freeBatches <- &rowBatch{}
	}
	go s.fillBatches()
	r.source = s
}

// readAheadSource yields the rows of source, which another goroutine reads.
type readAheadSource struct {
	source                     source
	beforeBatch                func() error
	filledBatches, freeBatches chan *rowBatch
	batch                      *rowBatch // The batch that is being consumed.
	nextRow                    int       // An index of batch.rows.
}

// rowBatch holds consecutive rows, and the error that follows them, if any.
type rowBatch struct {
	cells []string
	rows  []batchedRow
	err   error
}

// batchedRow is the range [start, end) of a batch's cells.
type batchedRow struct{ start, end, line int }

func (s *readAheadSource) fillBatches() {
	defer close(s.filledBatches)
	for batch := range s.freeBatches {
		batch.fill(s.source)
		err := batch.err
		s.filledBatches <- batch
		if err != nil {
			return
		}
	}
}

func (b *rowBatch) fill(rowSource source) {
	b.cells, b.rows = b.cells[:0], b.rows[:0]
	for byteCount := 0; len(b.cells) < maxBatchCells && byteCount < maxBatchBytes; {
		cells, line, err := rowSource.next()
		if err != nil {
			b.err = err
			return
		}
		b.rows = append(b.rows, batchedRow{len(b.cells), len(b.cells) + len(cells), line})
		b.cells = append(b.cells, cells...)
		for _, cell := range cells {
			byteCount += len(cell)
		}
	}
}

func (s *readAheadSource) next() (cells []string, line int, err error) {
	for s.nextRow == len(s.batch.rows) {
		if s.batch.err != nil {
			return nil, 0, s.batch.err
		}
		if err := s.beforeBatch(); err != nil {
			return nil, 0, err
		}
		s.freeBatches <- s.batch
		s.batch, s.nextRow = <-s.filledBatches, 0
	}
	row := s.batch.rows[s.nextRow]
	s.nextRow++
	return s.batch.cells[row.start:row.end:row.end], row.line, nil
}

// Close waits until the goroutine no longer reads the content.
func (s *readAheadSource) Close() error {
	close(s.freeBatches)
	for isOpen := true; isOpen; {
		_, isOpen = <-s.filledBatches
	}
	return s.source.Close()
}
