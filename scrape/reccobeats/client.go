// Package reccobeats gets audio features from ReccoBeats, which needs no account.
package reccobeats

import (
	"context"
	"errors"
	"net/url"
	"path"
	"strings"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

// Service is ReccoBeats' name in messages, request counts and directories.
const Service = "reccobeats"

const (
	defaultRate = 2 // Requests per second.
	batchSize   = 40
)

// Lookups returns the lookups by Spotify id and by ISRC, in that order, for the API at baseURL, such as
// https://api.reccobeats.com/.
func Lookups(baseURL string, network scrape.Network) ([]scrape.Lookup, error) {
	baseURL = strings.TrimSuffix(strings.TrimRight(baseURL, "/"), "/v1")
	client, err := httpclient.New(httpclient.Service{Name: Service, URL: baseURL, DefaultRate: defaultRate}, network)
	fetch := func(ctx context.Context, keys []string) (map[string]scrape.Track, error) {
		return fetchFeatures(ctx, client, keys)
	}
	return []scrape.Lookup{
		{Service: Service, KeyName: "id", BatchSize: batchSize, Fetch: fetch, Key: scrape.GetSpotifyID},
		{Service: Service, KeyName: "isrc", BatchSize: batchSize, Fetch: fetch, Key: func(t *scrape.Track) string {
			if scrape.IsISRC(t.ISRC) {
				return t.ISRC
			}
			return ""
		}},
	}, err
}

// fetchFeatures returns each track under both its Spotify id and its ISRC. The response has no fixed order, so of
// several tracks with one ISRC it keeps the lowest id. A miss is an empty list; a 404 is a failure.
func fetchFeatures(ctx context.Context, client *httpclient.Client, keys []string) (map[string]scrape.Track, error) {
	var response struct {
		Content []any `json:"content"`
	}
	err := client.Get(ctx, "v1/audio-features", url.Values{"ids": {strings.Join(keys, ",")}}, &response)
	if err != nil {
		return nil, err
	}
	if response.Content == nil {
		return nil, client.NewDecodeError(errors.New("missing field: content"))
	}
	tracks := map[string]scrape.Track{}
	for _, content := range response.Content {
		entry, _ := content.(map[string]any)
		trackURL, _ := entry["href"].(string)
		isrc, _ := entry["isrc"].(string)
		track := scrape.Track{ID: path.Base(trackURL), Features: scrape.ExtractFeatures(entry)}
		for _, key := range []string{track.ID, scrape.NormalizeISRC(isrc)} {
			if existing, found := tracks[key]; track.Features != nil && (!found || track.ID < existing.ID) {
				tracks[key] = track
			}
		}
	}
	return tracks, nil
}
