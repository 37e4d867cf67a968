package store_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/servicetest"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
	"github.com/playmine/playmine/scrape/store"
)

func ExampleStore_Corpora() {
	directory, err := os.MkdirTemp("", "store")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(directory) }()

	s, p := &store.Store{Folder: directory}, new(store.Playlist)
	p.Listing = scrape.Listing{ID: "deezer:42", Name: "Gym", Tracks: []scrape.Track{
		{Title: "Stronger", Artists: []string{"Kanye West"}},
		{Title: "DNA.", Artists: []string{"Kendrick Lamar"}},
	}}
	if err := s.SavePlaylist(p); err != nil {
		log.Panic(err)
	}
	isKanye := func(credit string) bool { return credit == "Kanye West" }
	kanye := store.Selection{IDs: []string{"deezer:42"}, Filter: isKanye}
	corpora, err := s.Corpora(context.Background(), []store.Selection{kanye}, nil, nil)
	fmt.Println(corpora[0].Tracks[0].Title, "is one of", corpora[0].Playlists[0].Length, err)
	// Output: Stronger is one of 2 <nil>
}

// newPlaylist returns a playlist with one song by each of the artists number, number+1 and so on.
func newPlaylist(number, length int) *store.Playlist {
	p := &store.Playlist{Fetched: time.Date(2026, 5, 4, 3, 2, 1, 0, time.UTC)}
	p.ID, p.Name, p.Snapshot, p.Total = fmt.Sprint("deezer:", number), "Mix \"№\" 🎧", "v1", length+1
	p.Followers = new(0)
	p.Add(scrape.Track{}, scrape.SkippedEpisode)
	for i := range length {
		song := servicetest.Song(fmt.Sprintf("Artist %03d", (number+i)%1000), number%100)
		song.Features = nil
		song.ArtistIDs, song.AlbumID = []string{fmt.Sprintf("artist%016d", (number+i)%1000)}, "album00000000000000001"
		p.AddDated(song.Track, scrape.UnixTime(1e9*(i%2)), "")
	}
	return p
}

func newFilledStore(t testing.TB, count, length int) (s *store.Store, ids []string) {
	s = &store.Store{Folder: t.TempDir()}
	for i := range count {
		p := newPlaylist(i, length)
		ids = append(ids, p.ID)
		if err := s.SavePlaylist(p); err != nil {
			t.Fatal(err)
		}
	}
	return s, ids
}

func TestPlaylistRoundTrip(t *testing.T) {
	s, ids := newFilledStore(t, 1, 3)
	actual, err := s.LoadPlaylist(ids[0])
	if diff := cmp.Diff(*newPlaylist(0, 3), actual); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestEachSelectionGetsItsOwnCorpus(t *testing.T) {
	s, ids := newFilledStore(t, 4, 3)
	corpora, err := s.Corpora(t.Context(), []store.Selection{
		{IDs: append(ids[:2:2], ids[0], "deezer:99")},
		{IDs: ids, Filter: func(credit string) bool { return credit == "Artist 002" }},
	}, []string{"https://www.deezer.com/en/playlist/2"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, expected := range [][3]int{{2, 2, 6}, {3, 2, 2}} {
		if actual := [3]int{
			corpora[i].PlaylistsRead,
			len(corpora[i].Playlists),
			len(corpora[i].Tracks),
		}; actual != expected {
			t.Errorf("corpus %d: read, kept and tracks are %v, expected %v", i, actual, expected)
		}
	}
}

func TestCorporaFilterByArtistIDAndKeepContext(t *testing.T) {
	s, playlist := &store.Store{Folder: t.TempDir()}, &store.Playlist{ID: "deezer:1", Followers: new(7)}
	credits := [][2]string{{"Ada", "namesake"}, {"Former Name", "ada"}, {"Bo", "bo"}, {"Ada", ""}, {"Bo", "bo"}}
	for i, credit := range credits {
		track := scrape.Track{Title: fmt.Sprint(i), Artists: credit[:1], ArtistIDs: credit[1:]}
		playlist.AddDated(track, scrape.UnixTime(100+i), "")
	}
	if err := s.SavePlaylist(playlist); err != nil {
		t.Fatal(err)
	}
	selection := store.Selection{
		IDs:      []string{"deezer:1"},
		Filter:   merge.NewArtistFilter([]string{"Ada"}),
		ArtistID: "ada",
	}
	corpora, err := s.Corpora(t.Context(), []store.Selection{selection}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	expected := []scrape.Playlist{{
		ID: "deezer:1", Length: 5, Followers: new(7), Entries: []int32{0, 1},
		Positions: []int32{1, 3}, AddedAt: []scrape.UnixTime{101, 103},
		OtherArtists: []scrape.ArtistEntryCount{{Artist: 0, Count: 1}, {Artist: 1, Count: 2}},
	}}
	if diff := cmp.Diff(expected, corpora[0].Playlists); diff != "" {
		t.Error(diff)
	}
}

func TestPurgeDeletesOnlyOwnFilesAndFollowsNoSymlink(t *testing.T) {
	for _, cutoff := range []time.Time{{}, time.Now().Add(time.Hour)} {
		s, _ := newFilledStore(t, 2, 1)
		outside, _ := newFilledStore(t, 1, 1)
		foreignFiles := []string{"playlists/notes.json", "playlists/notes.txt", "searches/mine.json", "damaged/a.json"}
		for _, name := range foreignFiles {
			path := filepath.Join(s.Folder, name)
			err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte("{}"), 0o600))
			if err != nil {
				t.Fatal(err)
			}
		}
		if err := os.Symlink(outside.Folder, filepath.Join(s.Folder, "playlists", "link")); err != nil {
			t.Skip(err)
		}
		unlock, err := s.Lock()
		if err != nil {
			t.Fatal(err)
		}
		purged, err := s.Purge(t.Context(), cutoff)
		unlock()
		if err != nil || purged != (store.Purged{Playlists: 2}) {
			t.Errorf("cutoff %v: purged %+v, expected 2 playlists; error: %v", cutoff, purged, err)
		}
		for _, name := range append(foreignFiles, "playlists/link/playlists/deezer_0.json") {
			if _, err := os.Stat(filepath.Join(s.Folder, name)); err != nil {
				t.Errorf("cutoff %v: %v", cutoff, err)
			}
		}
		_, err = store.RemoveFiles(s.Folder, "playlists/link/playlists", "playmine", cutoff)
		if !errors.Is(
			err,
			store.ErrSymlink,
		) {
			t.Errorf("error %v, expected ErrSymlink", err)
		}
	}
}

func TestUnsafeIDsAreRejected(t *testing.T) {
	s, _ := newFilledStore(t, 0, 0)
	for _, id := range []string{"", "..", "../up", `a\b`, "a/b", "a.b", "a_b"} {
		p := newPlaylist(0, 1)
		p.ID = id
		if s.SavePlaylist(p) == nil || s.SaveDetails(&store.Details{Key: id}) == nil {
			t.Errorf("%q was stored", id)
		}
	}
}

func TestOnlyTheLockHolderQuarantines(t *testing.T) {
	s, ids := newFilledStore(t, 1, 3)
	path := filepath.Join(s.Folder, "playlists", "deezer_0.json")
	temporaryPath := path + "123456"
	if err := errors.Join(os.Truncate(path, 200), os.WriteFile(temporaryPath, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	reportCount := 0
	s.OnCorruptFile = func(error) { reportCount++ }
	for _, locked := range []bool{false, true} {
		if locked {
			unlock, err := s.Lock()
			if err != nil {
				t.Fatal(err)
			}
			defer unlock()
		}
		p, err := s.LoadPlaylist(ids[0])
		remaining, _ := os.ReadDir(filepath.Dir(path))
		if err != nil || p.ID != "" || (len(remaining) == 0) != locked {
			t.Errorf("locked %v: got %q, %v; remaining %v", locked, p.ID, err, remaining)
		}
	}
	if reportCount != 2 {
		t.Errorf("the corruption was reported %d times, expected 2", reportCount)
	}
}

func TestNewerVersionIsNotCorruption(t *testing.T) {
	_, err := store.DecodePlaylist("a.json", []byte(`{"format":"playmine-playlist","version":3,"tracks":7}`))
	if !errors.Is(err, errkind.ErrInput) {
		t.Errorf("got %v", err)
	}
}

func TestFullPurgeLeavesOnlyTheFilledMarker(t *testing.T) {
	s, _ := newFilledStore(t, 3, 1)
	err := errors.Join(
		s.SetAccess("a"),
		s.SaveSearch(&store.Search{Query: "q"}),
		s.SaveDetails(&store.Details{Key: "k"}),
	)
	if err != nil {
		t.Fatal(err)
	}
	purged, err := s.Purge(t.Context(), time.Time{})
	top, _ := filepath.Glob(filepath.Join(s.Folder, "*.json"))
	below, _ := filepath.Glob(filepath.Join(s.Folder, "*", "*"))
	expected := store.Purged{Playlists: 3, Searches: 1, Tracks: 1}
	if err != nil || purged != expected || len(top)+len(below) > 0 || !s.WasFilled() {
		t.Errorf("purged %+v, remaining %q %q; %v", purged, top, below, err)
	}
}

func TestRemoveFilesRecognizesCompressedFiles(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{"own": `{"format":"playmine-history"}`, "foreign": `{"format":"x"}`} {
		var buffer bytes.Buffer
		writer := gzip.NewWriter(&buffer)
		_, err := writer.Write([]byte(content))
		path := filepath.Join(root, name+".json.gz")
		err = errors.Join(err, writer.Close(), os.WriteFile(path, buffer.Bytes(), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	removedCount, err := store.RemoveFiles(root, ".", "playmine-history", time.Time{})
	_, foreignError := os.Stat(filepath.Join(root, "foreign.json.gz"))
	if err != nil || removedCount != 1 || foreignError != nil {
		t.Errorf("%d files were removed, expected only own.json.gz; errors: %v, %v", removedCount, err, foreignError)
	}
}

func BenchmarkCorpora(b *testing.B) {
	s, ids := newFilledStore(b, 2000, 100)
	selections := []store.Selection{{IDs: ids, Filter: merge.NewArtistFilter([]string{"Artist 500"})}}
	for b.Loop() {
		if _, err := s.Corpora(b.Context(), selections, nil, nil); err != nil {
			b.Fatal(err)
		}
	}
}
