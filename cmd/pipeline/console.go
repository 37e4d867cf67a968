package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/playmine/playmine/reports"
)

// console writes messages to standard error, which keeps standard output for results.
type console struct {
	stderr         io.Writer
	quiet, verbose bool

	mutex sync.Mutex
	bar   *progressbar.ProgressBar // The bar on the last line, if any.
}

func (c *console) Debugf(format string, args ...any) {
	if c.verbose {
		c.printf(format, args...)
	}
}

func (c *console) Infof(format string, args ...any) {
	if !c.quiet {
		c.printf(format, args...)
	}
}

func (c *console) Warnf(format string, args ...any) { c.printf("warning: "+format, args...) }

func (c *console) printf(format string, args ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clearBar()
	fmt.Fprintln(c.stderr, reports.SanitizeText(fmt.Sprintf(format, args...)))
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// sanitizeTable returns a copy of table whose text cells are safe to print on a terminal.
func sanitizeTable(table reports.Table) *reports.Table {
	table.Columns = slices.Clone(table.Columns)
	for i, column := range table.Columns {
		if column.Text != nil {
			table.Columns[i] = column.WithText(func(row int) string { return reports.SanitizeLine(column.Text(row)) })
		}
	}
	return &table
}

func (c *console) clearBar() {
	if c.bar != nil {
		_ = c.bar.Clear()
	}
}

// StartProgress draws a progress bar if standard error is a terminal and the work outlasts progressBarDelay.
func (c *console) StartProgress(label string) (update func(done, total int64), finish func()) {
	const progressBarDelay = 300 * time.Millisecond
	visible := !c.quiet && isTerminal(c.stderr)
	start := time.Now()
	var bar *progressbar.ProgressBar
	update = func(done, total int64) {
		if !visible || total <= 0 || time.Since(start) < progressBarDelay {
			return
		}
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if bar == nil {
			bar = progressbar.NewOptions64(total+1, progressbar.OptionSetWriter(c.stderr),
				progressbar.OptionSetDescription(reports.SanitizeLine(label)), progressbar.OptionSetWidth(24),
				progressbar.OptionThrottle(100*time.Millisecond))
		}
		// The bar has the maximum total+1, because a completed bar cannot resume when total grows.
		if bar.GetMax64() != total+1 {
			bar.ChangeMax64(total + 1)
		}
		c.bar = bar
		_ = bar.Set64(min(done, total))
	}
	return update, func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.clearBar()
		c.bar = nil
		if c.verbose {
			fmt.Fprintf(c.stderr, "%s took %v\n", reports.SanitizeLine(label),
				time.Since(start).Round(time.Millisecond))
		}
	}
}
