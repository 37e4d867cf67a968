package reports

import (
	"cmp"
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
)

// pageLimits bounds the rows that the page embeds.
type pageLimits struct {
	songs       int // Songs that have their rows in the tables truncated BySong.
	rowsBySong  int // Rows of one such table.
	leadingRows int // Rows of any other table.
}

var defaultPageLimits = pageLimits{songs: 3000, rowsBySong: 30_000, leadingRows: 3000}

func (l pageLimits) halve() pageLimits {
	return pageLimits{l.songs / 2, l.rowsBySong / 2, l.leadingRows / 2}
}

// pageSelection is the part of a report that the page embeds.
type pageSelection struct {
	rows map[*Table][]int
	// detailedSongs lists the songs that have their rows in the tables truncated BySong. The song table also keeps
	// every other song that a selected row refers to, so that each song on the page can be opened.
	detailedSongs []int
}

func selectPageRows(report *Report, rankedSongs []int, limits pageLimits) pageSelection {
	tables := report.listTables(HTML)
	selection := pageSelection{
		rows:          map[*Table][]int{},
		detailedSongs: selectDetailedSongs(tables, rankedSongs, limits),
	}
	isReferenced := make([]bool, len(rankedSongs))
	for _, song := range selection.detailedSongs {
		isReferenced[song] = true
	}
	for _, table := range tables {
		if table.Popularity == nil {
			selection.rows[table] = selectTableRows(table, selection.detailedSongs, limits)
			markReferencedSongs(isReferenced, table, selection.rows[table])
		}
	}
	if songs := report.findSongTable(); songs != nil {
		selection.rows[songs] = sliceutil.FindIndexes(songs.Rows, func(song int) bool { return isReferenced[song] })
	}
	return selection
}

// selectDetailedSongs returns limits.songs songs: those of the featured rows, then the most popular ones. Tables with
// fewer featured rows come first, so that a long table does not displace a top ten.
func selectDetailedSongs(tables []*Table, rankedSongs []int, limits pageLimits) []int {
	tables = slices.SortedStableFunc(slices.Values(tables), func(a, b *Table) int {
		return cmp.Compare(len(a.Truncation.FeaturedRows), len(b.Truncation.FeaturedRows))
	})
	var songs []int
	isSelected := make([]bool, len(rankedSongs))
	addSong := func(song int) {
		if song >= 0 && song < len(isSelected) && !isSelected[song] && len(songs) < limits.songs {
			isSelected[song] = true
			songs = append(songs, song)
		}
	}
	for _, table := range tables {
		for _, row := range table.Truncation.FeaturedRows {
			addSong(table.SongRow(row))
		}
	}
	for _, song := range rankedSongs {
		addSong(song)
	}
	return songs
}

func selectTableRows(table *Table, detailedSongs []int, limits pageLimits) []int {
	truncation := table.Truncation
	switch {
	case table.Rows <= limits.leadingRows:
		return sliceutil.MakeRange(table.Rows)
	case truncation.SelectPageRows != nil:
		return truncation.SelectPageRows()
	case !truncation.BySong && truncation.FeaturedRows == nil || table.SongRow == nil || detailedSongs == nil:
		return sliceutil.MakeRange(limits.leadingRows)
	}
	maxRowsPerSong := truncation.MaxRowsPerSong
	if table.Rows <= limits.rowsBySong {
		maxRowsPerSong = 0
	}
	rows := selectRowsOfSongs(table, detailedSongs, limits.rowsBySong, maxRowsPerSong)
	rows = append(rows, truncation.FeaturedRows...)
	slices.Sort(rows)
	return slices.Compact(rows)
}

func markReferencedSongs(isReferenced []bool, table *Table, rows []int) {
	for _, column := range listPageColumns(table) {
		if !column.IsSongRow {
			continue
		}
		for _, row := range rows {
			if song := column.Number(row); song >= 0 && song < float64(len(isReferenced)) {
				isReferenced[int(song)] = true
			}
		}
	}
}
