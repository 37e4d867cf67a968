package dataset

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/lyrics"
	"github.com/playmine/playmine/scrape/merge"
)

// NewFileOptions returns the options for reading the user's playlist and feature files.
func NewFileOptions(settings *configs.Settings, logger Logger) files.Options {
	columns := settings.Columns()
	maps.DeleteFunc(columns, func(field, _ string) bool { return settings.LyricsPath != "" && lyrics.IsField(field) })
	return files.Options{
		Encoding: settings.Encoding, Columns: columns, Exclude: settings.ExcludePlaylist,
		Note: func(text string) { logger.Infof("%s", text) },
	}
}

// NewArtistFileOptions is [NewFileOptions] with the filter for --artist, if that is set.
func NewArtistFileOptions(settings *configs.Settings, logger Logger) files.Options {
	options := NewFileOptions(settings, logger)
	if len(settings.Artist) > 0 {
		options.Artist = merge.NewArtistFilter(settings.Artist)
	}
	return options
}

// AddInputHint appends the flag that resolves err, if err is a failure to read a user's file that has one.
func AddInputHint(err error) error {
	switch {
	case errors.Is(err, files.ErrFeatureTable):
		return fmt.Errorf("%w; give it as --features, or add --column playlist_name=HEADER", err)
	case errors.Is(err, files.ErrColumnMapping):
		return fmt.Errorf("%w; map a column with --column FIELD=HEADER, such as --column track_name=Title", err)
	case errors.Is(err, files.ErrEncoding):
		return fmt.Errorf("%w, or name its encoding, as in --encoding windows-1252 or --encoding utf-16le", err)
	}
	return err
}

// ListUnmatchedExclusions returns a warning for each --exclude-playlist that matches no playlist of any sample.
func (d *Dataset) ListUnmatchedExclusions(exclusions []string) (warnings []string) {
	for _, text := range exclusions {
		isMatched := slices.ContainsFunc(d.Samples, func(sample Sample) bool {
			return sample.Corpus != nil && !slices.Contains(sample.Corpus.UnmatchedExclusions, text)
		})
		if !isMatched {
			warnings = append(warnings, fmt.Sprintf("--exclude-playlist %q matches no playlist: "+
				"expected an id, a link or an exact name, as in playlists.csv.", text))
		}
	}
	return warnings
}

// readInput reads --input. It keeps the tracks of artists or, if artists is empty, all tracks.
func (l *Loader) readInput(ctx context.Context, artists []string) (*scrape.Corpus, error) {
	options := NewFileOptions(l.settings, l.logger)
	if len(artists) > 0 && !l.request.KeepAllTracks {
		options.Artist = merge.NewArtistFilter(artists)
	}
	update, finish := l.logger.StartProgress("Reading playlists")
	defer finish()
	options.Progress = update
	return files.Read(ctx, l.settings.Input, options)
}

// LoadMergeOptions returns the merge settings with the rows of each --features table. The caller sets the artist.
func LoadMergeOptions(ctx context.Context, settings *configs.Settings, logger Logger) (merge.Options, error) {
	options := merge.Options{Guest: settings.Guest}
	for _, rule := range settings.Merges {
		options.Rules = append(options.Rules, merge.Rule(rule))
	}
	for _, album := range settings.Albums {
		options.AlbumRules = append(options.AlbumRules, merge.AlbumRule(album))
	}
	for _, path := range settings.Features {
		tracks, err := files.ReadFeatures(ctx, path, NewArtistFileOptions(settings, logger))
		if err != nil {
			return options, err
		}
		options.Features = append(options.Features, tracks...)
	}
	return options, nil
}
