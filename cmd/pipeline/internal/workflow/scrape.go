package workflow

import (
	"cmp"
	"context"
	"errors"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape/demo"
)

// FillStore scrapes the source, and fetches the audio features of the songs that an analysis would select.
func (j *Job) FillStore(ctx context.Context) error {
	settings := j.Settings
	if len(settings.Input) > 0 && settings.Source == "" && settings.FeatureSource == "" {
		return errkind.NewInputError(
			"--input is read in place, so there is nothing to scrape: give --source or --feature-source")
	}
	mergeOptions, err := dataset.LoadMergeOptions(ctx, settings, j.Logger)
	if err != nil {
		return err
	}
	loader, err := dataset.NewLoader(settings, j.Logger, dataset.Request{Artists: settings.Artist, Online: true})
	if err != nil {
		return err
	}
	defer loader.Close()
	data, err := loader.Load(ctx)
	if err != nil {
		return err
	}
	var selections []songSelection
	if settings.All || len(settings.Artist) > 0 {
		selections = j.selectSongsOfSamples(ctx, data, mergeOptions)
	}
	scrapeError := data.ScrapeError
	var unknownArtistErrors []error
	for _, selection := range selections {
		if selection.sample.Err != nil {
			unknownArtistErrors = append(unknownArtistErrors, selection.sample.Err)
			continue
		}
		if errors.Is(selection.err, errkind.ErrInput) {
			j.Logger.Warnf("%v", selection.err) // The scrape itself succeeded.
			continue
		}
		if selection.err != nil {
			return selection.err
		}
		quotaError, err := loader.AttachFeatures(ctx, selection.sample.Corpus, selection.matrix.Songs.List())
		if err != nil {
			return err
		}
		scrapeError = cmp.Or(scrapeError, quotaError)
	}
	if data.Source == demo.Service {
		j.Logger.Infof("These playlists are invented. %s", dataset.SourceHint)
	}
	j.Logger.Infof("The store is in %s.", data.StoreDirectory)
	return errors.Join(append(unknownArtistErrors, scrapeError)...)
}
