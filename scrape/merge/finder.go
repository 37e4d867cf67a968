package merge

import (
	"slices"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/scrape"
)

// Finder matches tracks from another source to songs. It is safe for concurrent use.
type Finder struct {
	index       *trackIndex
	songByTrack []int
}

// NewFinder indexes the releases of songs.
func NewFinder(songs []Song) *Finder {
	finder := &Finder{}
	var tracks []*scrape.Track
	add := func(track *scrape.Track, song int) {
		tracks, finder.songByTrack = append(tracks, track), append(finder.songByTrack, song)
	}
	for i := range songs {
		for _, release := range songs[i].Releases {
			add(release.Source, i)
		}
		// The song itself has the canonical name of a renamed artist.
		if len(songs[i].Releases) == 0 || songs[i].Artist() != songs[i].Releases[0].Source.Artist() {
			add(&songs[i].Track, i)
		}
	}
	finder.index = newTrackIndex(tracks)
	return finder
}

// Find returns the index of the song that matches track by id, or else by ISRC, or else by artist and title.
func (f *Finder) Find(track *scrape.Track) (song int, found bool) {
	for _, find := range [...]func(*scrape.Track) []int32{f.index.findByID, f.index.findByISRC, f.index.findByName} {
		if matches := find(track); len(matches) > 0 {
			return f.songByTrack[matches[0]], true
		}
	}
	return 0, false
}

// trackIndex is an inverted index that finds the releases of a track from another source.
type trackIndex struct {
	recordings   []*recording
	byID, byISRC map[string][]int32
	byName       map[titleArtistKey][]int32
	hasTitleHash map[uint64]bool // The title hashes in byName, which reject most queries before parsing.
}

type titleArtistKey struct {
	titleHash uint64
	artistKey string
}

func newTrackIndex(tracks []*scrape.Track) *trackIndex {
	x := &trackIndex{
		recordings: make([]*recording, len(tracks)), byID: map[string][]int32{}, byISRC: map[string][]int32{},
		byName: map[titleArtistKey][]int32{}, hasTitleHash: map[uint64]bool{},
	}
	parallel.ForRanges(len(tracks), trackBatchSize, func(from, to int) {
		for i := from; i < to; i++ {
			x.recordings[i] = parseRecording(tracks[i])
		}
	})
	for i, r := range x.recordings {
		if r.track.ID != "" {
			addPosting(x.byID, r.track.ID, i)
		}
		if r.track.ISRC != "" {
			addPosting(x.byISRC, r.track.ISRC, i)
		}
		for _, key := range r.listIndexKeys() {
			addPosting(x.byName, key, i)
			x.hasTitleHash[key.titleHash] = true
		}
	}
	return x
}

func addPosting[K comparable](index map[K][]int32, key K, track int) {
	if len(index[key]) < maxComparisons {
		index[key] = append(index[key], int32(track))
	}
}

// listIndexKeys pairs each title hash with each artist key, or with "" if there is no artist.
func (r *recording) listIndexKeys() (keys []titleArtistKey) {
	for _, hash := range r.title.hashes {
		if hash == 0 {
			continue
		}
		for _, artistKey := range r.artistKeys {
			keys = append(keys, titleArtistKey{hash, artistKey})
		}
		if len(r.artistKeys) == 0 {
			keys = append(keys, titleArtistKey{hash, ""})
		}
	}
	return keys
}

// findByID returns the tracks with the id of track. For an id that is not a service's, the titles must also overlap,
// because two files can give one id to different songs.
func (x *trackIndex) findByID(track *scrape.Track) []int32 {
	matches := x.byID[track.ID]
	if len(matches) == 0 || track.Title == "" || scrape.IsGlobalID(track.ID) {
		return matches
	}
	title := parseTitle(track.Title)
	return slices.DeleteFunc(slices.Clone(matches), func(i int32) bool {
		return x.recordings[i].track.Title != "" && !title.overlaps(&x.recordings[i].title)
	})
}

func (x *trackIndex) findByISRC(track *scrape.Track) []int32 {
	matches := x.byISRC[track.ISRC]
	if len(matches) == 0 {
		return nil
	}
	query := parseRecording(track)
	return slices.DeleteFunc(slices.Clone(matches), func(i int32) bool {
		return matchISRC(query, x.recordings[i]) == 0
	})
}

// findByName returns the tracks that match the title and an artist of track, the strongest match first.
func (x *trackIndex) findByName(track *scrape.Track) []int32 {
	if len(x.hasTitleHash) == 0 {
		return nil
	}
	var parser titleParser
	if hashes := parser.computeHashes(track.Title); !x.hasTitleHash[hashes[0]] && !x.hasTitleHash[hashes[1]] {
		return nil
	}
	query := parseRecording(track)
	var candidates, unconfirmed []int32
	for _, key := range query.listIndexKeys() {
		candidates = append(candidates, x.byName[key]...)
	}
	slices.Sort(candidates)
	var matches []edge
	for _, i := range slices.Compact(candidates) {
		other := x.recordings[i]
		if !query.hasPrimaryArtistOf(other) && !other.hasPrimaryArtistOf(query) {
			continue
		}
		if reason := matchTitle(query, other); reason != 0 {
			matches = append(matches, edge{i, reason})
		} else if isUnconfirmedMatch(query, other) {
			unconfirmed = append(unconfirmed, i)
		}
	}
	if len(matches) == 0 {
		return x.keepIfUnambiguous(unconfirmed)
	}
	slices.SortStableFunc(matches, compareByStrength)
	var tracks []int32
	for _, match := range matches {
		// A query with little metadata can match two different recordings. Only the strongest match's is returned.
		if len(tracks) == 0 || !areDifferentRecordings(x.recordings[tracks[0]], x.recordings[match.target]) {
			tracks = append(tracks, match.target)
		}
	}
	return tracks
}

// isUnconfirmedMatch reports whether a and b fail to match only because a duration and an album are missing.
func isUnconfirmedMatch(a, b *recording) bool {
	_, hasDurations := getDurationGap(a, b)
	return a.title.key == b.title.key && !areDifferentRecordings(a, b) &&
		!hasDurations && (a.albumKey == "" || b.albumKey == "")
}

// keepIfUnambiguous returns tracks if they are all one song, and otherwise nil. An "Intro" without an album is
// therefore found as long as the artist has only one.
func (x *trackIndex) keepIfUnambiguous(tracks []int32) []int32 {
	for _, i := range tracks {
		if i != tracks[0] && matchTitle(x.recordings[tracks[0]], x.recordings[i]) == 0 {
			return nil
		}
	}
	return tracks
}
