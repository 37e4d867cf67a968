package history

import (
	"cmp"
	"slices"

	"github.com/playmine/playmine/scrape"
)

// PlacementChangeKind classifies how a placement appeared or disappeared.
type PlacementChangeKind int

// The kinds of placement change. Only Added and Dropped are edits of a playlist; the others are sample changes.
const (
	Added         PlacementChangeKind = iota // A playlist that both runs read added the song.
	Dropped                                  // A playlist that both runs read removed the song.
	EnteredSample                            // The song is in a playlist that only the later run read.
	LeftSample                               // The song was in a playlist that only the earlier run read.
)

// PlacementChange is a difference in one playlist between two runs.
type PlacementChange struct {
	Kind PlacementChangeKind
	// Song is nil for a sample change in the history of a whole corpus, which has one such change per playlist.
	Song                     *Song
	PlaylistID, PlaylistName string
	Followers                *int   // nil if unknown.
	Date                     string // Of the later run.
}

// runWithPlacements is a run with its placements.
type runWithPlacements struct {
	run        *Run
	placements *placementSet
}

// listPlacementChanges returns the changes across runs, which are in chronological order. Each playlist is compared
// with the last earlier run that read it, so one that some runs missed still shows its edits, and is not new again.
// The result is sorted by kind, and then by descending followers.
func listPlacementChanges(runs []runWithPlacements) (changes []PlacementChange) {
	appendChange := func(change PlacementChange) { changes = append(changes, change) }
	lastReader := map[scrape.PlaylistKey]int{} // One more than the index of the last run that read the playlist.
	for i, run := range runs {
		isPredecessor := make([]bool, i+1)
		for _, key := range run.placements.Sample {
			isPredecessor[lastReader[key]] = true
		}
		for reader := range isPredecessor {
			if i == 0 || !isPredecessor[reader] {
				continue
			}
			// A playlist that no earlier run read is new, compared with any of them.
			diffPlacements(runs[max(0, reader-1)], run, func(key scrape.PlaylistKey) bool {
				return lastReader[key] == reader && run.placements.isSampled(key)
			}, appendChange)
		}
		for _, key := range run.placements.Sample {
			lastReader[key] = i + 1
		}
	}
	for i := 1; i < len(runs); i++ { // The playlists that run i and all later runs did not read.
		hasLeft := func(key scrape.PlaylistKey) bool { return lastReader[key] == i }
		if slices.ContainsFunc(runs[i-1].placements.Sample, hasLeft) {
			diffPlacements(runs[i-1], runs[i], hasLeft, appendChange)
		}
	}
	getFollowers := func(change PlacementChange) int { return *cmp.Or(change.Followers, new(-1)) }
	slices.SortStableFunc(changes, func(a, b PlacementChange) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(getFollowers(b), getFollowers(a)))
	})
	return changes
}

// diffPlacements calls visit for each difference between two runs in the playlists that pass isSelected.
func diffPlacements(
	before, after runWithPlacements, isSelected func(scrape.PlaylistKey) bool, visit func(PlacementChange),
) {
	visitDated := func(change PlacementChange) {
		change.Date = after.run.Date
		visit(change)
	}
	visitMissing(after, before, Added, EnteredSample, isSelected, visitDated)
	visitMissing(before, after, Dropped, LeftSample, isSelected, visitDated)
}

// visitMissing calls visit for each selected placement of source that other lacks: with editKind if other read the
// playlist, and else with sampleKind.
func visitMissing(
	source, other runWithPlacements, editKind, sampleKind PlacementChangeKind,
	isSelected func(scrape.PlaylistKey) bool, visit func(PlacementChange),
) {
	otherPlaylists := make(map[scrape.PlaylistKey]int, len(other.placements.Playlists))
	for i, playlist := range other.placements.Playlists {
		otherPlaylists[playlist.Key] = i
	}
	otherSongs := other.run.mapSongsByIndex()
	// lastPlaylist holds, by Song.Index, one more than the last playlist of source in which the song was matched.
	lastPlaylist := make(map[int32]int, len(otherSongs))
	for i, playlist := range source.placements.Playlists {
		if !isSelected(playlist.Key) {
			continue
		}
		otherIndex, containsArtist := otherPlaylists[playlist.Key]
		isShared := other.placements.isSampled(playlist.Key)
		if !source.placements.isSampled(playlist.Key) || containsArtist && !isShared {
			continue // Several playlists share the key.
		}
		change := newPlacementChange(sampleKind, playlist)
		if !isShared && source.placements.OmitsRareSongs {
			visit(change)
			continue
		}
		if isShared {
			change.Kind = editKind
		}
		if containsArtist {
			for _, song := range other.placements.getSongs(otherIndex) {
				lastPlaylist[other.run.getSong(int(song)).Index] = i + 1
			}
		}
		for _, song := range source.placements.getSongs(i) {
			change.Song = source.run.getSong(int(song))
			index := change.Song.Index
			// The placements of a song that was too rare to store are unknown, unless the song has left the corpus.
			isUnknown := other.placements.OmitsRareSongs && otherSongs[index] == nil && index >= 0
			if lastPlaylist[index] != i+1 && !isUnknown {
				lastPlaylist[index] = i + 1
				visit(change)
			}
		}
	}
}

func newPlacementChange(kind PlacementChangeKind, playlist storedPlaylist) PlacementChange {
	change := PlacementChange{Kind: kind, PlaylistID: playlist.ID, PlaylistName: playlist.Name}
	if playlist.HasFollowers {
		change.Followers = new(playlist.Followers)
	}
	return change
}
