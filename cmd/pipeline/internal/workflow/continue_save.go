package workflow

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
)

// validateSavePath rejects a request.SavePath that cannot hold the result, or that is the user's own playlist.
func validateSavePath(request ContinueRequest, seedCount int) error {
	path := request.SavePath
	switch {
	case path == "":
		return nil
	case !slices.Contains([]string{".m3u", ".m3u8"}, strings.ToLower(filepath.Ext(path))):
		return errkind.NewInputError("--save: %s must end in .m3u or .m3u8; for a table, use --csv", path)
	case seedCount > 1:
		return errkind.NewInputError("--save writes one playlist, and %s holds %d: choose one with --start-playlist, "+
			"or use --csv", request.StartPath, seedCount)
	case isSameFile(path, request.StartPath):
		return errkind.NewInputError("--save: %s is the start, which would be lost: give another name", path)
	}
	existing, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return errkind.NewInputError("--save: %v: give another name", err)
	}
	if len(existing) > 0 && !bytes.Contains(existing, []byte(scrape.ContinuationSuffix)) {
		return errkind.NewInputError("--save: %s exists, and is not an earlier continuation: give another name", path)
	}
	return nil
}

func isSameFile(a, b string) bool {
	first, firstError := os.Stat(a)
	second, secondError := os.Stat(b)
	return firstError == nil && secondError == nil && os.SameFile(first, second)
}

// savePlaylist writes playlist to path. An earlier continuation that was edited is kept under another name.
func (j *Job) savePlaylist(path string, playlist reports.Playlist) error {
	backupPath, err := reports.SavePlaylist(path, playlist)
	if backupPath != "" {
		j.logBackup(path, backupPath)
	}
	if err != nil {
		return err
	}
	j.Logger.Infof("Saved %d songs in %s", len(playlist.Songs), path)
	return nil
}
