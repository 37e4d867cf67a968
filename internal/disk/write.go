// Package disk provides atomic file replacement, directory locks and format versions for stored files.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Permissions of a new file, before the umask. A file that is replaced keeps its own permissions.
const (
	PrivateMode fs.FileMode = 0o600
	DefaultMode fs.FileMode = 0o666
)

// WriteFile calls [Write] with data and [PrivateMode].
func WriteFile(path string, data []byte) error { return Write(path, PrivateMode, FromBytes(data)) }

// WriteFrom calls [Write] with the content of reader and [PrivateMode].
func WriteFrom(path string, reader io.Reader) error {
	return Write(path, PrivateMode, fromReader(reader))
}

// FromBytes returns a function that writes data.
func FromBytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func fromReader(reader io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, reader)
		return err
	}
}

// Write atomically replaces the file at path with the output of write, which is not buffered. It creates the parent
// directory, and syncs the content before the rename. mode applies only if the file does not exist yet.
func Write(path string, mode fs.FileMode, write func(io.Writer) error) error {
	directory := filepath.Dir(path)
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return err
	}
	removeStaleTemporaryFiles(directory)

	temporaryPath := filepath.Join(directory, newTemporaryName())
	file, err := createReplacement(temporaryPath, path, mode)
	if err != nil {
		return wrapPathError("write", path, err)
	}
	err = errors.Join(write(file), syncAndClose(file))
	if err == nil {
		err = os.Rename(temporaryPath, path)
	}
	if err != nil {
		_ = os.Remove(temporaryPath) // A later write removes it if this fails.
	}
	return wrapPathError("write", path, err)
}

// createReplacement creates the file at path with the permissions of originalPath, or with mode if that is no file.
func createReplacement(path, originalPath string, mode fs.FileMode) (*os.File, error) {
	original, err := os.Stat(originalPath)
	hasOriginal := err == nil && original.Mode().IsRegular()
	if hasOriginal {
		mode = original.Mode().Perm()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && hasOriginal {
		_ = file.Chmod(mode) // Restores the bits that the umask cleared. Some file systems have no permissions.
	}
	return file, err
}

func syncAndClose(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }

// wrapPathError returns "operation path: cause", without the temporary path that err names. It returns nil for nil.
func wrapPathError(operation, path string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok && isTemporaryPath(pathError.Path) {
		err = pathError.Err
	}
	return fmt.Errorf("%s %s: %w", operation, path, err)
}
