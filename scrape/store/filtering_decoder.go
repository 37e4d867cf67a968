package store

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"os"
	"slices"

	"github.com/playmine/playmine/scrape"
)

// ArtistFilter selects the tracks of one artist. The zero value selects all tracks.
type ArtistFilter struct {
	// ID is the service's id for the artist, or "". It decides for every credit that has an id.
	ID string
	// Name decides for the other credits, such as those of a version 1 file. It must be safe for concurrent use.
	Name scrape.Filter
	// Discography, if not nil, adds the entries of the artist's joint albums, and completes tracks in [Store.Corpora].
	Discography *Discography
}

// Matches reports whether the artist is among the artists or album artists of track.
func (f ArtistFilter) Matches(track *scrape.Track) bool {
	return f.Name == nil || f.matchesCredits(track.Artists, track.ArtistIDs) ||
		f.matchesCredits(track.AlbumArtists, track.AlbumArtistIDs)
}

func (f ArtistFilter) matchesCredits(names, ids []string) bool {
	for i, name := range names {
		hasIDs := f.ID != "" && ids != nil && ids[i] != ""
		if hasIDs && ids[i] == f.ID || !hasIDs && f.Name(name) {
			return true
		}
	}
	return false
}

// filteringDecoder decodes playlist files, and skips the tracks that no filter can match, which are nearly all.
// It is not safe for concurrent use.
type filteringDecoder struct {
	filters  []ArtistFilter
	keepsAll bool
	options  json.Options
	// creditsByJSON memoizes parseCredits.
	creditsByJSON map[string]parsedCredits

	// The state of the current file.
	content      bytes.Buffer
	positions    []int32
	firstArtists []string
}

// parsedCredits summarizes a JSON array of artist names.
type parsedCredits struct {
	firstName string
	mayMatch  bool
}

func newFilteringDecoder(filters []ArtistFilter) *filteringDecoder {
	d := &filteringDecoder{filters: filters, creditsByJSON: map[string]parsedCredits{}}
	d.keepsAll = slices.ContainsFunc(filters, func(filter ArtistFilter) bool { return filter.Name == nil })
	d.options = json.JoinOptions(skipDuplicateCheck, json.WithUnmarshalers(json.UnmarshalFromFunc(d.decodeEntries)))
	return d
}

func (d *filteringDecoder) decodeFile(path string) (Playlist, error) {
	file, err := os.Open(path)
	if err != nil {
		return Playlist{}, err
	}
	d.content.Reset()
	_, err = d.content.ReadFrom(file)
	if err := errors.Join(err, file.Close()); err != nil {
		return Playlist{}, err
	}
	return d.decodeContent(path)
}

func (d *filteringDecoder) decodeContent(path string) (Playlist, error) {
	if d.keepsAll {
		playlist, err := DecodePlaylist(path, d.content.Bytes())
		playlist.IndexTracks()
		return playlist, err
	}
	playlist, err := decodePlaylist(path, d.content.Bytes(), d.options)
	playlist.Positions, playlist.FirstArtists = slices.Clone(d.positions), slices.Clone(d.firstArtists)
	return playlist, err
}

// IndexTracks sets Positions and FirstArtists for a playlist from which no track was omitted.
func (p *Playlist) IndexTracks() {
	p.Positions, p.FirstArtists = make([]int32, len(p.Tracks)), make([]string, len(p.Tracks))
	for i := range p.Tracks {
		p.Positions[i], p.FirstArtists[i] = int32(i), p.Tracks[i].Artist()
	}
}

// decodeEntries decodes the array "tracks" of d.content.
func (d *filteringDecoder) decodeEntries(tokens *jsontext.Decoder, entries *[]entryRecord) error {
	if tokens.PeekKind() != '[' {
		return errors.ErrUnsupported // The default unmarshaler reports the type mismatch.
	}
	*entries, d.positions, d.firstArtists = []entryRecord{}, d.positions[:0], d.firstArtists[:0]
	if _, err := tokens.ReadToken(); err != nil {
		return err
	}
	for tokens.PeekKind() != ']' {
		object, credits, err := d.scanEntry(tokens)
		if err != nil {
			return err
		}
		if credits.mayMatch {
			var entry entryRecord
			if err := json.Unmarshal(object, &entry, skipDuplicateCheck); err != nil {
				return err
			}
			*entries, d.positions = append(*entries, entry), append(d.positions, int32(len(d.firstArtists)))
		}
		d.firstArtists = append(d.firstArtists, credits.firstName)
	}
	_, err := tokens.ReadToken()
	return err
}

// scanEntry consumes one entry, and returns its JSON and the summary of its credits.
func (d *filteringDecoder) scanEntry(tokens *jsontext.Decoder) (object []byte, credits parsedCredits, err error) {
	if tokens.PeekKind() != '{' {
		object, err = tokens.ReadValue()
		return object, parsedCredits{mayMatch: true}, err
	}
	_, err = tokens.ReadToken()
	start := tokens.InputOffset() - 1
	for err == nil && tokens.PeekKind() != '}' {
		err = d.scanMember(tokens, &credits)
	}
	if err == nil {
		_, err = tokens.ReadToken()
	}
	// An entry without an artist is kept, because another file may provide the artist of its id.
	credits.mayMatch = credits.mayMatch || credits.firstName == ""
	return d.content.Bytes()[start:tokens.InputOffset()], credits, err
}

// scanMember consumes one name and value of an entry, and updates credits.
func (d *filteringDecoder) scanMember(tokens *jsontext.Decoder, credits *parsedCredits) error {
	name, err := tokens.ReadValue()
	if err != nil {
		return err
	}
	// name is invalid after the next read.
	isArtists, isAlbumArtists := string(name) == `"artists"`, string(name) == `"album_artists"`
	isIDs := string(name) == `"artist_ids"` || string(name) == `"album_artist_ids"`
	isAlbumID := string(name) == `"album_id"`
	value, err := tokens.ReadValue()
	switch {
	case err != nil:
		return err
	case isArtists || isAlbumArtists:
		parsed := d.parseCredits(value)
		credits.mayMatch = credits.mayMatch || parsed.mayMatch
		if isArtists {
			credits.firstName = parsed.firstName
		}
	case isAlbumID:
		for _, filter := range d.filters {
			credits.mayMatch = credits.mayMatch || filter.Discography.containsAlbum(bytes.Trim(value, `"`))
		}
	case isIDs:
		for _, filter := range d.filters {
			credits.mayMatch = credits.mayMatch || filter.ID != "" && bytes.Contains(value, []byte(filter.ID))
		}
	}
	return nil
}

func (d *filteringDecoder) parseCredits(value jsontext.Value) parsedCredits {
	credits, isCached := d.creditsByJSON[string(value)]
	if isCached {
		return credits
	}
	var track scrape.Track
	err := json.Unmarshal(value, &track.Artists)
	credits.firstName = track.Artist()
	credits.mayMatch = err != nil ||
		slices.ContainsFunc(d.filters, func(filter ArtistFilter) bool { return filter.Matches(&track) })
	d.creditsByJSON[string(value)] = credits
	return credits
}
