package textformat_test

import (
	"fmt"

	"github.com/playmine/playmine/internal/textformat"
)

func Example() {
	fmt.Println(textformat.FormatCount(1, "song"), textformat.FormatCount(1263, "song"))
	fmt.Println(textformat.FormatPercent(0.014), textformat.FormatPercent(0.75))
	fmt.Println(textformat.FormatList([]string{"a", "b", textformat.Quote("c")}))
	// Output:
	// 1 song 1,263 songs
	// 1.4% 75%
	// a, b and “c”
}
