package tableformat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape/files/internal/collect"
)

// ErrFeatureTable is wrapped by the error for a table of audio features among the playlist files.
var ErrFeatureTable = errors.New("it is a table of audio features")

// diagnoseHeader returns the reason why a table with the header of headerErr has no playlists.
func diagnoseHeader(headerErr *tabular.HeaderError, overrides []string) error {
	header := headerErr.Widest
	const maxHeaderWords = 8 // A cell with more words is prose that contains a separator.
	if slices.ContainsFunc(header, func(cell string) bool { return len(strings.Fields(cell)) > maxHeaderWords }) {
		header = nil
	}
	newMappingError := func(problem string) error {
		reason := fmt.Sprintf("%s (its columns are %.200q)", problem, strings.Join(header, ", "))
		if len(headerErr.NestedColumns) > 0 {
			reason += fmt.Sprintf("; if the songs are in a nested column (%.200q), unnest it into one row per entry",
				strings.Join(headerErr.NestedColumns, ", "))
		}
		return &collect.UnsupportedError{Reason: reason, Cause: ErrColumnMapping}
	}
	switch l := newLayout(header, overrides); {
	case l.hasHeaders("Video ID") && !l.hasAnyField(trackNameField) ||
		l.hasHeaders("Playlist ID", "Add new videos to top") || l.hasHeaders("Playlist ID", "Channel ID"):
		return collect.NewUnsupportedError("it is a YouTube playlist file from Google Takeout, which has ids but no " +
			"song titles or artists: export the playlists with TuneMyMusic instead")
	case l.identifiesTracks() && l.hasFeatures():
		return &collect.UnsupportedError{Reason: "it has audio features but no playlist column", Cause: ErrFeatureTable}
	case l.identifiesTracks() && hasLyrics(l):
		return collect.NewUnsupportedError("it has lyrics but no playlist column")
	case l.identifiesTracks():
		return newMappingError("it needs a playlist_id or playlist_name column, or track_name and artist_name")
	case l.hasAnyField(playlistIDField, playlistNameField, trackNameField, artistNameField):
		return newMappingError("it needs a track_id column, or track_name and artist_name")
	case len(header) > 1:
		return newMappingError("no column names a playlist or a song")
	}
	return collect.NewUnsupportedError("it is in no known playlist format")
}
