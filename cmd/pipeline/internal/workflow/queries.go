package workflow

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/cooccurrence"
	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/cmd/pipeline/internal/querycache"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
)

// FindSimilar lists up to count of the songs most similar to the song that query names.
func (j *Job) FindSimilar(ctx context.Context, query string, count int) (*reports.Table, error) {
	space, rows, err := j.loadSimilarityInput(ctx, j.getMethod(), query)
	if err != nil {
		return nil, err
	}
	return render.BuildSimilarTable(space.songs,
		analysis.FindNeighbors(space.vectors, j.getMethod(), rows[0], count)), nil
}

// FindSimilarByOtherArtists is FindSimilar over the whole corpus, without the songs of the song's first artist.
func (j *Job) FindSimilarByOtherArtists(ctx context.Context, query string, count int) (*reports.Table, error) {
	if err := j.checkSingleArtist(); err != nil {
		return nil, err
	}
	job, settings := *j, *j.Settings
	settings.All, settings.Artist = true, nil
	settings.MinPlaylists = max(settings.MinPlaylists, 1) // The default of --all would exclude a rare query song.
	job.Settings = &settings
	space, _, err := job.loadSimilarityInput(ctx, j.getMethod())
	if err != nil {
		return nil, err
	}
	row, err := space.songs.FindByArtist(query, cmp.Or(j.Settings.Artist...))
	if err != nil {
		return nil, render.ExplainAnalysisError(err)
	}
	neighbors := analysis.FindNeighbors(space.vectors, j.getMethod(), row, space.songs.Len())
	neighbors = slices.DeleteFunc(neighbors, func(neighbor embed.Neighbor) bool {
		return slices.Contains(space.songs.Song(int(neighbor.Row)).Artists, space.songs.Song(row).Artist())
	})
	return render.BuildSimilarTable(space.songs, sliceutil.Take(neighbors, count)), nil
}

// FindPath lists the songs on a path through the songs that queries name.
func (j *Job) FindPath(ctx context.Context, queries []string) (*reports.Table, error) {
	if length := j.getGraphPathLength(); length > 0 {
		space, waypoints, err := j.loadSimilarityInput(ctx, analysis.CooccurrenceMethod, queries...)
		if err != nil {
			return nil, err
		}
		return render.BuildPathTable(space.songs, cooccurrence.FindPath(space.vectors, waypoints, length)), nil
	}
	space, waypoints, err := j.loadPathScores(ctx, queries...)
	if err != nil {
		return nil, err
	}
	return render.BuildPathTable(space.songs, embed.Path(space.vectors, waypoints, j.Settings.Steps)), nil
}

// SolveAnalogy lists up to count songs that are to the song c as b is to a.
func (j *Job) SolveAnalogy(ctx context.Context, a, b, c string, count int) (*reports.Table, error) {
	space, rows, err := j.loadPathScores(ctx, a, b, c)
	if err != nil {
		return nil, err
	}
	return render.BuildAnalogyTable(space.songs, embed.Analogy(space.vectors, rows[0], rows[1], rows[2], count)), nil
}

// songSpace holds the analyzed songs, and a matrix with one row for each.
type songSpace[Matrix any] struct {
	songs   *analysis.SongIndex
	vectors Matrix
}

// loadSongSpace returns the result of compute through the query cache, and the rows of the songs that queries name.
func (j *Job) loadSongSpace[Matrix any](
	kind string, queries []string, compute func() (songSpace[Matrix], error),
	encode func(*querycache.Encoder, Matrix), decode func(*querycache.Decoder) Matrix,
) (space songSpace[Matrix], rows []int, err error) {
	settings := j.Settings
	space, err = dataset.CachedQuery[songSpace[Matrix]]{
		Key: fmt.Sprintf("%s %q %d %d %t",
			kind, settings.Artist, settings.MinSongs, settings.EffectiveMinPlaylists(), j.adaptsMinPlaylists()),
		Compute: compute,
		Encode: func(encoder *querycache.Encoder, space songSpace[Matrix]) {
			encode(encoder, space.vectors)
			encoder.WriteCatalog(space.songs.CopyCatalog())
		},
		Decode: func(decoder *querycache.Decoder) songSpace[Matrix] {
			vectors := decode(decoder)
			return songSpace[Matrix]{analysis.NewSongIndex(decoder.ReadCatalog()), vectors}
		},
	}.Load(settings, j.Logger)
	if err != nil {
		return space, nil, err
	}
	rows, err = space.songs.FindAll(queries)
	return space, rows, render.ExplainAnalysisError(err)
}

func (j *Job) checkSingleArtist() error {
	if len(j.Settings.Artist) > 1 {
		return errkind.NewInputError("a query takes one --artist, or --all")
	}
	return nil
}

// loadSimilarityInput returns [analysis.Matrix.GetSimilarityInput], and the rows of the songs that queries name.
func (j *Job) loadSimilarityInput(
	ctx context.Context, method analysis.Method, queries ...string,
) (songSpace[*embed.Sparse], []int, error) {
	compute := func() (space songSpace[*embed.Sparse], err error) {
		if err := j.checkSingleArtist(); err != nil {
			return space, err
		}
		artists, err := j.requireArtists(ctx, false)
		if err != nil {
			return space, err
		}
		corpus, catalog, err := j.readSongs(ctx, cmp.Or(artists...), j.chooseMinPlaylists)
		if err != nil {
			return space, err
		}
		matrix, err := j.buildMatrix(corpus, catalog)
		if err != nil {
			return space, err
		}
		return songSpace[*embed.Sparse]{matrix.Songs, matrix.GetSimilarityInput(method)}, nil
	}
	kind := fmt.Sprint("similarity ", method)
	return j.loadSongSpace(kind, queries, compute, (*querycache.Encoder).WriteSparse, (*querycache.Decoder).ReadSparse)
}

// loadPathScores returns the space of straight-line paths and analogies, and the rows of the songs that queries name.
func (j *Job) loadPathScores(ctx context.Context, queries ...string) (songSpace[*mat.Dense], []int, error) {
	compute := func() (songSpace[*mat.Dense], error) {
		tfidf, _, err := j.loadSimilarityInput(
			ctx,
			analysis.ArticleMethod,
			queries...) // An unknown title fails before the PCA.
		if err != nil {
			return songSpace[*mat.Dense]{}, err
		}
		scores, err := runWithContext(ctx, func() (*mat.Dense, error) {
			return analysis.ComputePathScores(tfidf.vectors, j.Settings.Dimensions, j.Settings.Seed)
		})
		return songSpace[*mat.Dense]{tfidf.songs, scores}, render.ExplainAnalysisError(err)
	}
	kind := fmt.Sprint("scores ", j.Settings.Dimensions, j.Settings.Seed)
	return j.loadSongSpace(kind, queries, compute, (*querycache.Encoder).WriteDense, (*querycache.Decoder).ReadDense)
}
