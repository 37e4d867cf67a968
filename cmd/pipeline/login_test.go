package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/playmine/playmine/internal/servicetest"
)

// performLogin simulates the user and the browser, and returns the path of the token file.
func (f *scrapeFixture) performLogin(paste bool) string {
	command := f.newCommand("login", "--port", "0", "--verbose")
	stdin, err := command.StdinPipe()
	f.requireNoError(err)
	stdout, err := command.StdoutPipe()
	f.requireNoError(err)
	command.Stderr = command.Stdout
	f.requireNoError(command.Start())
	browser := http.Client{}
	if paste {
		browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	var output strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(stdout, &output)); lines.Scan(); {
		if line := strings.TrimSpace(lines.Text()); strings.HasPrefix(line, f.spotify.URL) {
			response, err := browser.Get(line)
			f.requireNoError(err)
			f.requireNoError(response.Body.Close())
			if paste {
				fmt.Fprintf(stdin, "not a URL\n%s\n", response.Header.Get("Location"))
			}
		}
	}
	pattern := regexp.MustCompile(`(?s)forbid analyzing.*The token is in (.*\.json)\.`)
	saved := pattern.FindStringSubmatch(output.String())
	if err := command.Wait(); err != nil || saved == nil {
		f.t.Fatalf("%v:\n%s", err, &output)
	}
	f.assertNoSecrets("the output", output.String())
	return saved[1]
}

func TestLogin(t *testing.T) {
	for route, paste := range map[string]bool{"redirect": false, "paste": true} {
		t.Run(route, func(t *testing.T) {
			f := newScrapeFixture(t, servicetest.December)
			f.spotify.Rotates = true
			f.addPlaylists(5, "rap")
			f.unsetVariables("SPOTIFY_REFRESH_TOKEN")
			f.assertExit(2, splitArgs("--artist Ada"), "run pipeline login")
			file := f.performLogin(paste)
			f.unsetVariables("SPOTIFY_")
			f.assertExit(0, splitArgs("--artist Ada"))

			token, err := os.ReadFile(file)
			f.requireNoError(err)
			loginDate := time.Now().AddDate(0, -6, 10).Format(time.DateOnly)
			backdated := regexp.MustCompile(`"\d{4}-\d\d-\d\dT`).ReplaceAll(token, []byte(`"`+loginDate+"T"))
			f.requireNoError(os.WriteFile(file, backdated, 0o600))
			f.assertExit(0, splitArgs("status"), "valid until")
			f.assertExit(0, splitArgs("--artist Ada --quiet --refresh 0"), "the Spotify login lasts only until")

			f.requireNoError(os.WriteFile(file, token[:len(token)-9], 0o600))
			f.assertExit(2, splitArgs("--artist Ada"), "corrupt: run pipeline login")
			f.assertExit(0, splitArgs("login --forget"), "removed")
			f.assertExit(2, splitArgs("--artist Ada"), "no Spotify credentials")
			f.assertExit(2, splitArgs("login --port 0"), "SPOTIFY_ID is not set")
		})
	}
}
