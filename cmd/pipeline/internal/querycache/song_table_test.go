package querycache

import (
	"strconv"
	"testing"

	"github.com/playmine/playmine/scrape/merge"
)

func TestSongTableDecodesSingleSongs(t *testing.T) {
	const songCount = recordsPerSection + 2
	var encoder Encoder
	encoder.WriteSongTable(songCount, func(index int) *merge.Song {
		return &merge.Song{Title: strconv.Itoa(index)}
	})
	encoder.WriteStrings([]string{"next"})
	decoder := Decoder(encoder)
	getSong := decoder.ReadSongTable()
	for _, index := range []int{songCount - 1, 0, recordsPerSection, recordsPerSection - 1} {
		if got := getSong(index).Title; got != strconv.Itoa(index) {
			t.Errorf("song %d has the title %q", index, got)
		}
	}
	if got := decoder.ReadStrings(); got[0] != "next" {
		t.Errorf("the next value is %q", got)
	}
}
