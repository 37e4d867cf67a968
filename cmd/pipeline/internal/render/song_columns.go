package render

import (
	"math"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/reports"
)

// songDictionaries holds the text of the songs of a catalog, by catalog index. The tables of one report share it.
type songDictionaries struct {
	songs                        *analysis.SongIndex
	titles, artists, albums, ids *reports.Dictionary
}

func newSongDictionaries(songs *analysis.SongIndex) *songDictionaries {
	list := songs.Catalog().Songs
	return &songDictionaries{
		songs:   songs,
		titles:  reports.NewDictionary(len(list), func(i int) string { return list[i].Title }),
		artists: reports.NewDictionary(len(list), func(i int) string { return list[i].Artist() }),
		albums:  reports.NewDictionary(len(list), func(i int) string { return list[i].Album }),
		ids:     reports.NewDictionary(len(list), func(i int) string { return list[i].ID }),
	}
}

// selectRows is for a table whose row i describes the analyzed song getRow(i).
func (d *songDictionaries) selectRows(getRow func(i int) int) songColumns {
	return songColumns{d, func(i int) int { return d.songs.CatalogIndex(getRow(i)) }}
}

// songColumns builds the columns that describe one song in each row of a table.
type songColumns struct {
	dictionaries    *songDictionaries
	getCatalogIndex func(tableRow int) int
}

// buildNamed returns the title under header and, for a catalog of all artists, the artist.
func (c songColumns) buildNamed(header, description string) columns {
	title := reports.DictionaryText(header, description, c.dictionaries.titles, c.getCatalogIndex)
	if c.dictionaries.songs.HasAllArtists() {
		return columns{title, c.buildArtist(getColumnPrefix(header) + "artist")}
	}
	return columns{title}
}

func (c songColumns) buildTitle() columns { return c.buildNamed("song", "The song's title.") }

func (c songColumns) buildTitleAndAlbum() columns { return append(c.buildTitle(), c.buildAlbum()) }

func (c songColumns) buildArtist(header string) reports.Column {
	return reports.DictionaryText(header, "The song's first credited artist.",
		c.dictionaries.artists, c.getCatalogIndex)
}

func (c songColumns) buildAlbum() reports.Column {
	return reports.DictionaryText("album", "The song's album.", c.dictionaries.albums, c.getCatalogIndex)
}

// buildKeys returns the track id and the page-only row of the song whose title is under header.
func (c songColumns) buildKeys(header string) columns {
	id := reports.DictionaryText(getColumnPrefix(header)+"track_id", "The id of the song's most listed release.",
		c.dictionaries.ids, c.getCatalogIndex)
	return columns{id, c.buildRow(header)}
}

func (c songColumns) buildRow(header string) reports.Column {
	return newSongRowColumn(header, func(i int) int { return c.dictionaries.songs.Row(c.getCatalogIndex(i)) })
}

// newSongRowColumn returns the page-only column of song rows. getRow returns -1 for a song without a row.
func newSongRowColumn(header string, getRow func(i int) int) reports.Column {
	column := newOptionalIntegerColumn(header+"_row", "The song's row in the songs table.", func(i int) float64 {
		if row := getRow(i); row >= 0 {
			return float64(row)
		}
		return math.NaN()
	})
	column.PageOnly = true
	return column
}

func getColumnPrefix(header string) string {
	if header == "song" {
		return ""
	}
	return header + "_"
}

func newPlaylistCountColumn(getCount func(i int) int) reports.Column {
	return reports.Integer("playlists", "The playlists that contain the song, kept or not.", getCount)
}

func newKeptCountColumn(getCount func(i int) int) reports.Column {
	return reports.Integer("kept_playlists", "The kept playlists that contain the song. A common song is in five.",
		getCount)
}

func newMagnitudeColumn(getMagnitude func(i int) float64) reports.Column {
	return reports.Real("magnitude", "The Euclidean norm of the song's TF-IDF row.", getMagnitude)
}

func newEvidenceColumn(hasEvidence func(i int) bool) reports.Column {
	return reports.Text("evidence", "low if the song is in too few playlists for the result to be reliable.",
		func(i int) string {
			if hasEvidence(i) {
				return ""
			}
			return "low"
		})
}
