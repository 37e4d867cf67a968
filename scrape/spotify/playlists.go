package spotify

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/playmine/playmine/internal/jsonnumber"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

// Spotify's maximum page sizes and search offset.
const (
	searchPageSize  = 10
	listPageSize    = 50
	maxSearchOffset = 1000
)

// Spotify omits every field that the "fields" parameter lacks, so these list both the old and the new names.
const (
	pageFields     = "total,next,items(added_at,is_local,item" + itemFields + ",track" + itemFields + ")"
	playlistFields = "name,snapshot_id,followers(total),items(" + pageFields + "),tracks(" + pageFields + ")"
)

// maxHiddenEditorialCount is how many editorial playlists must answer 404 before the rest are assumed to.
// They are hidden from every app created since November 2024.
const maxHiddenEditorialCount = 3

// IsEditorial reports whether Spotify itself owns the playlist with this id.
func IsEditorial(id string) bool { return strings.HasPrefix(id, "37i9") }

var errMissingItems = errors.New("missing field: items")

// playlistList is a page of search results or of the user's playlists.
type playlistList struct {
	Items []jsontext.Value `json:"items"`
	Total jsonnumber.Int   `json:"total"`
	Next  string           `json:"next"`
}

// decodeSearchPage advances Next by pageSize, and not by the number of results, since any result can be null.
func (l playlistList) decodeSearchPage(offset, pageSize, maxOffset int) scrape.SearchPage {
	results := scrape.SearchPage{Total: min(int(l.Total), maxOffset)}
	if l.Next != "" && offset+2*pageSize <= maxOffset {
		results.Next = offset + pageSize
	}
	for _, item := range l.Items {
		page, _ := DecodePage(item) // A result has no entries, and an invalid one has no id.
		if scrape.IsSpotifyID(page.ID) {
			results.Playlists = append(results.Playlists, page.GetRef())
		}
	}
	return results
}

func buildPageQuery(offset, pageSize int) url.Values {
	return url.Values{"offset": {strconv.Itoa(offset)}, "limit": {strconv.Itoa(pageSize)}}
}

// Search implements [scrape.Source].
func (c *Client) Search(ctx context.Context, keyword string, offset int) (scrape.SearchPage, error) {
	var response struct {
		Playlists playlistList `json:"playlists"`
	}
	query := buildPageQuery(offset, searchPageSize)
	query.Set("q", keyword)
	query.Set("type", "playlist")
	err := c.getJSON(ctx, "search", query, &response)
	if err == nil && response.Playlists.Items == nil {
		err = c.http.NewDecodeError(errMissingItems)
	}
	return response.Playlists.decodeSearchPage(offset, searchPageSize, maxSearchOffset), err
}

// ListUserPlaylists returns the page at offset of the playlists that the user owns or follows.
func (c *Client) ListUserPlaylists(ctx context.Context, offset int) (scrape.SearchPage, error) {
	var response playlistList
	err := c.getJSON(ctx, "me/playlists", buildPageQuery(offset, listPageSize), &response)
	if err == nil && response.Items == nil {
		err = c.http.NewDecodeError(errMissingItems)
	}
	return response.decodeSearchPage(offset, listPageSize, httpclient.MaxOffset), err
}

// Read implements [scrape.Source]. An editorial playlist that is hidden from this app gives [scrape.ErrDenied].
func (c *Client) Read(ctx context.Context, playlist scrape.PlaylistRef, cursor string) (scrape.Page, error) {
	if cursor != "" {
		// A cursor such as "items 100" holds the last segment of the path and the offset.
		listName, offsetText, _ := strings.Cut(cursor, " ")
		offset, _ := strconv.Atoi(offsetText)
		return c.readEntries(ctx, playlist.ID, listName, offset, 0)
	}
	if !IsEditorial(playlist.ID) || c.canReadEditorial {
		return c.readFirstPage(ctx, playlist.ID)
	}
	if c.hiddenEditorialCount < maxHiddenEditorialCount {
		page, err := c.readFirstPage(ctx, playlist.ID)
		if !errors.Is(err, scrape.ErrNotFound) {
			c.canReadEditorial = err == nil
			return page, err
		}
		c.hiddenEditorialCount++
	}
	return scrape.Page{}, &httpclient.Error{Service: Service, Kind: scrape.ErrDenied, Status: http.StatusNotFound}
}

// readFirstPage requests the playlist object, which has the metadata and 100 entries, twice the size of a page.
func (c *Client) readFirstPage(ctx context.Context, id string) (scrape.Page, error) {
	response, err := c.getPlaylistResponse(ctx, "playlists/"+id, url.Values{}, playlistFields)
	if err != nil {
		return scrape.Page{}, err
	}
	listName := "items"
	if response.Items.Kind() != '{' && response.Tracks.Kind() == '{' {
		listName = "tracks"
	}
	metadata, err := response.decodePage()
	if !errors.Is(err, ErrNoEntries) {
		return metadata, c.setCursor(&metadata, listName, 0, err)
	}
	page, err := c.readEntries(ctx, id, listName, 0, metadata.Total)
	page.Name, page.Snapshot, page.Followers = metadata.Name, metadata.Snapshot, metadata.Followers
	return page, err
}

// readEntries requests the entries at offset. knownTotal is the playlist's length according to its metadata, or 0.
func (c *Client) readEntries(ctx context.Context, id, listName string, offset, knownTotal int) (scrape.Page, error) {
	path := "playlists/" + id + "/" + url.PathEscape(listName)
	response, err := c.getPlaylistResponse(ctx, path, buildPageQuery(offset, listPageSize), pageFields)
	if err != nil {
		return scrape.Page{}, err
	}
	page, err := response.decodePage()
	page.Total = cmp.Or(page.Total, knownTotal)
	return page, c.setCursor(&page, listName, offset, err)
}

func (c *Client) getPlaylistResponse(
	ctx context.Context, path string, query url.Values, fields string,
) (response playlistResponse, err error) {
	query.Set("fields", fields)
	query.Set("additional_types", "track,episode")
	err = c.getJSON(ctx, path, query, &response)
	return response, err
}

// setCursor validates the page at offset, and replaces the URL in page.Next with a cursor.
func (c *Client) setCursor(page *scrape.Page, listName string, offset int, decodeError error) error {
	if decodeError != nil {
		return c.http.NewDecodeError(decodeError)
	}
	nextOffset := cmp.Or(httpclient.ParseQueryInt(page.Next, "offset"), offset+listPageSize)
	page.Offset = offset
	if page.Next != "" {
		page.Next = fmt.Sprint(listName, " ", nextOffset)
	}
	return c.http.ValidatePage(page, offset, nextOffset)
}
