package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// featureDescriptions is parallel to scrape.FeatureNames.
var featureDescriptions = [len(scrape.FeatureNames)]string{
	"The confidence that the song is acoustic, from 0 to 1.",
	"How well the song suits dancing, from 0 to 1.",
	"The perceived intensity, from 0 to 1.",
	"The confidence that the song has no vocals, from 0 to 1.",
	"The confidence that the song was recorded live, from 0 to 1.",
	"The mean loudness in decibels, from about -60 to 0.",
	"How much of the song is spoken, from 0 to 1.",
	"How cheerful the song sounds, from 0 to 1.",
	"The tempo in beats per minute.",
}

// renderInventory lists the songs, the playlists, the merged releases, and the input that was not used.
func (r *renderer) renderInventory(genres *SongGenres) Section {
	return Section{
		Tables: []*reports.Table{r.buildSongTable(genres), r.buildPlaylistTable(), r.buildMergedTable()},
		Omissions: slices.Concat(
			r.listFilterOmissions(), r.listFeatureOmissions(), r.matrix.Corpus.Notes, r.songs.Catalog().Notes),
	}
}

func (r *renderer) listFilterOmissions() (omissions []string) {
	matrix := r.matrix
	for _, reason := range slices.Sorted(maps.Keys(matrix.Corpus.Skipped)) {
		omissions = append(omissions,
			textformat.Sprintf("Skipped while reading: %s (%d).", reason, matrix.Corpus.Skipped[reason]))
	}
	if count := matrix.ArtistPlaylistCount - matrix.ColumnCount(); count > 0 {
		omissions = append(omissions, textformat.Sprintf(
			"%s with fewer than %d distinct songs%s: counted for popularity only (--min-songs).",
			textformat.FormatCount(count, "playlist"),
			matrix.Filter.MinSongs,
			formatByArtist(r.songs.Catalog().Artist),
		))
	}
	excludedCount := len(matrix.CatalogPlaylistCounts) - r.songs.Len()
	excludedSongs := textformat.FormatCount(excludedCount, "song")
	switch {
	case excludedCount == 0:
		return omissions
	case matrix.Filter.MinPlaylists == 1:
		return append(omissions, excludedSongs+" in no kept playlist: ranked by popularity only.")
	}
	return append(
		omissions,
		textformat.Sprintf("%s in fewer than %d kept playlists (--min-playlists).", excludedSongs,
			matrix.Filter.MinPlaylists),
	)
}

func (r *renderer) listFeatureOmissions() (omissions []string) {
	const analyses = "the +features experiments and the correlations"
	features := r.result.Features
	if !features.HasAnyValue {
		return []string{
			"No song has audio features, which " + analyses + " need: give --features, " +
				"or with --input, --feature-source reccobeats.",
		}
	}
	if features.CompleteSongCount < analysis.MinSongsWithFeatures {
		return []string{textformat.Sprintf("Audio features are known for only %s, and %s need %d.",
			textformat.FormatCount(features.CompleteSongCount, "song"), analyses, analysis.MinSongsWithFeatures)}
	}
	addOmission := func(cause string) { omissions = append(omissions, cause+": left out of "+analyses+".") }
	formatFeatures := func(indexes []int) string {
		return strings.Join(sliceutil.SelectByIndex(scrape.FeatureNames[:], indexes), ", ")
	}
	if count := r.songs.Len() - features.CompleteSongCount; count > 0 {
		addOmission(textformat.FormatCount(count, "song") + " without audio features")
	}
	if len(features.MissingFeatures) > 0 {
		addOmission("Most songs have no " + formatFeatures(features.MissingFeatures))
	}
	if len(features.ConstantFeatures) > 0 {
		addOmission("Every song has the same " + formatFeatures(features.ConstantFeatures))
	}
	return omissions
}

func (r *renderer) buildSongTable(genres *SongGenres) *reports.Table {
	song := r.dictionaries.selectRows(func(row int) int { return row })
	featureColumns := sliceutil.Generate(len(scrape.FeatureNames), func(feature int) reports.Column {
		return reports.Real(scrape.FeatureNames[feature], featureDescriptions[feature],
			func(row int) float64 { return analysis.GetFeature(r.songs.Song(row), feature) })
	})
	var genreColumns columns
	if genres != nil {
		genreColumns = columns{
			reports.Text("genre", "The genre that the model predicts from the lyrics.",
				func(row int) string { return genres.Genres[row] }),
			reports.Real("genre_confidence", "The estimated probability that the genre is correct.",
				func(row int) float64 { return genres.Confidences[row] }),
		}
	}
	return newTable("songs", "Every analyzed song, with its audio features.", r.songs.Len(),
		columns{
			song.buildTitle()[0], song.buildArtist("artist"), song.buildAlbum(),
			reports.Date("release_date", "The album's release date.",
				func(row int) string { return r.songs.Song(row).ReleaseDate }),
			newPlaylistCountColumn(r.matrix.PlaylistCount),
			newMagnitudeColumn(func(row int) float64 { return r.result.Magnitudes.Values[row] }),
			newKeptCountColumn(r.matrix.KeptPlaylistCount),
		},
		featureColumns, song.buildKeys("song"),
		columns{
			reports.Text("link", "The song's URL.",
				func(row int) string { return scrape.FormatURL("track", r.songs.Song(row).ID) }),
			reports.Text("feature_source", "The source of the audio features.",
				func(row int) string { return r.songs.Song(row).FeatureSource }),
		},
		genreColumns)
}

func (r *renderer) buildPlaylistTable() *reports.Table {
	weights := r.result.Magnitudes.PlaylistWeights
	getPlaylist := func(i int) *scrape.Playlist { return r.matrix.Playlist(weights[i].Column) }
	return newTable("playlists", "Every kept playlist, by descending weight.", len(weights), columns{
		reports.Text("playlist", "The playlist's name, or else its id.",
			func(i int) string { return getPlaylistName(getPlaylist(i)) }),
		reports.Text("link", "The playlist's URL.",
			func(i int) string { return scrape.FormatURL("playlist", getPlaylist(i).ID) }),
		reports.Integer("length", "Its entries, by every artist.", func(i int) int { return getPlaylist(i).Length }),
		reports.Integer("artist_songs", "Its distinct songs by the artist.",
			func(i int) int { return int(r.matrix.SongCounts[weights[i].Column]) }),
		reports.Real("weight", "Its share of the TF-IDF matrix's sum of squares.",
			func(i int) float64 { return weights[i].Share }),
		reports.Text("playlist_id", "The id that --exclude-playlist takes. Without one, it takes the name.",
			func(i int) string { return getPlaylist(i).ID }),
	})
}

func (r *renderer) buildMergedTable() *reports.Table {
	catalogSongs := r.songs.Catalog().Songs
	indexes := flattenIndexes(len(catalogSongs), func(song int) int {
		releaseCount := len(catalogSongs[song].Releases)
		if releaseCount < 2 || int(r.matrix.CatalogPlaylistCounts[song]) < r.matrix.Filter.MinPlaylists {
			return 0
		}
		return releaseCount
	})
	getRelease := func(i int) *merge.Release { return &catalogSongs[indexes[i].outer].Releases[indexes[i].inner] }
	song := songColumns{r.dictionaries, func(i int) int { return int(indexes[i].outer) }}
	return newTable("merged", "Every release of each song that has several.", len(indexes), song.buildTitle(), columns{
		reports.Text("track_id", "The release's id.", func(i int) string { return getRelease(i).Source.ID }),
		reports.Text("title", "The release's own title.", func(i int) string { return getRelease(i).Source.Title }),
		reports.Text("album", "The release's own album.", func(i int) string { return getRelease(i).Source.Album }),
		reports.Text("reason", "Why the release belongs to the song.",
			func(i int) string { return getRelease(i).Reason }),
		song.buildRow("song"),
	})
}
