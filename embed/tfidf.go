package embed

import "math"

// TFIDF returns the weights counts[t][d] / lengths[d] · ln(n / df(t)) of a terms × documents
// matrix with n documents, where df(t) is the number of documents that contain term t.
// Unlike scikit-learn's default, the IDF is not smoothed and the rows are not normalized.
func TFIDF(counts *Sparse, lengths []float64) *Sparse {
	inverseLengths, idf := computeReciprocals(lengths), IDF(counts)
	return counts.Apply(func(i, j int, count float64) float64 { return count * inverseLengths[j] * idf[i] })
}

// TermFrequency returns counts[t][d] / lengths[d] for a terms × documents matrix.
// A document of length 0 gives a column of zeros.
func TermFrequency(counts *Sparse, lengths []float64) *Sparse {
	return counts.ScaleColumns(computeReciprocals(lengths))
}

// IDF returns the inverse document frequency ln(n / df) of each row of counts, a terms ×
// documents matrix with n documents, of which df contain the term. It is 0 if df is 0 or n.
func IDF(counts *Sparse) []float64 {
	return computeTermWeights(counts, func(n, df float64) float64 {
		if df == 0 {
			return 0
		}
		return math.Log(n / df)
	})
}

// SmoothIDF is scikit-learn's variant of [IDF], 1 + ln((1 + n) / (1 + df)), which is at least 1.
func SmoothIDF(counts *Sparse) []float64 {
	return computeTermWeights(counts, func(n, df float64) float64 { return 1 + math.Log((1+n)/(1+df)) })
}

func computeTermWeights(counts *Sparse, formula func(documentCount, documentFrequency float64) float64) []float64 {
	weights := make([]float64, counts.RowCount())
	for i := range weights {
		_, values := counts.Row(i)
		documentFrequency := 0
		for _, count := range values {
			if count != 0 {
				documentFrequency++
			}
		}
		weights[i] = formula(float64(counts.columnCount), float64(documentFrequency))
	}
	return weights
}
