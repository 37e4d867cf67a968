package lyrics

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
)

// A MissingColumnError reports a table without a column for Field. [Options.Columns] can assign one.
type MissingColumnError struct {
	Field string
	Err   error
}

func (e *MissingColumnError) Error() string { return e.Err.Error() }
func (e *MissingColumnError) Unwrap() error { return e.Err }

// The indexes of the fields of a lyrics table.
const (
	artistField = iota
	titleField
	genreField
	lyricsField
	idField
	albumField
	fieldCount
)

// headerAliases holds the canonical header of each field, followed by its aliases in order of preference.
var headerAliases = [fieldCount][]string{
	artistField: {"artist", "artist_name", "Artist Name(s)", "track_artist", "artists", "singer", "band", "performer"},
	titleField:  {"title", "track_name", "track_title", "song_name", "song_title", "song", "track", "name"},
	genreField:  {"genre", "genres", "track_genre", "playlist_genre", "genre_name", "tag", "label", "category"},
	lyricsField: {"lyrics", "lyric", "plain_lyrics", "song_lyrics", "text"},
	albumField:  {"album", "album_name", "album_title"},
	idField:     {"track_id", "track_uri", "spotify_id"},
}

// IsField reports whether name is a field that [Options.Columns] maps for a lyrics table only.
func IsField(name string) bool {
	return tabular.FindColumn([]string{"artist", "title", "genre", "lyrics"}, name) >= 0
}

// getColumnOverride returns the header that o.Columns assigns to field f, if any.
func (o Options) getColumnOverride(f int) (header string, ok bool) {
	for field, header := range o.Columns {
		if tabular.NormalizeHeader(field) == tabular.NormalizeHeader(headerAliases[f][0]) {
			return header, true
		}
	}
	return "", false
}

var columnMapper = sync.OnceValue(func() *tabular.ColumnMapper { return tabular.NewColumnMapper(headerAliases[:]) })

// mapColumns returns the column index of each field, or -1. A field with an override has no aliases.
func (o Options) mapColumns(header []string) (columns [fieldCount]int) {
	var overrides [fieldCount]string
	for f := range overrides {
		overrides[f], _ = o.getColumnOverride(f)
	}
	mapped, _ := columnMapper().Map(header, overrides[:])
	for f, column := range mapped {
		columns[f] = column
		if overrides[f] != "" && column != tabular.FindColumn(header, overrides[f]) {
			columns[f] = -1
		}
	}
	return columns
}

// isHeader reports whether cells name the required fields, and at least minFieldCount fields in total.
func (o Options) isHeader(cells []string, minFieldCount int) bool {
	columns := o.mapColumns(cells)
	if o.NamesOnly {
		return columns[artistField] >= 0 && columns[titleField] >= 0
	}
	return columns[lyricsField] >= 0 &&
		len(slices.DeleteFunc(columns[:], func(column int) bool { return column < 0 })) >= minFieldCount
}

func readTable(open tabular.Opener, o Options, minFieldCount int) ([]Song, error) {
	rows, err := open(tabular.Options{
		Encoding: o.Encoding,
		IsHeader: func(cells []string) bool { return o.isHeader(cells, minFieldCount) },
	})
	if missing, ok := errors.AsType[*tabular.HeaderError](err); ok && len(missing.Widest) > 0 {
		if o.NamesOnly {
			return nil, &MissingColumnError{"title", fmt.Errorf("%w: name two columns artist and title", err)}
		}
		return nil, &MissingColumnError{"lyrics", fmt.Errorf("%w: name one column lyrics", err)}
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	return readRows(rows, o)
}

func readRows(rows *tabular.Rows, o Options) ([]Song, error) {
	columns := o.mapColumns(rows.Header)
	rows.SelectColumns(columns[:], nil)
	for _, column := range columns {
		if column >= 0 && tabular.FindColumn(rows.Header[column+1:], rows.Header[column]) >= 0 {
			return nil, rows.Errorf("two columns are named %q: rename one", rows.Header[column])
		}
	}
	for _, f := range []int{artistField, titleField} {
		if override, ok := o.getColumnOverride(f); ok && columns[f] < 0 {
			return nil, rows.Errorf(
				"no column of %ss is named %q: expected one of %q",
				headerAliases[f][0],
				override,
				rows.Header,
			)
		}
	}
	var tableRows []tableRow
	for {
		cells, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return joinRows(tableRows), nil
		} else if err != nil {
			return nil, err
		}
		var fields [fieldCount]string
		for f, column := range columns {
			if column >= 0 {
				fields[f] = cells[column]
			}
		}
		tableRows = append(tableRows, tableRow{album: fields[albumField], song: Song{
			Artist: parseArtistCell(fields[artistField]),
			Title:  fields[titleField], Genre: clearIfMissing(fields[genreField]),
			Lyrics: clearIfMissing(fields[lyricsField]), TrackID: scrape.ParseID("track", fields[idField]),
		}})
	}
}

func clearIfMissing(cell string) string {
	if tabular.IsMissing(cell) {
		return ""
	}
	return cell
}

// parseArtistCell returns the artists of cell, separated by semicolons. A cell in that form is returned unchanged.
func parseArtistCell(cell string) string {
	if strings.Contains(cell, ";") && !strings.HasPrefix(cell, "[") {
		return cell
	}
	return strings.Join(tabular.SplitCredits(nil, cell, ""), "; ")
}
