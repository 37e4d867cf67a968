// Package modelfile stores genre models. A file is one line of JSON with the format version and a CRC-32 checksum,
// followed by the result of [genre.Model.MarshalBinary].
package modelfile

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/playmine/playmine/analysis/genre"
	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/errkind"
)

// ErrUnusable marks a file from which no model can be loaded. The remedy is to train the model again.
var ErrUnusable = errors.New("train the model again")

// ErrNotModel marks an existing file that [Save] must not replace.
var ErrNotModel = errors.New("exists and is not a genre model")

var format = disk.Format{Name: "playmine genre model", Version: 1}

type fileHeader struct {
	Format   disk.Format `json:",embed"`
	Checksum uint32      `json:"crc32"` // Of the bytes after the header line.
}

// Save writes model to path atomically.
func Save(path string, model *genre.Model) error {
	body, err := model.MarshalBinary()
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	header, err := json.Marshal(fileHeader{format, crc32.ChecksumIEEE(body)})
	if err != nil {
		return err
	}
	return disk.WriteFile(path, slices.Concat(header, []byte{'\n'}, body))
}

// CheckReplaceable returns [ErrNotModel] unless path is missing, an empty file or a model file.
func CheckReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return newReadError(path, err)
	}
	defer func() { _ = file.Close() }()
	header, _, err := readHeader(file)
	if err != nil {
		return newReadError(path, err)
	}
	if header.Format.Name != format.Name {
		return errkind.NewInputError("%s %w", path, ErrNotModel)
	}
	return nil
}

// Load reads a file that [Save] wrote.
func Load(path string) (*genre.Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, newReadError(path, err)
	}
	defer func() { _ = file.Close() }()
	header, rest, err := readHeader(file)
	if err != nil {
		return nil, newReadError(path, err)
	}
	if err := format.Check(path, header.Format); errors.Is(err, disk.ErrCorrupt) {
		return nil, errkind.NewInputError("%w: %w", err, ErrUnusable)
	} else if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(rest)
	if err != nil {
		return nil, newReadError(path, err)
	}
	checksum := crc32.ChecksumIEEE(body)
	if checksum != header.Checksum {
		return nil, errkind.NewInputError("%s is %w: its CRC-32 is %d, expected %d: copy it again, or %w",
			path, disk.ErrCorrupt, checksum, header.Checksum, ErrUnusable)
	}
	var model genre.Model
	if err := model.UnmarshalBinary(body); err != nil {
		return nil, errkind.NewInputError("cannot use %s: %w: %w", path, err, ErrUnusable)
	}
	return &model, nil
}

// readHeader returns the header, which is zero if the first line is not one, and a reader of the remaining bytes.
func readHeader(r io.Reader) (fileHeader, io.Reader, error) {
	const maxHeaderBytes = 1024
	head, err := io.ReadAll(io.LimitReader(r, maxHeaderBytes))
	line, rest, _ := bytes.Cut(head, []byte{'\n'})
	var header fileHeader
	_ = json.Unmarshal(line, &header)
	return header, io.MultiReader(bytes.NewReader(rest), r), err
}

func newReadError(path string, err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return errkind.NewInputError("cannot read %s: %w", path, err)
}
