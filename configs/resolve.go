package configs

import (
	"cmp"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/playmine/playmine/internal/errkind"
)

// Parse reads the arguments with a parser whose grammar embeds s. Each setting
// comes from its flag, else its variable, else the TOML file, else its default.
func (s *Settings) Parse(parser *kong.Kong, args []string) (*kong.Context, error) {
	s.origins = map[string]string{}
	command, err := parser.Parse(args)
	if err != nil {
		return nil, errkind.NewInputError("%w", err)
	}
	s.flags = command.Model.Flags
	s.explicitFlags = map[string]bool{}
	for _, element := range command.Path {
		if element.Flag != nil {
			s.explicitFlags[element.Flag.Name] = true
		}
	}
	return command, s.validate()
}

// IsSet reports whether the command line, a variable or the TOML file gave the setting with this flag name.
func (s *Settings) IsSet(flag string) bool { return s.explicitFlags[flag] || s.origins[flag] != "" }

// IsSetOnCommandLine reports whether the command line itself gave the setting with this flag name.
func (s *Settings) IsSetOnCommandLine(flag string) bool {
	return s.explicitFlags[flag] && s.origins[flag] == ""
}

// Values returns each setting under its key in the TOML file. The services'
// URLs are omitted, because a URL can contain a password.
func (s *Settings) Values() map[string]any {
	values := s.mapByKey()
	for _, flag := range s.flags {
		if !flag.Hidden && flag.Name != "help" {
			values[flag.Name] = flag.Target.Interface()
		}
	}
	values["min-playlists"] = s.EffectiveMinPlaylists()
	return values
}

// BeforeResolve is called by kong between reading the flags and applying them.
func (s *Settings) BeforeResolve(command *kong.Context) error {
	file := &settingsFile{}
	if path := getConfigPath(command); path != "" {
		var err error
		file, err = readSettingsFile(path, listFlagNames(command.Model), &s.Tables)
		if err != nil {
			return err
		}
	}
	command.AddResolver(kong.ResolverFunc(func(_ *kong.Context, _ *kong.Path, flag *kong.Flag) (any, error) {
		resolved, ok := file.values[flag.Name]
		if text := os.Getenv(formatVariableName(flag.Name)); text != "" && flag.Name != "help" {
			resolved, ok = setting{text, formatVariableName(flag.Name)}, true
		}
		if !ok {
			return nil, nil
		}
		s.origins[flag.Name] = resolved.origin
		return resolved.value, resolved.validate(flag)
	}))
	return nil
}

// setting is a value from a variable or the file: a string, or a []any of strings.
type setting struct {
	value  any
	origin string
}

// validate decodes the value into a copy of flag's target, so that an error can name the value's origin.
func (s setting) validate(flag *kong.Flag) error {
	if _, isList := s.value.([]any); isList && !flag.IsSlice() {
		return fmt.Errorf("%s: give one value, not a list", s.origin)
	}
	decodeContext := &kong.DecodeContext{Value: flag.Value, Scan: kong.Scan().PushTyped(s.value, kong.FlagValueToken)}
	if err := flag.Mapper.Decode(decodeContext, reflect.New(flag.Target.Type()).Elem()); err != nil {
		return fmt.Errorf("%s: %w", s.origin, err)
	}
	return nil
}

func formatVariableName(flag string) string {
	return "PLAYMINE_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// getConfigPath returns the value of --config or of its variable. It is needed before kong resolves any flag.
func getConfigPath(command *kong.Context) string {
	const name = "config"
	flags := command.Flags()
	flag := flags[slices.IndexFunc(flags, func(f *kong.Flag) bool { return f.Name == name })]
	return cmp.Or(fmt.Sprint(command.FlagValue(flag)), os.Getenv(formatVariableName(name)))
}

// listFlagNames lists the flags of every command that the file can set.
func listFlagNames(model *kong.Application) []string {
	var all []string
	_ = kong.Visit(model, func(node kong.Visitable, next kong.Next) error {
		flag, isFlag := node.(*kong.Flag)
		if isFlag && flag.Name != "help" && flag.Name != "config" && !slices.Contains(all, flag.Name) {
			all = append(all, flag.Name)
		}
		return next(nil)
	})
	return all
}
