package genre

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/playmine/playmine/analysis/genre/demolyrics"
	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/internal/errkind"
)

func trainModel(t testing.TB, classifier string, songs []Song) *Model {
	t.Helper()
	m, err := Train(t.Context(), songs, Options{Classifier: classifier, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// parseSongs converts lines of the form "genre: lyrics" to songs, each with its own artist.
func parseSongs(lines ...string) (songs []Song) {
	for i, line := range lines {
		genre, lyrics, _ := strings.Cut(line, ": ")
		songs = append(songs, Song{Artist: fmt.Sprint("A", i), Title: fmt.Sprint("T", i), Genre: genre, Lyrics: lyrics})
	}
	return songs
}

var fewSongs = parseSongs(
	"country: My truck and my whiskey",
	"metal: Blood on the steel throne",
	"pop: Dancing at the party",
	"country: Whiskey on the porch, dirt on the truck",
	"metal: Steel and doom and blood",
	"pop: Party kisses, dance all summer",
	"country: Dirt road, old truck",
	"country: Porch light and whiskey",
	"country: Boots in the dirt",
)

func TestTrainOnFewSongs(t *testing.T) {
	tests := parseSongs(
		"country: TRUCKS and Whiskey",
		"metal: [Chorus]\n[00:10.00]blóod, steel",
		"pop: Don’t stop dancing, parties",
		"unknown: ",
		"unknown: zzz qqq",
		"unknown: the and my",
		"unknown: [truck]",
	)
	for _, classifier := range ListClassifiers() {
		for _, size := range []int{3, 6, len(fewSongs)} {
			for i, p := range trainModel(t, classifier, fewSongs[:size]).Explain(tests) {
				unknown := tests[i].Genre == Unknown
				if p.Genre != tests[i].Genre || math.IsNaN(p.Confidence) != unknown || (len(p.Words) == 0) != unknown ||
					p.RunnerUp == p.Genre ||
					p.Confidence > 0.99 {
					t.Errorf("%s on %d songs: %q gives %+v", classifier, size, tests[i].Lyrics, p)
				}
			}
		}
	}
}

func TestArticleIsAPlainVoteOfFive(t *testing.T) {
	// The nearest two are jazz, the next three rock, and the rest jazz again.
	m := trainModel(
		t,
		Article,
		parseSongs("jazz: rain", "jazz: rain a1", "rock: rain b1 b2", "rock: rain c1 c2", "rock: rain d1 d2",
			"jazz: rain e1 e2 e3", "jazz: rain f1 f2 f3", "rock: moon g1", "jazz: moon h1 h2"),
	)
	got := m.Explain(parseSongs("?: raining", "?: moon"))
	if expected := []NearestSong{
		{0, "A0", "T0", "jazz"},
		{1, "A1", "T1", "jazz"},
		{2, "A2", "T2", "rock"},
	}; got[0].Genre != "rock" ||
		!slices.Equal(got[0].Nearest, expected) {
		t.Errorf("three against two: %+v", got[0])
	}
	if got[1].Genre != "rock" {
		t.Errorf("a tie must go to the nearest: %+v", got[1])
	}
}

func TestDecisiveWordsBelongToPredictedGenre(t *testing.T) {
	song := parseSongs(
		"?: The night and the whiskey, I don't need your love, just my truck on the porch, heart and time",
	)
	for _, classifier := range ListClassifiers() {
		p := trainModel(t, classifier, demolyrics.Generate(1)).Explain(song)[0]
		if p.Genre != "country" || !slices.Contains([]string{"truck", "whiskey", "porch"}, p.Words[0]) ||
			len(p.Nearest) != maxNearestSongs {
			t.Errorf("%s: %+v", classifier, p)
		}
	}
}

func TestPredictionsAreIndependentOfCoreCountAndBatch(t *testing.T) {
	songs := demolyrics.Generate(2)[:40]
	for _, classifier := range []string{Stack, KNN} {
		together := trainModel(t, classifier, demolyrics.Generate(1)[:200]).Explain(songs)
		cores := runtime.GOMAXPROCS(1)
		m := trainModel(t, classifier, demolyrics.Generate(1)[:200])
		runtime.GOMAXPROCS(cores)
		for i := range songs {
			if singlePrediction := m.Explain(songs[i : i+1])[0]; !reflect.DeepEqual(singlePrediction, together[i]) {
				t.Fatalf("%s: %+v alone, but %+v with others", classifier, singlePrediction, together[i])
			}
		}
	}
}

func TestKNNKeepsTheBestOfEachCurve(t *testing.T) {
	m := trainModel(t, KNN, demolyrics.Generate(1))
	best, chosen := map[string]float64{}, map[string]Trial{}
	for _, point := range m.Tuning {
		best[point.Setting] = max(best[point.Setting], point.MacroF1)
		if point.Chosen {
			chosen[point.Setting] = point
		}
	}
	for setting, value := range map[string]any{
		"k": m.vote.K, "similarity power": m.vote.Power, "genre balance": m.vote.Balance,
		"similarity": m.search.Similarity, "terms": m.search.Terms,
	} {
		if point := chosen[setting]; point.Value != fmt.Sprint(value) || point.MacroF1 != best[setting] {
			t.Errorf("%s is %v; chose %+v, and the best is %v", setting, value, point, best[setting])
		}
	}
}

func TestEveryClassifierShowsProgress(t *testing.T) {
	for _, classifier := range ListClassifiers() {
		var steps, bound atomic.Int64
		_, err := Train(
			t.Context(),
			demolyrics.Generate(1)[:100],
			Options{Classifier: classifier, Progress: func(_, total int64) { steps.Add(1); bound.Store(total) }},
		)
		if err != nil || steps.Load() < crossval.FoldCount || steps.Load() > bound.Load() {
			t.Errorf("%s: %d of %d steps, %v", classifier, steps.Load(), bound.Load(), err)
		}
	}
}

func TestGenreSpellingsAreOneGenre(t *testing.T) {
	m := trainModel(
		t,
		Bayes,
		SelectLabeled(
			parseSongs(
				"Hip-Hop: mic",
				"hip hop: rhyme",
				"HIPHOP: flow",
				"Rock: guitar",
				"Unknown : moon",
				"-: moon",
				"jazz:  ",
			),
		),
	)
	if expected := []string{"Hip-Hop", "Rock"}; !slices.Equal(m.Genres, expected) {
		t.Errorf("got %q, expected %q", m.Genres, expected)
	}
}

func TestTrainRejectsInvalidGenreCounts(t *testing.T) {
	var many []string
	for i := range crossval.MaxGenres + 1 {
		many = append(many, fmt.Sprintf("g%d: rain", i))
	}
	for expected, lines := range map[string][]string{
		"two genres": {"pop: rain", "rock: the"}, "no song": {"pop: ...", "rock: the"}, "limit of 200": many,
	} {
		if _, err := Train(
			t.Context(),
			parseSongs(lines...),
			Options{Classifier: Stack},
		); !errors.Is(err, errkind.ErrInput) ||
			!strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an input error with %q", err, expected)
		}
	}
}
