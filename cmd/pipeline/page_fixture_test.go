package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// markupTitles would be executed or misread by a page that did not keep them as text.
var markupTitles = []string{
	"</script><b>bold</b>", `<img src=x onerror="console.log(1)">`, "<!--", "__proto__", "{{.Title}} &amp;", "坂本龍一 🎹",
}

const (
	pageSongCount  = 48
	pageGroupCount = 4

	movedSong   = pageSongCount - 1
	singleTitle = "sleep" // It is also a term of playlist names.
)

func formatPageSongTitle(song int) string {
	titles := append([]string{"Can't Tell Me Nothing", "Runaway", "Déjà Vu"}, markupTitles...)
	if song < len(titles) {
		return titles[song]
	}
	return fmt.Sprint("Ballad Number ", song)
}

// writePagePlaylists writes invented playlists of four groups of songs, each with its own playlist name and related
// artist. In a later week, song 1 is added to many playlists and song 2 leaves some, movedSong changes its group,
// and a playlist with only singleTitle enters the sample. fillerCount more songs by other artists make
// the corpus too large for one page.
func writePagePlaylists(t *testing.T, path string, isLaterWeek bool, fillerCount int) {
	t.Helper()
	const playlistCount = 240
	records := [][]string{{
		"playlist_id", "playlist_name", "playlist_followers", "track_name", "artist_name", "album_name", "track_id",
		"added_at", "energy", "instrumentalness",
	}}
	random := rand.New(rand.NewPCG(1, 2))
	for playlist := range playlistCount {
		group := playlist % pageGroupCount
		addEntry := func(title, artist, album string, song int) {
			records = append(records, []string{
				fmt.Sprint("list", playlist),
				fmt.Sprint([]string{"workout", "sleep", "wedding", "study"}[group], " ", playlist),
				strconv.Itoa(playlist * 7), title, artist, album, fmt.Sprintf("spotify:track:%022d", song),
				fmt.Sprintf("2025-%02d-15", 1+playlist%12),
				fmt.Sprint(0.9 - float64(song%pageGroupCount)/5 + float64(song%7)/100),
				fmt.Sprint(float64(song%11) / 11),
			})
		}
		addSong := func(song int) {
			album := []string{"808s & Heartbreak", "Embers", "Tides", markupTitles[0]}[song%pageGroupCount]
			addEntry(formatPageSongTitle(song), "Nora Vale", album, song)
		}
		for _, index := range random.Perm(pageSongCount / pageGroupCount)[:5] {
			song := index*pageGroupCount + group
			isDropped := song == 2 && playlist >= 40 || song == movedSong
			if !isLaterWeek || !isDropped {
				addSong(song)
			}
		}
		if isLaterWeek && group == 0 && playlist < playlistCount/2 {
			addSong(movedSong)
		}
		addSong(3 + random.IntN(pageSongCount-3))
		if isLaterWeek && group == 1 {
			addSong(1)
		}
		for track := range 2 {
			addEntry(fmt.Sprint("Anthem ", track), fmt.Sprint("Band ", group), "Anthems", 100+2*group+track)
		}
		for filler := playlist / 2; filler < fillerCount; filler += playlistCount / 2 {
			addEntry(fmt.Sprint("Filler ", filler), fmt.Sprint("Player ", filler/8), "Fillers", 1000+filler)
		}
	}
	if isLaterWeek {
		records = append(records, []string{"single", "single", "0", singleTitle, "Nora Vale", "", "", "", "", ""})
	}
	var content bytes.Buffer
	if err := csv.NewWriter(&content).WriteAll(records); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

// publishPages writes the reports that the browser tests open, and returns the output directory.
func publishPages(t *testing.T) string {
	t.Helper()
	directory := t.TempDir()
	out, input := filepath.Join(directory, "out"), filepath.Join(directory, "playlists.csv")
	runPipeline := func(args ...string) {
		var output bytes.Buffer
		args = append(args, "--out", out, "--data", filepath.Join(directory, "data"), "--formats", "html")
		if status := run(t.Context(), args, nil, &output, &output); status != 0 {
			t.Fatalf("%q: exit status %d: %s", args, status, &output)
		}
	}
	for _, isLaterWeek := range []bool{false, true} {
		writePagePlaylists(t, input, isLaterWeek, 0)
		runPipeline("--input", input, "--artist", "Nora Vale", "--artist", "Band 0")
	}
	writePagePlaylists(t, input, false, 3300)
	runPipeline("--input", input, "--all", "--min-playlists", "1", "--resamples", "0")
	runPipeline("genre", "evaluate", "--classifier", "logistic")
	return out
}
