package jsonformat

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
	"github.com/playmine/playmine/scrape/files/internal/xmlformat"
)

// jspfFormat is the JSON form of XSPF, which ListenBrainz writes.
var jspfFormat = format{
	name:           "JSPF",
	signaturePaths: []string{".playlist.track", ".playlist.title"},
	readPlaylist: func(d *decoder) error {
		return d.forEachMember(func(key string) error {
			if key == "playlist" {
				return readJSPFPlaylist(d)
			}
			return d.tokens.SkipValue()
		})
	},
}

type jspfTrack struct {
	Title       scalar     `json:"title"`
	Creator     scalar     `json:"creator"`
	Album       scalar     `json:"album"`
	Duration    scalar     `json:"duration"`
	Identifiers scalarList `json:"identifier"`
	Locations   scalarList `json:"location"`
	Extension   any        `json:"extension"`
}

func readJSPFPlaylist(d *decoder) error {
	playlist := d.file.StartPlaylist("", "")
	err := d.forEachMember(func(key string) error {
		switch key {
		case "title":
			return d.decodeText(&playlist.Name)
		case "identifier", "location":
			var references scalarList
			err := d.decodeValue(&references)
			playlist.ID = cmp.Or(playlist.ID, trackref.FindGlobalID("playlist", references...))
			return err
		case "track":
			return d.addEntries(playlist, jspfTrack.convert)
		}
		return d.tokens.SkipValue()
	})
	playlist.Name = cmp.Or(playlist.Name, d.file.GetBaseName())
	return err
}

func (t jspfTrack) convert() collect.Entry {
	entry := xmlformat.XSPFTrack{
		Title: string(t.Title), Creator: string(t.Creator), Album: string(t.Album), Duration: string(t.Duration),
		Identifiers: t.Identifiers, Locations: t.Locations,
	}.Convert()
	extensions, _ := t.Extension.(map[string]any)
	musicBrainzMembers, _ := extensions["https://musicbrainz.org/doc/jspf#track"].(map[string]any)
	addedAt, _ := musicBrainzMembers["added_at"].(string)
	entry.AddedAt, _ = trackref.ParseTimestamp(addedAt)
	return entry
}

// scalarList is a JSON array of scalars, or one scalar.
type scalarList []string

// UnmarshalJSONFrom implements [json.UnmarshalerFrom].
func (l *scalarList) UnmarshalJSONFrom(tokens *jsontext.Decoder) error {
	values := make([]scalar, 1)
	var target any = &values[0]
	if tokens.PeekKind() == '[' {
		target = &values
	}
	err := json.UnmarshalDecode(tokens, target)
	for _, value := range values {
		*l = append(*l, string(value))
	}
	return err
}
