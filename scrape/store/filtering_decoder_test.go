package store

import (
	"reflect"
	"testing"

	"github.com/playmine/playmine/scrape"
)

// Filtering while decoding must keep every track that filtering afterwards keeps, at the same position.
func FuzzFilteringDecoder(f *testing.F) {
	const head = `{"format":"playmine-playlist","version":1,"id":"a",`
	f.Add(head + `"tracks":[{"id":"1","artists":["Ada"]},{"artists":["Bo"]},{"id":"2","artists":[]},null]}`)
	f.Add(head + `"tracks":[{"artists":["Bo"],"album_artists":["\u0041da"],"added_at":"2020-01-01T00:00:00Z"}]}`)
	f.Add(head + `"tracks" : [ { "title":"artists" , "artists" : [ "Bo", "Ada" ] } , {"album_artists":["Bo"]} ] }`)
	f.Add(head + `"tracks":[{"artists":["Ada"],"artist_ids":["y"]},{"artists":["Zed"],"artist_ids":["x"]}]}`)
	f.Add(head + `"tracks":[{"artists":["Bo"]},{"artists":["A`)
	f.Add(head + `"tracks":7}`)
	f.Add(`{"format":"playmine-search","version":1,"found":[]}`)
	filter := ArtistFilter{ID: "x", Name: func(credit string) bool { return credit == "Ada" }}
	indexMatches := func(playlist Playlist) map[int32]scrape.Track {
		tracksByPosition := map[int32]scrape.Track{}
		for i, track := range playlist.Tracks {
			if filter.Matches(&track) {
				tracksByPosition[playlist.Positions[i]] = track
			}
		}
		return tracksByPosition
	}
	f.Fuzz(func(t *testing.T, content string) {
		decoder := newFilteringDecoder([]ArtistFilter{filter})
		decoder.content.WriteString(content)
		actual, err := decoder.decodeContent("a.json")
		if (err == nil) != (actual.ID != "") {
			t.Fatalf("id %q with error %v", actual.ID, err)
		}
		expected, expectedError := DecodePlaylist("a.json", []byte(content))
		expected.IndexTracks()
		if expectedError == nil && (err != nil || len(actual.FirstArtists) != len(expected.Tracks) ||
			!reflect.DeepEqual(indexMatches(actual), indexMatches(expected))) {
			t.Errorf("decoded %+v, expected %+v; error: %v", actual, expected, err)
		}
	})
}
