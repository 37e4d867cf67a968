package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestNoControlCharacterOfATitleIsPrinted(t *testing.T) {
	const controls = "\x1b\a\u009b\u202e\u2066"
	t.Chdir(t.TempDir())
	table := "playlist_name,track_name,artist_name,album_name\n"
	for entry := range 60 {
		table += fmt.Sprintf("Mix%[1]s%[2]d,Song%[1]s%[3]d,Ann,Album%[1]s\n", controls, entry/4, entry*entry/3%7)
	}
	if err := os.WriteFile("playlists.csv", []byte(table), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"--artist", "Ann"}, {"--all", "--min-playlists", "1"}, {"similar", "Song" + controls + "0", "--artist", "Ann"},
		{"similar", "Song", "--artist", "Ann"}, {"inspect"},
	} {
		var output bytes.Buffer
		run(t.Context(), append(args, "--input", "playlists.csv"), nil, &output, &output)
		if text := output.String(); strings.ContainsAny(text, controls) || !strings.Contains(text, "Ann") &&
			!strings.Contains(text, "Song ") {
			t.Errorf("%q printed %q", args, text)
		}
	}
}
