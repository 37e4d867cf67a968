package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// maxListedNamesakes is the number of other artists that FormatNamesakes lists.
const maxListedNamesakes = 5

// FormatNamesakes says which of several artists with one name was chosen, and how to choose another.
// The chosen artist is namesakes[0].
func FormatNamesakes(namesakes []merge.Namesake) string {
	describe := func(namesake merge.Namesake) string {
		return fmt.Sprintf("%s (%s, with %s)", namesake.Name,
			textformat.FormatCount(namesake.PlaylistCount, "playlist"), textformat.Quote(namesake.TopTitle))
	}
	alternatives := sliceutil.Map(sliceutil.Take(namesakes[1:], maxListedNamesakes), func(other merge.Namesake) string {
		return fmt.Sprintf("--artist %s for %s", cmp.Or(scrape.FormatURL("artist", other.ID), other.ID),
			describe(other))
	})
	return fmt.Sprintf("%d artists have this name, and the chosen one is %s. To choose another, give %s.",
		len(namesakes), describe(namesakes[0]), strings.Join(alternatives, ", or "))
}
