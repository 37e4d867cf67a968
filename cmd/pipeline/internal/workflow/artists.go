package workflow

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
)

// The numbers of artists that an error message lists.
const (
	maxSuggestedArtists = 5
	maxListedArtists    = 10
)

// requireArtists returns --artist. It may be absent only with --all or for the demo.
func (j *Job) requireArtists(ctx context.Context, online bool) ([]string, error) {
	if j.Settings.All || len(j.Settings.Artist) > 0 {
		return j.Settings.Artist, nil
	}
	const hint = "give --artist NAME, or --all for every song together"
	source, err := dataset.ChooseSource(j.Settings, dataset.Request{Online: online})
	switch {
	case err != nil:
		return nil, err
	case source == demo.Service:
		return []string{demo.Artist}, nil
	case source != dataset.FilesSource && online:
		return nil, errkind.NewInputError(hint)
	}
	artists, err := j.countArtists(ctx, source)
	if err != nil {
		return nil, err
	}
	return nil, errkind.NewInputError("%s. %s", hint, formatTopArtists(artists))
}

// countArtists reads every track of source, or of the default source if it is empty, and counts by artist.
func (j *Job) countArtists(ctx context.Context, source string) ([]merge.ArtistCount, error) {
	data, err := dataset.LoadOffline(ctx, j.Settings, j.Logger, dataset.Request{Source: source})
	if err != nil {
		return nil, err
	}
	return merge.CountArtists(data.Samples[0].Corpus, j.Settings.MinSongs), nil
}

// explainArtistError adds the remedy to err, which a lookup of artist in source returned.
func (j *Job) explainArtistError(ctx context.Context, err error, source, artist string) error {
	switch {
	case errors.Is(err, merge.ErrGuestOnly):
		return fmt.Errorf("%w: --guest takes those too", err)
	case !errors.Is(err, merge.ErrUnknownArtist):
		return err
	case scrape.ParseID("artist", artist) != strings.TrimSpace(artist):
		return errkind.NewInputError("no track has the artist id of %s: check the link, or give the name if the "+
			"input has no artist ids", artist)
	}
	return j.explainUnknownArtist(ctx, source, artist)
}

// explainUnknownArtist returns an error that suggests the names in source that are nearest to artist.
func (j *Job) explainUnknownArtist(ctx context.Context, source, artist string) error {
	artists, err := j.countArtists(ctx, source)
	if err != nil {
		return err
	}
	artistNames := make([]string, len(artists))
	for i, candidate := range artists {
		if len(j.Settings.Input) == 0 && names.Fold(candidate.Name) == names.Fold(artist) {
			return errkind.NewInputError("only other searches have found playlists with %s: "+
				"give their --keyword, or the store's directory as --input", candidate.Name)
		}
		artistNames[i] = candidate.Name
	}
	if nearest := names.FindNearest(artist, artistNames, maxSuggestedArtists); len(nearest) > 0 {
		return errkind.NewInputError("no playlist holds a song by %q. The nearest names are:\n  %s",
			artist, strings.Join(nearest, "\n  "))
	}
	return errkind.NewInputError("no playlist holds a song by %q. %s", artist, formatTopArtists(artists))
}

func formatTopArtists(artists []merge.ArtistCount) string {
	if len(artists) == 0 {
		return "No artist has a usable playlist: pipeline inspect shows what was read, and --min-songs 1 keeps more."
	}
	var text strings.Builder
	text.WriteString("The artists with the most usable playlists are:")
	for _, artist := range artists[:min(maxListedArtists, len(artists))] {
		fmt.Fprintf(&text, "\n  %s (%d)", artist.Name, artist.Playlists)
	}
	return text.String()
}
