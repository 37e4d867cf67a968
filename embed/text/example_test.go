package text_test

import (
	"fmt"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/embed/text"
)

// The worked example of Ross Hochwert's article: the cosines of three sentences.
func Example() {
	corpus := text.Parse([]string{"This sentence rules yeah", "This sentence rocks", "This phrase bad"})
	counts := text.Learn(corpus, text.Stems, 1).Counts()
	for _, n := range embed.Neighbors(counts, 2)[0] {
		fmt.Printf("sentences 0 and %d: %.3f\n", n.Row, n.Similarity)
	}
	// Output:
	// sentences 0 and 1: 0.577
	// sentences 0 and 2: 0.289
}

func ExampleTokens() {
	fmt.Printf("%q\n", text.Tokens("[Chorus]\n[00:12.30] Don’t go, Zoë\nStay"))
	// Output: ["don't" "go" "," "zoe" "\n" "stay"]
}
