package render

import (
	"slices"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/textformat"
	"github.com/playmine/playmine/reports"
)

// BuildIndex returns the tables at the top of the output directory: every artist's songs and, if comparesArtists is
// set, the comparison of the artists and their changes.
func BuildIndex(published []reports.PublishedReport, comparesArtists bool) (*reports.Report, error) {
	var artists []artistReport
	for _, report := range published {
		if report.Manifest.Artist == "" {
			continue
		}
		tables, err := report.ReadTables()
		if err != nil {
			return nil, err
		}
		artists = append(artists, artistReport{report, tables})
	}
	if len(artists) == 0 {
		return &reports.Report{Title: "Reports"}, nil
	}
	index := reports.Report{
		Title: textformat.FormatCount(len(artists), "artist"), Subtitle: "How listeners use each artist’s songs.",
	}
	songs := concatenateTables(artists, songTableName, "artists", "The songs of every artist.")
	if !comparesArtists {
		songs.Formats = []string{reports.CSV, reports.Parquet}
		index.Tables = []*reports.Table{songs}
		return DeclareLayout(index), nil
	}
	slices.SortStableFunc(artists, func(a, b artistReport) int {
		return b.published.Manifest.ArtistPlaylists - a.published.Manifest.ArtistPlaylists
	})
	index.Subtitle, index.Findings = "What happened in each artist’s latest period.", listPeriodFindings(artists)
	index.Tables = []*reports.Table{buildArtistSummaryTable(artists)}
	for _, table := range []*reports.Table{
		concatenateTables(artists, "changes", "changes",
			"The songs of every artist that are new, rose, fell, moved or are gone."),
		concatenateTables(artists, "placement_changes", "placement_changes",
			"Every playlist that added or dropped a song."),
	} {
		table.Formats = []string{reports.XLSX, reports.HTML}
		index.Tables = append(index.Tables, moveLastColumnToFront(table))
	}
	index.Tables = append(index.Tables, buildArtistOverlapTable(artists), songs)
	return DeclareLayout(index), nil
}

// ListIndexFileTables returns the names of the tables of [BuildIndex] that are written as files of their own.
func ListIndexFileTables(comparesArtists bool) []string {
	if !comparesArtists {
		return []string{"artists"}
	}
	return []string{"artists", "artist_summary", "artist_overlap"}
}

// concatenateTables joins each artist's stored table storedName into one table.
func concatenateTables(artists []artistReport, storedName, name, description string) *reports.Table {
	return reports.ConcatenateReports(name, description,
		sliceutil.Map(artists, func(artist artistReport) reports.PublishedReport { return artist.published }),
		sliceutil.Map(artists, func(artist artistReport) *reports.Table { return artist.tables[storedName] }))
}

// moveLastColumnToFront makes the artist, which concatenateTables appends, the first column of table.
func moveLastColumnToFront(table *reports.Table) *reports.Table {
	last := len(table.Columns) - 1
	table.Columns = slices.Concat(table.Columns[last:], table.Columns[:last])
	table.Columns[0].Name = "artist"
	return table
}

// listPeriodFindings returns one paragraph for each artist. The artists with a riser come first.
func listPeriodFindings(artists []artistReport) []string {
	var latestDate string
	for _, artist := range artists {
		latestDate = max(latestDate, artist.published.Manifest.RunDate)
	}
	var withRisers, others []string
	for _, artist := range artists {
		manifest, sentences := artist.published.Manifest, artist.getText("sentences")
		if sentences == "" {
			sentences = "Its report has no list of adds and drops."
		}
		if manifest.RunDate != latestDate {
			sentences = "Its latest run was on " + manifest.RunDate + ". " + sentences
		}
		if manifest.Partial {
			sentences = "Its latest scrape was partial. " + sentences
		}
		if artist.getText("risers") != "" {
			withRisers = append(withRisers, manifest.Artist+" · "+sentences)
		} else {
			others = append(others, manifest.Artist+" · "+sentences)
		}
	}
	return append(withRisers, others...)
}
