package workflow

import (
	"slices"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape/merge"
)

// buildKeywordTable counts, for each keyword of sample, the playlists that hold a song of catalog. The corpus alone
// cannot tell, because it also keeps guest appearances and similar names.
func buildKeywordTable(sample dataset.Sample, catalog *merge.Catalog) *reports.Table {
	isArtistTrack := func(track int32) bool { return catalog.SongIndexByTrack[track] >= 0 }
	hasArtist := map[string]bool{}
	for _, playlist := range sample.Corpus.Playlists {
		hasArtist[playlist.ID] = slices.ContainsFunc(playlist.Entries, isArtistTrack)
	}
	yields := make([]render.KeywordYield, len(sample.Keywords))
	for i, keyword := range sample.Keywords {
		yields[i] = render.KeywordYield{Keyword: keyword.Keyword, PlaylistCount: len(keyword.PlaylistIDs)}
		for _, id := range keyword.PlaylistIDs {
			if hasArtist[id] {
				yields[i].ArtistPlaylistCount++
			}
		}
	}
	return render.BuildKeywordTable(yields)
}
