package tableformat

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// FeatureTable is the content of a file of audio features, albums or release dates.
type FeatureTable struct {
	Tracks        []scrape.Track // The distinct rows.
	UnusedColumns []string
	Warnings      []error // Input errors for the values that were ignored.
}

// ReadFeatures reads a CSV file or a workbook, of which it uses the sheets without audio features only if no sheet has
// any. It uses filter only to detect an artist column with an unknown header.
func ReadFeatures(open tabular.Opener, name string, pass *collect.Pass, filter scrape.Filter) (FeatureTable, error) {
	overrides := listOverrides(pass.Columns)
	isSupported := func(l *layout) bool {
		return l.hasAnyField(trackIDField, trackURIField, isrcField, trackNameField) &&
			(l.hasFeatures() || l.hasAnyField(albumNameField, releaseDateField))
	}
	var table FeatureTable
	hasFeatures := false
	err := readTables(open, pass.Encoding, overrides, isSupported, func(reader *trackReader) error {
		switch {
		case hasFeatures && !reader.layout.hasFeatures():
			return nil
		case !hasFeatures && reader.layout.hasFeatures():
			table, hasFeatures = FeatureTable{}, true
		}
		if err := readFeatureRows(reader, filter); err != nil {
			return err
		}
		table.Warnings = append(table.Warnings, reader.finish()...)
		for _, message := range reader.layout.describeMissingOverrides(overrides, firstFeatureField, fieldCount) {
			table.Warnings = append(table.Warnings, errkind.NewInputError("%s: %s", name, message))
		}
		for _, track := range reader.tracks {
			table.Tracks = append(table.Tracks, *track)
		}
		table.UnusedColumns = append(table.UnusedColumns, reader.layout.listUnusedHeaders()...)
		return nil
	})
	if _, ok := errors.AsType[*tabular.HeaderError](err); ok {
		err = errkind.NewInputError("%w: %w", err, &collect.UnsupportedError{
			Reason: "a feature table has track_id, isrc or track_name, and any of " +
				strings.Join(scrape.FeatureNames[:], ", "),
			Cause: ErrColumnMapping,
		})
	}
	return table, err
}

// readFeatureRows builds a track for each distinct row. A table of playlists repeats its tracks.
func readFeatureRows(reader *trackReader, filter scrape.Filter) error {
	detector := newArtistColumnDetector(reader.layout, filter)
	reader.rows.SelectColumns(reader.layout.listUsedColumns(), detector.columns)
	seenHashes := map[uint64]bool{}
	err := reader.forEachRow(func() error {
		var key scrape.Track
		skipReason := reader.parseTrackKey(&key)
		hash := reader.hashTrackCells()
		for _, column := range detector.columns {
			hash = collect.ExtendHash(hash, reader.cells[column])
		}
		isJoinedByISRC := skipReason == scrape.SkippedNull && reader.getValue(isrcField) != ""
		if seenHashes[hash] || skipReason != "" && !isJoinedByISRC {
			return nil
		}
		seenHashes[hash] = true
		detector.addRow(reader.cells)
		_, err := reader.buildTrack(&key)
		return err
	})
	detector.assignArtists(reader.layout, reader.tracks)
	return err
}

// artistColumnDetector finds the artist column by its values in a table that has titles, but no known artist header
// and no ids. Without it, a song would be joined by its title to another artist's row.
type artistColumnDetector struct {
	filter      scrape.Filter
	columns     []int      // The candidates.
	cells       [][]string // By candidate, then by track.
	matchCounts []int      // By candidate: the number of cells that pass filter.
}

// nonArtistHeader matches the normalized headers of other columns that may contain an artist's name.
var nonArtistHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("album|record|release|list|lyric|writ|compos|produc|label|feat|guest|note|comment|" +
		"descri|title|url|file|path|genre|tag")
})

// likelyArtistHeader matches the normalized headers that are taken for the artist if no cell names the requested one.
var likelyArtistHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^(main|primary|lead|first|original|music|song|track)?" +
		"(artiste?|performer|singer|band|act|musician|vocalist|creator|author|(sung)?by)s?(names?)?$")
})

func newArtistColumnDetector(l *layout, filter scrape.Filter) *artistColumnDetector {
	detector := &artistColumnDetector{filter: filter}
	if filter == nil || l.hasAnyField(artistNameField, trackIDField, trackURIField, isrcField) {
		return detector
	}
	for column, key := range l.keys {
		if !l.isUsed(column) && !nonArtistHeader().MatchString(key) {
			detector.columns = append(detector.columns, column)
		}
	}
	detector.cells, detector.matchCounts = make([][]string, len(detector.columns)), make([]int, len(detector.columns))
	return detector
}

func (d *artistColumnDetector) addRow(cells []string) {
	const maxCreditBytes = 200
	for i, column := range d.columns {
		cell := cells[column]
		if len(cell) > maxCreditBytes {
			cell = ""
		}
		d.cells[i] = append(d.cells[i], strings.Clone(cell))
		if cell != "" && d.filter(cell) {
			d.matchCounts[i]++
		}
	}
}

// assignArtists sets the artists of tracks from the candidate with the most matches or, if none has one, from the
// first with a likely header.
func (d *artistColumnDetector) assignArtists(l *layout, tracks []*scrape.Track) {
	best := slices.IndexFunc(d.columns, func(column int) bool {
		return likelyArtistHeader().MatchString(l.keys[column])
	})
	if len(d.columns) > 0 && slices.Max(d.matchCounts) > 0 {
		best = slices.Index(d.matchCounts, slices.Max(d.matchCounts))
	}
	if best < 0 {
		return
	}
	l.columns[artistNameField] = d.columns[best]
	for i, track := range tracks {
		track.Artists = tabular.SplitCredits(nil, d.cells[best][i], "")
	}
}
