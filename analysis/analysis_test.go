package analysis

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/playmine/playmine/cluster"
	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
)

func TestMagnitudesMatchHandCalculation(t *testing.T) {
	// The last two playlists are not kept. Of the other three, Ann is in all, Bea in two and Cal in one.
	matrix := buildBandMatrix(t, newCorpus("Ann Bea Ann .", "Ann Bea", "Ann Cal . . .", "Cal Cal", "Dee"))
	magnitudes := mustAnalyze(t, matrix, articleOptions).Magnitudes
	bea, cal := math.Log(1.5)*math.Hypot(0.25, 0.5), math.Log(3)/5
	if expected := []float64{0, bea, cal}; !floats.EqualApprox(magnitudes.Values, expected, 1e-12) {
		t.Errorf("magnitudes = %v, expected %v", magnitudes.Values, expected)
	}
	getShare := func(p PlaylistShare) float64 { return p.Share }
	weights, expected := sliceutil.Map(magnitudes.PlaylistWeights, getShare), []float64{
		cal * cal,
		0.8 * bea * bea,
		0.2 * bea * bea,
	}
	floats.Scale(1/(bea*bea+cal*cal), expected)
	if !floats.EqualApprox(weights, expected, 1e-12) {
		t.Errorf("playlist weights = %v, expected %v", weights, expected)
	}
	shares := sliceutil.Map(magnitudes.TopPlaylists, getShare)
	if !math.IsNaN(shares[0]) || !floats.EqualApprox(shares[1:], []float64{0.8, 1}, 1e-12) {
		t.Errorf("top playlist shares = %v, expected NaN, 0.8 and 1", shares)
	}
	if !slices.Equal(matrix.CatalogPlaylistCounts, []int32{3, 2, 2, 1}) || matrix.KeptPlaylistCount(2) != 1 {
		t.Errorf("playlist counts = %v, and Cal is in %d kept", matrix.CatalogPlaylistCounts,
			matrix.KeptPlaylistCount(2))
	}
}

func TestCommonSongsRankFirst(t *testing.T) {
	matrix := buildBandMatrix(t, newCorpus(append(slices.Repeat([]string{"Hit Tune . . . . . ."}, 5), "Rare Skit")...))
	titles := getTitles(matrix, mustAnalyze(t, matrix, articleOptions).Magnitudes.Ranking)
	if !slices.Equal(titles, []string{"Hit", "Tune", "Rare", "Skit"}) {
		t.Errorf("ranking = %q", titles)
	}
}

func TestRankIntervalsAreNarrowOnlyForClearDifferences(t *testing.T) {
	playlists := slices.Concat(slices.Repeat([]string{"Short"}, 30),
		slices.Repeat([]string{"LongA . . . . . . . . .", "LongB . . . . . . . . ."}, 30))
	options := articleOptions
	options.Resamples = 5
	result := mustAnalyze(t, buildMatrix(t, newCorpus(playlists...), merge.Options{Artist: "Band"}, 1), options)
	expected := RankIntervals{Low: []int{2, 2, 1}, High: []int{3, 3, 1}}
	if !reflect.DeepEqual(result.Magnitudes.Intervals, expected) {
		t.Errorf("intervals = %v, expected %v", result.Magnitudes.Intervals, expected)
	}
}

func TestNewMatrixReturnsTypedErrors(t *testing.T) {
	corpus := newCorpus("Ann .", "Bea")
	catalog, _ := merge.Songs(corpus, merge.Options{Artist: "Band"})
	_, err := NewMatrix(corpus, catalog, Filter{2, 1})
	if _, ok := errors.AsType[*NoPlaylistsError](err); !ok {
		t.Errorf("MinSongs = 2: got %v, expected a NoPlaylistsError", err)
	}
	_, err = NewMatrix(corpus, catalog, Filter{1, 2})
	if noSongs, ok := errors.AsType[*NoSongsError](err); !ok || noSongs.MaxPlaylistCount != 1 {
		t.Errorf("MinPlaylists = 2: got %v, expected a NoSongsError with maximum 1", err)
	}
}

func TestChooseMinPlaylistsKeepsHalfOfSmallCorpus(t *testing.T) {
	for expected, playlists := range map[int][]string{
		1: {"A B C C C", "A D E"},
		2: {"A B C", "A B D"},
		5: slices.Repeat([]string{"A B"}, 9),
	} {
		if actual := ChooseMinPlaylists(newCorpus(playlists...), 5); actual != expected {
			t.Errorf("ChooseMinPlaylists(%q) = %d, expected %d", playlists, actual, expected)
		}
	}
}

func TestBothMethodsRecoverPlantedGroups(t *testing.T) {
	matrix, groups := buildDemoMatrix(t), demo.Groups()
	planted := sliceutil.Map(matrix.Songs.List(), func(song *merge.Song) int { return groups[song.Title] })
	result := mustAnalyze(t, matrix, Options{Seed: 1, Resamples: 5})
	for _, name := range []string{CooccurrenceExperiment, PlaylistExperiment} {
		e := result.Clusterings.Find(name)
		agreement := cluster.AdjustedRand(e.Labels, planted)
		if len(e.Clusters) != 9 || agreement < 0.95 || e.Stability < 0.8 || !(e.HeldOutModularity > 0.4) {
			t.Errorf("%s: %d clusters, agreement %v, stability %v, held-out modularity %v",
				name, len(e.Clusters), agreement, e.Stability, e.HeldOutModularity)
		}
	}
	if count := len(result.Clusterings.KScores); count != MaxAutoK-1 {
		t.Errorf("%d values of k were scored, expected %d", count, MaxAutoK-1)
	}
}

func TestCooccurrenceMethodKeepsArticleResults(t *testing.T) {
	matrix := buildDemoMatrix(t)
	article, both := mustAnalyze(t, matrix, articleOptions), mustAnalyze(t, matrix, cooccurrenceOptions)
	getLabels := func(e *Experiment) []int { return e.Labels }
	if !reflect.DeepEqual(
		sliceutil.Map(article.Clusterings.Experiments, getLabels),
		sliceutil.Map(both.Clusterings.Experiments[1:], getLabels),
	) || !reflect.DeepEqual(article.Magnitudes, both.Magnitudes) {
		t.Error("the k-means labels or the magnitudes depend on the method")
	}
}

func TestLyricsExperimentOmitsSongsWithoutLyrics(t *testing.T) {
	matrix, options, groups := buildDemoMatrix(t), articleOptions, demo.Groups()
	builder := embed.NewSparseBuilder(0, 0)
	builder.EndRow()
	for _, song := range matrix.Songs.List()[1:] {
		builder.Append(int32(groups[song.Title]), 1)
		builder.EndRow()
	}
	options.LyricsVectors = builder.Build(20)
	clusterings := mustAnalyze(t, matrix, options).Clusterings
	lyrics := clusterings.Find(LyricsExperiment)
	if agreement := clusterings.Leading().ComputeAgreement(lyrics); agreement < 0.9 || lyrics.Rows[0] != 1 {
		t.Errorf("agreement = %v, rows = %v", agreement, lyrics.Rows)
	}
}

func TestUnusableFeaturesAreExcluded(t *testing.T) {
	corpus := newCorpus("Ann Bea Cal", "Cal Dee", "Dee Eve Flo", "Flo Ann Gus", "Bea Eve")
	for i := range corpus.Tracks[1:] {
		corpus.Tracks[i+1].Features = &scrape.Features{0.3, float64(i * i), math.NaN()}
	}
	options := articleOptions
	options.K = 2
	result := mustAnalyze(t, buildBandMatrix(t, corpus), options)
	features := result.Features
	if !slices.Equal(features.Features, []int{1}) || !slices.Equal(features.MissingFeatures, []int{2}) {
		t.Errorf("features = %+v, expected 1 to be used and 2 to be missing", features)
	}
	songCounts := sliceutil.Map(result.Clusterings.Experiments, func(e *Experiment) int { return len(e.Rows) })
	if !slices.Equal(songCounts, []int{7, 6, 7, 6, 7, 6}) ||
		!slices.Equal(result.Correlations.SkippedSizes, []int{9, 27, 81}) {
		t.Errorf("songs by experiment = %v, skipped sizes = %v", songCounts, result.Correlations.SkippedSizes)
	}
}

func TestSinglePlaylistIsClusteredByFeatures(t *testing.T) {
	corpus := newCorpus("A B C D E F G H I J K L M N O P")
	for i := range corpus.Tracks {
		isAcoustic := float64(i % 2)
		corpus.Tracks[i].Features = &scrape.Features{isAcoustic + 0.01*float64(i), 0.5, 1 - isAcoustic}
	}
	result := mustAnalyze(t, buildBandMatrix(t, corpus), cooccurrenceOptions)
	e := result.Clusterings.Leading()
	if e.Name != FeaturesExperiment || cluster.AdjustedRand(e.Labels, slices.Repeat([]int{0, 1}, 8)) != 1 {
		t.Errorf("experiment %s has the labels %v, expected them to alternate", e.Name, e.Labels)
	}
	if result.Distinctiveness != nil {
		t.Errorf("distinctiveness = %v, expected none", result.Distinctiveness)
	}
}

func TestFindNeighborsEqualsResultNeighbors(t *testing.T) {
	matrix := buildDemoMatrix(t)
	getRow := func(neighbor embed.Neighbor) int32 { return neighbor.Row }
	for _, options := range []Options{articleOptions, cooccurrenceOptions} {
		for row, expected := range mustAnalyze(t, matrix, options).Neighbors {
			actual := FindNeighbors(matrix.GetSimilarityInput(options.Method), options.Method, row, NeighborCount)
			if !slices.Equal(sliceutil.Map(actual, getRow), sliceutil.Map(expected, getRow)) {
				t.Fatalf("method %d, row %d: got %v, expected %v", options.Method, row, actual, expected)
			}
		}
	}
}

func TestDefaultGraphPathSpansTheAlbums(t *testing.T) {
	matrix := buildDemoMatrix(t)
	rows := mustAnalyze(t, matrix, cooccurrenceOptions).Paths[0].Rows
	if len(rows) != 8 || matrix.Songs.Song(rows[0]).Title != "All Falls Down" ||
		matrix.Songs.Song(rows[7]).Album != "Donda" {
		t.Errorf("path = %q, expected 8 songs from All Falls Down to a song on Donda", getTitles(matrix, rows))
	}
}

func TestWardGetsFewerResamplesForManyPlaylists(t *testing.T) {
	corpus := newCorpus(slices.Repeat([]string{"Ann Bea", "Bea Cal", "Dee Eve", "Eve Flo"}, 6000)...)
	c := mustAnalyze(t, buildBandMatrix(t, corpus),
		Options{Method: ArticleMethod, K: 2, Seed: 1, Resamples: 4}).Clusterings
	stabilities := sliceutil.Map(c.Experiments, func(e *Experiment) float64 { return e.Stability })
	if c.AgglomerationResampleCount != 3 || !slices.Equal(stabilities, []float64{1, 1, 1}) {
		t.Errorf("%d resamples with stabilities %v, expected 3 with stability 1", c.AgglomerationResampleCount,
			stabilities)
	}
}

func TestPlaylistIsDominantOnlyIfClusterDependsOnIt(t *testing.T) {
	for expected, others := range map[int][]string{
		0:  {"Ann Xen . . . .", "Bea Yul . . . ."},
		-1: {"Ann Bea . . . .", "Ann Bea . . . ."},
	} {
		matrix := buildBandMatrix(t, newCorpus(slices.Concat([]string{"Ann Bea", "Xen Yul", "Xen Yul"}, others)...))
		if actual := findDominantPlaylist(matrix.getUnitRows(), [][]int{{0, 1}, {2, 3}}, 0); actual != expected {
			t.Errorf("with %q: column %d, expected %d", others, actual, expected)
		}
	}
}

func TestAlbumCohesionAndMainAlbum(t *testing.T) {
	albums := &AlbumIndex{
		IndexByRow: sliceutil.Generate(18, func(row int) int { return row / 6 }),
		Albums:     []Album{{Name: "First"}, {Name: "Second"}, {Name: "Third"}},
	}
	labels := []int{0, 0, 0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 1, 1, 1, 0, 2, 3}
	ranking := albums.RankByCohesion(
		&Experiment{Rows: sliceutil.MakeRange(18), Labels: labels, Clusters: make([]Cluster, 4)})
	if expected := []AlbumCohesion{{0, 6, 6, 1}, {2, 6, 3, 4}, {1, 6, 2, 3}}; !slices.Equal(ranking, expected) {
		t.Errorf("cohesion = %v, expected %v", ranking, expected)
	}
	albums.IndexByRow = append(albums.IndexByRow, slices.Repeat([]int{-1}, 50)...)
	mainAlbums := sliceutil.Map([][]int{{0, 6, 12}, {0, 6, 7}, {12}, sliceutil.MakeRange(68)},
		func(rows []int) string { return albums.findMainAlbum(rows, minKMeansAlbumShare) })
	if expected := []string{"", "Second", "Third", ""}; !slices.Equal(mainAlbums, expected) {
		t.Errorf("main albums = %q, expected %q", mainAlbums, expected)
	}
}

func TestFindReturnsRowOrTypedError(t *testing.T) {
	corpus := newCorpus("Halo Hello Intro Outro", "Solo")
	corpus.Tracks[3].Title, corpus.Tracks[3].Artists = "Intro", []string{"Other"}
	songs := buildMatrix(t, corpus, merge.Options{}, 2).Songs
	if row, err := songs.FindByArtist("intro", "Other"); err != nil || songs.Song(row).ID != "id-Outro" {
		t.Errorf("FindByArtist = %d, %v", row, err)
	}
	_, err := songs.Find("Intro")
	if ambiguous, ok := errors.AsType[*AmbiguousSongError](err); !ok || len(ambiguous.Songs) != 2 {
		t.Errorf("Intro: got %v, expected two matches", err)
	}
	_, err = songs.Find("Hallo")
	if unknown, ok := errors.AsType[*UnknownSongError](err); !ok || unknown.NearestTitles[0] != "Halo" {
		t.Errorf("Hallo: got %v, expected the suggestion Halo", err)
	}
}
