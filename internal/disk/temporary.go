package disk

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	temporaryPrefix = ".playmine-"
	temporarySuffix = ".tmp"

	// staleAge is the time since the last write after which a temporary file is taken to have no writer.
	staleAge = 10 * time.Minute
)

// legacyTemporaryName matches the temporary files beside version 1 data: a file name and a random uint32.
var legacyTemporaryName = regexp.MustCompile(`.\.(json|cache)\d{6,10}$`)

// cleanedDirectories is the set of directories that removeStaleTemporaryFiles has listed in this process.
var cleanedDirectories sync.Map

func newTemporaryName() string { return temporaryPrefix + rand.Text() + temporarySuffix }

func hasTemporaryAffixes(name string) bool {
	return strings.HasPrefix(name, temporaryPrefix) && strings.HasSuffix(name, temporarySuffix)
}

// IsTemporaryName reports whether name, a base name, is that of a temporary file of [Write].
func IsTemporaryName(name string) bool {
	return hasTemporaryAffixes(name) || legacyTemporaryName.MatchString(name)
}

func isTemporaryPath(path string) bool {
	return hasTemporaryAffixes(filepath.Base(path)) || strings.Contains(path, workDirectory)
}

// RemoveTemporaryFiles removes every temporary file that a killed process left directly in directory. The caller must
// hold a lock that excludes other writers. Errors are ignored, because the next call tries again.
func RemoveTemporaryFiles(directory string) {
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if entry.Type().IsRegular() && IsTemporaryName(entry.Name()) {
			_ = os.Remove(filepath.Join(directory, entry.Name()))
		}
	}
}

// removeStaleTemporaryFiles removes the temporary files in directory that are older than staleAge, and needs no lock.
// It lists each directory once per process, so that writing n files into one directory takes O(n) time.
func removeStaleTemporaryFiles(directory string) {
	_, isCleaned := cleanedDirectories.LoadOrStore(directory, true)
	if isCleaned {
		return
	}
	entries, _ := os.ReadDir(directory)
	for _, entry := range entries {
		if !hasTemporaryAffixes(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > staleAge {
			_ = os.Remove(filepath.Join(directory, entry.Name()))
		}
	}
}
