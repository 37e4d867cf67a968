package files

import "io"

const (
	readAheadBlockBytes = 512 << 10
	readAheadBlockCount = 4
)

// readAheadReader reads and decompresses in its own goroutine while the caller parses.
type readAheadReader struct {
	filledBlocks, freeBlocks chan []byte
	err                      error // Set before filledBlocks is closed.
	block, unread            []byte
}

func newReadAheadReader(content io.Reader) *readAheadReader {
	r := &readAheadReader{
		filledBlocks: make(chan []byte, readAheadBlockCount), freeBlocks: make(chan []byte, readAheadBlockCount),
		err: io.EOF,
	}
	for range readAheadBlockCount {
		r.freeBlocks <- make([]byte, readAheadBlockBytes)
	}
	go func() {
		defer close(r.filledBlocks)
		for block := range r.freeBlocks {
			size, err := content.Read(block[:readAheadBlockBytes])
			r.filledBlocks <- block[:size]
			if err != nil {
				r.err = err
				return
			}
		}
	}()
	return r
}

func (r *readAheadReader) Read(buffer []byte) (int, error) {
	for len(r.unread) == 0 {
		if r.block != nil {
			r.freeBlocks <- r.block
		}
		var isOpen bool
		r.block, isOpen = <-r.filledBlocks
		if !isOpen {
			return 0, r.err
		}
		r.unread = r.block
	}
	size := copy(buffer, r.unread)
	r.unread = r.unread[size:]
	return size, nil
}

// stop waits until the goroutine no longer uses the underlying reader.
func (r *readAheadReader) stop() {
	close(r.freeBlocks)
	for isOpen := true; isOpen; {
		_, isOpen = <-r.filledBlocks
	}
}
