package placement

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// testCatalog has two songs. Tracks 0 and 1 are releases of song 0, and track 3 is another artist's.
var testCatalog = &merge.Catalog{Songs: make([]merge.Song, 2), SongIndexByTrack: []int32{0, 0, 1, -1}}

func newDatedPlaylist(month time.Month, tracks ...int32) scrape.Playlist {
	date := scrape.UnixTime(time.Date(2026, month, 15, 0, 0, 0, 0, time.UTC).Unix())
	return scrape.Playlist{Entries: tracks, AddedAt: slices.Repeat([]scrape.UnixTime{date}, len(tracks))}
}

func TestAllYieldsEachSongOncePerPlaylist(t *testing.T) {
	corpus := &scrape.Corpus{Playlists: []scrape.Playlist{{Entries: []int32{3, 1, 0, 2}}, {Entries: []int32{0, 0}}}}
	expected := []Placement{{0, 1, 0}, {0, 3, 1}, {1, 0, 0}}
	if actual := slices.Collect(All(corpus, testCatalog)); !slices.Equal(actual, expected) {
		t.Errorf("placements = %v, expected %v", actual, expected)
	}
}

func TestMonthlyAddsSkipUndatedEntries(t *testing.T) {
	corpus := &scrape.Corpus{Playlists: []scrape.Playlist{
		newDatedPlaylist(12, 2), newDatedPlaylist(1, 0, 1, 2), newDatedPlaylist(1, 2), newDatedPlaylist(1, 2),
		{Entries: []int32{0}}, {Entries: []int32{0}, AddedAt: []scrape.UnixTime{0}},
	}}
	const expected = "[{2026-01 1 3 0.75} {2026-01 0 1 0.25} {2026-12 1 1 1}]"
	if actual := fmt.Sprint(CountMonthlyAdds(corpus, testCatalog)); actual != expected {
		t.Errorf("trend = %s, expected %s", actual, expected)
	}
}

func TestFindRisesIgnoresGrowthOfAllSongs(t *testing.T) {
	findRises := func(recentCounts [2]int) []Rise {
		return FindRises([]MonthlyAdds{
			{Month: 1, Song: 0, Count: 40}, {Month: 1, Song: 1, Count: 10},
			{Month: 9, Song: 0, Count: recentCounts[0]}, {Month: 9, Song: 1, Count: recentCounts[1]},
		})
	}
	if rises := findRises([2]int{120, 30}); len(rises) != 0 {
		t.Errorf("unchanged shares give the rises %v", rises)
	}
	if rises := findRises([2]int{20, 30}); !slices.Equal(rises, []Rise{{1, 30, 0.6, 0.2}}) {
		t.Errorf("rises = %v, expected song 1 from 0.2 to 0.6", rises)
	}
}
