package genre

import (
	"math"
	"sync"

	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

// A Prediction is the output of a model for one song.
type Prediction struct {
	Genre      string  // If it is [Unknown], Confidence is NaN and the other fields are empty.
	Confidence float64 // The calibrated probability that Genre is correct.
	RunnerUp   string

	// Only [Model.Explain] fills these in.
	Words   []string      // The words that contribute most to the margin of Genre over RunnerUp.
	Nearest []NearestSong // The most similar training songs.
}

// A NearestSong is a training song that is similar to a predicted song.
type NearestSong struct {
	Index                int // The index among the training songs.
	Artist, Title, Genre string
}

// songsPerBatch limits the memory of the feature matrices.
const songsPerBatch = 10_000

// Predict returns each song's genre.
func (m *Model) Predict(songs []Song) []Prediction { return m.predict(songs, false) }

// Explain is like [Model.Predict], and also sets Words and Nearest.
func (m *Model) Explain(songs []Song) []Prediction { return m.predict(songs, true) }

// A batch holds the features of up to songsPerBatch songs and their scores from each base classifier.
type batch struct {
	model         *Model
	vectors       *vectorizedCorpus
	knnIndex      *knnIndex
	sizes         []float64 // The number of training songs of each genre.
	queries       *embed.Sparse
	neighborLists [][]embed.Neighbor
	designs       []designMatrix // By linear classifier.
	scores        [][][]float64  // By classifier, song and genre.
}

func (m *Model) predict(songs []Song, explain bool) []Prediction {
	getIndex := sync.OnceValue(func() *knnIndex {
		if !explain && m.vote.K == 0 {
			return nil
		}

		return newKNNIndex(m.search, m.counts, m.vocabulary.IDF[text.ContentStems], m.labels, len(m.Genres))
	})
	go getIndex() // Builds the index concurrently with tokenizing the first batch.
	predictions := make([]Prediction, len(songs))
	for from := 0; from < len(songs); from += songsPerBatch {
		b := m.newBatch(songs[from:min(from+songsPerBatch, len(songs))], getIndex)
		parallel.For(len(b.vectors.corpus.Texts), func(i int) { predictions[from+i] = b.predictSong(i, explain) })
	}
	return predictions
}

func (m *Model) newBatch(songs []Song, getIndex func() *knnIndex) *batch {
	b := &batch{
		model:   m,
		vectors: m.vocabulary.vectorizeCorpus(parseLyrics(songs)),
		sizes:   crossval.CountLabels(m.labels, len(m.Genres)),
	}
	for _, classifier := range m.linears {
		d, scores := classifier.buildDesignMatrix(b.vectors), make([][]float64, len(songs))
		d.scoreRows(scores, sliceutil.MakeRange(len(songs)), classifier.Weights, len(m.Genres))
		b.designs, b.scores = append(b.designs, d), append(b.scores, scores)
	}
	b.knnIndex = getIndex()
	if b.knnIndex != nil {
		b.queries = b.knnIndex.weightQueries(b.vectors.counts[text.ContentStems])
		b.neighborLists = b.knnIndex.findNearest(b.queries, max(m.vote.K, maxNearestSongs))
	}
	if m.vote.K > 0 {
		scores := make([][]float64, len(songs))
		parallel.For(len(songs), func(i int) {
			scores[i] = m.vote.computeScores(b.neighborLists[i], m.labels, b.sizes)
		})
		b.scores = append(b.scores, scores)
	}
	return b
}

func (b *batch) predictSong(i int, explain bool) Prediction {
	knownStems, _ := b.vectors.counts[text.ContentStems].Row(i)
	if len(knownStems) == 0 || len(b.model.linears) == 0 && len(b.neighborLists[i]) == 0 {
		return Prediction{Genre: Unknown, Confidence: math.NaN()}
	}
	scores := concatenateScores(b.scores, i)
	p := b.model.stack.computeProbabilities(scores)
	first, second := findTopTwo(b.model.stack.computeDecisionScores(scores, p))
	prediction := Prediction{
		Genre:      b.model.Genres[first],
		Confidence: b.model.calibration.computeConfidence(p[first]),
		RunnerUp:   b.model.Genres[second],
	}
	if explain {
		prediction.Words, prediction.Nearest = b.findDecisiveWords(i, first, second), b.listNearestSongs(i)
	}
	return prediction
}

// ComputeTFIDF returns the sublinear TF-IDF matrix (songs × content stems) with L2-normalized rows. It omits stems
// with a document frequency of 1, which add to no similarity.
func ComputeTFIDF(songs []Song) *embed.Sparse {
	counts := text.Learn(parseLyrics(songs), text.ContentStems, 2).Counts()
	return logIDF.computeFeatures(counts, toFloat32(embed.SmoothIDF(counts.Transpose())))
}
