package httpclient

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/playmine/playmine/scrape"
)

// MaxOffset limits pagination. It is twice the length of the longest playlist or library on any service.
const MaxOffset = 20_000

// ParseQueryInt returns the integer query parameter name of a next-page URL, or 0.
// Clients build the next request from that number, and never follow the URL itself.
func ParseQueryInt(pageURL, name string) int {
	_, query, _ := strings.Cut(pageURL, "?")
	values, _ := url.ParseQuery(query)
	number, _ := strconv.Atoi(values.Get(name))
	return number
}

// ValidatePage returns an error if the playlist page at offset must not be stored: if its entries are withheld or all
// unreadable, or if page.Next is set and nextOffset does not advance.
func (c *Client) ValidatePage(page *scrape.Page, offset, nextOffset int) error {
	entryCount := page.CountEntries()
	switch {
	case page.Next != "" && (nextOffset <= offset || nextOffset > MaxOffset):
		return c.NewDecodeError(fmt.Errorf("invalid pagination: next offset %d must be greater than %d and at most %d",
			nextOffset, offset, MaxOffset))
	case entryCount == 0 && offset == 0 && page.Next == "" && page.Total > 0:
		return &Error{
			Service: c.service.Name, Kind: scrape.ErrDenied, Status: http.StatusOK,
			bodyDefect: fmt.Sprintf("none of the playlist's %d entries", page.Total),
		}
	case entryCount == page.Skipped[scrape.SkippedUnreadable] && entryCount > min(offset, 1):
		// One unreadable entry that is alone on a later page does not indicate a changed schema.
		return c.NewDecodeError(fmt.Errorf("all %d entries at offset %d are unreadable", entryCount, offset))
	}
	return nil
}
