package merge

import (
	"strings"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// removeAlbumEdition returns the name of album without its edition tags.
func removeAlbumEdition(album string) string {
	for {
		before, tag := cutAlbumTag(album)
		if tag == "" || !isAlbumEditionTag(names.NormalizeWords(tag)) {
			return trimEditionSuffix(album)
		}
		album = before
	}
}

// trimEditionSuffix removes an edition that has no brackets, as in "Fearless Platinum Edition".
func trimEditionSuffix(album string) string {
	for _, suffix := range [...]string{
		" super deluxe edition", " deluxe edition", " deluxe version", " platinum edition", " special edition",
		" expanded edition", " anniversary edition", " remastered",
	} {
		start := len(album) - len(suffix)
		if start > 0 && album[start] == ' ' && strings.EqualFold(album[start:], suffix) {
			return strings.TrimSpace(album[:start])
		}
	}
	return album
}

// isAlbumEditionTag reports whether the normalized tag names an edition that has the same recordings.
func isAlbumEditionTag(tag string) bool {
	if names.ContainsPhrase(tag, "tour edition") {
		return true
	}
	if hasCategory(tag, versionWord) || names.ContainsPhrase(tag, "soundtrack", "ost") || findLanguage(tag) != "" {
		return false
	}
	return isEditionTag(tag) || names.ContainsPhrase(tag, "edition", "edicion", "edicao", "deluxe", "remastered",
		"remaster", "explicit", "bonus", "version", "release", "reissue", "re issue", "expanded", "anniversary",
		"platinum")
}

// cutAlbumTag splits "A (B)", "A [B]", "A - B" and "A: B" at the last tag. tag keeps a closing bracket, and is ""
// if there is no tag.
func cutAlbumTag(album string) (before, tag string) {
	album = strings.TrimSpace(album)
	isBracketed := strings.HasSuffix(album, ")") || strings.HasSuffix(album, "]")
	for i := len(album) - 2; i > 0; i-- {
		c := album[i]
		isSeparator := album[i+1] == ' ' && (c == ':' || c == '-' && album[i-1] == ' ')
		if isBracketed && (c == '(' || c == '[') || !isBracketed && isSeparator {
			return strings.TrimSpace(album[:i]), album[i+1:]
		}
	}
	return album, ""
}

// computeAlbumKey returns a key that is equal for all editions and spellings of one album.
func computeAlbumKey(album string) string { return names.LooseKey(removeAlbumEdition(album)) }

// parseAlbumVersion returns the version that the name of album implies for all its tracks, or "".
func parseAlbumVersion(album string) string {
	words := names.NormalizeWords(album)
	if language := findLanguage(words); language != "" {
		return language
	}
	stem, tags := cutFirstTag(album)
	if _, subtitle, found := strings.Cut(stem, ": "); found {
		tags = subtitle + " " + tags
	}
	tags = names.NormalizeWords(tags)
	switch {
	case names.ContainsPhrase(tags, "deluxe", "bonus", "expanded", "edition"): // It has studio tracks too.
		return ""
	case names.ContainsPhrase(tags, "live"), isLiveAlbumName(names.NormalizeWords(stem)),
		names.ContainsPhrase(words, "unplugged", "in concert", "en vivo", "ao vivo", "en directo", "dal vivo",
			"en concert", "ライブ", "라이브", "演唱会", "演唱會"):
		return liveVersion
	case names.ContainsPhrase(words, "taylors version"):
		return "taylors"
	}
	for _, phrase := range [...]string{
		"acoustic", "karaoke", "instrumentals", "demos", "outtakes", "re recorded", "rerecorded",
	} {
		if names.ContainsPhrase(words, phrase) {
			return parseVersionTag(strings.TrimSuffix(phrase, "s"))
		}
	}
	return ""
}

// isLiveAlbumName is true for the normalized words of "Live at Leeds" and "Wembley Live", and false for those of
// "Live Through This" and "A Reason to Live".
func isLiveAlbumName(words string) bool {
	before, after, found := strings.Cut(" "+words+" ", " live ")
	if !found {
		return false
	}
	switch before[strings.LastIndexByte(before, ' ')+1:] {
	case "to", "i", "we", "you", "they", "long", "let", "and", "only", "me", "us", "gonna", "wanna", "will", "cant":
		return false
	}
	nextWord, _, _ := strings.Cut(after, " ")
	switch nextWord {
	case "", "at", "in", "from", "on", "and", "album", "vol", "aus", "au":
		return true
	}
	return names.IsDigit(nextWord[0])
}

// isCompilation reports whether the album of track is a compilation, by its flag, its album artist or its name.
func isCompilation(track *scrape.Track) bool {
	if track.Compilation || len(track.AlbumArtists) > 0 && names.LooseKey(track.AlbumArtists[0]) == "variousartists" {
		return true
	}
	words := names.NormalizeWords(removeAlbumEdition(track.Album))
	switch words {
	case "1", "1s", "ones", "gold", "greatest":
		return true
	}
	return strings.HasSuffix(words, " gold") || containsYearRange(words) || names.ContainsPhrase(words,
		"hits", "playlist", "cd set", "box set", "best of", "very best", "collection", "anthology", "essential",
		"essentials", "singles", "compilation", "definitive", "number ones", "number 1s", "retrospective",
		"past masters", "rarities", "now thats what", "exitos", "grandes sucessos", "ベスト", "精选", "精選")
}

// containsYearRange reports whether words has two consecutive ascending years, as "The Beatles 1967 - 1970" does.
func containsYearRange(words string) bool {
	previous := ""
	for word := range strings.SplitSeq(words, " ") {
		if isYear(previous) && isYear(word) && previous < word {
			return true
		}
		previous = word
	}
	return false
}

func isSoundtrack(album string) bool {
	return names.ContainsPhrase(names.NormalizeWords(album), "soundtrack", "motion picture", "ost")
}
