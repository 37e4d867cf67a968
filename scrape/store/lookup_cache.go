package store

import (
	"time"

	"github.com/playmine/playmine/internal/disk"
)

const lookupCacheID = "memory"

var lookupCacheFormat = disk.Format{Name: FormatPrefix + "memory", Version: 2}

// LookupCache holds negative responses and resolved artists, so that they are not requested on every run.
type LookupCache struct {
	// Access identifies the credentials with which the requests in Refused were sent.
	Access string `json:"access,omitempty"`
	// Refused maps a playlist id, or the service name of a feature lookup, to the time of its last refusal.
	Refused map[string]time.Time `json:"refused_at"`
	// Missing maps the id of a stored playlist to the time at which the service last reported it as not found.
	Missing map[string]time.Time `json:"missing_at,omitempty"`
	// Artists is keyed by the folded name, or the id in the link, that the user gave.
	Artists map[string]Artist `json:"artists"`
}

// Artist is the result of resolving an artist name or link. In version 1, an empty ID records a miss.
type Artist struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Resolved time.Time `json:"resolved_at"`
	// NamesakeIDs lists the other artists with the same name, the most popular first.
	NamesakeIDs []string `json:"namesake_ids,omitempty"`
}

// LoadLookupCache returns the stored cache. Its maps are never nil.
func (s *Store) LoadLookupCache() (*LookupCache, error) {
	cache, err := s.loadFile[LookupCache](".", lookupCacheID, lookupCacheFormat)
	if cache.Refused == nil {
		cache.Refused = map[string]time.Time{}
	}
	if cache.Missing == nil {
		cache.Missing = map[string]time.Time{}
	}
	if cache.Artists == nil {
		cache.Artists = map[string]Artist{}
	}
	return &cache, err
}

// SaveLookupCache replaces the stored cache.
func (s *Store) SaveLookupCache(cache *LookupCache) error {
	return s.saveFile(".", lookupCacheID, lookupCacheFormat, *cache)
}

// SetAccess sets [LookupCache.Access], and clears the cached refusals if its value changes.
func (s *Store) SetAccess(access string) error {
	cache, err := s.LoadLookupCache()
	if err != nil || cache.Access == access {
		return err
	}
	cache.Access = access
	clear(cache.Refused)
	return s.SaveLookupCache(cache)
}
