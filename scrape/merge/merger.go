package merge

import (
	"cmp"
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
)

// merger partitions tracks into songs. A track is identified by its index, and a song by its root, which is its
// most listed track: the one in the most playlists.
type merger struct {
	tracks    []scrape.Track
	allTracks []int32 // 0, 1, …, len(tracks)-1.
	artists   *artistIndex
	selection *artistSelection // nil for all artists.
	sets      disjointSets

	// These are indexed by track.
	playlistCounts []int32
	titleHashes    []titleHashes
	recordings     []*recording // nil for a track that shares neither its ISRC nor its title.

	tracksByArtist [][]int32 // The tracks given to linkTracks, by credited artist.
	titleGroups    [][]int32 // The groups of those tracks that share an artist and a title.
}

func newMerger(tracks []scrape.Track, playlists []scrape.Playlist, request artistRequest) *merger {
	m := &merger{
		tracks: tracks, allTracks: make([]int32, len(tracks)), sets: newDisjointSets(len(tracks)),
		recordings: make([]*recording, len(tracks)),
	}
	counted := make(chan []int32)
	go func() { counted <- countTrackPlaylists(playlists, len(tracks)) }()
	for track := range m.allTracks {
		m.allTracks[track] = int32(track)
	}
	m.artists = newArtistIndex(tracks, request)
	m.playlistCounts = <-counted
	m.artists.resolveAliases(m.playlistCounts, request)
	return m
}

// countTrackPlaylists returns the number of playlists that contain each track.
func countTrackPlaylists(playlists []scrape.Playlist, trackCount int) []int32 {
	counts := make([]int32, trackCount)
	seen := sliceutil.NewBitset(trackCount)
	for i := range playlists {
		for _, track := range playlists[i].Entries {
			counts[track] += int32(1 - seen.Bit(track))
			seen.Add(track)
		}
		for _, track := range playlists[i].Entries {
			seen.Remove(track)
		}
	}
	return counts
}

// compareByPlaylistCount orders tracks by descending playlist count, and then by id, with empty ids last.
func (m *merger) compareByPlaylistCount(a, b int32) int {
	if m.playlistCounts[a] != m.playlistCounts[b] {
		return cmp.Compare(m.playlistCounts[b], m.playlistCounts[a])
	}
	first, second := &m.tracks[a], &m.tracks[b]
	return cmp.Or(compareTrueFirst(first.ID != "", second.ID != ""), cmp.Compare(first.ID, second.ID),
		cmp.Compare(first.Title, second.Title), cmp.Compare(first.Album, second.Album), cmp.Compare(a, b))
}

func compareTrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// chooseRoots returns the root of each song among tracks, and sorts each song's releases by playlist count.
// It must be called after linkTracks.
func (m *merger) chooseRoots(tracks []int32) []int32 {
	roots := make([]int32, 0, len(tracks))
	for _, track := range tracks {
		if releases := m.getReleases(track); releases[0] == track {
			roots = append(roots, slices.MinFunc(releases, m.compareByPlaylistCount))
		}
	}
	for _, root := range roots {
		if releases := m.getReleases(root); len(releases) > 1 {
			slices.SortFunc(releases, m.compareByPlaylistCount)
			m.sets.reroot(root)
		}
	}
	return roots
}

// getReleases returns the tracks that are currently in the same set as track.
func (m *merger) getReleases(track int32) []int32 {
	if set := m.sets.setByTrack[track]; set != nil {
		return set.members
	}
	return m.allTracks[track : track+1]
}

// partitionByPlaylistCount splits roots by whether the playlist counts of their releases sum to at least minCount.
func (m *merger) partitionByPlaylistCount(roots []int32, minCount int) (frequent, rare []int32) {
	for _, root := range roots {
		count := 0
		for _, track := range m.getReleases(root) {
			count += int(m.playlistCounts[track])
		}
		if count >= minCount {
			frequent = append(frequent, root)
		} else {
			rare = append(rare, root)
		}
	}
	return frequent, rare
}
