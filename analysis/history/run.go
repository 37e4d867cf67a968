// Package history stores a snapshot of each run whose data changed, and compares a run with an earlier one.
package history

import (
	"fmt"
	"math"
	"time"
)

// Run is the stored summary of one run.
type Run struct {
	Number int    `json:"run"`
	Date   string `json:"run_date"` // YYYY-MM-DD.
	// Scope, RelativeInputs and ArtistID are those of the run's [Series].
	Scope          []string `json:"scope"`
	RelativeInputs []string `json:"relative_inputs,omitempty"`
	ArtistID       string   `json:"artist_id,omitempty"`

	PlaylistCount int      `json:"playlists"`        // The playlists that hold the artist.
	Method        string   `json:"method,omitempty"` // The method that gave the clusters.
	ClusterNames  []string `json:"cluster_names"`
	Songs         []Song   `json:"songs"`                 // The analyzed songs.
	OtherSongs    []Song   `json:"other_songs,omitempty"` // Songs in some playlist that were not analyzed.
	// PlacementDigest is a hash of the run's placements, or 0 if they were not recorded.
	PlacementDigest uint64 `json:"placement_digest,omitzero,string"`
}

// Song is one song in one run.
type Song struct {
	ID            string  `json:"id,omitempty"`
	ISRC          string  `json:"isrc,omitempty"`
	Title         string  `json:"title"`
	Artist        string  `json:"artist,omitempty"`
	Album         string  `json:"album,omitempty"`
	PlaylistCount int     `json:"playlists"`
	Magnitude     float64 `json:"magnitude"`
	Cluster       int     `json:"cluster,omitzero"`    // From 1, or 0 if the song has no cluster.
	Confidence    float64 `json:"confidence,omitzero"` // The bootstrap confidence of Cluster, or 0 if unknown.

	// Index identifies the song across the runs of one [Comparison]. For a song that the current corpus holds it is
	// the value of Catalog.SongIndexByTrack. For any other it is negative.
	Index int32 `json:"-"`
}

// GetShare returns the fraction of the run's playlists that hold song.
func (r *Run) GetShare(song *Song) float64 {
	return float64(song.PlaylistCount) / float64(r.PlaylistCount)
}

func (r *Run) countSongs() int { return len(r.Songs) + len(r.OtherSongs) }

// getSong returns element i of the concatenation of r.Songs and r.OtherSongs.
func (r *Run) getSong(i int) *Song {
	if i < len(r.Songs) {
		return &r.Songs[i]
	}
	return &r.OtherSongs[i-len(r.Songs)]
}

// mapSongsByIndex returns the run's songs by Song.Index. Of several that are now one song, it keeps the most listed.
func (r *Run) mapSongsByIndex() map[int32]*Song {
	songs := make(map[int32]*Song, r.countSongs())
	for i := range r.countSongs() {
		song := r.getSong(i)
		if other := songs[song.Index]; other == nil || song.PlaylistCount > other.PlaylistCount {
			songs[song.Index] = song
		}
	}
	return songs
}

func (r *Run) validate() error {
	if r.PlaylistCount <= 0 {
		return fmt.Errorf("playlists is %d, expected 1 or more", r.PlaylistCount)
	}
	if _, err := time.Parse(time.DateOnly, r.Date); err != nil {
		return fmt.Errorf("run_date is %q, expected YYYY-MM-DD", r.Date)
	}
	for i := range r.countSongs() {
		if cluster := r.getSong(i).Cluster; cluster < 0 || cluster > len(r.ClusterNames) {
			return fmt.Errorf("songs[%d].cluster is %d, expected 0 to %d", i, cluster, len(r.ClusterNames))
		}
	}
	return nil
}

// hasSameSongs reports whether both runs analyzed the same songs, with equal playlist counts and magnitudes.
func (r *Run) hasSameSongs(other *Run) bool {
	const tolerance = 1e-9
	if r.PlaylistCount != other.PlaylistCount || len(r.Songs) != len(other.Songs) {
		return false
	}
	otherSongs := other.mapSongsByIndex()
	for _, song := range r.Songs {
		match := otherSongs[song.Index]
		if match == nil || match.PlaylistCount != song.PlaylistCount ||
			math.Abs(match.Magnitude-song.Magnitude) > tolerance {
			return false
		}
	}
	return true
}
