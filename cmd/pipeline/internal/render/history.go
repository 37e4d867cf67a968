package render

import (
	"math"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/history"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
)

var (
	changeNames = [...]string{
		history.New:    "new",
		history.Riser:  "riser",
		history.Faller: "faller",
		history.Moved:  "moved",
		history.Gone:   "gone",
	}
	placementChangeNames = [...]string{
		history.Added: "add", history.Dropped: "drop",
		history.EnteredSample: "new to sample", history.LeftSample: "left sample",
	}
)

// BuildHistorySection renders the changes and the earlier runs in comparison.
func BuildHistorySection(songs *analysis.SongIndex, comparison *history.Comparison) Section {
	section := Section{Tables: []*reports.Table{buildChangeTable(songs, comparison), buildRunTable(songs, comparison)}}
	if start := comparison.Start; start != nil && start.HasOtherSeries {
		section.Warnings = append(section.Warnings, formatHistoryStart(start))
	}
	return section
}

// formatHistoryStart explains why a run is not compared with the artist's earlier runs.
func formatHistoryStart(start *history.Start) string {
	formatEntries := func(entries []string) string {
		if len(entries) == 0 {
			return "the default"
		}
		return strings.Join(entries, ", ")
	}
	return "This run starts a new history, because its settings differ from those of earlier runs: " +
		formatEntries(start.Added) + " in place of " + formatEntries(start.Removed) +
		". Runs with one --history NAME are compared whatever their inputs."
}

// storedSongColumns builds the columns that describe a song of any run in each row of a table.
type storedSongColumns struct {
	songs   *analysis.SongIndex
	getSong func(tableRow int) *history.Song // nil if the row is about no song.
}

func (c storedSongColumns) buildText(name, description string, getField func(*history.Song) string) reports.Column {
	return reports.Text(name, description, func(i int) string {
		if song := c.getSong(i); song != nil {
			return getField(song)
		}
		return ""
	})
}

func (c storedSongColumns) buildTitle() columns {
	title := c.buildText("song", "The song's title.", func(song *history.Song) string { return song.Title })
	if !c.songs.HasAllArtists() {
		return columns{title}
	}
	return columns{
		title,
		c.buildText("artist", "The song's artist.", func(song *history.Song) string { return song.Artist }),
	}
}

func (c storedSongColumns) buildTitleAndAlbum() columns {
	return append(c.buildTitle(),
		c.buildText("album", "The song's album.", func(song *history.Song) string { return song.Album }))
}

func (c storedSongColumns) buildKeys() columns {
	return columns{
		c.buildText("track_id", "The id of the song's most listed release.",
			func(song *history.Song) string { return song.ID }),
		newSongRowColumn("song", c.getRow),
	}
}

// getRow returns the row of the song in the current run, or -1.
func (c storedSongColumns) getRow(i int) int {
	if song := c.getSong(i); song != nil && song.Index >= 0 {
		return c.songs.Row(int(song.Index))
	}
	return -1
}

// newClusterNumberColumn returns a column of cluster numbers, in which 0 is an empty cell.
func newClusterNumberColumn(name, description string, getCluster func(i int) int) reports.Column {
	return newOptionalIntegerColumn(name, description, func(i int) float64 {
		if getCluster(i) == 0 {
			return math.NaN()
		}
		return float64(getCluster(i))
	})
}

func buildRunTable(songs *analysis.SongIndex, comparison *history.Comparison) *reports.Table {
	runs := comparison.Runs
	rows := flattenIndexes(len(runs), func(run int) int { return len(runs[run].Songs) })
	getRun := func(i int) *history.Run { return runs[rows[i].outer] }
	song := storedSongColumns{songs, func(i int) *history.Song { return &getRun(i).Songs[rows[i].inner] }}
	return newTable("history", "Each song in the recent runs whose data had changed, and in one run of each "+
		"earlier month.", len(rows),
		columns{reports.Date("run_date", "The day of the run.", func(i int) string { return getRun(i).Date })},
		song.buildTitleAndAlbum(),
		columns{
			reports.Integer("playlists", "The playlists that held the song.",
				func(i int) int { return song.getSong(i).PlaylistCount }),
			reports.Real("share", "Their fraction of the playlists that held the artist.",
				func(i int) float64 { return getRun(i).GetShare(song.getSong(i)) }),
			newMagnitudeColumn(func(i int) float64 { return song.getSong(i).Magnitude }),
			newClusterNumberColumn("cluster", "The song's cluster in that run's clusters.csv.",
				func(i int) int { return song.getSong(i).Cluster }),
			reports.Integer("run", "The run's number, which tells runs of one day apart.",
				func(i int) int { return getRun(i).Number }),
		},
		song.buildKeys())
}

func buildChangeTable(songs *analysis.SongIndex, comparison *history.Comparison) *reports.Table {
	const (
		countScope = " For a riser or a faller, only the playlists that both runs read count."
		shareText  = "The fraction of the playlists with the artist that hold the song, "
	)
	changes := comparison.Changes
	song := storedSongColumns{songs, func(i int) *history.Song { return changes[i].Song }}
	getClusterName := func(cluster int) string {
		if cluster == 0 {
			return ""
		}
		return comparison.Current.ClusterNames[cluster-1]
	}
	table := newTable("changes", "What changed since the earlier run that --since selects.", len(changes),
		columns{reports.Text("change", "new, riser, faller, moved (to another cluster) or gone.",
			func(i int) string { return changeNames[changes[i].Kind] })},
		song.buildTitleAndAlbum(),
		columns{
			reports.Real("share_before", shareText+"before."+countScope,
				func(i int) float64 { return changes[i].ShareBefore }),
			reports.Real("share_now", shareText+"now."+countScope, func(i int) float64 { return changes[i].ShareNow }),
			newClusterNumberColumn(
				"cluster_before",
				"The cluster in clusters.csv that corresponds to the song's earlier one.",
				func(i int) int { return changes[i].ClusterBefore },
			),
			newClusterNumberColumn("cluster_now", "The song's cluster in clusters.csv.",
				func(i int) int { return changes[i].ClusterNow }),
			reports.Date("since", "The day of the earlier run.", func(int) string { return comparison.Baseline.Date }),
			reports.Text("cluster_name_before", "The name of cluster_before.",
				func(i int) string { return getClusterName(changes[i].ClusterBefore) }),
			reports.Text("cluster_name_now", "The name of cluster_now.",
				func(i int) string { return getClusterName(changes[i].ClusterNow) }),
		},
		song.buildKeys(),
		columns{
			reports.Integer("playlists_before", "The playlists that held the song."+countScope,
				func(i int) int { return changes[i].CountBefore }),
			reports.Integer("playlists_now", "The playlists that hold the song."+countScope,
				func(i int) int { return changes[i].CountNow }),
		})
	table.Stored, table.Findings = true, listCountScopeNotes(comparison)
	return table
}

func buildPlacementChangeTable(songs *analysis.SongIndex, changes []history.PlacementChange) *reports.Table {
	song := storedSongColumns{songs, func(i int) *history.Song { return changes[i].Song }}
	table := newTable(
		"placement_changes",
		"Each add and drop since the earlier run that --since selects.",
		len(changes),
		columns{reports.Text("change", "add or drop for an edited playlist; new to sample or left sample for a "+
			"playlist that no earlier, or no later, run read.",
			func(i int) string { return placementChangeNames[changes[i].Kind] })},
		song.buildTitle(),
		columns{
			reports.Text("playlist", "The playlist's name.", func(i int) string { return changes[i].PlaylistName }),
			reports.Text("playlist_id", "The playlist's id.", func(i int) string { return changes[i].PlaylistID }),
			newFollowerColumn(func(i int) *int { return changes[i].Followers }),
			reports.Date("run_date", "The day of the run that first saw the change.",
				func(i int) string { return changes[i].Date }),
			reports.Text("link", "The playlist's web page.",
				func(i int) string { return scrape.FormatURL("playlist", changes[i].PlaylistID) }),
		},
		song.buildKeys(),
	)
	table.Stored = true
	return table
}

func newFollowerColumn(getFollowers func(i int) *int) reports.Column {
	return newOptionalIntegerColumn(
		"followers",
		"The playlist's followers, if the source gives them.",
		func(i int) float64 {
			if followers := getFollowers(i); followers != nil {
				return float64(*followers)
			}
			return math.NaN()
		},
	)
}
