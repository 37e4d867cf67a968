package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// pageHelpers defines the functions that the tests' JavaScript expressions use.
const pageHelpers = `
	window.query = (selector) => document.querySelector(selector);
	window.queryAll = (selector) => [...document.querySelectorAll(selector)];
	window.getCenter = (element) => {
		const box = element.getBoundingClientRect();
		return [box.x + box.width / 2, box.y + box.height / 2];
	};
	window.isUnobscured = (element) => element?.contains(document.elementFromPoint(...getCenter(element)));`

// browserTab is a Chromium tab that can resolve no host. A network request or console message fails the test.
type browserTab struct {
	t   *testing.T
	ctx context.Context
}

// findChromium returns the browser's path. Without one, it fails the test if CI is set, and otherwise skips it.
func findChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatal("CI is set, and Chromium is not on the PATH")
	}
	t.Skip("Chromium is not on the PATH")
	return ""
}

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findChromium(t)),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"), chromedp.Flag("no-proxy-server", true))
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	err := chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("exception: %s", event.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			t.Errorf("console.%s was called", event.Type)
		case *log.EventEntryAdded:
			t.Errorf("console: %s", event.Entry.Text)
		case *network.EventRequestWillBeSent:
			if url := event.Request.URL; !strings.HasPrefix(url, "file:") && !strings.HasPrefix(url, "data:") {
				t.Errorf("request for %s", url)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return ctx
}

func (b browserTab) runActions(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// openPage loads path, which can end in a fragment, as a new document in a viewport of the given width.
func (b browserTab) openPage(path string, width int64) {
	b.t.Helper()
	b.runActions(chromedp.EmulateViewport(width, 844), chromedp.Navigate("about:blank"),
		chromedp.Navigate("file:///"+strings.TrimPrefix(filepath.ToSlash(path), "/")))
	b.runScript(pageHelpers)
	b.waitUntil(`query("nav a[href='#tables']") && !query(".chart:empty")`)
}

func (b browserTab) runScript(format string, args ...any) {
	b.t.Helper()
	b.runActions(chromedp.Evaluate[chromedp.Void](fmt.Sprintf(format, args...)))
}

func (b browserTab) evaluate[T any](format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

// waitUntil polls a JavaScript expression until it is truthy. It avoids chromedp.Poll, whose cached execution context
// can be that of the previous document just after a navigation.
func (b browserTab) waitUntil(format string, args ...any) {
	b.t.Helper()
	const timeout, pollInterval = 10 * time.Second, 10 * time.Millisecond
	expression := fmt.Sprintf("Boolean("+format+")", args...)
	deadline := time.Now().Add(timeout)
	for !b.evaluate[bool]("%s", expression) {
		if time.Now().After(deadline) {
			b.t.Fatalf("%s is false after %v", expression, timeout)
		}
		time.Sleep(pollInterval)
	}
}

func (b browserTab) waitForText(selector, expected string) {
	b.t.Helper()
	b.waitUntil("query(%q)?.textContent.includes(%q)", selector, expected)
}

func (b browserTab) waitForCount(selector string, expected int) {
	b.t.Helper()
	b.waitUntil("queryAll(%q).length === %d", selector, expected)
}

func (b browserTab) getText(selector string) string {
	b.t.Helper()
	b.waitUntil("query(%q)", selector)
	return b.evaluate[string]("query(%q).textContent", selector)
}

// clickElement scrolls the first match of selector into view, and clicks its center with the mouse.
func (b browserTab) clickElement(selector string) {
	b.t.Helper()
	b.waitUntil("query(%q)", selector)
	center := b.evaluate[[]float64](`query(%[1]q).scrollIntoView({block: "center"}); getCenter(query(%[1]q))`, selector)
	b.runActions(chromedp.MouseClickXY(center[0], center[1]))
}

// typeText replaces the content of an input with text, in one input event.
func (b browserTab) typeText(selector, text string) {
	b.t.Helper()
	b.runScript(`query(%[1]q).focus(); query(%[1]q).select(); document.execCommand("insertText", false, %[2]q)`,
		selector, text)
}

func (b browserTab) pressKeys(keys string) {
	b.t.Helper()
	b.runActions(chromedp.KeyEvent(keys))
}
