// Package render converts analysis results to tables and sentences.
package render

import (
	"cmp"
	"slices"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
)

// Section is a part of a report.
type Section struct {
	Tables        []*reports.Table
	SummaryTables []*reports.Table // Short tables for the terminal.
	Findings      []string
	Warnings      []string
	Omissions     []string
	Playlists     []reports.Playlist
}

// Concat returns the concatenation of sections, field by field.
func Concat(sections ...Section) (all Section) {
	for _, section := range sections {
		all.Tables = append(all.Tables, section.Tables...)
		all.SummaryTables = append(all.SummaryTables, section.SummaryTables...)
		all.Findings = append(all.Findings, section.Findings...)
		all.Warnings = append(all.Warnings, section.Warnings...)
		all.Omissions = append(all.Omissions, section.Omissions...)
		all.Playlists = append(all.Playlists, section.Playlists...)
	}
	return all
}

// BuildReport returns the report on the songs of matrix. notice can be empty.
func BuildReport(matrix *analysis.Matrix, notice string, content Section) *reports.Report {
	return &reports.Report{
		Title:    cmp.Or(matrix.Songs.Catalog().Artist, "All artists"),
		Subtitle: formatSubtitle(matrix),
		Notice:   notice, Findings: content.Findings, Warnings: content.Warnings, Omissions: content.Omissions,
		Tables: content.Tables, Playlists: content.Playlists,
	}
}

// formatSubtitle names each of the playlist counts that the report uses as a denominator.
func formatSubtitle(matrix *analysis.Matrix) string {
	subtitle := textformat.FormatCount(matrix.Songs.Len(), "song") + " in " +
		textformat.FormatCount(matrix.ColumnCount(), "playlist")
	if matrix.ColumnCount() < matrix.ArtistPlaylistCount && !matrix.Songs.HasAllArtists() {
		return subtitle + textformat.Sprintf(" with %d or more of them; %d have the artist, of %d read",
			matrix.Filter.MinSongs, matrix.ArtistPlaylistCount, matrix.Corpus.PlaylistsRead)
	}
	if matrix.ColumnCount() == matrix.Corpus.PlaylistsRead {
		return subtitle
	}
	return subtitle + textformat.Sprintf(", of %d read", matrix.Corpus.PlaylistsRead)
}

// SongGenres holds the predicted genre of each analyzed song, by row.
type SongGenres struct {
	Genres      []string  // Empty for a song without lyrics.
	Confidences []float64 // NaN for a song without lyrics.
}

// renderer renders one analysis result.
type renderer struct {
	result       *analysis.Result
	matrix       *analysis.Matrix
	songs        *analysis.SongIndex
	dictionaries *songDictionaries
}

// BuildAnalysisSection renders result. genres can be nil.
func BuildAnalysisSection(result *analysis.Result, genres *SongGenres) Section {
	r := &renderer{result: result, matrix: result.Matrix, songs: result.Matrix.Songs}
	r.dictionaries = newSongDictionaries(r.songs)
	return Concat(
		r.renderInventory(genres), r.renderRankings(), r.renderClusters(), r.renderContext(), r.renderNeighbors(),
		r.renderCorrelations(), r.renderPaths())
}

func (r *renderer) isArticleMethod() bool { return r.result.Options.Method == analysis.ArticleMethod }

// addArticleSentences adds sentences about table, a result of the article's method: to section if that method leads,
// and otherwise to table, so that they are shown beside it.
func (r *renderer) addArticleSentences(section *Section, table *reports.Table, findings, warnings []string) {
	if r.isArticleMethod() {
		section.Findings = append(section.Findings, findings...)
		section.Warnings = append(section.Warnings, warnings...)
	} else {
		table.Findings, table.Warnings = findings, warnings
	}
}

// addArticleOmission is addArticleSentences for an omission.
func (r *renderer) addArticleOmission(section *Section, table *reports.Table, omission string) {
	if r.isArticleMethod() {
		section.Omissions = append(section.Omissions, omission)
	} else {
		table.Warnings = append(table.Warnings, omission)
	}
}

// columns is a run of adjacent columns.
type columns = []reports.Column

func newTable(name, description string, rowCount int, columnRuns ...columns) *reports.Table {
	return &reports.Table{Name: name, Description: description, Rows: rowCount, Columns: slices.Concat(columnRuns...)}
}

func newRankColumn() reports.Column {
	return reports.Integer("rank", "The rank, from 1.", func(i int) int { return i + 1 })
}

// newOptionalIntegerColumn returns an integer column in which NaN is an empty cell.
func newOptionalIntegerColumn(name, description string, getValue func(i int) float64) reports.Column {
	column := reports.Real(name, description, getValue)
	column.Kind = reports.IntegerKind
	return column
}

// nestedIndex identifies an element of a slice of slices.
type nestedIndex struct{ outer, inner int32 }

// flattenIndexes returns the index of every element of outerCount slices with the given lengths, in order.
func flattenIndexes(outerCount int, getLength func(outer int) int) []nestedIndex {
	total := 0
	for outer := range outerCount {
		total += getLength(outer)
	}
	indexes := make([]nestedIndex, 0, total)
	for outer := range outerCount {
		for inner := range getLength(outer) {
			indexes = append(indexes, nestedIndex{int32(outer), int32(inner)})
		}
	}
	return indexes
}
