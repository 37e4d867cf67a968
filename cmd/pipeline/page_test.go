package main

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"image/png"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	desktopWidth = 1280
	phoneWidth   = 390

	artistPage = "nora-vale/report.html"
	corpusPage = "all/report.html"

	searchInput  = "#map input[type=search]"
	sidebarTitle = "#map aside .song-title"
	dialogTitle  = "dialog[open] .song-title"
)

func TestPageInBrowser(t *testing.T) {
	ctx := startBrowser(t)
	out := publishPages(t)
	for _, test := range []struct {
		name, page string
		width      int64
		check      func(browserTab)
	}{
		{"titles stay text", artistPage, desktopWidth, checkTitlesStayText},
		{"zoom and pan", artistPage, desktopWidth, checkZoomKeepsSelectionInView},
		{"history navigation", artistPage, desktopWidth, checkBackAndForwardRestoreSelection},
		{"linked view", fmt.Sprintf("%s#song=%022d&experiment=pca", artistPage, 1), desktopWidth, checkLinkedView},
		{"search", artistPage, desktopWidth, checkSearchMatching},
		{"phone", artistPage, phoneWidth, checkPhoneLayout},
		{"cluster of a song", artistPage, desktopWidth, checkCardNamesSelectedCluster},
		{"map selection", artistPage, desktopWidth, checkPathAndColorKeepSelection},
		{"map labels", artistPage, desktopWidth, checkLabelsSelectTheirSong},
		{"changes", artistPage, desktopWidth, checkChanges},
		{"moved song", artistPage, desktopWidth, checkMovedSongNamesItsCluster},
		{"denominators", artistPage, desktopWidth, checkDenominatorsAreNamed},
		{"unanalyzed song", artistPage, desktopWidth, checkUnanalyzedSongOpens},
		{"table", artistPage, phoneWidth, checkTableFilterAndSort},
		{"copy links", artistPage, desktopWidth, checkCopyLinks},
		{"methods", artistPage, desktopWidth, checkCooccurrenceLeads},
		{"song card", artistPage, desktopWidth, checkSongCard},
		{"correlations", artistPage, desktopWidth, checkCorrelations},
		{"downloads", artistPage, desktopWidth, checkChartDownloads},
		{"whole corpus", corpusPage, desktopWidth, checkEveryNamedSongOpens},
		{"index", artistPage, desktopWidth, checkIndex},
		{"two songs", "band-0/report.html", phoneWidth, checkNoPlaceholderText},
		{"genres", "demo/genre/report.html", desktopWidth, checkGenrePage},
	} {
		t.Run(test.name, func(t *testing.T) {
			tab := browserTab{t, ctx}
			tab.openPage(filepath.Join(out, test.page), test.width)
			test.check(tab)
		})
	}
}

func checkNoPlaceholderText(b browserTab) {
	b.runScript(`for (const details of queryAll("details")) details.open = true`)
	b.waitForCount("details:not(:has(table))", 0)
	b.waitUntil(`!/undefined|NaN|null|\bfalse\b/.test(document.body.innerText)`)
	b.waitUntil("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
}

func checkTitlesStayText(b browserTab) {
	checkNoPlaceholderText(b)
	b.clickElement("#table-songs .more")
	for _, title := range markupTitles {
		b.waitForText("#table-songs", title)
	}
	b.waitForCount(`img, script:nth-of-type(3)`, 0)
	b.waitUntil(`!queryAll("b").some((element) => element.textContent === "bold")`)
}

func checkZoomKeepsSelectionInView(b browserTab) {
	const ringOffset = `(query(".map-view .selection-ring")?.cx.baseVal.value - query(".map-view").clientWidth / 2)`
	for song := range pageGroupCount {
		b.runScript(`query(%q).scrollIntoView({block: "end"})`, searchInput)
		b.typeText(searchInput, formatPageSongTitle(song))
		b.pressKeys(kb.Enter + "+++")
		b.waitForText(sidebarTitle, formatPageSongTitle(song))
		b.waitUntil(`query(".zoomed") && Math.abs(%s) < 1`, ringOffset)
		b.waitUntil(`query(".map-view").getBoundingClientRect().bottom <= innerHeight`)
	}
	b.runActions(chromedp.KeyEvent(kb.ArrowRight, chromedp.KeyModifiers(chromedp.ModifierShift)))
	b.waitUntil("%s < -10", ringOffset)
	b.clickElement(".zoom button")
	b.waitUntil("Math.abs(%s) < 1", ringOffset)

	b.runScript(`query(".map-view > svg").focus()`)
	b.pressKeys(kb.Escape)
	b.waitForCount(sidebarTitle, 0)
	b.pressKeys(kb.ArrowRight)
	b.waitForCount(sidebarTitle, 1)
}

func checkBackAndForwardRestoreSelection(b browserTab) {
	b.clickElement(`#clusters input[value="pca"]`)
	b.clickElement(`nav a[href="#map"]`)
	for _, step := range []struct{ script, experiment, description string }{
		{"history.go(-2)", "cooccurrence", "share playlists"}, {"history.forward()", "pca", "principal components"},
	} {
		b.runScript("%s", step.script)
		b.waitForText(".clusters > .note", step.description)
		b.waitUntil(`query("#clusters input:checked").value === %q`, step.experiment)
	}
	b.waitUntil(`location.hash === "#section=clusters&experiment=pca"`)
}

func checkLinkedView(b browserTab) {
	b.waitForText(sidebarTitle, "Runaway")
	b.waitUntil(`query("#clusters input:checked").value === "pca"`)
}

func checkSearchMatching(b browserTab) {
	for text, expected := range map[string]string{
		"Can’t Tell Me Nothing": "Can't Tell Me Nothing", "cant tell me": "Can't Tell Me Nothing", "deja vu": "Déjà Vu",
		"Nora Vale Runaway": "Runaway", "Runaway Nora": "Runaway", "Runaway by Nora Vale": "Runaway",
		"808s and heartbreak": "808s & Heartbreak",
		fmt.Sprintf("https://open.spotify.com/track/%022d?si=1", 2): "Déjà Vu",
	} {
		b.typeText(searchInput, text)
		b.waitForText(".search-results .track", expected)
		b.waitUntil(`/^\d+ songs?$/.test(query(".search-results h4").textContent)`) // A match, not a nearest title.
	}
	for _, text := range []string{"runawy", "Runaway - Remastered"} {
		b.typeText(searchInput, text)
		b.waitForText(".search-results", "No song matches")
		b.waitForText(".search-results .track", "Runaway")
	}
	b.pressKeys(kb.Enter)
	b.waitForText(sidebarTitle, "Runaway")
	b.typeText(searchInput, "zebra")
	b.waitForText(".search-results", "No song matches")
	b.waitForCount(".search-results .track", 0)
}

func checkPhoneLayout(b browserTab) {
	b.runScript(`query(%q).scrollIntoView({block: "end"})`, searchInput)
	b.typeText(searchInput, "Runaway")
	b.waitUntil(`isUnobscured(query(".search-results .track"))`)
	b.clickElement(".search-results .track")
	b.waitUntil("isUnobscured(query(%q))", sidebarTitle)

	neighbor := b.getText("#map .neighbors li:last-child .name")
	b.clickElement("#map .neighbors li:last-child .track")
	b.waitForText(sidebarTitle, neighbor)
	b.waitUntil("isUnobscured(query(%q))", sidebarTitle)

	b.waitUntil(`queryAll(".heat .cell > span").every((label) => label.offsetWidth <= label.parentElement.offsetWidth)`)
	b.waitUntil(`queryAll(".heat th").every((header) => header.scrollWidth <= header.clientWidth &&
		getComputedStyle(header).whiteSpace === "nowrap" || header.scope === "col")`)
	// A word that is broken across lines has two rectangles.
	b.waitUntil(`queryAll(".meters thead th").filter(({textContent}) => /^\w+$/.test(textContent)).every((header) => {
		const range = new Range();
		range.selectNodeContents(header);
		return range.getClientRects().length === 1;
	})`)
	checkNoPlaceholderText(b)
}

func checkCardNamesSelectedCluster(b browserTab) {
	b.clickElement(`#clusters input[value="pca"]`)
	title := b.getText(".cluster:last-child h3")
	b.clickElement(".cluster:last-child .track")
	b.waitForText("dialog[open] .song-summary", "PCA cluster 9: "+title)
	b.pressKeys(kb.Escape)
	b.waitUntil(`!query("dialog[open]") && !location.hash.includes("card")`)
}

func checkPathAndColorKeepSelection(b browserTab) {
	b.waitForCount(".map-view .marker", pageSongCount)
	b.clickElement(".path-button")
	step := b.getText(".path li:nth-child(2) .name")
	b.clickElement(".path li:nth-child(2) .track")
	b.clickElement(`#map input[value="cluster"]`)
	b.waitForText("#map .legend", "1. ")
	b.waitForText(sidebarTitle, step)
	b.waitForText(".path [aria-current]", step)
	b.waitForCount(".map-view :is(.path-line, .selection-ring)", 2)
}

func checkLabelsSelectTheirSong(b browserTab) {
	const selector = ".map-view .label"
	b.waitUntil("queryAll(%q).length >= 5", selector)
	labelCount := b.evaluate[int]("queryAll(%q).length", selector)
	for index := 0; index < labelCount; index += 3 {
		label := fmt.Sprintf("%s:nth-child(%d)", selector, index+1)
		title := strings.TrimSuffix(b.getText(label), "…")
		b.clickElement(label)
		b.waitForText(sidebarTitle, title)
		b.waitUntil(`query(".has-highlight")`)
		b.pressKeys(kb.Escape)
		b.waitUntil(`!query(".has-highlight")`)
	}
}

func checkChanges(b browserTab) {
	b.waitForText(".riser", "Runaway")
	b.waitForText(".faller", "Déjà Vu")
	b.waitUntil(`queryAll(":is(.riser, .faller) .figure").every((figure) => {
		const [before, now] = figure.textContent.split(" → ");
		return now && before !== now;
	})`)
	b.waitForText("#changes .add", "sleep")
	b.waitForCount("#changes .chart .marker", 2*7)

	// A change names the leading experiment's cluster, even after another experiment was selected.
	b.clickElement(`#clusters input[value="pca"]`)
	b.clickElement(".riser .track")
	b.waitForText("dialog[open] .song-summary", "Co-occurrence cluster")
}

func checkMovedSongNamesItsCluster(b browserTab) {
	b.waitForCount(".moved .track", 1)
	b.waitForText(".moved .name", formatPageSongTitle(movedSong))
	_, number, _ := strings.Cut(b.getText(".moved .figure"), " → ")
	cluster := fmt.Sprintf(".cluster:nth-child(%s) ", number)
	title := b.getText(cluster + "h3")
	b.waitForText(".moved .placement-change", title)
	b.clickElement(cluster + ".more")
	b.waitForText(cluster+".tracks", formatPageSongTitle(movedSong))
	b.clickElement(".moved .track")
	b.waitForText("dialog[open] .song-summary", fmt.Sprintf("cluster %s: %s", number, title))
}

func checkDenominatorsAreNamed(b browserTab) {
	b.waitForText(".subtitle", "240 playlists with 2 or more of them; 241 have the artist")
	b.waitForText(".headline", "of 241 playlists with Nora Vale")
	for _, section := range []string{"#findings", "#changes"} {
		b.waitForText(section, "only the playlists that both runs read")
	}
}

func checkUnanalyzedSongOpens(b browserTab) {
	b.clickElement("#changes .new .track")
	b.waitForText(dialogTitle, singleTitle)
	b.waitForText("dialog[open]", "ranked by popularity only")
	b.clickElement("dialog .close")
	b.typeText(searchInput, singleTitle)
	b.waitForText(".search-results .track", singleTitle)

	// The findings quote the same text as a term of playlist names, which must not link to the song.
	b.waitUntil(`queryAll(".sentence").some(({textContent}) => textContent.includes("named “%s”"))`, singleTitle)
	b.waitUntil(`queryAll(".sentence .song-link").every(({textContent}) => textContent !== "“%s”")`, singleTitle)
}

func checkTableFilterAndSort(b browserTab) {
	const table = "#table-songs "
	b.clickElement(table + "summary")
	b.waitForText(table+".row-count", "48 rows")
	b.typeText(table+"input", "heartbreak nothing 0.9000")
	b.waitForText(table+".row-count", "1 of 48 rows")
	b.typeText(table+"input", "")

	header := b.evaluate[int](`queryAll(%q).findIndex((header) => header.textContent === "energy")`, table+"th")
	energyCell := fmt.Sprintf(":nth-child(%d)", header+1)
	b.runScript(`query(%q).scrollIntoView({inline: "end"})`, table+"th"+energyCell)
	b.clickElement(table + "th" + energyCell + " button")
	b.waitForText(table+"td"+energyCell, "0.9600")
	b.waitUntil("query(%q).scrollLeft > 0 && isUnobscured(query(%q))", table+".scroll", table+"td.sticky")
}

func checkCopyLinks(b browserTab) {
	b.runScript(`navigator.clipboard.writeText = async (text) => { window.copiedText = text }`)
	b.clickElement(".cluster .copy")
	b.waitUntil(`/^(https:\/\/open.spotify.com\/track\/\d+\n?){2,}$/.test(window.copiedText)`)

	b.runScript(`navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))`)
	b.clickElement(".cluster .copy")
	b.waitForText(".copy-fallback", "Ctrl+C")
	b.waitUntil(`document.activeElement.value.slice(0, document.activeElement.selectionEnd) === copiedText`)
}

func checkCooccurrenceLeads(b browserTab) {
	b.waitForCount(".cluster", pageGroupCount)
	b.waitUntil(`queryAll(".cluster-context").some(({textContent}) => /workout.*Band 0/.test(textContent))`)
	b.waitUntil(`query(".ranking_distinctive") && !query(".ranking_magnitude")`)
	b.clickElement(`#rankings input[value="article"]`)
	b.waitUntil(`query(".ranking_magnitude") && !query(".ranking_distinctive")`)
}

func checkSongCard(b browserTab) {
	b.typeText(searchInput, "Runaway")
	b.pressKeys(kb.Enter)
	b.waitForText("#map .song_terms", "sleep")
	b.waitForText("#map .song_artists", "Band 1")
	b.waitForText("#map .placements", "sleep 237") // It has the most followers.
	b.waitUntil(`query("#map .song-trend .bar") && query("#trend .line")`)
}

func checkCorrelations(b browserTab) {
	b.waitForText(".heat-maps", "PCA: the same")
	b.clickElement(".heat tr:nth-of-type(2) .cell")
	b.waitForText(".correlation h3", "energy")
	b.waitForCount(".correlation .point", pageSongCount)
	b.pressKeys(kb.ArrowDown)
	b.waitForText(".correlation h3", "instrumentalness")
}

// captureDownloads makes the page store each download in window.downloads, as base64, instead of saving it.
const captureDownloads = `
	window.downloads = [];
	HTMLAnchorElement.prototype.click = () => {};
	URL.createObjectURL = (blob) => {
		const reader = new FileReader();
		reader.onload = () => downloads.push(reader.result.split(",")[1]);
		reader.readAsDataURL(blob);
		return "";
	};`

// downloadCharts clicks each button for format, and returns the files.
func (b browserTab) downloadCharts(format string) []string {
	b.t.Helper()
	b.runScript(captureDownloads+`queryAll(".download.%s").forEach((button) => button.click())`, format)
	b.waitUntil(`downloads.length === queryAll(".download.%s").length`, format)
	files := b.evaluate[[]string]("downloads")
	for i, encoded := range files {
		content, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			b.t.Fatal(err)
		}
		files[i] = string(content)
	}
	return files
}

func checkChartDownloads(b browserTab) {
	b.waitUntil(`queryAll(".chart, .map, .heat, .meters, .spread, .ranked").every(
		(chart) => chart.closest(".panel:not(.map), section").querySelector(".download"))`)
	subject := b.getText("h1")
	for _, file := range b.downloadCharts("svg") {
		var figure struct {
			Texts []string `xml:"g>text"`
		}
		err := xml.Unmarshal([]byte(file), &figure)
		hasSource := strings.Contains(strings.Join(figure.Texts, "\n"), "\nSource: ")
		if err != nil || !hasSource || figure.Texts[0] == "" || figure.Texts[1] != subject ||
			strings.Contains(file, "NaN") {
			b.t.Errorf("invalid SVG file with the texts %q: %v", figure.Texts, err)
		}
	}
	for _, file := range b.downloadCharts("png") {
		if config, err := png.DecodeConfig(strings.NewReader(file)); err != nil || config.Width < 1600 {
			b.t.Errorf("invalid PNG file of width %d: %v", config.Width, err)
		}
	}
}

func checkEveryNamedSongOpens(b browserTab) {
	b.waitForText(".omissions", "of the 3,356 songs")
	b.waitForText(".map-count", fmt.Sprintf("has %s of the 3,356",
		b.evaluate[string](`queryAll(".map-view .marker").length.toLocaleString("en-US")`)))
	b.clickElement(`#rankings input[value="article"]`)
	b.waitForCount("div.track", 0)

	for _, selector := range []string{".headline .song-link", ".ranking_magnitude .name"} {
		title := strings.Trim(b.getText(selector), "“”")
		b.clickElement(selector)
		b.waitForText(dialogTitle, title)
		b.waitUntil(`query("dialog .neighbors") && !query("dialog div.track")`)
		b.clickElement("dialog .close")
		b.typeText(searchInput, title)
		b.waitForText(".search-results .track", title)
	}
}

func checkIndex(b browserTab) {
	followLink := func(selector string) {
		if _, err := chromedp.RunResponse(b.ctx, chromedp.Click(chromedp.CSS(selector))); err != nil {
			b.t.Fatal(err)
		}
		b.runScript(pageHelpers)
	}
	followLink(".index-link")
	b.waitForText(".report-card:nth-child(2)", "48 songs in 241 playlists, of which 240 are analyzed")
	b.waitForText("#artists .data-table", "Nora Vale")
	checkNoPlaceholderText(b)
	followLink(".report-card:last-child a")
	b.waitForText("h1", "All artists")
}

func checkGenrePage(b browserTab) {
	b.waitForText(".meters tbody", "logistic")
	b.waitUntil(`query(".confusion .cell") && !query(".index-link")`)
	checkNoPlaceholderText(b)
	checkChartDownloads(b)
}
