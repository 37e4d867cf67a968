package reports

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/playmine/playmine/internal/errkind"
)

// InputConflictError is returned, before any file is replaced, if an output would replace one of [Options.Inputs].
type InputConflictError struct {
	Path  string // The output.
	Input string // The input file, or the input directory that contains Path.
}

func (e *InputConflictError) Error() string {
	return fmt.Sprintf("the report %s would replace the input %s: move the input, or use another output directory",
		e.Path, e.Input)
}

// Unwrap classifies the error as an input error.
func (e *InputConflictError) Unwrap() error { return errkind.ErrInput }

// checkNotInput returns an [InputConflictError] if the file at path is one of inputs. A file below an input directory
// also conflicts, unless it is a web page or isGenerated says that an earlier run wrote it.
func checkNotInput(path string, isGenerated bool, inputs []string) error {
	file, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // A missing file cannot be an input.
	}
	canBeInputData := !isGenerated && filepath.Ext(path) != ".html"
	for _, input := range inputs {
		info, err := os.Stat(input)
		if err == nil && (os.SameFile(file, info) || canBeInputData && isBelowDirectory(path, info)) {
			return &InputConflictError{Path: path, Input: input}
		}
	}
	return nil
}

// isBelowDirectory reports whether directory is an ancestor of path, after resolving symbolic links.
func isBelowDirectory(path string, directory os.FileInfo) bool {
	path, _ = filepath.Abs(path) // On an error the path is empty, and has no ancestor.
	path, _ = filepath.EvalSymlinks(path)
	for path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if ancestor, err := os.Stat(path); err == nil && os.SameFile(ancestor, directory) {
			return true
		}
	}
	return false
}
