package merge

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/playmine/playmine/scrape"
)

// parseTestTrack parses "title|artist;artist|album|seconds|isrc|date". The artist is Ada unless given.
func parseTestTrack(text string) scrape.Track {
	fields := append(strings.Split(text, "|"), "", "", "", "", "")
	t := scrape.Track{
		Title: fields[0], Artists: strings.Split(fields[1], ";"), Album: fields[2], ISRC: fields[4],
		ReleaseDate: fields[5],
	}
	switch fields[1] {
	case "":
		t.Artists = []string{"Ada"}
	case "-":
		t.Artists = nil
	}
	seconds, _ := strconv.ParseFloat(fields[3], 64)
	t.DurationMS = int32(seconds * 1000)
	return t
}

// newTestCorpus gives the tracks the ids t0, t1 and so on, and lists each more often than the next.
func newTestCorpus(tracks ...string) *scrape.Corpus {
	corpus := &scrape.Corpus{}
	var entries []int32
	for i, text := range tracks {
		t := parseTestTrack(text)
		t.ID = fmt.Sprint("t", i)
		corpus.Tracks, entries = append(corpus.Tracks, t), append(entries, int32(i))
		corpus.Playlists = append(corpus.Playlists, scrape.Playlist{Entries: slices.Clone(entries)})
	}
	return corpus
}

func mustMerge(t testing.TB, corpus *scrape.Corpus, options Options) *Catalog {
	t.Helper()
	catalog, err := Songs(corpus, options)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// formatPartition writes a letter for each track: "aab" means that the first two are
// one song. A track that is left out gets "-".
func formatPartition(c *Catalog) string {
	letters := map[int32]byte{-1: '-'}
	var text []byte
	for _, song := range c.SongIndexByTrack {
		if letters[song] == 0 {
			letters[song] = 'a' + byte(len(letters)-1)
		}
		text = append(text, letters[song])
	}
	return string(text)
}

func TestReleasesMergeWithExpectedReason(t *testing.T) {
	for _, c := range [][3]string{
		{"Glass", "Glass", "same title"},
		{"Glass||One|200", "Glass||One (Deluxe)|201", "same title, same album, same length"},
		{"Glass", "Glass - 2011 Remastered Version", "same title but for its edition"},
		{"Glass", "Glass [2011 - Remaster]", "same title but for its edition"},
		{"Glass (Explicit)", "Glass - Album Version (Edited)", "same title but for its edition"},
		{"Glass", "**Bonus Track** Glass", "same title but for its edition"},
		{"Glass", `Glass - From "Harbor" Soundtrack`, "same title but for its edition"},
		{"Glass (Bo Remix)", "Glass - Bo Remix / Radio Edit", "same title but for its edition"},
		{"Don't Go", "DON’T GO!", "same title but for its spelling"},
		{"Salt & Café", "Salt and Cafe", "same title but for its spelling"},
		{"Glass, Pt. 2", "Glass (Part II)", "same title but for its spelling"},
		{"Glass", "Glass.1", "same title but for its spelling"},
		{"Ёлка", "елка (ремастер)", "same title but for its edition"},
		{"ガラス", "ｶﾞﾗｽ（2019年リマスター）", "same title but for its edition"},
		{"Οδός", "ΟΔΟΣ", "same title but for its spelling"},
		{"زجاج", "زجاج - Remastered", "same title but for its edition"},
		{"유리|||200", "유리 (Glass)|||200", "same title but for a subtitle, same length"},
		{"Glass|||200", "Glass (Break My Fall)|||200.2", "same title but for a subtitle, same length"},
		{"Glass||One", "Glass (feat. Bo)||One", "same title but for its guests, same album"},
		{"Glass|Ada;Bo", "Glass (feat. Bo)", "same title but for its guests"},
		{"Glass|Ada;Bo", "Glass|Bo, Ada", "same title"},
		{"Glass||One|200", "Glass||Greatest Hits|225", "same title"},
		{"Glass - Live||Live at Home", "Glass||Live at Home", "same title but for its spelling, same album"},
		{"Intro||One", "Intro||One (Deluxe Edition)", "same title, same album"},
		{"Glass|||200|X1", "Glass - Bo Mix|Bo||200|X1", "same ISRC"},
	} {
		catalog := mustMerge(t, newTestCorpus(c[0], c[1]), Options{})
		if len(catalog.Songs) != 1 {
			t.Errorf("%q and %q stay apart", c[0], c[1])
		} else if got := catalog.Songs[0].Releases[1].Reason; got != c[2] {
			t.Errorf("%q and %q: reason %q, expected %q", c[0], c[1], got, c[2])
		}
	}
}

func TestOtherRecordingsStayApart(t *testing.T) {
	pairs := [][2]string{
		{"Glass", "Glass|Bo"},
		{"Glass|Ada;Bo", "Glass|Bo"},
		{"Glass|-", "Glass|-"},
		{"Glass, Pt. 1", "Glass, Pt. 2"},
		{"No.1", "No"},
		{"Glass", "Glass (feat. Bo)"},
		{"Glass||One|200", "Glass (feat. Bo)||One|210"},
		{"Glass (feat. Bo)|||200", "Glass (feat. Cy)|||200"},
		{"50", "50 Ft. Glass"},
		{"Glass||One|200", "(Glass)||One|200"},
		{"Glass||One|200", "Glass||Live at Home|200"},
		{"Glass||One", "Glass||One (Taylor's Version)"},
		{"Glass - Live||One", "Glass - Live||Two"},
		{"Glass||One|200", "Glass||Two|205"},
		{"Glass|||200", "Glass|||260"},
		{"Glass|||200|X1", "Glass|||210|X2"},
		{"Glass|||200|X1", "Stone|||200|X1"},
		{"Intro||One", "Intro||Two"},
		{"Intro||One|60", "Intro||Two|61"},
		{"Interlude||One", "Interlude||One"},
		{"ガラス", "カラス"},
		{"мой", "мои"},
		{"कल", "काल"},
		{"?", "!"},
		{"❤", "💔"},
		{"Study in C", "Study in C#"},
		{"|-", "|-"},
	}
	for _, tag := range []string{
		"Remix", "Bo Remix", "Live", "Live at Home", "Acoustic", "Taylor's Version", "Re-Recorded", "Interlude",
		"Reprise", "Instrumental",
		"Part 2", "2019 Mix", "2019", "Spanish Version", "Off Vocal", "In the Style of My Ada", "With Strings", "伴奏",
		"концерт",
	} {
		pairs = append(pairs, [2]string{"Glass||One|200", "Glass (" + tag + ")||One|200"},
			[2]string{"ガラス|||200", "ガラス - " + tag + "|||230"})
	}
	for _, pair := range pairs {
		if catalog := mustMerge(t, newTestCorpus(pair[0], pair[1]), Options{}); len(catalog.Songs) != 2 {
			t.Errorf("%q and %q are merged: %s", pair[0], pair[1], catalog.Songs[0].Releases[1].Reason)
		}
	}
}

func TestSparseTrackDoesNotLinkConflictingRecordings(t *testing.T) {
	if got := formatPartition(mustMerge(t, newTestCorpus("Glass", "Glass|||200", "Glass|||300"),
		Options{})); got != "aab" {
		t.Errorf("got %s, expected aab", got)
	}
}

func TestReasonNamesMatchedRelease(t *testing.T) {
	song := mustMerge(t, newTestCorpus("Glass|||200", "Glass - Bo Mix|||200|X1", "Glass|||200|X1"), Options{}).Songs[0]
	var got []string
	for _, release := range song.Releases {
		got = append(got, release.Reason)
	}
	if expected := []string{"most listed", "same ISRC (through t2)", "same title, same length"}; !slices.Equal(got,
		expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestMostListedReleaseProvidesTitleIDAndFeatures(t *testing.T) {
	corpus := newTestCorpus("GLASS", "Glass - Remastered", "Glass", "glass")
	corpus.Tracks[0].ID, corpus.Tracks[0].Local, corpus.Tracks[1].ID, corpus.Tracks[2].ID = "", true, "z", "y"
	corpus.Tracks[1].Features, corpus.Tracks[3].Features = &scrape.Features{1}, &scrape.Features{3}
	// Repeats within a playlist do not count.
	corpus.Playlists = []scrape.Playlist{
		{Entries: []int32{0, 1, 2}}, {Entries: []int32{0, 1, 2}}, {Entries: []int32{3, 3, 0, 3, 3}},
	}
	s := mustMerge(t, corpus, Options{}).Songs[0]
	if s.Title != "GLASS" || s.ID != "y" || s.Features[0] != 1 || s.FeatureSource != "playlists" || s.Local {
		t.Errorf("got %+v", s)
	}
}

func TestUntitledSongUsesIDAsTitle(t *testing.T) {
	if s := mustMerge(t, newTestCorpus("|-"), Options{}).Songs[0]; s.Title != "t0" || s.Artists != nil {
		t.Errorf("got %+v", s)
	}
}

func TestAlbumIsEarliestNonCompilation(t *testing.T) {
	for expected, tracks := range map[string][]string{
		"One 2001-05": {"Glass||Two|||2003", "Glass||One (Deluxe Edition)|||2001-05", "Glass||Greatest Hits|||1999",
			"Glass||Three"},
		"Two ":            {"Glass||The Best of Ada", "Glass", "Glass||Two", "Glass||One"},
		"Two 2001-05-01":  {"Glass||Two|||2001-05-01", "Glass||One|||2001"},
		"Early Hits 1999": {"Glass||Late Hits|||2009", "Glass||Early Hits|||1999"},
		"One 1990":        {"Glass||One", "Glass|||||1990"},
	} {
		if s := mustMerge(t, newTestCorpus(tracks...), Options{}).Songs[0]; s.Album+" "+s.ReleaseDate != expected {
			t.Errorf("%q: got %q of %q, expected %q", tracks, s.Album, s.ReleaseDate, expected)
		}
	}
	corpus := newTestCorpus("Glass||Summer|||1999", "Glass||One|||2001")
	corpus.Tracks[0].Compilation = true
	if s := mustMerge(t, corpus, Options{}).Songs[0]; s.Album != "One" {
		t.Errorf("got %q, which the source calls a compilation", s.Album)
	}
}

func TestEditionsAreOneAlbum(t *testing.T) {
	corpus := newTestCorpus("A||THE SEA", "B||The Sea (Deluxe)", "C||The Sea [2011 Remaster] (Explicit)",
		"D||The Sea Platinum Edition",
		"E||The Sea - 20th Anniversary Edition", "F||The Sea (Live)", "G||The Sea (Taylor's Version)", "H|Bo|the sea")
	var got []string
	for _, s := range mustMerge(t, corpus, Options{}).Songs {
		got = append(got, s.Album)
	}
	expected := append(slices.Repeat([]string{"The Sea"}, 5), "The Sea (Live)", "The Sea (Taylor's Version)", "the sea")
	if !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestArtistSongSelection(t *testing.T) {
	corpus := newTestCorpus("A|Ada;Bo", "B|Bo;Ada", "C|Bo;Ada|Duets", "C|Bo;Ada|Summer Hits", "D|Ada Tribute",
		"E|Bo feat. Ada", "F|Cy|Duets")
	corpus.Tracks[2].AlbumArtists, corpus.Tracks[6].AlbumArtists = []string{"Bo", "Ada"}, []string{"Ada, Di"}
	for expected, options := range map[string]Options{
		"a-bb--c": {Artist: "ADA"},
		"abcc-de": {Artist: "Ada", Guest: true},
		"------a": {Artist: "Di"},
		"abccdef": {},
	} {
		if got := formatPartition(mustMerge(t, corpus, options)); got != expected {
			t.Errorf("%+v: got %s, expected %s", options, got, expected)
		}
	}
	if _, err := Songs(corpus, Options{Artist: "Tribute"}); !errors.Is(err, ErrUnknownArtist) {
		t.Errorf("an unknown artist gives %v", err)
	}
	if _, err := Songs(newTestCorpus("A|Bo;Ada"), Options{Artist: "ada"}); !errors.Is(err, ErrGuestOnly) {
		t.Errorf("an artist who is only a guest gives %v", err)
	}
}

func TestArtistNameNormalization(t *testing.T) {
	corpus := newTestCorpus("A|Beyoncé", "B|BEYONCE", "C|Tyler, The Creator,Bo", "D|Tyler", "E|H.E.R.", "F|Her",
		"G|The Weeknd", "H|!!!", "I|Hello, Ada, Bo", "J|坂本龍一")
	for query, expected := range map[string]string{
		"beyonce": "Beyoncé aa", "tyler the creator": "Tyler, The Creator a", "Tyler": "Tyler a", "h.e.r.": "H.E.R. a",
		"her":    "Her a",
		"weeknd": "The Weeknd a", "!!!": "!!! a", "Hello, Ada": "Hello, Ada a", "坂本 龍一": "坂本龍一 a",
	} {
		catalog := mustMerge(t, corpus, Options{Artist: query})
		if got := catalog.Artist + " " + strings.Repeat("a", len(catalog.Songs)); got != expected ||
			catalog.Songs[0].Artist() != catalog.Artist {
			t.Errorf("%q: got %q and %q, expected %q", query, got, catalog.Songs[0].Artists, expected)
		}
	}
}

func TestArtistsCountsSongsNotReleases(t *testing.T) {
	corpus := newTestCorpus("A", "A - Remastered", "X|Bo;Ada", "B|ADA", "Y|Bo", "Z|-")
	expected := []ArtistCount{{"Ada", 3, 2, ""}, {"Bo", 2, 2, ""}}
	if got := CountArtists(corpus, 2); !slices.Equal(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

// generateAmbiguousCorpus has many tracks that match only some of the tracks with their title.
func generateAmbiguousCorpus(tracks int) *scrape.Corpus {
	random := rand.New(rand.NewPCG(1, 2))
	chooseRandom := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	corpus := &scrape.Corpus{Playlists: make([]scrape.Playlist, 50)}
	for i := range tracks {
		t := parseTestTrack(fmt.Sprintf("%s%d%s|%s %d%s|%s|%d|%s",
			chooseRandom("Glass", "glass", "A title longer than sixteen bytes"), random.IntN(30),
			chooseRandom("", "", " - Remastered", " (Live)", " (feat. Bo)"),
			chooseRandom("Ada", "ADA"), random.IntN(tracks/100), chooseRandom("", "", ";Bo"),
			chooseRandom("", "One", "ONE", "Two", "Hits"), 200+random.IntN(20),
			chooseRandom("", "", fmt.Sprint(random.IntN(tracks/10)))))
		t.ID = fmt.Sprint(i)
		corpus.Tracks = append(corpus.Tracks, t)
		for range 1 + random.IntN(2) {
			p := &corpus.Playlists[random.IntN(len(corpus.Playlists))]
			p.Entries = append(p.Entries, int32(i))
		}
	}
	return corpus
}

func TestCatalogIsSortedAndIndependentOfCoreCount(t *testing.T) {
	corpus := generateAmbiguousCorpus(9000)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := mustMerge(t, corpus, Options{})
	runtime.GOMAXPROCS(5)
	if !reflect.DeepEqual(one, mustMerge(t, corpus, Options{})) {
		t.Error("one core and five give different catalogs")
	}
	if !slices.IsSortedFunc(one.Songs, func(a, b Song) int {
		return slices.Compare([]string{a.Releases[0].Source.Title, a.Artist(), a.ID},
			[]string{b.Releases[0].Source.Title, b.Artist(), b.ID})
	}) {
		t.Error("the songs are not in order of title, artist and id")
	}
	releases := 0
	for s, song := range one.Songs {
		for _, release := range song.Releases {
			releases++
			if one.SongIndexByTrack[release.Track] != int32(s) || release.Reason == "" {
				t.Fatalf("song %d has the release %+v", s, release)
			}
		}
	}
	if releases != len(corpus.Tracks) || len(one.Songs) == releases {
		t.Errorf("%d tracks give %d songs with %d releases", len(corpus.Tracks), len(one.Songs), releases)
	}
}

func TestCatalogIsIndependentOfTrackOrder(t *testing.T) {
	corpus := generateAmbiguousCorpus(2000)
	summary := func() (lines []string) {
		for _, s := range mustMerge(t, corpus, Options{}).Songs {
			lines = append(lines, fmt.Sprint(s.ID, s.Title, s.Artists, s.Album, len(s.Releases)))
		}
		return lines
	}
	before := summary()
	slices.Reverse(corpus.Tracks)
	for _, p := range corpus.Playlists {
		for i := range p.Entries {
			p.Entries[i] = int32(len(corpus.Tracks)) - 1 - p.Entries[i]
		}
	}
	if !slices.Equal(before, summary()) {
		t.Error("the tracks in reverse give other songs")
	}
}

func TestGroupLargerThanMaxComparisonsMerges(t *testing.T) {
	if got := len(mustMerge(t, newTestCorpus(slices.Repeat([]string{"Glass"}, 2*maxComparisons)...),
		Options{}).Songs); got != 1 {
		t.Errorf("got %d songs", got)
	}
}

func TestSongsBelowMinPlaylistCountHaveOnlyAnIndex(t *testing.T) {
	corpus := newTestCorpus("Salt", "Glass", "Glass - Remastered", "Iron", "Moss") // Listed 5, 4, 3, 2 and 1 times.
	got := mustMerge(t, corpus, Options{MinPlaylistCount: 6})
	if len(got.Songs) != 1 || got.Songs[0].Title != "Glass" || got.RareSongCount != 3 ||
		formatPartition(got) != "abbcd" || slices.Max(got.SongIndexByTrack) != 3 {
		t.Errorf("songs %v, %d rare, numbered %v", got.Songs, got.RareSongCount, got.SongIndexByTrack)
	}
}
