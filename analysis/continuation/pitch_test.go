package continuation

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/testenv"
)

func mustPitch(t testing.TB, corpus PitchCorpus, songQuery string, options PitchOptions) PitchResult {
	t.Helper()
	result, err := Pitch(corpus, songQuery, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func listPitchedNames(result PitchResult) []string {
	return sliceutil.Map(result.Playlists, func(pitched PitchedPlaylist) string { return pitched.Playlist.Name })
}

func TestPitchRanksPlaylistsThatLackTheSong(t *testing.T) {
	result := mustPitch(t, NewPitchCorpus(buildCorpus(t, samplePlaylists...)), "Fir - Home", PitchOptions{Top: 10})
	if got, expected := listPitchedNames(result),
		[]string{"sleepy time", "piano", "quiet"}; !slices.Equal(got, expected) {
		t.Fatalf("got %q, expected %q", got, expected)
	}
	best := result.Playlists[0]
	if best.Score != 1 || best.ArtistSongCount != 1 || len(best.SimilarSongs) != 2 ||
		best.SimilarSongs[0].Title != "Stars" {
		t.Errorf("got %+v", best)
	}
}

func TestPitchPrefersSongsThatAreListedNearby(t *testing.T) {
	corpus := buildCorpus(t, "source|Ash/Target|Birch/Near|C/1|D/2|E/3|F/4|Gale/Far", "far|Gale/Far", "near|Birch/Near")
	if got := listPitchedNames(mustPitch(t, NewPitchCorpus(corpus), "Target", PitchOptions{Top: 5})); !slices.Equal(got,
		[]string{"near", "far"}) {
		t.Errorf("got %q", got)
	}
}

func TestPitchResolvesTheSong(t *testing.T) {
	corpus := buildCorpus(t, samplePlaylists...)
	for _, test := range []struct {
		query, expected string // expected is the song's id, or the artist of an unknown song.
		artists         []string
	}{
		{"home", "Fir/Home", []string{"fir"}},
		{"home", "Elm/Home", []string{"Ash", "Elm"}},
		{"Elm - Night", "Elm/Night", []string{"Ash"}},
		{"Elm/Night", "Elm/Night", []string{"Ash"}},
		{"Night", "Ash", []string{"ash"}},
		{"ash - New Song", "Ash", nil},
	} {
		result := mustPitch(t, NewPitchCorpus(corpus), test.query, PitchOptions{Top: 1, Artists: test.artists})
		got := result.Artist
		if result.Song != nil {
			got = result.Song.ID
		}
		if got != test.expected {
			t.Errorf("%q with %q: got %q, expected %q", test.query, test.artists, got, test.expected)
		}
	}
	for _, artists := range [][]string{nil, {"Oak"}} {
		if _, err := Pitch(NewPitchCorpus(corpus), "Acorn", PitchOptions{Top: 1, Artists: artists}); !errors.Is(err,
			ErrUnknownSong) {
			t.Errorf("%q: got %v, expected ErrUnknownSong", artists, err)
		}
	}
	_, err := Pitch(NewPitchCorpus(corpus), "home", PitchOptions{Top: 1})
	if _, isAmbiguous := errors.AsType[*analysis.AmbiguousSongError](err); !isAmbiguous {
		t.Errorf("a title of two artists gave %v", err)
	}
}

func TestUnknownSongIsPitchedToItsArtistsCluster(t *testing.T) {
	playlists := append(generateClusteredPlaylists(100), "unrelated|Band 17/Song 2"+strings.Repeat("|Oak/Acorn", 3))
	result := mustPitch(t, NewPitchCorpus(buildCorpus(t, playlists...)), "Band 17 - New", PitchOptions{Top: 100})
	expected := append(slices.Repeat([]string{"ddddd"}, 10), "unrelated")
	if got := listPitchedNames(result); !slices.Equal(got, expected) || result.Playlists[10].SimilarSongs != nil {
		t.Errorf("got %q, expected %q, the last without similar songs", got, expected)
	}
}

func TestPitchScoresAreDescendingAndExcludeTheSongsPlaylists(t *testing.T) {
	testenv.CheckProperty(t, func(r *rapid.T) {
		corpus := buildCorpus(t, rapid.SliceOfN(newPlaylistGenerator(), 1, 12).Draw(r, "corpus")...)
		for i := range corpus.Playlists {
			corpus.Playlists[i].Unordered = rapid.Bool().Draw(r, "unordered")
		}
		song := int32(rapid.IntRange(0, len(corpus.Catalog.Songs)-1).Draw(r, "song"))
		previous := 1.0
		for _, pitched := range mustPitch(t, NewPitchCorpus(corpus), corpus.Catalog.Songs[song].ID,
			PitchOptions{Top: 20}).Playlists {
			hasSong := slices.Contains(appendSongs(nil, pitched.Playlist, corpus.Catalog.SongIndexByTrack), song)
			hasEvidence := pitched.ArtistSongCount+len(pitched.SimilarSongs) > 0
			if hasSong || !hasEvidence || math.IsNaN(pitched.Score) || pitched.Score <= 0 || pitched.Score > previous {
				r.Fatalf("got %+v after a score of %g", pitched, previous)
			}
			previous = pitched.Score
		}
	})
}
