package history

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The prefixes of the scope entries that this package interprets.
const (
	ArtistPrefix = "artist " // Followed by the folded name.
	InputPrefix  = "input "  // Followed by an absolute path.
)

// Series identifies the runs that are comparable with each other.
type Series struct {
	// Scope lists, sorted, every setting that makes runs incomparable. Its hash names the series' directory.
	Scope []string
	// RelativeInputs lists, sorted, the input paths relative to the data directory, with slashes. They identify the
	// series after the data directory and the inputs have moved together.
	RelativeInputs []string
	// ArtistID separates artists with one name, and identifies the series of a renamed artist. It can be empty.
	ArtistID string
}

// Start explains why a run has no earlier run to be compared with.
type Start struct {
	// HasOtherSeries is set if the artist has a series with another scope. Removed and Added then hold the scope
	// entries that only the most similar such series has, and that only the new one has.
	HasOtherSeries bool
	Removed, Added []string
}

func (s Series) getDirectory(root string) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", s.Scope))
	return filepath.Join(root, fmt.Sprintf("%x", hash[:8]))
}

// resolveDirectory returns the directory of s below root. If the series is stored under an outdated scope, it renames
// that directory. start is nil unless the series is new.
func (s Series) resolveDirectory(root string) (directory string, start *Start, err error) {
	directory = s.getDirectory(root)
	latest := readLatestRun(directory)
	if latest != nil && latest.ArtistID != "" && s.ArtistID != "" && latest.ArtistID != s.ArtistID {
		namesake := Series{Scope: append(slices.Clone(s.Scope), "artist-id "+s.ArtistID)}
		directory = namesake.getDirectory(root)
	}
	if files, err := listRunFiles(directory); err != nil || len(files) > 0 {
		return directory, nil, err
	}
	entries, err := os.ReadDir(root)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", nil, err
	}
	start = &Start{}
	for _, entry := range entries {
		candidate := filepath.Join(root, entry.Name())
		run := readLatestRun(candidate)
		if run == nil || !s.isSameArtist(run) {
			continue
		}
		removed, added := subtractScope(run.Scope, s.Scope), subtractScope(s.Scope, run.Scope)
		if s.isRelocationOf(run, removed, added) {
			_ = os.Remove(directory) // A purge can leave it empty, and Windows renames onto no existing directory.
			return directory, nil, os.Rename(candidate, directory)
		}
		if !start.HasOtherSeries || len(removed)+len(added) < len(start.Removed)+len(start.Added) {
			start = &Start{HasOtherSeries: true, Removed: removed, Added: added}
		}
	}
	return directory, start, nil
}

// readLatestRun returns the newest readable run in directory, or nil.
func readLatestRun(directory string) *Run {
	files, _ := listRunFiles(directory) // An unreadable directory holds no usable run.
	for _, file := range slices.Backward(files) {
		if run, err := file.readRun(); err == nil {
			return run
		}
	}
	return nil
}

func (s Series) isSameArtist(run *Run) bool {
	if s.ArtistID != "" && run.ArtistID != "" {
		return s.ArtistID == run.ArtistID
	}
	return slices.ContainsFunc(s.Scope, func(entry string) bool {
		return strings.HasPrefix(entry, ArtistPrefix) && slices.Contains(run.Scope, entry)
	})
}

// subtractScope returns the entries of scope that other lacks, except the artist's name.
func subtractScope(scope, other []string) []string {
	return slices.DeleteFunc(slices.Clone(scope), func(entry string) bool {
		return strings.HasPrefix(entry, ArtistPrefix) || slices.Contains(other, entry)
	})
}

// isRelocationOf reports whether run belongs to s, although its scope has the entries removed in place of added.
func (s Series) isRelocationOf(run *Run, removed, added []string) bool {
	isOtherSetting := func(entry string) bool { return !strings.HasPrefix(entry, InputPrefix) }
	if len(removed) != len(added) || slices.ContainsFunc(slices.Concat(removed, added), isOtherSetting) {
		return false
	}
	if len(removed) == 0 || run.RelativeInputs != nil && slices.Equal(run.RelativeInputs, s.RelativeInputs) {
		return true
	}
	// Either the run stored no relative paths, or only some inputs moved with the data directory. Each outdated path
	// must then have ceased to exist, and end with the relative path of a current input.
	for _, entry := range removed {
		path := filepath.ToSlash(strings.TrimPrefix(entry, InputPrefix))
		isSuffix := func(input string) bool {
			return strings.HasSuffix(path, "/"+strings.ReplaceAll(input, "../", "")) &&
				(run.RelativeInputs == nil || slices.Contains(run.RelativeInputs, input))
		}
		if _, err := os.Stat(path); err == nil || !slices.ContainsFunc(s.RelativeInputs, isSuffix) {
			return false
		}
	}
	return true
}
