package collect

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/hashindex"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// The indexes of the fields of a [RawTrack].
const (
	RawID = iota
	RawTitle
	RawArtist
	RawArtistID
	RawAlbum
	RawAlbumID
	RawDuration
	RawFieldCount
)

// RawTrack holds the unparsed fields of a track with one artist, as slices of a parser's buffer.
type RawTrack [RawFieldCount][]byte

// TrackPool interns the raw tracks of all files, in a third of the memory that [scrape.Track] values would take.
// It is safe for concurrent use.
type TrackPool struct {
	mutex  sync.Mutex
	index  hashindex.Table // Into tracks.
	tracks []pooledTrack
	slab   StringSlab
}

type pooledTrack struct {
	text string // The concatenated fields.
	ends [RawFieldCount]int32
}

// TrackBatch buffers the raw tracks of one playlist, so that the pool is locked once per playlist.
type TrackBatch struct {
	text   []byte
	tracks []batchedTrack
}

type batchedTrack struct {
	hash       uint64
	entryIndex int // In the playlist's Entries.
	start      int // In the batch's text.
	ends       [RawFieldCount]int32
}

// Add copies track, which is the playlist's entry at entryIndex.
func (b *TrackBatch) Add(track *RawTrack, entryIndex int) {
	batched := batchedTrack{entryIndex: entryIndex, start: len(b.text)}
	for field, text := range track {
		b.text = append(b.text, text...)
		batched.ends[field] = int32(len(b.text) - batched.start)
		batched.hash = batched.hash*hashMultiplier + uint64(len(text))
	}
	batched.hash = batched.hash*hashMultiplier + maphash.Bytes(hashSeed, b.text[batched.start:])
	b.tracks = append(b.tracks, batched)
}

// InternBatch empties batch, and sets each of its tracks' entries to the bitwise complement of the pool index.
func (p *TrackPool) InternBatch(batch *TrackBatch, entries []int32) {
	if len(batch.tracks) == 0 {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.index.Prefetch(len(batch.tracks), func(i int) uint64 { return batch.tracks[i].hash })
	p.tracks = slices.Grow(p.tracks, p.index.Cap()-len(p.tracks))
	for i := range batch.tracks {
		track := &batch.tracks[i]
		index, isNew := p.index.Intern(hashindex.Key{Hash: track.hash})
		if isNew {
			text := p.slab.CopyText(batch.text[track.start:][:track.ends[RawFieldCount-1]])
			p.tracks = append(p.tracks, pooledTrack{text, track.ends})
		}
		entries[track.entryIndex] = ^index
	}
	batch.text, batch.tracks = batch.text[:0], batch.tracks[:0]
}

// GetTrack parses the track at index.
func (p *TrackPool) GetTrack(index int32) scrape.Track {
	p.mutex.Lock()
	pooled := p.tracks[index]
	p.mutex.Unlock()
	var fields [RawFieldCount]string
	var start int32
	for i, end := range pooled.ends {
		fields[i], start = pooled.text[start:end], end
	}
	return ParseRawFields(fields)
}

// ParseRawFields converts the fields of a [RawTrack]. It copies the track id unchanged.
func ParseRawFields(fields [RawFieldCount]string) scrape.Track {
	track := scrape.Track{
		ID: fields[RawID], Title: strings.TrimSpace(fields[RawTitle]), Album: strings.TrimSpace(fields[RawAlbum]),
		AlbumID:    trackref.FindGlobalID("album", fields[RawAlbumID]),
		DurationMS: trackref.ParseMilliseconds(strings.TrimSpace(fields[RawDuration])),
	}
	name, id := strings.TrimSpace(fields[RawArtist]), trackref.FindGlobalID("artist", fields[RawArtistID])
	if name == "" || id == "" {
		track.Artists = trackref.ListArtist(name)
		return track
	}
	credit := []string{name, id} // One allocation backs both slices.
	track.Artists, track.ArtistIDs = credit[:1:1], credit[1:]
	return track
}

// Seal frees the hash table, after which no batch may be interned. It returns the number of tracks.
func (p *TrackPool) Seal() int {
	p.index = hashindex.Table{}
	return len(p.tracks)
}
