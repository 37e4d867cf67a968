package workflow

import (
	"cmp"
	"context"
	"slices"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// analyzeSongs runs the analyses with the options that the settings give. lyricsVectors can be nil.
func (j *Job) analyzeSongs(
	ctx context.Context, matrix *analysis.Matrix, lyricsVectors *embed.Sparse,
) (*analysis.Result, error) {
	update, finish := j.Logger.StartProgress("Analyzing")
	defer finish()
	settings := j.Settings
	options := analysis.Options{
		Method: j.getMethod(), PathLength: j.getGraphPathLength(),
		K: int(settings.K), Seed: settings.Seed, Resamples: settings.Resamples,
		Dimensions: settings.Dimensions, Steps: settings.Steps, IncludeMap: slices.Contains(settings.Formats, "html"),
		LyricsVectors: lyricsVectors, Progress: update,
	}
	if settings.IsSet("k") {
		options.CommunityCount = int(settings.K)
	}
	artist := matrix.Songs.Catalog().Artist
	for _, path := range settings.NamedPaths {
		if artist == "" || names.Fold(cmp.Or(path.Artist, artist)) == names.Fold(artist) {
			options.Paths = append(options.Paths, path.Songs)
		}
	}
	return runWithContext(ctx, func() (*analysis.Result, error) { return analysis.Analyze(matrix, options) })
}

func (j *Job) getMethod() analysis.Method {
	if j.Settings.Method == configs.ArticleMethod {
		return analysis.ArticleMethod
	}
	return analysis.CooccurrenceMethod
}

// getGraphPathLength returns --length, or 0 if the settings select the straight-line path.
func (j *Job) getGraphPathLength() int {
	if j.getMethod() == analysis.ArticleMethod || j.Settings.IsSet("dimensions") || j.Settings.IsSet("steps") {
		return 0
	}
	return j.Settings.Length
}

// adaptsMinPlaylists reports whether --min-playlists depends on the corpus.
func (j *Job) adaptsMinPlaylists() bool {
	return j.Settings.All && j.Settings.MinPlaylists == 0 && j.getMethod() != analysis.ArticleMethod
}

// chooseMinPlaylists returns --min-playlists, or its default for corpus.
func (j *Job) chooseMinPlaylists(corpus *scrape.Corpus) int {
	if j.adaptsMinPlaylists() {
		return analysis.ChooseMinPlaylists(corpus, j.Settings.EffectiveMinPlaylists())
	}
	return j.Settings.EffectiveMinPlaylists()
}
