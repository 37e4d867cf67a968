package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// millionStep is one command of the million-playlist job.
type millionStep struct {
	name       string
	args       []string
	isRepeated bool // Whether the command runs a second time, with the query cache of its first run.
}

// listMillionSteps returns the commands to time on the zip file archive. The export step writes exportPath.
func listMillionSteps(archive, features, exportPath string) []millionStep {
	oneArtist := []string{"--artist", formatArtistName(0), "--features", features}
	tenArtists := slices.Clone(oneArtist)
	for artist := 1; artist < 10; artist++ {
		tenArtists = append(tenArtists, "--artist", formatArtistName(artist))
	}
	fromZip := func(args ...string) []string { return slices.Concat(args, []string{"--input", archive}) }
	fromExport := func(args ...string) []string { return slices.Concat(args, []string{"--input", exportPath}) }
	first, second := song{artist: 0}, song{artist: 1}
	return []millionStep{
		{"one artist", fromZip(oneArtist...), false},
		{"ten artists", fromZip(tenArtists...), false},
		{"export", fromZip("export", "--to", exportPath), false},
		{"one artist from the export", fromExport(oneArtist...), false},
		{"pitch", fromZip("pitch", first.formatID()), true},
		{"continue", fromZip("continue", "--song", first.formatID(), "--song", second.formatID()), true},
		{"--all", fromZip(append([]string{"--all"}, csvOnlyFlags...)...), false},
	}
}

const millionRowFormat = "%-10s %-34s %9s %9s %9s\n"

// runMillionJob times playmine alone on a corpus of the size of the Million Playlist Dataset, and on a tenth of it.
func (b *benchmark) runMillionJob(ctx context.Context) error {
	features, err := b.generateFeatures()
	if err != nil {
		return err
	}
	fmt.Printf("\n"+millionRowFormat, "playlists", "step", "time", "CPU", "memory")
	for _, sliceCount := range []int{100, 1000} {
		archive, err := b.generateSliceZip(ctx, sliceCount)
		if err != nil {
			return err
		}
		if b.options.Generate {
			continue
		}
		exportPath := filepath.Join(b.tempDirectory, fmt.Sprint("export", sliceCount, ".parquet"))
		for _, step := range listMillionSteps(archive, features, exportPath) {
			if err := b.runMillionStep(ctx, step, sliceCount*playlistsPerSlice); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *benchmark) runMillionStep(ctx context.Context, step millionStep, playlistCount int) error {
	printRow := func(name string, result measurement) {
		fmt.Printf(millionRowFormat, fmt.Sprint(playlistCount), name,
			formatSeconds(result.wallTime), formatSeconds(result.cpuTime), formatMemory(result.peakBytes))
	}
	command := b.newPipelineCommand(step.args...)
	result, err := b.measureInNewDirectory(ctx, command)
	if err != nil {
		return err
	}
	printRow(step.name, result)
	if step.isRepeated {
		cached, err := measureCommand(ctx, result.directory, command)
		if err != nil {
			return err
		}
		printRow(step.name+", from the cache", cached)
	}
	return os.RemoveAll(result.directory)
}
