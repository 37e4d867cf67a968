package demo

import (
	"math/rand/v2"
	"time"

	"github.com/playmine/playmine/scrape"
)

// The entries are added in the entryPeriodDays before lastEntryDate. Half of those of risingTitle are added in the
// last risePeriodDays.
const (
	entryPeriodDays = 540
	risePeriodDays  = 80
	risingTitle     = "Runaway"
)

var lastEntryDate = time.Date(2026, time.December, 31, 12, 0, 0, 0, time.UTC)

// generateDatesAndFollowers sets AddedAt, and a long-tailed Followers, in each of playlists.
func generateDatesAndFollowers(playlists []scrape.Listing, random *rand.Rand) {
	for i := range playlists {
		playlist := &playlists[i]
		playlist.Followers = new(int(20 / (random.Float64() + 0.001)))
		for _, track := range playlist.Tracks {
			ageDays := random.IntN(entryPeriodDays)
			if track.Title == risingTitle && random.IntN(2) == 0 {
				ageDays = random.IntN(risePeriodDays)
			}
			playlist.AddedAt = append(playlist.AddedAt, scrape.UnixTime(lastEntryDate.AddDate(0, 0, -ageDays).Unix()))
		}
	}
}
