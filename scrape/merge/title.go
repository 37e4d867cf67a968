package merge

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/playmine/playmine/internal/names"
)

// parsedTitle is a normalized title without the parts that vary between releases of one recording. An unrecognized
// tag stays in the key, so a tag in an unknown language keeps two songs apart.
type parsedTitle struct {
	key           string // Equal for all releases of one song.
	stem          string // The key of the text before the first tag.
	tags          string // The normalized words of the tags that are part of the key.
	guests        string // The normalized words of the "feat." tags.
	hasEditionTag bool   // A tag such as "Remastered" was removed.
	hashes        titleHashes
}

// titleHashes holds the hash of a title's stem and, if the key differs from the stem, of the key. 0 means none.
type titleHashes [2]uint64

func parseTitle(title string) parsedTitle {
	var parser titleParser
	parser.parse(title)
	parsed := parsedTitle{
		tags:   strings.TrimSpace(string(parser.words[parser.stemLength:])),
		guests: strings.TrimSpace(string(parser.guests)), hasEditionTag: parser.hasEditionTag,
	}
	stem, key := parser.compactKeys()
	parsed.stem, parsed.key, parsed.hashes = string(stem), string(key), hashKeys(stem, key)
	return parsed
}

// overlaps reports whether the key of either title contains the stem of the other.
func (t *parsedTitle) overlaps(other *parsedTitle) bool {
	return strings.Contains(t.key, other.stem) || strings.Contains(other.key, t.stem)
}

// addsSubtitleTo reports whether t consists of other and a subtitle.
func (t *parsedTitle) addsSubtitleTo(other *parsedTitle) bool {
	return t.stem == other.key && t.tags != "" && isSubtitle(t.tags, !names.IsASCII(t.stem))
}

// titleParser parses titles, and reuses its buffers between calls.
type titleParser struct {
	words         []byte // The normalized stem, followed by the retained tags.
	stemLength    int
	guests        []byte
	stemBuffer    []byte
	yearOffset    int // The offset in words of the last tag if that is a year, or 0.
	hasEditionTag bool
}

// compactKeys returns the keys of the parsed title without and with its tags. It overwrites p.words, and the results
// are valid until the next call of parse.
func (p *titleParser) compactKeys() (stem, key []byte) {
	if p.stemLength == len(p.words) {
		key = names.CompactWords(p.words)
		return key, key
	}
	p.stemBuffer = append(p.stemBuffer[:0], p.words[:p.stemLength]...)
	return names.CompactWords(p.stemBuffer), names.CompactWords(p.words)
}

// computeHashes returns parseTitle(title).hashes without allocating the strings.
func (p *titleParser) computeHashes(title string) titleHashes {
	p.parse(title)
	return hashKeys(p.compactKeys())
}

func hashKeys(stem, key []byte) (hashes titleHashes) {
	if len(stem) > 0 {
		hashes[0] = maphash.Bytes(hashSeed, stem)
	}
	if len(key) != len(stem) {
		hashes[1] = maphash.Bytes(hashSeed, key)
	}
	return hashes
}

func (p *titleParser) parse(title string) {
	if !names.IsASCII(title) {
		title = names.Fold(title) // Also converts dashes and brackets to ASCII.
	}
	title, leadingTag := cutLeadingEditionTag(title)
	stem, tags := cutFirstTag(title)
	stem, guests := cutGuests(stem)
	stem = strings.TrimSpace(stem)
	p.guests, p.yearOffset, p.hasEditionTag = names.AppendWords(p.guests[:0], guests), 0, leadingTag != ""
	p.words = normalizePartNumbers(names.AppendFoldedWords(p.words[:0], trimDuplicateSuffix(stem)))
	if len(p.words) == 0 {
		p.words = append(p.words, stem...)
	} else if stem[0] == '(' && strings.IndexByte(stem, ')') == len(stem)-1 {
		p.words = append(p.words, ')') // "Exchange" and "(Exchange)" are two songs of one album.
	}
	p.stemLength = len(p.words)
	for tags != "" {
		var tag string
		tag, tags = cutFirstTag(tags)
		if isSoundtrackTag(tag) {
			p.hasEditionTag = true
			continue
		}
		for part := range strings.FieldsFuncSeq(tag, func(r rune) bool { return r == '/' || r == ';' }) {
			p.addTag(names.NormalizeWords(part))
		}
	}
}

// addTag appends the normalized tag to p.words or p.guests, or discards it if it names an edition or a producer.
func (p *titleParser) addTag(tag string) {
	firstWord, rest, _ := strings.Cut(tag, " ")
	switch firstWord {
	case "", "prod", "produced":
		return
	case "feat", "ft", "featuring", "with":
		if !hasCategory(rest, versionWord) {
			p.guests = append(append(p.guests, ' '), rest...)
			return
		}
	}
	if before, guests := cutGuests(tag); guests != "" && !hasCategory(guests, versionWord) {
		tag, p.guests = before, append(append(p.guests, ' '), guests...)
	}
	previousYearOffset := p.yearOffset
	p.yearOffset = 0
	switch {
	case isEditionTag(tag):
		p.hasEditionTag = true
		if previousYearOffset > 0 && strings.Contains(tag, "master") { // As in "2011 - Remaster".
			p.words = p.words[:previousYearOffset]
		}
		return
	case isYear(tag) && p.hasEditionTag:
		return
	case isYear(tag):
		p.yearOffset = len(p.words)
	}
	if hasCategory(tag, versionWord) {
		tag = strings.TrimSuffix(tag, " version")
	}
	p.words = append(append(p.words, ' '), normalizePartNumbers([]byte(tag))...)
}

// cutLeadingEditionTag splits "**Bonus Track** Diamonds" and "[Explicit] Power" into the rest of the title and the
// normalized tag. If title starts with no edition tag, it returns title and "".
func cutLeadingEditionTag(title string) (rest, tag string) {
	if title == "" || title[0] != '*' && title[0] != '[' {
		return title, ""
	}
	closing := "] "
	if title[0] == '*' {
		closing = "* "
	}
	tag, rest, _ = strings.Cut(title, closing)
	tag = names.NormalizeWords(strings.Trim(tag, "*["))
	if rest == "" || !isEditionTag(tag) {
		return title, ""
	}
	return rest, tag
}

// trimDuplicateSuffix removes the ".1" with which labels distinguish an album's "Mercy.1" from the single.
// It leaves numbers such as those of "No.1" and "Vol.1".
func trimDuplicateSuffix(title string) string {
	before, found := strings.CutSuffix(title, ".1")
	if !found {
		return title
	}
	lastWord := names.NormalizeWords(before[strings.LastIndexAny(before, " .")+1:])
	if len(lastWord) <= len("vol") || names.IsDigit(lastWord[len(lastWord)-1]) ||
		classifyWord(lastWord) != unknownWord || classifyTitle(lastWord) != specificTitle {
		return title
	}
	return before
}

// normalizePartNumbers rewrites "part two" and "pt ii" as "pt 2". It overwrites its argument.
func normalizePartNumbers(text []byte) []byte {
	if !bytes.Contains(text, []byte("pt ")) && !bytes.Contains(text, []byte("part ")) {
		return text
	}
	words := strings.Split(string(text), " ")
	for i, word := range words[:len(words)-1] {
		if word != "part" && word != "pt" {
			continue
		}
		if index := slices.Index(numerals, words[i+1]); index >= 0 {
			words[i+1] = strconv.Itoa(index/2 + 1)
		}
		if next := words[i+1]; next != "" && names.IsDigit(next[0]) {
			words[i] = "pt"
		}
	}
	return append(text[:0], strings.Join(words, " ")...)
}

// numerals has the Roman numeral and the English word for each number from 1 to 9.
var numerals = strings.Fields("i one ii two iii three iv four v five vi six vii seven viii eight ix nine")

// isSoundtrackTag reports whether the raw tag only names the film or series that the song is from.
func isSoundtrackTag(tag string) bool {
	words := names.NormalizeWords(tag)
	if names.ContainsPhrase(words, "soundtrack", "motion picture") {
		return !hasCategory(words, versionWord) && findLanguage(words) == ""
	}
	return strings.HasPrefix(words, "from ") && !hasCategory(words, versionWord) && findLanguage(words) == "" &&
		(strings.Contains(tag, `"`) || names.ContainsPhrase(words, "film", "movie", "series"))
}

// cutFirstTag splits text at its first opening bracket or " - ". A bracket at offset 0 is part of the stem, as in
// "(I Can't Get No) Satisfaction".
func cutFirstTag(text string) (before, after string) {
	for i, r := range text {
		switch r {
		case '(', '[', '{', '【':
			if i > 0 {
				return text[:i], text[i+utf8.RuneLen(r):]
			}
		case '-':
			if i > 0 && text[i-1] == ' ' && strings.HasPrefix(text[i:], "- ") {
				return text[:i-1], text[i+2:]
			}
		}
	}
	return text, ""
}
