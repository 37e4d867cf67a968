// Package demo generates playlists of real songs, with planted groups, and serves
// them as a service would.
package demo

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/playmine/playmine/scrape"
)

// Service is the demo's name in messages and directory paths.
const Service = "demo"

// Seed gives the playlists that the command line shows.
const Seed = 1

// Source serves [Playlists] as a service would. Every search returns all of them.
type Source struct {
	playlistRefs []scrape.PlaylistRef
	playlists    map[string]scrape.Listing
	tracks       map[string]scrape.Track
}

// NewSource returns the source of the playlists that the seed gives.
func NewSource(seed uint64) *Source {
	s := &Source{playlists: map[string]scrape.Listing{}, tracks: map[string]scrape.Track{}}
	for _, p := range Playlists(seed) {
		snapshot := sha256.New()
		for _, t := range p.Tracks {
			s.tracks[t.ID] = t
			fmt.Fprintln(snapshot, t.ID, t.Title, t.Album)
		}
		s.playlistRefs = append(s.playlistRefs,
			scrape.PlaylistRef{ID: p.ID, Name: p.Name, Snapshot: fmt.Sprintf("%.8x", snapshot.Sum(nil))})
		s.playlists[p.ID] = p
	}
	return s
}

// Search implements [scrape.Source].
func (s *Source) Search(context.Context, string, int) (scrape.SearchPage, error) {
	return scrape.SearchPage{Playlists: s.playlistRefs, Total: len(s.playlistRefs)}, nil
}

// Read implements [scrape.Source].
func (s *Source) Read(_ context.Context, playlist scrape.PlaylistRef, _ string) (scrape.Page, error) {
	listing := s.playlists[playlist.ID]
	return scrape.Page{Listing: listing, Total: len(listing.Tracks)}, nil
}

// SearchArtists returns the demo's artist, whatever the name.
func (s *Source) SearchArtists(context.Context, string) ([]scrape.Artist, error) {
	return []scrape.Artist{{ID: "demo-artist", Name: Artist}}, nil
}

// Lookup returns the invented audio features.
func (s *Source) Lookup() scrape.Lookup {
	return scrape.Lookup{
		Service: Service, KeyName: "id", BatchSize: len(s.tracks),
		Key:   func(t *scrape.Track) string { return t.ID },
		Fetch: func(context.Context, []string) (map[string]scrape.Track, error) { return s.tracks, nil },
	}
}
