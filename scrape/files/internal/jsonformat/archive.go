package jsonformat

import (
	"cmp"
	"slices"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// archiveFormat is that of the "pretty" and "cumulative" files of github.com/mackorone/spotify-playlist-archive.
var archiveFormat = format{
	name: "playlist archive",
	signaturePaths: []string{
		".original_name", ".unique_name", ".date_first_scraped", ".tracks[].album.url", ".tracks[].artists[].url",
	},
	readPlaylist: readArchivePlaylist,
}

type archiveLink struct {
	Name scalar `json:"name"`
	URL  scalar `json:"url"`
}

type archiveTrack struct {
	URL         scalar        `json:"url"`
	Name        scalar        `json:"name"`
	Album       archiveLink   `json:"album"`
	Artists     []archiveLink `json:"artists"`
	DurationMS  scalar        `json:"duration_ms"`
	AddedAt     scalar        `json:"added_at"`
	DateAdded   scalar        `json:"date_added"`
	DateRemoved scalar        `json:"date_removed"`
	// IsDateEstimated is true if DateAdded is only the date on which the archive first read the playlist.
	IsDateEstimated scalar `json:"date_added_asterisk"`
}

func readArchivePlaylist(d *decoder) error {
	playlist := d.file.StartPlaylist("", "")
	var url string
	err := d.forEachMember(func(key string) error {
		switch key {
		case "url":
			return d.decodeText(&url)
		case "original_name", "name":
			return d.decodeText(&playlist.Name)
		case "num_followers":
			return d.decodeFollowers(playlist)
		case "tracks":
			return d.addEntries(playlist, archiveTrack.convert)
		}
		return d.tokens.SkipValue()
	})
	playlist.ID = trackref.FindGlobalID("playlist", url, d.file.GetBaseName())
	playlist.Name = cmp.Or(playlist.Name, d.file.GetBaseName())
	return err
}

func (t archiveTrack) convert() collect.Entry {
	if t.DateRemoved != "" {
		return collect.Entry{SkipReason: scrape.SkippedRemoved}
	}
	entry := newEntry(t.URL, t.Name, "", t.Album.Name)
	var artistIDs []string
	for _, artist := range t.Artists {
		if artist.Name != "" {
			entry.Track.Artists = append(entry.Track.Artists, string(artist.Name))
			artistIDs = append(artistIDs, trackref.FindGlobalID("artist", string(artist.URL)))
		}
	}
	if slices.ContainsFunc(artistIDs, scrape.IsGlobalID) {
		entry.Track.ArtistIDs = artistIDs
	}
	entry.Track.AlbumID = trackref.FindGlobalID("album", string(t.Album.URL))
	entry.Track.DurationMS = trackref.ParseMilliseconds(string(t.DurationMS))
	if t.IsDateEstimated != "true" {
		entry.AddedAt, _ = trackref.ParseTimestamp(string(cmp.Or(t.AddedAt, t.DateAdded)))
	}
	return entry
}
