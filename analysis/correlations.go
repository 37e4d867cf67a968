package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
)

// reductionSizes lists the numbers of columns to which the matrix is reduced.
var reductionSizes = []int{1, 3, 9, 27, 81}

// The weightings and methods of a [Reduction].
const (
	TFIDFWeighting         = "tfidf"
	FrequencyWeighting     = "frequency"
	PCAReduction           = "pca"
	AgglomerationReduction = "agglomeration"
)

// Robustness classifies a [Correlation].
type Robustness int

// A correlation is significant if q ≤ 0.01, |r| ≥ 0.3, Pearson's and Spearman's coefficients have the same sign, and
// at least ten songs have features.
const (
	NotSignificant Robustness = iota
	Robust                    // Significant, and among common songs at least two thirds of r and 0.25 in size.
	RareSongsOnly             // Significant, but not robust.
)

const (
	maxSignificantQ     = 0.01
	minSignificantR     = 0.3
	minSignificantSongs = 10
	minRobustR          = 0.25
	minRobustFraction   = 2.0 / 3
)

// Correlations relates reductions of the unit-row matrix to the audio features.
type Correlations struct {
	Reductions   []Reduction
	SkippedSizes []int // The sizes that are not below both dimensions of the matrix.
}

// Reduction is the unit-row matrix reduced to a few columns.
type Reduction struct {
	Weighting, Method string
	Size              int
	Scores            mat.Matrix    // Rows × Size.
	Correlations      []Correlation // By descending |R|.
}

// Correlation relates one column of a [Reduction] to one audio feature.
type Correlation struct {
	Component  int
	Feature    int     // An index of scrape.FeatureNames.
	R          float64 // Pearson's coefficient.
	Spearman   float64
	RCommon    float64 // Pearson's coefficient among common songs, or NaN.
	Q          float64 // Spearman's p-value, with the Benjamini-Hochberg correction over all reductions.
	Robustness Robustness
}

// selectReductionSizes returns the sizes that are below both dimensions of the matrix, or nil without features.
func (a *analyzer) selectReductionSizes() []int {
	return sliceutil.Filter(reductionSizes, func(size int) bool {
		return len(a.features.Rows) > 0 && size < min(a.matrix.Songs.Len(), a.matrix.ColumnCount())
	})
}

func (a *analyzer) computeCorrelations() (*Correlations, error) {
	if len(a.features.Rows) == 0 {
		return nil, nil
	}
	sizes := a.selectReductionSizes()
	reductions, err := a.reduceAndCorrelate(TFIDFWeighting, a.matrix.getUnitRows(), a.getUnitComponents)
	if err != nil {
		return nil, err
	}
	// idf scales a whole row, so the unit rows of tf and of TF-IDF are equal unless a song's idf is 0.
	frequencyReductions := sliceutil.Map(reductions, func(r Reduction) Reduction {
		r.Weighting, r.Correlations = FrequencyWeighting, slices.Clone(r.Correlations)
		return r
	})
	if slices.Contains(a.matrix.TFIDF.RowNorms(), 0) {
		frequencies := embed.TermFrequency(a.matrix.TFIDF.Binarize(), a.matrix.lengths).UnitRows()
		getComponents := func() (*embed.Components, error) {
			return computeComponents(embed.PCA, frequencies, slices.Max(append(sizes, 1)), a.options.Seed)
		}
		frequencyReductions, err = a.reduceAndCorrelate(FrequencyWeighting, frequencies, getComponents)
		if err != nil {
			return nil, err
		}
	}
	reductions = append(reductions, frequencyReductions...)
	classifyCorrelations(reductions, len(a.features.Rows))
	return &Correlations{Reductions: reductions, SkippedSizes: slices.Clone(reductionSizes[len(sizes):])}, nil
}

// reduceAndCorrelate returns the reductions of unitRows, without q-values or levels.
func (a *analyzer) reduceAndCorrelate(
	weighting string, unitRows *embed.Sparse, getComponents func() (*embed.Components, error),
) (reductions []Reduction, err error) {
	var components *embed.Components
	var dendrogram *embed.Tree
	runConcurrently(
		func() { components, err = getComponents() },
		func() {
			if !a.matrix.Songs.HasAllArtists() {
				dendrogram = a.buildDendrogram(unitRows, MaxExactCorrelationPlaylists, slices.Max(reductionSizes))
			}
		})
	if components == nil {
		return nil, err
	}
	commonIndexes := a.matrix.findCommonIndexes(a.features.Rows)
	features := sliceutil.Map(a.features.Values, func(values []float64) variable {
		return newVariable(values, commonIndexes)
	})
	addReduction := func(method string, scores mat.Matrix, correlations []Correlation) {
		_, size := scores.Dims()
		correlations = sortDescending(correlations, func(c Correlation) float64 { return math.Abs(c.R) })
		reductions = append(reductions, Reduction{weighting, method, size, scores, correlations})
	}
	componentCorrelations := a.correlateColumns(components.Scores, features, commonIndexes)
	for _, size := range a.selectReductionSizes() {
		if size <= len(components.Explained) {
			addReduction(PCAReduction, components.Scores.Slice(0, a.matrix.Songs.Len(), 0, size),
				sliceutil.Filter(componentCorrelations, func(c Correlation) bool { return c.Component < size }))
		}
	}
	if dendrogram != nil {
		for _, size := range a.selectReductionSizes() {
			pooled := dendrogram.Pool(size)
			addReduction(AgglomerationReduction, pooled, a.correlateColumns(pooled, features, commonIndexes))
		}
	}
	return reductions, nil
}

// correlateColumns correlates each column of scores with each feature, omitting columns without variance.
func (a *analyzer) correlateColumns(scores mat.Matrix, features []variable, commonIndexes []int) []Correlation {
	var correlations []Correlation
	_, columnCount := scores.Dims()
	for component := range columnCount {
		x := newVariable(sliceutil.SelectByIndex(mat.Col(nil, component, scores), a.features.Rows), commonIndexes)
		for i, y := range features {
			c := Correlation{
				Component: component, Feature: a.features.Features[i], R: computePearson(x.values, y.values),
				Spearman: computePearson(x.ranks, y.ranks), RCommon: computePearson(x.commonValues, y.commonValues),
			}
			if !math.IsNaN(c.R + c.Spearman) {
				correlations = append(correlations, c)
			}
		}
	}
	return correlations
}

// classifyCorrelations sets Q and Robustness of every correlation, each of which was computed from songCount songs.
func classifyCorrelations(reductions []Reduction, songCount int) {
	var correlations []*Correlation
	for _, reduction := range reductions {
		for i := range reduction.Correlations {
			correlations = append(correlations, &reduction.Correlations[i])
		}
	}
	pValues := sliceutil.Map(correlations, func(c *Correlation) float64 {
		return computeCorrelationPValue(c.Spearman, songCount)
	})
	for i, q := range computeQValues(pValues, float64(len(pValues))) {
		c := correlations[i]
		c.Q = q
		switch {
		case q > maxSignificantQ || math.Abs(c.R) < minSignificantR || c.R*c.Spearman < 0,
			songCount < minSignificantSongs:
			c.Robustness = NotSignificant
		case c.RCommon/c.R >= minRobustFraction && math.Abs(c.RCommon) >= minRobustR:
			c.Robustness = Robust
		default:
			c.Robustness = RareSongsOnly
		}
	}
}

// FindStrongest returns the correlation of highest |R| between a principal component of the TF-IDF matrix and a
// feature, among those with one of levels.
func (c *Correlations) FindStrongest(levels ...Robustness) (strongest Correlation, found bool) {
	for _, reduction := range c.Reductions {
		if reduction.Weighting != TFIDFWeighting || reduction.Method != PCAReduction {
			continue
		}
		for _, candidate := range reduction.Correlations {
			isStronger := roundToTolerance(math.Abs(candidate.R)) > roundToTolerance(math.Abs(strongest.R))
			if isStronger && slices.Contains(levels, candidate.Robustness) {
				strongest, found = candidate, true
			}
		}
	}
	return strongest, found
}

// HasSignificant reports whether any correlation of any reduction is significant.
func (c *Correlations) HasSignificant() bool {
	return slices.ContainsFunc(c.Reductions, func(r Reduction) bool {
		return slices.ContainsFunc(r.Correlations, func(c Correlation) bool { return c.Robustness != NotSignificant })
	})
}
