package dataset

import (
	"fmt"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/playmine/playmine/cmd/pipeline/internal/querycache"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/files"
)

// minCachedBytes is the input size below which parsing is about as fast as reading the cache.
const minCachedBytes = 4 << 20

// CachedQuery describes a value that is derived from the input and kept in the query cache.
type CachedQuery[T any] struct {
	// Key must contain each parameter of Compute that formatSettingsKey omits.
	Key     string
	Compute func() (T, error)
	Encode  func(*querycache.Encoder, T)
	Decode  func(*querycache.Decoder) T
}

// Load returns the cached value if the input, the settings and the program are unchanged. Otherwise it calls
// q.Compute, and caches the result if the input is large.
func (q CachedQuery[T]) Load(settings *configs.Settings, logger Logger) (T, error) {
	entry, isCacheable := findCacheEntry(settings, q.Key)
	if !isCacheable {
		return q.Compute()
	}
	_, finish := logger.StartProgress("Reading the cache")
	value, found := q.decodeEntry(entry)
	finish()
	if found {
		return value, nil
	}
	value, err := q.Compute()
	if err != nil {
		return value, err
	}
	_, finish = logger.StartProgress("Writing the cache")
	defer finish()
	var encoder querycache.Encoder
	q.Encode(&encoder, value)
	if err := entry.Save(encoder.Sections); err != nil {
		logger.Infof("The query cache was not written: %v", err)
	}
	return value, nil
}

func (q CachedQuery[T]) decodeEntry(entry querycache.Entry) (value T, found bool) {
	// Decoding creates no garbage. A collection would also scan slices that are not yet filled, and so cause two
	// page faults for each of their pages.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	sections := entry.Load()
	if sections == nil {
		return value, false
	}
	return q.Decode(&querycache.Decoder{Sections: sections}), true
}

// findCacheEntry returns the entry for key. Invalid settings or input are not cacheable, so the query reports them.
func findCacheEntry(settings *configs.Settings, key string) (entry querycache.Entry, isCacheable bool) {
	source, err := ChooseSource(settings, Request{Artists: settings.Artist})
	if err != nil || source == demo.Service {
		return entry, false
	}
	paths := slices.Concat(settings.Input, settings.Features)
	if source != FilesSource {
		paths = append(paths, filepath.Join(settings.Data, source))
	}
	inputs, err := files.List(paths)
	var totalBytes int64
	for _, file := range inputs {
		totalBytes += file.Size
	}
	if err != nil || totalBytes < minCachedBytes {
		return entry, false
	}
	fingerprint := querycache.ComputeFingerprint(inputs)
	key = fmt.Sprintln(key, source, formatSettingsKey(settings))
	return querycache.NewEntry(filepath.Join(settings.Data, "cache"), key, fingerprint), fingerprint != ""
}

// formatSettingsKey formats the settings that affect what is read. It takes whole groups, so that a new setting is
// part of the key by default, and omits only those that apply after reading.
func formatSettingsKey(settings *configs.Settings) string {
	corpus, tables := settings.Corpus, settings.Tables
	corpus.Artist, corpus.MinSongs, corpus.MinPlaylists, tables.NamedPaths = nil, 0, 0, nil
	return fmt.Sprintf("%#v", []any{corpus, settings.Scrape, tables, settings.Encoding})
}
