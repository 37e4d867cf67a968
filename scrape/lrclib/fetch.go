package lrclib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/scrape"
)

const (
	negativeCacheTTL       = 30 * 24 * time.Hour // For an entry without lyrics: a miss or an instrumental.
	maxConsecutiveFailures = 3                   // After these the service is considered unavailable.
)

// FetchStats counts the requested songs by their state in the store.
type FetchStats struct {
	Found, Instrumental, Missing int
	Pending                      int // Not fetched yet.
}

// Fetch locks storeDirectory, and adds the songs that it lacks. Each result is saved at once, so the next call resumes
// where this one stopped. A song whose request fails stays pending, and the other songs are still requested.
// progress, which may be nil, receives the number of completed songs and the number to fetch.
func (c *Client) Fetch(
	ctx context.Context, storeDirectory string, songs []Song, progress func(done, total int64),
) (FetchStats, error) {
	unlock, err := disk.Lock(storeDirectory)
	if err != nil {
		return FetchStats{Pending: len(songs)}, err
	}
	defer unlock()
	var stats FetchStats
	pending, err := selectUncachedSongs(storeDirectory, songs, &stats)
	stats.Pending = len(pending)
	if err != nil {
		return stats, err
	}

	var failure error
	consecutiveFailures := 0
	for i, song := range pending {
		if progress != nil {
			progress(int64(i), int64(len(pending)))
		}
		result, err := c.findRecord(ctx, song)
		consecutiveFailures++
		if errors.Is(err, scrape.ErrUnavailable) && consecutiveFailures < maxConsecutiveFailures {
			failure = fmt.Errorf("%q by %q: %w", song.Title, song.Artist, err)
			continue
		}
		if err != nil {
			return stats, err
		}
		entry := Entry{song, result.getLyrics(), result.Instrumental, time.Now().UTC().Truncate(time.Second)}
		if err := disk.WriteJSON(song.getPath(storeDirectory), entryFormat, entry); err != nil {
			return stats, err
		}
		stats.countEntry(entry)
		stats.Pending, consecutiveFailures = stats.Pending-1, 0
	}
	return stats, failure
}

// selectUncachedSongs returns the distinct songs that must be requested. It counts the others in stats, and updates
// their stored genre.
func selectUncachedSongs(storeDirectory string, songs []Song, stats *FetchStats) ([]Song, error) {
	var pending []Song
	seen := map[string]bool{}
	for _, song := range songs {
		path := song.getPath(storeDirectory)
		if seen[path] {
			continue
		}
		seen[path] = true
		entry, err := disk.ReadJSON[Entry](path, entryFormat)
		if err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, disk.ErrCorrupt) {
			return nil, err
		}
		song.Genre = cmp.Or(song.Genre, entry.Genre)
		if err != nil || entry.Lyrics == "" && time.Since(entry.Fetched) > negativeCacheTTL {
			pending = append(pending, song)
			continue
		}
		stats.countEntry(entry)
		if entry.Genre != song.Genre {
			entry.Genre = song.Genre
			if err := disk.WriteJSON(path, entryFormat, entry); err != nil {
				return nil, err
			}
		}
	}
	return pending, nil
}

func (s *FetchStats) countEntry(e Entry) {
	switch {
	case e.Lyrics != "":
		s.Found++
	case e.Instrumental:
		s.Instrumental++
	default:
		s.Missing++
	}
}
