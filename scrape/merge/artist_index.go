package merge

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/scrape"
)

// unknownArtist is the artist index of the tracks that have no credit.
const unknownArtist = 0

// artistIndex numbers the artists of a list of tracks.
type artistIndex struct {
	splitter    creditSplitter
	creditLists []creditList
	aliases     []artistAlias
	entries     []artistEntry // By artist index.

	// These are indexed by track. The last two duplicate the credit list's data, for CPU cache locality.
	creditListByTrack    []int32
	primaryArtistByTrack []int32
	isSoloByTrack        []bool
}

// artistEntry holds the canonical name and id of one artist.
type artistEntry struct{ name, id string }

// credit is an artist's name and id as one track gives them. The id can be empty.
type credit struct{ name, id string }

// creditList is a distinct list of credits, shared by all tracks that have it.
type creditList struct {
	credits []credit
	// These are set by resolveAliases, and have one element for each distinct artist.
	artists []int32 // [unknownArtist] if there are no credits.
	names   []string
	ids     []string // nil if no artist has an id.
}

// newArtistIndex splits the credits of tracks, but never request.name. The caller must then call resolveAliases.
func newArtistIndex(tracks []scrape.Track, request artistRequest) *artistIndex {
	x := &artistIndex{creditListByTrack: make([]int32, len(tracks))}
	firstTracks := x.internCreditLists(tracks)
	x.splitter = newCreditSplitter(append(listNamesWithCommas(firstTracks), request.name)...)
	x.creditLists = make([]creditList, len(firstTracks))
	parallel.ForRanges(len(firstTracks), trackBatchSize, func(from, to int) {
		for i := from; i < to; i++ {
			x.creditLists[i].credits = x.splitter.splitCredits(firstTracks[i].Artists, firstTracks[i].ArtistIDs)
		}
	})
	x.splitJointCredits(tracks, request.name)
	return x
}

// internCreditLists fills creditListByTrack, and returns the first track with each distinct credit list. It compares
// lists by 64-bit hash only, which avoids a cache miss for each string.
func (x *artistIndex) internCreditLists(tracks []scrape.Track) (firstTracks []*scrape.Track) {
	hashes := make([]uint64, len(tracks))
	parallel.ForRanges(len(tracks), trackBatchSize, func(from, to int) {
		for i := from; i < to; i++ {
			for _, texts := range [...][]string{tracks[i].Artists, tracks[i].ArtistIDs} {
				for _, text := range texts {
					hashes[i] = hashes[i]*0x9e3779b97f4a7c15 + maphash.String(hashSeed, text)
				}
			}
		}
	})
	indexByHash := make(map[uint64]int32, len(tracks)/8)
	for i, hash := range hashes {
		index, found := indexByHash[hash]
		if !found {
			index = int32(len(firstTracks))
			indexByHash[hash], firstTracks = index, append(firstTracks, &tracks[i])
		}
		x.creditListByTrack[i] = index
	}
	return firstTracks
}

// listNamesWithCommas returns the names that contain a comma although their source has delimited them, either by
// splitting the list or by giving an id.
func listNamesWithCommas(tracks []*scrape.Track) (commaNames []string) {
	for _, track := range tracks {
		for i, name := range track.Artists {
			if (len(track.Artists) > 1 || getArtistID(track.ArtistIDs, i) != "") && strings.Contains(name, ",") {
				commaNames = append(commaNames, name)
			}
		}
	}
	return commaNames
}

// getArtistID returns ids[i], or "" if ids is shorter.
func getArtistID(ids []string, i int) string {
	if i < len(ids) {
		return ids[i]
	}
	return ""
}

// getCreditList returns the credit list of track.
func (x *artistIndex) getCreditList(track int32) *creditList {
	return &x.creditLists[x.creditListByTrack[track]]
}

// getArtists returns the artists of track in credit order, or [unknownArtist].
func (x *artistIndex) getArtists(track int32) []int32 {
	if x.isSoloByTrack[track] {
		return x.primaryArtistByTrack[track : track+1]
	}
	return x.getCreditList(track).artists
}

func (x *artistIndex) isCredited(track, artist int32) bool {
	return slices.Contains(x.getArtists(track), artist)
}
