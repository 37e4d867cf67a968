package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeLargeTable writes few playlists, and pads their rows to exceed the minimum input size for the query cache.
func writeLargeTable(t *testing.T, path string, seed uint64) {
	random, padding := rand.New(rand.NewPCG(seed, 0)), strings.Repeat("x", 4000)
	var table strings.Builder
	table.WriteString("playlist_id,track_name,artist_name,notes\n")
	for row := range 1100 {
		fmt.Fprintf(&table, "%03d,Song %c,Band,%s\n", row/5, 'A'+random.IntN(26), padding)
	}
	if err := os.WriteFile(path, []byte(table.String()), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRepeatedQueryHitsCache(t *testing.T) {
	for _, query := range []string{
		"similar|Song A|--artist|Band", "path|Song A|Song B|--all|--dimensions|2", "continue|--song|Song A",
	} {
		t.Run(query, func(t *testing.T) {
			t.Parallel()
			directory := t.TempDir()
			input := filepath.Join(directory, "lists.csv")
			runQuery := func(extraArgs ...string) (output string, hasReadInput bool) {
				var stdout, stderr strings.Builder
				args := append(strings.Split(query, "|"), "--input", input, "--data", directory, "--csv", "--verbose")
				if status := run(t.Context(), append(args, extraArgs...), nil, &stdout, &stderr); status != 0 {
					t.Fatalf("exit status %d: %s", status, &stderr)
				}
				return stdout.String(), strings.Contains(stderr.String(), "Reading playlists")
			}
			writeLargeTable(t, input, 1)
			firstOutput, _ := runQuery()
			if secondOutput, hasReadInput := runQuery(); hasReadInput || secondOutput != firstOutput {
				t.Errorf("repeated query: input read = %v, output = %q, expected a cache hit with %q",
					hasReadInput, secondOutput, firstOutput)
			}
			if _, hasReadInput := runQuery("--exclude-playlist", "001"); !hasReadInput {
				t.Error("a query with --exclude-playlist hit the cache, expected a miss")
			}
			writeLargeTable(t, input, 2)
			if changedOutput, hasReadInput := runQuery(); !hasReadInput || changedOutput == firstOutput {
				t.Errorf("changed input: input read = %v, output = %q, expected a cache miss",
					hasReadInput, changedOutput)
			}
		})
	}
}
