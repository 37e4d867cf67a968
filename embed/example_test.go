package embed_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/playmine/playmine/embed"
)

func Example() {
	songs := []string{"Dawn", "Noon", "Dusk", "Night"}
	incidence := embed.FromDense(mat.NewDense(4, 5, []float64{ // songs × playlists
		1, 1, 0, 0, 0,
		1, 1, 1, 0, 0,
		0, 0, 1, 1, 1,
		0, 0, 0, 1, 1,
	}))
	lengths := []float64{10, 20, 10, 20, 40}
	tfidf := embed.TermFrequency(incidence, lengths).ScaleRows(embed.IDF(incidence))

	for _, n := range embed.Neighbors(tfidf, 2)[1] {
		fmt.Printf("Noon and %s: cosine %.2f, shared playlists %d\n", songs[n.Row], n.Similarity, n.Shared)
	}

	components, err := embed.PCA(tfidf.UnitRows(), 2, 1)
	if err != nil {
		log.Fatal(err)
	}
	for step, row := range embed.Path(components.Scores, []int{0, 2}, 10) {
		fmt.Println(step, songs[row])
	}
	// Output:
	// Noon and Dawn: cosine 0.75, shared playlists 2
	// Noon and Dusk: cosine 0.58, shared playlists 1
	// 0 Dawn
	// 1 Noon
	// 2 Dusk
}

func ExampleWard() {
	m := embed.FromDense(mat.NewDense(2, 5, []float64{
		1, 2, 3, 0, 0,
		0, 0, 0, 4, 6,
	}))
	fmt.Println(mat.Formatted(embed.Ward(m).Pool(2)))
	// Output:
	// ⎡2  0⎤
	// ⎣0  5⎦
}

func ExampleIndex_Search() {
	index := embed.NewIndex(embed.FromDense(mat.NewDense(3, 3, []float64{
		1, 0, 0,
		0, 1, 0,
		1, 0, 2,
	})))
	fmt.Printf("%+v\n", index.Search([]int32{0, 2}, []float64{1, 1}, 5))
	// Output: [{Row:2 Shared:2 Similarity:3} {Row:0 Shared:1 Similarity:1}]
}
