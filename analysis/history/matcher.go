package history

import (
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

type songKey struct{ id, title, artist string }

// songMatcher finds the songs of stored runs in the current catalog. A song's id and title change when another of
// its releases becomes the most listed.
type songMatcher struct {
	snapshot *Snapshot
	indexes  map[songKey]int32 // See Song.Index.

	finder       *merge.Finder     // Built on first use, as is rareIndexes.
	rareIndexes  map[songKey]int32 // The tracks of rare songs, each by its id alone and by its names alone.
	missingCount int32
}

func newSongMatcher(snapshot *Snapshot) *songMatcher { return &songMatcher{snapshot: snapshot} }

// setIndexes sets the Index of each song of run.
func (m *songMatcher) setIndexes(run *Run) {
	if m.indexes == nil {
		m.indexes = make(map[songKey]int32, len(m.snapshot.Catalog.Songs))
		for i := range m.snapshot.Catalog.Songs {
			song := &m.snapshot.Catalog.Songs[i]
			m.indexes[songKey{song.ID, song.Title, song.Artist()}] = int32(i)
		}
	}
	for i := range run.countSongs() {
		song := run.getSong(i)
		key := songKey{song.ID, song.Title, song.Artist}
		index, isKnown := m.indexes[key]
		if !isKnown {
			index = m.findSong(song)
			m.indexes[key] = index
		}
		song.Index = index
	}
}

// findSong returns the index of the current song that song is a release of, or a new negative index.
func (m *songMatcher) findSong(song *Song) int32 {
	if m.finder == nil {
		m.indexCatalog()
	}
	if index, found := m.rareIndexes[songKey{id: song.ID}]; found && scrape.IsGlobalID(song.ID) {
		return index
	}
	track := &scrape.Track{ID: song.ID, ISRC: song.ISRC, Title: song.Title, Artists: []string{song.Artist}}
	if index, found := m.finder.Find(track); found {
		return int32(index)
	}
	if index, found := m.rareIndexes[songKey{title: song.Title, artist: song.Artist}]; found {
		return index
	}
	m.missingCount++
	return -m.missingCount
}

func (m *songMatcher) indexCatalog() {
	catalog := m.snapshot.Catalog
	m.finder, m.rareIndexes = merge.NewFinder(catalog.Songs), map[songKey]int32{}
	for i, song := range catalog.SongIndexByTrack {
		if int(song) >= len(catalog.Songs) {
			track := &m.snapshot.Corpus.Tracks[i]
			m.rareIndexes[songKey{id: track.ID}] = song
			m.rareIndexes[songKey{title: merge.StripEditionTags(track.Title), artist: track.Artist()}] = song
		}
	}
}
