package tableformat

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// The reasons for which a row is skipped.
const (
	skippedRemark  = "remark in a table"
	skippedNonSong = "album or artist row"
)

// trackReader parses the track columns of a table of playlists or features.
type trackReader struct {
	rows   *tabular.Rows
	layout *layout
	cells  []string // The current row.

	releaseDates releaseDateColumn
	tracks       []*scrape.Track // The results of buildTrack.
	hasGlobalIDs bool            // An earlier row had one.

	artists, albumArtists creditParser
	// The tracks' strings and lists of strings share allocations.
	textSlab collect.StringSlab
	listSlab []string
}

// readTables calls read for the table of a CSV file, or for that of each sheet of a workbook. A table starts at the
// first row whose layout passes isSupported.
func readTables(
	open tabular.Opener, encodingName string, overrides []string,
	isSupported func(*layout) bool, read func(*trackReader) error,
) error {
	rows, err := open(tabular.Options{
		Encoding: encodingName, ShortCells: true, IsUnquotedTSV: isAppleMusicHeader,
		IsHeader: func(cells []string) bool { return isSupported(newLayout(cells, overrides)) },
	})
	if err != nil {
		return err
	}
	defer rows.Close() //nolint:errcheck // The file is only read.
	for {
		reader := &trackReader{rows: rows, layout: newLayout(rows.Header, overrides)}
		reader.artists.keepsOwnIDs, reader.albumArtists.keepsOwnIDs = reader.layout.isExport(), reader.layout.isExport()
		rows.SelectColumns(reader.layout.listUsedColumns(), nil)
		if err := read(reader); err != nil {
			return err
		}
		if hasSheet, err := rows.NextSheet(); !hasSheet {
			return err
		}
	}
}

// forEachRow calls readRow with each row as the current row.
func (r *trackReader) forEachRow(readRow func() error) error {
	for {
		var err error
		r.cells, err = r.rows.Next()
		if err != nil {
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
		for _, pair := range r.layout.duplicates {
			if r.cells[pair[0]] != r.cells[pair[1]] {
				return r.rows.Errorf("two columns have the header %q and different values: remove or rename one",
					r.rows.Header[pair[0]])
			}
		}
		if err := readRow(); err != nil {
			return err
		}
	}
}

// finish completes the values of r.tracks that depend on the whole table, and returns warnings for the user.
func (r *trackReader) finish() (warnings []error) {
	rescalePercentages(r.tracks)
	return r.releaseDates.resolve()
}

// getCell returns the current row's cell for f, or "" if the table lacks f.
func (r *trackReader) getCell(f field) string {
	if column := r.layout.columns[f]; column >= 0 {
		return r.cells[column]
	}
	return ""
}

// getValue is getCell for a field in which "NA" and the like always mean a missing value.
func (r *trackReader) getValue(f field) string {
	if cell := r.getCell(f); cell != "" && !tabular.IsMissing(cell) {
		return cell
	}
	return ""
}

// parseTrackKey sets the fields of key that identify and filter the current row's track. They are valid until the next
// row. It returns the reason to skip the row, if any.
func (r *trackReader) parseTrackKey(key *scrape.Track) (skipReason string) {
	if column := r.layout.rowTypeColumn; column >= 0 && (r.cells[column] == "Album" || r.cells[column] == "Artist") {
		return skippedNonSong
	}
	title, artist, album := r.getCell(trackNameField), r.getCell(artistNameField), r.getValue(albumNameField)
	if r.rows.Sheet != "" {
		title, album = restoreTimeFormattedText(title), restoreTimeFormattedText(album)
	}
	if r.layout.isExport() {
		album = r.getCell(albumNameField)
	} else if tabular.IsMissing(title) && tabular.IsMissing(artist) && (title == artist || title == "") {
		title, artist = "", "" // On its own, either may be a real name.
	}
	reference := r.findTrackReference()
	if r.layout.hasAnyField(artistNameField) && !r.layout.isExport() {
		title, artist = normalizeVideoCredit(title, artist, reference)
	}
	*key = scrape.Track{Title: title, Album: album}
	key.Artists, key.ArtistIDs = r.artists.parse(artist, r.getValue(artistIDsField), r.getValue(firstArtistIDField))
	key.AlbumArtists, key.AlbumArtistIDs = r.albumArtists.parse(
		r.getValue(albumArtistNameField), r.getValue(albumArtistIDsField), "")
	for _, column := range r.layout.extraArtistColumns {
		if r.cells[column] != "" {
			key.Artists, key.ArtistIDs = append(key.Artists, r.cells[column]), nil
		}
	}
	skipReason = trackref.SetID(key, reference)
	key.Local = key.Local || strings.EqualFold(r.getCell(isLocalField), "true") ||
		r.layout.isExportify && reference == "" && r.layout.hasAnyField(trackIDField, trackURIField)
	if key.ID == "" && key.Title == "" {
		return cmp.Or(skipReason, scrape.SkippedNull)
	}
	// In a column of global ids, other text that is alone in its row is a footer, such as "Total".
	if r.hasGlobalIDs && key.Title == "" && artist == "" && r.getCell(playlistIDField) == "" &&
		r.getCell(playlistNameField) == "" && !scrape.IsGlobalID(key.ID) {
		return skippedRemark
	}
	r.hasGlobalIDs = r.hasGlobalIDs || scrape.IsGlobalID(key.ID)
	return skipReason
}

// findTrackReference returns the current row's id, URI or link. A service's takes precedence over the table's own id.
func (r *trackReader) findTrackReference() string {
	id, uri := r.getValue(trackIDField), r.getValue(trackURIField)
	if scrape.IsSpotifyID(id) {
		return id
	}
	if strings.HasPrefix(uri, "spotify:") {
		return uri
	}
	return cmp.Or(trackref.FindGlobalID("track", uri, r.getValue(urlField)), id, uri)
}

// topicChannelSuffix ends the name of the channel that YouTube generates for an artist.
const topicChannelSuffix = " - Topic"

// normalizeVideoCredit converts the forms of YouTube exports: the channel "Artist - Topic", and the title
// "Artist - Title" with an empty artist, the same artist, or the channel "ArtistVEVO".
func normalizeVideoCredit(title, artist, reference string) (normalizedTitle, normalizedArtist string) {
	artist = strings.TrimSuffix(artist, topicChannelSuffix)
	channel, isVEVO := strings.CutSuffix(artist, "VEVO")
	if !isVEVO && !strings.HasPrefix(title, artist) || trackref.FindGlobalID("track", reference) != "" {
		return title, artist
	}
	prefix, rest, found := names.SplitArtistTitle(title)
	isCredit := artist == "" || tabular.NormalizeHeader(prefix) == tabular.NormalizeHeader(channel)
	if !found || prefix == "" || rest == "" || !isCredit {
		return title, artist
	}
	// A song named after its artist may have a version tag, as in "Bad Company - 2015 Remaster".
	if !isVEVO && artist != "" && isVersionTag(rest) {
		return title, artist
	}
	return rest, prefix
}

func isVersionTag(text string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(text)), func(word string) bool {
		return strings.HasPrefix(word, "remaster") ||
			slices.Contains([]string{"live", "version", "edit", "mix", "remix", "mono", "stereo", "demo"}, word)
	})
}

// hashTrackCells returns the hash of every cell that describes the current row's track.
func (r *trackReader) hashTrackCells() (hash uint64) {
	for _, columns := range [...][]int{r.layout.columns[trackIDField:], r.layout.extraArtistColumns} {
		for _, column := range columns {
			if column >= 0 {
				hash = collect.ExtendHash(hash, r.cells[column])
			}
		}
	}
	return hash
}

// buildTrack returns the current row's whole track, which shares no memory with the row or with key.
func (r *trackReader) buildTrack(key *scrape.Track) (*scrape.Track, error) {
	track := &scrape.Track{
		ID:             r.textSlab.CopyText(key.ID),
		Title:          r.textSlab.CopyText(key.Title),
		Local:          key.Local,
		Artists:        r.copyStrings(key.Artists),
		ArtistIDs:      r.copyStrings(key.ArtistIDs),
		AlbumArtists:   r.copyStrings(key.AlbumArtists),
		AlbumArtistIDs: r.copyStrings(key.AlbumArtistIDs),
		Album:          r.textSlab.CopyText(key.Album),
		AlbumID:        r.textSlab.CopyText(trackref.FindGlobalID("album", r.getCell(albumIDField))),
		ISRC:           r.textSlab.CopyText(scrape.NormalizeISRC(r.getValue(isrcField))),
		DurationMS:     key.DurationMS,
	}
	track.SetAlbumType(r.getCell(albumTypeField))
	if r.layout.isExport() {
		track.AlbumID = r.textSlab.CopyText(r.getCell(albumIDField))
	}
	if cell := r.getValue(durationMSField); cell != "" {
		track.DurationMS = cmp.Or(trackref.ParseMilliseconds(cell), key.DurationMS)
	} else if cell := r.getValue(durationField); cell != "" {
		track.DurationMS = cmp.Or(parseDuration(cell), key.DurationMS)
	}
	r.releaseDates.read(&track.ReleaseDate, r.getCell(releaseDateField), r.rows)
	r.tracks = append(r.tracks, track)
	var err error
	track.Features, err = r.parseFeatures()
	return track, err
}

func (r *trackReader) copyStrings(texts []string) []string {
	const slabSize = 256
	copies := sliceutil.AllocateFromSlab(&r.listSlab, len(texts), slabSize)
	for i, text := range texts {
		copies[i] = r.textSlab.CopyText(text)
	}
	return copies
}
