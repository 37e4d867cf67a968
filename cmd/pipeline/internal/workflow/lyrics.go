package workflow

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/lrclib"
	"github.com/playmine/playmine/scrape/lyrics"
	"github.com/playmine/playmine/scrape/merge"
)

func (j *Job) newLyricsOptions() lyrics.Options {
	return lyrics.Options{Encoding: j.Settings.Encoding, Columns: j.Settings.Columns()}
}

// readLyrics reads lyrics files, or the LRCLIB store if path is its directory or the data directory.
func (j *Job) readLyrics(path string, options lyrics.Options) ([]lyrics.Song, error) {
	for _, store := range []string{path, filepath.Join(path, lrclib.Service)} {
		if lrclib.IsStore(store) {
			return loadStoredLyrics(store)
		}
	}
	if j.isLyricsStore(path) {
		return nil, newEmptyLyricsStoreError(path)
	}
	songs, err := lyrics.Read(path, options)
	return songs, addLyricsRemedy(err)
}

// addLyricsRemedy appends to an error of package lyrics the flag that resolves it.
func addLyricsRemedy(err error) error {
	if missing, ok := errors.AsType[*lyrics.MissingColumnError](err); ok {
		return fmt.Errorf("%w, or choose one with --column %s=HEADER", err, missing.Field)
	}
	return err
}

func (j *Job) getLyricsStorePath() string { return filepath.Join(j.Settings.Data, lrclib.Service) }

func (j *Job) isLyricsStore(path string) bool { return filepath.Clean(path) == j.getLyricsStorePath() }

func loadStoredLyrics(store string) ([]lyrics.Song, error) {
	entries, err := lrclib.Load(store)
	if err == nil && len(entries) == 0 {
		return nil, newEmptyLyricsStoreError(store)
	}
	songs := make([]lyrics.Song, len(entries))
	for i, e := range entries {
		songs[i] = lyrics.Song{Artist: e.Artist, Title: e.Title, Genre: e.Genre, Lyrics: e.Lyrics}
	}
	return songs, err
}

func newEmptyLyricsStoreError(store string) error {
	return errkind.NewInputError("%s holds no lyrics: fill it with pipeline genre fetch", store)
}

// loadSongLyrics returns the TF-IDF rows of the songs of index and, with --model, their predicted genres. It returns
// nil without --lyrics.
func (j *Job) loadSongLyrics(index *analysis.SongIndex) (*embed.Sparse, *render.SongGenres, error) {
	if j.Settings.LyricsPath == "" {
		if j.Settings.Model != "" {
			j.Logger.Infof("--model adds genres only together with --lyrics.")
		}
		return nil, nil, nil
	}
	loaded, err := j.readLyrics(j.Settings.LyricsPath, j.newLyricsOptions())
	if err != nil {
		return nil, nil, err
	}
	songs := index.CopyCatalog().Songs
	matched := matchLyrics(songs, loaded)
	vectors := genre.ComputeTFIDF(matched)
	if j.Settings.Model == "" {
		return vectors, nil, nil
	}
	model, err := j.loadGenreModel()
	if err != nil {
		return nil, nil, err
	}
	output := &render.SongGenres{Genres: make([]string, len(songs)), Confidences: make([]float64, len(songs))}
	for i, p := range model.Predict(matched) {
		output.Confidences[i] = p.Confidence
		if matched[i].Lyrics != "" {
			output.Genres[i] = p.Genre
		}
	}
	return vectors, output, nil
}

// matchLyrics returns, for each of songs, the first entry of loaded with the same track id, or artist and title. An
// entry without an artist can match only if all songs have the same artist.
func matchLyrics(songs []merge.Song, loaded []lyrics.Song) []lyrics.Song {
	onlyArtist := ""
	for i := range songs {
		if i > 0 && songs[i].Artist() != onlyArtist {
			onlyArtist = ""
			break
		}
		onlyArtist = songs[i].Artist()
	}
	finder, matched := merge.NewFinder(songs), make([]lyrics.Song, len(songs))
	for _, song := range loaded {
		if song.Artist == "" {
			song.Artist = onlyArtist
		}
		i, found := finder.Find(
			&scrape.Track{ID: song.TrackID, Title: song.Title, Artists: strings.Split(song.Artist, ";")},
		)
		if found && matched[i].Lyrics == "" && strings.TrimSpace(song.Lyrics) != "" {
			matched[i] = song
		}
	}
	return matched
}
