package tableformat

import (
	"slices"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/columnar"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// The results of the filter for a row other than the index of its first artist.
const (
	notRemoved = -1 // The filter accepts a credit, or a cell needs the row to be read whole.
	noCredit   = -2
	// firstPending stands for the result of creditCache.misses[0], and each lower value for that of the next miss.
	firstPending = -3
)

// maxCreditFields is the length of the longest creditCache.fields.
const maxCreditFields = 3

// creditCache holds the artist filter's result for each value of a Parquet column of artist names.
type creditCache struct {
	fields []field // The names, followed by the columns of their ids.

	columns       [maxCreditFields]*columnar.Column // nil for a field that the table lacks.
	tableVersions [maxCreditFields]int
	generation    uint32        // Incremented when tableVersions changes.
	entries       []creditEntry // By value index of the names + 1.

	results []int32 // By row of the window.
	misses  []creditMiss
	hashes  []uint64 // Parallel to misses.

	trimsChannelSuffix bool
	parser             creditParser
	file               *collect.File    // Used only for FilterTrack.
	playlist           collect.Playlist // Receives the artist index from FilterTrack.
}

type creditEntry struct {
	generation            uint32
	idIndex, firstIDIndex int32 // The value indexes that result was computed with.
	result                int32
}

// creditMiss is a credit of the window that has no valid creditEntry.
type creditMiss struct {
	indexes  [maxCreditFields]int32
	name, id []byte // Valid if isPlain is set.
	isPlain  bool
	result   int32
}

// getNullIndexes returns the value indexes of a column that the table lacks. They are never modified.
var getNullIndexes = sync.OnceValue(func() []int32 { return slices.Repeat([]int32{columnar.Null}, maxWindowRows) })

func newCreditCache(l *layout, pass *collect.Pass, fields ...field) creditCache {
	return creditCache{
		fields: fields, trimsChannelSuffix: fields[0] == artistNameField && !l.isExport(),
		parser: creditParser{keepsOwnIDs: l.isExport()}, file: collect.NewFile("", false, pass),
		results: make([]int32, maxWindowRows),
	}
}

// filterRows returns the filter's result for each row of the scanner's window, or notRemoved where isExcluded is set.
// It returns nil if the table has no such credits. The next call reuses the slice.
func (c *creditCache) filterRows(s *parquetScanner, isExcluded []bool) []int32 {
	if !c.loadColumns(s) {
		return nil
	}
	indexesByField := [maxCreditFields][]int32{nil, getNullIndexes(), getNullIndexes()}
	for i, column := range c.columns {
		if column != nil {
			indexesByField[i] = s.indexes[c.fields[i]]
		}
	}
	results, entries := c.results[:len(isExcluded)], c.entries
	names, ids, firstIDs := indexesByField[0], indexesByField[1], indexesByField[2]
	c.misses = c.misses[:0]
	for row := range results {
		entry, id, firstID := &entries[names[row]+1], ids[row], firstIDs[row]
		if isExcluded[row] {
			results[row] = notRemoved
			continue
		}
		if entry.generation != c.generation || entry.idIndex != id || entry.firstIDIndex != firstID {
			*entry = creditEntry{c.generation, id, firstID, firstPending - int32(len(c.misses))}
			c.misses = append(c.misses, creditMiss{indexes: [...]int32{names[row], id, firstID}})
		}
		results[row] = entry.result
	}
	if len(c.misses) == 0 {
		return results
	}
	c.evaluateMisses()
	for row, result := range results {
		if result <= firstPending {
			results[row] = c.misses[firstPending-result].result
		}
	}
	return results
}

// loadColumns invalidates the entries if a value table has changed. It reports whether the window has any name.
func (c *creditCache) loadColumns(s *parquetScanner) bool {
	for i, target := range c.fields {
		c.columns[i] = s.getColumn(target)
		if c.columns[i] != nil && c.columns[i].TableVersion() != c.tableVersions[i] {
			c.tableVersions[i], c.generation = c.columns[i].TableVersion(), c.generation+1
		}
	}
	if c.columns[0] == nil || c.columns[0].IsPageNull() {
		return false
	}
	if count := c.columns[0].ValueCount() + 1; count > len(c.entries) {
		c.entries = slices.Grow(c.entries, count-len(c.entries))[:count]
	}
	return true
}

// evaluateMisses sets the result of each miss and of its entry. It looks up the plain credits together, so that the
// CPU cache misses overlap.
func (c *creditCache) evaluateMisses() {
	filter := c.file.Pass.Artists
	hasOnlyStrings := c.columns[0].IsString() && (c.columns[1] == nil || c.columns[1].IsString())
	c.hashes = c.hashes[:0]
	for i := range c.misses {
		miss := &c.misses[i]
		if hasOnlyStrings && miss.indexes[2] == columnar.Null {
			miss.name, miss.id = c.getText(0, miss.indexes[0]), c.getText(1, miss.indexes[1])
			miss.isPlain = isPlainCredit(miss.name, miss.id)
		}
		c.hashes = append(c.hashes, collect.HashCredit(miss.name, miss.id))
	}
	filter.Prefetch(c.hashes)
	for i := range c.misses {
		miss := &c.misses[i]
		if !miss.isPlain {
			miss.result = c.evaluateCredit(miss.indexes)
		} else if artistIndex, isRejected := filter.RejectHashed(c.hashes[i], miss.name, miss.id); isRejected {
			miss.result = artistIndex
		} else {
			miss.result = notRemoved
		}
		if entry := &c.entries[miss.indexes[0]+1]; entry.result == firstPending-int32(i) {
			entry.result = miss.result
		}
	}
}

func (c *creditCache) getText(fieldIndex int, valueIndex int32) []byte {
	if valueIndex == columnar.Null {
		return nil
	}
	return c.columns[fieldIndex].Text(valueIndex)
}

// evaluateCredit parses the cells with the given value indexes, and applies the artist filter to them.
func (c *creditCache) evaluateCredit(indexes [maxCreditFields]int32) int32 {
	var cells [maxCreditFields]string
	for i, index := range indexes {
		text := c.getText(i, index)
		if len(text) > 0 && c.columns[i].CheckText(text) != nil {
			return notRemoved
		}
		if cell := strings.TrimSpace(string(text)); !tabular.IsMissing(cell) {
			cells[i] = cell
		}
	}
	if c.trimsChannelSuffix {
		cells[0] = strings.TrimSuffix(cells[0], topicChannelSuffix)
	}
	var track scrape.Track
	track.Artists, track.ArtistIDs = c.parser.parse(cells[0], cells[1], cells[2])
	c.playlist.RemovedArtists = c.playlist.RemovedArtists[:0]
	if c.file.FilterTrack(&c.playlist, &track) {
		return notRemoved
	}
	for artistIndex := range c.playlist.RemovedArtists.All() {
		return artistIndex
	}
	return noCredit
}

// isPlainCredit reports whether the cells need no parsing: one name of ASCII letters, digits and inner spaces, and at
// most a Spotify id. It does not allocate.
func isPlainCredit(name, id []byte) bool {
	for i, char := range name {
		isLetter := 'a' <= char|0x20 && char|0x20 <= 'z'
		if !isLetter && (char < '0' || char > '9') && (char != ' ' || i == 0 || i == len(name)-1) {
			return false
		}
	}
	return !tabular.IsMissing(string(name)) && (len(id) == 0 || scrape.IsSpotifyID(string(id)))
}
