// Package export writes a corpus as one long table, with a row for each playlist entry, in Parquet or CSV. Reading the
// table with package files yields the same playlists and tracks.
package export

import (
	"context"
	"io"
	"strconv"

	"github.com/playmine/playmine/scrape"
)

// uniqueID is the id of a playlist in the table.
type uniqueID struct {
	text   string // The playlist's own id, followed by suffix.
	suffix string // Empty unless the playlist's own id is empty or belongs to an earlier playlist.
}

// encoder writes rows in one file format.
type encoder interface {
	encodeBatch(b *batch) error
	finish() error
}

// Writer writes the table. It holds the playlist ids and at most one Parquet row group in memory.
type Writer struct {
	PlaylistCount int // The number of playlists written so far.
	RowCount      int // The number of entries written so far.

	encoder encoder
	batch   batch
	usedIDs map[string]bool
}

// NewParquetWriter returns a writer of a Parquet file with snappy compression.
func NewParquetWriter(output io.Writer) *Writer {
	return &Writer{encoder: newParquetEncoder(output), usedIDs: map[string]bool{}}
}

// NewCSVWriter returns a writer of RFC 4180 CSV in UTF-8, with LF line endings and no byte order mark.
func NewCSVWriter(output io.Writer) *Writer {
	return &Writer{encoder: newCSVEncoder(output), usedIDs: map[string]bool{}}
}

// Write appends the entries of corpus to the table. It can be called for each part of a large corpus.
func (w *Writer) Write(ctx context.Context, corpus *scrape.Corpus) error {
	w.batch.setTracks(corpus.Tracks)
	for i := range corpus.Playlists {
		playlist := &corpus.Playlists[i]
		w.PlaylistCount++
		w.batch.appendPlaylist(playlist, w.assignUniqueID(playlist.ID))
		if len(w.batch.rows) == 0 || len(w.batch.rows) < batchRowCount && i < len(corpus.Playlists)-1 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := w.encoder.encodeBatch(&w.batch); err != nil {
			return err
		}
		w.RowCount += len(w.batch.rows)
		w.batch.clearRows()
	}
	return nil
}

// Close completes the table. It does not close the underlying writer.
func (w *Writer) Close() error { return w.encoder.finish() }

// assignUniqueID extends ownID to a non-empty id that no earlier playlist of the table has.
func (w *Writer) assignUniqueID(ownID string) *uniqueID {
	id := &uniqueID{text: ownID}
	for id.text == "" || w.usedIDs[id.text] {
		id.suffix += "#" + strconv.Itoa(w.PlaylistCount)
		id.text = ownID + id.suffix
	}
	w.usedIDs[id.text] = true
	return id
}
