package workflow

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/scrape/reccobeats"
	"github.com/playmine/playmine/scrape/store"
)

// The directory of the query cache, and the name of its format.
const cacheDirectory, cacheFormat = "cache", "playmine cache"

// Purge deletes stored data: that of --source if it is set, and otherwise that of all sources. It deletes only files
// in playmine's own formats, and skips symbolic links with a warning.
func (j *Job) Purge(ctx context.Context, options configs.Purge) error {
	if err := j.Settings.CheckPurge(&options); err != nil {
		return err
	}
	var cutoff time.Time
	if options.OlderThan > 0 {
		cutoff = time.Now().Add(-time.Duration(options.OlderThan) * 24 * time.Hour)
	}
	if len(options.What) == 0 {
		options.What = []string{"store"}
	}
	_, dataDirectory := dataset.ResolveDirectories(j.Settings, j.Settings.Source)
	var errs []error
	for _, target := range options.What {
		var err error
		switch target {
		case "store":
			err = errors.Join(j.purgeStores(ctx, dataDirectory, cutoff), j.purgeRunFailures(dataDirectory, cutoff))
		case "history":
			err = j.purgeDirectory(
				dataDirectory,
				filepath.Join("history", j.Settings.Source),
				"playmine history",
				cutoff,
			)
		case "cache":
			err = j.purgeDirectory(dataDirectory, cacheDirectory, cacheFormat, cutoff)
		case "lyrics":
			err = j.purgeDirectory(dataDirectory, "lrclib", "playmine lyrics", cutoff)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// purgeDirectory calls [store.RemoveFiles], and logs the result.
func (j *Job) purgeDirectory(dataDirectory, directory, formatPrefix string, cutoff time.Time) error {
	removedCount, err := store.RemoveFiles(dataDirectory, directory, formatPrefix, cutoff)
	j.Logger.Infof("Files removed from %s: %d.", filepath.Join(dataDirectory, directory), removedCount)
	return j.warnIfSymlink(err)
}

// purgeRunFailures deletes the failures that were recorded before cutoff. A failure names no source, so a full purge
// of one source deletes none.
func (j *Job) purgeRunFailures(dataDirectory string, cutoff time.Time) error {
	if j.Settings.Source != "" && cutoff.IsZero() {
		return nil
	}
	_, err := store.RemoveFiles(dataDirectory, failuresDirectory, failureFormat.Name, cutoff)
	return j.warnIfSymlink(err)
}

// warnIfSymlink logs err and returns nil if it wraps [store.ErrSymlink]. It returns any other err unchanged.
func (j *Job) warnIfSymlink(err error) error {
	if errors.Is(err, store.ErrSymlink) {
		j.Logger.Warnf("%v, which purge does not follow: give the real data directory as --data", err)
		return nil
	}
	return err
}

func (j *Job) purgeStores(ctx context.Context, dataDirectory string, cutoff time.Time) error {
	sources := []string{j.Settings.Source}
	if j.Settings.Source == "" {
		sources = append([]string{reccobeats.Service}, dataset.PlaylistServices...)
	}
	var errs []error
	for _, source := range sources {
		if _, err := os.Lstat(filepath.Join(dataDirectory, source)); !errors.Is(err, os.ErrNotExist) {
			errs = append(errs, j.warnIfSymlink(j.purgeStore(ctx, dataDirectory, source, cutoff)))
		}
	}
	if len(errs) == 0 {
		j.Logger.Infof("%s holds no such store.", dataDirectory)
	}
	return errors.Join(errs...)
}

func (j *Job) purgeStore(ctx context.Context, dataDirectory, source string, cutoff time.Time) error {
	if err := store.CheckNoSymlink(dataDirectory, source); err != nil {
		return err
	}
	sourceStore := dataset.NewStore(dataDirectory, source, j.Logger)
	unlock, err := sourceStore.Lock()
	if err != nil {
		return err
	}
	defer unlock()
	ids, err := sourceStore.PlaylistIDs()
	if err != nil {
		return err
	}
	purged, err := sourceStore.Purge(ctx, cutoff)
	j.Logger.Infof("Removed from %s: playlists %d, searches %d, tracks' features %d, other files %d.",
		sourceStore.Folder, purged.Playlists, purged.Searches, purged.Tracks, purged.Others)
	if 2*purged.Playlists > len(ids) {
		j.Logger.Warnf("purge removed %d of the %d playlists in %s", purged.Playlists, len(ids), sourceStore.Folder)
	}
	if err == nil && purged.Playlists > 0 { // The query cache may hold copies of the deleted playlists.
		_, err = store.RemoveFiles(dataDirectory, cacheDirectory, cacheFormat, time.Time{})
	}
	return err
}
