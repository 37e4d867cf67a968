// Replication measures whether playmine's results hold on playlists that it did not see. It splits the playlists of
// a long CSV file into two halves, runs the pipeline on each, compares the reports, and prints the mean over
// artists and seeds of these scores:
//
//	cluster_ari         adjusted Rand index between the halves' leading clusters
//	heldout_modularity  modularity of one half's clusters on the other half's co-occurrence graph
//	album_ari           adjusted Rand index between clusters and albums
//	cluster_count       number of clusters
//	rank_correlation    Spearman's rho between the halves' leading rankings
//	rank_popularity     Spearman's rho between the ranking and the playlist count
//	neighbor_overlap    share of a song's five nearest neighbors that both halves report
//	neighbor_cosine     mean binary cosine, in the other half, of a song and its five nearest neighbors
//	path_shared         mean number of the other half's playlists that consecutive songs of the default path share
//	path_cosine         mean binary cosine of those songs in the other half
//
// The ARI, rank and neighbor scores are over the songs in five or more playlists of each half.
package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/alecthomas/kong"
	"gonum.org/v1/gonum/stat"
)

type options struct {
	Pipeline string   `arg:"" type:"existingfile" help:"The pipeline executable."`
	Corpus   string   `arg:"" type:"existingfile" help:"A CSV file, or .csv.gz, with playlist_id, track_id and artist_name."`
	Flags    []string `arg:"" optional:"" help:"Flags for the pipeline, after --."`
	Seeds    []int    `default:"1,2,3" help:"The seeds of the splits."`
	Artists  string   `default:"1:20" placeholder:"FIRST:LAST" help:"The artists, by rank in playlists with two or more of their tracks."`
	All      bool     `help:"Analyze the whole corpus instead of single artists."`
}

func main() {
	var o options
	command := kong.Parse(&o, kong.Name("replication"), kong.Description("Score playmine by split-half replication."))
	command.FatalIfErrorf(runBenchmark(o))
}

func runBenchmark(o options) error {
	corpus, err := readTable(o.Corpus, "playlist_id", "track_id", "artist_name")
	if err != nil {
		return err
	}
	selectionFlags, err := buildSelectionFlags(corpus, o)
	if err != nil {
		return err
	}
	var scores [][]float64
	for _, seed := range o.Seeds {
		splitScores, err := scoreSplit(o.Pipeline, splitCorpus(corpus, seed), slices.Concat(selectionFlags, o.Flags))
		if err != nil {
			return fmt.Errorf("seed %d: %w", seed, err)
		}
		scores = append(scores, splitScores...)
	}
	for i, name := range scoreNames {
		var values []float64
		for _, row := range scores {
			if !math.IsNaN(row[i]) {
				values = append(values, row[i])
			}
		}
		fmt.Printf("%-20s %.3f\n", name, stat.Mean(values, nil))
	}
	return nil
}

// buildSelectionFlags returns the pipeline flags that select the artists.
func buildSelectionFlags(corpus *table, o options) ([]string, error) {
	if o.All {
		return []string{"--all"}, nil
	}
	artists := rankArtists(corpus)
	var first, last int
	_, err := fmt.Sscanf(o.Artists, "%d:%d", &first, &last)
	if err != nil || first < 1 || last < first || last > len(artists) {
		return nil, fmt.Errorf("artist range is %q, expected FIRST:LAST within 1:%d", o.Artists, len(artists))
	}
	var flags []string
	for _, artist := range artists[first-1 : last] {
		flags = append(flags, "--artist="+artist)
	}
	return flags, nil
}

// scoreSplit runs the pipeline on both halves, and returns the scores of each report.
func scoreSplit(pipelinePath string, halves [2]*table, flags []string) (scores [][]float64, err error) {
	directory, err := os.MkdirTemp("", "replication")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(directory)) }()
	var reports [2]map[string]*report
	for i, half := range halves {
		reports[i], err = runPipeline(pipelinePath, half, flags, fmt.Sprintf("%s/half%d", directory, i))
		if err != nil {
			return nil, err
		}
	}
	playlists := [2][][]string{groupTrackIDs(halves[0]), groupTrackIDs(halves[1])}
	for _, name := range slices.Sorted(maps.Keys(reports[0])) {
		a, b := reports[0][name], reports[1][name]
		if b == nil {
			return nil, fmt.Errorf("the report %s exists for only one half", name)
		}
		songIndexByTrackID, songCount := alignSongs(slices.Concat(a.listSongs(), b.listSongs()))
		var results [2]*halfResult
		for i, r := range []*report{a, b} {
			results[i] = newHalfResult(playlists[i], songIndexByTrackID, songCount)
			if err := r.fillResult(results[i], songIndexByTrackID); err != nil {
				return nil, fmt.Errorf("report %s: %w", name, err)
			}
		}
		scores = append(scores, scoreHalves(results[0], results[1]))
	}
	return scores, nil
}
