package dataset

import (
	"cmp"
	"context"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/merge"
)

// ExportSummary describes what [Loader.LoadForExport] has read.
type ExportSummary struct {
	Source   string
	Notes    []string
	Warnings []string // One for each exclusion that matches no playlist.
}

// LoadForExport passes the corpus to consume, with the audio features that the store and the feature tables have for
// its tracks. With mayStream it passes input files in parts, and can fail with [files.ErrNotStreamable].
func (l *Loader) LoadForExport(
	ctx context.Context, mayStream bool, consume func(part *scrape.Corpus) error,
) (*ExportSummary, error) {
	mergeOptions, err := LoadMergeOptions(ctx, l.settings, l.logger)
	if err != nil {
		return nil, err
	}
	featuresByID := map[string]*scrape.Features{}
	for _, row := range mergeOptions.Features {
		if row.ID != "" && featuresByID[row.ID] == nil {
			featuresByID[row.ID] = row.Features
		}
	}
	consumeWithFeatures := func(part *scrape.Corpus) error {
		if err := l.attachTrackFeatures(ctx, part, featuresByID); err != nil {
			return err
		}
		return consume(part)
	}
	var corpus *scrape.Corpus
	if mayStream && l.source == FilesSource {
		corpus, err = l.streamInput(ctx, consumeWithFeatures)
	} else {
		corpus, err = l.loadJoinedCorpus(ctx)
	}
	if err != nil {
		return nil, err
	}
	warnings := (&Dataset{Samples: []Sample{{Corpus: corpus}}}).ListUnmatchedExclusions(l.settings.ExcludePlaylist)
	return &ExportSummary{Source: l.source, Notes: corpus.Notes, Warnings: warnings}, consumeWithFeatures(corpus)
}

// streamInput calls [files.Stream]. It leaves input without any playlist to [files.Read], which explains the cause.
func (l *Loader) streamInput(ctx context.Context, consume func(part *scrape.Corpus) error) (*scrape.Corpus, error) {
	options := NewFileOptions(l.settings, l.logger)
	update, finish := l.logger.StartProgress("Exporting playlists")
	defer finish()
	options.Progress = update
	totals, err := files.Stream(ctx, l.settings.Input, options, consume)
	if err == nil && totals.PlaylistsRead == 0 {
		return nil, files.ErrNotStreamable
	}
	return totals, err
}

// loadJoinedCorpus returns the playlists of all samples as one corpus.
func (l *Loader) loadJoinedCorpus(ctx context.Context) (*scrape.Corpus, error) {
	data, err := l.Load(ctx)
	if err != nil {
		return nil, err
	}
	var corpora []*scrape.Corpus
	for _, sample := range data.Samples {
		if sample.Err != nil {
			return nil, sample.Err
		}
		corpora = append(corpora, sample.Corpus)
	}
	if len(corpora) == 1 || l.source == FilesSource {
		return corpora[0], nil
	}
	return scrape.Join(corpora...), nil
}

// attachTrackFeatures sets the features of each track from featuresByID or, if it has none, from the store.
func (l *Loader) attachTrackFeatures(
	ctx context.Context, corpus *scrape.Corpus, featuresByID map[string]*scrape.Features,
) error {
	usesStore := len(l.listFeatureServices()) > 0
	var songs []*merge.Song // One for each track.
	for i := range corpus.Tracks {
		track := &corpus.Tracks[i]
		track.Features = cmp.Or(featuresByID[track.ID], track.Features)
		if usesStore {
			songs = append(songs, &merge.Song{Track: *track, Releases: []merge.Release{{Track: int32(i)}}})
		}
	}
	_, err := l.AttachFeatures(ctx, corpus, songs) // An offline request has no quota error.
	for i, song := range songs {
		corpus.Tracks[i] = song.Track
	}
	return err
}
