// Package filewalk traverses a directory tree and, unlike [path/filepath.WalkDir], follows symbolic links.
package filewalk

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/playmine/playmine/internal/textfile"
)

// Entry is a regular file, a directory or a broken symbolic link below the root.
type Entry struct {
	Path    string
	Info    os.FileInfo // Of a link's target. It is nil if Err is set.
	Err     error       // The input error of [os.Stat].
	Parents []string    // The names of the directories between the root and the entry.
}

// Walk calls visit for each entry below the directory root, depth first and in lexical order. If visit returns
// [filepath.SkipDir], Walk does not descend into the entry; any other error ends the walk. Walk omits special files,
// and links to an ancestor directory.
func Walk(root string, visit func(Entry) error) error {
	info, err := os.Stat(root)
	if err != nil {
		return textfile.NewReadError(root, err)
	}
	return walkDirectory(root, nil, []os.FileInfo{info}, visit)
}

func walkDirectory(directory string, parents []string, ancestors []os.FileInfo, visit func(Entry) error) error {
	children, err := os.ReadDir(directory)
	if err != nil {
		return textfile.NewReadError(directory, err)
	}
	for _, child := range children {
		entry := Entry{Path: filepath.Join(directory, child.Name()), Parents: parents}
		entry.Info, err = os.Stat(entry.Path)
		isSameFile := func(ancestor os.FileInfo) bool { return os.SameFile(ancestor, entry.Info) }
		switch {
		case err != nil:
			entry.Err = textfile.NewReadError(entry.Path, err)
		case entry.Info.Mode().IsRegular():
		case !entry.IsDirectory() || slices.ContainsFunc(ancestors, isSameFile):
			continue
		}
		err = visit(entry)
		if err == nil && entry.IsDirectory() {
			childParents := append(slices.Clip(parents), child.Name())
			err = walkDirectory(entry.Path, childParents, append(slices.Clip(ancestors), entry.Info), visit)
		}
		if err != nil && err != filepath.SkipDir { //nolint:errorlint // SkipDir is never wrapped.
			return err
		}
	}
	return nil
}

// IsDirectory reports whether e is a directory or a link to one.
func (e Entry) IsDirectory() bool { return e.Err == nil && e.Info.IsDir() }
