package tableformat

import (
	"slices"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// restartDetector detects where the rows of a playlist start again, as in a table of concatenated exports.
type restartDetector struct {
	firstEntry                    scrape.Fingerprint
	firstPosition, latestPosition int
	isOutOfOrder                  bool // The positions are not increasing, so a repeated one is no evidence.
	isInterrupted                 bool // The previous row belongs to another playlist.
}

// detectRestart takes each song of a playlist in turn, with its index, and reports whether the playlist restarts there.
func (d *restartDetector) detectRestart(index int, entry scrape.Fingerprint, position int) bool {
	isInterrupted := d.isInterrupted
	d.isInterrupted = false
	switch {
	case index == 0:
		d.firstEntry, d.firstPosition = entry, position
	case index > 1 && position == d.firstPosition &&
		(position != noPosition && !d.isOutOfOrder || isInterrupted && entry == d.firstEntry):
		return true
	case position <= d.latestPosition:
		d.isOutOfOrder = true
	}
	d.latestPosition = position
	return false
}

// followRestarts returns the playlist of a song that has the key of current: current, or a new one if it restarts.
func (r *playlistReader) followRestarts(current *tablePlaylist, entry scrape.Fingerprint, position int) *tablePlaylist {
	for current.restart.detectRestart(current.playlist.Length, entry, position) {
		current = r.restartPlaylist(current)
	}
	return current
}

// restartPlaylist returns a new playlist for the remaining rows with the key of previous.
func (r *playlistReader) restartPlaylist(previous *tablePlaylist) *tablePlaylist {
	r.releaser.stopReleasing()
	playlist := r.file.StartPlaylist(previous.playlist.ID, previous.playlist.Name)
	r.latest = &tablePlaylist{playlist: playlist, key: previous.key, previous: previous}
	r.byKey[previous.key] = r.latest
	return r.latest
}

// resolveRestarts returns the playlists that last and its predecessors stand for. Equal parts are duplicates, which
// the builder counts once. Unequal parts that share only a name, each with increasing positions, are distinct
// playlists. Any other parts are concatenated into the first, and the rest are added to concatenated.
func (r *playlistReader) resolveRestarts(
	last *tablePlaylist, concatenated map[*collect.Playlist]bool,
) ([]*tablePlaylist, error) {
	var parts []*tablePlaylist
	for part := last; part != nil; part = part.previous {
		parts = append(parts, part)
	}
	slices.Reverse(parts)
	first, rest := parts[0], parts[1:]
	areUnequal := slices.ContainsFunc(rest, func(part *tablePlaylist) bool {
		return part.playlist.Fingerprint != first.playlist.Fingerprint
	})
	isOutOfOrder := slices.ContainsFunc(parts, func(part *tablePlaylist) bool { return part.restart.isOutOfOrder })
	if areUnequal && first.key.name != "" && !isOutOfOrder {
		return parts, nil
	}
	r.file.Summary.Playlists -= len(rest)
	if !areUnequal {
		return parts, nil
	}
	for _, part := range rest {
		collect.Concatenate(first.playlist, part.playlist)
		first.statedPositions = append(first.statedPositions, part.statedPositions...)
		concatenated[part.playlist] = true
	}
	first.restart.isOutOfOrder = true
	return parts[:1], r.file.CheckEntryCount(first.playlist.Length)
}
