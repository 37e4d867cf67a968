package store

import (
	"slices"
	"time"

	"github.com/playmine/playmine/internal/disk"
)

var discoveryFormat = disk.Format{Name: FormatPrefix + "discovery", Version: 1}

// Discovery is the state of the keyword discovery for one artist. docs/discovery.md describes the method.
type Discovery struct {
	Artist       string    `json:"artist"` // The artist's id or, if that is unknown, the folded name.
	Started      time.Time `json:"started_at"`
	Finished     time.Time `json:"finished_at,omitzero"` // Zero while the exploration is in progress.
	IsRepeated   bool      `json:"repeated,omitzero"`    // An earlier exploration has finished.
	RequestCount int       `json:"requests"`             // The exploration requests sent since Started.

	// HasMetadata is set once Genres and RelatedArtists have been requested in this exploration.
	HasMetadata    bool     `json:"has_metadata,omitzero"`
	Genres         []string `json:"genres,omitempty"`
	RelatedArtists []string `json:"related_artists,omitempty"`

	Keywords []*DiscoveredKeyword `json:"keywords"` // In the order of their first search.
	// EmptyKeywords lists the keywords without any result in this exploration. They have no stored search.
	EmptyKeywords []string `json:"empty_keywords,omitempty"`
}

// DiscoveredKeyword is a keyword that a discovery has searched for.
type DiscoveredKeyword struct {
	Text  string `json:"text"`
	Depth int    `json:"depth"` // The number of results that were explored, which later rounds revisit.
	// IsExhausted is set if the exploration reached the last result. Later rounds are then not limited to Depth.
	IsExhausted bool `json:"exhausted,omitzero"`
	// IsProductive is set if any of the explored results holds the artist. Only such keywords get later rounds.
	IsProductive bool `json:"productive,omitzero"`
}

// LoadDiscovery returns the discovery for artist. Its Started is zero if it is not stored.
func (s *Store) LoadDiscovery(artist string) (*Discovery, error) {
	discovery, err := s.loadFile[Discovery](discoveryDirectory, hashKey(artist), discoveryFormat)
	discovery.Artist = artist
	discovery.Keywords = slices.DeleteFunc(discovery.Keywords, func(k *DiscoveredKeyword) bool { return k == nil })
	return &discovery, err
}

// SaveDiscovery replaces the stored discovery for discovery.Artist.
func (s *Store) SaveDiscovery(discovery *Discovery) error {
	return s.saveFile(discoveryDirectory, hashKey(discovery.Artist), discoveryFormat, *discovery)
}
