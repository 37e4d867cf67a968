package main

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/playmine/playmine/analysis/continuation"
	"github.com/playmine/playmine/analysis/continuation/internal/ranker"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// augmentation describes one random split of the corpus. Some splits are degraded, so that the ranker also suits
// small corpora and those with less metadata.
type augmentation struct {
	sampleInterval int // One training playlist in this many is kept.
	dropsAlbums    bool
	dropsTitles    bool
	shufflesOrder  bool
}

var augmentations = append(slices.Repeat([]augmentation{{sampleInterval: 1}}, 12), []augmentation{
	{sampleInterval: 1, dropsAlbums: true}, {sampleInterval: 1, dropsTitles: true},
	{sampleInterval: 1, shufflesOrder: true}, {sampleInterval: 4},
	{sampleInterval: 4, dropsAlbums: true, dropsTitles: true},
	{sampleInterval: 16}, {sampleInterval: 64}, {sampleInterval: 256},
}...)

// seedSizes are the numbers of songs that successive training queries show.
var seedSizes = []int{0, 1, 1, 2, 5, 5, 10, 10, 25, 25, 60}

// trainingExample holds one query's positive candidates, followed by a sample of its negative ones.
type trainingExample struct {
	features      [][]float32 // By feature, then by candidate.
	positiveCount int
	sampleWeights []float32 // By candidate: the inverse of its sampling probability.
	weight        float64   // The example's factor in the loss.
}

// fitNetwork trains a ranker on playlists, without those that continuation.Evaluate holds out for the same seed.
func fitNetwork(
	ctx context.Context, playlists []scrape.Playlist, catalog *merge.Catalog, seed uint64,
) (*ranker.Network, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	playlists = continuation.SplitPlaylists(playlists, catalog, random).Training
	var examples []trainingExample
	for _, a := range augmentations {
		batch, err := a.generateExamples(ctx, playlists, catalog, random)
		if err != nil {
			return nil, err
		}
		examples = append(examples, batch...)
	}
	if len(examples) == 0 {
		return nil, errors.New("no hidden song is a candidate: the playlists share too few songs")
	}
	return runAdam(examples, random), nil
}

func (a augmentation) generateExamples(
	ctx context.Context, playlists []scrape.Playlist, catalog *merge.Catalog, random *rand.Rand,
) ([]trainingExample, error) {
	playlists = cloneShuffled(playlists, random)
	for i := range playlists {
		if a.dropsTitles {
			playlists[i].Name = ""
		}
		if a.shufflesOrder {
			playlists[i].Entries = cloneShuffled(playlists[i].Entries, random)
		}
	}
	if a.dropsAlbums {
		catalog = &merge.Catalog{Songs: slices.Clone(catalog.Songs), SongIndexByTrack: catalog.SongIndexByTrack}
		for i := range catalog.Songs {
			catalog.Songs[i].Album = ""
		}
	}
	split := continuation.SplitPlaylists(playlists, catalog, random)
	split.Training = split.Training[:len(split.Training)/a.sampleInterval]
	examples, seed := make([]trainingExample, len(split.HeldOut)), random.Uint64()
	err := split.VisitCandidates(ctx, catalog, seedSizes, func(i int, candidates continuation.LabeledCandidates) {
		examples[i] = sampleExample(candidates, rand.New(rand.NewPCG(seed+uint64(i), 0)))
	})
	return slices.DeleteFunc(examples, func(example trainingExample) bool { return example.positiveCount == 0 }), err
}

func cloneShuffled[T any](items []T, random *rand.Rand) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// sampleExample keeps every positive candidate, and the negative one at index i with probability 1 / (1 + i/40).
// The example's weight is the square root of the fraction of the hidden songs that are candidates.
func sampleExample(candidates continuation.LabeledCandidates, random *rand.Rand) trainingExample {
	example := trainingExample{features: make([][]float32, len(candidates.Features))}
	add := func(candidate int, sampleWeight float64) {
		for i, values := range candidates.Features {
			example.features[i] = append(example.features[i], values[candidate])
		}
		example.sampleWeights = append(example.sampleWeights, float32(sampleWeight))
	}
	for i, isHidden := range candidates.IsHidden {
		if isHidden {
			add(i, 1)
			example.positiveCount++
		}
	}
	for i, isHidden := range candidates.IsHidden {
		if sampleWeight := 1 + float64(i)/40; !isHidden && random.Float64()*sampleWeight < 1 {
			add(i, sampleWeight)
		}
	}
	example.weight = math.Sqrt(float64(example.positiveCount) / float64(candidates.HiddenCount))
	return example
}
