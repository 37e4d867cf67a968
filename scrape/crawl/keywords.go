package crawl

import (
	_ "embed" // For the keyword list.
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/names"
)

// The prior yields of the kinds of keyword.
const (
	metadataPrior      = 0.4  // The artist's name, and the service's genres for the artist.
	popPrior           = 0.25 // The seed keyword "pop", the most common genre.
	majorPrior         = 0.1  // The other seed keywords, and the heads of the major families.
	relatedArtistPrior = 0.1
	termPrior          = 0.06  // A term from the name of a playlist that holds the artist.
	minorPrior         = 0.025 // The heads of the other families.
)

const (
	// priorHalvingHits is the number of playlists with the artist at which the built-in priors are halved.
	// Those priors serve to find the artist's genre, and matter less once it is known.
	priorHalvingHits = 8.0
	// memberPriorShare is the share of a head's prior that its members have before the head has any results.
	memberPriorShare = 0.4
	// maxRelatedKeywords is the number of related artists whose names are candidate keywords.
	maxRelatedKeywords = 5
)

//go:embed keywords.txt
var keywordList string

// keywordFamily is a broad genre, language or occasion with its narrower keywords.
type keywordFamily struct {
	head    string
	members []string
	isMajor bool
}

var getKeywordFamilies = sync.OnceValue(func() (families []keywordFamily) {
	isMajor := true
	for line := range strings.Lines(keywordList) {
		isMajor = isMajor && strings.TrimSpace(line) != ""
		head, members, isFamily := strings.Cut(strings.TrimSpace(line), ": ")
		if isFamily && !strings.HasPrefix(head, "#") {
			families = append(families, keywordFamily{head, strings.Split(members, ", "), isMajor})
		}
	}
	return families
})

// yearPattern matches a digit or a decade, in the result of [names.NormalizeWords].
var yearPattern = regexp.MustCompile(
	`\pN|\b(fifties|sixties|seventies|eighties|nineties|noughties|(se[st]|och|nov)ent\w+|\w+ziger)\b`)

// stopWords are too general to describe a playlist, alone or as part of a term.
var stopWords = strings.Fields(`a all an and at best but by da das de del der des die du e el en et for from hip hop i
	in is it la las le les list los me mix music musica musik musique my n new of on para playlist playlists s song
	songs the this to top tracks und vol with y you your`)

// listTerms returns the distinct words and bigrams of normalized words.
func listTerms(words string) (terms []string) {
	fields := strings.Fields(words)
	for i, word := range fields {
		terms = appendDistinct(terms, word)
		if i > 0 {
			terms = appendDistinct(terms, fields[i-1]+" "+word)
		}
	}
	return terms
}

// listPriors returns the prior yield of every candidate keyword of d, by lower-case text. sample is the visited
// playlists, and playlistsByTerm indexes it by the terms of their names.
func (d *discovery) listPriors(
	sample []*playlistDigest, playlistsByTerm map[string][]*playlistDigest, collectEvidence func(text string) evidence,
) map[string]float64 {
	priors, titles := map[string]float64{}, d.collectTitles(sample)
	// A search for a song, an album or a year would bias the sample toward some of the artist's songs.
	propose := func(text string, prior float64) {
		text = strings.ToLower(strings.Join(strings.Fields(text), " "))
		if words := names.NormalizeWords(text); words != "" && !titles[words] && !yearPattern.MatchString(words) {
			priors[text] = max(priors[text], prior)
		}
	}
	decay := priorHalvingHits / (priorHalvingHits + float64(d.countHits(sample)))
	for _, family := range getKeywordFamilies() {
		headPrior := decay * minorPrior
		if family.isMajor {
			headPrior = decay * majorPrior
		}
		propose(family.head, headPrior)
		observed := collectEvidence(family.head)
		for _, member := range family.members {
			propose(member, (observed.reward+memberPriorShare*headPrior)/(observed.weight+1))
		}
	}
	for _, genre := range d.record.Genres {
		for part := range strings.SplitSeq(genre, "/") {
			propose(part, metadataPrior)
		}
	}
	for _, name := range d.record.RelatedArtists[:min(maxRelatedKeywords, len(d.record.RelatedArtists))] {
		propose(name, relatedArtistPrior)
	}
	titleWords := map[string]bool{}
	for title := range titles {
		for word := range strings.FieldsSeq(title) {
			titleWords[word] = true
		}
	}
	isOutsideTitles := func(word string) bool { return !titleWords[word] }
	for term, playlists := range playlistsByTerm {
		if d.countHits(playlists) > 0 && isSpecificTerm(term) &&
			slices.ContainsFunc(strings.Fields(term), isOutsideTitles) {
			propose(term, termPrior)
		}
	}
	for _, a := range d.arms {
		text := strings.ToLower(a.keyword.Text)
		switch {
		case a.isSeed && a.keyword.Text == d.artist.Name:
			priors[text] = metadataPrior
		case a.isSeed && text == "pop":
			priors[text] = max(priors[text], decay*popPrior)
		case a.isSeed:
			priors[text] = max(priors[text], decay*majorPrior)
		default:
			propose(text, 0)
		}
	}
	for _, text := range d.record.EmptyKeywords {
		delete(priors, text)
	}
	return priors
}

// countHits returns the number of playlists that hold the artist of d.
func (d *discovery) countHits(playlists []*playlistDigest) (count int) {
	for _, digest := range playlists {
		if digest.songTitles[d.artist] != nil {
			count++
		}
	}
	return count
}

// isSpecificTerm reports whether term has at least three bytes and no stop word.
func isSpecificTerm(term string) bool {
	isStopWord := func(word string) bool { return slices.Contains(stopWords, word) }
	return len(term) >= 3 && !slices.ContainsFunc(strings.Fields(term), isStopWord)
}

// collectTitles returns the set of the artist's song and album titles in sample, normalized and without version tags.
func (d *discovery) collectTitles(sample []*playlistDigest) map[string]bool {
	rawTitles, titles := map[string]bool{}, map[string]bool{}
	for _, digest := range sample {
		for _, title := range slices.Concat(digest.songTitles[d.artist], digest.albumTitles[d.artist]) {
			rawTitles[title] = true
		}
	}
	for title := range rawTitles {
		for _, separator := range []string{" (", " [", " - "} {
			title, _, _ = strings.Cut(title, separator)
		}
		titles[names.NormalizeWords(title)] = true
	}
	return titles
}
