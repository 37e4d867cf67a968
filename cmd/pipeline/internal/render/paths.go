package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/reports"
)

// renderPaths renders the paths and the map.
func (r *renderer) renderPaths() (section Section) {
	if r.result.Paths == nil {
		return section
	}
	var paths [][]int
	for _, path := range r.result.Paths {
		if path.Err != nil {
			reason := strings.Replace(ExplainAnalysisError(path.Err).Error(), "\n  ", " ", 1)
			section.Omissions = append(section.Omissions, fmt.Sprintf("The path from %q to %q: %s",
				path.Queries[0], path.Queries[len(path.Queries)-1], strings.ReplaceAll(reason, "\n  ", "; ")))
			continue
		}
		paths = append(paths, path.Rows)
		title := fmt.Sprintf("From %s to %s", r.songs.Song(path.Rows[0]).Title,
			r.songs.Song(path.Rows[len(path.Rows)-1]).Title)
		section.Playlists = append(section.Playlists,
			r.buildPlaylist(fmt.Sprintf("path-%d", len(paths)), title, path.Rows))
	}
	section.Tables = []*reports.Table{r.buildPathsTable(paths)}
	if r.result.Map != nil {
		section.Tables = append(section.Tables, r.buildMapTable())
	}
	return section
}

func (r *renderer) buildPathsTable(paths [][]int) *reports.Table {
	indexes := flattenIndexes(len(paths), func(i int) int { return len(paths[i]) })
	getPath := func(i int) []int { return paths[indexes[i].outer] }
	start := r.dictionaries.selectRows(func(i int) int { return getPath(i)[0] })
	end := r.dictionaries.selectRows(func(i int) int { return getPath(i)[len(getPath(i))-1] })
	return newTable("paths", "Paths from one song to another, each song similar to the previous one.", len(indexes),
		start.buildNamed("from", "The path's first song."), end.buildNamed("to", "The path's last song."),
		buildStepColumns(r.songs, func(i int) int { return int(indexes[i].inner) },
			func(i int) int { return getPath(i)[indexes[i].inner] }))
}

// BuildPathTable lists the result of the path command.
func BuildPathTable(songs *analysis.SongIndex, rows []int) *reports.Table {
	return newTable("path", "", len(rows),
		buildStepColumns(songs, func(i int) int { return i }, func(i int) int { return rows[i] }))
}

func buildStepColumns(songs *analysis.SongIndex, getStep, getRow func(i int) int) columns {
	song := newSongDictionaries(songs).selectRows(getRow)
	step := reports.Integer("step", "The position on the path, from 1.", func(i int) int { return getStep(i) + 1 })
	return slices.Concat(columns{step}, song.buildTitleAndAlbum(), song.buildKeys("song"))
}

func (r *renderer) buildMapTable() *reports.Table {
	songMap := r.result.Map
	song := r.dictionaries.selectRows(func(i int) int { return songMap.Rows[i] })
	return newTable(
		"map",
		"The most listed songs in two dimensions, by t-SNE. Only proximity is meaningful.",
		len(songMap.Rows),
		song.buildTitleAndAlbum(),
		columns{
			reports.Real("x", "The horizontal coordinate.", func(i int) float64 { return songMap.Points.At(i, 0) }),
			reports.Real("y", "The vertical coordinate.", func(i int) float64 { return songMap.Points.At(i, 1) }),
		},
		song.buildKeys("song"),
	)
}
