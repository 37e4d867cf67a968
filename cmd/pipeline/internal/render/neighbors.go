package render

import (
	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
)

func (r *renderer) renderNeighbors() Section {
	section := Section{Tables: []*reports.Table{r.buildNeighborTable()}}
	if pair := r.result.ClosestPair; pair != nil {
		other, denominator := int(pair.Neighbor.Row), ""
		if r.matrix.ColumnCount() < r.matrix.ArtistPlaylistCount {
			denominator = textformat.Sprintf(" with %d or more songs%s",
				r.matrix.Filter.MinSongs, formatByArtist(r.songs.Catalog().Artist))
		}
		section.Findings = []string{textformat.Sprintf(
			"%s and %s are the closest pair: they share %d playlists, of their %d and %d%s.",
			r.formatRow(pair.Row), r.formatRow(other), pair.Neighbor.Shared,
			r.matrix.KeptPlaylistCount(pair.Row), r.matrix.KeptPlaylistCount(other), denominator)}
	}
	return section
}

func (r *renderer) buildNeighborTable() *reports.Table {
	neighbors := r.result.Neighbors
	indexes := flattenIndexes(len(neighbors), func(row int) int { return len(neighbors[row]) })
	getNeighbor := func(i int) embed.Neighbor { return neighbors[indexes[i].outer][indexes[i].inner] }
	song := r.dictionaries.selectRows(func(i int) int { return int(indexes[i].outer) })
	neighbor := r.dictionaries.selectRows(func(i int) int { return int(getNeighbor(i).Row) })
	return newTable("neighbors", "Each song's most similar songs.", len(indexes),
		song.buildTitle(),
		columns{reports.Integer("rank", "The neighbor's rank, from 1 for the most similar.",
			func(i int) int { return int(indexes[i].inner) + 1 })},
		neighbor.buildNamed("neighbor", "The neighbor's title."),
		columns{newSimilarityColumn(getNeighbor), newSharedColumn(getNeighbor)},
		song.buildKeys("song"), neighbor.buildKeys("neighbor"))
}

func newSimilarityColumn(getNeighbor func(i int) embed.Neighbor) reports.Column {
	return reports.Real("similarity",
		"The cosine similarity, up to 1. The cooccurrence method shrinks it for rare songs.",
		func(i int) float64 { return getNeighbor(i).Similarity })
}

func newSharedColumn(getNeighbor func(i int) embed.Neighbor) reports.Column {
	return reports.Integer("shared_playlists", "The kept playlists that contain both songs.",
		func(i int) int { return int(getNeighbor(i).Shared) })
}

// BuildSimilarTable lists the results of the similar command.
func BuildSimilarTable(songs *analysis.SongIndex, neighbors []embed.Neighbor) *reports.Table {
	return buildSearchTable(songs, neighbors, newSharedColumn(func(i int) embed.Neighbor { return neighbors[i] }))
}

// BuildAnalogyTable lists the results of the analogy command.
func BuildAnalogyTable(songs *analysis.SongIndex, neighbors []embed.Neighbor) *reports.Table {
	return buildSearchTable(songs, neighbors)
}

func buildSearchTable(
	songs *analysis.SongIndex, neighbors []embed.Neighbor, extraColumns ...reports.Column,
) *reports.Table {
	song := newSongDictionaries(songs).selectRows(func(i int) int { return int(neighbors[i].Row) })
	return newTable("answer", "", len(neighbors), columns{newRankColumn()}, song.buildTitle(),
		columns{newSimilarityColumn(func(i int) embed.Neighbor { return neighbors[i] })}, extraColumns,
		columns{song.buildAlbum()}, song.buildKeys("song"))
}
