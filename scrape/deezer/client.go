// Package deezer reads public playlists and artists' albums from Deezer's API, which needs no account.
package deezer

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

// Service is Deezer's name in messages, request counts and directories.
const Service = "deezer"

const (
	defaultRate     = 8 // Requests per second. Deezer allows 50 in each rateLimitWindow.
	rateLimitWindow = 5 * time.Second
	listPageSize    = 100
	tracksPageSize  = 1000
)

// Client is a [scrape.Source], [scrape.AlbumSource], [scrape.RelatedArtistSource] and [scrape.GenreSource].
type Client struct{ http *httpclient.Client }

// New returns a client for the API at baseURL, such as https://api.deezer.com/.
func New(baseURL string, network scrape.Network) (*Client, error) {
	client, err := httpclient.New(httpclient.Service{
		Name: Service, URL: baseURL, DefaultRate: defaultRate, ClassifyResponse: classifyResponse,
	}, network)
	return &Client{client}, err
}

func classifyResponse(body []byte, result *httpclient.Error) {
	if result.Status == http.StatusForbidden {
		// A 403 can be the rate limit, so it is retried. One that persists is a block, which must not become a quota.
		result.Kind, result.RetryAfter = scrape.ErrUnavailable, max(result.RetryAfter, rateLimitWindow)
	}
	var response struct {
		Error *errorObject `json:"error"`
	}
	if result.Kind != nil || json.Unmarshal(body, &response, scrape.LenientJSON) != nil || response.Error == nil {
		return
	}
	result.Message = response.Error.Message
	switch response.Error.Code {
	case 4:
		result.Kind, result.RetryAfter = httpclient.ErrRateLimited, rateLimitWindow
	case 200, 300: // No permission; invalid token.
		result.Kind = scrape.ErrDenied
	case 800:
		result.Kind = scrape.ErrNotFound
	case 100, 500, 501, 600: // Too many items; invalid parameter; missing parameter; invalid query.
		result.Kind, result.Status = scrape.ErrInvalidRequest, http.StatusBadRequest
	default:
		result.Kind = scrape.ErrUnavailable
	}
}

// buildPath returns the path of the object of this kind and prefixed id, such as "playlist/42".
func buildPath(kind, id string) string {
	return kind + "/" + url.PathEscape(strings.TrimPrefix(id, scrape.DeezerPrefix))
}

func buildPageQuery(index, pageSize int) url.Values {
	return url.Values{"index": {strconv.Itoa(index)}, "limit": {strconv.Itoa(pageSize)}}
}

// getNextIndex returns the index at which the page after this one starts. This one starts at index.
func (r *playlistResponse) getNextIndex(index int) int {
	return cmp.Or(httpclient.ParseQueryInt(r.Next, "index"), index+len(r.Data))
}

// listPage is one page of any Deezer list.
type listPage[T any] struct {
	items     []T
	total     int
	nextIndex int // 0 on the last page.
}

// getList requests the page of a list that starts at index. It omits invalid items, unless all are invalid.
func (c *Client) getList[T any](ctx context.Context, path, keyword string, index int) (listPage[T], error) {
	query := buildPageQuery(index, listPageSize)
	if keyword != "" {
		query.Set("q", keyword)
	}
	var response playlistResponse
	if err := c.http.Get(ctx, path, query, &response); err != nil {
		return listPage[T]{}, err
	}
	if response.Data == nil {
		return listPage[T]{}, c.http.NewDecodeError(errors.New("missing field: data"))
	}
	page := listPage[T]{total: int(response.Total)}
	var itemError error
	for _, data := range response.Data {
		var item T
		itemError = json.Unmarshal(data, &item, scrape.LenientJSON)
		if itemError == nil {
			page.items = append(page.items, item)
		}
	}
	if itemError != nil && len(page.items) == 0 {
		return page, c.http.NewDecodeError(itemError)
	}
	nextIndex := response.getNextIndex(index)
	if response.Next != "" && index < nextIndex && nextIndex <= httpclient.MaxOffset {
		page.nextIndex = nextIndex
	}
	return page, nil
}

// Search implements [scrape.Source].
func (c *Client) Search(ctx context.Context, keyword string, offset int) (scrape.SearchPage, error) {
	list, err := c.getList[playlistResponse](ctx, "search/playlist", keyword, offset)
	results := scrape.SearchPage{Total: list.total, Next: list.nextIndex}
	for _, item := range list.items {
		page, _ := item.decodePage() // A search result has no entries.
		if page.ID != "" {
			results.Playlists = append(results.Playlists, page.GetRef())
		}
	}
	return results, err
}

// Read implements [scrape.Source]. It requests the playlist object, which has the name and the follower count, unless
// the name is known and the object might be truncated. The track list has larger pages, but no metadata.
func (c *Client) Read(ctx context.Context, playlist scrape.PlaylistRef, cursor string) (scrape.Page, error) {
	index, _ := strconv.Atoi(cursor)
	path, query := buildPath("playlist", playlist.ID), url.Values{}
	mayBeTruncated := playlist.EntryCount == 0 || playlist.EntryCount > MaxEmbeddedTracks
	usesTrackList := cursor != "" || playlist.Name != "" && mayBeTruncated
	if usesTrackList {
		path, query = path+"/tracks", buildPageQuery(index, tracksPageSize)
	}
	var response playlistResponse
	if err := c.http.Get(ctx, path, query, &response); err != nil {
		return scrape.Page{}, err
	}
	page, err := response.decodePage()
	if err != nil {
		return page, c.http.NewDecodeError(err)
	}
	if page.Next != "" && !usesTrackList {
		// Withdrawn tracks shift the indexes, so the track list is read from index 0.
		page.Tracks, page.AddedAt, page.Skipped, page.Next = nil, nil, nil, "0"
		return page, nil
	}
	nextIndex := response.getNextIndex(index)
	page.Offset = index
	if page.Next != "" {
		page.Next = strconv.Itoa(nextIndex)
	}
	return page, c.http.ValidatePage(&page, index, nextIndex)
}

// Lookup returns the endpoint for the ISRC and release date of a track that lacks either.
func (c *Client) Lookup() scrape.Lookup {
	return scrape.Lookup{
		Service: Service, KeyName: "id", BatchSize: 1,
		Key: func(track *scrape.Track) string {
			if (track.ISRC == "" || track.ReleaseDate == "") && scrape.IsDeezerID(track.ID) {
				return track.ID
			}
			return ""
		},
		Fetch: func(ctx context.Context, ids []string) (map[string]scrape.Track, error) {
			var data jsontext.Value
			err := c.http.Get(ctx, buildPath("track", ids[0]), nil, &data)
			// Deezer reports an unknown track with status 200, so a real 404 indicates a wrong base URL.
			if errors.Is(err, scrape.ErrPermanent) && httpclient.GetStatusCode(err) != http.StatusNotFound {
				return nil, nil
			}
			track, _, _ := DecodeDatedEntry(data)
			return map[string]scrape.Track{ids[0]: track}, err
		},
	}
}
