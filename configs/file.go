package configs

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/textfile"
)

const maxSettingsFileBytes = 1 << 20

// settingsFile is a parsed TOML file.
type settingsFile struct {
	path   string
	meta   toml.MetaData
	values map[string]setting // By flag name.
}

// readSettingsFile returns the values that the file at path gives to flags, and decodes its tables into tables.
func readSettingsFile(path string, flags []string, tables *Tables) (*settingsFile, error) {
	text, err := readSettingsText(path)
	if err != nil {
		return nil, err
	}
	file := &settingsFile{path: path, values: map[string]setting{}}
	var entries map[string]toml.Primitive
	file.meta, err = toml.Decode(text, &entries)
	if err != nil {
		const hint = `write each setting as key = "text", in straight quotes, and a Windows path in 'single quotes'`
		return nil, errkind.NewInputError("%s: %w (%s)", path, err, hint)
	}
	targets := tables.mapByKey()
	for _, key := range file.meta.Keys() {
		entry, unread := entries[key[0]]
		if !unread {
			continue
		}
		delete(entries, key[0])
		name := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(key[0]))
		switch {
		case targets[name] != nil:
			err = file.meta.PrimitiveDecode(entry, targets[name])
		case slices.Contains(flags, name):
			err = file.addValue(name, entry)
		default:
			return nil, newUnknownKeyError(file.locateEntry(entry), key[0], slices.AppendSeq(flags, maps.Keys(targets)))
		}
		if err != nil {
			return nil, errkind.NewInputError("%s: %s: %w", file.locateEntry(entry), key[0], err)
		}
	}
	return file, file.validateTables(tables)
}

// readSettingsText returns the content of the file at path. TOML is always UTF-8, so --encoding does not apply.
func readSettingsText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errkind.NewInputError("cannot read the settings file: %w", err)
	}
	defer func() { _ = file.Close() }()
	reader, err := textfile.NewReader(file, path, "")
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(reader, maxSettingsFileBytes+1))
	if len(text) > maxSettingsFileBytes {
		return "", errkind.NewInputError("%s is over 1 MB, so it is not a settings file: check --config", path)
	}
	if err != nil {
		return "", errkind.NewInputError("%v", err) // Not wrapped, since --encoding is no remedy here.
	}
	return string(text), nil
}

// addValue stores entry under the flag name, as the text that the flag would take.
func (f *settingsFile) addValue(name string, entry toml.Primitive) error {
	if _, isDuplicate := f.values[name]; isDuplicate {
		return errors.New("it is set twice: keep one")
	}
	var value any
	if err := f.meta.PrimitiveDecode(entry, &value); err != nil {
		return err
	}
	switch typed := value.(type) {
	case map[string]any, []map[string]any:
		return fmt.Errorf("it is not a table: write %s = ... above the first [table]", name)
	case []any:
		for i, item := range typed {
			typed[i] = fmt.Sprint(item)
		}
	default:
		value = fmt.Sprint(value)
	}
	f.values[name] = setting{value, f.locateEntry(entry)}
	return nil
}

func (f *settingsFile) validateTables(tables *Tables) error {
	if undecoded := f.meta.Undecoded(); len(undecoded) > 0 {
		key := undecoded[0]
		location := fmt.Sprintf("%s, under [[%s]] (other settings go above the first table)", f.path, key[0])
		return newUnknownKeyError(location, key[len(key)-1], []string{"songs", "apart", "artist", "name"})
	}
	for i, merge := range tables.Merges {
		if len(merge.Songs) == 0 {
			return errkind.NewInputError("%s: [[merge]] number %d names no songs: give songs = [...]", f.path, i+1)
		}
	}
	for i, album := range tables.Albums {
		if strings.TrimSpace(album.Name) == "" || len(album.Songs) == 0 {
			return errkind.NewInputError(`%s: [[album]] number %d needs name = "..." and songs = [...]`, f.path, i+1)
		}
	}
	for i, path := range tables.NamedPaths {
		if len(path.Songs) < 2 {
			return errkind.NewInputError(
				"%s: [[path]] number %d needs two songs or more: give songs = [...]",
				f.path,
				i+1,
			)
		}
	}
	return nil
}

func newUnknownKeyError(location, key string, known []string) error {
	if nearest := names.FindNearest(key, known, 1); len(nearest) > 0 {
		return errkind.NewInputError("%s: unknown setting %q: did you mean %q?", location, key, nearest[0])
	}
	return errkind.NewInputError(
		"%s: unknown setting %q: the keys are the flags of pipeline run --help, without their dashes", location, key)
}

// locateEntry returns the file name and the line of entry. The TOML library reports a line number only in an error,
// so entry is decoded into a failingDecoder.
func (f *settingsFile) locateEntry(entry toml.Primitive) string {
	parseError, ok := errors.AsType[toml.ParseError](f.meta.PrimitiveDecode(entry, &failingDecoder{}))
	if ok && parseError.Position.Line > 0 {
		return fmt.Sprintf("%s line %d", f.path, parseError.Position.Line)
	}
	return f.path
}

type failingDecoder struct{}

func (*failingDecoder) UnmarshalTOML(any) error { return errors.ErrUnsupported }
