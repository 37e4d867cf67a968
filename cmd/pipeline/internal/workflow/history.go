package workflow

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/analysis/history"
	"github.com/playmine/playmine/analysis/placement"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/merge"
)

// recordHistory updates the history with result, and returns the report's sections on placements and changes.
func (j *Job) recordHistory(run reportRun, result *analysis.Result) (render.Section, error) {
	comparison, err := j.compareWithHistory(run, result)
	if err != nil {
		return render.Section{}, err
	}
	return render.Concat(
		render.BuildHistorySection(result.Matrix.Songs, comparison), j.renderPlacements(result, comparison),
	), nil
}

// compareWithHistory adds a complete run to the history of its series, and compares it with the earlier runs.
func (j *Job) compareWithHistory(run reportRun, result *analysis.Result) (*history.Comparison, error) {
	root := filepath.Join(run.data.DataDirectory, "history", run.data.Source)
	series := j.buildSeries(run.data.DataDirectory, run.data.Scope, run.selection.catalog)
	snapshot := buildSnapshot(result, run.partialError != nil)
	comparison, err := history.Update(root, series, snapshot, j.Settings.Since)
	if err != nil {
		return nil, fmt.Errorf("read the history: %w", err)
	}
	for _, err := range comparison.CorruptFiles {
		j.Logger.Warnf("%v; the history continues without this file, and you can delete it", err)
	}
	if comparison.WriteError != nil {
		j.Logger.Warnf("the history was not updated: %v; --data names another directory", comparison.WriteError)
	}
	if start := comparison.Start; start != nil && !start.HasOtherSeries && run.data.Source != demo.Service {
		j.Logger.Infof("This run starts a new history, because %s has no earlier run of %s.",
			root, cmp.Or(run.selection.catalog.Artist, "all artists"))
	}
	return comparison, nil
}

// renderPlacements returns the sections on placements over time. --method article omits them.
func (j *Job) renderPlacements(result *analysis.Result, comparison *history.Comparison) render.Section {
	if j.Settings.Method == configs.ArticleMethod {
		return render.Section{}
	}
	matrix := result.Matrix
	trend := placement.CountMonthlyAdds(matrix.Corpus, matrix.Songs.Catalog())
	sections := []render.Section{
		render.BuildPeriodSection(result, comparison),
		render.BuildTrendSection(matrix.Songs, trend, placement.FindRises(trend)),
	}
	if !matrix.Songs.HasAllArtists() || slices.Contains(j.Settings.Formats, reports.Parquet) {
		sections = append(sections, render.BuildPlacementSection(matrix))
	}
	return render.Concat(sections...)
}

// buildSnapshot returns the magnitudes and the leading clusters of result.
func buildSnapshot(result *analysis.Result, isPartial bool) *history.Snapshot {
	songs := result.Matrix.Songs
	snapshot := &history.Snapshot{
		Date: formatCurrentDate(), Corpus: result.Matrix.Corpus, Catalog: songs.Catalog(), IsPartial: isPartial,
		Songs: make([]history.AnalyzedSong, songs.Len()),
	}
	for row := range snapshot.Songs {
		snapshot.Songs[row] = history.AnalyzedSong{
			Index: int32(songs.CatalogIndex(row)), Magnitude: result.Magnitudes.Values[row], Confidence: math.NaN(),
		}
	}
	leading := result.Clusterings.Leading()
	if leading == nil {
		return snapshot
	}
	snapshot.Method = leading.Name
	for i := range leading.Clusters {
		snapshot.ClusterNames = append(snapshot.ClusterNames, render.FormatClusterName(songs, &leading.Clusters[i]))
	}
	for point, row := range leading.Rows {
		snapshot.Songs[row].Cluster = leading.Labels[point] + 1
		if leading.Confidences != nil {
			snapshot.Songs[row].Confidence = leading.Confidences[point]
		}
	}
	return snapshot
}

// buildSeries identifies the runs that the current one is compared with.
func (j *Job) buildSeries(dataDirectory string, sourceScope []string, catalog *merge.Catalog) history.Series {
	series := history.Series{
		Scope:    []string{history.ArtistPrefix + names.Fold(catalog.Artist)},
		ArtistID: catalog.ArtistID,
	}
	if j.Settings.History != "" {
		series.Scope = append(series.Scope, "history "+names.Fold(j.Settings.History))
		return series
	}
	series.Scope = slices.Concat(series.Scope, sourceScope, j.listFilterScope(catalog))
	for _, path := range j.Settings.Input {
		path = makeAbsolute(path)
		series.Scope = append(series.Scope, history.InputPrefix+path)
		if relativePath, err := filepath.Rel(makeAbsolute(dataDirectory), path); err == nil {
			series.RelativeInputs = append(series.RelativeInputs, filepath.ToSlash(relativePath))
		}
	}
	slices.Sort(series.Scope)
	slices.Sort(series.RelativeInputs)
	series.Scope, series.RelativeInputs = slices.Compact(series.Scope), slices.Compact(series.RelativeInputs)
	return series
}

// makeAbsolute returns path unchanged if the working directory is unknown.
func makeAbsolute(path string) string {
	if absolutePath, err := filepath.Abs(path); err == nil {
		return absolutePath
	}
	return path
}

// listFilterScope lists the filters that two runs must share to be compared. The entries determine the name of a
// stored directory, so their text is fixed, and a new setting must add none at its default.
func (j *Job) listFilterScope(catalog *merge.Catalog) []string {
	settings := j.Settings
	scope := []string{
		fmt.Sprint("min-songs ", settings.MinSongs), fmt.Sprint("min-playlists ", settings.EffectiveMinPlaylists()),
		fmt.Sprint("k ", int(settings.K)),
	}
	if settings.Guest {
		scope = append(scope, "guest")
	}
	for _, id := range settings.ExcludePlaylist {
		scope = append(scope, "exclude "+scrape.ParseID("playlist", id))
	}
	for _, column := range settings.Column {
		scope = append(scope, "column "+column)
	}
	for _, rule := range catalog.Rules {
		scope = append(scope, fmt.Sprintf("merge %q %t", rule.Songs, rule.Apart))
	}
	for name, keywords := range settings.ArtistKeywords {
		if names.Fold(name) == names.Fold(catalog.Artist) {
			scope = append(scope, fmt.Sprintf("keywords %q", slices.Sorted(slices.Values(keywords))))
		}
	}
	return scope
}
