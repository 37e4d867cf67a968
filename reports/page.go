package reports

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

//go:embed page/report.html page/script/*.js page/style/*.css
var pageFiles embed.FS

// pageContent is the data of the HTML templates.
type pageContent struct {
	Report    *Report
	Headline  string
	Findings  []string // Those of Report, without Headline.
	Omissions []string // Those of Report, then what the page truncates.
	Source    string   // Part of the source line of a downloaded chart.
	IndexURL  string
	Cards     []reportCard
	Downloads []pageLink

	Data   template.JS
	Script template.JS
	Style  template.CSS
	Policy string // The Content Security Policy.
}

// writePage writes report as one self-contained web page.
func writePage(w io.Writer, report *Report, options *Options) error {
	page, err := newPageContent(report)
	if err != nil {
		return err
	}
	if len(report.Findings) > 0 {
		page.Headline, page.Findings = report.Findings[0], report.Findings[1:]
	}
	page.Source = describeSource(&options.Manifest)
	if options.HasIndex {
		page.IndexURL = "../" + indexPageName
	}
	return page.write(w)
}

func newPageContent(report *Report) (*pageContent, error) {
	data, truncationNotes, err := encodePageData(report)
	if err != nil {
		return nil, err
	}
	script, style := bundleModule("main.js", map[string]bool{}), concatenateStyles()
	return &pageContent{
		Report: report, Findings: report.Findings, Omissions: slices.Concat(report.Omissions, truncationNotes),
		Data: template.JS(data), Script: template.JS(script), Style: template.CSS(style),
		// The policy allows the page's own style and script, and no network request.
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src data:; base-uri 'none'; "+
			"form-action 'none'; require-trusted-types-for 'script'", computePolicyHash(style),
			computePolicyHash(script)),
	}, nil
}

func (p *pageContent) write(w io.Writer) error {
	page, err := template.ParseFS(pageFiles, "page/report.html")
	if err != nil {
		return err
	}
	return page.Execute(w, p)
}

func computePolicyHash(source string) string {
	hash := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

func describeSource(manifest *Manifest) string {
	if manifest.Invented {
		return "invented data"
	}
	return manifest.RunDate
}

var (
	importStatement = regexp.MustCompile(`(?m)^import \{[^}]*\} from "\./(.+)";\n`)
	exportKeyword   = regexp.MustCompile(`(?m)^export `)
)

// bundleModule returns the ES module name, preceded by its imports that are not yet in isBundled, as one scope without
// import and export statements. The modules must use named imports, and top-level names that are unique among them.
func bundleModule(name string, isBundled map[string]bool) string {
	if isBundled[name] {
		return ""
	}
	isBundled[name] = true
	source := readPageFile("page/script/" + name)
	var bundle strings.Builder
	for _, match := range importStatement.FindAllStringSubmatch(source, -1) {
		bundle.WriteString(bundleModule(match[1], isBundled))
	}
	bundle.WriteString(exportKeyword.ReplaceAllString(importStatement.ReplaceAllString(source, ""), ""))
	return bundle.String()
}

func concatenateStyles() string {
	var style strings.Builder
	paths, _ := fs.Glob(pageFiles, "page/style/*.css") // The pattern is valid.
	for _, path := range paths {
		style.WriteString(readPageFile(path))
	}
	return style.String()
}

// readPageFile returns an embedded file without the carriage returns of a Windows checkout, which an HTML parser drops
// before it checks the policy's hashes. It panics if path is not embedded.
func readPageFile(path string) string {
	data, err := pageFiles.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return strings.ReplaceAll(string(data), "\r", "")
}
