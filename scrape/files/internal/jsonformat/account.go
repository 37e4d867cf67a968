package jsonformat

import (
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// accountFormat is that of Playlist1.json in Spotify's account data.
var accountFormat = format{
	name: "Spotify account data",
	signaturePaths: []string{
		".lastModifiedDate", ".items[].track.trackName", ".items[].track.trackUri", ".items[].localTrack",
	},
	readPlaylist: readAccountPlaylist,
}

type accountItem struct {
	Track struct {
		Title  scalar `json:"trackName"`
		Artist scalar `json:"artistName"`
		Album  scalar `json:"albumName"`
		URI    scalar `json:"trackUri"`
	} `json:"track"`
	LocalTrack struct {
		URI scalar `json:"uri"`
	} `json:"localTrack"`
	Episode   *struct{} `json:"episode"`
	Audiobook *struct{} `json:"audiobook"`
	AddedDate scalar    `json:"addedDate"`
}

func readAccountPlaylist(d *decoder) error {
	playlist := d.file.StartPlaylist("", "")
	return d.forEachMember(func(key string) error {
		switch key {
		case "name":
			return d.decodeText(&playlist.Name)
		case "numberOfFollowers":
			return d.decodeFollowers(playlist)
		case "items":
			return d.addEntries(playlist, accountItem.convert)
		}
		return d.tokens.SkipValue()
	})
}

func (item accountItem) convert() collect.Entry {
	switch {
	case item.Episode != nil:
		return collect.Entry{SkipReason: scrape.SkippedEpisode}
	case item.Audiobook != nil:
		return collect.Entry{SkipReason: "audiobook"}
	}
	entry := newEntry(max(item.Track.URI, item.LocalTrack.URI), item.Track.Title, item.Track.Artist, item.Track.Album)
	entry.AddedAt, _ = trackref.ParseTimestamp(string(item.AddedDate))
	return entry
}

// likedSongsFormat is that of YourLibrary.json. Liked songs are not a curated list, so they are a playlist only if the
// user names the file.
var likedSongsFormat = format{
	name:           "Spotify liked songs",
	signaturePaths: []string{`.tracks[].track"`},
	readPlaylist:   readLikedSongs,
}

type likedSong struct {
	URI    scalar `json:"uri"`
	Title  scalar `json:"track"`
	Artist scalar `json:"artist"`
	Album  scalar `json:"album"`
}

func readLikedSongs(d *decoder) error {
	if !d.file.IsExplicit {
		return collect.NewUnsupportedError(
			"it holds liked songs, which are a playlist only if this file itself is an input",
		)
	}
	playlist := d.file.StartPlaylist("", "Liked Songs")
	return d.forEachMember(func(key string) error {
		if key == "tracks" {
			return d.addEntries(playlist, likedSong.convert)
		}
		return d.tokens.SkipValue()
	})
}

func (s likedSong) convert() collect.Entry { return newEntry(s.URI, s.Title, s.Artist, s.Album) }
