package analysis

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestDistinctColumnsKeepTheDotProductsOfRepeatedColumns(t *testing.T) {
	matrix := buildBandMatrix(t, newCorpus("a b c .", "b c", "d e", "a c f . . .", "a f"))
	columns := []int{0, 0, 0, 1, 3, 3}
	expectedRows, repeated := matrix.selectColumns(columns)
	rows, distinct := matrix.selectDistinctColumns(columns)
	if !slices.Equal(rows, expectedRows) || distinct.ColumnCount() != 3 {
		t.Fatalf("rows %v in %d columns, expected %v in 3", rows, distinct.ColumnCount(), expectedRows)
	}
	var actual, expected mat.Dense
	actual.Mul(distinct, distinct.T())
	expected.Mul(repeated, repeated.T())
	if !mat.EqualApprox(&actual, &expected, 1e-12) {
		t.Errorf("dot products = %v, expected %v", mat.Formatted(&actual), mat.Formatted(&expected))
	}
}
