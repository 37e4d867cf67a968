package scrape

import "slices"

// Join returns the union of corpora, in which a playlist with a global id occurs once. It modifies no argument.
// A playlist without kept entries is counted once for each corpus that read it. An exclusion is unmatched if it is
// unmatched in every corpus.
func Join(corpora ...*Corpus) *Corpus {
	builder := NewBuilder(nil, nil)
	var uniqueFingerprint Fingerprint // Each corpus is already deduplicated.
	for _, corpus := range corpora {
		builder.NextFile()
		artistIndexes := make([]int32, len(corpus.OtherArtists))
		for i, artist := range corpus.OtherArtists {
			artistIndexes[i] = builder.InternArtist(artist.Name)
			builder.artists.playlistCounts[artistIndexes[i]] += int32(artist.PlaylistCount)
		}
		for _, playlist := range corpus.Playlists {
			uniqueFingerprint++
			indexed := IndexedPlaylist{Playlist: playlist, Fingerprint: uniqueFingerprint}
			indexed.Entries = make([]int32, len(playlist.Entries))
			for i, entry := range playlist.Entries {
				indexed.Entries[i] = builder.InternTrack(&corpus.Tracks[entry])
			}
			for _, other := range playlist.OtherArtists {
				// The builder counts this playlist again, unless it is a duplicate.
				builder.artists.playlistCounts[artistIndexes[other.Artist]]--
				for range other.Count {
					indexed.RemovedArtists.Append(artistIndexes[other.Artist])
				}
			}
			builder.AddIndexed(indexed)
		}
	}
	joined := builder.Corpus()
	joined.Notes = nil
	for i, corpus := range corpora {
		joined.PlaylistsRead += corpus.PlaylistsRead - len(corpus.Playlists)
		joined.OtherPlaylists = append(joined.OtherPlaylists, corpus.OtherPlaylists...)
		joined.Notes = append(joined.Notes, corpus.Notes...)
		for reason, count := range corpus.Skipped {
			joined.Skipped[reason] += count
		}
		if i == 0 {
			joined.UnmatchedExclusions = slices.Clone(corpus.UnmatchedExclusions)
		}
		joined.UnmatchedExclusions = slices.DeleteFunc(joined.UnmatchedExclusions, func(text string) bool {
			return !slices.Contains(corpus.UnmatchedExclusions, text)
		})
	}
	return joined
}
