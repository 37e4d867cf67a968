package tableformat

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/tabular"
)

// layout maps the fields to the columns of one table.
type layout struct {
	header     []string
	keys       []string // The normalized header.
	columns    []int    // By field; -1 if the table lacks the field.
	duplicates [][2]int // The pairs of columns with the same header for one field.

	extraArtistColumns []int // "Artist Name 2" and so on, in YouTube Music's library.
	rowTypeColumn      int   // TuneMyMusic's "Type", or -1.
	idSuffixColumn     int   // The playlist_id_suffix of playmine's export, or -1.
	isExportify        bool
}

func newLayout(header, overrides []string) *layout {
	l := &layout{header: header, rowTypeColumn: -1, idSuffixColumn: slices.Index(header, "playlist_id_suffix")}
	for _, cell := range header {
		l.keys = append(l.keys, tabular.NormalizeHeader(cell))
	}
	l.columns, l.duplicates = columnMapper().Map(header, overrides)
	if column := l.columns[artistNameField]; column >= 0 {
		exportifyNames := append([]string{"Artist Name(s)"}, exportifyHeaders[artistNameField]...)
		l.isExportify = tabular.FindColumn(exportifyNames, header[column]) >= 0
	}
	l.assignFeatureSynonyms()
	l.assignColumn(artistNameField, artistSynonyms...)
	if !l.hasAnyField(artistNameField) {
		l.columns[artistNameField] = l.findUnusedColumn(isArtistHeader)
	}
	// A bare "id" or "name" is whichever field the other columns lack. Without audio features, which come with
	// Spotify's ids, "id" may be only a row number.
	if l.hasFeatures() && !l.hasAnyField(trackURIField) {
		l.assignColumn(trackIDField, "id")
	}
	if !l.hasAnyField(playlistIDField) || l.hasAnyField(playlistNameField, artistNameField) {
		l.assignColumn(trackNameField, "name")
	}
	if l.hasAnyField(playlistIDField) || l.hasAnyField(trackNameField) && l.hasAnyField(artistNameField) {
		l.assignColumn(playlistNameField, "name")
	}
	l.assignExporterColumns()
	return l
}

func (l *layout) assignFeatureSynonyms() {
	previous := slices.Clone(l.columns)
	featureCount := 0
	for i, synonyms := range featureSynonyms {
		l.assignColumn(firstFeatureField+field(i), synonyms...)
		if l.hasAnyField(firstFeatureField + field(i)) {
			featureCount++
		}
	}
	if featureCount < minSynonymFeatures {
		l.columns = previous
		// The headers of tempo are unambiguous.
		l.assignColumn(fieldCount-1, featureSynonyms[len(featureSynonyms)-1]...)
	}
}

// assignExporterColumns assigns the headers that have a known meaning only in one program's export.
func (l *layout) assignExporterColumns() {
	if isAppleMusicHeader(l.header) {
		l.assignColumn(releaseDateField, "Year")
	}
	if isAppleMusicHeader(l.header) || l.hasFeatures() && l.hasHeaders("Album Date") { // The latter is Chosic's.
		l.assignColumn(durationField, "Time")
	}
	if l.hasHeaders("Track name", "Artist name", "Album", "Playlist name", "Type") {
		l.rowTypeColumn = tabular.FindColumn(l.header, "Type")
	}
	for number := 2; l.hasHeaders("Artist Name 1", fmt.Sprint("Artist Name ", number)); number++ {
		l.extraArtistColumns = append(
			l.extraArtistColumns,
			tabular.FindColumn(l.header, fmt.Sprint("Artist Name ", number)),
		)
	}
}

// isAppleMusicHeader reports whether header is that of the text export of Apple Music or iTunes.
func isAppleMusicHeader(header []string) bool {
	return len(header) > 4 && slices.Equal(header[:4], []string{"Name", "Artist", "Composer", "Album"})
}

// isArtistHeader reports whether a normalized header is "artist" with only such qualifiers as "main" or "names".
func isArtistHeader(key string) bool {
	return strings.Contains(key, "artist") && artistQualifiers().Replace(key) == ""
}

var artistQualifiers = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	const words = "artist name track song main primary lead first all list credit band of or 1 s"
	for word := range strings.FieldsSeq(words) {
		pairs = append(pairs, word, "")
	}
	return strings.NewReplacer(pairs...)
})

// assignColumn maps f, unless it is already mapped, to the first of headers that is an unused column.
func (l *layout) assignColumn(f field, headers ...string) {
	for _, header := range headers {
		if l.hasAnyField(f) {
			return
		}
		expectedKey := tabular.NormalizeHeader(header)
		l.columns[f] = l.findUnusedColumn(func(key string) bool { return key == expectedKey })
	}
}

// findUnusedColumn returns the first unused column whose normalized header matches, or -1.
func (l *layout) findUnusedColumn(matches func(key string) bool) int {
	for column, key := range l.keys {
		if matches(key) && !l.isUsed(column) {
			return column
		}
	}
	return -1
}

func (l *layout) isUsed(column int) bool {
	return slices.Contains(l.columns, column) || slices.Contains(l.extraArtistColumns, column) ||
		column == l.rowTypeColumn || column == l.idSuffixColumn
}

// listUsedColumns returns the indexes of the columns that are read, with -1 for each that the table lacks.
func (l *layout) listUsedColumns() []int {
	columns := slices.Concat(l.columns, l.extraArtistColumns, []int{l.rowTypeColumn, l.idSuffixColumn})
	for _, pair := range l.duplicates {
		columns = append(columns, pair[1])
	}
	return columns
}

// isExport reports whether playmine wrote the table, so that its names are exact: an album "NA" is no missing value.
func (l *layout) isExport() bool { return l.idSuffixColumn >= 0 }

// listUnusedHeaders returns the non-empty headers of the columns that are not read.
func (l *layout) listUnusedHeaders() (headers []string) {
	for column, cell := range l.header {
		isDuplicate := slices.ContainsFunc(l.duplicates, func(pair [2]int) bool { return pair[1] == column })
		if cell != "" && !l.isUsed(column) && !isDuplicate {
			headers = append(headers, cell)
		}
	}
	return headers
}

// describeMissingOverrides returns a message for each field in [start, end) that has an override but no column.
func (l *layout) describeMissingOverrides(overrides []string, start, end field) (messages []string) {
	for f := start; f < end; f++ {
		if overrides[f] != "" && !l.hasAnyField(f) {
			messages = append(messages,
				fmt.Sprintf("no column has the header %q, which is mapped to %s", overrides[f], ListFieldNames()[f]))
		}
	}
	return messages
}

// hasAnyField reports whether the table has any of fields.
func (l *layout) hasAnyField(fields ...field) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return l.columns[f] >= 0 })
}

// hasHeaders reports whether the table has all of headers.
func (l *layout) hasHeaders(headers ...string) bool {
	return !slices.ContainsFunc(headers, func(header string) bool {
		return !slices.Contains(l.keys, tabular.NormalizeHeader(header))
	})
}

func (l *layout) hasFeatures() bool { return slices.Max(l.columns[firstFeatureField:]) >= 0 }

func (l *layout) hasTitleAndArtist() bool {
	return l.hasAnyField(trackNameField) && l.hasAnyField(artistNameField)
}

func (l *layout) identifiesTracks() bool {
	return l.hasAnyField(trackIDField, trackURIField) || l.hasTitleAndArtist()
}

func (l *layout) identifiesPlaylists() bool { return l.hasAnyField(playlistIDField, playlistNameField) }
