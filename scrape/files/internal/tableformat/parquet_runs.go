package tableformat

import (
	"cmp"
	"strings"

	"github.com/playmine/playmine/internal/columnar"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// removedRun summarizes adjacent songs of one playlist that the artist filter removes. Their stated positions either
// increase or are all noPosition, so the playlist can restart only at the first of them.
type removedRun struct {
	rowCount                      int
	artists                       scrape.ArtistSequence
	firstFingerprint, fingerprint scrape.Fingerprint // The latter is the sum over all rows.
	firstPosition, lastPosition   int
}

// selectRowReader returns the function that reads each row. For a Parquet table it installs a parquetScanner.
func (r *playlistReader) selectRowReader() func() error {
	l, rows, pass := r.tracks.layout, r.tracks.rows, r.file.Pass
	table := rows.Parquet()
	if table == nil || pass.Artists == nil || !canScanColumns(l) {
		return r.readRow
	}
	table.NewScanner = func() columnar.Scanner { return newParquetScanner(l, pass, rows.Epoch).scanGroup }
	return func() error {
		if run, isRun := table.Annotation().(*removedRun); isRun {
			return r.readRun(table, run)
		}
		return r.readRow()
	}
}

// readRun has the effect of readRow on each row of run. The current row has only the cells of runFields.
func (r *playlistReader) readRun(table *columnar.TableReader, run *removedRun) error {
	current, err := r.findPlaylist(true)
	if err != nil {
		return err
	}
	current = r.followRestarts(current, run.firstFingerprint, run.firstPosition)
	r.file.HasRemovedTracks, r.tracks.hasGlobalIDs = true, true
	r.hasPositionZero = r.hasPositionZero || run.firstPosition == 0
	playlist, isLocal := current.playlist, strings.EqualFold(r.tracks.getCell(isLocalField), "true")
	if playlist.RemovedArtists == nil {
		playlist.RemovedArtists = run.artists
	} else {
		playlist.RemovedArtists = append(playlist.RemovedArtists, run.artists...)
	}
	if err := r.countSong(current, run.fingerprint, isLocal); err != nil || run.rowCount == 1 {
		return err
	}
	current.restart.detectRestart(1, 0, run.lastPosition) // It only records the position.

	// The remaining rows are counted up to the first one that exceeds a limit, which the error then names.
	count := min(run.rowCount-1, cmp.Or(current.statedLength, collect.MaxEntries)+1-playlist.Length)
	table.AdvanceLocation(count)
	playlist.Length += count
	r.file.Summary.Entries += count
	if isLocal {
		r.file.Summary.Local += count
	}
	return cmp.Or(r.file.CheckEntryCount(playlist.Length), r.checkStatedLength(current))
}
