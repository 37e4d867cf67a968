package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// A report holds the tables of one report directory that are scored.
type report struct {
	songs, merged, clusters, ranking, neighbors, paths *table
}

// runPipeline runs the pipeline on corpus in a new directory, and returns the reports by directory name.
func runPipeline(pipelinePath string, corpus *table, flags []string, directory string) (map[string]*report, error) {
	var input bytes.Buffer
	if err := csv.NewWriter(&input).WriteAll(slices.Concat([][]string{corpus.header}, corpus.rows)); err != nil {
		return nil, err
	}
	if err := os.Mkdir(directory, 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(directory, "input.csv"), input.Bytes(), 0o600); err != nil {
		return nil, err
	}
	commonFlags := []string{"--input=input.csv", "--formats=csv", "--csv-dialect=plain", "--resamples=0", "--quiet"}
	command := exec.Command(pipelinePath, slices.Concat(commonFlags, flags)...)
	command.Dir, command.Stderr = directory, os.Stderr
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("run %s: %w", pipelinePath, err)
	}
	paths, err := filepath.Glob(filepath.Join(directory, "out", "*", "clusters.csv"))
	if err != nil {
		return nil, err
	}
	reports := map[string]*report{}
	for _, path := range paths {
		reportDirectory := filepath.Dir(path)
		reports[filepath.Base(reportDirectory)], err = readReport(reportDirectory)
		if err != nil {
			return nil, err
		}
	}
	return reports, nil
}

func readReport(directory string) (*report, error) {
	var errs []error
	// readFirstTable reads the first of the files that exists. A report omits its empty tables.
	readFirstTable := func(columns []string, fileNames ...string) *table {
		for _, fileName := range fileNames {
			t, err := readTable(filepath.Join(directory, fileName), columns...)
			if !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
				return t
			}
		}
		return &table{header: columns}
	}
	r := &report{
		songs:     readFirstTable([]string{"track_id"}, "songs.csv"),
		merged:    readFirstTable([]string{"track_id", "song", "reason"}, "merged.csv"),
		clusters:  readFirstTable([]string{"track_id", "experiment", "cluster", "album"}, "clusters.csv"),
		ranking:   readFirstTable([]string{"track_id", "rank"}, "ranking_distinctive.csv", "ranking_magnitude.csv"),
		neighbors: readFirstTable([]string{"track_id", "neighbor_track_id"}, "neighbors.csv"),
		paths:     readFirstTable([]string{"track_id"}, "paths.csv"),
	}
	return r, errors.Join(errs...)
}

// listSongs returns the track ids of each song's releases. A song with several releases is listed twice.
func (r *report) listSongs() [][]string {
	var songs [][]string
	for _, trackID := range r.songs.getColumn("track_id") {
		songs = append(songs, []string{trackID})
	}
	titles, reasons := r.merged.getColumn("song"), r.merged.getColumn("reason")
	for i, trackID := range r.merged.getColumn("track_id") {
		if i == 0 || titles[i] != titles[i-1] || reasons[i] == "most listed" {
			songs = append(songs, nil)
		}
		songs[len(songs)-1] = append(songs[len(songs)-1], trackID)
	}
	return songs
}

// fillResult copies the first experiment's clusters, the ranks, the neighbors and the path into result.
func (r *report) fillResult(result *halfResult, songIndexByTrackID map[string]int) error {
	var errs []error
	parseInteger := func(text string) int {
		value, err := strconv.Atoi(text)
		errs = append(errs, err)
		return value
	}
	experiments, labels := r.clusters.getColumn("experiment"), r.clusters.getColumn("cluster")
	albums := r.clusters.getColumn("album")
	for i, trackID := range r.clusters.getColumn("track_id") {
		if experiments[i] == experiments[0] {
			song := songIndexByTrackID[trackID]
			result.labels[song], result.albums[song] = parseInteger(labels[i])-1, albums[i]
		}
	}
	ranks := r.ranking.getColumn("rank")
	for i, trackID := range r.ranking.getColumn("track_id") {
		result.ranks[songIndexByTrackID[trackID]] = float64(parseInteger(ranks[i]))
	}
	neighborIDs := r.neighbors.getColumn("neighbor_track_id")
	for i, trackID := range r.neighbors.getColumn("track_id") {
		song := songIndexByTrackID[trackID]
		result.neighbors[song] = append(result.neighbors[song], songIndexByTrackID[neighborIDs[i]])
	}
	for _, trackID := range r.paths.getColumn("track_id") {
		result.path = append(result.path, songIndexByTrackID[trackID])
	}
	return errors.Join(errs...)
}
