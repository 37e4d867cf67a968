package columnar

import (
	"io"
	"slices"
)

// openPart is a part whose metadata has been read.
type openPart struct {
	file       *File
	closer     io.Closer
	isBuffered bool     // The whole file is held in memory.
	header     []string // The column names, followed by the Hive partition keys.
	partitions []string // The values of the last columns of header.
	number     int      // How many parts were opened before it, not counting those that were deferred.
}

// partIterator groups parts into tables. All parts with the same set of column names form one table.
type partIterator struct {
	header        []string // Of the current table. nil before its first part is open.
	unreadParts   []Part
	deferredParts []Part // The parts of later tables.
	openedCount   int
}

// openNextPart returns the next part of the current table, or nil. The caller must close it.
func (it *partIterator) openNextPart() (*openPart, error) {
	for len(it.unreadParts) > 0 {
		part := it.unreadParts[0]
		it.unreadParts = it.unreadParts[1:]
		opened, err := part.openFile()
		if err != nil {
			return nil, err
		}
		opened.header, opened.number = opened.file.ColumnNames(), it.openedCount
		_, keys, values := splitPartitions(part.Name)
		for i, key := range keys {
			if !slices.Contains(opened.header, key) {
				opened.header, opened.partitions = append(opened.header, key), append(opened.partitions, values[i])
			}
		}
		if it.header == nil {
			it.header = opened.header
		}
		if slices.Equal(slices.Sorted(slices.Values(it.header)), slices.Sorted(slices.Values(opened.header))) {
			it.openedCount++
			return opened, nil
		}
		it.deferredParts = append(it.deferredParts, part)
		opened.close()
	}
	return nil, nil
}

func (p *openPart) close() { _ = p.closer.Close() } // The file was only read.
