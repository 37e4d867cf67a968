package configs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/alecthomas/kong"
)

func parseSettings(t *testing.T, fileContent string, args ...string) *Settings {
	t.Helper()
	path := filepath.Join(t.TempDir(), "playmine.toml")
	if err := os.WriteFile(path, []byte(fileContent), 0o600); err != nil {
		t.Fatal(err)
	}
	var grammar struct{ Settings }
	if _, err := grammar.Parse(kong.Must(&grammar), append(args, "--config", path)); err != nil {
		t.Fatal(err)
	}
	return &grammar.Settings
}

func TestIsSetDistinguishesDefaultsFromEachOrigin(t *testing.T) {
	t.Setenv("PLAYMINE_STEPS", "50")
	settings := parseSettings(t, "dimensions = 9", "--k", "9")
	for flag, expected := range map[string][2]bool{
		"k": {true, true}, "steps": {true, false}, "dimensions": {true, false}, "seed": {false, false},
	} {
		if actual := [2]bool{settings.IsSet(flag), settings.IsSetOnCommandLine(flag)}; actual != expected {
			t.Errorf("%s: IsSet and IsSetOnCommandLine = %v, expected %v", flag, actual, expected)
		}
	}
}

func TestEncodingDoesNotApplyToSettingsFile(t *testing.T) {
	settings := parseSettings(t, `artist = "Beyoncé"`, "--encoding", "windows-1252")
	if !slices.Equal(settings.Artist, []string{"Beyoncé"}) {
		t.Errorf("artist = %q, expected Beyoncé", settings.Artist)
	}
}
