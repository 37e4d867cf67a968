package store

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/scrape"
)

var detailsFormat = disk.Format{Name: FormatPrefix + "track", Version: 1}

// Details holds the results of the lookups for one track.
type Details struct {
	Key          string                    `json:"id"` // See [Key].
	ISRC         string                    `json:"isrc,omitempty"`
	ReleaseDate  string                    `json:"release_date,omitempty"`
	Features     map[string]map[string]any `json:"features,omitempty"` // By service, then by name.
	RequestTimes map[string]time.Time      `json:"asked_at"`           // By lookup, including misses.
}

// Key returns the id under which a track's details are stored.
func Key(t *scrape.Track) string {
	if !scrape.IsGlobalID(t.ID) && scrape.IsISRC(t.ISRC) {
		return t.ISRC
	}
	return t.ID
}

func formatLookupKey(lookup *scrape.Lookup) string { return lookup.Service + " by " + lookup.KeyName }

// Record adds the result of a lookup, which is the zero Track for a miss.
func (d *Details) Record(lookup *scrape.Lookup, result scrape.Track, now time.Time) {
	if d.RequestTimes == nil {
		d.RequestTimes = map[string]time.Time{}
	}
	d.RequestTimes[formatLookupKey(lookup)] = now.UTC().Truncate(time.Second)
	d.ISRC, d.ReleaseDate = cmp.Or(result.ISRC, d.ISRC), cmp.Or(result.ReleaseDate, d.ReleaseDate)
	if result.Features == nil {
		return
	}
	byName := map[string]any{}
	for i, value := range result.Features {
		if !math.IsNaN(value) {
			byName[scrape.FeatureNames[i]] = value
		}
	}
	if d.Features == nil {
		d.Features = map[string]map[string]any{}
	}
	d.Features[lookup.Service] = byName
}

// GetRequestTime returns when lookup was last sent for the track, or the zero time.
func (d *Details) GetRequestTime(lookup *scrape.Lookup) time.Time {
	return d.RequestTimes[formatLookupKey(lookup)]
}

// Complete fills the empty fields of t. If t has no features, it takes those of the first of services that has any,
// and returns that service's name.
func (d *Details) Complete(t *scrape.Track, services []string) (service string) {
	t.ISRC, t.ReleaseDate = cmp.Or(t.ISRC, d.ISRC), cmp.Or(t.ReleaseDate, d.ReleaseDate)
	if t.Features != nil {
		return ""
	}
	for _, name := range services {
		t.Features = scrape.ExtractFeatures(d.Features[name])
		if t.Features != nil {
			return name
		}
	}
	return ""
}

// SaveDetails stores a track's details.
func (s *Store) SaveDetails(d *Details) error {
	return s.saveFile(tracksDirectory, d.Key, detailsFormat, *d)
}

// LoadDetails returns the stored details of the tracks, by key.
func (s *Store) LoadDetails(tracks []scrape.Track) (map[string]*Details, error) {
	stored, err := s.listIDs(tracksDirectory)
	details := map[string]*Details{}
	if len(stored) == 0 {
		return details, err
	}
	isRequested := map[string]bool{}
	for i := range tracks {
		isRequested[Key(&tracks[i])] = true
	}
	keys := slices.DeleteFunc(stored, func(key string) bool { return !isRequested[key] })
	loaded, errs := make([]Details, len(keys)), make([]error, len(keys))
	parallel.For(len(keys), func(i int) {
		loaded[i], errs[i] = s.loadFile[Details](tracksDirectory, keys[i], detailsFormat)
	})
	for i, key := range keys {
		if loaded[i].Key == key {
			details[key] = &loaded[i]
		}
	}
	return details, cmp.Or(errs...)
}
