package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
)

const (
	// minEnrichedCount and minLift are the minimum overlap of a group and an attribute, in playlists and relative to
	// its expected value.
	minEnrichedCount = 3
	minLift          = 1.5
	// maxCandidates is the number of attributes per group for which an exact p-value is computed.
	maxCandidates = 10
)

// enrichment records that an attribute, such as a term, is overrepresented in a group of playlists, such as a song's.
type enrichment struct {
	attribute int32
	count     int32   // The group's playlists with the attribute.
	lift      float64 // count divided by its expected value.
	deviance  float64 // Half the binomial deviance of count, by which candidates are selected.
	p, q      float64
}

// enrichmentTester runs one-sided hypergeometric tests of attributes in groups of playlists.
//
// An attribute's expected frequency is the higher of its frequency among playlists and its frequency among the
// occurrences of the other songs. The first makes the test valid if attributes are permuted among playlists. The
// second discounts an attribute that only marks playlists with many of the songs. With adjustsForLength, the first is
// also raised for a group whose playlists have more attributes than average.
type enrichmentTester struct {
	attributes       *embed.Sparse // Playlists × attributes. Only the positions of the entries matter.
	playlistCounts   []float64     // By attribute.
	songCounts       []float64     // The song occurrences in its playlists, by attribute.
	adjustsForLength bool
	attributeTotal   float64 // The number of entries in the population's rows of attributes.
	playlistTotal    float64
	songTotal        float64
	logFactorials    logFactorials
	testableCount    int // The number of attributes in at least minEnrichedCount playlists.
}

// newEnrichmentTester takes the playlists with a positive value in songCounts as the population.
func newEnrichmentTester(attributes *embed.Sparse, songCounts []float64, adjustsForLength bool) *enrichmentTester {
	t := &enrichmentTester{
		attributes: attributes, adjustsForLength: adjustsForLength,
		playlistCounts: make([]float64, attributes.ColumnCount()),
		songCounts:     make([]float64, attributes.ColumnCount()),
	}
	for playlist, songCount := range songCounts {
		if songCount == 0 {
			continue
		}
		t.playlistTotal++
		t.songTotal += songCount
		columns, _ := attributes.Row(playlist)
		t.attributeTotal += float64(len(columns))
		for _, attribute := range columns {
			t.playlistCounts[attribute]++
			t.songCounts[attribute] += songCount
			if t.playlistCounts[attribute] == minEnrichedCount {
				t.testableCount++
			}
		}
	}
	t.logFactorials = newLogFactorials(int(t.playlistTotal))
	return t
}

// withoutSongCounts returns a tester that uses only an attribute's frequency among playlists.
func (t *enrichmentTester) withoutSongCounts() *enrichmentTester {
	unweighted := *t
	unweighted.songCounts = make([]float64, len(t.songCounts))
	return &unweighted
}

// enrichmentFamily holds the tests of every attribute in every group.
type enrichmentFamily struct {
	candidates [][]enrichment // By group, the strongest first.
	testCount  float64
}

// testGroups tests each row of groups, a groups × playlists matrix. newExclusion returns the predicate for the
// attributes to omit for one group, or nil.
func (t *enrichmentTester) testGroups(
	groups *embed.Sparse, newExclusion func(group int) func(attribute int32) bool,
) enrichmentFamily {
	family := enrichmentFamily{candidates: make([][]enrichment, groups.RowCount())}
	testableGroups := sliceutil.FindIndexes(groups.RowCount(), func(group int) bool {
		return t.testableCount > 0 && groups.RowNonZeroCount(group) >= minEnrichedCount
	})
	family.testCount = float64(len(testableGroups)) * float64(t.testableCount)
	parallel.ForWithWorkers(len(testableGroups), func() func(int) {
		counts := make([]int32, len(t.playlistCounts))
		var frequent []int32
		return func(i int) {
			group := testableGroups[i]
			playlists, _ := groups.Row(group)
			frequent = t.countAttributes(playlists, counts, frequent[:0])
			family.candidates[group] = t.selectCandidates(playlists, frequent, counts, newExclusion(group))
			t.clearCounts(playlists, counts)
		}
	})
	return family
}

// countAttributes adds the attributes of playlists to counts, and appends to frequent those that reach
// minEnrichedCount.
func (t *enrichmentTester) countAttributes(playlists, counts, frequent []int32) []int32 {
	for _, playlist := range playlists {
		columns, _ := t.attributes.Row(int(playlist))
		for _, attribute := range columns {
			counts[attribute]++
			if counts[attribute] == minEnrichedCount {
				frequent = append(frequent, attribute)
			}
		}
	}
	return frequent
}

// clearCounts undoes countAttributes, by whichever of a full clear and a second pass is cheaper.
func (t *enrichmentTester) clearCounts(playlists, counts []int32) {
	const countsClearedPerVisit = 16
	meanRowLength := t.attributes.NonZeroCount()/t.attributes.RowCount() + 1
	if len(counts) < countsClearedPerVisit*meanRowLength*len(playlists) {
		clear(counts)
		return
	}
	for _, playlist := range playlists {
		columns, _ := t.attributes.Row(int(playlist))
		for _, attribute := range columns {
			counts[attribute] = 0
		}
	}
}

// computeLengthFactor returns the mean number of attributes of playlists relative to the population's, at least 1.
func (t *enrichmentTester) computeLengthFactor(playlists []int32) float64 {
	if !t.adjustsForLength {
		return 1
	}
	total := 0
	for _, playlist := range playlists {
		total += t.attributes.RowNonZeroCount(int(playlist))
	}
	return max(1, float64(total)/float64(len(playlists))/(t.attributeTotal/t.playlistTotal))
}

// selectCandidates returns up to maxCandidates of attributes by descending deviance, with their p-values.
func (t *enrichmentTester) selectCandidates(
	playlists, attributes, counts []int32, isExcluded func(attribute int32) bool,
) []enrichment {
	size, lengthFactor := float64(len(playlists)), t.computeLengthFactor(playlists)
	var best [maxCandidates + 1]enrichment
	candidates, minDeviance := best[:0], 1.0
	for _, attribute := range attributes {
		count := float64(counts[attribute])
		frequency := max(
			lengthFactor*t.playlistCounts[attribute]/t.playlistTotal,
			(t.songCounts[attribute]-count)/max(t.songTotal-size, 1))
		expected := size * frequency
		// Pearson's χ² is an upper bound of the deviance that needs no logarithm.
		if count < minLift*expected || (count-expected)*(count-expected) < expected*(1-frequency)*minDeviance {
			continue
		}
		deviance := count * math.Log(count/expected)
		if count < size {
			deviance += (size - count) * math.Log((size-count)/(size-expected))
		}
		if deviance < minDeviance || isExcluded != nil && isExcluded(attribute) {
			continue
		}
		candidate := enrichment{
			attribute: attribute,
			count:     counts[attribute],
			lift:      count / expected,
			deviance:  deviance,
		}
		index, _ := slices.BinarySearchFunc(candidates, candidate, func(a, b enrichment) int {
			return cmp.Or(cmp.Compare(b.deviance, a.deviance), cmp.Compare(a.attribute, b.attribute))
		})
		candidates = slices.Insert(candidates, index, candidate)
		if len(candidates) > maxCandidates {
			candidates = candidates[:maxCandidates]
			minDeviance = candidates[maxCandidates-1].deviance
		}
	}
	for i := range candidates {
		count := float64(candidates[i].count)
		successes := math.Round(t.playlistTotal * count / candidates[i].lift / size)
		candidates[i].p = t.logFactorials.computeHypergeometricTail(count, size, successes, t.playlistTotal)
	}
	return slices.Clone(candidates)
}

// logFactorials holds ln(n!) by n.
type logFactorials []float64

func newLogFactorials(maxN int) logFactorials {
	return sliceutil.Generate(maxN+1, func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	})
}

// computeHypergeometricTail returns the probability of at least count successes in draws without replacement from a
// population with the given number of successes. count must be above the expected value, and feasible.
func (f logFactorials) computeHypergeometricTail(count, draws, successes, population float64) float64 {
	logChoose := func(n, k float64) float64 { return f[int(n)] - f[int(k)] - f[int(n-k)] }
	term := math.Exp(
		logChoose(successes, count) + logChoose(population-successes, draws-count) - logChoose(population, draws))
	sum := term
	for k := count; k < min(draws, successes) && term > 1e-9*sum; k++ {
		term *= (successes - k) * (draws - k) / ((k + 1) * (population - successes - draws + k + 1))
		sum += term
	}
	return min(sum, 1)
}
