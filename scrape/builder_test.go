package scrape_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/scrape"
)

func assertEqual[T any](t *testing.T, actual, expected T) {
	t.Helper()
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("-expected +actual:\n%s", diff)
	}
}

// newListing returns a playlist with one track for each letter of artists, titled after its artist.
func newListing(id, name, artists string) scrape.Listing {
	listing := scrape.Listing{ID: id, Name: name}
	for artist := range strings.SplitSeq(artists, "") {
		listing.Tracks = append(listing.Tracks, scrape.Track{Title: "by " + artist, Artists: []string{artist}})
	}
	return listing
}

func buildCorpus(exclude []string, listings ...scrape.Listing) *scrape.Corpus {
	builder := scrape.NewBuilder(func(credit string) bool { return credit == "X" }, exclude)
	for _, listing := range listings {
		builder.Add(listing)
	}
	return builder.Corpus()
}

func TestBuilderKeepsContextOfFilteredPlaylists(t *testing.T) {
	kept := newListing("", "Kept", "AXBAX")
	kept.Followers, kept.AddedAt = new(7), []scrape.UnixTime{1, 0, 3, 4, 5}
	corpus := buildCorpus(nil, newListing("", "Other", "CAA"), kept, kept)
	assertEqual(t, corpus.Playlists, []scrape.Playlist{{
		Name: "Kept", Length: 5, Entries: []int32{0, 0}, Positions: []int32{1, 4}, AddedAt: []scrape.UnixTime{0, 5},
		Followers: new(7), OtherArtists: []scrape.ArtistEntryCount{{Artist: 0, Count: 2}, {Artist: 1, Count: 1}},
	}})
	assertEqual(t, corpus.OtherArtists,
		[]scrape.OtherArtist{{Name: "A", PlaylistCount: 2}, {Name: "B", PlaylistCount: 1}})
	assertEqual(t, corpus.OtherPlaylists, []scrape.PlaylistKey{(&scrape.Playlist{Name: "Other"}).Key()})
	assertEqual(t, corpus.PlaylistsRead, 2)
}

func TestReplacedVersionIsNotCounted(t *testing.T) {
	corpus := buildCorpus(nil,
		newListing("deezer:1", "Old", "A"), newListing("deezer:1", "New", "XB"), newListing("deezer:2", "Two", "XA"))
	assertEqual(t, corpus.OtherArtists,
		[]scrape.OtherArtist{{Name: "B", PlaylistCount: 1}, {Name: "A", PlaylistCount: 1}})
	assertEqual(t, corpus.OtherPlaylists, nil)
}

func TestNewerVersionReplacesLongerVersion(t *testing.T) {
	versions := []scrape.IndexedPlaylist{
		{ID: "deezer:1", Length: 9, FetchedAt: 1}, {ID: "deezer:1", Length: 2, FetchedAt: 2},
	}
	for range 2 {
		builder := scrape.NewBuilder(nil, nil)
		builder.KeepEmpty = true
		builder.AddIndexed(versions[0])
		builder.AddIndexed(versions[1])
		assertEqual(t, builder.Corpus().Playlists[0].Length, 2)
		slices.Reverse(versions)
	}
}

func TestExclusionByIDAndName(t *testing.T) {
	corpus := buildCorpus([]string{"Cafe\u0301", "1979", "https://www.deezer.com/playlist/5", "Gym", "Absent"},
		newListing("", "Café", "X"), newListing("1979", "By id", "X"), newListing("7", "1979", "X"),
		newListing("", "1979", "XX"), newListing("deezer:5", "By link", "X"), newListing("8", "Gym", "X"))
	assertEqual(t, corpus.Playlists, []scrape.Playlist{{ID: "7", Name: "1979", Length: 1, Entries: []int32{0}}})
	assertEqual(t, corpus.UnmatchedExclusions, []string{"Absent"})
}

func TestNonGlobalIDWithDifferentTitlesIsSeveralTracks(t *testing.T) {
	builder := scrape.NewBuilder(nil, nil)
	var indexes []int32
	for _, title := range []string{"Ember", "Ash", "EMBER", "Kite", "ash", ""} {
		indexes = append(indexes, builder.InternTrack(&scrape.Track{ID: "4.1E+11", Title: title}))
	}
	assertEqual(t, indexes, []int32{0, 1, 0, 2, 1, 0})
	assertEqual(t, builder.Corpus().Tracks[2].ID, "4.1E+11#3")
}

func TestArtistIDsStayParallelToMergedCredits(t *testing.T) {
	builder := scrape.NewBuilder(nil, nil)
	builder.InternTrack(&scrape.Track{ID: "deezer:1", Artists: []string{"B"}, ArtistIDs: []string{"deezer:8"}})
	builder.InternTrack(&scrape.Track{ID: "deezer:1", Artists: []string{"A", "B"}, AlbumID: "deezer:9"})
	assertEqual(t, builder.Corpus().Tracks, []scrape.Track{
		{ID: "deezer:1", Artists: []string{"A", "B"}, ArtistIDs: []string{"", "deezer:8"}, AlbumID: "deezer:9"},
	})
}

func TestJoinCountsSharedPlaylistOnce(t *testing.T) {
	shared, exclude := newListing("deezer:1", "Shared", "AXA"), []string{"Gym", "Absent"}
	first, second := newListing("", "First", "XB"), newListing("", "Second", "AB")
	gym := newListing("", "Gym", "X")
	expected := buildCorpus(exclude, shared, first, gym, second, shared)
	expected.OtherArtists[1].PlaylistCount = 1 // The second corpus keeps no playlist with B, and so no count for B.
	assertEqual(
		t,
		scrape.Join(buildCorpus(exclude, shared, first), buildCorpus(exclude, gym, second, shared)),
		expected,
	)
}
