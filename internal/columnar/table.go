package columnar

import (
	"context"
	"io"
	"runtime"
	"slices"

	"github.com/playmine/playmine/internal/errkind"
)

// maxConcurrentScans limits the row groups that are decoded at a time, each of which holds its dictionaries in memory.
const maxConcurrentScans = 4

// TableReader reads parts row by row, and decodes several row groups concurrently. All parts with the same set of
// column names form one table.
type TableReader struct {
	Header []string // The column names of the current table, followed by its Hive partition keys.
	// OnProgress, unless it is nil, is called from time to time with the fraction of all parts that has been read.
	// An error from it ends the reading.
	OnProgress func(fraction float64) error
	// NewScanner, unless it is nil, makes the scanners of the current table. It must be set before the first ReadRow.
	NewScanner func() Scanner

	parts     partIterator
	partCount int
	// Indexes of Header. If requiredColumns is nil, every column is required.
	requiredColumns, optionalColumns []int

	next       scanTask   // The next row group to scan, without its group. Its part is nil between parts.
	tasks      []scanTask // In row order. The first one is being read.
	startErr   error      // Why no further task can start.
	idleGroups []*RowGroup
	ctx        context.Context //nolint:containedctx // It ends the scans when the reader is closed.
	cancel     context.CancelFunc

	batch      *batch
	batchIndex int // Of the next row.
	cells      []string
	partName   string
	rowNumber  int64
	annotation any
}

// scanTask is the scan of one row group.
type scanTask struct {
	part       *openPart
	groupIndex int
	firstRow   int64 // In the part.
	group      *RowGroup
}

func (t *scanTask) isLastOfPart() bool { return t.groupIndex == t.part.file.getRowGroupCount()-1 }

// NewTableReader returns a reader that is positioned before the first table of parts. The caller must close it.
func NewTableReader(parts []Part) *TableReader {
	return &TableReader{parts: partIterator{deferredParts: parts}, partCount: len(parts)}
}

// NextTable advances to the next table, and reports whether there is one.
func (r *TableReader) NextTable() (found bool, err error) {
	r.stopScans()
	for len(r.parts.unreadParts) > 0 { // The parts of the current table that were not read are skipped.
		part, err := r.parts.openNextPart()
		if err != nil {
			return false, err
		}
		if part != nil {
			part.close()
		}
	}
	if len(r.parts.deferredParts) == 0 {
		return false, nil
	}
	r.parts = partIterator{unreadParts: r.parts.deferredParts, openedCount: r.parts.openedCount}
	r.next.part, err = r.parts.openNextPart()
	r.Header, r.requiredColumns, r.NewScanner, r.startErr = r.parts.header, nil, nil, nil
	r.cells = make([]string, len(r.Header))
	r.ctx, r.cancel = context.WithCancel(context.Background())
	return true, err
}

// ListNestedColumns returns the names of the current table's lists, maps and structs. It must follow a NextTable that
// found a table, and precede the first ReadRow.
func (r *TableReader) ListNestedColumns() []string {
	var names []string
	for _, column := range r.next.part.file.file.Root().Columns() {
		if !isFlatColumn(column) {
			names = append(names, column.Name())
		}
	}
	return names
}

// SelectColumns limits the decoding to the given indexes of Header. The cells of the other columns, and of the optional
// ones that are nested, are empty. It must precede the first ReadRow of a table.
func (r *TableReader) SelectColumns(required, optional []int) {
	r.requiredColumns, r.optionalColumns = required, optional
}

// ReadRow returns the cells of the next row that the scanner emits, or [io.EOF]. The next call reuses the slice.
func (r *TableReader) ReadRow() ([]string, error) {
	for r.batch == nil || r.batchIndex == len(r.batch.rows) {
		if err := r.receiveBatch(); err != nil {
			return nil, err
		}
	}
	row, cellEnds := r.batch.rows[r.batchIndex], r.batch.cellEnds[r.batchIndex*len(r.cells):][:len(r.cells)]
	text, start := string(r.batch.text[row.textStart:][:cellEnds[len(cellEnds)-1]]), uint32(0)
	for i, end := range cellEnds {
		r.cells[i], start = text[start:end], end
	}
	r.batchIndex, r.rowNumber, r.annotation = r.batchIndex+1, r.tasks[0].firstRow+row.index+1, row.annotation
	return r.cells, nil
}

// Annotation returns what the scanner has emitted with the latest row.
func (r *TableReader) Annotation() any { return r.annotation }

// Location returns the name of the latest row's part, and the row's number in it, which starts at 1.
func (r *TableReader) Location() (partName string, rowNumber int64) { return r.partName, r.rowNumber }

// AdvanceLocation adds rowCount to the row number of Location, for an annotation that describes several rows.
func (r *TableReader) AdvanceLocation(rowCount int) { r.rowNumber += int64(rowCount) }

// Close ends the scans and closes the open parts.
func (r *TableReader) Close() error {
	r.stopScans()
	return nil
}

func (r *TableReader) stopScans() {
	if r.cancel != nil {
		r.cancel()
	}
	for len(r.tasks) > 0 {
		for unread := range r.tasks[0].group.batches {
			unread.release()
		}
		r.finishTask()
	}
	if r.next.part != nil {
		r.next.part.close()
	}
	r.next, r.idleGroups, r.batch = scanTask{}, nil, nil
}

// finishTask removes the first task, whose scan has ended.
func (r *TableReader) finishTask() {
	task := r.tasks[0]
	if task.isLastOfPart() {
		task.part.close()
	}
	r.tasks, r.idleGroups = slices.Delete(r.tasks, 0, 1), append(r.idleGroups, task.group)
}

// receiveBatch replaces r.batch with the next batch or, at the end of a row group, with nil.
func (r *TableReader) receiveBatch() (err error) {
	if r.batch != nil {
		r.batch.release()
	}
	r.batch, r.batchIndex = nil, 0
	for r.startErr == nil && r.canStartTask() {
		r.startErr = r.startTask()
	}
	if len(r.tasks) == 0 {
		return r.startErr
	}
	task := r.tasks[0]
	r.partName = task.part.file.name
	r.batch, err = task.group.receiveBatch()
	if r.batch == nil && err == nil {
		r.finishTask()
	}
	if r.batch == nil || len(r.batch.rows) == 0 || r.OnProgress == nil {
		return err
	}
	fractionOfPart := float64(task.firstRow+r.batch.rows[0].index) / float64(task.part.file.RowCount())
	return r.OnProgress((float64(task.part.number) + fractionOfPart) / float64(r.partCount))
}

// canStartTask reports whether a core is free, and at most one part would be held in memory.
func (r *TableReader) canStartTask() bool {
	return len(r.tasks) == 0 || len(r.tasks) < min(runtime.GOMAXPROCS(0), maxConcurrentScans) &&
		(r.next.part != nil || !r.tasks[len(r.tasks)-1].part.isBuffered)
}

// startTask starts the scan of the next row group. It returns [io.EOF] if the table has none.
func (r *TableReader) startTask() (err error) {
	for r.next.part == nil || r.next.part.file.RowCount() == 0 {
		if r.next.part != nil {
			r.next.part.close()
		}
		r.next.part, err = r.parts.openNextPart()
		if err != nil {
			return err
		}
		if r.next.part == nil {
			return io.EOF
		}
	}
	task := r.next
	task.group = r.takeIdleGroup()
	task.group.RowCount = task.part.file.file.Metadata().RowGroups[task.groupIndex].NumRows
	task.group.startScan(r.ctx, task.part.file, func() error { return r.openColumns(task) })
	r.tasks = append(r.tasks, task)
	r.next = scanTask{part: task.part, groupIndex: task.groupIndex + 1, firstRow: task.firstRow + task.group.RowCount}
	if task.isLastOfPart() {
		r.next = scanTask{}
	}
	return nil
}

func (r *TableReader) takeIdleGroup() *RowGroup {
	if count := len(r.idleGroups); count > 0 {
		group := r.idleGroups[count-1]
		r.idleGroups = r.idleGroups[:count-1]
		return group
	}
	group := &RowGroup{Columns: make([]*Column, len(r.Header)), scan: scanAllRows}
	for i := range group.Columns {
		if r.isRequired(i) || slices.Contains(r.optionalColumns, i) {
			group.Columns[i] = new(Column)
		}
	}
	if r.NewScanner != nil {
		group.scan = r.NewScanner()
	}
	return group
}

func (r *TableReader) isRequired(column int) bool {
	return r.requiredColumns == nil || slices.Contains(r.requiredColumns, column)
}

// openColumns points the selected columns of task.group at its row group. It does not modify r.
func (r *TableReader) openColumns(task scanTask) error {
	part, group := task.part, task.group
	nodes := part.file.file.Root().Columns()
	for i, column := range group.Columns {
		if column == nil {
			continue
		}
		name, index := r.Header[i], i
		if part.header[i] != name {
			index = slices.Index(part.header, name)
		}
		switch {
		case index >= len(nodes):
			column.openConstant(part.file, name, part.partitions[index-len(nodes)], group.RowCount)
		case isFlatColumn(nodes[index]):
			if err := column.openChunk(part.file, nodes[index], task.groupIndex, &group.scratch); err != nil {
				return err
			}
		case r.isRequired(i):
			return errkind.NewInputError(
				"%s: column %q is nested (a list, map or struct), expected one value per row: "+
					"unnest it, or join its values with semicolons", part.file.name, name)
		default:
			column.openConstant(part.file, name, "", group.RowCount)
		}
	}
	return nil
}
