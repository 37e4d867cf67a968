package main

import (
	"slices"

	"github.com/playmine/playmine/embed"
)

// alignSongs numbers the songs of both halves, each given as the track ids of its releases. The halves can
// merge releases differently, so songs that share a track id, directly or transitively, get one index.
func alignSongs(songs [][]string) (songIndexByTrackID map[string]int, songCount int) {
	songsByTrackID := map[string][]int{}
	for song, trackIDs := range songs {
		for _, trackID := range trackIDs {
			songsByTrackID[trackID] = append(songsByTrackID[trackID], song)
		}
	}
	songIndexByTrackID = map[string]int{}
	var labelComponent func(song int)
	labelComponent = func(song int) {
		for _, trackID := range songs[song] {
			if _, found := songIndexByTrackID[trackID]; !found {
				songIndexByTrackID[trackID] = songCount
				for _, other := range songsByTrackID[trackID] {
					labelComponent(other)
				}
			}
		}
	}
	for song, trackIDs := range songs {
		if _, found := songIndexByTrackID[trackIDs[0]]; !found {
			labelComponent(song)
			songCount++
		}
	}
	return songIndexByTrackID, songCount
}

// newHalfResult returns a result that reports no song yet, for playlists given as track ids.
func newHalfResult(playlists [][]string, songIndexByTrackID map[string]int, songCount int) *halfResult {
	builder := embed.NewSparseBuilder(len(playlists), 0)
	for _, trackIDs := range playlists {
		var songs []int32
		for _, trackID := range trackIDs {
			if song, found := songIndexByTrackID[trackID]; found {
				songs = append(songs, int32(song))
			}
		}
		slices.Sort(songs)
		songs = slices.Compact(songs)
		if len(songs) >= 2 {
			builder.AppendEntries(songs, slices.Repeat([]float64{1}, len(songs)))
			builder.EndRow()
		}
	}
	return &halfResult{
		incidence: builder.Build(songCount).Transpose(),
		labels:    slices.Repeat([]int{-1}, songCount),
		albums:    make([]string, songCount),
		ranks:     slices.Repeat([]float64{float64(songCount)}, songCount),
		neighbors: make([][]int, songCount),
	}
}
