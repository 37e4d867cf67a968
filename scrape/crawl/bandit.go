package crawl

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/playmine/playmine/internal/names"
)

// The parameters of the yield model, fitted on real playlists. docs/discovery.md gives the formulas.
const (
	priorStrength = 4.0   // The weight of a keyword's prior, in playlists.
	minPriorYield = 0.002 // The lower bound on every prior.
	nameWeight    = 0.5   // The weight of a playlist that another keyword found, and whose name has the keyword.
	// concentration multiplies both parameters of the posterior. A reward varies much less than the Bernoulli
	// variable that a Beta posterior assumes, so the plain posterior explores too much.
	concentration = 10.0

	partialReward  = 0.4 // The reward for a playlist with too few of the artist's songs to be usable.
	affinityWeight = 2.0 // The reward per unit of affinity, for a playlist without the artist.
	// affinitySmoothing is the number of pseudo-playlists without reward in each artist's mean reward.
	affinitySmoothing = 2
	// relatedArtistWeight is the number of usable pseudo-playlists of an artist that the service calls related.
	relatedArtistWeight = 1.0

	// refitGrowth is the relative change of the sample size after which the model is fitted again.
	refitGrowth = 0.01
)

// yieldModel estimates the reward per playlist of each candidate keyword, from the playlists visited so far.
type yieldModel struct {
	sampleSize int // The number of visits on which it was fitted.
	candidates []*candidate
}

// candidate is a keyword with the parameters of its Beta posterior.
type candidate struct {
	text        string
	alpha, beta float64
}

// evidence is a weighted sum of rewards.
type evidence struct{ reward, weight float64 }

// chooseKeyword returns an eligible keyword by Thompson sampling, or "" if there is none.
func (s *session) chooseKeyword(d *discovery) string {
	sampleSize := len(d.arms)
	for _, a := range d.arms {
		sampleSize += len(a.search.visited)
	}
	if d.model == nil || math.Abs(float64(sampleSize-d.model.sampleSize)) > refitGrowth*float64(sampleSize) {
		d.model = &yieldModel{sampleSize: sampleSize, candidates: s.estimateYields(d)}
	}
	armsByText := d.indexArms()
	bestText, bestSample := "", -1.0
	for _, c := range d.model.candidates {
		a := armsByText[c.text]
		if !s.isEligible(a) {
			continue
		}
		if a != nil && a.isSeed && len(a.search.visited) == 0 {
			return c.text // Each seed keyword gets one trial before any other keyword.
		}
		sample := distuv.Beta{Alpha: c.alpha, Beta: c.beta, Src: d.random}.Rand()
		if sample > bestSample {
			bestText, bestSample = c.text, sample
		}
	}
	return bestText
}

// isEligible reports whether the search of a can be advanced. a is nil for a keyword that was never searched for.
func (s *session) isEligible(a *arm) bool {
	if a == nil || s.isOutdated(a) {
		return !s.isBlockedByQuota(keywordKind)
	}
	return !a.isAbandoned() && s.canAdvance(a.search)
}

// indexArms returns the arms of d by their lower-case keywords.
func (d *discovery) indexArms() map[string]*arm {
	armsByText := make(map[string]*arm, len(d.arms))
	for _, a := range d.arms {
		armsByText[strings.ToLower(a.keyword.Text)] = a
	}
	return armsByText
}

// estimateYields returns the candidate keywords of d, in a deterministic order.
func (s *session) estimateYields(d *discovery) []*candidate {
	var sample []*playlistDigest
	isSampled := map[*playlistDigest]bool{}
	for _, a := range d.arms {
		for _, digest := range a.search.visited {
			if !isSampled[digest] {
				isSampled[digest], sample = true, append(sample, digest)
			}
		}
	}
	rewards := s.computeRewards(d, sample)
	playlistsByTerm := map[string][]*playlistDigest{}
	for _, digest := range sample {
		for _, term := range listTerms(digest.nameWords) {
			playlistsByTerm[term] = append(playlistsByTerm[term], digest)
		}
	}
	armsByText := d.indexArms()
	collectEvidence := func(text string) (sum evidence) {
		isOwnResult := map[*playlistDigest]bool{}
		if a := armsByText[text]; a != nil {
			for _, digest := range a.search.visited {
				isOwnResult[digest] = true
				sum.reward, sum.weight = sum.reward+rewards[digest], sum.weight+1
			}
		}
		for _, digest := range playlistsByTerm[names.NormalizeWords(text)] {
			if !isOwnResult[digest] {
				sum.reward, sum.weight = sum.reward+nameWeight*rewards[digest], sum.weight+nameWeight
			}
		}
		return sum
	}

	priors := d.listPriors(sample, playlistsByTerm, collectEvidence)
	var candidates []*candidate
	for _, text := range slices.Sorted(maps.Keys(priors)) {
		prior, observed := max(priors[text], minPriorYield), collectEvidence(text)
		candidates = append(candidates, &candidate{
			text:  text,
			alpha: concentration * (priorStrength*prior + observed.reward),
			beta:  concentration * (priorStrength*(1-prior) + observed.weight - observed.reward),
		})
	}
	// The seed keywords come first, in the order of the arms.
	rankSeed := func(c *candidate) int {
		if a := armsByText[c.text]; a != nil && a.isSeed {
			return slices.Index(d.arms, a)
		}
		return len(d.arms)
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(rankSeed(a), rankSeed(b)) })
	return candidates
}

// computeRewards returns a reward in [0, 1] for each playlist of sample. It is 1 for a usable playlist. A playlist
// without the artist is rewarded by its affinity: the mean, over its artists, of the mean reward of the other
// playlists that hold that artist. The affinity guides the search long before usable playlists are frequent.
func (s *session) computeRewards(d *discovery, sample []*playlistDigest) map[*playlistDigest]float64 {
	rewards := make(map[*playlistDigest]float64, len(sample))
	evidenceByArtist := make([]evidence, s.artistNames.Len())
	for _, name := range d.record.RelatedArtists {
		if index, isKnown := s.artistNames.Lookup(name); isKnown {
			evidenceByArtist[index] = evidence{relatedArtistWeight, relatedArtistWeight}
		}
	}
	for _, digest := range sample {
		reward := 0.0
		if songCount := len(digest.songTitles[d.artist]); songCount >= max(1, d.artist.MinSongs) {
			reward = 1
		} else if songCount > 0 {
			reward = partialReward
		}
		rewards[digest] = reward
		for _, index := range digest.artistIndexes {
			evidenceByArtist[index].reward += reward
			evidenceByArtist[index].weight++
		}
	}
	for _, digest := range sample {
		if rewards[digest] > 0 || len(digest.artistIndexes) == 0 {
			continue
		}
		sum := 0.0
		for _, index := range digest.artistIndexes {
			sum += evidenceByArtist[index].reward / (evidenceByArtist[index].weight - 1 + affinitySmoothing)
		}
		rewards[digest] = min(partialReward, affinityWeight*sum/float64(len(digest.artistIndexes)))
	}
	return rewards
}
