package merge

import (
	"fmt"
	"slices"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// Rule merges the songs that it names. With Apart it is a cannot-link constraint instead: the tracks of each name
// stay apart from those of the other names or, if there is only one name, from all other tracks. Apart takes
// precedence where two rules conflict.
type Rule struct {
	Songs []string // Track ids, links or whole titles. A title never merges two artists' songs.
	Apart bool
}

// referenceIndex holds the tracks that the song references in rules match.
type referenceIndex struct {
	byID, byTitle, byDisplayTitle map[string][]int32
}

// indexReferences finds the elements of tracks that match each reference.
func (m *merger) indexReferences(references []string, tracks []int32) referenceIndex {
	index := referenceIndex{map[string][]int32{}, map[string][]int32{}, map[string][]int32{}}
	if len(references) == 0 {
		return index
	}
	for _, reference := range references {
		index.byID[scrape.ParseID("track", reference)] = nil
		index.byTitle[names.Fold(reference)], index.byDisplayTitle[names.Fold(reference)] = nil, nil
	}
	addIfReferenced := func(tracksByKey map[string][]int32, key string, track int32) {
		if matches, isReferenced := tracksByKey[key]; isReferenced && key != "" {
			tracksByKey[key] = append(matches, track)
		}
	}
	for _, track := range tracks {
		title := m.tracks[track].Title
		addIfReferenced(index.byID, m.tracks[track].ID, track)
		addIfReferenced(index.byTitle, names.Fold(title), track)
		addIfReferenced(index.byDisplayTitle, names.Fold(StripEditionTags(title)), track)
	}
	return index
}

// findTracks returns the tracks that have reference as their id, or else as their full title, or else as their title
// without edition tags.
func (x referenceIndex) findTracks(reference string) (tracks []int32, isID bool) {
	if tracks := x.byID[scrape.ParseID("track", reference)]; tracks != nil {
		return tracks, true
	}
	if tracks := x.byTitle[names.Fold(reference)]; tracks != nil {
		return tracks, false
	}
	return x.byDisplayTitle[names.Fold(reference)], false
}

// resolvedRule holds the tracks that each name of a rule matches.
type resolvedRule struct {
	rule                    Rule
	idMatches, titleMatches [][]int32
}

// resolveRules omits the rules that match none of tracks, because they can be meant for another artist.
func (m *merger) resolveRules(rules []Rule, tracks []int32) (resolvedRules []resolvedRule, warnings []string) {
	var references []string
	for _, rule := range rules {
		references = append(references, rule.Songs...)
	}
	index := m.indexReferences(references, tracks)
	for _, rule := range rules {
		resolved := resolvedRule{rule: rule}
		var unmatched []string
		for _, reference := range rule.Songs {
			matches, isID := index.findTracks(reference)
			switch {
			case isID:
				resolved.idMatches = append(resolved.idMatches, matches)
			case matches != nil:
				resolved.titleMatches = append(resolved.titleMatches, matches)
			default:
				unmatched = append(unmatched,
					fmt.Sprintf("merge rule %q: no track has the id or the whole title %q", rule.Songs, reference))
			}
		}
		if len(unmatched) < len(rule.Songs) {
			resolvedRules, warnings = append(resolvedRules, resolved), append(warnings, unmatched...)
		}
	}
	return resolvedRules, warnings
}

// applyMergeRule unites the tracks of a rule whose Apart is false.
func (m *merger) applyMergeRule(resolved resolvedRule, constraints cannotLinkConstraints) (warnings []string) {
	songs := resolved.rule.Songs
	if len(resolved.idMatches)+len(resolved.titleMatches) < min(2, len(songs)) {
		return nil
	}
	var groups [][]int32
	if len(resolved.idMatches) > 0 {
		groups = m.groupByRuleIDs(resolved)
	} else {
		groups = m.groupByRuleTitles(resolved.titleMatches)
	}
	if len(groups) == 0 {
		return []string{fmt.Sprintf(
			"merge rule %q: these songs are by different artists; name them by track id to merge them", songs)}
	}
	for _, group := range groups {
		slices.SortFunc(group, m.compareByPlaylistCount)
		for _, track := range group {
			switch {
			case m.sets.areConnected(group[0], track):
			case constraints.separates(m.getReleases(group[0]), m.getReleases(track)):
				warnings = []string{fmt.Sprintf("merge rule %q: another rule keeps some of these tracks apart", songs)}
			default:
				m.sets.union(group[0], track, forcedByRule)
			}
		}
	}
	return warnings
}

// groupByRuleIDs returns one group: the tracks that match by id, and those that match by title and whose primary
// artist is credited on one of the former. It returns nil if some title has no such track.
func (m *merger) groupByRuleIDs(resolved resolvedRule) [][]int32 {
	group := slices.Concat(resolved.idMatches...)
	for _, matches := range resolved.titleMatches {
		previousSize := len(group)
		for _, track := range matches {
			if slices.ContainsFunc(resolved.idMatches, func(idMatches []int32) bool {
				return m.artists.isCredited(idMatches[0], m.artists.primaryArtistByTrack[track])
			}) {
				group = append(group, track)
			}
		}
		if len(group) == previousSize {
			return nil
		}
	}
	return [][]int32{group}
}

// groupByRuleTitles returns one group for each primary artist that has a track in every element of titleMatches.
func (m *merger) groupByRuleTitles(titleMatches [][]int32) (groups [][]int32) {
	tracksByArtist, titleCountByArtist := map[int32][]int32{}, map[int32]int{}
	var completeArtists []int32
	for i, matches := range titleMatches {
		for _, track := range matches {
			artist := m.artists.primaryArtistByTrack[track]
			tracksByArtist[artist] = append(tracksByArtist[artist], track)
			if titleCountByArtist[artist] != i {
				continue
			}
			titleCountByArtist[artist]++
			if i+1 == len(titleMatches) {
				completeArtists = append(completeArtists, artist)
			}
		}
	}
	for _, artist := range completeArtists {
		groups = append(groups, tracksByArtist[artist])
	}
	return groups
}

// cannotLinkConstraint forbids a union of tracks that have different labels.
type cannotLinkConstraint struct {
	labelByTrack map[int32]int // From 1, for each name of the rule.
	isolates     bool          // The tracks without a label are a class of their own.
}

type cannotLinkConstraints []cannotLinkConstraint

func newCannotLinkConstraints(rules []resolvedRule) (constraints cannotLinkConstraints) {
	for _, resolved := range rules {
		if !resolved.rule.Apart {
			continue
		}
		constraint := cannotLinkConstraint{labelByTrack: map[int32]int{}, isolates: len(resolved.rule.Songs) == 1}
		// The id matches come last, so that they override the title matches.
		for i, tracks := range slices.Concat(resolved.titleMatches, resolved.idMatches) {
			for _, track := range tracks {
				constraint.labelByTrack[track] = i + 1
			}
		}
		constraints = append(constraints, constraint)
	}
	return constraints
}

// separates reports whether a constraint forbids the union of the track sets a and b.
func (c cannotLinkConstraints) separates(a, b []int32) bool {
	return slices.ContainsFunc(c, func(constraint cannotLinkConstraint) bool {
		first, second := constraint.findLabel(a), constraint.findLabel(b)
		return first != second && (constraint.isolates || first != 0 && second != 0)
	})
}

// findLabel returns the label of the first labeled element of tracks, or 0.
func (c cannotLinkConstraint) findLabel(tracks []int32) int {
	for _, track := range tracks {
		if label := c.labelByTrack[track]; label != 0 {
			return label
		}
	}
	return 0
}
