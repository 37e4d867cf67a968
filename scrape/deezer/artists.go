package deezer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/playmine/playmine/internal/jsonnumber"
	"github.com/playmine/playmine/scrape"
)

// maxGenreCount limits ListArtistGenres, which sends one request for each genre's name.
const maxGenreCount = 2

// SearchArtists returns the search results for an artist's name, or the one artist that a URL refers to.
func (c *Client) SearchArtists(ctx context.Context, nameOrURL string) ([]scrape.Artist, error) {
	if id := scrape.ParseArtistURL(nameOrURL); scrape.IsDeezerID(id) {
		var artist artistObject
		err := c.http.Get(ctx, buildPath("artist", id), nil, &artist)
		return convertArtists([]artistObject{artist}), err
	}
	list, err := c.getList[artistObject](ctx, "search/artist", nameOrURL, 0)
	return convertArtists(list.items), err
}

// ListRelatedArtists implements [scrape.RelatedArtistSource].
func (c *Client) ListRelatedArtists(ctx context.Context, artistID string) ([]scrape.Artist, error) {
	list, err := c.getList[artistObject](ctx, buildPath("artist", artistID)+"/related", "", 0)
	return convertArtists(list.items), err
}

func convertArtists(objects []artistObject) (artists []scrape.Artist) {
	for _, object := range objects {
		if object.ID != 0 {
			artists = append(artists,
				scrape.Artist{ID: formatID(object.ID), Name: object.Name, Popularity: int(object.FanCount)})
		}
	}
	return artists
}

// ListAlbums implements [scrape.AlbumSource].
func (c *Client) ListAlbums(ctx context.Context, artistID string, offset int) (scrape.AlbumPage, error) {
	list, err := c.getList[albumObject](ctx, buildPath("artist", artistID)+"/albums", "", offset)
	page := scrape.AlbumPage{Next: list.nextIndex}
	for _, album := range list.items {
		if album.RecordType == "compile" {
			album.RecordType = scrape.AlbumTypeCompilation
		}
		if album.ID != 0 {
			page.Albums = append(page.Albums, scrape.Album{
				ID: formatID(album.ID), Title: album.Title,
				ReleaseDate: scrape.NormalizeReleaseDate(album.ReleaseDate), Type: album.RecordType,
			})
		}
	}
	return page, err
}

// ListArtistGenres implements [scrape.GenreSource]. Deezer classifies only albums, so it returns the most frequent
// genres on the first page of the artist's albums.
func (c *Client) ListArtistGenres(ctx context.Context, artistID string) ([]string, error) {
	list, err := c.getList[albumObject](ctx, buildPath("artist", artistID)+"/albums", "", 0)
	if err != nil {
		return nil, err
	}
	albumCounts := map[jsonnumber.Int]int{}
	for _, album := range list.items {
		if album.GenreID > 0 { // -1 is unknown, and 0 is "All".
			albumCounts[album.GenreID]++
		}
	}
	genreIDs := slices.SortedFunc(maps.Keys(albumCounts), func(a, b jsonnumber.Int) int {
		return cmp.Or(cmp.Compare(albumCounts[b], albumCounts[a]), cmp.Compare(a, b))
	})
	var genreNames []string
	for _, id := range genreIDs[:min(len(genreIDs), maxGenreCount)] {
		var genre struct {
			Name string `json:"name"`
		}
		if err := c.http.Get(ctx, fmt.Sprint("genre/", id), nil, &genre); err != nil {
			return genreNames, err
		}
		genreNames = append(genreNames, genre.Name)
	}
	return genreNames, nil
}
