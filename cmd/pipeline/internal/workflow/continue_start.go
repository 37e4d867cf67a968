package workflow

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/playmine/playmine/analysis/continuation"
	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
)

// maxListedSeeds is the number of playlists that an error message lists.
const maxListedSeeds = 20

// readSeedPlaylists returns the playlists that request asks to continue.
func (j *Job) readSeedPlaylists(ctx context.Context, request ContinueRequest) ([]continuation.SeedPlaylist, error) {
	if request.StartPath == "" {
		return []continuation.SeedPlaylist{
			{ID: cmp.Or(request.Title, "1"), Title: request.Title, SongQueries: request.Songs},
		}, nil
	}
	options := dataset.NewFileOptions(j.Settings, j.Logger)
	options.Exclude, options.SongLists, options.KeepEmpty = nil, true, true
	corpus, err := files.Read(ctx, []string{request.StartPath}, options)
	if err != nil {
		return nil, fmt.Errorf("--start: %w", err)
	}
	for _, note := range corpus.Notes {
		j.Logger.Infof("%s", note)
	}
	seeds := convertToSeeds(corpus)
	if request.StartPlaylist != "" {
		seeds, err = selectSeed(seeds, request)
		if err != nil {
			return nil, err
		}
	}
	hasAdditions := len(request.Songs) > 0 || request.Title != ""
	switch {
	case len(seeds) != 1 && hasAdditions:
		return nil, errkind.NewInputError("--song and --title go with one playlist, and %s holds %d: choose one with "+
			"--start-playlist", request.StartPath, len(seeds))
	case len(seeds) != 1:
		return seeds, nil
	// A playlist without a name is named after its file, which is no evidence of its content.
	case !hasAdditions && len(seeds[0].Tracks) == 0 &&
		strings.HasPrefix(filepath.Base(request.StartPath), seeds[0].Title):
		return nil, errkind.NewInputError(
			"--start: %s holds no usable song: add one, or give --title to go by a name alone",
			request.StartPath)
	}
	seeds[0].Title, seeds[0].SongQueries = cmp.Or(request.Title, seeds[0].Title), request.Songs
	return seeds, nil
}

// convertToSeeds returns the playlists of corpus with unique ids. A file's own ids and names can repeat, so a repeat
// gets the suffix "#n".
func convertToSeeds(corpus *scrape.Corpus) []continuation.SeedPlaylist {
	seeds, isUsed := make([]continuation.SeedPlaylist, len(corpus.Playlists)), map[string]bool{}
	for i, playlist := range corpus.Playlists {
		base := cmp.Or(playlist.ID, playlist.Name, strconv.Itoa(i+1))
		id := base
		for suffix := i + 1; isUsed[id]; suffix++ {
			id = fmt.Sprintf("%s#%d", base, suffix)
		}
		isUsed[id] = true
		tracks := sliceutil.Map(playlist.Entries, func(track int32) *scrape.Track { return &corpus.Tracks[track] })
		seeds[i] = continuation.SeedPlaylist{ID: id, Title: playlist.Name, Tracks: tracks}
	}
	return seeds
}

// selectSeed returns the one seed whose id, or else whose name in any letter case, is request.StartPlaylist.
func selectSeed(seeds []continuation.SeedPlaylist, request ContinueRequest) ([]continuation.SeedPlaylist, error) {
	id, name := scrape.ParseID("playlist", request.StartPlaylist), names.Fold(request.StartPlaylist)
	matches := sliceutil.Filter(seeds, func(seed continuation.SeedPlaylist) bool { return seed.ID == id })
	if len(matches) == 0 {
		matches = sliceutil.Filter(seeds, func(seed continuation.SeedPlaylist) bool {
			return names.Fold(seed.Title) == name
		})
	}
	switch len(matches) {
	case 0:
		return nil, errkind.NewInputError("--start-playlist: none of the %d playlists in %s has the id or name %q:%s",
			len(seeds), request.StartPath, request.StartPlaylist, formatSeeds(seeds))
	case 1:
		return matches, nil
	}
	return nil, errkind.NewInputError("--start-playlist: %d playlists in %s have the name %q. Give the id of one:%s",
		len(matches), request.StartPath, request.StartPlaylist, formatSeeds(matches))
}

func formatSeeds(seeds []continuation.SeedPlaylist) string {
	var text strings.Builder
	for _, seed := range sliceutil.Take(seeds, maxListedSeeds) {
		text.WriteString("\n  " + seed.ID)
		if seed.Title != seed.ID {
			text.WriteString("  " + seed.Title)
		}
	}
	return text.String()
}
