package render

import (
	"fmt"
	"math"
	"strconv"

	"github.com/playmine/playmine/analysis"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
)

var robustnessNames = map[analysis.Robustness]string{analysis.Robust: "holds", analysis.RareSongsOnly: "rare songs"}

func (r *renderer) renderCorrelations() (section Section) {
	correlations := r.result.Correlations
	if correlations == nil {
		return section
	}
	if len(correlations.SkippedSizes) > 0 {
		section.Omissions = []string{textformat.Sprintf("%s in %s are too few for correlations at %s dimensions.",
			textformat.FormatCount(r.songs.Len(), "song"), textformat.FormatCount(r.matrix.ColumnCount(), "playlist"),
			textformat.FormatList(sliceutil.Map(correlations.SkippedSizes, strconv.Itoa)))}
	}
	table := buildCorrelationTable(correlations.Reductions)
	if table.Rows == 0 {
		return section
	}
	section.Tables = []*reports.Table{table}
	if r.result.Options.IncludeMap {
		section.Tables = append(section.Tables, r.buildComponentTable())
	}
	finding, warnings := formatCorrelationFinding(correlations)
	r.addArticleSentences(&section, table, []string{finding}, warnings)
	return section
}

// formatCorrelationFinding describes the strongest significant correlation and, if that is not robust, the strongest
// robust one.
func formatCorrelationFinding(correlations *analysis.Correlations) (finding string, warnings []string) {
	top, found := correlations.FindStrongest(analysis.Robust, analysis.RareSongsOnly)
	switch {
	case !correlations.HasSignificant():
		return "No audio feature goes with the way listeners group these songs by more than chance allows.", nil
	case !found:
		return "No audio feature goes with a principal component by more than chance allows, " +
			"though some go with a pool of playlists.", nil
	case top.Robustness == analysis.Robust:
		return fmt.Sprintf(
			"Songs that share playlists are alike in %s. This holds by rank (%.2f) and among common songs (%.2f).",
			formatCorrelation(top), top.Spearman, top.RCommon), nil
	}
	cause := "a few rare songs"
	if math.Abs(top.Spearman) >= math.Abs(top.R) { // A few outliers cannot produce a rank correlation this high.
		cause = "the rare songs"
	}
	finding = fmt.Sprintf("The strongest link between sound and playlists, beyond chance, is %s, but that rests on %s.",
		formatCorrelation(top), cause)
	if robust, found := correlations.FindStrongest(analysis.Robust); found {
		finding += " The strongest that holds is " + formatCorrelation(robust) + "."
	}
	amongCommon := "too few songs are common to check it"
	if !math.IsNaN(top.RCommon) {
		amongCommon = fmt.Sprintf("%.2f among common songs", top.RCommon)
	}
	return finding, []string{fmt.Sprintf("The correlation with %s, r = %.2f, rests on %s: it is %.2f by rank, and %s.",
		scrape.FeatureNames[top.Feature], top.R, cause, top.Spearman, amongCommon)}
}

func formatCorrelation(c analysis.Correlation) string {
	return fmt.Sprintf("%s (r = %.2f with principal component %d)", scrape.FeatureNames[c.Feature], c.R, c.Component+1)
}

func buildCorrelationTable(reductions []analysis.Reduction) *reports.Table {
	indexes := flattenIndexes(len(reductions), func(i int) int { return len(reductions[i].Correlations) })
	getReduction := func(i int) *analysis.Reduction { return &reductions[indexes[i].outer] }
	getCorrelation := func(i int) *analysis.Correlation { return &getReduction(i).Correlations[indexes[i].inner] }
	const description = "Each reduced column against each audio feature, the strongest first in each group."
	return newTable("correlations", description, len(indexes), columns{
		reports.Text("weighting", "tfidf, or frequency for tf alone. They differ only if a song is in every playlist.",
			func(i int) string { return getReduction(i).Weighting }),
		reports.Text("method", "The dimensionality reduction: pca or agglomeration.",
			func(i int) string { return getReduction(i).Method }),
		reports.Integer("dimensions", "The number of reduced columns.",
			func(i int) int { return getReduction(i).Size }),
		reports.Integer("rank", "The rank in its group, from 1.", func(i int) int { return int(indexes[i].inner) + 1 }),
		reports.Integer("component", "The reduced column, from 1.",
			func(i int) int { return getCorrelation(i).Component + 1 }),
		reports.Text("feature", "The audio feature.",
			func(i int) string { return scrape.FeatureNames[getCorrelation(i).Feature] }),
		reports.Real("r", "Pearson's correlation.", func(i int) float64 { return getCorrelation(i).R }),
		reports.Real("spearman", "Spearman's rank correlation, which is robust to outliers.",
			func(i int) float64 { return getCorrelation(i).Spearman }),
		reports.Real("r_common", "Pearson's correlation among common songs.",
			func(i int) float64 { return getCorrelation(i).RCommon }),
		reports.Real("q", "Spearman's p-value, with the Benjamini-Hochberg correction over this table.",
			func(i int) float64 { return getCorrelation(i).Q }),
		reports.Text("verdict",
			"holds; rare songs if it is weak among common songs; or empty if it is not significant.",
			func(i int) string { return robustnessNames[getCorrelation(i).Robustness] }),
	})
}

// buildComponentTable returns the reduced columns for the page's scatter plots.
func (r *renderer) buildComponentTable() *reports.Table {
	table := &reports.Table{Name: "components", Rows: r.songs.Len(), PageOnly: true}
	isAdded := map[string]bool{}
	for _, reduction := range r.result.Correlations.Reductions {
		for component := range reduction.Size {
			name := fmt.Sprintf("%s/%s/%d/%d", reduction.Weighting, reduction.Method, reduction.Size, component+1)
			if reduction.Method == analysis.PCAReduction { // A principal component is the same at every size.
				name = fmt.Sprintf("%s/pca/%d", reduction.Weighting, component+1)
			}
			if !isAdded[name] {
				isAdded[name] = true
				table.Columns = append(table.Columns,
					reports.Real(name, "", func(row int) float64 { return reduction.Scores.At(row, component) }))
			}
		}
	}
	return table
}
