package main

import (
	"bytes"
	"encoding/csv"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"encoding/json/v2"

	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
)

// scrapeFixture runs the real program in a temporary directory, against mock services.
type scrapeFixture struct {
	*servicetest.World
	t          *testing.T
	directory  string
	env        []string
	spotify    *servicetest.Spotify
	deezer     *servicetest.Deezer
	reccoBeats *faultserver.Server
}

// newScrapeFixture returns a fixture with Spotify credentials. Its cleanup asserts that no file holds a secret.
func newScrapeFixture(t *testing.T, mode servicetest.Mode) *scrapeFixture {
	t.Parallel()
	world, home := new(servicetest.World), t.TempDir()
	world.Artists = []scrape.Artist{
		{ID: "band000000000000000001", Name: "Ada Tribute", Popularity: 90},
		{ID: "band000000000000000002", Name: "Ada", Popularity: 40},
		{ID: "band000000000000000003", Name: "Bo"},
		{ID: "band000000000000000004", Name: "Kanye West"},
	}
	f := &scrapeFixture{
		World:     world,
		t:         t,
		directory: t.TempDir(),
		spotify: servicetest.NewSpotify(
			t,
			world,
			mode,
		),
		deezer:     servicetest.NewDeezer(t, world),
		reccoBeats: servicetest.NewReccoBeats(t, world),
	}
	f.env = []string{
		"HOME=" + home,
		"AppData=" + home,
		"GORACE=atexit_sleep_ms=0",
		"GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"PLAYMINE_SPOTIFY_API_URL=" + f.spotify.URL + "/v1/",
		"PLAYMINE_SPOTIFY_ACCOUNTS_URL=" + f.spotify.URL,
		"PLAYMINE_DEEZER_URL=" + f.deezer.URL,
		"PLAYMINE_RECCOBEATS_URL=" + f.reccoBeats.URL,
		"PLAYMINE_LRCLIB_URL=" + f.reccoBeats.URL,
		"PLAYMINE_RATE=100000",
		"PLAYMINE_RESAMPLES=0",
		"PLAYMINE_FORMATS=csv",
		"PLAYMINE_CSV_DIALECT=plain",
		"SPOTIFY_ID=" + servicetest.ClientID,
		"SPOTIFY_SECRET=" + servicetest.ClientSecret,
		"SPOTIFY_REFRESH_TOKEN=" + servicetest.RefreshToken,
	}
	t.Cleanup(func() {
		f.requireNoError(filepath.WalkDir(f.directory, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && entry.Name() != ".env" {
				content, _ := os.ReadFile(path)
				f.assertNoSecrets(path, string(content))
			}
			return err
		}))
	})
	return f
}

func (f *scrapeFixture) requireNoError(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *scrapeFixture) assertNoSecrets(where, text string) {
	f.t.Helper()
	if strings.Contains(text, servicetest.SecretPrefix) || strings.Contains(text, servicetest.Listener) {
		f.t.Errorf("%s holds a secret or a listener's name", where)
	}
}

// addPlaylists adds playlists that each hold four of twelve songs by Ada, and two by Bo.
func (f *scrapeFixture) addPlaylists(count int, keywords ...string) {
	for i := range count {
		f.Add(append(servicetest.Songs("Ada", i%9, 4), servicetest.Songs("Bo", i%5, 2)...), keywords...)
	}
}

func (f *scrapeFixture) unsetVariables(prefix string) {
	f.env = slices.DeleteFunc(f.env, func(variable string) bool { return strings.HasPrefix(variable, prefix) })
}

func (f *scrapeFixture) newCommand(args ...string) *exec.Cmd {
	return f.newProcess("pipeline", args...)
}

func (f *scrapeFixture) newProcess(program string, args ...string) *exec.Cmd {
	f.Edit(func() {}) // The race detector cannot see that the set-up precedes another process's requests.
	command := exec.CommandContext(f.t.Context(), program, args...)
	command.Dir, command.Env = f.directory, slices.Clone(f.env)
	return command
}

// assertExit runs pipeline, asserts its exit status and that it prints each of phrases, and returns its output.
func (f *scrapeFixture) assertExit(status int, args []string, phrases ...string) string {
	f.t.Helper()
	command := f.newCommand(args...)
	combined, err := command.CombinedOutput()
	output := string(combined)
	isAbsent := func(phrase string) bool { return !strings.Contains(output, phrase) }
	if command.ProcessState.ExitCode() != status || slices.ContainsFunc(phrases, isAbsent) {
		f.t.Fatalf(
			"pipeline %q: %v, expected status %d and %q:\n%s",
			args,
			err,
			status,
			phrases,
			output[max(0, len(output)-3000):],
		)
	}
	f.assertNoSecrets("the output", output)
	f.t.Logf("pipeline %q\n%.1500s", args, output)
	return output
}

// startStalled starts pipeline, and returns once it is blocked on a request that gets no response.
func (f *scrapeFixture) startStalled(server *faultserver.Server, match string, skip int, args []string) *exec.Cmd {
	f.t.Helper()
	requestReceived := make(chan struct{})
	server.Inject(match, skip, 1, func(w http.ResponseWriter, request *http.Request, service http.Handler) {
		close(requestReceived)
		faultserver.Stall(w, request, service)
	})
	command := f.newCommand(args...)
	f.requireNoError(command.Start())
	select {
	case <-requestReceived:
	case <-time.After(3 * time.Minute):
		f.t.Fatalf("request %d for %q never came", skip+1, match)
	}
	return command
}

func (f *scrapeFixture) writeFile(name, content string) {
	f.t.Helper()
	f.requireNoError(os.MkdirAll(filepath.Dir(f.resolvePath(name)), 0o755))
	f.requireNoError(os.WriteFile(f.resolvePath(name), []byte(content), 0o600))
}

func (f *scrapeFixture) resolvePath(name string) string { return filepath.Join(f.directory, name) }

func (f *scrapeFixture) countFiles(pattern string) int {
	matches, _ := filepath.Glob(f.resolvePath(pattern))
	return len(matches)
}

// readRows returns the rows of a CSV file, each keyed by column name.
func (f *scrapeFixture) readRows(path string) (rows []map[string]string) {
	f.t.Helper()
	content, err := os.ReadFile(path)
	f.requireNoError(err)
	records, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	f.requireNoError(err)
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

type scrapeManifest struct {
	Source    string         `json:"source"`
	Partial   bool           `json:"partial"`
	Playlists int            `json:"playlists"`
	Requests  map[string]int `json:"requests"`
	Skipped   map[string]int `json:"skipped"`
	Warnings  []string       `json:"warnings"`
}

func (f *scrapeFixture) readManifest(artist string) (run scrapeManifest) {
	f.t.Helper()
	content, err := os.ReadFile(f.resolvePath("out/" + artist + "/run.json"))
	f.requireNoError(err)
	f.requireNoError(json.Unmarshal(content, &run))
	return run
}

// takeRequestCount returns the number of requests to all services, and resets their logs and faults.
func (f *scrapeFixture) takeRequestCount() (count int) {
	for _, server := range []*faultserver.Server{f.spotify.Server, f.deezer.Server, f.reccoBeats} {
		count += len(server.Requests(""))
		server.Reset()
	}
	return count
}

// expireQuota ends a quota, both in the mock service and in the data directory.
func (f *scrapeFixture) expireQuota(service string) {
	f.Advance(servicetest.QuotaWait)
	f.Edit(func() { f.spotify.Quota = nil })
	f.writeFile(
		"data/quota/"+service+".json",
		`{"format":"playmine-quota","version":1,"resume_at":"2020-01-01T00:00:00Z"}`,
	)
}
