package merge

import (
	"strings"

	"github.com/playmine/playmine/internal/names"
)

// tagCategory is the meaning of a word in a tag of a title or an album.
type tagCategory uint8

const (
	unknownWord tagCategory = iota
	neutralWord             // It does not change the meaning of an editionWord.
	editionWord             // It marks another release of the same recording.
	versionWord             // It marks another recording.
)

// classifyWord returns the category of a normalized word.
func classifyWord(word string) tagCategory {
	switch word {
	case "remaster", "remastered", "remasters", "remastering", "mastered", "master", "remasterizado", "remasterizada",
		"remasterise", "remasterisee", "rimasterizzato", "remasterisiert", "ремастер", "ремастеринг", "리마스터",
		"리마스터링", "重制", "重制版", "重製版",
		"explicit", "clean", "edited", "dirty", "censored", "uncensored", "amended",
		"album", "lp", "ep", "single", "radio", "edit", "main", "original", "originale", "mono", "stereo",
		"length", "bonus", "deluxe", "expanded", "anniversary", "reissue", "edition", "soundtrack", "ost":
		return editionWord
	case "version", "ver", "mix", "track", "digital", "digitally", "re", "the", "and", "in", "full", "non", "us", "uk",
		"u", "s", "7", "45", "inch", "bit", "24", "super", "special", "standard", "cut", "w", "o", "versao", "версия":
		return neutralWord
	case "live", "vivo", "directo", "unplugged", "concert", "tour", "session", "sessions", "ライブ", "ライヴ", "现场",
		"現場", "라이브",
		"remix", "remixed", "remixes", "rmx", "rework", "dub", "vip", "bootleg", "mashup", "extended", "club",
		"acoustic", "acustico", "acustica", "acoustique", "stripped", "piano", "orchestral", "instrumental",
		"instrumentals", "inst", "orchestra", "strings", "vocal", "vocals", "playback", "backing",
		"karaoke", "acapella", "cappella", "demo", "demos", "take", "outtake", "alternate", "rehearsal",
		"recorded", "rerecorded", "rerecording", "recordings", "taylors", "cover", "slowed", "sped", "commentary",
		"reprise", "interlude", "intro", "outro", "skit", "prelude", "part", "pt", "pts":
		return versionWord
	}
	if strings.TrimLeft(word, "0123456789年") == "リマスター" { // Japanese has no space after the year.
		return editionWord
	}
	if isYear(word) || len(word) > 2 && names.IsDigit(word[0]) && strings.HasSuffix(word, "th") {
		return neutralWord
	}
	return unknownWord
}

// isYear reports whether word is a number from 1900 to 2099.
func isYear(word string) bool {
	return len(word) == 4 && (word[:2] == "19" || word[:2] == "20") && names.IsDigit(word[2]) && names.IsDigit(word[3])
}

// hasCategory reports whether any of the normalized words has the category.
func hasCategory(words string, category tagCategory) bool {
	for word := range strings.SplitSeq(words, " ") {
		if classifyWord(word) == category {
			return true
		}
	}
	return false
}

// isEditionTag reports whether the normalized tag has an editionWord and every other word is a neutralWord, as
// "2011 remastered version" does. A year alone and "2019 mix" are not edition tags.
func isEditionTag(tag string) bool {
	hasEditionWord := false
	for word := range strings.SplitSeq(tag, " ") {
		switch classifyWord(word) {
		case editionWord:
			hasEditionWord = true
		case unknownWord, versionWord:
			return false
		}
	}
	return hasEditionWord
}

const liveVersion = "live"

// parseVersionTag returns the version that the normalized tags name, if an album's name can imply the same version.
// Otherwise it returns "".
func parseVersionTag(tags string) string {
	switch tags {
	case "live", "ao vivo", "en vivo", "en directo", "dal vivo", "ライブ", "라이브", "现场", "現場":
		return liveVersion
	case "acoustic", "karaoke", "instrumental", "demo", "outtake", "taylors":
		return tags
	case "re recorded", "rerecorded", "re recording":
		return "rerecorded"
	}
	for word := range strings.SplitSeq(tags, " ") {
		if languageByWord[word] == "" && !isLanguageMarker(word) {
			return ""
		}
	}
	return findLanguage(tags)
}

// isSubtitle reports whether the normalized tag resembles "Bury Me" or "The Piña Colada Song" rather than the name
// of a version. If isStemNonLatin, any Latin words can be a translation of the stem.
func isSubtitle(tag string, isStemNonLatin bool) bool {
	if hasCategory(tag, versionWord) || hasCategory(tag, editionWord) || languageByWord[tag] != "" ||
		findLanguage(tag) != "" ||
		names.ContainsPhrase(tag, "version", "ver", "mix", "track", "style", "by", "at", "from", "without", "no") {
		return false
	}
	if isStemNonLatin && names.IsASCII(tag) && !strings.ContainsAny(tag, "0123456789") && len(tag) > len("iii") {
		return true
	}
	return strings.Contains(tag, " ") &&
		names.ContainsPhrase(tag, "i", "im", "me", "my", "you", "your", "we", "it", "its", "is", "so", "love", "song",
			"theme")
}

// titleKind specifies whether a title is generic, so that one artist can have several songs with it.
type titleKind uint8

const (
	specificTitle      titleKind = iota
	uniquePerAlbum               // A generic title that an album has at most once, such as "Intro".
	repeatablePerAlbum           // A generic title that an album can repeat, such as "Skit".
)

// classifyTitle returns the kind of the title with the given key.
func classifyTitle(key string) titleKind {
	unnumbered := strings.TrimRight(key, "0123456789# ")
	switch unnumbered {
	case "intro", "introduction", "introduccion", "introducao", "outro", "prologue", "epilogue", "overture", "finale",
		"opening", "ending", "theme", "maintheme", "maintitle", "maintitles", "endtitle", "endtitles", "endcredits",
		"hiddentrack", "i", "ii", "iii", "iv", "интро", "аутро", "вступление", "イントロ", "序曲", "序章", "인트로":
		return uniquePerAlbum
	case "interlude", "interludio", "intermission", "intermezzo", "skit", "prelude", "reprise", "instrumental",
		"applause", "freestyle", "untitled", "unknown", "track", "audiotrack", "bonustrack", "chapter", "kapitel", "pt",
		"teil", "скит", "無題", "无题", "allegro", "allegretto", "andante", "adagio", "largo", "presto", "aria",
		"recitative", "recitativo", "rezitativ", "chorale", "minuet", "sarabande", "gigue":
		if unnumbered != key {
			return uniquePerAlbum
		}
		return repeatablePerAlbum
	}
	return specificTitle
}
