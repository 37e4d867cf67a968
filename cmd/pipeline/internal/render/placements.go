package render

import (
	"math"
	"slices"
	"time"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/placement"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
)

// BuildPlacementSection renders the matrix in long form. For all artists together it is written as Parquet only.
func BuildPlacementSection(matrix *analysis.Matrix) Section {
	rows := placementRows{
		matrix:     matrix,
		placements: slices.Collect(placement.All(matrix.Corpus, matrix.Songs.Catalog())),
	}
	rows.sortByFollowers()
	rows.columns = slices.Repeat([]int32{-1}, len(matrix.Corpus.Playlists))
	for column, playlist := range matrix.PlaylistIndexes {
		rows.columns[playlist] = int32(column)
	}
	table := rows.buildTable()
	if matrix.Songs.HasAllArtists() {
		table.Formats = []string{reports.Parquet}
	}
	return Section{Tables: []*reports.Table{table}}
}

// placementRows gives the cells of the placements table.
type placementRows struct {
	matrix     *analysis.Matrix
	placements []placement.Placement
	columns    []int32 // By playlist of the corpus: its column in the matrix, or -1 if it is not kept.
}

// sortByFollowers puts the most followed playlists first, and keeps the order of equally followed ones.
func (r *placementRows) sortByFollowers() {
	getFollowers := func(p placement.Placement) int {
		if followers := r.matrix.Corpus.Playlists[p.Playlist].Followers; followers != nil {
			return *followers
		}
		return -1
	}
	if !r.matrix.Songs.HasAllArtists() {
		slices.SortStableFunc(
			r.placements,
			func(a, b placement.Placement) int { return getFollowers(b) - getFollowers(a) },
		)
	}
}

func (r *placementRows) getPlaylist(i int) *scrape.Playlist {
	return &r.matrix.Corpus.Playlists[r.placements[i].Playlist]
}

func (r *placementRows) getSongRow(i int) int { return r.matrix.Songs.Row(int(r.placements[i].Song)) }

// getTrack returns the song of row i or, for a song too rare for the catalog to describe, the entry's own track.
func (r *placementRows) getTrack(i int) *scrape.Track {
	p, songs := r.placements[i], r.matrix.Songs.Catalog().Songs
	if int(p.Song) < len(songs) {
		return &songs[p.Song].Track
	}
	return &r.matrix.Corpus.Tracks[r.getPlaylist(i).Entries[p.Entry]]
}

// getTFIDF returns the matrix element of row i, or NaN if its song or its playlist is not in the matrix.
func (r *placementRows) getTFIDF(i int) float64 {
	row, column := r.getSongRow(i), r.columns[r.placements[i].Playlist]
	if row < 0 || column < 0 {
		return math.NaN()
	}
	return r.matrix.TFIDF.At(row, int(column))
}

func (r *placementRows) buildTable() *reports.Table {
	song := columns{reports.Text("song", "The song's title.", func(i int) string { return r.getTrack(i).Title })}
	if r.matrix.Songs.HasAllArtists() {
		song = append(
			song,
			reports.Text("artist", "The song's artist.", func(i int) string { return r.getTrack(i).Artist() }),
		)
	}
	return newTable(
		"placements",
		"Each song in each playlist that holds it: the matrix in long form.",
		len(r.placements),
		song,
		columns{
			reports.Text("playlist", "The playlist's name.", func(i int) string { return r.getPlaylist(i).Name }),
			reports.Text("playlist_id", "The playlist's id.", func(i int) string { return r.getPlaylist(i).ID }),
			newOptionalIntegerColumn("position", "The position of the song's first entry, from 1.", r.getPosition),
			reports.Integer("playlist_length", "The playlist's entries by all artists.",
				func(i int) int { return r.getPlaylist(i).Length }),
			newFollowerColumn(func(i int) *int { return r.getPlaylist(i).Followers }),
			reports.Date("added_at", "The day on which the entry was added, in UTC.", r.formatAddedAt),
			reports.Integer("kept", "1 if the playlist has enough of the artist's songs to be analyzed, and else 0.",
				func(i int) int { return min(1, int(r.columns[r.placements[i].Playlist])+1) }),
			reports.Real("tf", "The term frequency, 1 / playlist_length.",
				func(i int) float64 { return 1 / float64(r.getPlaylist(i).Length) }),
			reports.Real("tfidf", "The matrix element. It is empty unless the playlist is kept and the song analyzed.",
				r.getTFIDF),
			reports.Text("track_id", "The id of the song's most listed release.",
				func(i int) string { return r.getTrack(i).ID }),
			newSongRowColumn("song", r.getSongRow),
		},
	)
}

func (r *placementRows) getPosition(i int) float64 {
	if r.getPlaylist(i).Unordered {
		return math.NaN()
	}
	return float64(r.getPlaylist(i).Position(int(r.placements[i].Entry)) + 1)
}

func (r *placementRows) formatAddedAt(i int) string {
	addedAt := r.placements[i].GetAddedAt(r.matrix.Corpus)
	if addedAt == 0 {
		return ""
	}
	return time.Unix(int64(addedAt), 0).UTC().Format(time.DateOnly)
}
