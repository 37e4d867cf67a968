package export

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
)

// column defines one column of the table. An unknown value is null.
type column struct {
	name      string
	valueType valueType
	scope     scope
	getText   func(*row) string                      // Set for a column of strings.
	getBits   func(*row) (bits uint64, isKnown bool) // Set for any other column.
}

// valueType is the type of a column in each file format.
type valueType struct {
	node       parquet.Node
	formatBits func(bits uint64) string // For CSV.
}

var (
	integerType = valueType{parquet.Int(64), func(bits uint64) string { return strconv.FormatInt(int64(bits), 10) }}
	booleanType = valueType{parquet.Leaf(parquet.BooleanType), func(bits uint64) string {
		return strconv.FormatBool(bits != 0)
	}}
	timestampType = valueType{parquet.Timestamp(parquet.Millisecond), func(bits uint64) string {
		return time.UnixMilli(int64(bits)).UTC().Format(time.RFC3339)
	}}
	doubleType = valueType{parquet.Leaf(parquet.DoubleType), func(bits uint64) string {
		return strconv.FormatFloat(math.Float64frombits(bits), 'f', -1, 64)
	}}
)

// creditCells holds the artist lists of a track, each joined into one cell.
type creditCells struct {
	artists, artistIDs, albumArtists, albumArtistIDs string
}

func newCreditCells(track *scrape.Track) (cells creditCells) {
	cells.artists, cells.artistIDs = joinCredits(track.Artists, track.ArtistIDs)
	cells.albumArtists, cells.albumArtistIDs = joinCredits(track.AlbumArtists, track.AlbumArtistIDs)
	return cells
}

// joinCredits returns the cells that [tabular.SplitCredits] splits into names and ids again. The names are joined with
// semicolons or, where that would be ambiguous, written as a Python list.
func joinCredits(names, ids []string) (nameCell, idCell string) {
	if slices.ContainsFunc(ids, func(id string) bool { return id != "" }) {
		idCell = strings.Join(ids, ";")
	}
	nameCell = strings.Join(names, ";")
	var buffer [4]string
	if slices.Equal(tabular.SplitCredits(buffer[:0], nameCell, idCell), names) {
		return nameCell, idCell
	}
	quotedNames := make([]string, len(names))
	for i, name := range names {
		quotedNames[i] = "'" + strings.ReplaceAll(name, "'", `\'`) + "'"
	}
	return "[" + strings.Join(quotedNames, ", ") + "]", idCell
}

func newTextColumn(name string, getText func(*row) string) column {
	return column{name: name, valueType: valueType{node: parquet.String()}, getText: getText}
}

func newNumberColumn(name string, numberType valueType, getBits func(*row) (bits uint64, isKnown bool)) column {
	return column{name: name, valueType: numberType, getBits: getBits}
}

// columns lists the columns of the table in order.
var columns = slices.Concat(
	setScope(playlistScope, listPlaylistColumns()...), setScope(entryScope, listEntryColumns()...),
	setScope(trackScope, listTrackColumns()...), setScope(trackScope, listFeatureColumns()...),
	setScope(playlistScope, newTextColumn("playlist_id_suffix", func(r *row) string { return r.uniqueID.suffix })),
)

func setScope(valueScope scope, scoped ...column) []column {
	for i := range scoped {
		scoped[i].scope = valueScope
	}
	return scoped
}

func listPlaylistColumns() []column {
	return []column{
		newTextColumn("playlist_id", func(r *row) string { return r.uniqueID.text }),
		newTextColumn("playlist_name", func(r *row) string { return r.playlist.Name }),
		newNumberColumn("playlist_length", integerType, func(r *row) (uint64, bool) {
			return uint64(r.playlist.Length), true
		}),
		newNumberColumn("playlist_followers", integerType, func(r *row) (uint64, bool) {
			if r.playlist.Followers == nil {
				return 0, false
			}
			return uint64(*r.playlist.Followers), true
		}),
	}
}

func listEntryColumns() []column {
	return []column{
		newNumberColumn("position", integerType, func(r *row) (uint64, bool) {
			return uint64(r.playlist.Position(r.entryIndex)) + 1, !r.playlist.Unordered
		}),
		newNumberColumn("added_at", timestampType, func(r *row) (uint64, bool) {
			seconds := r.playlist.GetAddedAt(r.entryIndex)
			return uint64(1000 * seconds), seconds != 0
		}),
	}
}

func listTrackColumns() []column {
	return []column{
		newTextColumn("track_id", func(r *row) string { return r.track.ID }),
		newTextColumn("track_name", func(r *row) string { return r.track.Title }),
		newTextColumn("artist_name", func(r *row) string { return r.credits.artists }),
		newTextColumn("artist_ids", func(r *row) string { return r.credits.artistIDs }),
		newTextColumn("album_name", func(r *row) string { return r.track.Album }),
		newTextColumn("album_id", func(r *row) string { return r.track.AlbumID }),
		newTextColumn("album_artist_name", func(r *row) string { return r.credits.albumArtists }),
		newTextColumn("album_artist_ids", func(r *row) string { return r.credits.albumArtistIDs }),
		newTextColumn("album_type", func(r *row) string { return r.track.AlbumType() }),
		newTextColumn("release_date", func(r *row) string { return r.track.ReleaseDate }),
		newTextColumn("isrc", func(r *row) string { return r.track.ISRC }),
		newNumberColumn("duration_ms", integerType, func(r *row) (uint64, bool) {
			return uint64(r.track.DurationMS), r.track.DurationMS != 0
		}),
		newNumberColumn("is_local", booleanType, func(r *row) (uint64, bool) {
			if r.track.Local {
				return 1, true
			}
			return 0, true
		}),
	}
}

func listFeatureColumns() (featureColumns []column) {
	for i, name := range scrape.FeatureNames {
		featureColumns = append(featureColumns, newNumberColumn(name, doubleType, func(r *row) (uint64, bool) {
			if r.track.Features == nil {
				return 0, false
			}
			return math.Float64bits(r.track.Features[i]), !math.IsNaN(r.track.Features[i])
		}))
	}
	return featureColumns
}
