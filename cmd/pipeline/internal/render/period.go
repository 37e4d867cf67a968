package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/history"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
)

// maxNamedItems bounds the songs, and the playlists of each, that a summary sentence names.
const maxNamedItems = 3

// periodSummary aggregates the placement changes of a comparison period.
type periodSummary struct {
	comparison                    *history.Comparison
	addCount, dropCount, newCount int // newCount is the number of playlists that are new to the sample.
	// edits holds the adds and drops of each song by Song.Index, the most followed playlist first.
	edits map[int32][]history.PlacementChange
}

func summarizePeriod(comparison *history.Comparison) *periodSummary {
	summary := &periodSummary{comparison: comparison, edits: map[int32][]history.PlacementChange{}}
	newPlaylists := map[[2]string]bool{}
	for _, change := range comparison.PlacementChanges {
		switch change.Kind {
		case history.Added:
			summary.addCount++
		case history.Dropped:
			summary.dropCount++
		case history.EnteredSample:
			newPlaylists[[2]string{change.PlaylistID, change.PlaylistName}] = true
			continue
		case history.LeftSample:
			continue
		}
		summary.edits[change.Song.Index] = append(summary.edits[change.Song.Index], change)
	}
	summary.newCount = len(newPlaylists)
	return summary
}

// BuildPeriodSection renders the adds and drops of the comparison period and, for one artist, the tables from which
// [BuildIndex] compares artists.
func BuildPeriodSection(result *analysis.Result, comparison *history.Comparison) Section {
	songs, summary := result.Matrix.Songs, summarizePeriod(comparison)
	section := Section{Tables: []*reports.Table{buildPlacementChangeTable(songs, comparison.PlacementChanges)}}
	if len(comparison.PlacementChanges) > 0 || slices.ContainsFunc(comparison.Changes, isRiserOrFaller) {
		section.Findings = []string{summary.formatSentences()}
	}
	if !songs.HasAllArtists() {
		section.Tables = append(
			section.Tables,
			buildArtistRowTable(result, summary),
			buildPlaylistKeyTable(result.Matrix),
		)
	}
	return section
}

// formatSentences says how many placements changed, which songs rose and fell, and which playlists caused that.
func (s *periodSummary) formatSentences() string {
	baseline := s.comparison.Baseline
	if baseline == nil {
		return "There is no earlier run to compare with yet."
	}
	counts := textformat.FormatCount(s.addCount, "add") + " and " + textformat.FormatCount(s.dropCount, "drop")
	if s.newCount > 0 {
		counts += ", and " + textformat.FormatCount(s.newCount, "playlist") + " new to the sample"
	}
	startDate := s.comparison.PlacementStartDate
	if startDate == "" {
		counts = "adds and drops are unknown"
	} else if startDate != baseline.Date {
		counts += " (counted from " + startDate + ", the oldest run with stored placements)"
	}
	sentences := []string{"Since " + baseline.Date + ": " + counts + "."}
	for _, kind := range []history.ChangeKind{history.New, history.Riser, history.Faller} {
		namedCount := 0
		for _, change := range s.comparison.Changes {
			// A song that came with a change of the sample has no edit, and is no news.
			hasCause := kind != history.New || len(s.edits[change.Song.Index]) > 0
			if change.Kind == kind && hasCause && namedCount < maxNamedItems {
				namedCount++
				sentences = append(sentences, s.formatChange(change))
			}
		}
	}
	if len(sentences) == 1 && s.addCount+s.dropCount > 0 {
		sentences = append(sentences, "No song rose or fell beyond chance.")
	}
	return strings.Join(append(sentences, listCountScopeNotes(s.comparison)...), " ")
}

func isRiserOrFaller(change history.Change) bool {
	return change.Kind == history.Riser || change.Kind == history.Faller
}

// listCountScopeNotes returns a sentence if the counts of risers and fallers can differ from the songs' totals, which
// they do when playlists entered or left the sample.
func listCountScopeNotes(comparison *history.Comparison) []string {
	hasSampleChanged := slices.ContainsFunc(comparison.PlacementChanges, func(change history.PlacementChange) bool {
		return change.Kind == history.EnteredSample || change.Kind == history.LeftSample
	})
	if !comparison.HasPanel || !hasSampleChanged || !slices.ContainsFunc(comparison.Changes, isRiserOrFaller) {
		return nil
	}
	return []string{"Risers and fallers count only the playlists that both runs read."}
}

func (s *periodSummary) formatChange(change history.Change) string {
	sentence, editKind, verb := textformat.Quote(change.Song.Title), history.Added, "added"
	switch change.Kind {
	case history.Riser:
		sentence += textformat.Sprintf(" rose from %d to %d playlists", change.CountBefore, change.CountNow)
	case history.Faller:
		sentence += textformat.Sprintf(" fell from %d to %d playlists", change.CountBefore, change.CountNow)
		editKind, verb = history.Dropped, "dropped"
	default:
		sentence += " is new, in " + textformat.FormatCount(change.CountNow, "playlist")
	}
	var playlists []string
	for _, edit := range s.edits[change.Song.Index] {
		if edit.Kind == editKind {
			name := textformat.Quote(cmp.Or(edit.PlaylistName, edit.PlaylistID))
			if edit.Followers != nil {
				name += " (" + textformat.FormatCount(*edit.Followers, "follower") + ")"
			}
			playlists = append(playlists, name)
		}
	}
	if len(playlists) > 0 {
		sentence += ", " + verb + " by " + strings.Join(playlists[:min(maxNamedItems, len(playlists))], ", ")
	}
	if len(playlists) > maxNamedItems {
		sentence += textformat.Sprintf(" and %d more", len(playlists)-maxNamedItems)
	}
	return sentence + "."
}

// listTitles returns the titles of the songs with a change of the given kind, separated by commas.
func (s *periodSummary) listTitles(kind history.ChangeKind) string {
	var titles []string
	for _, change := range s.comparison.Changes {
		if change.Kind == kind {
			titles = append(titles, change.Song.Title)
		}
	}
	return strings.Join(titles, ", ")
}
