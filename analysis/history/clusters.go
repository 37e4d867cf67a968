package history

// minMoveConfidence is the bootstrap confidence that a song needs in both runs for a change of cluster to count.
const minMoveConfidence = 0.8

// clusterMatching relates the clusters of two runs by the songs that they share. Element 0 of each slice stands for
// no cluster.
type clusterMatching struct {
	successors   []int // By earlier cluster: the current cluster that holds most of its songs.
	predecessors []int // By current cluster: the earlier cluster that held most of its songs.
	isSameMethod bool
}

func matchClusters(before, now *Run, songsBefore map[int32]*Song) clusterMatching {
	sharedCounts := map[[2]int]int{}
	for _, song := range now.Songs {
		if earlier := songsBefore[song.Index]; earlier != nil && earlier.Cluster > 0 && song.Cluster > 0 {
			sharedCounts[[2]int{earlier.Cluster, song.Cluster}]++
		}
	}
	matching := clusterMatching{
		successors: make([]int, len(before.ClusterNames)+1), predecessors: make([]int, len(now.ClusterNames)+1),
		isSameMethod: before.Method == now.Method,
	}
	for earlier := range matching.successors {
		for current := range matching.predecessors {
			count := sharedCounts[[2]int{earlier, current}]
			if count > sharedCounts[[2]int{earlier, matching.successors[earlier]}] {
				matching.successors[earlier] = current
			}
			if count > sharedCounts[[2]int{matching.predecessors[current], current}] {
				matching.predecessors[current] = earlier
			}
		}
	}
	return matching
}

// hasMoved reports whether a song left its cluster for another, beyond bootstrap noise. When a cluster splits, or two
// merge, their songs have not moved.
func (m clusterMatching) hasMoved(before, now *Song) bool {
	return m.isSameMethod && before.Cluster > 0 && now.Cluster > 0 &&
		m.successors[before.Cluster] != now.Cluster && m.predecessors[now.Cluster] != before.Cluster &&
		min(before.Confidence, now.Confidence) >= minMoveConfidence
}
