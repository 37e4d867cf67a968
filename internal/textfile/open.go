package textfile

import (
	"errors"
	"io/fs"
	"os"

	"github.com/playmine/playmine/internal/errkind"
)

// Open is [os.Open] with the error of [NewReadError].
func Open(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, NewReadError(path, err)
	}
	return file, nil
}

// NewReadError returns the input error for a path whose system call failed with err.
func NewReadError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return errkind.NewInputError("cannot read %s: %w", path, err)
}

// NewCorruptFileError returns the input error for a file that cannot be read to its end, or err if that is already an
// input error. It does not wrap err, which may be a premature io.EOF.
func NewCorruptFileError(fileName string, err error) error {
	if errors.Is(err, errkind.ErrInput) {
		return err
	}
	return errkind.NewInputError("%s is corrupt or unreadable (%s): save or download it again", fileName, err.Error())
}
