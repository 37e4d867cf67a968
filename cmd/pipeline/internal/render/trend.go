package render

import (
	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/placement"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
)

// BuildTrendSection renders the additions by month, and the song that rises most. It is empty without entry dates.
func BuildTrendSection(songs *analysis.SongIndex, trend []placement.MonthlyAdds, rises []placement.Rise) Section {
	if len(trend) == 0 {
		return Section{}
	}
	song := songColumns{newSongDictionaries(songs), func(i int) int { return int(trend[i].Song) }}
	table := newTable("trend", "The playlists that added each song in each month. It counts only entries that are "+
		"still there, so earlier months are undercounted.", len(trend),
		columns{reports.Date("month", "The month of the entries' own dates, in UTC.",
			func(i int) string { return trend[i].Month.String() })},
		song.buildTitle(),
		columns{
			reports.Integer("adds", "The playlists that added the song in that month, and still hold it.",
				func(i int) int { return trend[i].Count }),
			reports.Real("share", "Their fraction of the month's adds of all songs in this report.",
				func(i int) float64 { return trend[i].Share }),
		},
		song.buildKeys("song"))
	section := Section{Tables: []*reports.Table{table}}
	if len(rises) > 0 {
		rise, r := rises[0], renderer{songs: songs}
		section.Findings = []string{
			textformat.Sprintf(
				"%s is rising: it has %.1f%% of the adds in the %d months to %s (%s), "+
					"against %.1f%% in the %d months before.",
				r.formatSong(&songs.Catalog().Songs[rise.Song]),
				100*rise.RecentShare,
				placement.RecentMonthCount,
				trend[len(trend)-1].Month,
				textformat.FormatCount(rise.RecentCount, "playlist"),
				100*rise.EarlierShare,
				placement.EarlierMonthCount,
			),
		}
	}
	return section
}
