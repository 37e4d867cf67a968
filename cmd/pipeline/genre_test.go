package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/faultserver"
)

func TestFetchedLyricsTrainAModel(t *testing.T) {
	words := map[string]string{"Ride": "truck whiskey", "Porch": "whiskey porch", "Anvil": "steel blood"}
	server := faultserver.New(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		faultserver.WriteJSON(w, http.StatusOK, map[string]any{"plainLyrics": words[r.URL.Query().Get("track_name")]})
	}))
	t.Chdir(t.TempDir())
	t.Setenv("PLAYMINE_LRCLIB_URL", server.URL+"/api/")
	t.Setenv("PLAYMINE_RATE", "1000")
	for name, content := range map[string]string{
		"songs.csv": "artist,title,genre\nHank,Ride,country\nIron,Anvil,metal\n,Nameless,pop\n",
		"playlists.csv": "playlist_name,artist_name,track_name,duration_ms\na,Hank,Ride,\n" +
			"a,Hank,Porch,200400\na,Other,Song,\n",
	} {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	store := filepath.Join("data", "lrclib")
	for _, step := range []struct {
		args, expected   string
		status, requests int
	}{
		{"genre fetch", "needs --artist", 2, 0},
		{"genre fetch --lyrics songs.csv --max-requests 1", "left for the next run: 1", 0, 1},
		{"genre fetch --lyrics songs.csv", "2 with lyrics", 0, 2},
		{"genre fetch --input playlists.csv --artist hank", "2 with lyrics", 0, 3},
		{"genre fetch --input playlists.csv --artist hank --lyrics " + store, "2 with lyrics", 0, 3},
		{"genre fetch --input playlists.csv --artist hank --lyrics -", "3 with lyrics", 0, 3},
		{"genre train --model m --lyrics " + store, "2 songs in 2 genres", 0, 3},
		{"genre predict --model m --csv --lyrics " + store, "Hank,Porch,country", 0, 3},
	} {
		var output strings.Builder
		status := run(
			t.Context(),
			strings.Fields(step.args),
			strings.NewReader("artist,title\nIron,Anvil\n"),
			&output,
			&output,
		)
		requests := server.Requests("")
		if status != step.status || !strings.Contains(output.String(), step.expected) ||
			len(requests) != step.requests {
			t.Fatalf("%s: status %d after %q:\n%s", step.args, status, requests, &output)
		}
	}
	if len(server.Requests("duration=200")) != 1 {
		t.Errorf("no request gave the song's length: %q", server.Requests(""))
	}
}
