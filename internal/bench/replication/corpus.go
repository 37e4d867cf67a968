package main

import (
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/sliceutil"
)

// A table is a CSV file in memory.
type table struct {
	header []string
	rows   [][]string
}

// readTable reads a CSV file, which may be gzipped, and checks that it has requiredColumns.
func readTable(path string, requiredColumns ...string) (*table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	var reader io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		reader, err = gzip.NewReader(file)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	records, err := csv.NewReader(reader).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s: empty file, expected a CSV header", path)
	}
	for _, name := range requiredColumns {
		if !slices.Contains(records[0], name) {
			return nil, fmt.Errorf("%s:1: expected the column %s, got %v", path, name, records[0])
		}
	}
	return &table{records[0], records[1:]}, nil
}

// getColumn returns the values of a column that readTable required.
func (t *table) getColumn(name string) []string {
	index, values := slices.Index(t.header, name), make([]string, len(t.rows))
	for i, row := range t.rows {
		values[i] = row[index]
	}
	return values
}

// splitCorpus assigns each playlist of corpus to a half by the SHA-256 hash of "seed:playlist_id".
func splitCorpus(corpus *table, seed int) [2]*table {
	halves := [2]*table{{header: corpus.header}, {header: corpus.header}}
	for i, playlistID := range corpus.getColumn("playlist_id") {
		half := halves[sha256.Sum256(fmt.Appendf(nil, "%d:%s", seed, playlistID))[0]>>7]
		half.rows = append(half.rows, corpus.rows[i])
	}
	return halves
}

// groupTrackIDs returns the track ids of each playlist of corpus.
func groupTrackIDs(corpus *table) [][]string {
	var playlistIndexes sliceutil.Interner[string]
	var playlists [][]string
	trackIDs := corpus.getColumn("track_id")
	for i, playlistID := range corpus.getColumn("playlist_id") {
		index := playlistIndexes.Intern(playlistID)
		if int(index) == len(playlists) {
			playlists = append(playlists, nil)
		}
		playlists[index] = append(playlists[index], trackIDs[i])
	}
	return playlists
}

// rankArtists orders the artists by descending number of playlists with two or more of their tracks.
func rankArtists(corpus *table) []string {
	type artistInPlaylist struct{ artist, playlistID string }
	firstTrackIDs, isCounted := map[artistInPlaylist]string{}, map[artistInPlaylist]bool{}
	playlistCounts := map[string]int{}
	playlistIDs, trackIDs := corpus.getColumn("playlist_id"), corpus.getColumn("track_id")
	for i, artist := range corpus.getColumn("artist_name") {
		key := artistInPlaylist{artist, playlistIDs[i]}
		firstTrackID, found := firstTrackIDs[key]
		if !found {
			firstTrackIDs[key] = trackIDs[i]
		} else if firstTrackID != trackIDs[i] && !isCounted[key] {
			isCounted[key] = true
			playlistCounts[artist]++
		}
	}
	return slices.SortedFunc(maps.Keys(playlistCounts), func(a, b string) int {
		return cmp.Or(playlistCounts[b]-playlistCounts[a], cmp.Compare(a, b))
	})
}
