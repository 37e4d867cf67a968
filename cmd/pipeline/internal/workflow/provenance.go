package workflow

import (
	"fmt"
	"slices"
	"time"

	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape/demo"
)

const demoNotice = "This is a demo: the titles are real, but the playlists and the audio features are invented."

func formatCurrentDate() string { return time.Now().Format(time.DateOnly) }

// formatNotice returns the sentence that says that the data is invented or partial, or "".
func (r *reportRun) formatNotice() string {
	switch {
	case r.data.Source == demo.Service:
		return demoNotice
	case r.partialError != nil:
		return fmt.Sprintf("These results are partial: %v.", r.partialError)
	}
	return ""
}

// buildProvenanceSection returns the settings warnings and, after a scrape, the keyword table.
func (r *reportRun) buildProvenanceSection() render.Section {
	section := render.Section{Warnings: r.warnings}
	if r.data.Source != demo.Service && len(r.selection.sample.Keywords) > 0 {
		section.Tables = []*reports.Table{buildKeywordTable(r.selection.sample, r.selection.catalog)}
	}
	return section
}

// buildManifest returns the fields of run.json.
func (j *Job) buildManifest(run reportRun, report *reports.Report) reports.Manifest {
	warnings := slices.Concat(report.Warnings, report.Omissions)
	if report.Notice != "" {
		warnings = slices.Insert(warnings, 0, report.Notice)
	}
	corpus, matrix := run.selection.sample.Corpus, run.selection.matrix
	settings := j.Settings.Values()
	settings["min-playlists"] = matrix.Filter.MinPlaylists
	return reports.Manifest{
		Version: j.Version, RunDate: formatCurrentDate(), Settings: settings,
		Source: run.data.Source, Invented: run.data.Source == demo.Service,
		Partial: run.partialError != nil, Requests: run.requestCounts,
		ArtistID: run.selection.catalog.ArtistID,
		Artist:   run.selection.catalog.Artist, Songs: matrix.Songs.Len(), Playlists: matrix.ColumnCount(),
		ArtistPlaylists: matrix.ArtistPlaylistCount, PlaylistsRead: corpus.PlaylistsRead,
		Skipped: corpus.Skipped, Findings: report.Findings, Warnings: warnings,
	}
}
