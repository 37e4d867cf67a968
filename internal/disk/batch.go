package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// The hidden directories of a [Batch]. A batch is uncommitted while undoDirectory exists.
const (
	workDirectory     = ".partial"
	stagingDirectory  = workDirectory + "/new"
	undoDirectory     = workDirectory + "/undo"
	replacedDirectory = undoDirectory + "/replaced" // The previous version of each replaced or removed file.
	addedDirectory    = undoDirectory + "/added"    // An empty marker for each file that did not exist.
)

// maxConcurrentSyncs bounds the open files of a [Batch]. A journaling file system commits concurrent syncs together.
const maxConcurrentSyncs = 64

// Batch is a transaction that replaces several files of one directory, or none. The caller holds the directory's lock.
type Batch struct {
	root  *os.Root
	syncs errgroup.Group
}

// NewBatch creates directory, and rolls back a batch that a killed process left in it.
func NewBatch(directory string) (*Batch, error) {
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(directory)
	if err != nil {
		return nil, err
	}
	batch := &Batch{root: root}
	batch.syncs.SetLimit(maxConcurrentSyncs)
	err = batch.rollBack()
	for _, name := range []string{stagingDirectory, replacedDirectory, addedDirectory} {
		if err == nil {
			err = root.MkdirAll(name, 0o755)
		}
	}
	if err != nil {
		_ = batch.Close()
		return nil, fmt.Errorf("write in %s: %w", directory, err)
	}
	return batch, nil
}

// Write stages the output of write under the base name name, and syncs it in the background. The file gets the
// permissions of the file that it will replace, or [DefaultMode]. Write is safe for concurrent use.
func (b *Batch) Write(name string, write func(io.Writer) error) error {
	if name != filepath.Base(name) || !filepath.IsLocal(name) {
		return fmt.Errorf("invalid file name %q: expected a base name", name)
	}
	target := b.getPath(name)
	file, err := createReplacement(b.getPath(path.Join(stagingDirectory, name)), target, DefaultMode)
	if err != nil {
		return wrapPathError("write", target, err)
	}
	err = write(file)
	b.syncs.Go(func() error { return wrapPathError("write", target, syncAndClose(file)) })
	return wrapPathError("write", target, err)
}

// Commit waits for the syncs, removes the files in removed, and renames the staged files in the order of written.
func (b *Batch) Commit(written, removed []string) error {
	if err := b.syncs.Wait(); err != nil {
		return err
	}
	for _, name := range removed {
		if err := b.root.Rename(name, path.Join(replacedDirectory, name)); err != nil {
			return wrapPathError("remove", b.getPath(name), err)
		}
	}
	for _, name := range written {
		if err := b.replaceFile(name); err != nil {
			return wrapPathError("replace", b.getPath(name), err)
		}
	}
	return b.root.Rename(undoDirectory, workDirectory+"/done")
}

// Close rolls the batch back unless it was committed, and removes its hidden directories.
func (b *Batch) Close() error {
	_ = b.syncs.Wait() // Commit reports the error. Windows cannot remove an open file.
	return errors.Join(b.rollBack(), b.root.Close())
}

func (b *Batch) getPath(name string) string { return filepath.Join(b.root.Name(), name) }

func (b *Batch) replaceFile(name string) error {
	if err := b.recordUndo(name); err != nil {
		return err
	}
	return b.root.Rename(path.Join(stagingDirectory, name), name)
}

// recordUndo saves what rollBack needs to restore name.
func (b *Batch) recordUndo(name string) error {
	previous, err := b.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return b.root.WriteFile(path.Join(addedDirectory, name), nil, 0o644)
	case err != nil:
		return err
	case previous.IsDir():
		return errors.New("found a directory, expected a file: move the directory")
	}
	// With a hard link, name exists throughout the commit. File systems without hard links need a rename.
	if err := b.root.Link(name, path.Join(replacedDirectory, name)); err == nil {
		return nil
	}
	return b.root.Rename(name, path.Join(replacedDirectory, name))
}

func (b *Batch) rollBack() error {
	added, _ := fs.ReadDir(b.root.FS(), addedDirectory) // A missing directory means that nothing is uncommitted.
	for _, file := range added {
		if err := b.root.Remove(file.Name()); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	replaced, _ := fs.ReadDir(b.root.FS(), replacedDirectory)
	for _, file := range replaced {
		if b.isUnreplaced(file.Name()) {
			continue
		}
		if err := b.root.Rename(path.Join(replacedDirectory, file.Name()), file.Name()); err != nil {
			return err
		}
	}
	return b.root.RemoveAll(workDirectory)
}

// isUnreplaced reports whether name is still its previous version, as when Windows refuses to replace an open file.
func (b *Batch) isUnreplaced(name string) bool {
	previous, previousErr := b.root.Lstat(path.Join(replacedDirectory, name))
	current, currentErr := b.root.Lstat(name)
	return previousErr == nil && currentErr == nil && os.SameFile(previous, current)
}
