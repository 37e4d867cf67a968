package analysis

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/analysis/cooccurrence"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
)

// Path is a sequence of songs in which each is similar to the previous one.
type Path struct {
	Queries []string // The requested waypoints; nil for the default path.
	Rows    []int    // nil if Err is set.
	Err     error    // The error of [SongIndex.FindAll] for Queries.
}

// ComputePathScores returns the space of straight-line paths and analogies: the scores of the unit rows of tfidf on
// their first principal components. It returns [embed.ErrNoVariance] if all rows are equal.
func ComputePathScores(tfidf *embed.Sparse, dimensions int, seed uint64) (*mat.Dense, error) {
	components, err := embed.PCA(tfidf.UnitRows(), dimensions, seed)
	if err != nil {
		return nil, err
	}
	return components.Scores, nil
}

// findPaths returns the paths of Options.Paths, or the default path. It returns nil if all rows are equal.
func (a *analyzer) findPaths() ([]Path, error) {
	if !a.matrix.hasDistinctRows() {
		return nil, nil
	}
	if a.options.Method != ArticleMethod && a.options.PathLength > 0 {
		return a.resolvePaths(a.selectGraphWaypoints, func(waypoints []int) []int {
			return cooccurrence.FindPath(a.matrix.getKeptPositions(), waypoints, a.options.PathLength)
		}), nil
	}
	components, err := a.getUnitComponents()
	if components == nil {
		return nil, err
	}
	dimensions := min(max(a.options.Dimensions, 1), len(components.Explained))
	scores := mat.DenseCopyOf(components.Scores.Slice(0, a.matrix.Songs.Len(), 0, dimensions))
	return a.resolvePaths(
		func() []int { return a.selectLineWaypoints(scores) },
		func(waypoints []int) []int { return embed.Path(scores, waypoints, max(a.options.Steps, 1)) },
	), nil
}

// resolvePaths calls findPath for the waypoints of each of Options.Paths or, without any, for the default waypoints.
func (a *analyzer) resolvePaths(selectDefaultWaypoints func() []int, findPath func(waypoints []int) []int) []Path {
	if len(a.options.Paths) == 0 {
		return []Path{{Rows: findPath(selectDefaultWaypoints())}}
	}
	return sliceutil.Map(a.options.Paths, func(queries []string) Path {
		waypoints, err := a.matrix.Songs.FindAll(queries)
		if err != nil {
			return Path{Queries: queries, Err: err}
		}
		return Path{Queries: queries, Rows: findPath(waypoints)}
	})
}

// selectGraphWaypoints returns the most popular songs of the earliest and the latest album that has two or more of
// the most popular songs. Without dates it returns the most popular song and the popular song least similar to it.
func (a *analyzer) selectGraphWaypoints() []int {
	const maxDatedCandidates, minUndatedCandidates, maxUndatedCandidates = 200, 10, 100
	rows := sliceutil.Take(a.matrix.sortByPopularity(a.matrix.selectReliableRows()), maxDatedCandidates)
	songCountByAlbum := map[int]int{}
	for _, row := range rows {
		songCountByAlbum[a.albums.IndexByRow[row]]++
	}
	albumRows := sliceutil.Filter(rows, func(row int) bool { return songCountByAlbum[a.albums.IndexByRow[row]] > 1 })
	for _, candidates := range [][]int{albumRows, rows} {
		if waypoints := a.findOldestAndNewest(candidates); waypoints != nil {
			return waypoints
		}
	}
	rows = sliceutil.Take(rows, min(max(a.matrix.Songs.Len()/10, minUndatedCandidates), maxUndatedCandidates))
	// A song that shares no playlist with the start may be unreachable, so a neighbor is preferred.
	neighbors := cooccurrence.FindNeighbors(a.matrix.getKeptPositions().SelectRows(rows), 0, len(rows))
	if len(neighbors) == 0 {
		return rows[:2]
	}
	return []int{rows[0], rows[neighbors[len(neighbors)-1].Row]}
}

// selectLineWaypoints returns the oldest and the newest common song, each the most popular of its date. Without
// dates it returns the least similar pair of the most popular songs.
func (a *analyzer) selectLineWaypoints(scores *mat.Dense) []int {
	rows := a.matrix.sortByPopularity(a.matrix.selectReliableRows())
	if waypoints := a.findOldestAndNewest(rows); waypoints != nil {
		return waypoints
	}
	start, end := embed.FindLeastSimilarPair(scores, slices.Sorted(slices.Values(sliceutil.Take(rows, maxMappedSongs))))
	return []int{start, end}
}

// findOldestAndNewest returns the first of rows with the earliest date and the first with the latest, or nil if rows
// does not have two dates.
func (a *analyzer) findOldestAndNewest(rows []int) []int {
	getDate := func(row int) string { return a.matrix.Songs.Song(row).ReleaseDate }
	compareDates := func(x, y int) int { return strings.Compare(getDate(x), getDate(y)) }
	rows = sliceutil.Filter(rows, func(row int) bool { return getDate(row) != "" })
	if len(rows) == 0 {
		return nil
	}
	oldest, newest := slices.MinFunc(rows, compareDates), slices.MaxFunc(rows, compareDates)
	if oldest == newest {
		return nil
	}
	return []int{oldest, newest}
}
