package spotify

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/zmb3/spotify/v2"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/httpclient"
)

const featureBatchSize = 100

// SearchArtists returns the search results for an artist's name, or the one artist that a URL refers to.
func (c *Client) SearchArtists(ctx context.Context, nameOrURL string) ([]scrape.Artist, error) {
	var response struct {
		Artists struct {
			Items []artistObject `json:"items"`
		} `json:"artists"`
	}
	var err error
	if id := scrape.ParseArtistURL(nameOrURL); scrape.IsSpotifyID(id) {
		response.Artists.Items = make([]artistObject, 1)
		err = c.getJSON(ctx, "artists/"+id, nil, &response.Artists.Items[0])
	} else {
		query := buildPageQuery(0, searchPageSize)
		query.Set("q", nameOrURL)
		query.Set("type", "artist")
		err = c.getJSON(ctx, "search", query, &response)
	}
	if err == nil && response.Artists.Items == nil {
		err = c.http.NewDecodeError(errMissingItems)
	}
	if err != nil {
		return nil, err
	}
	var artists []scrape.Artist
	for _, item := range response.Artists.Items {
		if item.ID != "" {
			artists = append(artists, scrape.Artist{ID: item.ID, Name: item.Name, Popularity: int(item.Popularity)})
		}
	}
	return artists, nil
}

// ListArtistGenres implements [scrape.GenreSource].
func (c *Client) ListArtistGenres(ctx context.Context, artistID string) ([]string, error) {
	artist, err := c.api.GetArtist(ctx, spotify.ID(url.PathEscape(artistID)))
	if _, isRequestError := errors.AsType[*url.Error](err); isRequestError {
		return nil, httpclient.UnwrapURLError(err)
	}
	if err != nil {
		return nil, c.http.NewDecodeError(err)
	}
	return artist.Genres, nil
}

// Lookup returns the audio features endpoint, which is denied to apps created since November 2024.
func (c *Client) Lookup() scrape.Lookup {
	return scrape.Lookup{
		Service: Service, KeyName: "id", BatchSize: featureBatchSize, Restricted: true,
		Key: scrape.GetSpotifyID, Fetch: c.fetchFeatures,
	}
}

// fetchFeatures does not use [spotify.AudioFeatures], which decodes null as zero.
func (c *Client) fetchFeatures(ctx context.Context, ids []string) (map[string]scrape.Track, error) {
	var response struct {
		Features []map[string]any `json:"audio_features"`
	}
	err := c.getJSON(ctx, "audio-features", url.Values{"ids": {strings.Join(ids, ",")}}, &response)
	if err == nil && response.Features == nil {
		err = c.http.NewDecodeError(errors.New("missing field: audio_features"))
	}
	tracks := map[string]scrape.Track{}
	for _, entry := range response.Features {
		id, _ := entry["id"].(string)
		tracks[id] = scrape.Track{Features: scrape.ExtractFeatures(entry)}
	}
	return tracks, err
}
