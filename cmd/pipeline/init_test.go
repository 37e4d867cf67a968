//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/servicetest"
)

func TestInitWritesWorkingCronLine(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(9, "rap")
	f.unsetVariables("SPOTIFY_")
	const directory = `Ada's 100% "$HOME" \%; exit 9`
	f.assertExit(0, []string{"init", directory, "--artist", "Ada", "--keyword", "rap"}, "playmine.timer")

	crontab, err := os.ReadFile(f.resolvePath(directory + "/crontab"))
	f.requireNoError(err)
	_, line, _ := strings.Cut(string(crontab), " * * * ")
	if strings.Count(line, "%") != strings.Count(line, `'\%`) {
		t.Errorf("cron would end the command at an unescaped %%: %s", line)
	}
	job := f.newProcess("/bin/sh", "-c", strings.ReplaceAll(line, `\%`, "%"))
	job.Dir = "/"
	if output, err := job.CombinedOutput(); err != nil || len(output) > 0 {
		t.Fatalf("%s: %v: %s", line, err, output)
	}
	if manifest, err := os.ReadFile(f.resolvePath(directory + "/out/ada/run.json")); err != nil ||
		!strings.Contains(string(manifest), `"source": "deezer"`) {
		t.Errorf("expected a report from Deezer, got %v: %s", err, manifest)
	}
}

func TestInitOverwritesNothing(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	const content = "artist = ['Bo']\n"
	f.writeFile("playmine.toml", content)
	f.requireNoError(os.Symlink("absent", f.resolvePath("crontab")))
	f.assertExit(0, splitArgs("init"), "playmine.toml already exists", "crontab already exists")
	actual, err := os.ReadFile(f.resolvePath("playmine.toml"))
	if err != nil || string(actual) != content || f.countFiles("absent") > 0 || f.countFiles("playmine.*") != 3 {
		t.Errorf("got %q, %v, expected only the two units to be written", actual, err)
	}
	f.assertExit(2, []string{"init", "two\nlines"}, "control character")
}

func TestInitWritesValidSystemdUnits(t *testing.T) {
	analyzer, err := exec.LookPath("systemd-analyze")
	if err != nil {
		t.Skip("systemd-analyze is not installed")
	}
	f := newScrapeFixture(t, servicetest.December)
	f.env = append(f.env, "XDG_RUNTIME_DIR="+t.TempDir(), "XDG_CONFIG_HOME="+filepath.Join(t.TempDir(), "a 5% b"))
	f.assertExit(0, []string{"init", "100% mine"})
	unit := f.resolvePath("100% mine/playmine.service")
	if output, err := f.newProcess(analyzer, "--user", "verify", unit).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
