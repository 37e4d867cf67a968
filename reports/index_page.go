package reports

import (
	"bytes"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/playmine/playmine/internal/textformat"
)

const indexPageName = "index.html"

// canReplaceIndexPage reports whether index.html is missing or generated, and so not a web server's own page.
func canReplaceIndexPage(outputDirectory string) bool {
	page, err := os.ReadFile(filepath.Join(outputDirectory, indexPageName))
	return err != nil || bytes.Contains(page, []byte(`<meta name="generator" content="playmine">`))
}

type pageLink struct{ Label, URL string }

// reportCard is the index page's summary of one report.
type reportCard struct {
	Title, Size, RunDate, Finding string
	Links                         []pageLink
}

func newReportCard(report PublishedReport) reportCard {
	manifest := report.Manifest
	card := reportCard{Title: manifest.Artist, RunDate: manifest.RunDate}
	card.Size = textformat.FormatCount(manifest.Songs, "song") + " in " +
		textformat.FormatCount(max(manifest.ArtistPlaylists, manifest.Playlists), "playlist")
	if manifest.ArtistPlaylists > manifest.Playlists {
		card.Size += textformat.Sprintf(", of which %d are analyzed", manifest.Playlists)
	}
	if manifest.Artist == "" {
		card.Title = "All artists"
	}
	if len(manifest.Findings) > 0 {
		card.Finding = manifest.Findings[0]
	}
	directoryURL := "./" + url.PathEscape(filepath.Base(report.Directory)) + "/"
	for _, link := range []pageLink{{"Report", pageName}, {"Workbook", workbookName}} {
		if slices.Contains(manifest.Files, link.URL) {
			card.Links = append(card.Links, pageLink{link.Label, directoryURL + link.URL})
		}
	}
	return card
}

// writeIndexPage writes index as a page with a card for each published report, and a link to each file in downloads.
func writeIndexPage(w io.Writer, index *Report, published []PublishedReport, downloads []string) error {
	page, err := newPageContent(index)
	if err != nil {
		return err
	}
	for _, report := range published {
		page.Cards = append(page.Cards, newReportCard(report))
	}
	for _, name := range downloads {
		page.Downloads = append(page.Downloads, pageLink{name, "./" + url.PathEscape(name)})
	}
	return page.write(w)
}
