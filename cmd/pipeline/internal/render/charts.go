package render

import (
	"slices"
	"time"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
)

// barChartSpec describes a workbook chart with one bar for each of the first maxRows rows of a table.
type barChartSpec struct {
	title        string
	labelColumn  string
	valueColumns []string
	numberFormat string
	maxRows      int
	filterRows   func(*reports.Table) []int // If set, only these rows are candidates.
}

// barChartSpecs is indexed by table name.
var barChartSpecs = map[string]barChartSpec{
	"ranking_popularity":  {"Most popular songs, in playlists", "song", []string{"playlists"}, "#,##0", 10, nil},
	"ranking_distinctive": {"Most distinctive songs", "song", []string{"distinctiveness"}, "0.000", 10, nil},
	"ranking_magnitude":   {"Largest TF-IDF magnitudes", "song", []string{"magnitude"}, "0.000", 10, nil},
	"related_artists":     {"Related artists", "related_artist", []string{"similarity"}, "0.00", 10, nil},
	"cluster_summary": {
		"Songs in each cluster", "cluster_name", []string{"songs"}, "#,##0", 12, selectFirstExperimentRows,
	},
	"experiments": {
		"Stability and album agreement", "experiment", []string{"stability", "album_agreement"}, "0.00", 8, nil,
	},
	"correlations": {
		"Each feature’s strongest correlation", "feature", []string{"r", "r_common"}, "0.00", 9,
		selectStrongestCorrelationRows,
	},
	"variance": {"Explained variance by component", "component", []string{"explained"}, "0.0%", 9, nil},
	"scores":   {"Classifier scores", "classifier", []string{"macro_f1", "accuracy"}, "0.00", 10, nil},
	"genres":   {"F1 for each genre", "genre", []string{"f1"}, "0.00", 14, nil},
}

// buildCharts returns the workbook charts of table.
func buildCharts(table *reports.Table) []reports.Chart {
	if table.Name == "trend" {
		return buildTrendCharts(table)
	}
	spec, hasSpec := barChartSpecs[table.Name]
	isMissing := func(name string) bool { return table.FindColumn(name) == nil }
	if !hasSpec || isMissing(spec.labelColumn) || slices.ContainsFunc(spec.valueColumns, isMissing) {
		return nil
	}
	rows := sliceutil.MakeRange(min(table.Rows, spec.maxRows))
	if spec.filterRows != nil {
		rows = spec.filterRows(table)
	}
	rows = rows[:min(len(rows), spec.maxRows)]

	chart := reports.Chart{Title: spec.title, NumberFormat: spec.numberFormat}
	for _, row := range rows {
		chart.Categories = append(chart.Categories, table.FindColumn(spec.labelColumn).FormatCell(row))
	}
	for _, name := range spec.valueColumns {
		series := reports.Series{Name: name}
		for _, row := range rows {
			series.Values = append(series.Values, table.FindColumn(name).Number(row))
		}
		chart.Series = append(chart.Series, series)
	}
	return []reports.Chart{chart}
}

func selectFirstExperimentRows(table *reports.Table) []int {
	experiment := table.FindColumn("experiment")
	return sliceutil.FindIndexes(table.Rows, func(row int) bool { return experiment.Text(row) == experiment.Text(0) })
}

// selectStrongestCorrelationRows returns the first row of each feature for the article's setting: TF-IDF and nine
// principal components. The table lists the strongest correlation of a setting first.
func selectStrongestCorrelationRows(table *reports.Table) []int {
	var rows []int
	isSeen := map[string]bool{}
	for row := range table.Rows {
		feature := table.FindColumn("feature").Text(row)
		isArticleSetting := table.FindColumn("weighting").Text(row) == "tfidf" &&
			table.FindColumn("method").Text(row) == "pca" && table.FindColumn("dimensions").Number(row) == 9
		if isArticleSetting && !isSeen[feature] {
			isSeen[feature] = true
			rows = append(rows, row)
		}
	}
	return rows
}

// buildTrendCharts returns a line chart of the monthly adds of the songs with the most adds in the latest months.
// The table is in order of month.
func buildTrendCharts(table *reports.Table) []reports.Chart {
	const maxMonthCount, maxSongCount, monthLayout = 24, 5, "2006-01"
	if table.Rows == 0 {
		return nil
	}
	month, adds := table.FindColumn("month"), table.FindColumn("adds")
	lastMonth, _ := time.Parse(monthLayout, month.Text(table.Rows-1)) // BuildTrendSection formatted it.
	chart := reports.Chart{Title: "Adds by month of the most added songs", IsLine: true, NumberFormat: "#,##0"}
	for age := maxMonthCount - 1; age >= 0; age-- {
		if name := lastMonth.AddDate(0, -age, 0).Format(monthLayout); name >= month.Text(0) {
			chart.Categories = append(chart.Categories, name)
		}
	}

	var songs sliceutil.Interner[int]
	var totals []float64
	var rowsBySong [][]int
	for row := table.Rows - 1; row >= 0 && month.Text(row) >= chart.Categories[0]; row-- {
		if table.SongRow(row) < 0 {
			continue
		}
		song := songs.Intern(table.SongRow(row))
		if songs.Len() > len(totals) {
			totals, rowsBySong = append(totals, 0), append(rowsBySong, nil)
		}
		totals[song] += adds.Number(row)
		rowsBySong[song] = append(rowsBySong[song], row)
	}
	for _, song := range sliceutil.Take(sliceutil.ArgsortDescending(totals), maxSongCount) {
		values := make([]float64, len(chart.Categories))
		for _, row := range rowsBySong[song] {
			values[slices.Index(chart.Categories, month.Text(row))] = adds.Number(row)
		}
		title := table.FindColumn("song").Text(rowsBySong[song][0])
		chart.Series = append(chart.Series, reports.Series{Name: title, Values: values})
	}
	return []reports.Chart{chart}
}
