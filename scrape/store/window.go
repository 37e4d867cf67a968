package store

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Status specifies whether a stored playlist belongs in an analysis. Of two statuses, the greater takes precedence.
type Status uint8

// The statuses of a playlist.
const (
	// Expired means that no search has listed the playlist within the window.
	Expired Status = iota + 1
	// Removed means that the latest complete listing of the user's own playlists lacks it.
	Removed
	// Current means that the playlist is analyzed.
	Current
	// Missing means that the service reports the playlist as not found.
	Missing
)

// Window classifies the playlists of a store by how recently a search listed them.
type Window struct {
	store    *Store
	duration time.Duration
	isStored map[string]bool
	missing  map[string]time.Time
}

// NewWindow returns a window that extends duration back from the latest finished round of the searches that it
// classifies. If duration is 0, every stored playlist is [Current].
func (s *Store) NewWindow(duration time.Duration) (*Window, error) {
	ids, err := s.PlaylistIDs()
	if err != nil {
		return nil, err
	}
	window := &Window{store: s, duration: duration, isStored: make(map[string]bool, len(ids))}
	for _, id := range ids {
		window.isStored[id] = true
	}
	cache, err := s.LoadLookupCache()
	window.missing = cache.Missing
	return window, err
}

// CountStored returns the number of stored playlists.
func (w *Window) CountStored() int { return len(w.isStored) }

// Classify returns the status of each stored playlist that any of searches has listed, by id.
func (w *Window) Classify(searches []*Search) map[string]Status {
	// The end is shared, because a crawl stops repeating a search that no longer yields.
	statuses, end := map[string]Status{}, findLatestCompletion(searches)
	for _, search := range searches {
		for _, result := range search.Results {
			if w.isStored[result.ID] {
				statuses[result.ID] = max(statuses[result.ID], w.classifyResult(search, result, end))
			}
		}
	}
	return statuses
}

// findLatestCompletion returns the latest [Search.Completed] of searches, or zero.
func findLatestCompletion(searches []*Search) (latest time.Time) {
	for _, search := range searches {
		if search.Completed.After(latest) {
			latest = search.Completed
		}
	}
	return latest
}

func (w *Window) classifyResult(search *Search, result *SearchResult, end time.Time) Status {
	if search.Query == MineQuery && search.IsUnlisted(result) {
		return w.resolveStatus(result.ID, Removed)
	}
	if search.IsUnlisted(result) && end.Sub(result.Listed) >= w.duration {
		return w.resolveStatus(result.ID, Expired)
	}
	return w.resolveStatus(result.ID, Current)
}

// resolveStatus returns status, unless the window is disabled or the playlist with this id is missing.
func (w *Window) resolveStatus(id string, status Status) Status {
	switch {
	case w.duration == 0:
		return Current
	case !w.missing[id].IsZero():
		return Missing
	}
	return status
}

// ClassifyAll returns the status of every stored playlist, by id. A playlist that no stored search lists is
// classified by its fetch time, relative to the latest fetch or finished round.
func (w *Window) ClassifyAll(ctx context.Context) (map[string]Status, error) {
	searches, err := w.store.LoadSearches()
	if err != nil {
		return nil, err
	}
	statuses := w.Classify(searches)
	unlistedIDs := slices.DeleteFunc(slices.Sorted(maps.Keys(w.isStored)), func(id string) bool {
		return statuses[id] != 0
	})
	fetchTimes, err := w.store.loadFetchTimes(ctx, unlistedIDs)
	times := slices.AppendSeq([]time.Time{findLatestCompletion(searches)}, maps.Values(fetchTimes))
	latest := slices.MaxFunc(times, time.Time.Compare)
	for id, fetched := range fetchTimes {
		statuses[id] = w.resolveStatus(id, Current)
		if latest.Sub(fetched) >= w.duration {
			statuses[id] = w.resolveStatus(id, Expired)
		}
	}
	return statuses, err
}

// loadFetchTimes returns [Playlist.Fetched] by id, for those of ids that have a valid file.
func (s *Store) loadFetchTimes(ctx context.Context, ids []string) (map[string]time.Time, error) {
	times := map[string]time.Time{}
	err := s.Scan(ctx, ids, nil, func(playlist *Playlist) { times[playlist.ID] = playlist.Fetched })
	return times, err
}
