package lyrics

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/filewalk"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/textfile"
)

// A songFile is a text or LRC file, with the names of the directories between the root and the file.
type songFile struct {
	path        string
	directories []string
}

// readDirectory reads GENRE/Artist - Title.txt and GENRE/Artist/Title.lrc below root.
func readDirectory(root string, o Options) ([]Song, error) {
	files, err := listFiles(root)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errkind.NewInputError(
			"%s holds no .txt or .lrc file: put each song in a file such as rock/Artist - Title.txt, or name a table",
			root,
		)
	}
	songs, errs := make([]Song, len(files)), make([]error, len(files))
	parallel.For(len(files), func(i int) { songs[i], errs[i] = files[i].read(o) })
	return songs, cmp.Or(errs...)
}

// listFiles lists the song files below root. If a song exists as both a text and an LRC file, it lists only the LRC
// file, whose tags can name the song.
func listFiles(root string) (files []songFile, err error) {
	isListed := map[string]bool{} // By path without the extension.
	err = filewalk.Walk(root, func(entry filewalk.Entry) error {
		name, base := filepath.Base(entry.Path), strings.TrimSuffix(entry.Path, filepath.Ext(entry.Path))
		switch {
		case strings.HasPrefix(name, ".") || name == "__MACOSX":
			return filepath.SkipDir
		case entry.IsDirectory() || isListed[base] || getExtension(name) != ".txt" && getExtension(name) != ".lrc":
			return nil
		}
		files, isListed[base] = append(files, songFile{entry.Path, entry.Parents}), true
		return entry.Err
	})
	return files, err
}

func (f songFile) read(o Options) (Song, error) {
	file, err := textfile.Open(f.path)
	if err != nil {
		return Song{}, err
	}
	defer func() { _ = file.Close() }()
	var preset Song
	if len(f.directories) > 0 {
		preset.Genre = f.directories[0]
	}
	if len(f.directories) > 1 {
		preset.Artist = f.directories[1]
	}
	return readText(file, f.path, preset, o)
}
