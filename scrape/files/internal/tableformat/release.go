package tableformat

import (
	"errors"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// ErrNotContiguous reports that [ReadPlaylists] has released playlists of an input in which the rows of some playlist
// are not adjacent, or that has several tables. The caller must discard the results, and read it without releasing.
var ErrNotContiguous = errors.New("the rows of a playlist are not contiguous")

// releaser frees each playlist without a kept entry when the next one starts, on the assumption that the rows of every
// playlist are contiguous.
type releaser struct {
	release   func(*collect.Playlist) // nil if the playlists are retained.
	keyHashes map[uint64]struct{}     // Of every playlist so far.

	releasedCount, partialCount int
	isViolated                  bool // The assumption has failed after a playlist was released.
}

// stopReleasing records that the rows of a playlist may not be contiguous.
func (r *releaser) stopReleasing() {
	r.release, r.keyHashes, r.isViolated = nil, nil, r.releasedCount > 0
}

// releaseLatest is called before the playlist with key and id starts. It releases the latest playlist if it can.
func (r *playlistReader) releaseLatest(key playlistKey, id string) {
	releaser := r.releaser
	if releaser.release == nil {
		return
	}
	if scrape.IsGlobalID(id) {
		key = playlistKey{idOrUser: id} // Its link and its URI are one playlist to the builder.
	}
	hash := collect.ExtendHash(collect.ExtendHash(0, key.idOrUser), key.name)
	if _, isRepeated := releaser.keyHashes[hash]; isRepeated {
		releaser.stopReleasing()
		return
	}
	releaser.keyHashes[hash] = struct{}{}
	latest := r.latest
	if latest == nil || len(latest.playlist.Entries) > 0 {
		return
	}
	releaser.releasedCount++
	if latest.isPartial() {
		releaser.partialCount++
	}
	delete(r.byKey, latest.key)
	r.file.Playlists = r.file.Playlists[:len(r.file.Playlists)-1]
	latest.applyPositions(false, false) // Without entries, it only sets the length.
	releaser.release(latest.playlist)
}
