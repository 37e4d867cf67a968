package workflow

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape/demo"
)

// failuresDirectory, below the data directory, holds one file for each artist whose last run published no report.
const failuresDirectory = "failures"

var failureFormat = disk.Format{Name: "playmine-failure", Version: 1}

// runFailure is the stored error of an artist's last run.
type runFailure struct {
	Artist   string    `json:"artist"` // Empty for all artists together.
	FailedAt time.Time `json:"failed_at"`
	Error    string    `json:"error"`
}

// recordRunResults saves the result of each artist's run for the status command. errorsByArtist is empty if runError
// ended the run before any artist's report. The function does not create the data directory.
func (j *Job) recordRunResults(errorsByArtist map[string]error, runError error) {
	if _, err := os.Stat(j.Settings.Data); err != nil || j.Settings.Source == demo.Service {
		return
	}
	if len(errorsByArtist) > 0 {
		runError = nil // This clears an earlier failure under a link, or under another spelling of the name.
	}
	requestedArtists := j.Settings.Artist
	if j.Settings.All {
		requestedArtists = []string{""}
	}
	for _, artist := range requestedArtists {
		j.saveRunResult(artist, runError)
	}
	for artist, err := range errorsByArtist {
		j.saveRunResult(artist, err)
	}
}

// saveRunResult writes the artist's failure file, or deletes it if runError is nil. Its own failure is only logged.
func (j *Job) saveRunResult(artist string, runError error) {
	name := fmt.Sprintf("%.8x.json", sha256.Sum256([]byte(names.Fold(artist))))
	path := filepath.Join(j.Settings.Data, failuresDirectory, name)
	var err error
	if runError == nil {
		err = os.Remove(path)
	} else {
		failure := runFailure{artist, time.Now().UTC().Truncate(time.Second), runError.Error()}
		err = disk.WriteJSON(path, failureFormat, failure)
	}
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		j.Logger.Debugf("The result of the run was not recorded: %v", err)
	}
}

// loadRunFailures returns the saved failures, without any that is unreadable.
func (j *Job) loadRunFailures() (failures []runFailure) {
	paths, _ := fs.Glob(os.DirFS(j.Settings.Data), failuresDirectory+"/*.json")
	for _, path := range paths {
		failure, err := disk.ReadJSON[runFailure](filepath.Join(j.Settings.Data, path), failureFormat)
		if err == nil {
			failures = append(failures, failure)
		}
	}
	return failures
}
