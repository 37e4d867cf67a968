package genre

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/playmine/playmine/embed/text"
)

// ErrNonFinite reports a model with a NaN or infinite parameter.
var ErrNonFinite = errors.New("the model has a NaN or infinite weight")

// checkFinite returns ErrNonFinite unless every parameter that prediction reads is finite.
func (m *Model) checkFinite() error {
	vectors32 := slices.Clone(m.vocabulary.IDF[:])
	vectors64 := [][]float64{{m.vote.Power, m.vote.Balance}}
	for _, l := range m.linears {
		vectors32 = append(vectors32, l.Weights)
		scales := convertSlice(l.Blocks, func(b featureBlock) float64 { return b.Scale })
		vectors64 = append(vectors64, append(scales, l.StatisticsScale))
		if l.Quantiles != nil {
			vectors64 = append(vectors64, l.Quantiles[:]...)
		}
	}
	for _, s := range []stackingModel{m.stack, stackingModel(m.calibration)} {
		vectors64 = append(vectors64, s.Weights, s.Biases, s.ClassWeights)
		for _, n := range s.Networks {
			vectors64 = slices.Concat(vectors64, n.Hidden, n.Output)
		}
	}
	if slices.ContainsFunc(vectors32, hasNonFinite) || slices.ContainsFunc(vectors64, hasNonFinite) {
		return ErrNonFinite
	}
	return nil
}

func hasNonFinite[T float32 | float64](values []T) bool {
	return slices.ContainsFunc(values, func(x T) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) })
}

// validate returns an error unless the dimensions and indexes of the components agree.
func (r *modelRecord) validate() error {
	genreCount, songCount := len(r.Genres), len(r.Labels)
	classifierCount := len(r.Linears) + min(max(r.Vote.K, 0), 1)
	switch {
	case genreCount < 2:
		return fmt.Errorf("%d genres, expected at least 2", genreCount)
	case !r.Vocabulary.isValid():
		return errors.New("invalid vocabulary")
	case slices.ContainsFunc(r.Linears, func(l *linearRecord) bool { return !l.isValid(&r.Vocabulary, genreCount) }):
		return errors.New("invalid linear classifier")
	case r.Search.Similarity < cosine || r.Search.Similarity > countedCosine:
		return fmt.Errorf("similarity %d, expected 0 to %d", r.Search.Similarity, countedCosine)
	case !r.Blend.isValid(classifierCount, genreCount) || len(r.Blend.Factors) == 0 && classifierCount != 1:
		return errors.New("invalid stacking model")
	case !r.Calibration.isValid(2, 2):
		return errors.New("invalid calibration")
	case len(r.Artists) != songCount || len(r.Titles) != songCount,
		slices.ContainsFunc(r.Labels, func(g int) bool { return g < 0 || g >= genreCount }),
		!r.Counts.isValid(songCount, len(r.Vocabulary.Terms[text.ContentStems])):
		return errors.New("invalid training songs")
	}
	return nil
}

func (r *stackingRecord) isValid(classifierCount, genreCount int) bool {
	isInvalid := func(n networkRecord) bool { return !n.isValid(classifierCount*genreCount, genreCount) }
	return classifierCount > 0 && len(r.Weights) == classifierCount && len(r.Biases) == genreCount &&
		(len(r.Factors) == 0 || len(r.Factors) == genreCount) && !slices.ContainsFunc(r.Networks, isInvalid)
}

func (v *vocabularyRecord) isValid() bool {
	return slices.Contains(v.Kinds, text.ContentStems) && !slices.ContainsFunc(v.Kinds, func(kind text.Kind) bool {
		return kind < 0 || kind >= kindCount || len(v.Terms[kind]) != len(v.IDF[kind])
	})
}

func (l *linearRecord) isValid(v *vocabularyRecord, genreCount int) bool {
	columnCount := 1
	for _, b := range l.Blocks {
		if !slices.Contains(v.Kinds, b.Kind) {
			return false
		}
		columnCount += len(v.Terms[b.Kind])
	}
	if l.ShapeScale > 0 {
		if l.Knots == nil || !slices.Contains(v.Kinds, text.Stems) ||
			slices.ContainsFunc(l.Knots[:], func(values []float64) bool { return len(values) == 1 }) {
			return false
		}
		columnCount += len(slices.Concat(l.Knots[:]...))
	}
	return len(l.Weights) == columnCount*padToLanes(genreCount)
}

func (n *networkRecord) isValid(inputCount, genreCount int) bool {
	return len(n.Hidden) == inputCount+1 && len(n.Output) == genreCount &&
		!slices.ContainsFunc(
			slices.Concat(n.Hidden, n.Output),
			func(row []float64) bool { return len(row) != len(n.Hidden[0]) },
		)
}

func (p *countsRecord) isValid(songCount, columnCount int) bool {
	if len(p.Starts) != songCount+1 || p.Starts[0] != 0 || p.Starts[songCount] != len(p.Columns) ||
		!slices.IsSorted(p.Starts) || len(p.Counts) != len(p.Columns) {
		return false
	}
	for i := range songCount {
		previous := int32(-1)
		for _, j := range p.Columns[p.Starts[i]:p.Starts[i+1]] {
			if j <= previous || int(j) >= columnCount {
				return false
			}
			previous = j
		}
	}
	return true
}
