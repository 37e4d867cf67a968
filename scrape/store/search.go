package store

import (
	"slices"
	"time"

	"github.com/playmine/playmine/internal/disk"
)

var searchFormat = disk.Format{Name: FormatPrefix + "search", Version: 2}

// MineQuery is the [Search.Query] of the user's own playlists.
const MineQuery = "mine"

// Search holds the results of one query and the progress of its current round. A round is one pass through the
// results, from the first page to the last page that the crawler needs. It may span many crawls.
type Search struct {
	Query    string    `json:"query"`
	Round    int       `json:"round"` // The number of the current round, from 1.
	Started  time.Time `json:"started_at"`
	Finished time.Time `json:"finished_at,omitzero"` // Zero while the round is in progress.
	Offset   int       `json:"offset"`               // The offset of the next page.
	Total    int       `json:"total"`
	Paged    bool      `json:"paged"` // The round has fetched the last page.

	// CompletedRound and Completed are the number and the end time of the latest finished round, or zero.
	CompletedRound int       `json:"completed_round,omitzero"`
	Completed      time.Time `json:"completed_at,omitzero"`
	// RewindPosition is the number of results that the previous round had visited, if it was restarted unfinished.
	RewindPosition int `json:"rewind_position,omitzero"`

	Results []*SearchResult `json:"found"`
}

// SearchResult is a playlist that a search has listed.
type SearchResult struct {
	ID         string `json:"id"`
	Name       string `json:"name,omitempty"`
	Snapshot   string `json:"snapshot_id,omitempty"` // As listed by the search.
	Followers  *int   `json:"followers,omitzero"`    // As listed by the search.
	EntryCount int    `json:"entry_count,omitzero"`  // As listed by the search.

	// Round, Position and Listed describe the latest page that listed the playlist.
	Round    int       `json:"round"`
	Position int       `json:"position,omitzero"` // The zero-based index among the results of Round.
	Listed   time.Time `json:"listed_at,omitzero"`

	Due      bool      `json:"due,omitzero"`      // Snapshot has not been compared with the stored playlist yet.
	Failed   bool      `json:"failed,omitzero"`   // The last attempt to fetch the playlist failed.
	Verified bool      `json:"verified,omitzero"` // The playlist was requested after the search stopped listing it.
	Seen     time.Time `json:"seen_at,omitzero"`  // When the stored playlist was last found to be up to date.
}

// IsUnlisted reports whether the latest finished round of s, and every later round, lacks result.
func (s *Search) IsUnlisted(result *SearchResult) bool { return result.Round < s.CompletedRound }

// LoadSearch returns the search for query. Its Round is 0 if it is not stored.
func (s *Store) LoadSearch(query string) (*Search, error) {
	search, err := s.loadSearch(hashKey(query))
	search.Query = query
	return search, err
}

func (s *Store) loadSearch(id string) (*Search, error) {
	search, err := s.loadFile[Search](searchesDirectory, id, searchFormat)
	search.Results = slices.DeleteFunc(search.Results, func(result *SearchResult) bool {
		return result == nil || !isValidID(result.ID)
	})
	if search.Round == 0 && search.Query != "" {
		search.migrateVersion1()
	}
	return &search, err
}

// migrateVersion1 derives the round numbers and listing times, which version 1 lacks, from its timestamps.
func (s *Search) migrateVersion1() {
	s.Round = 1
	if !s.Finished.IsZero() {
		s.CompletedRound, s.Completed = 1, s.Finished
	}
	for i, result := range s.Results {
		result.Position, result.Listed = i, result.Seen
		if result.Due || result.Failed || result.Seen.IsZero() {
			result.Listed = s.Started
		}
		if !result.Listed.Before(s.Started) {
			result.Round = 1
		}
	}
}

// SaveSearch replaces the stored search for search.Query.
func (s *Store) SaveSearch(search *Search) error {
	return s.saveFile(searchesDirectory, hashKey(search.Query), searchFormat, *search)
}

// LoadSearches returns all stored searches.
func (s *Store) LoadSearches() ([]*Search, error) {
	ids, err := s.listIDs(searchesDirectory)
	var searches []*Search
	for _, id := range ids {
		search, err := s.loadSearch(id)
		if err != nil {
			return nil, err
		}
		if search.Query != "" {
			searches = append(searches, search)
		}
	}
	return searches, err
}
