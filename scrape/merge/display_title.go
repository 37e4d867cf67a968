package merge

import (
	"strings"

	"github.com/playmine/playmine/internal/names"
)

// maxTagsPerTitle is the number of trailing tags that removeTags examines.
const maxTagsPerTitle = 8

// removeTags returns title without the tags, and the parts of tags, whose normalized words satisfy isRemovable.
// With isEditionTag, "Help! - Live / Remastered" becomes "Help! - Live".
func removeTags(title string, isRemovable func(tag string) bool) string {
	if names.IsASCII(title) && !strings.ContainsAny(title, "-)]*") {
		return title
	}
	if rest, tag := cutLeadingEditionTag(title); tag != "" && isRemovable(tag) {
		title = rest
	}
	keptSuffix, followsRemaster := "", false
	for range maxTagsPerTitle {
		before, tag, closing, found := cutTrailingTag(title)
		if !found {
			break
		}
		words := names.NormalizeWords(tag)
		if isRemovable(words) || followsRemaster && isYear(words) { // As in "Glass - 1999 - Remaster".
			followsRemaster = strings.Contains(words, "master")
		} else {
			opening := title[len(before) : len(title)-len(tag)-len(closing)]
			keptSuffix, followsRemaster = opening+removeTagParts(tag, isRemovable)+closing+keptSuffix, false
		}
		title = before
	}
	return title + keptSuffix
}

// removeTagParts removes the trailing parts of tag that follow "/", ";" or " - " and satisfy isRemovable.
func removeTagParts(tag string, isRemovable func(tag string) bool) string {
	for range maxTagsPerTitle {
		start := max(strings.LastIndexAny(tag, "/;"), strings.LastIndex(tag, " - "))
		if start <= 0 || !isRemovable(names.NormalizeWords(tag[start:])) {
			break
		}
		tag = strings.TrimSpace(tag[:start])
	}
	return tag
}

// cutTrailingTag splits title at its final bracketed tag or, if it does not end in a bracket, at its last dash.
// before has no trailing space, and is never empty if found is true.
func cutTrailingTag(title string) (before, tag, closing string, found bool) {
	start, end := -1, 0
	for _, brackets := range [...][2]string{{"(", ")"}, {"[", "]"}, {"（", "）"}, {"【", "】"}} {
		if strings.HasSuffix(title, brackets[1]) {
			start, closing = strings.LastIndex(title, brackets[0]), brackets[1]
			end = start + len(brackets[0])
		}
	}
	for _, dash := range [...]string{" - ", " – ", " — "} {
		if i := strings.LastIndex(title, dash); closing == "" && i > start {
			start, end = i, i+len(dash)
		}
	}
	before = strings.TrimRight(title[:max(start, 0)], " ")
	if before == "" {
		return title, "", "", false
	}
	return before, title[end : len(title)-len(closing)], closing, true
}

// isRemasterTag reports whether the normalized tag names an edition that is a remaster.
func isRemasterTag(tag string) bool { return isEditionTag(tag) && strings.Contains(tag, "master") }

// restoreDistinguishingTags gives tags such as "Radio Edit" back to the songs that would otherwise have the same
// title as another song of the artist. Remaster tags stay removed, because they do not describe the recording.
func (m *merger) restoreDistinguishingTags(songs []Song, songByTrack []int32) {
	var ambiguousSongs []int32
	songByTitle := map[string]int32{}
	for _, group := range m.titleGroups {
		clear(songByTitle)
		for _, track := range group {
			song := songByTrack[track]
			if song < 0 {
				continue
			}
			if other, found := songByTitle[songs[song].Title]; found && other != song {
				ambiguousSongs = append(ambiguousSongs, song, other)
			}
			songByTitle[songs[song].Title] = song
		}
	}
	for _, song := range ambiguousSongs {
		songs[song].Title = removeTags(m.getFullTitle(songs[song].Releases[0].Track), isRemasterTag)
	}
}

// StripEditionTags returns title without tags such as "Remastered" or "Album Version", as Song.Title has it.
func StripEditionTags(title string) string { return removeTags(title, isEditionTag) }
