package merge

// disjointSets is a union-find structure over tracks that also keeps a spanning tree of each set. The edges of the
// tree are the unions that built the set, with their evidence.
type disjointSets struct {
	setByTrack  []*trackSet // nil for a singleton.
	parentEdges map[int32]edge
}

type trackSet struct{ members []int32 }

// edge links a track to the target track that it matched.
type edge struct {
	target   int32
	evidence evidence
}

func newDisjointSets(trackCount int) disjointSets {
	return disjointSets{setByTrack: make([]*trackSet, trackCount), parentEdges: map[int32]edge{}}
}

func (d *disjointSets) areConnected(a, b int32) bool {
	return a == b || d.setByTrack[a] != nil && d.setByTrack[a] == d.setByTrack[b]
}

// union merges the sets of a and b, which must be different.
func (d *disjointSets) union(a, b int32, reason evidence) {
	for _, track := range [...]int32{a, b} {
		if d.setByTrack[track] == nil {
			d.setByTrack[track] = &trackSet{[]int32{track}}
		}
	}
	if len(d.setByTrack[a].members) < len(d.setByTrack[b].members) {
		a, b = b, a
	}
	d.reroot(b)
	d.parentEdges[b] = edge{a, reason}
	larger, moved := d.setByTrack[a], d.setByTrack[b].members
	larger.members = append(larger.members, moved...)
	for _, track := range moved {
		d.setByTrack[track] = larger
	}
}

// reroot makes track the root of its spanning tree by reversing the edges on its path to the current root.
func (d *disjointSets) reroot(track int32) {
	parent, hasParent := d.parentEdges[track]
	delete(d.parentEdges, track)
	for hasParent {
		next, hasNext := d.parentEdges[parent.target]
		d.parentEdges[parent.target] = edge{track, parent.evidence}
		track, parent, hasParent = parent.target, next, hasNext
	}
}
