package merge

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/playmine/playmine/internal/parallel"
)

// These limits keep the running time linear when thousands of tracks share a title.
const (
	maxComparisons    = 256 // A track is compared with this many of the most listed tracks of its group.
	maxConflictChecks = 16  // This many releases of each of two songs are checked for a conflict before a union.
)

// linkTracks unites the tracks that are one song. It returns the rules that match any of tracks, and warnings.
func (m *merger) linkTracks(tracks []int32, rules []Rule) (matchedRules []Rule, warnings []string) {
	resolvedRules, warnings := m.resolveRules(rules, tracks)
	constraints := newCannotLinkConstraints(resolvedRules)
	isrcGroups := m.groupByISRC(tracks)
	m.titleGroups = m.groupByTitle(tracks)
	m.parseRecordings(slices.Concat(isrcGroups, m.titleGroups))
	for _, group := range isrcGroups {
		m.linkGroup(group, matchISRC, constraints)
	}
	for _, group := range m.titleGroups {
		m.linkGroup(group, matchArtistAndTitle, constraints)
	}
	for _, resolved := range resolvedRules {
		matchedRules = append(matchedRules, resolved.rule)
		if !resolved.rule.Apart {
			warnings = append(warnings, m.applyMergeRule(resolved, constraints)...)
		}
	}
	return matchedRules, warnings
}

type hashedTrack struct {
	hash  uint64
	track int32
}

func (m *merger) groupByISRC(tracks []int32) [][]int32 {
	var hashed []hashedTrack
	for _, track := range tracks {
		if isrc := m.tracks[track].ISRC; isrc != "" {
			hashed = append(hashed, hashedTrack{maphash.String(hashSeed, isrc), track})
		}
	}
	return m.groupByHash(hashed)
}

// groupByTitle returns the groups of tracks that share an artist and a title, with or without its tags.
// It also fills m.titleHashes and m.tracksByArtist.
func (m *merger) groupByTitle(tracks []int32) [][]int32 {
	m.tracksByArtist = groupByKey(len(m.artists.entries), len(tracks), func(i int) []int32 {
		return m.artists.getArtists(tracks[i])
	})
	hasOtherTracks := func(artist int32) bool { return len(m.tracksByArtist[artist]) > 1 }
	m.titleHashes = make([]titleHashes, len(m.tracks))
	parallel.ForRanges(len(tracks), trackBatchSize, func(from, to int) {
		var parser titleParser
		for _, track := range tracks[from:to] {
			if slices.ContainsFunc(m.artists.getArtists(track), hasOtherTracks) {
				m.titleHashes[track] = parser.computeHashes(m.tracks[track].Title)
			}
		}
	})
	groupsByArtist := make([][][]int32, len(m.tracksByArtist))
	parallel.ForRanges(len(groupsByArtist), artistBatchSize, func(from, to int) {
		var hashed []hashedTrack
		for artist := from; artist < to; artist++ {
			hashed = hashed[:0]
			for i, index := range m.tracksByArtist[artist] {
				track := tracks[index]
				m.tracksByArtist[artist][i] = track
				for _, hash := range m.titleHashes[track] {
					if hash != 0 {
						hashed = append(hashed, hashedTrack{hash, track})
					}
				}
			}
			groupsByArtist[artist] = m.groupByHash(hashed)
		}
	})
	return slices.Concat(groupsByArtist...)
}

// groupByHash returns the groups of two or more tracks with equal hashes. The groups and their tracks are sorted by
// playlist count, so that the result does not depend on the hash values.
func (m *merger) groupByHash(hashed []hashedTrack) (groups [][]int32) {
	slices.SortFunc(hashed, func(a, b hashedTrack) int { return cmp.Compare(a.hash, b.hash) })
	for chunk := range chunkByHash(hashed, func(h hashedTrack) uint64 { return h.hash }) {
		if len(chunk) > 1 {
			group := make([]int32, len(chunk))
			for i := range group {
				group[i] = chunk[i].track
			}
			slices.SortFunc(group, m.compareByPlaylistCount)
			groups = append(groups, group)
		}
	}
	slices.SortFunc(groups, func(a, b []int32) int { return slices.CompareFunc(a, b, m.compareByPlaylistCount) })
	return groups
}

// parseRecordings fills m.recordings for the tracks of groups. It uses the artists' canonical names and ids, so that
// a renamed artist matches and a namesake does not.
func (m *merger) parseRecordings(groups [][]int32) {
	tracks := slices.Concat(groups...)
	slices.Sort(tracks)
	tracks = slices.Compact(tracks)
	parallel.ForRanges(len(tracks), trackBatchSize, func(from, to int) {
		for _, track := range tracks[from:to] {
			credits := m.artists.getCreditList(track)
			m.recordings[track] = newRecording(&m.tracks[track], credits.names, credits.ids)
		}
	})
}

// linkGroup unites each track of group with the more listed tracks that it matches, the strongest match first.
func (m *merger) linkGroup(group []int32, match func(a, b *recording) evidence, constraints cannotLinkConstraints) {
	var matches []edge
	for i, track := range group {
		matches = matches[:0]
		for _, other := range group[:min(i, maxComparisons)] {
			if m.sets.areConnected(track, other) {
				continue
			}
			if reason := match(m.recordings[other], m.recordings[track]); reason != 0 {
				matches = append(matches, edge{other, reason})
			}
		}
		slices.SortStableFunc(matches, compareByStrength)
		for _, candidate := range matches {
			releases, targetReleases := m.getReleases(track), m.getReleases(candidate.target)
			if m.sets.areConnected(track, candidate.target) || constraints.separates(releases, targetReleases) {
				continue
			}
			if candidate.evidence == sameISRC || !m.haveConflict(releases, targetReleases) {
				m.sets.union(candidate.target, track, candidate.evidence)
			}
		}
	}
}

// haveConflict reports whether a track in first and a track in second are different recordings. Without this check,
// a track with little metadata would transitively unite any two tracks that have its title.
func (m *merger) haveConflict(first, second []int32) bool {
	for _, a := range first[:min(len(first), maxConflictChecks)] {
		for _, b := range second[:min(len(second), maxConflictChecks)] {
			if areDifferentRecordings(m.recordings[a], m.recordings[b]) {
				return true
			}
		}
	}
	return false
}
