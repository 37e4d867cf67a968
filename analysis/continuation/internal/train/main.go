// Train fits the continuation's ranker to files of playlists, and writes its weights:
//
//	go run ./analysis/continuation/internal/train analysis/continuation/internal/ranker/weights.json PLAYLISTS...
package main

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/playmine/playmine/analysis/continuation/internal/ranker"
	"github.com/playmine/playmine/scrape/files"
	"github.com/playmine/playmine/scrape/merge"
)

// defaultSeed equals the pipeline's default seed, so that a default evaluation tests on playlists not trained on.
const defaultSeed = 1

func main() {
	if len(os.Args) < 3 || filepath.Base(os.Args[1]) != "weights.json" {
		fmt.Fprintln(os.Stderr, "usage: train analysis/continuation/internal/ranker/weights.json PLAYLISTS...")
		os.Exit(2)
	}
	if err := writeWeights(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func writeWeights(ctx context.Context, outputPath string, inputPaths []string) error {
	corpus, err := files.Read(ctx, inputPaths, files.Options{})
	if err != nil {
		return err
	}
	catalog, err := merge.Songs(corpus, merge.Options{})
	if err != nil {
		return err
	}
	network, err := fitNetwork(ctx, corpus.Playlists, catalog, defaultSeed)
	if err != nil {
		return err
	}
	content, err := encodeNetwork(network)
	if err != nil {
		return err
	}
	return os.WriteFile(outputPath, content, 0o644)
}

// encodeNetwork rounds the parameters of network to three decimals, and returns its JSON with one unit on each line.
// It fails if a parameter is not finite.
func encodeNetwork(network *ranker.Network) ([]byte, error) {
	for i, parameter := range listParameters(network) {
		value := float64(*parameter)
		if math.IsNaN(value) || math.IsInf(value, 0) {
			return nil, fmt.Errorf("parameter %d is %g, expected a finite number", i, value)
		}
		*parameter = float32(math.Round(1000*value) / 1000)
	}
	content, err := json.Marshal(network)
	return append(bytes.ReplaceAll(content, []byte(`{"bias"`), []byte("\n"+`{"bias"`)), '\n'), err
}
