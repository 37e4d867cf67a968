package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/playmine/playmine/scrape"
)

// ChangeKind classifies the change of a song between two runs.
type ChangeKind int

// The kinds of change, in the order in which they are listed.
const (
	New    ChangeKind = iota // The earlier run did not have the song.
	Riser                    // Significantly more playlists added the song than dropped it.
	Faller                   // Significantly more playlists dropped the song than added it.
	Moved                    // The song changed cluster, beyond bootstrap noise.
	Gone                     // No playlist holds the song any more.
)

// Change is a difference in one song between the baseline run and the current one.
type Change struct {
	Kind ChangeKind
	Song *Song // From the current run if that has it, and else from the baseline.
	// CountBefore and CountNow are the playlists that hold the song, and ShareBefore and ShareNow their fraction of
	// the playlists that hold the artist. For a riser or a faller they refer to the panel, if there is one: the
	// playlists that both runs read, and that hold the artist in either. A share is NaN if the run lacks the song.
	CountBefore, CountNow int
	ShareBefore, ShareNow float64
	// ClusterBefore and ClusterNow are clusters of the current run, from 1, or 0 for none. ClusterBefore differs
	// from ClusterNow only if the song moved or is gone, and is then the cluster that holds most of its earlier one.
	ClusterBefore, ClusterNow int
}

// panel describes the playlists that two runs both read.
type panel struct {
	songs         map[int32]panelCounts // By Song.Index.
	playlistCount int                   // Those that hold the artist in either run.
}

func buildPanel(before, now runWithPlacements) *panel {
	songs, playlists := map[int32]panelCounts{}, map[scrape.PlaylistKey]bool{}
	countsBefore := make([]int, before.run.countSongs())
	for i, playlist := range before.placements.Playlists {
		if before.placements.isSampled(playlist.Key) && now.placements.isSampled(playlist.Key) {
			playlists[playlist.Key] = true
			for _, song := range before.placements.getSongs(i) {
				countsBefore[song]++
			}
		}
	}
	for _, playlist := range now.placements.Playlists {
		if before.placements.isSampled(playlist.Key) && now.placements.isSampled(playlist.Key) {
			playlists[playlist.Key] = true
		}
	}
	for song, count := range countsBefore {
		index := before.run.getSong(song).Index
		songs[index] = panelCounts{before: songs[index].before + count}
	}
	diffPlacements(before, now, before.placements.isSampled, func(change PlacementChange) {
		if change.Kind != Added && change.Kind != Dropped {
			return
		}
		counts := songs[change.Song.Index]
		if change.Kind == Added {
			counts.adds++
		} else {
			counts.drops++
		}
		songs[change.Song.Index] = counts
	})
	return &panel{songs: songs, playlistCount: len(playlists)}
}

// runComparer compares the songs of two runs.
type runComparer struct {
	before, now *Run
	panel       *panel // nil if the earlier run's placements are unknown.
	isPartial   bool   // Whether the current sample is incomplete, so that only the panel is comparable.

	directions map[int32]int // The result of testPanel.
	clusters   clusterMatching
}

// listChanges returns the changes by kind, the largest first.
func (c *runComparer) listChanges() (changes []Change) {
	songsBefore, songsNow := c.before.mapSongsByIndex(), c.now.mapSongsByIndex()
	c.clusters = matchClusters(c.before, c.now, songsBefore)
	if c.panel != nil {
		c.directions = testPanel(c.panel.songs)
	}
	for i := range c.now.countSongs() {
		song := c.now.getSong(i)
		changes = c.appendSongChanges(changes, songsBefore[song.Index], song)
	}
	for i := range c.before.countSongs() {
		song := c.before.getSong(i)
		if song.Index < 0 && songsNow[song.Index] == nil {
			changes = c.appendSongChanges(changes, song, nil)
		}
	}
	getSize := func(change Change) float64 { return math.Abs(float64(change.CountNow - change.CountBefore)) }
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(getSize(b), getSize(a)))
	})
	return changes
}

// removeListedGoneSongs deletes each [Gone] change whose track a playlist of corpus still holds. Such a track is no
// longer attributed to the artist, as when a baseline without artist ids included a namesake's songs.
func removeListedGoneSongs(changes []Change, corpus *scrape.Corpus) []Change {
	isListedByID := map[string]bool{}
	for _, change := range changes {
		if change.Kind == Gone && scrape.IsGlobalID(change.Song.ID) { // A file's own id may be a row number.
			isListedByID[change.Song.ID] = false
		}
	}
	if len(isListedByID) == 0 {
		return changes
	}
	for i := range corpus.Playlists {
		for _, track := range corpus.Playlists[i].Entries {
			id := corpus.Tracks[track].ID
			if _, isGone := isListedByID[id]; isGone {
				isListedByID[id] = true
			}
		}
	}
	return slices.DeleteFunc(changes, func(change Change) bool {
		return change.Kind == Gone && isListedByID[change.Song.ID]
	})
}

// appendSongChanges appends the changes of one song. before or now is nil if that run lacks the song.
func (c *runComparer) appendSongChanges(changes []Change, before, now *Song) []Change {
	change := Change{Song: cmp.Or(now, before), ShareBefore: math.NaN(), ShareNow: math.NaN()}
	if before != nil {
		change.CountBefore, change.ShareBefore = before.PlaylistCount, c.before.GetShare(before)
		change.ClusterBefore = c.clusters.successors[before.Cluster]
	}
	if now != nil {
		change.CountNow, change.ShareNow, change.ClusterNow = now.PlaylistCount, c.now.GetShare(now), now.Cluster
	}
	switch {
	case before == nil || now == nil:
		change.Kind = Gone
		if before == nil {
			change.Kind = New
		}
		if c.isPartial {
			return changes
		}
		return append(changes, change)
	case !c.isPartial && c.clusters.hasMoved(before, now):
		change.Kind = Moved
		changes = append(changes, change)
	case before.Cluster > 0:
		change.ClusterBefore = now.Cluster
	}
	direction := 0
	if c.panel != nil {
		counts, total := c.panel.songs[now.Index], float64(c.panel.playlistCount)
		direction, change.CountBefore, change.CountNow = c.directions[now.Index], counts.before, counts.getNow()
		change.ShareBefore, change.ShareNow = float64(change.CountBefore)/total, float64(change.CountNow)/total
	} else if !c.isPartial {
		direction = testCounts(c.before, c.now, before.PlaylistCount, now.PlaylistCount)
	}
	if direction == 0 {
		return changes
	}
	change.Kind = Riser
	if direction < 0 {
		change.Kind = Faller
	}
	return append(changes, change)
}
