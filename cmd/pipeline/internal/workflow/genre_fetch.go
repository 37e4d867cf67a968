package workflow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/lrclib"
)

// FetchLyrics downloads the lyrics of the corpus's songs, and of the songs in --lyrics, to the LRCLIB store.
func (j *Job) FetchLyrics(ctx context.Context, stdin io.Reader) error {
	network := dataset.NewNetwork(j.Settings, j.Logger)
	network.RequestCounter.SetLimit(j.Settings.MaxRequests)
	client, err := lrclib.New(j.Settings.LRCLIBURL, network)
	if err != nil {
		return err
	}
	all, err := j.listSongsToFetch(ctx, stdin)
	if err != nil {
		return err
	}
	songs := slices.DeleteFunc(slices.Clone(all), func(s lrclib.Song) bool { return s.Artist == "" || s.Title == "" })
	if len(songs) == 0 {
		return errkind.NewInputError("no song has both an artist and a title, which LRCLIB needs")
	} else if len(songs) < len(all) {
		j.Logger.Infof("Songs without an artist or a title are left out: %d.", len(all)-len(songs))
	}

	update, endProgress := j.Logger.StartProgress("Fetching lyrics")
	stats, err := client.Fetch(ctx, j.getLyricsStorePath(), songs, update)
	endProgress()
	j.Logger.Infof(
		"Songs in %s: %d with lyrics, %d instrumental, %d not on LRCLIB.",
		j.getLyricsStorePath(),
		stats.Found,
		stats.Instrumental,
		stats.Missing,
	)
	switch {
	case errors.Is(err, scrape.ErrRequestLimit):
		j.Logger.Infof("--max-requests is reached. Songs left for the next run: %d.", stats.Pending)
		return nil
	case err != nil && stats.Pending > 0:
		return fmt.Errorf("%w\nWhat was fetched is saved. Songs left for the next run: %d", err, stats.Pending)
	}
	return err
}

func (j *Job) listSongsToFetch(ctx context.Context, stdin io.Reader) ([]lrclib.Song, error) {
	artists := j.Settings.Artist
	if j.Settings.All {
		artists = []string{""}
	}
	var songs []lrclib.Song
	for _, artist := range artists {
		artistSongs, err := j.listSongsByPlaylistCount(ctx, artist)
		if err != nil {
			return nil, err
		}
		songs = append(songs, artistSongs...)
	}
	// A settings file for playlist runs can name the store itself as --lyrics.
	if j.Settings.LyricsPath == "" || j.isLyricsStore(j.Settings.LyricsPath) {
		if len(artists) == 0 {
			return nil, errkind.NewInputError(
				"genre fetch needs --artist or --all, for the songs of your playlists, " +
					"or --lyrics with a table of artists and titles",
			)
		}
		return songs, nil
	}
	options := j.newLyricsOptions()
	options.NamesOnly = true
	rows, err := j.readLyricsOrStdin(j.Settings.LyricsPath, stdin, options)
	for _, row := range rows {
		songs = append(songs, lrclib.Song{Artist: row.Artist, Title: row.Title, Genre: row.Genre})
	}
	return songs, err
}

// listSongsByPlaylistCount returns the songs of artist in descending order of playlist count, so that an interrupted
// fetch has the most frequent ones.
func (j *Job) listSongsByPlaylistCount(ctx context.Context, artist string) ([]lrclib.Song, error) {
	corpus, err := j.loadSongs(ctx, artist)
	if err != nil {
		return nil, err
	}
	order := slices.DeleteFunc(sliceutil.ArgsortDescending(corpus.PlaylistCounts), func(song int) bool {
		return int(corpus.PlaylistCounts[song]) < j.Settings.EffectiveMinPlaylists()
	})
	songs := make([]lrclib.Song, len(order))
	for rank, i := range order {
		song := &corpus.Catalog.Songs[i]
		songs[rank] = lrclib.Song{Artist: song.Artist(), Title: song.Title, Seconds: int(song.DurationMS+500) / 1000}
	}
	return songs, nil
}
