package scrape

import (
	"hash/fnv"
	"io"
)

// PlaylistKey identifies a playlist across runs and across input files. It is stored, so its definition is fixed.
type PlaylistKey uint64

// Key returns the FNV-1a hash of p.ID if that is a service's id, and otherwise of p.ID and p.Name.
// Two playlists without a service's id can share a key.
func (p *Playlist) Key() PlaylistKey {
	hash := fnv.New64a()
	_, _ = io.WriteString(hash, p.ID) // Writing to a hash cannot fail.
	if !IsGlobalID(p.ID) {
		_, _ = io.WriteString(hash, "\x00"+p.Name)
	}
	return PlaylistKey(hash.Sum64())
}
