package configs

import (
	_ "embed"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"

	"github.com/playmine/playmine/internal/errkind"
)

// The example files, which are also the templates of [Settings.BuildSetupFiles].
var (
	//go:embed playmine.toml
	exampleSettings string
	//go:embed crontab
	exampleCrontab string
	//go:embed playmine.service
	exampleService string
	//go:embed playmine.timer
	exampleTimer string
)

// Installation describes where a scheduled job runs.
type Installation struct {
	Directory  string // The absolute path of the working directory.
	Executable string // The absolute path of the program.
	ConfigHome string // The value of XDG_CONFIG_HOME, under which the login is saved, or "".
	Source     string // The source to configure if the settings give neither a source nor an input.
}

// SetupFile is a file for [Installation.Directory].
type SetupFile struct{ Name, Content string }

// BuildSetupFiles returns the example files with the paths of installation, and with every setting that is set in s.
func (s *Settings) BuildSetupFiles(installation Installation) ([]SetupFile, error) {
	for _, path := range []string{installation.Directory, installation.Executable, installation.ConfigHome} {
		if strings.ContainsFunc(path, unicode.IsControl) || path != strings.TrimRight(path, ` \`) {
			return nil, errkind.NewInputError("cron and systemd cannot use the path %q: "+
				"expected no control character, and no trailing space or backslash", path)
		}
	}
	settingsText, err := s.buildSettingsText(installation)
	return []SetupFile{
		{"playmine.toml", settingsText},
		{"crontab", buildCrontab(installation)},
		{"playmine.service", buildService(installation)},
		{"playmine.timer", exampleTimer},
	}, err
}

// collectSetupValues returns the values for playmine.toml by key. Every path in it is absolute.
func (s *Settings) collectSetupValues(installation Installation) (map[string]any, error) {
	values := s.Values()
	maps.DeleteFunc(values, func(key string, _ any) bool {
		return !s.IsSet(key) || slices.Contains([]string{"config", "quiet", "verbose", "csv"}, key)
	})
	for _, key := range []string{"input", "features", "lyrics", "model", "data", "out"} {
		var err error
		switch value := values[key].(type) {
		case string:
			values[key], err = filepath.Abs(value)
		case []string:
			paths := make([]string, len(value))
			for i := 0; i < len(value) && err == nil; i++ {
				paths[i], err = filepath.Abs(value[i])
			}
			values[key] = paths
		}
		if err != nil {
			return nil, err
		}
	}
	for _, key := range []string{"data", "out"} {
		if !s.IsSet(key) {
			values[key] = filepath.Join(installation.Directory, key)
		}
	}
	if s.Source == "" && len(s.Input) == 0 {
		values["source"] = installation.Source
	}
	return values, nil
}

// activeLinePattern matches the start of a TOML line that is neither blank nor a comment.
var activeLinePattern = regexp.MustCompile(`(?m)^[^#\s]`)

// buildSettingsText replaces the example line of each key that has a value, and comments out the example's tables.
func (s *Settings) buildSettingsText(installation Installation) (string, error) {
	values, err := s.collectSetupValues(installation)
	if err != nil {
		return "", err
	}
	tablesStart := strings.Index(exampleSettings, "\n[")
	if len(s.Artist) > 0 || s.All {
		tablesStart = 0 // The example's artist is commented out too.
	}
	text := exampleSettings[:tablesStart] + activeLinePattern.ReplaceAllString(exampleSettings[tablesStart:], "# $0")
	for _, key := range slices.Sorted(maps.Keys(values)) {
		line, err := toml.Marshal(map[string]any{key: values[key]})
		if err != nil {
			return "", fmt.Errorf("encode the setting %s: %w", key, err)
		}
		span := regexp.MustCompile(`(?m)^(# )?` + regexp.QuoteMeta(key) + ` = .*\n`).FindStringIndex(text)
		if span == nil {
			headerEnd := strings.Index(text, "\n\n") + len("\n\n")
			span = []int{headerEnd, headerEnd}
		}
		text = text[:span[0]] + string(line) + text[span[1]:]
	}
	return text, nil
}

// quoteForCron quotes a shell word for a crontab line, in which an unescaped % would end the command.
func quoteForCron(word string) string {
	return "'" + strings.NewReplacer("'", `'\''`, "%", `'\%'`).Replace(word) + "'"
}

func buildCrontab(installation Installation) string {
	changeDirectory := "cd " + quoteForCron(installation.Directory)
	if installation.ConfigHome != "" {
		changeDirectory = "export XDG_CONFIG_HOME=" + quoteForCron(installation.ConfigHome) + " && " + changeDirectory
	}
	return strings.NewReplacer(
		`cd "$HOME/playmine"`, changeDirectory, `"$HOME/go/bin/pipeline"`, quoteForCron(installation.Executable),
	).Replace(exampleCrontab)
}

// quoteForSystemd quotes a word of a unit file, in which % starts a specifier.
func quoteForSystemd(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
}

func buildService(installation Installation) string {
	directory := strings.ReplaceAll(installation.Directory, "%", "%%") // WorkingDirectory= takes no quotes.
	if installation.ConfigHome != "" {
		directory += "\nEnvironment=" + quoteForSystemd("XDG_CONFIG_HOME="+installation.ConfigHome)
	}
	executable := quoteForSystemd(installation.Executable)
	if strings.ContainsAny(installation.Executable, `"'\$`) {
		// systemd rejects or expands these characters in an executable's path, but can escape them in an argument.
		executable = `/bin/sh -c 'exec "$$0" "$$@"' ` + strings.ReplaceAll(executable, "$", "$$")
	}
	return strings.NewReplacer("%h/playmine", directory, "%h/go/bin/pipeline", executable).Replace(exampleService)
}
