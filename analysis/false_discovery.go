package analysis

import (
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
)

// maxFalseDiscoveryRate is the highest q-value that is reported.
const maxFalseDiscoveryRate = 0.05

// retainSignificant sets the q-value of each candidate, and removes those above maxFalseDiscoveryRate. e has the
// clusters of byCluster, and is nil if there are none.
//
// The procedure is hierarchical. First, both families get one weighted Benjamini-Hochberg correction, so with permuted
// attributes the probability of any discovery is at most maxFalseDiscoveryRate. Then each attribute that is
// significant for a cluster is tested for that cluster's songs, with a correction over those songs alone.
func retainSignificant(bySong, byCluster enrichmentFamily, e *Experiment) {
	setJointQValues(bySong, byCluster)
	byCluster.removeInsignificant()
	for label, parents := range byCluster.candidates {
		rows := sliceutil.SelectByIndex(e.Rows, e.Clusters[label].Points)
		for _, parent := range parents {
			bySong.retestWithinCluster(rows, parent)
		}
	}
	bySong.removeInsignificant()
}

// setJointQValues applies the weighted Benjamini-Hochberg procedure, with equal total weight for each family.
func setJointQValues(families ...enrichmentFamily) {
	var candidates []*enrichment
	var weightedPValues []float64
	for _, family := range families {
		for _, group := range family.candidates {
			for i := range group {
				candidates = append(candidates, &group[i])
				weightedPValues = append(weightedPValues, group[i].p*family.testCount)
			}
		}
	}
	for i, q := range computeQValues(weightedPValues, float64(len(families))) {
		candidates[i].q = q
	}
}

// retestWithinCluster lowers the q-value of parent's attribute for each of rows to its q-value among rows alone, but
// not below that of parent.
func (f enrichmentFamily) retestWithinCluster(rows []int, parent enrichment) {
	var children []*enrichment
	for _, row := range rows {
		for i := range f.candidates[row] {
			if f.candidates[row][i].attribute == parent.attribute {
				children = append(children, &f.candidates[row][i])
			}
		}
	}
	pValues := sliceutil.Map(children, func(child *enrichment) float64 { return child.p })
	for i, q := range computeQValues(pValues, float64(len(rows))) {
		children[i].q = min(children[i].q, max(q, parent.q))
	}
}

func (f enrichmentFamily) removeInsignificant() {
	for i, group := range f.candidates {
		f.candidates[i] = slices.DeleteFunc(group, func(e enrichment) bool { return e.q > maxFalseDiscoveryRate })
	}
}
