package genre

import (
	"cmp"
	"slices"
	"strings"

	"github.com/playmine/playmine/embed/text"
	"github.com/playmine/playmine/internal/errkind"
)

// The classifiers' names.
const (
	Stack    = "stack"
	Logistic = "logistic"
	KNN      = "knn"
	Bayes    = "nb"
	Article  = "article"
)

// ListClassifiers returns the classifier names, the default first.
func ListClassifiers() []string { return []string{Stack, Logistic, KNN, Bayes, Article} }

// ParseClassifier returns the canonical form of name. The empty name selects the default, [Stack].
func ParseClassifier(name string) (string, error) {
	classifier := cmp.Or(strings.ToLower(strings.TrimSpace(name)), Stack)
	if !slices.Contains(ListClassifiers(), classifier) {
		return "", errkind.NewInputError("classifier %q is not one of %s", name, strings.Join(ListClassifiers(), ", "))
	}
	return classifier, nil
}

// A classifierConfig specifies the components of a classifier. Its hyperparameters were chosen by cross-validation on
// the training set that docs/genre.md names.
type classifierConfig struct {
	kinds   []text.Kind
	linears []linearConfig
	search  searchConfig
	vote    voteConfig // K = 0 disables the kNN vote.
	tuned   bool       // Cross-validation chooses the search and the vote.

	prior             []float64 // The prior stacking weights: of the linear classifiers, then of the vote.
	classWeights      bool      // Fit class weights, and predict from the stacked probabilities.
	useNetworks       bool      // Add networks to the stacking model.
	maxValidationRows int       // The approximate limit on out-of-fold rows for fitting the stacking model.
}

// countSteps returns an upper bound on the number of linear fits and fold searches in training.
func (r classifierConfig) countSteps(foldCount int) int {
	searches := min(r.vote.K, 1)
	if r.tuned {
		searches = len(similarities) + len(termCounts)
	}
	return len(r.linears)*(foldCount+1) + searches*foldCount
}

// newNGramLogistic uses stems, bigrams, character n-grams and text statistics.
func newNGramLogistic() linearConfig {
	blocks := []featureBlock{{text.Stems, logIDF, 0.7}, {text.Bigrams, logIDF, 1.1}, {text.CharNGrams, logIDF, 1}}
	return linearConfig{
		linearClassifier{Blocks: blocks, StatisticsScale: 0.5},
		logistic{cost: 0.35, balance: 0.5}.solve,
	}
}

// newNBWeightedLogistic scales each feature by its naive Bayes log-count ratio.
func newNBWeightedLogistic() linearConfig {
	blocks := []featureBlock{
		{text.Stems, binaryIDF, 1},
		{text.Bigrams, binaryIDF, 0.7},
		{text.CharNGrams, binaryIDF, 1},
	}
	return linearConfig{linearClassifier{Blocks: blocks}, logistic{cost: 0.8, balance: 0.5, useLogRatios: true}.solve}
}

func newStemLogistic() linearConfig {
	return linearConfig{
		linearClassifier{Blocks: []featureBlock{{text.Stems, logIDF, 1}}},
		logistic{cost: 1, balance: 0.9}.solve,
	}
}

func newNaiveBayes(lengthNormalized bool) linearConfig {
	return linearConfig{
		linearClassifier{Blocks: []featureBlock{{text.Stems, binaryPresence, 1}}, LengthNormalized: lengthNormalized},
		fitNaiveBayes,
	}
}

func getPreset(classifier string) classifierConfig {
	words := []text.Kind{text.ContentStems, text.Stems}
	return map[string]classifierConfig{
		Stack: {
			kinds: []text.Kind{text.CharNGrams, text.Bigrams, text.Stems, text.ContentStems},
			linears: []linearConfig{
				newNGramLogistic(), newNBWeightedLogistic(), newStemLogistic(), newNaiveBayes(false),
			},
			search: searchConfig{Similarity: bm25}, vote: voteConfig{K: 300, Power: 3},
			prior: []float64{1, 0.5, 0, 0, 0.1}, classWeights: true, useNetworks: true, maxValidationRows: 25_000,
		},
		Logistic: {
			kinds:   words,
			linears: []linearConfig{newStemLogistic()},
			prior:   []float64{1}, maxValidationRows: 10_000,
		},
		Bayes: {
			kinds:   words,
			linears: []linearConfig{newNaiveBayes(true)},
			prior:   []float64{1}, classWeights: true, maxValidationRows: 25_000,
		},
		KNN: {
			kinds: words[:1], vote: voteConfig{K: 300, Power: 2, Balance: 0.5}, tuned: true,
			prior: []float64{1}, classWeights: true, maxValidationRows: 10_000,
		},
		Article: {
			kinds: words[:1], search: searchConfig{Similarity: countedCosine}, vote: voteConfig{K: 5},
			prior: []float64{0.5}, maxValidationRows: 1000,
		},
	}[classifier]
}
