package scrape

// drainState describes the playlists that [Builder.Drain] has returned.
type drainState struct {
	// stubCount is the number of leading elements of Builder.playlists that are stubs: drained playlists with a global
	// id, without their entries. They let the builder recognize a repeated id.
	stubCount       int
	knownFieldCount int // The sum of countKnownFields over the stubs.
}

// Drain returns the playlists and tracks that were added since the previous call, and frees their memory. The builder
// still skips duplicates of them. Earlier results of InternTrack become invalid, and Corpus omits what was drained.
//
// isConsistent is false if a playlist that an earlier call returned has since been replaced or completed by another
// version. The parts then differ from the result of one call of Corpus.
func (b *Builder) Drain() (part *Corpus, isConsistent bool) {
	stubs, knownFieldCount := b.playlists[:b.drained.stubCount], 0
	for i := range stubs {
		if len(stubs[i].Entries) > 0 {
			return nil, false
		}
		knownFieldCount += stubs[i].countKnownFields()
	}
	if knownFieldCount != b.drained.knownFieldCount {
		return nil, false
	}
	part = &Corpus{Tracks: b.tracks.tracks}
	for _, playlist := range b.playlists[len(stubs):] {
		if b.isKept(&playlist) {
			part.Playlists = append(part.Playlists, playlist.Playlist)
		}
		if !IsGlobalID(playlist.ID) {
			b.count(&playlist)
			continue
		}
		playlist.Entries, playlist.Positions, playlist.AddedAt = nil, nil, nil
		b.indexByGlobalID[playlist.ID] = len(stubs)
		stubs, knownFieldCount = append(stubs, playlist), knownFieldCount+playlist.countKnownFields()
	}
	clear(b.playlists[len(stubs):])
	b.playlists, b.drained = stubs, drainState{len(stubs), knownFieldCount}
	b.tracks = newTrackIndex()
	b.tracks.startFile()
	return part, true
}

// countKnownFields returns how many of the fields that another version of the playlist can fill in are set.
func (p *Playlist) countKnownFields() (count int) {
	if p.Name != "" {
		count++
	}
	if p.Followers != nil {
		count++
	}
	return count
}
