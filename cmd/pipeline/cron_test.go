//go:build unix

package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/servicetest"
)

// The shipped commands run as cron and systemd start them: in /, with only HOME set.
func TestScheduledRunsNeedNoEnvironment(t *testing.T) {
	for file, pattern := range map[string]string{
		"crontab":          `(?m)^(?:[\d*]+ ){5}(.*)`,
		"playmine.service": `(?m)^(?:WorkingDirectory|ExecStart|ExecStopPost)=(.*)`,
	} {
		t.Run(file, func(t *testing.T) {
			f := newScrapeFixture(t, servicetest.December)
			f.addPlaylists(9, "rap")
			f.installPipeline()
			shipped, err := os.ReadFile("../../configs/" + file)
			f.requireNoError(err)
			script := "set -e\n"
			for _, line := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(shipped), -1) {
				if strings.HasPrefix(line[0], "WorkingDirectory") {
					script += "cd "
				}
				script += strings.ReplaceAll(line[1], "%h", `"$HOME"`) + "\n"
			}
			shell := f.newShell(script)
			shell.Dir, shell.Env = "/", []string{"HOME=" + f.directory, "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
			if output, err := shell.CombinedOutput(); err != nil || len(output) > 0 {
				t.Fatalf("%v: %s", err, output)
			}
			if f.countFiles("playmine/out/ada/songs.csv") != 1 ||
				f.countFiles("playmine/data/spotify/playlists/*") != 9 {
				t.Error("expected the reports, and the store without its old playlist")
			}
			f.writeFile("playmine/.env", "")
			shell = f.newShell(strings.TrimPrefix(script, "set -e\n"))
			shell.Env = []string{"HOME=" + f.directory, "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
			if output, _ := shell.CombinedOutput(); file == "crontab" && shell.ProcessState.ExitCode() != 2 {
				t.Errorf("%v without credentials, expected the run's status 2: %s", shell.ProcessState, output)
			}
		})
	}
}

func (f *scrapeFixture) newShell(script string) *exec.Cmd {
	return f.newProcess("/bin/sh", "-c", script)
}

// installPipeline follows docs/cron.md, with the fixture's directory as the home, and stores one old playlist.
func (f *scrapeFixture) installPipeline() {
	program, err := exec.LookPath("pipeline")
	f.requireNoError(err)
	f.requireNoError(os.MkdirAll(f.resolvePath("go/bin"), 0o755))
	f.requireNoError(os.Symlink(program, f.resolvePath("go/bin/pipeline")))
	settings, secrets := "artist = ['Ada']\n", ""
	for _, variable := range f.env {
		name, value, _ := strings.Cut(variable, "=")
		if flag, isSetting := strings.CutPrefix(name, "PLAYMINE_"); isSetting {
			settings += strings.ReplaceAll(strings.ToLower(flag), "_", "-") + " = '" + value + "'\n"
		} else if strings.HasPrefix(name, "SPOTIFY_") {
			secrets += variable + "\n"
		}
	}
	f.writeFile("playmine/playmine.toml", settings)
	f.writeFile("playmine/.env", secrets)
	f.writeFile(
		"playmine/data/spotify/playlists/old.json",
		`{"format":"playmine-playlist","version":1,"id":"old","fetched_at":"2020-01-01T00:00:00Z","tracks":[]}`,
	)
}

// A file size limit simulates a full disk.
func TestScrapeOnAFullDiskCorruptsNothing(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.addPlaylists(3, "rap")
	f.assertExit(0, splitArgs("--artist Ada"))
	f.Edit(func() { f.Playlists[1].Entries, f.Playlists[1].Edits = servicetest.Songs("Ada", 0, 90), 1 })
	full := f.newShell("ulimit -f 8; exec pipeline --artist Ada --refresh 0")
	full.Env = append(full.Env, "PATH="+os.Getenv("PATH"))
	if output, _ := full.CombinedOutput(); full.ProcessState.ExitCode() != 1 ||
		!strings.Contains(string(output), f.Playlists[1].SpotifyID()+".json") {
		t.Errorf("%v: %s", full.ProcessState, output)
	}
	for _, step := range []struct {
		command string
		songs   int
	}{{"analyze", 6}, {"run", 90}} {
		output := f.assertExit(0, splitArgs(step.command+" --artist Ada --quiet"))
		songs := len(f.readRows(f.resolvePath("out/ada/songs.csv")))
		if output != "" || songs != step.songs ||
			f.countFiles("data/spotify/playlists/*") != 3 {
			t.Errorf("%s: %d songs; output %q", step.command, songs, output)
		}
	}
}

func TestScrapeOnAFullDiskKeepsTheLogin(t *testing.T) {
	f := newScrapeFixture(t, servicetest.December)
	f.spotify.Rotates = true
	f.addPlaylists(3, "rap")
	f.assertExit(0, splitArgs("--artist Ada"))
	full := f.newShell("ulimit -f 0; exec pipeline doctor --source spotify")
	full.Env = append(full.Env, "PATH="+os.Getenv("PATH"))
	if output, _ := full.CombinedOutput(); !strings.Contains(string(output), "spotify-token.json") {
		t.Errorf("%v: %s", full.ProcessState, output)
	}
	f.assertExit(0, splitArgs("--artist Ada --refresh 0"))
}
