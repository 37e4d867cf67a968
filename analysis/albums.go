package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/internal/sliceutil"
)

// AlbumIndex maps rows to albums.
type AlbumIndex struct {
	Albums     []Album
	IndexByRow []int // An index of Albums, or -1 for a song without an album.
}

// Album identifies an album.
type Album struct {
	Name        string
	Artist      string // Set only for a catalog of all artists, in which names such as "Greatest Hits" repeat.
	ReleaseDate string // The earliest date of its songs, or empty.
}

// AlbumClusterCount is the number of one album's songs in one cluster.
type AlbumClusterCount struct {
	Album, Cluster, SongCount int
}

// AlbumCohesion describes how one album's songs are distributed over the clusters.
type AlbumCohesion struct {
	Album        int
	SongCount    int
	MaxSongCount int // In any one cluster.
	ClusterCount int
}

func newAlbumIndex(songs *SongIndex) *AlbumIndex {
	a := &AlbumIndex{IndexByRow: slices.Repeat([]int{-1}, songs.Len())}
	indexByKey := map[Album]int{}
	for row := range songs.Len() {
		song := songs.Song(row)
		if song.Album == "" {
			continue
		}
		key := Album{Name: song.Album}
		if songs.HasAllArtists() {
			key.Artist = song.Artist()
		}
		index, found := indexByKey[key]
		if !found {
			index = len(a.Albums)
			indexByKey[key], a.Albums = index, append(a.Albums, key)
		}
		a.IndexByRow[row] = index
		album := &a.Albums[index]
		if song.ReleaseDate != "" && (album.ReleaseDate == "" || song.ReleaseDate < album.ReleaseDate) {
			album.ReleaseDate = song.ReleaseDate
		}
	}
	return a
}

// computeAgreement returns the adjusted Rand index between labels, which is parallel to rows, and the albums. It
// ignores songs without an album, and returns NaN for fewer than two albums.
func (a *AlbumIndex) computeAgreement(rows, labels []int) float64 {
	points := sliceutil.FindIndexes(len(rows), func(point int) bool { return a.IndexByRow[rows[point]] >= 0 })
	albums := sliceutil.Map(points, func(point int) int { return a.IndexByRow[rows[point]] })
	if len(points) == 0 || slices.Min(albums) == slices.Max(albums) {
		return math.NaN()
	}
	return cluster.AdjustedRand(sliceutil.SelectByIndex(labels, points), albums)
}

// findMainAlbum returns the name of the most frequent album of rows, the first in a tie. It returns "" if that album
// has under minShare of rows, or if there are several albums with one song each.
func (a *AlbumIndex) findMainAlbum(rows []int, minShare float64) string {
	albums := sliceutil.Filter(sliceutil.SelectByIndex(a.IndexByRow, rows), func(album int) bool { return album >= 0 })
	if len(albums) == 0 {
		return ""
	}
	songCounts := make([]int, len(a.Albums))
	for _, album := range albums {
		songCounts[album]++
	}
	mode := slices.MaxFunc(albums, func(x, y int) int { return songCounts[x] - songCounts[y] })
	if songCounts[mode] == 1 && len(albums) > 1 || float64(songCounts[mode])/float64(len(rows)) < minShare {
		return ""
	}
	return a.Albums[mode].Name
}

// sortByReleaseDate returns the album indexes by date and then name, undated albums last.
func (a *AlbumIndex) sortByReleaseDate() []int {
	const afterAllDates = "~"
	order := sliceutil.MakeRange(len(a.Albums))
	slices.SortFunc(order, func(i, j int) int {
		x, y := &a.Albums[i], &a.Albums[j]
		dateOrder := cmp.Compare(cmp.Or(x.ReleaseDate, afterAllDates), cmp.Or(y.ReleaseDate, afterAllDates))
		if dateOrder != 0 {
			return dateOrder
		}
		return cmp.Or(cmp.Compare(x.Name, y.Name), i-j)
	})
	return order
}

// CountByCluster returns the non-zero cells of each experiment's album × cluster contingency table, sorted by release
// date and then cluster.
func (a *AlbumIndex) CountByCluster(experiments ...*Experiment) [][]AlbumClusterCount {
	order := a.sortByReleaseDate()
	releaseRanks := make([]int, len(order))
	for rank, album := range order {
		releaseRanks[album] = rank
	}
	return sliceutil.Map(experiments, func(e *Experiment) (counts []AlbumClusterCount) {
		clusterCount := len(e.Clusters)
		var cells []int // releaseRanks[album] × clusterCount + label.
		for point, row := range e.Rows {
			if album := a.IndexByRow[row]; album >= 0 {
				cells = append(cells, releaseRanks[album]*clusterCount+e.Labels[point])
			}
		}
		slices.Sort(cells)
		for i, cell := range cells {
			if i == 0 || cell != cells[i-1] {
				counts = append(counts,
					AlbumClusterCount{Album: order[cell/clusterCount], Cluster: cell % clusterCount})
			}
			counts[len(counts)-1].SongCount++
		}
		return counts
	})
}

// RankByCohesion returns the albums with at least six songs in e, by descending MaxSongCount / (SongCount + 1).
// The added 1 ranks 12 of 12 above 6 of 6.
func (a *AlbumIndex) RankByCohesion(e *Experiment) []AlbumCohesion {
	const minSongCount = 6
	cohesions := make([]AlbumCohesion, len(a.Albums))
	for _, cell := range a.CountByCluster(e)[0] {
		c := &cohesions[cell.Album]
		*c = AlbumCohesion{
			cell.Album,
			c.SongCount + cell.SongCount,
			max(c.MaxSongCount, cell.SongCount),
			c.ClusterCount + 1,
		}
	}
	cohesions = sliceutil.Filter(cohesions, func(c AlbumCohesion) bool { return c.SongCount >= minSongCount })
	return sortDescending(cohesions, func(c AlbumCohesion) float64 {
		return float64(c.MaxSongCount) / float64(c.SongCount+1)
	})
}

// IsMostlyOneAlbum reports whether one album has four fifths of the songs, so that no clustering can agree with the
// albums in a meaningful way.
func (a *AlbumIndex) IsMostlyOneAlbum() bool {
	return a.findMainAlbum(sliceutil.MakeRange(len(a.IndexByRow)), 0.8) != ""
}
