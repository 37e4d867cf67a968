package genre

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// A calibration maps the probability p of the predicted genre to the probability that the prediction is correct.
// This is beta calibration (Kull, Silva Filho and Flach, 2017):
//
//	log-odds of a correct prediction = a ln p − b ln(1 − p) + c
//
// which is a stackingModel with two inputs and the classes "correct" and "incorrect".
type calibration stackingModel

// computeCalibrationFeatures returns the stacking input for the probability p: ln p for the class "correct" and ln(1 −
// p) for "incorrect".
func computeCalibrationFeatures(p float64) []float64 {
	const minProbability = 1e-6
	return []float64{math.Log(max(p, minProbability)), 0, 0, math.Log(max(1-p, minProbability))}
}

// fitCalibration starts from a = b = 1 and c = 0, which leave p as it is.
func fitCalibration(a outOfFoldPredictions) calibration {
	scores, errorLabels := make([][]float64, len(a.labels)), make([]int, len(a.labels))
	for i, p := range a.probabilities {
		scores[i] = computeCalibrationFeatures(p)
		if a.predicted[i] != a.labels[i] {
			errorLabels[i] = 1
		}
	}
	// One pseudo-observation of an error keeps the confidence below 1 on a small error-free sample.
	if len(scores) > 0 {
		scores = append(scores, computeCalibrationFeatures(stat.Mean(a.probabilities, nil)))
		errorLabels = append(errorLabels, 1)
	}
	return calibration(*fitStackingModel(scores, errorLabels, 2, []float64{1, 1}))
}

func (c *calibration) computeConfidence(p float64) float64 {
	return (*stackingModel)(c).computeProbabilities(computeCalibrationFeatures(p))[0]
}
