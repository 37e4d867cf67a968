package history

import "gonum.org/v1/gonum/stat/distuv"

// familywiseErrorRate bounds the probability that a stationary corpus gives any riser. The same holds for fallers.
const familywiseErrorRate = 0.05

// panelCounts describes one song in the panel: the playlists that two runs both read.
type panelCounts struct {
	before, adds, drops int
}

func (c panelCounts) getNow() int { return c.before + c.adds - c.drops }

// computeUpperTail returns P(X ≥ successCount) for X ~ Binomial(trialCount, probability).
func computeUpperTail(successCount, trialCount int, probability float64) float64 {
	if probability >= 1 {
		return 1
	}
	return distuv.Binomial{N: float64(trialCount), P: probability}.Survival(float64(successCount - 1))
}

// testPanel returns +1 for each song that rose significantly in the panel, and -1 for each that fell. Two tests share
// familywiseErrorRate, and each has a Bonferroni correction:
//
//   - The exact McNemar test, in which each edit of a song is an add or a drop with probability 1/2.
//   - For a song whose edits go one way by 5 to 1, a binomial test in which each edit of any song is its own, in that
//     direction, with probability weight/2. weight is the song's share of all placements, and of the error rate.
//     It finds a small rise in a quiet week, for which the first test has too few edits.
func testPanel(panel map[int32]panelCounts) map[int32]int {
	const errorRate = familywiseErrorRate / 2
	var editCount, editedSongCount, placementCount int
	for _, counts := range panel {
		editCount += counts.adds + counts.drops
		editedSongCount += min(1, counts.adds+counts.drops)
		placementCount += counts.before + counts.getNow()
	}
	directions := map[int32]int{}
	for song, counts := range panel {
		majority, minority := max(counts.adds, counts.drops), min(counts.adds, counts.drops)
		if majority == minority {
			continue
		}
		weight := float64(counts.before+counts.getNow()) / float64(placementCount)
		if computeUpperTail(majority, majority+minority, 0.5) <= errorRate/float64(editedSongCount) ||
			5*minority <= majority && computeUpperTail(majority, editCount, weight/2) <= errorRate*weight {
			directions[song] = (counts.adds - counts.drops) / (majority - minority)
		}
	}
	return directions
}

// testCounts is testPanel for two runs whose placements are unknown. It compares a song's playlist counts as two
// independent samples, and requires that the count itself moved in the direction of the share.
func testCounts(before, now *Run, countBefore, countNow int) int {
	errorRate := familywiseErrorRate / float64(now.countSongs())
	fractionNow := float64(now.PlaylistCount) / float64(before.PlaylistCount+now.PlaylistCount)
	switch total := countBefore + countNow; {
	case countNow > countBefore && computeUpperTail(countNow, total, fractionNow) <= errorRate:
		return 1
	case countNow < countBefore && computeUpperTail(countBefore, total, 1-fractionNow) <= errorRate:
		return -1
	}
	return 0
}
