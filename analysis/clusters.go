package analysis

import (
	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	// representativeCount is the number of songs that represent a cluster.
	representativeCount = 2
	// The minimum share of a cluster's songs on its main album, in the k-means experiments and in the leading
	// experiment of CooccurrenceMethod.
	minKMeansAlbumShare, minLeadingAlbumShare = 0.1, 0.5
)

// Cluster is one cluster of an [Experiment]. Clusters are sorted by descending size.
type Cluster struct {
	Points             []int  // The most central first.
	RepresentativeRows []int  // The songs after which to name the cluster.
	MainAlbum          string // Empty if no album predominates.
	// DominantPlaylist is the column of the playlist without which the cluster would not exist, or -1.
	DominantPlaylist int
	// MainPlaylist names a playlist with a third of the songs or more, for the cooccurrence experiment of all artists.
	MainPlaylist string
	// Usage is set for the cooccurrence experiment only.
	Usage Usage
	// ExtremeFeatures holds the features whose means are farthest from 0, for the features experiment only.
	ExtremeFeatures []FeatureMean
}

// groupPoints returns the clusters of labels, with only Points and MainAlbum set, and the rows of each cluster.
func (a *analyzer) groupPoints(
	rows, labels []int, clusterCount int, minAlbumShare float64, getCentrality func(point int) float64,
) (clusters []Cluster, clusterRows [][]int) {
	clusters, clusterRows = make([]Cluster, clusterCount), make([][]int, clusterCount)
	for _, point := range argsortDescending(len(rows), getCentrality) {
		label := labels[point]
		clusters[label].Points = append(clusters[label].Points, point)
		clusterRows[label] = append(clusterRows[label], rows[point])
	}
	for i := range clusters {
		clusters[i].MainAlbum, clusters[i].DominantPlaylist = a.albums.findMainAlbum(clusterRows[i], minAlbumShare), -1
	}
	return clusters, clusterRows
}

// describeKMeansClusters represents each cluster by its most central songs, common songs first.
func (a *analyzer) describeKMeansClusters(input embedding, clustering *cluster.Clustering) []Cluster {
	clusters, clusterRows := a.groupPoints(input.rows, clustering.Labels, len(clustering.Sizes), minKMeansAlbumShare,
		func(point int) float64 { return -clustering.Distances[point] })
	for i, rows := range clusterRows {
		clusters[i].RepresentativeRows = sliceutil.Take(a.matrix.sortCommonFirst(rows), representativeCount)
		if input.name != LyricsExperiment {
			clusters[i].DominantPlaylist = findDominantPlaylist(a.matrix.getUnitRows(), clusterRows, i)
		}
	}
	return clusters
}

// findDominantPlaylist returns the column that contributes over half of the sum of the cosines within
// clusterRows[label], if without it their mean is at most 1.5 times the mean cosine with some other cluster.
// Otherwise it returns -1.
func findDominantPlaylist(unitRows *embed.Sparse, clusterRows [][]int, label int) int {
	const selectionBiasMargin = 1.5 // The clustering maximized the within-cluster cosines.
	rows := clusterRows[label]
	_, contributions := sumByColumn(unitRows, rows)
	topColumn := floats.MaxIdx(contributions)
	if roundToTolerance(contributions[topColumn]-floats.Sum(contributions)/2) <= 0 {
		return -1
	}
	reducedRows := unitRows.Apply(func(_, column int, value float64) float64 {
		if column == topColumn {
			return 0
		}
		return value
	}).UnitRows()
	sums, contributions := sumByColumn(reducedRows, rows)
	withinCosine := floats.Sum(contributions) / float64(len(rows)*(len(rows)-1)/2)
	maxBetweenCosine := 0.0
	for otherLabel, otherRows := range clusterRows {
		if otherLabel != label && len(otherRows) > 0 {
			otherSums, _ := sumByColumn(reducedRows, otherRows)
			maxBetweenCosine = max(maxBetweenCosine, floats.Dot(sums, otherSums)/float64(len(rows)*len(otherRows)))
		}
	}
	if withinCosine > selectionBiasMargin*maxBetweenCosine {
		return -1
	}
	return topColumn
}

// sumByColumn returns, for each column j, the sum of u_aj over rows a, and the sum of u_aj·u_bj over pairs of rows.
func sumByColumn(unitRows *embed.Sparse, rows []int) (sums, pairProducts []float64) {
	_, columnCount := unitRows.Dims()
	sums, pairProducts = make([]float64, columnCount), make([]float64, columnCount)
	for _, row := range rows {
		columns, values := unitRows.Row(row)
		for i, column := range columns {
			pairProducts[column] += sums[column] * values[i]
			sums[column] += values[i]
		}
	}
	return sums, pairProducts
}
