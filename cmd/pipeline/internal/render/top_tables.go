package render

import (
	"cmp"
	"math"
	"regexp"
	"slices"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape/merge"
)

// maxCellRunes bounds the text cells of the terminal's tables, so that a row fits a line.
const maxCellRunes = 36

// guestCredit matches a suffix such as " (feat. Future)".
var guestCredit = regexp.MustCompile(`(?i) [(\[](feat\.?|ft\.) [^)\]]*[)\]]`)

func removeGuestCredits(text string) string { return guestCredit.ReplaceAllString(text, "") }

func truncateCell(text string) string {
	runes := []rune(text)
	if len(runes) <= maxCellRunes {
		return text
	}
	return string(runes[:maxCellRunes-1]) + "…"
}

func newNumberingColumn() reports.Column {
	return reports.Integer("", "", func(i int) int { return i + 1 })
}

// buildTopSongTables returns the terminal's table of the leading and the popularity ranking. A ranking whose values
// are all equal is omitted.
func (r *renderer) buildTopSongTables() []*reports.Table {
	var rows []int
	var leadingColumns columns
	if r.isArticleMethod() {
		rows, leadingColumns = r.buildTopMagnitudeColumns()
	} else if r.result.Distinctiveness != nil {
		rows, leadingColumns = r.buildTopDistinctiveColumns()
	}
	if len(rows) == 0 {
		if r.getPopularCount(0) == r.getPopularCount(len(r.result.PopularityRanking)-1) {
			return nil
		}
		leadingColumns = nil
	}
	rowCount := min(analysis.TopSongCount, len(r.result.PopularityRanking))
	leadingColumns = sliceutil.Map(leadingColumns,
		func(c reports.Column) reports.Column { return padColumn(c, len(rows)) })
	return []*reports.Table{
		newTable("top", "Top songs", rowCount, columns{newNumberingColumn()}, leadingColumns, columns{
			reports.Text("most popular", "", func(i int) string { return r.formatTitleCell(r.getPopularSong(i)) }),
			newPlaylistCountColumn(r.getPopularCount),
		}),
	}
}

// padColumn returns column with empty cells from index rowCount on.
func padColumn(column reports.Column, rowCount int) reports.Column {
	if column.Text != nil {
		return column.WithText(func(i int) string {
			if i >= rowCount {
				return ""
			}
			return column.Text(i)
		})
	}
	padded := column
	padded.Number = func(i int) float64 {
		if i >= rowCount {
			return math.NaN()
		}
		return column.Number(i)
	}
	return padded
}

func (r *renderer) formatTitleCell(song *merge.Song) string {
	if r.songs.HasAllArtists() && song.Artist() != "" {
		return truncateCell(song.Artist() + " - " + removeGuestCredits(song.Title))
	}
	return truncateCell(removeGuestCredits(song.Title))
}

func (r *renderer) buildTopMagnitudeColumns() ([]int, columns) {
	magnitudes := r.result.Magnitudes
	rows := sliceutil.Filter(sliceutil.Take(magnitudes.Ranking, analysis.TopSongCount),
		func(row int) bool { return magnitudes.Values[row] > 0 })
	return rows, columns{
		reports.Text("most distinctive", "", func(i int) string {
			if !r.matrix.IsCommon(rows[i]) { // The tag explains why the song ranks below a lower magnitude.
				return r.formatTitleCell(r.songs.Song(rows[i])) + " (rare)"
			}
			return r.formatTitleCell(r.songs.Song(rows[i]))
		}),
		newMagnitudeColumn(func(i int) float64 { return magnitudes.Values[rows[i]] }),
	}
}

func (r *renderer) buildTopDistinctiveColumns() ([]int, columns) {
	const maxNames = 2
	rows := r.result.Distinctiveness.ListLeaders(analysis.TopSongCount)
	usages := sliceutil.Map(rows, func(row int) string {
		usage := r.result.Context.Songs[row]
		return cmp.Or(joinAssociations(sortYearsLast(usage.Terms), maxNames),
			formatWithArtists(usage.Artists, maxNames))
	})
	songColumn := reports.Text("most distinctive", "",
		func(i int) string { return r.formatTitleCell(r.songs.Song(rows[i])) })
	if !slices.ContainsFunc(usages, func(usage string) bool { return usage != "" }) {
		return rows, columns{songColumn}
	}
	return rows, columns{
		songColumn,
		reports.Text("its playlists", "", func(i int) string { return truncateCell(usages[i]) }),
	}
}

func (r *renderer) buildTopClusterTable(e *analysis.Experiment) *reports.Table {
	header := "best-known songs · use"
	if r.isArticleMethod() {
		header = "central songs · main album"
	}
	return newTable("clusters", "Clusters", min(len(e.Clusters), analysis.MaxAutoK), columns{
		newNumberingColumn(),
		reports.Integer("songs", "", func(i int) int { return len(e.Clusters[i].Points) }),
		reports.Text(header, "", func(i int) string {
			name := removeGuestCredits(FormatClusterName(r.songs, &e.Clusters[i]))
			if e.LacksEvidence(i) && !e.LacksEvidence(0) {
				return name + " (low evidence)"
			}
			return name
		}),
	})
}
