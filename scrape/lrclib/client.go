// Package lrclib fetches lyrics from LRCLIB, which needs no account, and caches them in a store directory.
package lrclib

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
	"github.com/playmine/playmine/scrape/merge"
)

// Service is LRCLIB's name in messages, request counts and directories.
const Service = "lrclib"

const (
	defaultRate        = 1 / 1.4 // Requests per second, below LRCLIB's reported limit of 45 per minute.
	maxDurationSeconds = 3600    // LRCLIB rejects a greater "duration" parameter.
)

// Client requests lyrics from LRCLIB, one song at a time.
type Client struct{ http *httpclient.Client }

// New returns a client for the API at baseURL, such as https://lrclib.net/api/. A URL without a path gets /api.
func New(baseURL string, network scrape.Network) (*Client, error) {
	if parsed, err := url.Parse(baseURL); err == nil && parsed.Host != "" && strings.Trim(parsed.Path, "/") == "" {
		baseURL = parsed.JoinPath("api").String()
	}
	client, err := httpclient.New(httpclient.Service{Name: Service, URL: baseURL, DefaultRate: defaultRate}, network)
	return &Client{client}, err
}

// record is LRCLIB's data for one release.
type record struct {
	Title        string  `json:"trackName"`
	Artist       string  `json:"artistName"`
	Seconds      float64 `json:"duration"`
	Instrumental bool    `json:"instrumental"`
	Plain        string  `json:"plainLyrics"`
	Synced       string  `json:"syncedLyrics"`
}

func (r record) getLyrics() string {
	if r.Instrumental {
		return ""
	}
	return cmp.Or(strings.TrimSpace(r.Plain), strings.TrimSpace(r.Synced))
}

func (r record) hasResult() bool { return r.Instrumental || r.getLyrics() != "" }

// Probe looks up song without storing it, and returns an error if the service does not work.
func (c *Client) Probe(ctx context.Context, song Song) error {
	_, err := c.findRecord(ctx, song)
	return err
}

// findRecord requests the exact song, and searches if that gives no lyrics. For an unknown song it returns the zero
// record.
func (c *Client) findRecord(ctx context.Context, song Song) (record, error) {
	query := url.Values{"artist_name": {song.Artist}, "track_name": {song.Title}}
	if 1 <= song.Seconds && song.Seconds <= maxDurationSeconds {
		query.Set("duration", strconv.Itoa(song.Seconds))
	}
	var exact record
	err := c.http.Get(ctx, "get", query, &exact)
	isMiss := errors.Is(err, scrape.ErrNotFound) || errors.Is(err, scrape.ErrInvalidRequest)
	if err != nil && !isMiss || exact.getLyrics() != "" {
		return exact, err
	}
	matches, err := c.searchRecords(ctx, song)
	if err != nil || len(matches) == 0 {
		return exact, err
	}
	// Publishing empty lyrics marks a record as instrumental, so that flag needs a strict majority.
	withLyrics := slices.DeleteFunc(slices.Clone(matches), func(match record) bool { return match.Instrumental })
	if 2*len(withLyrics) < len(matches) {
		return record{Instrumental: true}, nil
	}
	if song.Seconds == 0 {
		return withLyrics[0], nil
	}
	seconds := float64(song.Seconds)
	return slices.MinFunc(withLyrics, func(a, b record) int {
		return cmp.Compare(math.Abs(a.Seconds-seconds), math.Abs(b.Seconds-seconds))
	}), nil
}

// searchRecords returns the search results that are the same song, and have lyrics or are instrumental. The query
// omits guest artists and title suffixes, because a result must contain every word of it.
func (c *Client) searchRecords(ctx context.Context, song Song) ([]record, error) {
	artist, title := strings.ReplaceAll(song.Artist, ";", ","), song.Title
	for _, separator := range []string{" - ", " (", " ["} { // As in "Song - 2011 Remaster".
		title, _, _ = strings.Cut(title, separator)
	}
	var results []record
	query := url.Values{"artist_name": {merge.FirstArtist(artist)}, "track_name": {title}}
	err := c.http.Get(ctx, "search", query, &results)
	if err != nil && !errors.Is(err, scrape.ErrInvalidRequest) {
		return nil, err
	}
	finder := merge.NewFinder([]merge.Song{{Title: song.Title, Artists: []string{artist}}})
	return slices.DeleteFunc(results, func(result record) bool {
		_, isSameSong := finder.Find(&scrape.Track{Title: result.Title, Artists: []string{result.Artist}})
		return !isSameSong || !result.hasResult()
	}), nil
}
