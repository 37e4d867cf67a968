package lrclib

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/parallel"
)

// songsDirectory holds one file per song. Its presence identifies a store directory.
const songsDirectory = "lrclib-songs"

var entryFormat = disk.Format{Name: "playmine lyrics", Version: 1}

// Song identifies the lyrics to request.
type Song struct {
	Artist  string `json:"artist"`
	Title   string `json:"title"`
	Genre   string `json:"genre,omitempty"` // The user's label, stored for training.
	Seconds int    `json:"-"`               // 0 if unknown.
}

// Entry is the stored result for a song. It is a miss if it has no lyrics and is not instrumental.
type Entry struct {
	Song
	Lyrics       string    `json:"lyrics,omitempty"` // Plain text if available, and otherwise LRC.
	Instrumental bool      `json:"instrumental,omitzero"`
	Fetched      time.Time `json:"fetched"`
}

func (s Song) getPath(storeDirectory string) string {
	hash := sha256.Sum256([]byte(names.Fold(s.Artist) + "\n" + names.Fold(s.Title)))
	return filepath.Join(storeDirectory, songsDirectory, fmt.Sprintf("%x.json", hash[:12]))
}

// IsStore reports whether [Client.Fetch] has written to directory.
func IsStore(directory string) bool {
	info, err := os.Stat(filepath.Join(directory, songsDirectory))
	return err == nil && info.IsDir()
}

// Load returns the store's entries, sorted by artist and title.
func Load(storeDirectory string) ([]Entry, error) {
	files, err := os.ReadDir(filepath.Join(storeDirectory, songsDirectory))
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(file os.DirEntry) bool {
		return filepath.Ext(file.Name()) != ".json" || strings.HasPrefix(file.Name(), ".")
	})
	entries, errs := make([]Entry, len(files)), make([]error, len(files))
	parallel.For(len(files), func(i int) {
		path := filepath.Join(storeDirectory, songsDirectory, files[i].Name())
		entries[i], errs[i] = disk.ReadJSON[Entry](path, entryFormat)
		if errors.Is(errs[i], disk.ErrCorrupt) {
			errs[i] = errkind.NewInputError("%w: run genre fetch again, or remove the file", errs[i])
		}
	})
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Artist, b.Artist), cmp.Compare(a.Title, b.Title))
	})
	return entries, cmp.Or(errs...)
}
