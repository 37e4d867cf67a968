package render

import (
	"math"
	"slices"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape/merge"
)

func (r *renderer) renderRankings() Section {
	section := Section{SummaryTables: r.buildTopSongTables()}
	if r.result.Distinctiveness != nil {
		section.Tables = append(section.Tables, r.buildDistinctiveTable())
	}
	hasMagnitudes := slices.Max(r.result.Magnitudes.Values) > 0
	if hasMagnitudes || r.isArticleMethod() {
		table := r.buildMagnitudeTable()
		section.Tables = append(section.Tables, table)
		r.addArticleSentences(&section, table, nil, r.listDominatedRankWarnings())
	}
	if !hasMagnitudes {
		section.Omissions = []string{
			"Every song is in every kept playlist, so every magnitude is 0 and no song is distinctive.",
		}
	}
	if hasMagnitudes && !r.isArticleMethod() && r.result.Distinctiveness == nil {
		section.Omissions = []string{"No song's playlists differ measurably from the others', so none is distinctive."}
	}
	section.Tables = append(section.Tables, r.buildPopularityTable())
	if r.getPopularCount(0) > 1 {
		section.Findings = []string{strings.TrimSpace(r.formatPopularityFinding() + " " + r.formatDistinctiveFinding())}
	}
	return section
}

// formatDistinctiveFinding names the first song of the leading ranking, or returns "" if there is none.
func (r *renderer) formatDistinctiveFinding() string {
	if r.isArticleMethod() {
		magnitudes := r.result.Magnitudes
		switch leader := magnitudes.Ranking[0]; {
		case magnitudes.Values[leader] == 0:
			return ""
		case magnitudes.TopPlaylists[leader].IsDominant():
			return r.formatDistinctiveClause(leader) + ", but owes that to one playlist."
		default:
			return r.formatDistinctiveClause(leader) + "."
		}
	}
	if r.result.Distinctiveness == nil {
		return ""
	}
	leaders := r.result.Distinctiveness.ListLeaders(1)
	if len(leaders) == 0 {
		return ""
	}
	if usage := formatUsage(r.result.Context.Songs[leaders[0]]); usage != "" {
		return r.formatDistinctiveClause(leaders[0]) + ": it stands out " + usage + "."
	}
	if !r.result.Distinctiveness.HasStableRank(leaders[0]) {
		return textformat.Sprintf("No song is clearly the most distinctive: %s leads, but ranks as low as %d when "+
			"the playlists are resampled.",
			r.formatRow(leaders[0]), r.result.Distinctiveness.Intervals.High[leaders[0]])
	}
	return r.formatDistinctiveClause(leaders[0]) + "."
}

// getPopularSong returns the song at the zero-based index of the popularity ranking.
func (r *renderer) getPopularSong(index int) *merge.Song {
	return &r.songs.Catalog().Songs[r.result.PopularityRanking[index]]
}

// getPopularCount returns the playlist count of getPopularSong(index).
func (r *renderer) getPopularCount(index int) int {
	return int(r.matrix.CatalogPlaylistCounts[r.result.PopularityRanking[index]])
}

func (r *renderer) formatPopularityFinding() string {
	name := r.formatSong(r.getPopularSong(0))
	playlists := textformat.Sprintf("%d of %s",
		r.getPopularCount(0), textformat.FormatCount(r.matrix.ArtistPlaylistCount, "playlist"))
	if !r.songs.HasAllArtists() {
		playlists += " with " + r.songs.Catalog().Artist
	}
	tiedCount := len(sliceutil.FindIndexes(len(r.result.PopularityRanking), func(i int) bool {
		return r.getPopularCount(i) == r.getPopularCount(0)
	}))
	switch tiedCount {
	case 1:
		return textformat.Sprintf("%s is the most popular song, in %s.", name, playlists)
	case 2:
		return textformat.Sprintf("%s and %s are the most popular songs, each in %s.",
			name, r.formatSong(r.getPopularSong(1)), playlists)
	}
	return textformat.Sprintf("%s and %d others are the most popular songs, each in %s.", name, tiedCount-1, playlists)
}

// formatDistinctiveClause says that row is the most distinctive song, without final punctuation.
func (r *renderer) formatDistinctiveClause(row int) string {
	popularIndex := slices.IndexFunc(r.result.PopularityRanking, func(song int) bool {
		return int(r.matrix.CatalogPlaylistCounts[song]) == r.matrix.PlaylistCount(row)
	})
	switch {
	case popularIndex > 0:
		return textformat.Sprintf("%s, number %d by popularity, is the most distinctive", r.formatRow(row),
			popularIndex+1)
	case r.result.PopularityRanking[0] == r.songs.CatalogIndex(row):
		return r.formatRow(row) + " is also the most distinctive"
	}
	return r.formatRow(row) + " is the most distinctive"
}

// listDominatedRankWarnings names the playlists that dominate the most of the highest magnitudes.
func (r *renderer) listDominatedRankWarnings() (warnings []string) {
	const maxWarnings, maxListedSongs = 2, 3
	magnitudes := r.result.Magnitudes
	topRows := sliceutil.Take(magnitudes.Ranking, analysis.TopSongCount)
	dominatedRows := sliceutil.Filter(topRows, func(row int) bool { return magnitudes.TopPlaylists[row].IsDominant() })
	var dominantColumns []int
	songsByColumn := map[int][]string{}
	for _, row := range dominatedRows {
		column := magnitudes.TopPlaylists[row].Column
		if songsByColumn[column] == nil {
			dominantColumns = append(dominantColumns, column)
		}
		songsByColumn[column] = append(songsByColumn[column], r.formatRow(row))
	}
	slices.SortStableFunc(dominantColumns, func(a, b int) int { return len(songsByColumn[b]) - len(songsByColumn[a]) })
	for _, column := range sliceutil.Take(dominantColumns, maxWarnings) {
		songs, playlist := songsByColumn[column], r.matrix.Playlist(column)
		if len(songs) > maxListedSongs {
			songs = append(sliceutil.Take(songs, 2), textformat.FormatCount(len(songs)-2, "other"))
		}
		warnings = append(warnings, textformat.Sprintf(
			"One playlist, %s, decides the rank of %s among the highest magnitudes. %s",
			formatPlaylist(playlist), textformat.FormatList(songs), formatExclusionHint(playlist)))
	}
	if len(dominantColumns) > maxWarnings {
		warnings[maxWarnings-1] += textformat.Sprintf(
			" In all, %d of the top %d ranks rest on one playlist each.", len(dominatedRows), len(topRows))
	}
	return warnings
}

func (r *renderer) buildMagnitudeTable() *reports.Table {
	magnitudes := r.result.Magnitudes
	rows := magnitudes.Ranking
	getTopPlaylist := func(i int) analysis.PlaylistShare { return magnitudes.TopPlaylists[rows[i]] }
	song := r.dictionaries.selectRows(func(i int) int { return rows[i] })
	return newTable("ranking_magnitude", "The songs by TF-IDF magnitude, common songs first.", len(rows),
		columns{newRankColumn()}, song.buildTitleAndAlbum(),
		columns{
			newMagnitudeColumn(func(i int) float64 { return magnitudes.Values[rows[i]] }),
			newPlaylistCountColumn(func(i int) int { return r.matrix.PlaylistCount(rows[i]) }),
			reports.Real("top_playlist_share",
				"The largest share of the squared magnitude that one playlist contributes.",
				func(i int) float64 { return getTopPlaylist(i).Share }),
			newKeptCountColumn(func(i int) int { return r.matrix.KeptPlaylistCount(rows[i]) }),
			reports.Text(
				"top_playlist",
				"The playlist that contributes that share.",
				func(i int) string { return getPlaylistName(r.matrix.Playlist(getTopPlaylist(i).Column)) },
			),
		},
		song.buildKeys("song"), buildIntervalColumns(magnitudes.Intervals, rows))
}

func (r *renderer) buildPopularityTable() *reports.Table {
	ranking := r.result.PopularityRanking
	song := songColumns{r.dictionaries, func(i int) int { return ranking[i] }}
	return newTable("ranking_popularity", "The songs by the number of playlists that contain them.", len(ranking),
		columns{newRankColumn()}, song.buildTitleAndAlbum(),
		columns{
			newPlaylistCountColumn(r.getPopularCount),
			reports.Real("share", "The song's playlists divided by all playlists that contain the artist.",
				func(i int) float64 { return float64(r.getPopularCount(i)) / float64(r.matrix.ArtistPlaylistCount) }),
		},
		song.buildKeys("song"))
}

func (r *renderer) buildDistinctiveTable() *reports.Table {
	distinctiveness := r.result.Distinctiveness
	rows := distinctiveness.Ranking
	song := r.dictionaries.selectRows(func(i int) int { return rows[i] })
	return newTable("ranking_distinctive", "The songs by how much their playlists differ from the others'.", len(rows),
		columns{newRankColumn()}, song.buildTitleAndAlbum(),
		columns{
			reports.Real("distinctiveness",
				"The squared distance of its mean playlist context from that of all songs.",
				func(i int) float64 { return distinctiveness.Values[rows[i]] }),
			newPlaylistCountColumn(func(i int) int { return r.matrix.PlaylistCount(rows[i]) }),
		},
		buildIntervalColumns(distinctiveness.Intervals, rows),
		buildUsageColumns(func(i int) analysis.Usage { return r.result.Context.Songs[rows[i]] }),
		columns{newEvidenceColumn(func(i int) bool { return distinctiveness.HasEvidence[rows[i]] })},
		song.buildKeys("song"))
}

func buildIntervalColumns(intervals analysis.RankIntervals, rows []int) columns {
	buildColumn := func(name, description string, ranks []int) reports.Column {
		return newOptionalIntegerColumn(name, description, func(i int) float64 {
			if ranks == nil {
				return math.NaN()
			}
			return float64(ranks[rows[i]])
		})
	}
	return columns{
		buildColumn("rank_low", "The lower end of the rank's 90% bootstrap interval.", intervals.Low),
		buildColumn("rank_high", "The upper end of the rank's 90% bootstrap interval.", intervals.High),
	}
}
