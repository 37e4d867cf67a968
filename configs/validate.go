package configs

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
)

// Upper bounds of the settings, far above practical values.
const (
	maxClusters   = 1000
	maxResamples  = 1000
	maxDimensions = 500
	maxSteps      = 10_000
	maxPathLength = 200
)

// validate returns an error for each invalid setting, and converts each enumerated value to lower case.
func (s *Settings) validate() error {
	errs := []error{
		s.validateRange("min-songs", s.MinSongs, 1, math.MaxInt),
		s.validateRange("min-playlists", s.MinPlaylists, 0, math.MaxInt),
		s.validateRange("resamples", s.Resamples, 0, maxResamples),
		s.validateRange("dimensions", s.Dimensions, 1, maxDimensions),
		s.validateRange("since", s.Since, 0, maxAgeDays),
		s.validateRange("steps", s.Steps, 1, maxSteps),
		s.validateRange("length", s.Length, 2, maxPathLength),
		s.normalizeChoice("method", &s.Method, CooccurrenceMethod, ArticleMethod),
		s.normalizeChoice("csv-dialect", &s.CSVDialect, "excel", "excel-semicolon", "plain"),
		s.validateDirectory("out", s.Out),
		s.validateDirectory("data", s.Data),
		s.validateNonEmpty("artist", s.Artist...),
		s.validateNonEmpty("input", s.Input...),
		s.validateNonEmpty("features", s.Features...),
		s.validateNonEmpty("formats", strings.Join(s.Formats, "")),
		s.validateScrape(),
	}
	if s.Source != "" {
		errs = append(errs, s.normalizeChoice("source", &s.Source, "spotify", "deezer", "demo"))
	}
	for i := range s.Formats {
		errs = append(errs, s.normalizeChoice("formats", &s.Formats[i], "csv", "xlsx", "html", "m3u", "parquet"))
	}
	for _, column := range s.Column {
		if !strings.Contains(column, "=") {
			errs = append(errs, s.newSettingError("column", "%q is not FIELD=HEADER, such as track_name=Title", column))
		}
	}
	if _, err := textfile.NewDecoder(s.Encoding); err != nil {
		errs = append(errs, s.newSettingError("encoding", "%v", err))
	}
	if s.All && len(s.Artist) > 0 {
		errs = append(errs, s.newSettingError("all", "it takes every artist, so leave out --artist"))
	}
	return errors.Join(errs...)
}

// newSettingError returns an error that names the flag, variable or line that gave the setting.
func (s *Settings) newSettingError(flag, format string, args ...any) error {
	return errkind.NewInputError("%s: %s", cmp.Or(s.origins[flag], "--"+flag), fmt.Sprintf(format, args...))
}

func (s *Settings) validateRange(flag string, value, minimum, maximum int) error {
	switch {
	case value < minimum:
		return s.newSettingError(flag, "%d is too small: give %d or more", value, minimum)
	case value > maximum:
		return s.newSettingError(flag, "%d is too large: give %d or less", value, maximum)
	}
	return nil
}

func (s *Settings) normalizeChoice(flag string, value *string, choices ...string) error {
	*value = strings.ToLower(strings.TrimSpace(*value))
	if !slices.Contains(choices, *value) {
		return s.newSettingError(flag, "%q is not one of %s", *value, strings.Join(choices, ", "))
	}
	return nil
}

func (s *Settings) validateDirectory(flag, path string) error {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return s.newSettingError(flag, "%s is a file: name a directory", path)
	}
	return s.validateNonEmpty(flag, path)
}

func (s *Settings) validateNonEmpty(flag string, values ...string) error {
	if slices.ContainsFunc(values, func(value string) bool { return strings.TrimSpace(value) == "" }) {
		return s.newSettingError(flag, "it is empty: give it a value, or leave it out")
	}
	return nil
}
