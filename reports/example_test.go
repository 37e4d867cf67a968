package reports_test

import (
	"fmt"
	"log"
	"os"

	"github.com/playmine/playmine/reports"
)

func newRankingTable() *reports.Table {
	songs, shares := []string{"Runaway", "4:44"}, []float64{0.25, 0.125}
	return &reports.Table{Name: "ranking", Rows: len(songs), Columns: []reports.Column{
		reports.Text("song", "The title.", func(row int) string { return songs[row] }),
		reports.Real("share", "Its share of the playlists.", func(row int) float64 { return shares[row] }),
	}}
}

func ExampleWriteCSV() {
	if err := reports.WriteCSV(os.Stdout, newRankingTable(), reports.Plain); err != nil {
		log.Fatal(err)
	}
	// Output:
	// song,share
	// Runaway,0.25
	// 4:44,0.1250
}

func ExamplePublish() {
	directory, err := os.MkdirTemp("", "reports")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(directory) }()

	report := &reports.Report{Title: "Two songs", Tables: []*reports.Table{newRankingTable()}}
	fmt.Println(reports.Publish(directory, report, reports.Options{Formats: []string{"csv", "xlsx", "html"}}))
	// Output: [report.xlsx report.html ranking.csv run.json] <nil>
}
