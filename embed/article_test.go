package embed

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/playmine/playmine/internal/testenv"
)

// articleData holds the data of Matt Kaufer's "Spo-tfidf-y", whose figures these tests reproduce.
type articleData struct {
	unitRows *Sparse // The normalized TF-IDF rows.
	titles   []string
	features map[string][]float64
}

func readArticle(t testing.TB) articleData {
	readRecords := func(name string) [][]string {
		text, err := os.ReadFile(testenv.GetDataPath(t, "article/"+name))
		if err != nil {
			t.Fatal(err)
		}
		records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		return records
	}
	parseNumber := func(text string) float64 {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatal(err)
		}
		return value
	}

	a, songs := articleData{features: map[string][]float64{}}, readRecords("features.csv")
	for _, song := range songs[1:] {
		a.titles = append(a.titles, song[1])
		for j := 3; j < len(song); j++ {
			a.features[songs[0][j]] = append(a.features[songs[0][j]], parseNumber(song[j]))
		}
	}
	const playlistCount = 1263
	incidence, lengths := mat.NewDense(len(a.titles), playlistCount, nil), make([]float64, playlistCount)
	for _, entry := range readRecords("playlists.csv")[1:] {
		j := int(parseNumber(entry[0][1:])) - 1
		incidence.Set(slices.Index(a.titles, entry[3]), j, 1)
		lengths[j] = parseNumber(entry[1])
	}
	counts := FromDense(incidence)
	a.unitRows = TFIDF(counts, lengths).UnitRows()
	return a
}

// formatTopCorrelations formats the five correlations of highest magnitude between a column and a feature.
func (a articleData) formatTopCorrelations(reduced *mat.Dense) string {
	type correlation struct {
		r       float64
		feature string
	}
	var correlations []correlation
	for j := range reduced.RawMatrix().Cols {
		for feature, values := range a.features {
			correlations = append(correlations,
				correlation{stat.Correlation(mat.Col(nil, j, reduced), values, nil), feature})
		}
	}
	slices.SortFunc(correlations, func(a, b correlation) int { return cmp.Compare(math.Abs(b.r), math.Abs(a.r)) })
	return strings.Trim(fmt.Sprintf("%.2v", correlations[:5]), "[]")
}

func TestArticleCorrelations(t *testing.T) {
	a := readArticle(t)
	tree := Ward(a.unitRows)
	// Feature names are truncated to two letters.
	const expectedPCA = "{0.69 sp} {-0.56 lo} {0.43 va} {0.4 ac} {0.39 en}"
	for _, expected := range []struct {
		size      int
		pca, ward string
	}{
		{1, "{0.69 sp} {-0.56 lo} {0.43 va} {0.4 ac} {-0.38 en}",
			"{0.41 en} {0.4 lo} {-0.39 ac} {-0.29 sp} {-0.14 va}"},
		{3, expectedPCA, "{0.72 sp} {-0.57 lo} {0.41 va} {-0.41 en} {0.4 lo}"},
		{9, expectedPCA, "{0.72 sp} {-0.57 lo} {0.42 en} {0.41 va} {-0.41 en}"},
		{27, expectedPCA, "{0.72 sp} {-0.57 lo} {0.41 va} {-0.41 en} {0.4 en}"},
		{81, expectedPCA, "{0.72 sp} {0.58 in} {-0.57 lo} {0.52 in} {0.41 in}"},
	} {
		if actual := a.formatTopCorrelations(mustComputePCA(t, a.unitRows,
			expected.size).Scores); actual != expected.pca {
			t.Errorf("PCA to %d: %s, expected %s", expected.size, actual, expected.pca)
		}
		if actual := a.formatTopCorrelations(tree.Pool(expected.size)); actual != expected.ward {
			t.Errorf("Ward to %d: %s, expected %s", expected.size, actual, expected.ward)
		}
	}
}

func TestArticlePaths(t *testing.T) {
	a := readArticle(t)
	for dimensions, expected := range map[int][]string{
		9: {"Love Lockdown", "Paranoid", "Lost In The World"},
		3: {
			"All Falls Down", "Big Brother", "Homecoming", "Gorgeous", "Runaway", "Heartless",
			"Drunk and Hot Girls", "Pinocchio Story", "I Love It",
		},
	} {
		row := func(title string) int {
			return slices.IndexFunc(a.titles, func(full string) bool { return strings.HasPrefix(full, title) })
		}
		actual := Path(mustComputePCA(t, a.unitRows, dimensions).Scores,
			[]int{row(expected[0]), row(expected[len(expected)-1])}, 10)
		if !slices.EqualFunc(actual, expected, func(i int, title string) bool { return i == row(title) }) {
			t.Errorf("%d dimensions: rows %v, expected %q", dimensions, actual, expected)
		}
	}
}
