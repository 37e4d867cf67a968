package merge

import "slices"

// hasPrimaryArtistOf reports whether r credits the first artist of other, or neither has a credit.
func (r *recording) hasPrimaryArtistOf(other *recording) bool {
	if len(other.artistKeys) == 0 {
		return len(r.artistKeys) == 0
	}
	return slices.Contains(r.artistKeys, other.artistKeys[0])
}

// matchArtistAndTitle returns the evidence that a and b are one song, from their artists and titles.
func matchArtistAndTitle(a, b *recording) evidence {
	if !a.hasPrimaryArtistOf(b) || !b.hasPrimaryArtistOf(a) {
		return 0
	}
	reason := matchTitle(a, b)
	if len(a.artistKeys) == 0 && reason&(sameAlbum|sameDuration) == 0 { // They can be different artists' songs.
		return 0
	}
	return reason
}

// matchTitle returns the evidence that two tracks of one artist are one song.
func matchTitle(a, b *recording) evidence {
	reason := compareTitles(a, b)
	if reason == 0 || areDifferentRecordings(a, b) {
		return 0
	}
	if haveSameAlbum(a, b) {
		reason |= sameAlbum
	}
	if areDurationsWithin(a, b, equalToleranceMS) {
		reason |= sameDuration
	}
	if !isConfirmedByMetadata(a, b, reason) {
		return 0
	}
	return reason
}

// compareTitles returns the kind of match between the titles of a and b, or 0.
func compareTitles(a, b *recording) evidence {
	switch {
	case a.title.key != b.title.key && (a.title.addsSubtitleTo(&b.title) || b.title.addsSubtitleTo(&a.title)):
		return differentSubtitle
	case a.title.key != b.title.key:
		return 0
	case a.track.Title == b.track.Title:
		return sameTitle
	case a.title.guests != b.title.guests:
		return differentGuests
	case a.title.hasEditionTag || b.title.hasEditionTag:
		return differentEdition
	}
	return differentSpelling
}

// isConfirmedByMetadata reports whether the albums and durations confirm a title match that is ambiguous by itself.
func isConfirmedByMetadata(a, b *recording, reason evidence) bool {
	_, hasDurations := getDurationGap(a, b)
	isSameAlbum, isSameDuration := reason&sameAlbum != 0, reason&sameDuration != 0
	first, second := a.creditedWords, b.creditedWords
	addsGuest := containsAllWords(first, second) != containsAllWords(second, first)
	kind := classifyTitle(a.title.key)
	switch {
	case reason&differentSubtitle != 0:
		return areDurationsWithin(a, b, exactToleranceMS)
	case kind != specificTitle && hasDurations:
		return areDurationsWithin(a, b, exactToleranceMS) || isSameAlbum && isSameDuration && kind == uniquePerAlbum
	case kind != specificTitle:
		return isSameAlbum && kind == uniquePerAlbum
	case addsGuest && (hasDurations || reason&differentGuests != 0): // An added guest often means a new recording.
		return areDurationsWithin(a, b, remakeToleranceMS) || isSameAlbum && !hasDurations
	case a.version == liveVersion: // The tag does not identify the concert.
		return isSameDuration || isSameAlbum
	case hasDurations && areOnDifferentStudioAlbums(a, b):
		return areDurationsWithin(a, b, remakeToleranceMS)
	}
	return true
}

// matchISRC returns sameISRC if a and b have equal ISRCs. Labels reuse and mistype these codes, so the titles and
// durations must be consistent with a match.
func matchISRC(a, b *recording) evidence {
	gap, _ := getDurationGap(a, b)
	isConfirmed := false
	switch {
	case a.track.ISRC != b.track.ISRC:
	case a.track.Title == "" || b.track.Title == "":
		isConfirmed = true
	case a.title.key == b.title.key && a.version == b.version && classifyTitle(a.title.key) == specificTitle:
		isConfirmed = haveNestedCredits(a, b) || areDurationsWithin(a, b, defaultToleranceMS)
	case a.version != b.version || hasCategory(a.title.tags, versionWord) || hasCategory(b.title.tags, versionWord):
		isConfirmed = a.title.stem == b.title.stem && areDurationsWithin(a, b, equalToleranceMS)
	default:
		isConfirmed = gap <= isrcToleranceMS && a.title.overlaps(&b.title)
	}
	if isConfirmed {
		return sameISRC
	}
	return 0
}
