package xmlformat

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// XSPFTrack is a track of the XML Shareable Playlist Format, or of its JSON form.
type XSPFTrack struct {
	Title       string   `xml:"title"`
	Creator     string   `xml:"creator"`
	Album       string   `xml:"album"`
	Duration    string   `xml:"duration"`
	Identifiers []string `xml:"identifier"`
	Locations   []string `xml:"location"`
}

// Convert returns t as an entry.
func (t XSPFTrack) Convert() collect.Entry {
	track := scrape.Track{
		Title: strings.TrimSpace(t.Title), Artists: trackref.ListArtist(strings.TrimSpace(t.Creator)),
		Album: strings.TrimSpace(t.Album), DurationMS: trackref.ParseMilliseconds(strings.TrimSpace(t.Duration)),
	}
	skipReason := trackref.Resolve(&track, slices.Concat(t.Locations, t.Identifiers)...)
	return collect.Entry{Track: track, SkipReason: skipReason}
}

// readXSPF reads the children of <playlist>.
func readXSPF(doc *document, file *collect.File) error {
	file.Summary.Format = "XSPF"
	playlist := file.StartPlaylist("", file.GetBaseName())
	var readChild func(*xml.StartElement) error
	isInTrackList := false
	readChild = func(element *xml.StartElement) error {
		var text string
		switch name := element.Name.Local; {
		case name == "trackList" && !isInTrackList:
			isInTrackList = true
			defer func() { isInTrackList = false }()
			return doc.forEachChild(readChild)
		case name == "title":
			err := doc.decoder.DecodeElement(&text, element)
			playlist.Name = cmp.Or(strings.TrimSpace(text), playlist.Name)
			return err
		case name == "identifier" || name == "location":
			err := doc.decoder.DecodeElement(&text, element)
			playlist.ID = trackref.FindGlobalID("playlist", playlist.ID, text)
			return err
		case name == "track":
			var track XSPFTrack
			if err := doc.decoder.DecodeElement(&track, element); err != nil {
				return err
			}
			doc.resetLimit(tabular.MaxRowBytes)
			return file.Add(playlist, track.Convert())
		}
		return doc.decoder.Skip()
	}
	return doc.forEachChild(readChild)
}
