package lrclib

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/faultserver"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

var records = []servicetest.LyricsRecord{
	{Artist: "Zoë", Title: "Rain & Snow", DurationSeconds: 200, Plain: "plain", Synced: "[00:01.00] synced"},
	{Artist: "Zoë", Title: "Timed", DurationSeconds: 100, Synced: "[00:01.00] timed"},
	{Artist: "Zoë", Title: "Hum", DurationSeconds: 100, IsInstrumental: true},
	{Artist: "Zoë", Title: "Blank", DurationSeconds: 100},
	{Artist: "Other", Title: "Long", DurationSeconds: 400, Plain: "wrong artist"},
	{Artist: "Zoë", Title: "Long (Remix)", DurationSeconds: 400, Plain: "wrong version"},
	{Artist: "Zoë", Title: "Long", DurationSeconds: 100, Plain: "radio"},
	{Artist: "Zoë", Title: "Long", DurationSeconds: 390, Plain: "album"},
	{Artist: "Other", Title: "Absent", DurationSeconds: 100, Plain: "wrong artist"},
	{Artist: "Zoë", Title: "Sung", IsInstrumental: true},
	{Artist: "Zoë", Title: "Sung", Plain: "words"},
	{Artist: "Zoë", Title: "Played", IsInstrumental: true},
	{Artist: "Zoë", Title: "Played", IsInstrumental: true},
	{Artist: "Zoë", Title: "Played", Plain: "wrong words"},
}

type fixture struct {
	server         *faultserver.Server
	t              *testing.T
	storeDirectory string
}

func newFixture(t *testing.T) fixture {
	return fixture{servicetest.NewLRCLIB(t, &servicetest.World{Lyrics: records}), t, t.TempDir()}
}

func (f fixture) fetchSongs(songs ...Song) (FetchStats, error) {
	client, err := New(f.server.URL, scrape.Network{Rate: 5000})
	if err != nil {
		f.t.Fatal(err)
	}
	return client.Fetch(f.t.Context(), f.storeDirectory, songs, nil)
}

func (f fixture) assertFetch(expected FetchStats, requestCount int, songs ...Song) {
	f.t.Helper()
	f.server.Reset()
	got, err := f.fetchSongs(songs...)
	requests := f.server.Requests("")
	if err != nil || got != expected || len(requests) != requestCount {
		f.t.Fatalf("got %+v, %v after %q; expected %+v after %d requests", got, err, requests, expected, requestCount)
	}
}

func createSongs(titles ...string) (songs []Song) {
	for _, title := range titles {
		songs = append(songs, Song{Artist: "Zoe", Title: title})
	}
	return songs
}

func TestFetchSelectsMatchingRecordAndCachesIt(t *testing.T) {
	f := newFixture(t)
	songs := append(createSongs("Rain & Snow", "RAIN & SNOW", "Timed", "Hum", "Blank", "Absent"),
		Song{Artist: "Zoe", Title: "Long - 2011 Remaster", Seconds: 400})
	f.assertFetch(FetchStats{Found: 3, Instrumental: 1, Missing: 2}, 10, songs...)
	songs[0].Genre = "pop"
	f.assertFetch(FetchStats{Found: 3, Instrumental: 1, Missing: 2}, 0, songs...)
	f.assertFetch(FetchStats{Found: 1}, 0, createSongs("Rain & Snow")...)

	entries, err := Load(f.storeDirectory)
	var got []string
	for _, e := range entries {
		got = append(got, e.Title+"|"+e.Genre+"|"+e.Lyrics)
	}
	expected := []string{
		"Absent||", "Blank||", "Hum||", "Long - 2011 Remaster||album", "Rain & Snow|pop|plain",
		"Timed||[00:01.00] timed",
	}
	if diff := cmp.Diff(expected, got); err != nil || diff != "" || !IsStore(f.storeDirectory) {
		t.Errorf("%v (-expected +got):\n%s", err, diff)
	}
}

func TestSearchOmitsGuestArtists(t *testing.T) {
	for _, artist := range []string{"Zoe feat. Max", "Zoe, Max", "Zoe;Max"} {
		f := newFixture(t)
		f.assertFetch(FetchStats{Found: 1}, 2, Song{Artist: artist, Title: "Timed"})
		if len(f.server.Requests("search?artist_name=Zoe&")) != 1 {
			t.Errorf("%q was searched for as %q", artist, f.server.Requests("search"))
		}
	}
}

func TestInstrumentalFlagNeedsMajority(t *testing.T) {
	f := newFixture(t)
	f.assertFetch(FetchStats{Found: 1}, 2, createSongs("Sung")...)
	f.assertFetch(FetchStats{Instrumental: 1}, 2, createSongs("Played")...)
}

func TestExpiredAndCorruptEntriesAreFetchedAgain(t *testing.T) {
	f, songs := newFixture(t), createSongs("Timed", "Hum", "Rain & Snow")
	expired := time.Now().Add(-negativeCacheTTL - time.Hour)
	err := errors.Join(
		disk.WriteJSON(songs[0].getPath(f.storeDirectory), entryFormat, Entry{Song: songs[0], Fetched: expired}),
		disk.WriteJSON(songs[1].getPath(f.storeDirectory), entryFormat,
			Entry{Song: songs[1], Instrumental: true, Fetched: expired}),
		os.WriteFile(songs[2].getPath(f.storeDirectory), []byte(`{"format":`), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Load(f.storeDirectory); !errors.Is(err, errkind.ErrInput) {
		t.Errorf("loading a corrupt store: %v", err)
	}
	f.assertFetch(FetchStats{Found: 2, Instrumental: 1}, 4, songs...)
}

func TestFailuresAreNeverStoredAsMisses(t *testing.T) {
	songs := createSongs("Hum", "Timed", "Rain & Snow", "Long", "Absent")
	for name, c := range map[string]struct {
		substring    string
		fault        faultserver.Fault
		expected     error
		pendingCount int
	}{
		"one song fails": {"Timed", faultserver.Respond(503, 0, "overloaded"), scrape.ErrUnavailable, 1},
		"service down":   {"", faultserver.Respond(520, 0, "<html>"), scrape.ErrUnavailable, 5},
		"quota":          {"Rain", faultserver.Respond(429, 3600, "slow down"), errkind.ErrTemporary, 3},
		"wrong URL":      {"", faultserver.Respond(404, 0, "no such page"), scrape.ErrPermanent, 5},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.server.Inject(c.substring, 0, 1000, c.fault)
			stats, err := f.fetchSongs(songs...)
			if !errors.Is(err, c.expected) || stats.Pending != c.pendingCount ||
				c.pendingCount == 1 && !strings.Contains(err.Error(), `"Timed" by "Zoe"`) ||
				len(f.server.Requests("")) > maxConsecutiveFailures*httpclient.MaxAttempts {
				t.Fatalf("got %+v, %v after %d requests", stats, err, len(f.server.Requests("")))
			}
			f.server.Reset()
			stats, err = f.fetchSongs(songs...)
			if err != nil || stats != (FetchStats{Found: 3, Instrumental: 1, Missing: 1}) ||
				len(f.server.Requests("/get")) != c.pendingCount {
				t.Errorf("resuming: %+v, %v after %q", stats, err, f.server.Requests(""))
			}
		})
	}
}
