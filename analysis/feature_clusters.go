package analysis

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/internal/sliceutil"
)

// FeatureMean is the mean of one standardized audio feature over a cluster.
type FeatureMean struct {
	Feature int // An index of scrape.FeatureNames.
	Mean    float64
}

// clusterByFeatures runs k-means on the standardized audio features alone. It returns nil without features.
func (a *analyzer) clusterByFeatures() (*Experiment, error) {
	const minMeanClusterSize, maxDescribedFeatures = 4, 2
	features := a.features
	if len(features.Rows) == 0 {
		return nil, nil
	}
	points := features.selectScaled(sliceutil.MakeRange(len(features.Rows)), 1)
	k := a.options.CommunityCount
	if k == 0 {
		k, _ = cluster.ChooseK(points, nil, max(2, min(MaxAutoK, len(features.Rows)/minMeanClusterSize)),
			a.options.Seed)
	}
	clustering, err := clusterUpToK(points, cluster.Options{K: k, Seed: a.options.Seed})
	if err != nil {
		return nil, err
	}
	clusters, clusterRows := a.groupPoints(features.Rows, clustering.Labels, len(clustering.Sizes),
		minLeadingAlbumShare, func(point int) float64 { return -clustering.Distances[point] })
	for i := range clusters {
		means := sliceutil.Generate(len(features.Features), func(j int) FeatureMean {
			return FeatureMean{
				features.Features[j],
				stat.Mean(sliceutil.SelectByIndex(features.Values[j], clusters[i].Points), nil),
			}
		})
		clusters[i].RepresentativeRows = a.selectBestKnown(clusterRows[i])
		if len(clusters) > 1 {
			means = sortDescending(means, func(m FeatureMean) float64 { return math.Abs(m.Mean) })
			clusters[i].ExtremeFeatures = sliceutil.Take(means, maxDescribedFeatures)
		}
	}
	return &Experiment{
		Name: FeaturesExperiment, Rows: features.Rows, Labels: clustering.Labels, Clusters: clusters,
		Inertia:        clustering.Inertia,
		Silhouette:     cluster.Silhouette(points, clustering.Labels, sliceutil.MakeRange(len(features.Rows))),
		AlbumAgreement: a.albums.computeAgreement(features.Rows, clustering.Labels),
		Stability:      math.NaN(), HeldOutModularity: math.NaN(),
	}, nil
}
