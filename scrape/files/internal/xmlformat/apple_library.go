package xmlformat

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"
	"time"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// maxPlaylistBytes is the limit on one playlist's element. The list of the whole library takes 80 bytes per track.
const maxPlaylistBytes = 128 << 20

// plistValue is an element of a property list. The children of a dict alternate between keys and values.
type plistValue struct {
	XMLName  xml.Name
	Text     string       `xml:",chardata"`
	Children []plistValue `xml:",any"`
}

// lookup returns the value of key in the dict v, or the zero value.
func (v plistValue) lookup(key string) plistValue {
	for i := 0; i+1 < len(v.Children); i += 2 {
		if v.Children[i].Text == key {
			return v.Children[i+1]
		}
	}
	return plistValue{}
}

func (v plistValue) getText(key string) string { return strings.TrimSpace(v.lookup(key).Text) }

// hasAny reports whether the dict v has any of keys with a value other than false.
func (v plistValue) hasAny(keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		kind := v.lookup(key).XMLName.Local
		return kind != "" && kind != "false"
	})
}

// appleLibrary holds a library until its end, since its playlists may precede its tracks.
type appleLibrary struct {
	entriesByTrackID map[string]collect.Entry
	playlists        []applePlaylist
	generatedCount   int // The number of lists that the app, not the user, has filled.
}

type applePlaylist struct {
	name     string
	trackIDs []string
}

// readAppleLibrary reads the children of <plist>. It decodes one track or playlist at a time.
func readAppleLibrary(doc *document, file *collect.File) error {
	library := appleLibrary{entriesByTrackID: map[string]collect.Entry{}}
	var key string
	readMember := func(element *xml.StartElement) error {
		switch {
		case element.Name.Local == "key":
			return doc.decoder.DecodeElement(&key, element)
		case key == "Tracks":
			return doc.forEachDict(tabular.MaxRowBytes, library.addTrack)
		case key == "Playlists":
			file.Summary.Format = "Apple Music library"
			return doc.forEachDict(maxPlaylistBytes, library.addPlaylist)
		}
		return doc.decoder.Skip()
	}
	if err := doc.forEachChild(func(*xml.StartElement) error { return doc.forEachChild(readMember) }); err != nil {
		return err
	}
	if file.Summary.Format == "" {
		return collect.NewUnsupportedError(`it is a property list without the key "Playlists"`)
	}
	return library.addTo(file)
}

// forEachDict calls visit for each child of the current element that is a dict of at most limitBytes.
func (d *document) forEachDict(limitBytes int64, visit func(plistValue)) error {
	return d.forEachChild(func(element *xml.StartElement) error {
		d.resetLimit(limitBytes)
		var value plistValue
		err := d.decoder.DecodeElement(&value, element)
		if element.Name.Local == "dict" {
			visit(value)
		}
		return err
	})
}

func (l *appleLibrary) addTrack(dict plistValue) {
	entry := collect.Entry{Track: scrape.Track{
		Title: dict.getText("Name"), Artists: trackref.ListArtist(dict.getText("Artist")), Album: dict.getText("Album"),
		AlbumArtists: trackref.ListArtist(dict.getText("Album Artist")), Compilation: dict.hasAny("Compilation"),
		DurationMS: trackref.ParseMilliseconds(dict.getText("Total Time")),
	}}
	if releasedAt, err := time.Parse(time.RFC3339, dict.getText("Release Date")); err == nil {
		entry.Track.ReleaseDate = releasedAt.Format(time.DateOnly)
	} else if year, err := time.Parse("2006", dict.getText("Year")); err == nil {
		entry.Track.ReleaseDate = year.Format("2006")
	}
	entry.AddedAt, _ = trackref.ParseTimestamp(dict.getText("Date Added"))
	switch {
	case dict.hasAny("Podcast"):
		entry.SkipReason = scrape.SkippedEpisode
	case dict.hasAny("Movie", "TV Show"):
		entry.SkipReason = "video"
	case dict.hasAny("Audiobook") || strings.HasSuffix(dict.getText("Location"), ".m4b"):
		entry.SkipReason = "audiobook"
	}
	l.entriesByTrackID[cmp.Or(dict.getText("Track ID"), "none")] = entry
}

func (l *appleLibrary) addPlaylist(dict plistValue) {
	// The app's own lists have translated names, so they are recognized by their keys.
	if dict.hasAny("Master", "Distinguished Kind", "Smart Info", "Folder") {
		l.generatedCount++
		return
	}
	playlist := applePlaylist{name: dict.getText("Name")}
	for _, item := range dict.lookup("Playlist Items").Children {
		playlist.trackIDs = append(playlist.trackIDs, item.getText("Track ID"))
	}
	l.playlists = append(l.playlists, playlist)
}

// addTo adds the playlists to file. An item whose track is not in the library is skipped as null.
func (l *appleLibrary) addTo(file *collect.File) error {
	if l.generatedCount > 0 {
		file.Notef("built-in lists, smart playlists and playlist folders skipped: %d", l.generatedCount)
	}
	for _, parsed := range l.playlists {
		playlist := file.StartPlaylist("", parsed.name)
		for _, trackID := range parsed.trackIDs {
			if err := file.Add(playlist, l.entriesByTrackID[trackID]); err != nil {
				return err
			}
		}
	}
	return nil
}
