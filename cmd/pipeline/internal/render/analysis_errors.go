package render

import (
	"errors"
	"fmt"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textformat"
)

// ExplainAnalysisError converts a typed error of package analysis to an input error with its remedy. It returns any
// other error, including nil, unchanged.
func ExplainAnalysisError(err error) error {
	if e, ok := errors.AsType[*analysis.NoPlaylistsError](err); ok {
		return errkind.NewInputError("of the %s read, none holds %s%s: lower --min-songs, or add playlists",
			textformat.FormatCount(e.PlaylistsRead, "playlist"), textformat.FormatCount(e.MinSongs, "distinct song"),
			formatByArtist(e.Artist))
	}
	if e, ok := errors.AsType[*analysis.NoSongsError](err); ok {
		return errkind.NewInputError("no song%s is in %s: set --min-playlists to %d or less",
			formatByArtist(e.Artist), textformat.FormatCount(e.MinPlaylists, "kept playlist"), e.MaxPlaylistCount)
	}
	if e, ok := errors.AsType[*analysis.UnknownSongError](err); ok {
		problem := fmt.Sprintf("there is no song %q%s among those that pass --min-songs and --min-playlists",
			e.Query, formatByArtist(e.Artist))
		if len(e.NearestTitles) == 0 {
			return errkind.NewInputError("%s: songs.csv lists them", problem)
		}
		return errkind.NewInputError("%s. The nearest titles are:\n  %s", problem,
			strings.Join(e.NearestTitles, "\n  "))
	}
	if _, ok := errors.AsType[*analysis.AmbiguousSongError](err); ok {
		return errkind.NewInputError("%w", err)
	}
	if errors.Is(err, embed.ErrNoVariance) {
		return errkind.NewInputError(
			"the songs do not differ in their playlists, so nothing lies between them: add playlists")
	}
	return err
}
