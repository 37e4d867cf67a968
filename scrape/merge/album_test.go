package merge

import (
	"slices"
	"testing"
)

func TestStudioAlbumIsPreferredToSingleAndCompilation(t *testing.T) {
	for _, test := range []struct {
		expected string
		tracks   []string
	}{
		{"One", []string{"Glass||Glass|||2016-04", "Glass||One|||2016-05"}},
		{"One", []string{"Glass||Glass (feat. Bo)", "Glass||One"}},
		{"One", []string{"Glass||Sand / Glass", "Glass||Early EP", "Glass||Summer - Single", "Glass||One"}},
		{"Glass", []string{"Glass||1", "Glass||Ada 1967 - 1970", "Glass||Glass"}},
		{"Glass", []string{"Glass||Retold", "Glass||Glass|||1982", "Glass||Retold|||1995"}},
		{"Glass", []string{"Glass||Glass", "Glass||Retold", "Sand||Glass", "Stone||Glass (Deluxe)"}},
	} {
		if got := mustMerge(t, newTestCorpus(test.tracks...), Options{}).Songs[0].Album; got != test.expected {
			t.Errorf("%q: got %q, expected %q", test.tracks, got, test.expected)
		}
	}
	corpus := newTestCorpus("Glass||Summer|||2001", "Glass||One|||2009")
	corpus.Tracks[0].Single = true
	if song := mustMerge(t, corpus, Options{}).Songs[0]; song.Album != "One" || song.ReleaseDate != "2009" {
		t.Errorf("got %q of %q, expected One of 2009", song.Album, song.ReleaseDate)
	}
}

func TestAlbumRuleOverridesAlbum(t *testing.T) {
	corpus := newTestCorpus("Glass - Remastered||Hits|||2000", "Glass|Bo|Two", "Stone||One (Deluxe)|||1970")
	catalog := mustMerge(t, corpus, Options{AlbumRules: []AlbumRule{
		{Name: "One", Songs: []string{"glass", "Sand"}, Artist: "ada"}, {Name: "Three", Songs: []string{"Moss"}},
	}})
	var got []string
	for _, song := range catalog.Songs {
		got = append(got, song.Album+song.ReleaseDate)
	}
	expected := []string{"Two", "One1970", "One1970"}
	if !slices.Equal(got, expected) || len(catalog.AlbumRules) != 1 || len(catalog.Notes) != 1 {
		t.Errorf("got %q with rules %v and notes %q, expected %q", got, catalog.AlbumRules, catalog.Notes, expected)
	}
}

func TestRepeatedTitleOnOneAlbumIsSplitByDuration(t *testing.T) {
	for _, test := range []struct {
		expected, albumID string
		tracks            []string
	}{
		{"ab", "", []string{"Glass||One|230", "Glass||One|222"}},
		{"ab", "", []string{"Glass||Hits|230", "Glass||Hits|222"}},
		{"aa", "", []string{"Glass||One|230", "Glass||One|228"}},
		{"ab", "album", []string{"Glass||One|230", "Glass||One|228"}},
		{"aa", "album", []string{"Glass||One|230", "Glass - Radio Edit||One|222"}},
	} {
		corpus := newTestCorpus(test.tracks...)
		corpus.Tracks[0].AlbumID, corpus.Tracks[1].AlbumID = test.albumID, test.albumID
		if got := formatPartition(mustMerge(t, corpus, Options{})); got != test.expected {
			t.Errorf("%q with album id %q: got %s, expected %s", test.tracks, test.albumID, got, test.expected)
		}
	}
}

func TestLanguageVersionsStayApart(t *testing.T) {
	for album, expected := range map[string]string{
		"Glass (Japanese Version)": "abb", "ONE -Japanese ver.-": "abb", "One (日本語版)": "abb",
		"One (En Español)": "abc", "One (Deutsche Version)": "abc", "One (Japanese Edition)": "aab",
		"Spanish Glass": "aab",
	} {
		corpus := newTestCorpus("Glass||One|200", "Glass||"+album+"|200", "Glass - Japanese Ver.||Two|200")
		if got := formatPartition(mustMerge(t, corpus, Options{})); got != expected {
			t.Errorf("%s: got %s, expected %s", album, got, expected)
		}
	}
	if got := formatPartition(mustMerge(t, newTestCorpus("유리|||200", "유리 (English)|||200"), Options{})); got != "ab" {
		t.Errorf("a language was taken for a subtitle: got %s", got)
	}
}
