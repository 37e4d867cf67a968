package merge

import (
	"cmp"
	"math"
	"slices"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
)

// findRelease returns the most listed release of the song that satisfies predicate, or else root.
func (m *merger) findRelease(root int32, predicate func(track int32) bool) int32 {
	if set := m.sets.setByTrack[root]; set != nil {
		if i := slices.IndexFunc(set.members, predicate); i >= 0 {
			return set.members[i]
		}
	}
	return root
}

func (m *merger) getSongID(root int32) string {
	return m.tracks[m.findRelease(root, func(track int32) bool { return m.tracks[track].ID != "" })].ID
}

// getFullTitle returns the song's title with all its tags or, if no release has a title, its id.
func (m *merger) getFullTitle(root int32) string {
	titled := m.findRelease(root, func(track int32) bool { return m.tracks[track].Title != "" })
	if title := m.tracks[titled].Title; title != "" {
		return title
	}
	return m.getSongID(root)
}

// findCreditedRelease returns the release from which the song takes its artists.
func (m *merger) findCreditedRelease(root int32) int32 {
	return m.findRelease(root, func(track int32) bool { return m.artists.primaryArtistByTrack[track] != unknownArtist })
}

func (m *merger) getPrimaryArtist(root int32) int32 {
	return m.artists.primaryArtistByTrack[m.findCreditedRelease(root)]
}

// buildSongs returns the songs in the order of roots, and the song index of each track, or -1. It iterates over
// m.tracks in index order for CPU cache locality.
func (m *merger) buildSongs(roots []int32, features *featureTable) (songs []Song, songByTrack []int32) {
	songs, songByTrack = make([]Song, len(roots)), slices.Repeat([]int32{-1}, len(m.tracks))
	for i, root := range roots {
		songByTrack[root] = int32(i)
	}
	albums, albumIndex := make([]hashedAlbum, len(roots)), newFullAlbumIndex(m)
	parallel.ForRanges(len(m.tracks), trackBatchSize, func(from, to int) {
		var slab []Release
		batchRoots := slices.DeleteFunc(slices.Clone(m.allTracks[from:to]), func(track int32) bool {
			return m.getReleases(track)[0] != track || songByTrack[track] < 0
		})
		for i, root := range batchRoots {
			index, tracks, artist := songByTrack[root], m.getReleases(root), m.getPrimaryArtist(root)
			song := &songs[index]
			song.Releases = sliceutil.AllocateFromSlab(&slab, len(tracks), len(batchRoots)-i)
			for j, track := range tracks {
				song.Releases[j] = Release{track, &m.tracks[track], m.formatReason(track, root)}
				songByTrack[track] = index
			}
			m.fillSong(song, root, features, albumChooser{fullAlbums: albumIndex, artist: artist})
			if m.selection != nil {
				artist = m.selection.artist
			}
			albums[index] = hashAlbum(song.Album, index, artist)
		}
	})
	unifyAlbumSpellings(songs, albums, len(m.artists.entries))
	m.restoreDistinguishingTags(songs, songByTrack)
	return songs, songByTrack
}

// formatReason formats the evidence for track, and names the release that it matched unless that is root.
func (m *merger) formatReason(track, root int32) string {
	if track == root {
		return "most listed"
	}
	parent := m.sets.parentEdges[track]
	if parent.target == root {
		return parent.evidence.String()
	}
	target := &m.tracks[parent.target]
	return parent.evidence.String() + " (through " + cmp.Or(target.ID, target.Title) + ")"
}

// fillSong sets the fields of song from song.Releases and the matching rows of features.
func (m *merger) fillSong(song *Song, root int32, features *featureTable, chooser albumChooser) {
	credits := m.artists.getCreditList(m.findCreditedRelease(root))
	song.ID, song.Title = m.getSongID(root), StripEditionTags(m.getFullTitle(root))
	song.Artists, song.ArtistIDs, song.Local = credits.names, credits.ids, true
	addRow := func(row *scrape.Track, source string) {
		song.updateFeatures(row.Features, source)
		chooser.addRelease(row)
	}
	for _, release := range song.Releases {
		track := release.Source
		song.ISRC, song.DurationMS = cmp.Or(song.ISRC, track.ISRC), cmp.Or(song.DurationMS, track.DurationMS)
		song.Local = song.Local && track.Local
		chooser.addRelease(track)
		for _, row := range features.index.findByID(track) {
			addRow(&features.rows[row], sourceTableByID)
		}
		song.updateFeatures(track.Features, sourcePlaylists)
	}
	features.visitIndirectMatches(song, addRow)
	chooser.applyTo(song)
}

// updateFeatures replaces the song's features if features has more known values.
func (s *Song) updateFeatures(features *scrape.Features, source string) {
	if countKnownFeatures(features) > countKnownFeatures(s.Features) {
		s.Features, s.FeatureSource = features, source
	}
}

func countKnownFeatures(features *scrape.Features) (count int) {
	if features != nil {
		for _, value := range features {
			if !math.IsNaN(value) {
				count++
			}
		}
	}
	return count
}
