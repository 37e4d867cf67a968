// Package tableformat reads playlists and audio features from CSV files and workbooks.
package tableformat

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
)

// field is the meaning of a column.
type field int

// The fields from trackIDField on describe the track.
const (
	playlistIDField field = iota
	playlistNameField
	playlistLengthField
	followersField
	userIDField
	positionField
	addedAtField
	trackIDField
	trackURIField
	trackNameField
	artistNameField
	artistIDsField
	firstArtistIDField
	albumNameField
	albumIDField
	albumArtistNameField
	albumArtistIDsField
	albumTypeField
	releaseDateField
	isrcField
	isLocalField
	durationMSField
	durationField // In any unit; see parseDuration.
	urlField      // Used only if it is a service's link to a track.
	firstFeatureField
	fieldCount = firstFeatureField + field(len(scrape.FeatureNames))
)

// headerAliases holds the name of each field, followed by its other headers in order of preference.
var headerAliases = [firstFeatureField][]string{
	playlistIDField:     {"playlist_id", "playlist_uri", "playlist_url", "playlist_link", "playlist_pid", "pid"},
	playlistNameField:   {"playlist_name", "playlist_title", "playlist"},
	playlistLengthField: {"playlist_length", "playlist_num_tracks", "num_tracks"},
	followersField:      {"playlist_followers", "playlist_num_followers", "num_followers", "followers"},
	userIDField:         {"user_id", "playlist_owner", "owner_id", "owner", "user", "username"},
	positionField:       {"position", "pos", "track_position", "playlist_position"},
	addedAtField:        {"added_at", "track_added_at", "added_date", "date_added", "added_on", "TagTime"},
	trackIDField:        {"track_id", "spotify_id", "spotify_track_id", "song_id"},
	trackURIField: {
		"track_uri", "spotify_uri", "spotify_track_uri", "track_url", "track_link", "spotify_url", "uri",
	},
	trackNameField: {"track_name", "track_title", "song_name", "song_title", "song", "title", "track"},
	artistNameField: {
		"artist_name", "Artist Name(s)", "track_artist", "track_artists", "track_artist_name", "artist", "artists",
		"artist(s)_name", "Artist Name 1",
	},
	artistIDsField:       {"artist_ids", "Artist URI(s)"},
	firstArtistIDField:   {"artist_id", "artist_uri"},
	albumNameField:       {"album_name", "track_album_name", "album_title", "album", "track_album"},
	albumIDField:         {"album_id", "album_uri", "track_album_id"},
	albumArtistNameField: {"album_artist_name", "Album Artist Name(s)", "album_artist", "album_artists"},
	albumArtistIDsField:  {"album_artist_ids", "Album Artist URI(s)"},
	albumTypeField:       {"album_type"},
	releaseDateField: {
		"release_date", "album_release_date", "track_album_release_date", "album_date", "album_release_year",
		"release_year", "released_year",
	},
	isrcField:       {"isrc", "track_isrc", "external_ids.isrc"},
	isLocalField:    {"is_local"},
	durationMSField: {"duration_ms", "Track Duration (ms)"},
	durationField:   {"duration"},
	urlField:        {"url", "link"},
}

// featureSynonyms holds the headers of Chosic, Sort Your Music and Kaggle's datasets, in the order of
// [scrape.FeatureNames]. Several are common words, so they apply only in a table with minSynonymFeatures features.
var featureSynonyms = [len(scrape.FeatureNames)][]string{
	{"Acoustic", "acous", "Acoustiness", "acousticness_pct"},
	{"Dance", "dnce", "danceability_pct"},
	{"nrgy", "energy_pct"},
	{"instr", "instrumentalness_pct"},
	{"Live", "liveness_pct"},
	{"Loudness (dB)", "Loud (dB)", "Loud", "dB"},
	{"Speech", "spch", "Speechness", "speechiness_pct"},
	{"Happy", "Happiness", "Positiveness", "val", "valence_pct"},
	{"BPM", "Tempo (BPM)", "Beats Per Minute", "Beats Per Minute (BPM)"},
}

const minSynonymFeatures = 2

// artistSynonyms holds the headers that name the artist in a table without any header of artistNameField.
var artistSynonyms = []string{
	"performer", "performers", "performed by", "singer", "singers", "interpret", "interprète", "künstler",
	"artiste", "artista", "artistas", "artiest", "wykonawca", "исполнитель", "アーティスト", "歌手", "아티스트",
}

// ErrColumnMapping is wrapped by the errors that a mapping of fields to headers may resolve.
var ErrColumnMapping = errors.New("a column is not recognized")

// ListFieldNames returns the name of each field.
func ListFieldNames() []string {
	var names []string
	for _, aliases := range headerAliases {
		names = append(names, aliases[0])
	}
	return append(names, scrape.FeatureNames[:]...)
}

// ValidateColumns returns an input error if a key of headersByField is not the name of a field.
func ValidateColumns(headersByField map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headersByField)) {
		if tabular.FindColumn(ListFieldNames(), name) < 0 {
			return errkind.NewInputError("the column mapping %s=%s names no field: use one of %s",
				name, headersByField[name], strings.Join(ListFieldNames(), ", "))
		}
	}
	return nil
}

// listOverrides converts a valid mapping to the form that [tabular.ColumnMapper.Map] takes.
func listOverrides(headersByField map[string]string) []string {
	overrides := make([]string, fieldCount)
	for _, name := range slices.Sorted(maps.Keys(headersByField)) {
		overrides[tabular.FindColumn(ListFieldNames(), name)] = headersByField[name]
	}
	return overrides
}

var columnMapper = sync.OnceValue(func() *tabular.ColumnMapper {
	headersByField := slices.Clone(headerAliases[:])
	for _, name := range scrape.FeatureNames {
		headersByField = append(headersByField, []string{name})
	}
	for f := range headersByField {
		headersByField[f] = slices.Concat(headersByField[f], exportifyHeaders[f])
	}
	return tabular.NewColumnMapper(headersByField)
})
