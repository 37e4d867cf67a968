package merge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/playmine/playmine/scrape"
)

const firstID, secondID = "1111111111111111111111", "2222222222222222222222"

// newCorpusWithArtistIDs is newTestCorpus for tracks that are each preceded by "artistID=".
func newCorpusWithArtistIDs(texts ...string) *scrape.Corpus {
	ids := make([]string, len(texts))
	for i := range texts {
		ids[i], texts[i], _ = strings.Cut(texts[i], "=")
	}
	corpus := newTestCorpus(texts...)
	for i, id := range ids {
		if id != "" {
			corpus.Tracks[i].ArtistIDs = strings.Split(id, ";")
		}
	}
	return corpus
}

func TestArtistIDsIdentifyArtists(t *testing.T) {
	namesakes := func() *scrape.Corpus {
		return newCorpusWithArtistIDs(firstID+"=Glass|ADA", secondID+"=Glass|Ada", "=Stone|Ada", "deezer:7=Sand|ADA")
	}
	renamed := newCorpusWithArtistIDs(firstID+"=Glass|AV", firstID+"=Glass|Ada", firstID+"=Stone|AV", "=Sand|AV")
	rowNumbers := newCorpusWithArtistIDs("1=Glass|Ada", "1=Stone|Bo", "2=Sand|Ada")
	for _, test := range []struct {
		name     string
		corpus   *scrape.Corpus
		options  Options
		expected string // The partition, the artist's name and the number of namesakes.
	}{
		{"all artists", namesakes(), Options{}, "abcd  0"},
		{"exact spelling", namesakes(), Options{Artist: "Ada"}, "-ab- Ada 2"},
		{"most playlists", namesakes(), Options{Artist: "ada"}, "a--b ADA 2"},
		{"link", namesakes(), Options{Artist: "https://open.spotify.com/artist/" + secondID}, "-abc Ada 0"},
		{"bare id", namesakes(), Options{Artist: secondID}, "-ab- Ada 0"},
		{"resolved id", namesakes(), Options{Artist: "Ada", ArtistID: firstID}, "a-bc ADA 2"},
		{"old name", renamed, Options{Artist: "ada"}, "aabc Ada 0"},
		{"new name", renamed, Options{Artist: "AV"}, "aabc AV 0"},
		{"resolved name", renamed, Options{Artist: "Ada Vale", ArtistID: firstID}, "aabc Ada Vale 0"},
		{"corpus without ids", newTestCorpus("Glass"), Options{Artist: "Ada", ArtistID: firstID}, "a Ada 0"},
		{"short ids", rowNumbers, Options{Artist: "Ada"}, "a-- Ada 2"},
	} {
		catalog := mustMerge(t, test.corpus, test.options)
		got := fmt.Sprint(formatPartition(catalog), " ", catalog.Artist, " ", len(catalog.Namesakes))
		if got != test.expected {
			t.Errorf("%s: got %q, expected %q", test.name, got, test.expected)
		}
	}
}

func TestNamesakesAreDescribed(t *testing.T) {
	corpus := newCorpusWithArtistIDs(firstID+"=Glass|ADA", secondID+"=Stone|Ada")
	catalog := mustMerge(t, corpus, Options{Artist: "Ada"})
	expected := []Namesake{{"Ada", secondID, 1, "Stone"}, {"ADA", firstID, 2, "Glass"}}
	if !slices.Equal(catalog.Namesakes, expected) || catalog.ArtistID != secondID {
		t.Errorf("got %v with id %q, expected %v", catalog.Namesakes, catalog.ArtistID, expected)
	}
}

func TestNamesakeDoesNotReplaceResolvedArtist(t *testing.T) {
	corpus := newCorpusWithArtistIDs(secondID + "=Glass|Ada|One")
	corpus.Tracks[0].AlbumArtists = []string{"Ada"}
	if _, err := Songs(corpus, Options{Artist: "Ada", ArtistID: firstID}); !errors.Is(err, ErrUnknownArtist) {
		t.Errorf("got %v, expected ErrUnknownArtist", err)
	}
}

func TestJointCreditIsSplitOnlyOnTheLeadArtistsAlbum(t *testing.T) {
	corpus := newTestCorpus("A|Ada|One", "B|Ada & Bo|One", "C|Ada & Cy|Two", "D|Ada & The Waves|One", "E|Ada|Hits",
		"F|Ada & Di|Hits")
	for artist, expected := range map[string]string{"Ada": "ab--c-", "Ada & Bo": "-a----", "Ada & Cy": "--a---"} {
		if got := formatPartition(mustMerge(t, corpus, Options{Artist: artist})); got != expected {
			t.Errorf("%s: got %s, expected %s", artist, got, expected)
		}
	}
}

func TestFindArtistSongsAgreesWithSongs(t *testing.T) {
	corpus := newCorpusWithArtistIDs(firstID+"=A|Ada", firstID+"=B|AV", secondID+"=C|ADA", "=D|Bo;Ada", "=E|Bo;Cy")
	all := mustMerge(t, corpus, Options{})
	for _, artist := range []string{"Ada", "ADA", "av", "Bo", "Cy", "Di", "spotify:artist:" + secondID} {
		for _, includeGuest := range []bool{false, true} {
			catalog, expectedError := Songs(corpus, Options{Artist: artist, Guest: includeGuest})
			var expected []int
			for i := 0; expectedError == nil && i < len(catalog.Songs); i++ {
				expected = append(expected, int(all.SongIndexByTrack[catalog.Songs[i].Releases[0].Track]))
			}
			got, err := all.FindArtistSongs(corpus.Playlists, artist, includeGuest)
			if !slices.Equal(got, expected) || fmt.Sprint(err) != fmt.Sprint(expectedError) {
				t.Errorf("%s, %v: got %v, %v, expected %v, %v", artist, includeGuest, got, err, expected, expectedError)
			}
		}
	}
}
