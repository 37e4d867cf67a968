package placement

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

const (
	// RecentMonthCount is the length of the period in which a rise is sought. It ends with the latest addition.
	RecentMonthCount = 3
	// EarlierMonthCount is the length of the preceding period, with which the recent one is compared.
	EarlierMonthCount = 12
	// familywiseErrorRate bounds the probability that any song is reported as rising when none is.
	familywiseErrorRate = 0.05
)

// Month is a calendar month in UTC, as 12 × year + the zero-based month.
type Month int32

// String returns the month as YYYY-MM.
func (m Month) String() string {
	return time.Date(int(m/12), time.Month(m%12+1), 1, 0, 0, 0, 0, time.UTC).Format("2006-01")
}

// MonthlyAdds is the number of playlists that added one song in one month, and still hold it.
type MonthlyAdds struct {
	Month Month
	Song  int32 // An index of Catalog.Songs.
	Count int
	Share float64 // Count divided by the total of all songs in the month.
}

// CountMonthlyAdds counts the dated placements of catalog.Songs, by month and then by decreasing count.
func CountMonthlyAdds(corpus *scrape.Corpus, catalog *merge.Catalog) []MonthlyAdds {
	if !slices.ContainsFunc(corpus.Playlists, func(p scrape.Playlist) bool { return p.AddedAt != nil }) {
		return nil
	}
	counts, totals := map[MonthlyAdds]int{}, map[Month]int{}
	for placement := range All(corpus, catalog) {
		addedAt := placement.GetAddedAt(corpus)
		if addedAt <= 0 || int(placement.Song) >= len(catalog.Songs) {
			continue
		}
		year, month, _ := time.Unix(int64(addedAt), 0).UTC().Date()
		key := MonthlyAdds{Month: Month(12*year + int(month) - 1), Song: placement.Song}
		counts[key]++
		totals[key.Month]++
	}
	trend := slices.Collect(maps.Keys(counts))
	for i, key := range trend {
		trend[i].Count, trend[i].Share = counts[key], float64(counts[key])/float64(totals[key.Month])
	}
	slices.SortFunc(trend, func(a, b MonthlyAdds) int {
		return cmp.Or(cmp.Compare(a.Month, b.Month), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Song, b.Song))
	})
	return trend
}

// Rise is a song whose share of all additions is higher in the recent period than in the earlier one.
type Rise struct {
	Song                      int32
	RecentCount               int
	RecentShare, EarlierShare float64
}

// FindRises returns the significant rises in trend, the largest RecentCount first. Under the null hypothesis each of
// a song's n additions is recent with probability recentTotal / (recentTotal + earlierTotal). The one-sided binomial
// test has a Bonferroni correction for the number of songs.
func FindRises(trend []MonthlyAdds) []Rise {
	if len(trend) == 0 {
		return nil
	}
	firstRecentMonth := trend[len(trend)-1].Month - RecentMonthCount + 1
	recent, earlier := map[int32]float64{}, map[int32]float64{}
	var recentTotal, earlierTotal float64
	for _, adds := range trend {
		switch count := float64(adds.Count); {
		case adds.Month >= firstRecentMonth:
			recent[adds.Song] += count
			recentTotal += count
		case adds.Month >= firstRecentMonth-EarlierMonthCount:
			earlier[adds.Song] += count
			earlierTotal += count
		}
	}
	if earlierTotal == 0 {
		return nil
	}
	var rises []Rise
	for song, count := range recent {
		null := distuv.Binomial{N: count + earlier[song], P: recentTotal / (recentTotal + earlierTotal)}
		if null.Survival(count-1) <= familywiseErrorRate/float64(len(recent)) {
			rises = append(rises, Rise{song, int(count), count / recentTotal, earlier[song] / earlierTotal})
		}
	}
	slices.SortFunc(rises, func(a, b Rise) int {
		return cmp.Or(cmp.Compare(b.RecentCount, a.RecentCount), cmp.Compare(a.Song, b.Song))
	})
	return rises
}
