package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/continuation"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
)

// maxListedUnknownSongs is the number of titles in the summary of unknown songs.
const maxListedUnknownSongs = 3

// BuildContinuationTable returns the suggestions, grouped by seed playlist and the best first.
func BuildContinuationTable(results []continuation.Result) *reports.Table {
	rows := flattenIndexes(len(results), func(i int) int { return len(results[i].Suggestions) })
	get := func(row int) *continuation.Suggestion { return &results[rows[row].outer].Suggestions[rows[row].inner] }
	return newTable("continuation", "The songs that would best continue each playlist.", len(rows), columns{
		reports.Text("playlist_id", "The playlist to continue.",
			func(row int) string { return results[rows[row].outer].Seed.ID }),
		reports.Integer("rank", "1 is the best.", func(row int) int { return int(rows[row].inner) + 1 }),
		reports.Text("track_id", "The song's most listed release.", func(row int) string { return get(row).Song.ID }),
		reports.Text("song", "The song's title.", func(row int) string { return get(row).Song.Title }),
		reports.Text("artist", "Its first artist.", func(row int) string { return get(row).Song.Artist() }),
		reports.Text("reason", "The given songs that led to it.",
			func(row int) string { return formatSuggestionReason(get(row)) }),
	})
}

var suggestionPhrases = [...]string{
	continuation.ListedWithSong: "listed with ", continuation.SameAlbum: "same album as ",
	continuation.SameArtist: "same artist as ", continuation.ListedWithArtist: "listed with the artist of ",
	continuation.SimilarTitle: "listed under a similar title", continuation.Popular: "popular",
}

func formatSuggestionReason(suggestion *continuation.Suggestion) string {
	phrase, seeds := suggestionPhrases[suggestion.Reason], suggestion.Seeds
	switch {
	case seeds[1] != nil:
		return phrase + getSeedName(seeds[0]) + " + " + getSeedName(seeds[1])
	case seeds[0] != nil:
		return phrase + getSeedName(seeds[0])
	}
	return phrase
}

func getSeedName(track *scrape.Track) string { return cmp.Or(track.Title, track.ID, "the title") }

// BuildContinuationPlaylist returns the suggestions of result as a playlist.
func BuildContinuationPlaylist(result continuation.Result) reports.Playlist {
	return reports.Playlist{
		Title: cmp.Or(result.Seed.Title, "Playlist") + scrape.ContinuationSuffix,
		Songs: sliceutil.Map(result.Suggestions, func(s continuation.Suggestion) reports.Song {
			return NewPlaylistEntry(s.Song)
		}),
	}
}

// ListUnknownSongNotes describes the seed songs that the corpus lacks. Unless isVerbose, two or more share one line,
// except for those that have near matches to show.
func ListUnknownSongNotes(results []continuation.Result, isVerbose bool) (notes []string) {
	var summarized []continuation.UnknownSong
	var summarizedNotes []string
	for _, result := range results {
		location := ""
		if len(results) > 1 {
			location = fmt.Sprintf(" in %q", result.Seed.ID)
		}
		for _, song := range result.UnknownSongs {
			if note := FormatUnknownSong(song, location); isVerbose || len(song.NearestSongs) > 0 {
				notes = append(notes, note)
			} else {
				summarized, summarizedNotes = append(summarized, song), append(summarizedNotes, note)
			}
		}
	}
	if len(summarized) < 2 {
		return append(notes, summarizedNotes...)
	}
	examples := sliceutil.Map(sliceutil.Take(summarized, maxListedUnknownSongs), formatUnknownTitle)
	knownArtistCount := len(sliceutil.Filter(summarized, func(song continuation.UnknownSong) bool {
		return song.HasKnownArtist
	}))
	return append(notes, textformat.Sprintf(
		"%d unknown songs, such as %s: going by the artist for %d, and leaving out %d; "+
			"--verbose lists them", len(summarized), textformat.FormatList(examples), knownArtistCount,
		len(summarized)-knownArtistCount))
}

// FormatUnknownSong describes one song that the corpus lacks. location follows the song's name.
func FormatUnknownSong(song continuation.UnknownSong, location string) string {
	note := "unknown song " + formatUnknownTitle(song) + location
	if song.HasKnownArtist {
		note += ": going by its artist"
	} else {
		note += ": left out"
	}
	return note + formatNearestSongHint(song)
}

func formatUnknownTitle(song continuation.UnknownSong) string {
	return fmt.Sprintf("%q%s", cmp.Or(song.Track.Title, song.Track.ID), formatByArtist(song.Track.Artist()))
}

func formatNearestSongHint(song continuation.UnknownSong) string {
	if len(song.NearestSongs) == 0 {
		return ""
	}
	return ". The nearest songs are:\n  " + strings.Join(sliceutil.Map(song.NearestSongs, analysis.FormatSong), "\n  ")
}

// ListContinuationNotes returns a line for the seeds that share nothing with the corpus, and a line for those that
// have no suggestion.
func ListContinuationNotes(results []continuation.Result) (notes []string) {
	addNote := func(text string, predicate func(continuation.Result) bool) {
		matches := sliceutil.Filter(results, predicate)
		if len(matches) == 0 {
			return
		}
		subject := fmt.Sprintf("%q", matches[0].Seed.ID)
		if len(matches) > 1 {
			subject += " (like " + textformat.FormatCount(len(matches)-1, "other playlist") + ")"
		}
		notes = append(notes, subject+text)
	}
	addNote(" shares no song, artist or title with the playlists read: it gets the most listed songs",
		func(result continuation.Result) bool { return result.IsUnmatched })
	addNote(" already has every song that could be suggested",
		func(result continuation.Result) bool { return len(result.Suggestions) == 0 })
	return notes
}

// BuildEvaluationTable returns the mean metrics of each model.
func BuildEvaluationTable(evaluation *continuation.Evaluation) *reports.Table {
	models := evaluation.Models
	return newTable("evaluation", "How well each model predicted the hidden songs of playlists.", len(models), columns{
		reports.Text("model", "The model that made the suggestions.", func(i int) string { return models[i].Name }),
		reports.Real("r_precision", "The share of hits among as many suggestions as there are hidden songs.",
			func(i int) float64 { return models[i].Mean.RPrecision }),
		reports.Real("ndcg", "The normalized discounted cumulative gain.",
			func(i int) float64 { return models[i].Mean.NDCG }),
		reports.Real("clicks", "The pages of ten before the first hit.",
			func(i int) float64 { return models[i].Mean.Clicks }),
		reports.Real("ndcg_error", "The standard error of ndcg.",
			func(i int) float64 { return models[i].NDCGStandardError }),
		reports.Integer("playlists", "The playlists held out.", func(int) int { return evaluation.HeldOutCount }),
	})
}

// FormatEvaluationSummary describes the split of an evaluation.
func FormatEvaluationSummary(evaluation *continuation.Evaluation) string {
	summary := fmt.Sprintf("Held out %d playlists and trained on %d", evaluation.HeldOutCount, evaluation.TrainingCount)
	if evaluation.DuplicateCount > 0 {
		summary += fmt.Sprintf(", without %d near-copies of those held out", evaluation.DuplicateCount)
	}
	return summary + ". Higher r_precision and ndcg are better, and fewer clicks."
}
