package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/playmine/playmine/internal/errkind"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pipeline": main})
}

// TestScripts runs the command lines in testdata/script as a user would. In a
// script, "exits N ARGS" runs pipeline and checks its exit status.
func TestScripts(t *testing.T) {
	example, err := filepath.Abs("../../configs/playmine.toml")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("EXAMPLE_SETTINGS", example)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": assertExitStatus},
	})
}

func assertExitStatus(script *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := script.Exec("pipeline", args[1:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		script.Fatalf("%s, expected %s", got, args[0])
	}
}

func TestExitStatusIsTemporaryOnlyIfEveryErrorIs(t *testing.T) {
	locked, quota := errkind.NewTemporaryError("locked"), errkind.NewTemporaryError("quota")
	invalid, diskFull := errkind.NewInputError("unknown artist"), errors.New("disk full")
	for _, test := range []struct {
		err      error
		expected int
	}{
		{locked, 75},
		{errors.Join(fmt.Errorf("artist: %w", locked), quota), 75},
		{fmt.Errorf("%w: %w", quota, errors.New("status 429")), 75},
		{errors.Join(locked, invalid), 2},
		{errors.Join(diskFull, quota), 1},
		{fmt.Errorf("purge: %w", errors.Join(errors.Join(locked, diskFull), quota)), 1},
	} {
		if actual := getExitStatus(test.err); actual != test.expected {
			t.Errorf("getExitStatus(%q) = %d, expected %d", test.err, actual, test.expected)
		}
	}
}
