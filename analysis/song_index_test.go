package analysis

import (
	"cmp"
	"strings"
	"testing"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

func TestFindMatchesReturnsBestMatches(t *testing.T) {
	var catalog merge.Catalog
	for _, line := range []string{
		"original|Ash|Glass - Remastered 2009", "cover|Elm|Glass", "live|Elm|Glass - Live",
		"remix|Fir|Stone (Night Remix)",
		"stop|Ash|Don't Stop", "duet|Elm,Gale|Stand by Me", "dashed|Oak - Pine|Seed", "named|Fir|live", "|Fir|No Id",
	} {
		cells := strings.Split(line, "|")
		track := scrape.Track{ID: cells[0], Artists: strings.Split(cells[1], ","), Title: cells[2]}
		catalog.Songs = append(catalog.Songs, merge.Song{Track: track, Releases: []merge.Release{{Source: &track}}})
	}
	catalog.Songs[0].Releases = append(catalog.Songs[0].Releases,
		merge.Release{Source: &scrape.Track{ID: "single", Title: "Pane"}})
	songs := NewSongIndex(&catalog)
	for text, expected := range map[string]string{
		"glass": "original cover", "Elm - Glass": "cover", "Glass – ASH": "original", "Glass By Elm": "cover",
		"glass - live":       "live",
		"Elm - Glass - Live": "live", "Elm - Glass (2011 Remaster)": "cover", "stone": "remix",
		"Ash - Dont Stop": "stop",
		"stand by me":     "duet", "Stand by Me by Gale": "duet", "Elm feat. Gale - Stand by Me": "duet",
		"Oak - Pine - Seed": "dashed",
		"single":            "original", "ash - pane": "original", " live ": "live", "Gla": "", "Fir - Glass": "",
		" ": "", "spotify:track:": "",
	} {
		rows := songs.FindMatches(text)
		ids := sliceutil.Map(rows, func(row int) string { return cmp.Or(songs.Song(row).ID, "?") })
		if got := strings.Join(ids, " "); got != expected {
			t.Errorf("%q matches %q, expected %q", text, got, expected)
		}
	}
}
