package disk

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"

	"github.com/playmine/playmine/internal/errkind"
)

// ErrCorrupt is wrapped by the error for a stored file that cannot be decoded or has another format.
var ErrCorrupt = errors.New("corrupt")

// Format is the header of a stored file: its kind and the version of its schema.
type Format struct {
	Name    string `json:"format"`
	Version int    `json:"version"`
}

// Check returns an error unless found has the name of f and a version from 1 to f.Version.
func (f Format) Check(path string, found Format) error {
	switch {
	case found.Name != f.Name || found.Version < 1:
		return fmt.Errorf("%s is %w, or is not a %s file: found format %q, version %d",
			path, ErrCorrupt, f.Name, found.Name, found.Version)
	case found.Version > f.Version:
		return errkind.NewInputError("%s has format version %d, and this playmine reads up to %d: upgrade playmine",
			path, found.Version, f.Version)
	}
	return nil
}

// WriteJSON writes one JSON object with [WriteFile]: the fields of format, then those of the struct value.
func WriteJSON[T any](path string, format Format, value T) error {
	data, err := EncodeJSON(format, value)
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	return WriteFile(path, data)
}

// EncodeJSON returns the content that [WriteJSON] writes.
func EncodeJSON[T any](format Format, value T) ([]byte, error) {
	data, err := json.Marshal(struct {
		Format Format `json:",embed"`
		Value  T      `json:",embed"`
	}{format, value}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

// ReadJSON reads a file written by [WriteJSON]. The error wraps [os.ErrNotExist] for a missing file, and [ErrCorrupt]
// for one that cannot be decoded.
func ReadJSON[T any](path string, format Format) (T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		var zero T
		return zero, err
	}
	return DecodeJSON[T](path, data, format)
}

// DecodeJSON is [ReadJSON] for the content of a file. It uses path in errors only.
func DecodeJSON[T any](path string, data []byte, format Format) (T, error) {
	var value T
	// The version is checked first, because a newer schema may not decode into T.
	var found Format
	if err := json.Unmarshal(data, &found); err != nil {
		return value, fmt.Errorf("%s is %w: %w", path, ErrCorrupt, err)
	}
	if err := format.Check(path, found); err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("%s is %w: %w", path, ErrCorrupt, err)
	}
	return value, nil
}
