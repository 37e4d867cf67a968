package store

import (
	"context"
	"maps"
	"os"
	"slices"
	"time"
)

// Purged counts the files that [Store.Purge] deleted.
type Purged struct{ Playlists, Searches, Tracks, Others int }

func (p *Purged) getCounter(directory string) *int {
	switch directory {
	case playlistsDirectory:
		return &p.Playlists
	case searchesDirectory:
		return &p.Searches
	case tracksDirectory:
		return &p.Tracks
	}
	return &p.Others
}

// Purge deletes the data that no crawl has fetched or found up to date since cutoff, or all data if cutoff is zero.
// It deletes only files in the store's own formats. The caller must hold the lock. If a subdirectory is a symbolic
// link, it deletes nothing and the error wraps [ErrSymlink].
func (s *Store) Purge(ctx context.Context, cutoff time.Time) (purged Purged, err error) {
	for _, directory := range subdirectories {
		if err := CheckNoSymlink(s.Folder, directory); err != nil {
			return purged, err
		}
	}
	// An unlocked store quarantines nothing, so a user's file is not mistaken for a corrupt one and then deleted.
	unlocked := &Store{Folder: s.Folder}
	if cutoff.IsZero() {
		_, err = RemoveFiles(s.Folder, lookupCacheID+extension, FormatPrefix, cutoff)
	} else {
		err = unlocked.purgeStale(ctx, cutoff, &purged)
	}
	for _, directory := range subdirectories {
		// purgeStale has used the times in these files. The other files are purged by modification time.
		isPurged := !cutoff.IsZero() && (directory == playlistsDirectory || directory == searchesDirectory)
		if err == nil && !isPurged {
			var removedCount int
			removedCount, err = RemoveFiles(s.Folder, directory, FormatPrefix, cutoff)
			*purged.getCounter(directory) += removedCount
		}
	}
	return purged, err
}

// purgeStale deletes the playlists that are older than cutoff, and the references to them.
func (s *Store) purgeStale(ctx context.Context, cutoff time.Time, purged *Purged) error {
	searches, err := s.LoadSearches()
	if err != nil {
		return err
	}
	isKept, err := s.findRecentPlaylists(ctx, searches, cutoff)
	if err != nil {
		return err
	}
	// Searches are updated first. Otherwise an interrupted purge would make a crawl fetch the deleted playlists.
	for _, search := range searches {
		isRemoved, err := s.purgeSearch(search, cutoff, isKept)
		if err != nil {
			return err
		}
		if isRemoved {
			purged.Searches++
		}
	}
	for id := range isKept {
		if isKept[id] {
			continue
		}
		if err := s.removeFile(playlistsDirectory, id); err != nil {
			return err
		}
		purged.Playlists++
	}
	return s.purgeLookupCache(cutoff, isKept)
}

// findRecentPlaylists returns, for the id of each stored playlist, whether it was fetched or found up to date after
// cutoff. It omits the files that playmine did not write.
func (s *Store) findRecentPlaylists(
	ctx context.Context,
	searches []*Search,
	cutoff time.Time,
) (map[string]bool, error) {
	ids, err := s.PlaylistIDs()
	if err != nil {
		return nil, err
	}
	isSeen := map[string]bool{}
	for _, search := range searches {
		for _, result := range search.Results {
			isSeen[result.ID] = isSeen[result.ID] || result.Seen.After(cutoff)
		}
	}
	isRecent := map[string]bool{}
	var unseenIDs []string
	for _, id := range ids {
		path, _ := s.buildPath(playlistsDirectory, id) // PlaylistIDs returns only valid ids.
		switch {
		case isSeen[id]:
			isRecent[id] = true
		case isRegularFile(path) && isOwnFile(path, playlistFormat.Name):
			unseenIDs = append(unseenIDs, id)
		}
	}
	fetchTimes, err := s.loadFetchTimes(ctx, unseenIDs)
	for _, id := range unseenIDs {
		isRecent[id] = fetchTimes[id].After(cutoff)
	}
	return isRecent, err
}

func isRegularFile(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// purgeSearch drops the results that were last listed before cutoff, unless their playlists are kept. It deletes a
// search that is then empty and old. A round in progress keeps its offset, so that it can finish.
func (s *Store) purgeSearch(search *Search, cutoff time.Time, isKept map[string]bool) (isRemoved bool, err error) {
	resultCount := len(search.Results)
	search.Results = slices.DeleteFunc(search.Results, func(result *SearchResult) bool {
		return !isKept[result.ID] && !result.Listed.After(cutoff)
	})
	switch {
	case len(search.Results) == 0 && search.Started.Before(cutoff):
		return true, s.removeFile(searchesDirectory, hashKey(search.Query))
	case len(search.Results) < resultCount:
		return false, s.SaveSearch(search)
	}
	return false, nil
}

func (s *Store) purgeLookupCache(cutoff time.Time, isKept map[string]bool) error {
	cache, err := s.LoadLookupCache()
	if err != nil || len(cache.Refused)+len(cache.Missing)+len(cache.Artists) == 0 {
		return err
	}
	maps.DeleteFunc(cache.Refused, func(_ string, refused time.Time) bool { return refused.Before(cutoff) })
	maps.DeleteFunc(cache.Missing, func(id string, _ time.Time) bool { return !isKept[id] })
	maps.DeleteFunc(cache.Artists, func(_ string, artist Artist) bool { return artist.Resolved.Before(cutoff) })
	return s.SaveLookupCache(cache)
}
