package main

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/playmine/playmine/analysis/continuation/internal/ranker"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// newRandomExample returns an example whose positive candidates have a higher first feature.
func newRandomExample(random *rand.Rand) trainingExample {
	example := trainingExample{positiveCount: 2, sampleWeights: []float32{1, 1, 1, 2, 3, 4}, weight: 0.5}
	for range newNetwork().Features {
		values := make([]float32, len(example.sampleWeights))
		for i := range values {
			values[i] = random.Float32()
		}
		example.features = append(example.features, values)
	}
	example.features[0][0]++
	example.features[0][1]++
	return example
}

func newRandomNetwork(random *rand.Rand, scale float64) *ranker.Network {
	network := newNetwork()
	for _, parameter := range listParameters(network) {
		*parameter = float32(scale * random.NormFloat64())
	}
	return network
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	example, network, gradient := newRandomExample(random), newRandomNetwork(random, 0.2), newNetwork()
	computeLoss := func() float64 {
		scores, total := network.Score(nil, example.features), 0.0
		for i, score := range scores {
			total += float64(example.sampleWeights[i]) * math.Exp(float64(score))
		}
		return example.weight * (math.Log(total) - float64(scores[0]+scores[1])/2)
	}
	addGradient(gradient, network, &example)
	derivatives := listParameters(gradient)
	for i, parameter := range listParameters(network) {
		const step = 1e-4
		before := computeLoss()
		*parameter += step
		expected := (computeLoss() - before) / step
		*parameter -= step
		if math.Abs(float64(*derivatives[i])-expected) > 3e-3 {
			t.Errorf("parameter %d: got a derivative of %g, expected %g", i, *derivatives[i], expected)
		}
	}
}

func TestGradientIsFiniteForLargeScores(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 0))
	example, gradient := newRandomExample(random), newNetwork()
	addGradient(gradient, newRandomNetwork(random, 50), &example)
	if _, err := encodeNetwork(gradient); err != nil {
		t.Error(err)
	}
}

func TestNonFiniteNetworkIsNotEncoded(t *testing.T) {
	network := newNetwork()
	network.Units[3].Bias = float32(math.NaN())
	if _, err := encodeNetwork(network); err == nil {
		t.Error("a NaN bias was encoded")
	}
}

func TestAdamLearnsToRankPositivesFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 0))
	var examples []trainingExample
	for range 400 {
		examples = append(examples, newRandomExample(random))
	}
	network, correctCount := runAdam(examples[:300], random), 0
	for _, example := range examples[300:] {
		if scores := network.Score(nil, example.features); slices.Min(scores[:2]) > slices.Max(scores[2:]) {
			correctCount++
		}
	}
	if correctCount < 80 { // Chance is 1 in 15.
		t.Errorf("%d of 100 held-out examples are ranked correctly, expected at least 80", correctCount)
	}
}

func TestFitDependsOnlyOnTheSeed(t *testing.T) {
	random, corpus := rand.New(rand.NewPCG(7, 0)), &scrape.Corpus{}
	for i := range 60 {
		corpus.Tracks = append(corpus.Tracks, scrape.Track{Title: fmt.Sprint(i), Artists: []string{fmt.Sprint(i % 6)}})
	}
	for range 20 {
		playlist := scrape.Playlist{Length: 12}
		for _, track := range random.Perm(60)[:12] {
			playlist.Entries = append(playlist.Entries, int32(track))
		}
		corpus.Playlists = append(corpus.Playlists, playlist)
	}
	catalog, err := merge.Songs(corpus, merge.Options{})
	if err != nil {
		t.Fatal(err)
	}
	fit := func(seed uint64) []byte {
		network, err := fitNetwork(t.Context(), corpus.Playlists, catalog, seed)
		if err != nil {
			t.Fatal(err)
		}
		content, err := encodeNetwork(network)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	first := fit(1)
	if !bytes.Equal(first, fit(1)) || bytes.Equal(first, fit(2)) {
		t.Error("equal seeds must give equal weights, and different seeds different weights")
	}
	var decoded ranker.Network
	if err := json.Unmarshal(first, &decoded); err != nil || len(decoded.Units) != hiddenUnitCount {
		t.Errorf("decoded %d units with error %v, expected %d", len(decoded.Units), err, hiddenUnitCount)
	}
}
