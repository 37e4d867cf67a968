package merge

import (
	"slices"
	"testing"
)

func TestStripEditionTags(t *testing.T) {
	for title, expected := range map[string]string{
		"Glass - Remastered 2009": "Glass", "Glass - Album Version (Edited)": "Glass",
		"Glass - 1999 - Remaster":   "Glass",
		"Glass - Mono / Remastered": "Glass", "**Bonus Track** Glass": "Glass", "ガラス（2019年リマスター）": "ガラス",
		"Glass - Reprise / Remastered": "Glass - Reprise", "Glass (Live; Explicit)": "Glass (Live)",
		"Glass [Explicit] (feat. Bo)": "Glass (feat. Bo)", "Glass – Radio Edit": "Glass",
		"Glass - Live": "", "Glass - 1999": "", "(Remastered)": "", "Glass (Bo Remix)": "", "Glass - Bo Edit": "",
		"Original": "", "Glass)": "",
	} {
		if expected == "" {
			expected = title
		}
		if got := StripEditionTags(title); got != expected {
			t.Errorf("StripEditionTags(%q) = %q, expected %q", title, got, expected)
		}
	}
}

func TestTitlesKeepTagsThatDistinguishSongs(t *testing.T) {
	corpus := newTestCorpus("Glass - Remastered|||300", "Glass - Radio Edit|||200", "Stone - Radio Edit")
	var got []string
	for _, song := range mustMerge(t, corpus, Options{}).Songs {
		got = append(got, song.Title)
	}
	if expected := []string{"Glass - Radio Edit", "Glass", "Stone"}; !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestFindSongs(t *testing.T) {
	corpus := newTestCorpus("Glass - Remastered", "Glass - Live", "Glass|Bo", "Don't Go", "Stone - Live",
		"Sand (Part II)")
	catalog := mustMerge(t, corpus, Options{})
	songs, keys := catalog.Songs, NewSearchKeys(catalog)
	for query, expected := range map[string][]string{
		"glass - remastered": {"t0"}, "GLASS": {"t2", "t0"}, "Ada - Glass": {"t0"}, "Glass by Bo": {"t2"},
		"Ada - dont go (Explicit)": {"t3"}, "stone": {"t4"}, "t1": {"t1"},
		"Ada - Sand, Pt. 2": {"t5"}, "Gla": nil, " ": nil,
	} {
		var got []string
		for _, i := range FindSongs(len(songs), func(i int) *Song { return &songs[i] }, query) {
			got = append(got, songs[i].ID)
			if tracks := keys.FindTracks(query); !slices.Contains(tracks, int(songs[i].Releases[0].Track)) ||
				len(tracks) > 3 {
				t.Errorf("%q: the search keys give the tracks %v, expected at most 3 with %s", query, tracks,
					songs[i].ID)
			}
		}
		if !slices.Equal(got, expected) {
			t.Errorf("%q: got %q, expected %q", query, got, expected)
		}
	}
}
