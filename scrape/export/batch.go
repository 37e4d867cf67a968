package export

import "github.com/playmine/playmine/scrape"

// batchRowCount is the number of rows from which a batch is encoded.
const batchRowCount = 1 << 16

// row is one playlist entry.
type row struct {
	playlist   *scrape.Playlist
	uniqueID   *uniqueID
	track      *scrape.Track
	credits    *creditCells
	entryIndex int // An index of playlist.Entries.
}

// scope is what the value of a column depends on.
type scope int

const (
	trackScope scope = iota
	playlistScope
	entryScope
	scopeCount
)

// grouping partitions the rows of a batch into the groups that have one track, one playlist or one entry.
type grouping struct {
	firstRows   []int32 // By group.
	groupsByRow []int32
}

// startGroup returns a new group, whose first row is the next one.
func (g *grouping) startGroup() int32 {
	g.firstRows = append(g.firstRows, int32(len(g.groupsByRow)))
	return int32(len(g.firstRows) - 1)
}

// batch holds the rows of whole playlists of one corpus.
type batch struct {
	rows      []row
	groupings [scopeCount]grouping

	tracks        []scrape.Track
	credits       []creditCells // Parallel to tracks.
	groupsByTrack []int32       // Parallel to tracks. An element is valid if that group's first row has the track.
}

// setTracks prepares the empty batch for the playlists of a corpus with tracks.
func (b *batch) setTracks(tracks []scrape.Track) {
	b.tracks, b.credits, b.groupsByTrack = tracks, b.credits[:0], make([]int32, len(tracks))
	for i := range tracks {
		b.credits = append(b.credits, newCreditCells(&tracks[i]))
	}
}

func (b *batch) appendPlaylist(playlist *scrape.Playlist, id *uniqueID) {
	var groups [scopeCount]int32
	trackGroups := &b.groupings[trackScope]
	for entryIndex, trackIndex := range playlist.Entries {
		track, group := &b.tracks[trackIndex], &b.groupsByTrack[trackIndex]
		if int(*group) >= len(trackGroups.firstRows) || b.rows[trackGroups.firstRows[*group]].track != track {
			*group = trackGroups.startGroup()
		}
		if entryIndex == 0 {
			groups[playlistScope] = b.groupings[playlistScope].startGroup()
		}
		groups[trackScope], groups[entryScope] = *group, b.groupings[entryScope].startGroup()
		for i, group := range groups {
			b.groupings[i].groupsByRow = append(b.groupings[i].groupsByRow, group)
		}
		b.rows = append(b.rows, row{playlist, id, track, &b.credits[trackIndex], entryIndex})
	}
}

// clearRows empties the batch, and keeps its tracks.
func (b *batch) clearRows() {
	clear(b.rows)
	b.rows = b.rows[:0]
	for i, g := range b.groupings {
		b.groupings[i] = grouping{g.firstRows[:0], g.groupsByRow[:0]}
	}
}
