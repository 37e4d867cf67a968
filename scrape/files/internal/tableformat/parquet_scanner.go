package tableformat

import (
	"bytes"
	"slices"
	"time"

	"github.com/playmine/playmine/internal/columnar"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// maxWindowRows is the number of rows that a parquetScanner classifies at a time. Their results fit in the CPU's cache.
const maxWindowRows = 4096

// parquetScanner applies the artist filter to the columns of a row group. It emits one removedRun for adjacent rows
// that have a global track id and that the filter removes, and emits every other row whole.
type parquetScanner struct {
	layout *layout
	pass   *collect.Pass
	epoch  time.Time

	referenceField  field // The column that gives the track id.
	isOnlyReference bool
	isRunColumn     []bool // By column: whether it is one of runFields.

	fingerprintCache      valueCache[scrape.Fingerprint] // 0 if the row must be emitted whole.
	positionCache         valueCache[int]                // Negative if the row must be emitted whole.
	dateCaches            [len(dateFields)]valueCache[bool]
	artists, albumArtists creditCache

	group           *columnar.RowGroup
	hasDateEvidence [len(dateFields)]bool // An emitted row of the group shows the order of day and month.

	// The window is a range of rows that is within one page in each scanned column. The slices are by row of it.
	firstRow      int64
	indexes       [firstFeatureField][]int32 // The value indexes. nil for a field that is not scanned.
	fingerprints  []scrape.Fingerprint
	positions     []int
	isExcluded    []bool  // The track id or the position needs the row to be emitted whole.
	artistIndexes []int32 // Negative if the row must be emitted whole.
	startsRun     []bool  // A cell of runFields differs from that of the previous row.
	runArtists    scrape.ArtistSequence
}

// runFields have the same values in all rows of a removedRun.
var runFields = [...]field{
	playlistIDField, playlistNameField, userIDField, playlistLengthField, followersField, isLocalField,
}

var dateFields = [...]field{releaseDateField, addedAtField}

// canScanColumns reports whether a parquetScanner can decide which rows of a table the filter removes.
func canScanColumns(l *layout) bool {
	return len(l.duplicates)+len(l.extraArtistColumns) == 0 && l.rowTypeColumn < 0 &&
		l.hasAnyField(artistNameField) && l.hasAnyField(trackIDField, trackURIField)
}

func newParquetScanner(l *layout, pass *collect.Pass, epoch time.Time) *parquetScanner {
	s := &parquetScanner{
		layout: l, pass: pass, epoch: epoch, isRunColumn: make([]bool, len(l.header)),
		referenceField: trackIDField, isOnlyReference: !l.hasAnyField(trackURIField, urlField),
		artists:      newCreditCache(l, pass, artistNameField, artistIDsField, firstArtistIDField),
		albumArtists: newCreditCache(l, pass, albumArtistNameField, albumArtistIDsField),
		fingerprints: make([]scrape.Fingerprint, maxWindowRows), isExcluded: make([]bool, maxWindowRows),
		positions: slices.Repeat([]int{noPosition}, maxWindowRows), startsRun: make([]bool, maxWindowRows),
	}
	if !l.hasAnyField(trackIDField) {
		s.referenceField, s.isOnlyReference = trackURIField, !l.hasAnyField(urlField)
	}
	for column := range s.isRunColumn {
		isMapped := func(target field) bool { return l.columns[target] == column }
		s.isRunColumn[column] = slices.ContainsFunc(runFields[:], isMapped) || column == l.idSuffixColumn
	}
	return s
}

// getColumn returns nil if the table lacks target.
func (s *parquetScanner) getColumn(target field) *columnar.Column {
	if column := s.layout.columns[target]; column >= 0 {
		return s.group.Columns[column]
	}
	return nil
}

// scanGroup is a [columnar.Scanner].
func (s *parquetScanner) scanGroup(group *columnar.RowGroup) error {
	s.group, s.firstRow = group, 0
	fields := slices.Concat(runFields[:], s.artists.fields, s.albumArtists.fields)
	fields = append(fields, s.referenceField, positionField)
	for i, target := range dateFields {
		column := s.getColumn(target)
		s.hasDateEvidence[i] = column == nil || !column.IsString() // Any other type has no ambiguous dates.
		if !s.hasDateEvidence[i] {
			fields = append(fields, target)
		}
	}
	fields = slices.DeleteFunc(fields, func(target field) bool { return !s.layout.hasAnyField(target) })
	for s.firstRow < group.RowCount {
		rowCount := maxWindowRows
		for _, target := range fields {
			indexes, err := s.getColumn(target).ReadIndexes(s.firstRow)
			if err != nil {
				return err
			}
			s.indexes[target], rowCount = indexes, min(rowCount, len(indexes))
		}
		s.classifyRows(rowCount)
		if err := s.emitRows(rowCount); err != nil {
			return err
		}
		s.firstRow += int64(rowCount)
	}
	return nil
}

// classifyRows computes the results of the window's rows. It has a short loop for each column, so that the CPU
// overlaps the cache misses of several rows.
func (s *parquetScanner) classifyRows(rowCount int) {
	fingerprints, positions := s.fingerprints[:rowCount], s.positions[:rowCount]
	s.fingerprintCache.load(s.getColumn(s.referenceField), s.computeFingerprint)
	s.fingerprintCache.gather(fingerprints, s.indexes[s.referenceField])
	if column := s.getColumn(positionField); column != nil {
		s.positionCache.load(column, parsePositionValue)
		s.positionCache.gather(positions, s.indexes[positionField])
	}
	isExcluded := s.isExcluded[:rowCount]
	for i := range isExcluded {
		isExcluded[i] = fingerprints[i] == 0 || positions[i] < 0
	}
	artistIndexes := s.artists.filterRows(s, isExcluded)
	if artistIndexes == nil {
		artistIndexes = getNullIndexes() // No row is removed, so no element is modified.
	}
	for i, result := range s.albumArtists.filterRows(s, isExcluded) {
		if result == notRemoved && artistIndexes[i] >= 0 {
			artistIndexes[i] = notRemoved
		}
	}
	s.artistIndexes = artistIndexes[:rowCount]
	for i := range dateFields {
		if !s.hasDateEvidence[i] {
			s.hasDateEvidence[i] = s.findDateEvidence(&s.dateCaches[i], dateFields[i], s.artistIndexes)
		}
	}
	clear(s.startsRun)
	for _, target := range runFields {
		if column := s.getColumn(target); column != nil {
			column.MarkChanges(s.firstRow, s.startsRun[:rowCount])
		}
	}
}

// findDateEvidence reports whether a removed row has a date that shows the order of day and month. It marks the first
// such row to be emitted whole, since the dates of removed rows have no other use.
func (s *parquetScanner) findDateEvidence(cache *valueCache[bool], target field, artistIndexes []int32) bool {
	cache.load(s.getColumn(target), func(text []byte) bool {
		var order dateOrder
		order.observeCell(string(bytes.TrimSpace(text)), s.epoch)
		return order.hasDayFirst || order.hasMonthFirst
	})
	if len(cache.results) < len(artistIndexes) && !slices.Contains(cache.results, true) {
		return false
	}
	for i, index := range s.indexes[target][:len(artistIndexes)] {
		if cache.results[index+1] && artistIndexes[i] >= 0 {
			artistIndexes[i] = notRemoved
			return true
		}
	}
	return false
}

func (s *parquetScanner) emitRows(rowCount int) (err error) {
	for start := 0; start < rowCount && err == nil; {
		row := s.firstRow + int64(start)
		if s.artistIndexes[start] < 0 {
			start, err = start+1, s.group.EmitRow(row, nil, nil)
			continue
		}
		run := s.summarizeRun(start, rowCount)
		start += run.rowCount
		err = s.group.EmitRow(row, s.isRunColumn, run)
	}
	return err
}

// summarizeRun returns the longest run of the window that starts with the removed row at start.
func (s *parquetScanner) summarizeRun(start, rowCount int) *removedRun {
	fingerprints, positions, startsRun := s.fingerprints[:rowCount], s.positions[:rowCount], s.startsRun[:rowCount]
	sum, position, artists, end := scrape.Fingerprint(0), positions[start], s.runArtists[:0], start
	for _, artistIndex := range s.artistIndexes[start:rowCount] {
		next := positions[end]
		isInOrder := next > position && next != noPosition || next == noPosition && position == noPosition
		if end > start && (artistIndex < 0 || startsRun[end] || !isInOrder) {
			break
		}
		artists.Append(artistIndex)
		sum, position, end = sum+fingerprints[end], next, end+1
	}
	s.runArtists = artists
	return &removedRun{
		rowCount: end - start, artists: slices.Clone(artists), firstFingerprint: fingerprints[start], fingerprint: sum,
		firstPosition: positions[start], lastPosition: position,
	}
}

func (s *parquetScanner) computeFingerprint(reference []byte) scrape.Fingerprint {
	id := reference
	if s.isOnlyReference {
		id = bytes.TrimPrefix(id, []byte("spotify:track:"))
	}
	isTrusted := s.referenceField == trackIDField || s.isOnlyReference // No other column takes precedence.
	if !isTrusted || !scrape.IsSpotifyID(string(id)) {
		id = []byte(scrape.ParseID("track", string(reference)))
		if !s.isOnlyReference || !scrape.IsGlobalID(string(id)) {
			return 0
		}
	}
	if s.pass.ExtraTrackIDs[string(id)] {
		return 0
	}
	return scrape.FingerprintGlobalID(id)
}

func parsePositionValue(text []byte) int {
	if len(text) == 0 {
		return noPosition
	}
	position, ok := tabular.ParseCount(string(text))
	if !ok {
		return -1
	}
	return position
}
