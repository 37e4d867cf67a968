// Package genre trains classifiers that predict the genre of a song from its lyrics. The subpackage evaluation
// measures them, and modelfile stores them.
package genre

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape/lyrics"
)

// Unknown is the prediction for lyrics that have no known word.
const Unknown = "unknown"

// A Song is lyrics with optional metadata.
type Song = lyrics.Song

// A Model is a trained classifier.
type Model struct {
	Classifier string
	Genres     []string
	Tuning     []Trial // The tuning curves of [KNN]; empty for the other classifiers.

	vocabulary  vocabulary
	linears     []*linearClassifier
	search      searchConfig
	vote        voteConfig
	stack       stackingModel
	calibration calibration

	// The training songs, with the counts of their content stems.
	artists, titles []string
	labels          []int
	counts          *embed.Sparse
}

// Options configures [Train].
type Options struct {
	Classifier string // One of [ListClassifiers], or empty for the default.
	Seed       uint64
	Progress   func(done, total int64) // Optional.
}

// SelectLabeled returns the songs that have both lyrics and a genre.
func SelectLabeled(songs []Song) []Song {
	return slices.DeleteFunc(slices.Clone(songs), func(s Song) bool {
		key := strings.Trim(crossval.NormalizeGenre(s.Genre), "?")
		return key == "" || key == Unknown || strings.TrimSpace(s.Lyrics) == ""
	})
}

// Train fits a model to songs, a result of [SelectLabeled]. It skips songs without a content word, and returns
// [ErrNonFinite] instead of a model with a NaN or infinite parameter.
func Train(ctx context.Context, songs []Song, o Options) (*Model, error) {
	classifier, err := ParseClassifier(o.Classifier)
	if err != nil {
		return nil, err
	}
	r := getPreset(classifier)
	corpus, songs := selectSongsWithContent(parseLyrics(songs), songs)
	genres := crossval.NewLabelEncoder(songs)
	if err := genres.Validate(); err != nil {
		return nil, err
	}
	vectorized := make(chan *vectorizedCorpus)
	go func() { vectorized <- fitVocabulary(corpus, r.kinds) }()
	t := newTrainingSet(songs, genres, o.Seed)
	t.vectors = <-vectorized
	t.folds = subsampleFolds(t.folds, r.maxValidationRows)
	m := &Model{
		Classifier: classifier, Genres: genres.Names, vocabulary: *t.vectors.vocabulary, search: r.search, vote: r.vote,
		labels: t.labels, counts: t.vectors.counts[text.ContentStems],
	}
	for _, song := range songs {
		m.artists, m.titles = append(m.artists, song.Artist), append(m.titles, song.Title)
	}
	if o.Progress != nil {
		var done atomic.Int64
		t.reportStep = func() { o.Progress(done.Add(1), int64(r.countSteps(len(t.folds)))) }
	}
	if err := m.fit(ctx, t, r); err != nil {
		return nil, err
	}
	if err := m.checkFinite(); err != nil {
		return nil, err
	}
	return m, nil
}

// SongCount returns the number of training songs.
func (m *Model) SongCount() int { return len(m.labels) }

// selectSongsWithContent removes the songs without a content word from c and songs.
func selectSongsWithContent(c *text.Corpus, songs []Song) (*text.Corpus, []Song) {
	var rows []int
	for i, tokens := range c.Texts {
		if slices.ContainsFunc(tokens, func(token int32) bool { return text.IsContent(c.Tokens[token]) }) {
			rows = append(rows, i)
		}
	}
	c.Texts = sliceutil.SelectByIndex(c.Texts, rows)
	return c, sliceutil.SelectByIndex(songs, rows)
}

// fit trains each base classifier, then fits the stacking model and the calibration to the out-of-fold scores.
func (m *Model) fit(ctx context.Context, t *trainingSet, r classifierConfig) error {
	var outOfFoldScores [][][]float64
	for _, config := range r.linears {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		l, scores := t.fitLinear(config)
		m.linears, outOfFoldScores = append(m.linears, l), append(outOfFoldScores, scores)
	}
	if m.vote.K > 0 {
		tuner := newTuner(t, r)
		if r.tuned {
			m.Tuning = tuner.tuneHyperparameters(ctx)
		}
		m.search, m.vote = tuner.best.search, tuner.best.vote
		outOfFoldScores = append(outOfFoldScores, tuner.computeScores(tuner.best))
	}
	stack, predictions := t.fitStack(outOfFoldScores, r)
	m.stack, m.calibration = stack, fitCalibration(predictions)
	return ctx.Err()
}
