package workflow

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/continuation"
	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/cmd/pipeline/internal/querycache"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
)

// songSelection holds the songs of one sample that pass the filters, or the reason why there are none.
type songSelection struct {
	sample  dataset.Sample
	catalog *merge.Catalog
	matrix  *analysis.Matrix
	err     error
}

// listWarnings says which artist was chosen, if several have the requested name.
func (s songSelection) listWarnings() []string {
	if s.catalog == nil || len(s.catalog.Namesakes) == 0 {
		return nil
	}
	return []string{render.FormatNamesakes(s.catalog.Namesakes)}
}

// listUnmatchedRules returns a warning for each merge or album rule that matched no track of any selection.
func listUnmatchedRules(options merge.Options, selections []songSelection) (warnings []string) {
	rules, albumRules := slices.Clone(options.Rules), slices.Clone(options.AlbumRules)
	for _, selection := range selections {
		if selection.catalog != nil {
			rules = removeEqual(rules, selection.catalog.Rules)
			albumRules = removeEqual(albumRules, selection.catalog.AlbumRules)
		}
	}
	const format = "The %s rule %q names no id or whole title of this run's songs."
	for _, rule := range rules {
		warnings = append(warnings, fmt.Sprintf(format, "merge", rule.Songs))
	}
	for _, rule := range albumRules {
		warnings = append(warnings, fmt.Sprintf(format, "album", rule.Songs))
	}
	return warnings
}

// removeEqual deletes from items each element that is deeply equal to one of others.
func removeEqual[T any](items, others []T) []T {
	return slices.DeleteFunc(items, func(item T) bool {
		return slices.ContainsFunc(others, func(other T) bool { return reflect.DeepEqual(item, other) })
	})
}

// selectSongsOfSamples merges the releases of each sample of data, and applies --min-songs and --min-playlists.
func (j *Job) selectSongsOfSamples(ctx context.Context, data *dataset.Dataset, options merge.Options) []songSelection {
	selections := make([]songSelection, len(data.Samples))
	for i, sample := range data.Samples {
		selection := songSelection{sample: sample}
		options.MinPlaylistCount = j.chooseMinPlaylists(sample.Corpus)
		selection.catalog, selection.err = j.mergeReleases(ctx, data.Source, sample, options)
		if selection.err == nil {
			selection.matrix, selection.err = j.buildMatrix(sample.Corpus, selection.catalog)
		}
		selections[i] = selection
	}
	return selections
}

// mergeReleases merges the tracks of a sample from source into songs.
func (j *Job) mergeReleases(
	ctx context.Context, source string, sample dataset.Sample, options merge.Options,
) (*merge.Catalog, error) {
	if sample.Err != nil {
		return nil, sample.Err
	}
	options.Artist, options.ArtistID = sample.Artist, sample.ArtistID
	_, finish := j.Logger.StartProgress("Merging releases")
	catalog, err := merge.Songs(sample.Corpus, options)
	finish()
	if err != nil {
		return nil, j.explainArtistError(ctx, err, source, sample.Artist)
	}
	return catalog, nil
}

func (j *Job) buildMatrix(corpus *scrape.Corpus, catalog *merge.Catalog) (*analysis.Matrix, error) {
	_, finish := j.Logger.StartProgress("Building the matrix")
	defer finish()
	filter := analysis.Filter{MinSongs: j.Settings.MinSongs, MinPlaylists: j.chooseMinPlaylists(corpus)}
	matrix, err := analysis.NewMatrix(corpus, catalog, filter)
	return matrix, render.ExplainAnalysisError(err)
}

// loadSongs returns the playlists and songs of artist, or of all artists if it is empty, through the query cache.
func (j *Job) loadSongs(ctx context.Context, artist string) (continuation.Corpus, error) {
	return dataset.CachedQuery[continuation.Corpus]{
		Key:     fmt.Sprintf("songs %q", artist),
		Compute: func() (continuation.Corpus, error) { return j.readContinuationCorpus(ctx, artist) },
		Encode: func(encoder *querycache.Encoder, corpus continuation.Corpus) {
			encoder.WritePlaylists(corpus.Playlists)
			encoder.WriteCatalog(corpus.Catalog)
			encoder.WriteNumbers(corpus.PlaylistCounts)
			encoder.WriteNumbers(corpus.ArtistIndexes)
		},
		Decode: func(decoder *querycache.Decoder) continuation.Corpus {
			return continuation.Corpus{
				Playlists: decoder.ReadPlaylists(), Catalog: decoder.ReadCatalog(),
				PlaylistCounts: decoder.ReadNumbers[int32](), ArtistIndexes: decoder.ReadNumbers[int32](),
			}
		},
	}.Load(j.Settings, j.Logger)
}

// readContinuationCorpus is loadSongs without the cache.
func (j *Job) readContinuationCorpus(ctx context.Context, artist string) (continuation.Corpus, error) {
	corpus, catalog, err := j.readSongs(ctx, artist, func(*scrape.Corpus) int { return 0 })
	if err != nil {
		return continuation.Corpus{}, err
	}
	return continuation.NewCorpus(corpus.Playlists, catalog), nil
}

// readSongs returns the corpus and songs of artist, or of all artists if it is empty. It neither scrapes nor caches.
func (j *Job) readSongs(
	ctx context.Context, artist string, chooseMinPlaylists func(*scrape.Corpus) int,
) (*scrape.Corpus, *merge.Catalog, error) {
	options, err := dataset.LoadMergeOptions(ctx, j.Settings, j.Logger)
	if err != nil {
		return nil, nil, err
	}
	var artists []string
	if artist != "" {
		artists = []string{artist}
	}
	data, err := j.loadForQuery(ctx, artists)
	if err != nil {
		return nil, nil, err
	}
	options.MinPlaylistCount = chooseMinPlaylists(data.Samples[0].Corpus)
	catalog, err := j.mergeReleases(ctx, data.Source, data.Samples[0], options)
	for _, warning := range (songSelection{catalog: catalog}).listWarnings() {
		j.Logger.Infof("%s", warning)
	}
	return data.Samples[0].Corpus, catalog, err
}

// loadForQuery loads the dataset of artists offline, and logs a notice if it is the demo.
func (j *Job) loadForQuery(ctx context.Context, artists []string) (*dataset.Dataset, error) {
	data, err := dataset.LoadOffline(ctx, j.Settings, j.Logger, dataset.Request{Artists: artists})
	if err != nil {
		return nil, err
	}
	if data.Source == demo.Service {
		j.Logger.Infof(demoNotice)
	}
	j.logWarnings(data.ListUnmatchedExclusions(j.Settings.ExcludePlaylist))
	return data, nil
}

func (j *Job) logWarnings(warnings []string) {
	for _, warning := range warnings {
		j.Logger.Warnf("%s", warning)
	}
}
