package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/merge"
)

// BuildInputFileTable returns one row for each summary. If withUnusedColumns is set, the notes list them.
func BuildInputFileTable(summaries []files.Summary, withUnusedColumns bool) *reports.Table {
	return &reports.Table{Name: "files", Rows: len(summaries), Columns: []reports.Column{
		reports.Text("file", "", func(i int) string { return summaries[i].File }),
		reports.Text("format", "", func(i int) string { return summaries[i].Format }),
		reports.Integer("playlists", "", func(i int) int { return summaries[i].Playlists }),
		reports.Integer("entries", "", func(i int) int { return summaries[i].Entries }),
		reports.Integer("skipped", "", func(i int) (total int) {
			for _, count := range summaries[i].Skipped {
				total += count
			}
			return total
		}),
		reports.Integer("local_files", "", func(i int) int { return summaries[i].Local }),
		reports.Text("notes", "", func(i int) string {
			if cause := summaries[i].SkipCause; cause != nil {
				return "skipped: " + cause.Error()
			}
			notes := append(formatSkipCounts(summaries[i].Skipped), summaries[i].Notes...)
			if withUnusedColumns && len(summaries[i].UnusedColumns) > 0 {
				notes = append(notes, "unused columns: "+strings.Join(summaries[i].UnusedColumns, ", "))
			}
			return strings.Join(notes, "; ")
		}),
	}}
}

func formatSkipCounts(countsByReason map[string]int) (texts []string) {
	for _, reason := range slices.Sorted(maps.Keys(countsByReason)) {
		texts = append(texts, fmt.Sprintf("%s (%d)", reason, countsByReason[reason]))
	}
	return texts
}

// DescribeInput returns a sentence for each distinct set of unused columns, and then the totals of corpus.
func DescribeInput(corpus *scrape.Corpus, summaries []files.Summary) (sentences []string) {
	var columnLists []string
	filesByColumnList := map[string][]string{}
	for _, summary := range summaries {
		if columnList := strings.Join(summary.UnusedColumns, ", "); columnList != "" {
			if filesByColumnList[columnList] == nil {
				columnLists = append(columnLists, columnList)
			}
			filesByColumnList[columnList] = append(filesByColumnList[columnList], summary.File)
		}
	}
	for _, columnList := range columnLists {
		location := filesByColumnList[columnList][0]
		if otherCount := len(filesByColumnList[columnList]) - 1; otherCount > 0 {
			location += fmt.Sprintf(" and %d more", otherCount)
		}
		sentences = append(sentences, fmt.Sprintf("Unused columns in %s: %s.", location, columnList))
	}
	totals := fmt.Sprintf("Distinct playlists: %d.", corpus.PlaylistsRead)
	if len(corpus.Skipped) > 0 {
		totals += " Left out: " + strings.Join(formatSkipCounts(corpus.Skipped), ", ") + "."
	}
	return append(sentences, totals)
}

// BuildInputArtistTable returns one row for each of artists.
func BuildInputArtistTable(artists []merge.ArtistCount) *reports.Table {
	return &reports.Table{Name: "artists", Rows: len(artists), Columns: []reports.Column{
		reports.Text("artist", "", func(i int) string { return artists[i].Name }),
		reports.Integer("usable_playlists", "", func(i int) int { return artists[i].Playlists }),
		reports.Integer("songs", "", func(i int) int { return artists[i].Songs }),
	}}
}
