package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/playmine/playmine/cmd/pipeline/internal/workflow"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/reports"
)

// maxSummarySentences is the number of sentences printed under each heading. run.json has all of them.
const maxSummarySentences = 8

// printSummary prints the main results of one report, and its directory.
func printSummary(stdout io.Writer, outcome workflow.Outcome) error {
	writer, report := bufio.NewWriter(stdout), outcome.Report // Flush returns the first write error.
	printLine := func(format string, args ...any) {
		fmt.Fprintln(writer, reports.SanitizeLine(fmt.Sprintf(format, args...)))
	}
	printSentences := func(heading string, sentences []string) {
		if len(sentences) > 0 {
			fmt.Fprintf(writer, "\n%s\n", heading)
		}
		for _, sentence := range sliceutil.Take(sentences, maxSummarySentences) {
			printLine("  - %s", sentence)
		}
		if len(sentences) > maxSummarySentences {
			printLine("  - And %d more: see run.json.", len(sentences)-maxSummarySentences)
		}
	}
	printLine("%s: %s", report.Title, report.Subtitle)
	if report.Notice != "" {
		printLine("%s", report.Notice)
	}
	for _, table := range outcome.SummaryTables {
		fmt.Fprintln(writer)
		_ = reports.WriteText(writer, table)
	}
	printSentences("What stands out", report.Findings)
	printSentences("Read with care", report.Warnings)
	printSentences("Left out", report.Omissions)
	fmt.Fprintln(writer)
	printLine("Wrote %d files to %s", len(outcome.Files), outcome.Directory)
	const pageFileName = "report.html"
	if slices.Contains(outcome.Files, pageFileName) {
		printLine("Open %s", filepath.Join(outcome.Directory, pageFileName))
	}
	if outcome.IsDemo {
		fmt.Fprintln(writer, "\nThese results are invented. For real ones, with no account:")
		printLine("  %s --artist %q --source deezer", getInvocation(), report.Title)
	}
	fmt.Fprintln(writer)
	return writer.Flush()
}

// getInvocation returns the command that runs this program: "go run" in a clone, or else the installed binary.
func getInvocation() string {
	if _, err := os.Stat("cmd/pipeline/main.go"); err == nil {
		return "go run ./cmd/pipeline"
	}
	return "pipeline"
}
