package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
)

// job compares the time of a playmine command with that of a baseline. Exactly one of its two goals is set.
type job struct {
	name          string
	minSpeedup    float64 // The goal against a Python peer.
	maxSlowdown   float64 // The goal against another playmine command.
	needsRealData bool
	prepare       prepareFunc
}

// prepareFunc generates the inputs of a job and returns its commands.
type prepareFunc func(*benchmark, context.Context) (commandPair, error)

// commandPair holds the two command lines of a job.
type commandPair struct {
	subject, baseline []string
	// compareResults checks the files in the commands' working directories, and returns a short summary.
	// It is nil if the commands compute different results.
	compareResults func(subjectDirectory, baselineDirectory string) (string, error)
}

var jobs = []job{
	{name: "article", minSpeedup: 24, needsRealData: true, prepare: (*benchmark).prepareArticle},
	{name: "lyrics", minSpeedup: 11, needsRealData: true, prepare: (*benchmark).prepareLyrics},
	{name: "artist50", minSpeedup: 8, prepare: prepareOneArtist((*benchmark).generateSliceDirectory)},
	{name: "parquet50", minSpeedup: 5, prepare: prepareOneArtist((*benchmark).generateSliceParquet)},
	{name: "all20", minSpeedup: 5, prepare: prepareAllArtists(20)},
	{name: "all50", minSpeedup: 5, prepare: prepareAllArtists(50)},
	{name: "all-default", minSpeedup: 2, needsRealData: true, prepare: (*benchmark).prepareAllWithDefaults},
	{name: "ward", minSpeedup: 10, prepare: (*benchmark).prepareWard},
	{name: "continuation", minSpeedup: 2, needsRealData: true, prepare: (*benchmark).prepareContinuation},
	{name: "method-artist", maxSlowdown: 1.5, needsRealData: true, prepare: prepareMethods("--artist", "Drake")},
	{name: "method-all", maxSlowdown: 1.5, needsRealData: true, prepare: prepareMethods("--all")},
	{name: "scale60k", maxSlowdown: 12, prepare: prepareScaling(60_000)},
	{name: "scale600k", maxSlowdown: 12, prepare: prepareScaling(600_000)},
}

const (
	firstArtistDirectory = "artist-000000"
	followedPlaylists    = "playlists/mpd/mpd-followed.csv.gz"
)

var (
	// csvOnlyFlags turn off the bootstrap and every output format but CSV.
	csvOnlyFlags = []string{"--formats", "csv", "--csv-dialect", "plain", "--resamples", "0"}
	// peerWorkFlags limit playmine to the work that peers/playlists.py does.
	peerWorkFlags = append([]string{"--method", "article"}, csvOnlyFlags...)
)

// newAnalysisPair returns the article's analysis of input in playmine and in the peer. Both accept flags.
// playmine writes its reports to out/reportDirectory.
func (b *benchmark) newAnalysisPair(input, reportDirectory string, flags ...string) commandPair {
	args := slices.Concat([]string{"--input", input}, flags, peerWorkFlags)
	if !slices.Contains(flags, "--artist") {
		args = append(args, "--all")
	}
	return commandPair{
		subject:  b.newPipelineCommand(args...),
		baseline: b.newPeerCommand("playlists.py", append([]string{input, "--out", "."}, flags...)...),
		compareResults: func(subjectDirectory, peerDirectory string) (string, error) {
			hasFeatures := slices.Contains(flags, "--features")
			return compareAnalyses(filepath.Join(subjectDirectory, "out", reportDirectory), peerDirectory, hasFeatures)
		},
	}
}

func (b *benchmark) getDataPath(name string) string {
	return filepath.Join(b.options.Data, filepath.FromSlash(name))
}

func (b *benchmark) prepareArticle(context.Context) (commandPair, error) {
	return b.newAnalysisPair(b.getDataPath("article/playlists.csv"), "kanye-west",
		"--artist", "Kanye West", "--min-songs", "1", "--features", b.getDataPath("article/features.csv")), nil
}

// prepareOneArtist analyzes artist 0 from 50 slices, in the format that generateSlices writes.
func prepareOneArtist(generateSlices func(*benchmark, context.Context, int) (string, error)) prepareFunc {
	return func(b *benchmark, ctx context.Context) (commandPair, error) {
		features, err := b.generateFeatures()
		if err != nil {
			return commandPair{}, err
		}
		input, err := generateSlices(b, ctx, 50)
		flags := []string{"--artist", formatArtistName(0), "--features", features}
		return b.newAnalysisPair(input, firstArtistDirectory, flags...), err
	}
}

func prepareAllArtists(sliceCount int) prepareFunc {
	return func(b *benchmark, ctx context.Context) (commandPair, error) {
		input, err := b.generateSliceDirectory(ctx, sliceCount)
		return b.newAnalysisPair(input, "all"), err
	}
}

// prepareAllWithDefaults runs playmine with default settings, so it also computes the co-occurrence method and the
// bootstrap, and writes the page and the workbook. The peer does none of that.
func (b *benchmark) prepareAllWithDefaults(context.Context) (commandPair, error) {
	input := b.getDataPath(followedPlaylists)
	return commandPair{
		subject:  b.newPipelineCommand("--input", input, "--all"),
		baseline: b.newPeerCommand("playlists.py", input, "--out", "."),
	}, nil
}

// prepareWard returns a whole analysis in which exact Ward clustering of the playlists is nearly all the work.
func (b *benchmark) prepareWard(context.Context) (commandPair, error) {
	input, err := b.generateArtistTable(40_000)
	return b.newAnalysisPair(input, firstArtistDirectory, "--artist", formatArtistName(0)), err
}

// prepareMethods compares the default method with --method article, for the songs that selectionFlags select.
func prepareMethods(selectionFlags ...string) prepareFunc {
	return func(b *benchmark, _ context.Context) (commandPair, error) {
		command := slices.Concat(b.newPipelineCommand("--input", b.getDataPath(followedPlaylists)), selectionFlags)
		return commandPair{
			subject: slices.Concat(command, csvOnlyFlags), baseline: slices.Concat(command, peerWorkFlags),
		}, nil
	}
}

// prepareScaling compares a default run on playlistCount playlists of one artist with a run on a tenth of them.
func prepareScaling(playlistCount int) prepareFunc {
	return func(b *benchmark, _ context.Context) (commandPair, error) {
		features, err := b.generateFeatures()
		if err != nil {
			return commandPair{}, err
		}
		var commands [2][]string
		for i, count := range []int{playlistCount, playlistCount / 10} {
			input, err := b.generateArtistTable(count)
			if err != nil {
				return commandPair{}, err
			}
			commands[i] = b.newPipelineCommand(
				"--input", input, "--artist", formatArtistName(0), "--features", features)
		}
		return commandPair{subject: commands[0], baseline: commands[1]}, nil
	}
}

func (b *benchmark) prepareLyrics(context.Context) (commandPair, error) {
	train, test := b.getDataPath("lyrics/train.csv.gz"), b.getDataPath("lyrics/test.csv.gz")
	return commandPair{
		subject: b.newPipelineCommand("genre", "evaluate", "--lyrics", train, "--test", test,
			"--classifier", "article", "--formats", "csv", "--csv-dialect", "plain"),
		baseline:       b.newPeerCommand("genre.py", train, test, "--model", "article", "--out", "predictions.csv"),
		compareResults: compareGenres,
	}, nil
}

func (b *benchmark) prepareContinuation(ctx context.Context) (commandPair, error) {
	const script = "continuation.py"
	train, test := b.getDataPath(followedPlaylists), b.getDataPath("playlists/mpd/mpd.slice.0-999.json.gz")
	seeds, heldOut := filepath.Join(b.tempDirectory, "start.csv"), filepath.Join(b.tempDirectory, "answers.csv")
	_, err := b.measureInNewDirectory(ctx, b.newPeerCommand(script, "split", test, seeds, heldOut))
	return commandPair{
		subject:  b.newPipelineCommand("continue", "--input", train, "--start", seeds, "--csv"),
		baseline: b.newPeerCommand(script, "predict", train, seeds, "suggestions.csv", "--model", "playlists"),
		compareResults: func(subjectDirectory, peerDirectory string) (string, error) {
			var scores [2]continuationScores
			paths := []string{
				filepath.Join(subjectDirectory, stdoutFile), filepath.Join(peerDirectory, "suggestions.csv"),
			}
			for i, path := range paths {
				scorer, err := b.measureInNewDirectory(ctx, b.newPeerCommand(script, "score", heldOut, path))
				if err == nil {
					scores[i], err = readContinuationScores(filepath.Join(scorer.directory, stdoutFile))
				}
				if err != nil {
					return "", fmt.Errorf("score %s: %w", path, err)
				}
			}
			return compareContinuationScores(scores[0], scores[1])
		},
	}, err
}
