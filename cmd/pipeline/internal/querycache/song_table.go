package querycache

import (
	"github.com/playmine/playmine/scrape/merge"
)

// WriteSongTable appends songCount songs with the offset of each, so that they can be decoded singly.
// getSong must be safe for concurrent use.
func (e *Encoder) WriteSongTable(songCount int, getSong func(index int) *merge.Song) {
	offsets := make([]int, songCount) // Within the song's section.
	e.writeRecords(songCount, func(w *recordWriter, i int) {
		offsets[i] = len(*w)
		w.writeSong(getSong(i))
	})
	e.WriteNumbers(offsets)
}

// ReadSongTable returns a function that decodes one of the songs that [Encoder.WriteSongTable] wrote. The function
// allocates a new song on each call, and is safe for concurrent use.
func (d *Decoder) ReadSongTable() (getSong func(index int) *merge.Song) {
	sections := d.readSections(countSections(d.ReadNumbers[int]()[0]))
	offsets := d.ReadNumbers[int]()
	return func(index int) *merge.Song {
		reader := recordReader{unread: sections[index/recordsPerSection][offsets[index]:]}
		song := &merge.Song{}
		reader.readSong(song)
		return song
	}
}
