package main

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/playmine/playmine/analysis/genre/demolyrics"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
)

var (
	shellBlockPattern = regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	commandPattern    = regexp.MustCompile(`(?m)^(?:pipeline|go run \./cmd/pipeline)\b(.*)$`)
	spotifyPattern    = regexp.MustCompile(`spotify|--mine|doctor`)
)

// TestManualCommandsSucceed runs each pipeline command in the shell blocks of the README and the manual. Each block
// has a directory of its own with the example inputs, and mock services.
func TestManualCommandsSucceed(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the manual's commands need a POSIX shell")
	}
	inputDirectory := writeExampleInputs(t)
	pages, _ := filepath.Glob("../../docs/*.md") // The pattern is valid.
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for i, block := range shellBlockPattern.FindAllStringSubmatch(string(text), -1) {
			if commandPattern.MatchString(block[1]) {
				name := fmt.Sprint(filepath.Base(page), "#", i+1)
				t.Run(name, func(t *testing.T) { runShellBlock(t, inputDirectory, block[1]) })
			}
		}
	}
}

func runShellBlock(t *testing.T, inputDirectory, block string) {
	fixture := newScrapeFixture(t, servicetest.December)
	fixture.requireNoError(os.CopyFS(fixture.directory, os.DirFS(inputDirectory)))
	for i := range 12 {
		fixture.Add(servicetest.Songs(demo.Artist, i%9, 4), "rap", "late night")
	}
	fixture.unsetVariables("PLAYMINE_FORMATS")
	if !spotifyPattern.MatchString(block) {
		fixture.unsetVariables("SPOTIFY_")
	}
	fixture.env = append(fixture.env, "PATH="+os.Getenv("PATH"))
	for _, match := range commandPattern.FindAllStringSubmatch(block, -1) {
		line := "pipeline" + match[1]
		if strings.HasPrefix(line, "pipeline login") {
			line = strings.Replace(line, "login", "login --help", 1) // A login waits for a browser.
		}
		if output, err := fixture.newProcess("sh", "-c", line).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, output)
		}
	}
}

// writeExampleInputs writes the files that the manual names, from the demo's data, and returns their directory.
func writeExampleInputs(t *testing.T) string {
	directory := t.TempDir()
	writeFile := func(name string, content []byte) {
		path := filepath.Join(directory, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	playlists := demo.Playlists(demo.Seed)
	for i := range playlists[:20] {
		playlists[i].Tracks = append(playlists[i].Tracks,
			scrape.Track{Title: fmt.Sprint("Song ", i%3), Artists: []string{"Drake"}},
			scrape.Track{Title: fmt.Sprint("Song ", 3+i%4), Artists: []string{"Drake"}})
	}
	table := formatPlaylistTable(playlists)
	var archive bytes.Buffer
	archiveWriter := zip.NewWriter(&archive)
	member, err := archiveWriter.Create("playlists.csv")
	if err != nil {
		t.Fatal(err)
	}
	_, err = member.Write(table)
	if err := errors.Join(err, archiveWriter.Close()); err != nil {
		t.Fatal(err)
	}
	lyricsRows := [][]string{{"artist", "title", "genre", "lyrics"}}
	for i, song := range demolyrics.Generate(1) {
		if i%8 == 0 {
			lyricsRows = append(lyricsRows, []string{song.Artist, song.Title, song.Genre, song.Lyrics})
		}
	}
	writeFile("playlists.csv", table)
	writeFile("playlists/playlists.csv", table)
	writeFile("playlists.zip", archive.Bytes())
	writeFile("mine.csv", formatPlaylistTable(playlists[:1]))
	writeFile("features.csv", []byte("track_name,artist_name,energy,tempo\nRunaway,Kanye West,0.57,87\n"))
	writeFile("lyrics.csv", formatCSV(lyricsRows))
	writeFile("song.txt", []byte(lyricsRows[1][3]))
	writeFile("playmine.toml", []byte("artist = \"Kanye West\"\nsource = \"deezer\"\n"))
	args := []string{
		"genre", "train", "--classifier", "nb",
		"--lyrics", filepath.Join(directory, "lyrics.csv"), "--model", filepath.Join(directory, "genres.model"),
	}
	var output bytes.Buffer
	if status := run(t.Context(), args, nil, &output, &output); status != exitSuccess {
		t.Fatalf("genre train: %s", &output)
	}
	return directory
}

func formatPlaylistTable(playlists []scrape.Listing) []byte {
	rows := [][]string{{"playlist_id", "playlist_name", "track_name", "artist_name", "album_name"}}
	for _, playlist := range playlists {
		for _, track := range playlist.Tracks {
			rows = append(rows, []string{playlist.ID, playlist.Name, track.Title, track.Artist(), track.Album})
		}
	}
	return formatCSV(rows)
}

func formatCSV(rows [][]string) []byte {
	var content bytes.Buffer
	_ = csv.NewWriter(&content).WriteAll(rows) // Writing to a buffer cannot fail.
	return content.Bytes()
}
