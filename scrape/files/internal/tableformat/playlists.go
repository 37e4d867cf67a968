package tableformat

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/trackref"
)

// The names of the table formats in a summary.
const (
	longTableFormat  = "long table"
	exportifyFormat  = "Exportify CSV"
	appleMusicFormat = "Apple Music text"
	songListFormat   = "song list"
)

// ReadPlaylists reads each table that open finds into file. If release is not nil, it can receive playlists without a
// kept entry as soon as they end, which file then lacks, and the error can be [ErrNotContiguous].
func ReadPlaylists(open tabular.Opener, file *collect.File, release func(*collect.Playlist)) error {
	releaser := &releaser{release: release, keyHashes: map[uint64]struct{}{}}
	overrides := listOverrides(file.Pass.Columns)
	// A sheet of only titles and artists is a playlist unless another sheet is a playlist table for certain.
	hasPlaylistTable := false
	isSupported := func(l *layout) bool {
		return isPlaylistTable(l, file) || !hasPlaylistTable && isSongList(l, file)
	}
	readTable := func(tracks *trackReader) error {
		if !hasPlaylistTable && isPlaylistTable(tracks.layout, file) {
			hasPlaylistTable = true
			*file = *collect.NewFile(file.Summary.File, file.IsExplicit, file.Pass)
		}
		if len(file.Playlists) > 0 || !tracks.layout.identifiesPlaylists() {
			releaser.stopReleasing()
		}
		reader := &playlistReader{
			tracks: tracks, file: file, byKey: map[playlistKey]*tablePlaylist{}, releaser: releaser,
		}
		return reader.read(overrides)
	}
	err := readTables(open, file.Pass.Encoding, overrides, isSupported, readTable)
	if releaser.isViolated {
		return ErrNotContiguous
	}
	if headerErr, ok := errors.AsType[*tabular.HeaderError](err); ok {
		return diagnoseHeader(headerErr, overrides)
	}
	if errors.Is(err, tabular.ErrLegacyWorkbook) {
		return collect.NewUnsupportedError(tabular.ErrLegacyWorkbook.Error())
	}
	return err
}

// isPlaylistTable reports whether l has tracks, and a column that only an export of playlists has.
func isPlaylistTable(l *layout, file *collect.File) bool {
	return l.identifiesTracks() && (l.identifiesPlaylists() || l.hasAnyField(addedAtField) ||
		l.hasHeaders("Added By") || l.isExportify || file.Pass.SongLists)
}

// isSongList reports whether l has titles and artists. In a directory, tables of features or lyrics are not playlists.
func isSongList(l *layout, file *collect.File) bool {
	return l.hasTitleAndArtist() && (file.IsExplicit || !l.hasFeatures() && !hasLyrics(l))
}

func hasLyrics(l *layout) bool {
	return slices.ContainsFunc(l.keys, func(key string) bool { return strings.Contains(key, "lyric") || key == "text" })
}

// playlistReader reads a table with one row per entry. The rows of a playlist need not be adjacent. Without a playlist
// column, all rows are one playlist.
type playlistReader struct {
	tracks  *trackReader
	file    *collect.File
	byKey   map[playlistKey]*tablePlaylist
	latest  *tablePlaylist // The playlist of the previous row.
	addedAt addedAtColumn

	releaser        *releaser
	hasPositionZero bool // The stated positions are zero-based.
}

// playlistKey identifies the rows of one playlist: by id, or else by user and name.
type playlistKey struct {
	idOrUser string
	name     string // "" if the playlist has an id, and otherwise "=" and the name.
}

// tablePlaylist is a playlist with the state that reading its rows needs.
type tablePlaylist struct {
	playlist        *collect.Playlist
	key             playlistKey
	statedLength    int   // The value of playlist_length, or 0.
	statedPositions []int // Parallel to Entries if the table has a position column.
	restart         restartDetector
	previous        *tablePlaylist // The earlier rows with this key, if the playlist has restarted.
}

func (r *playlistReader) read(overrides []string) error {
	l, summary := r.tracks.layout, &r.file.Summary
	summary.Format = getFormatName(l)
	unusedHeaders := l.listUnusedHeaders()
	for _, header := range unusedHeaders {
		if !slices.Contains(summary.UnusedColumns, header) {
			summary.UnusedColumns = append(summary.UnusedColumns, header)
		}
	}
	if !l.identifiesPlaylists() {
		name := r.file.GetBaseName()
		if summary.Playlists > 0 {
			name += ": " + r.tracks.rows.Sheet
		}
		r.latest = &tablePlaylist{playlist: r.file.StartPlaylist("", name)}
		r.byKey[r.latest.key] = r.latest
	}
	if !isPlaylistTable(l, r.file) && len(unusedHeaders) > 0 {
		r.file.Notef("it is read as one playlist, since it has no playlist_id or playlist_name column")
	}
	readRow := r.selectRowReader()
	err := r.tracks.forEachRow(func() error {
		if r.releaser.isViolated {
			return ErrNotContiguous
		}
		return readRow()
	})
	if err != nil {
		return err
	}
	if err := r.finishPlaylists(); err != nil {
		return err
	}
	for _, warning := range append(r.tracks.finish(), r.addedAt.order.listWarnings()...) {
		r.file.Notef("%s", strings.TrimPrefix(warning.Error(), summary.File+": "))
	}
	for _, message := range l.describeMissingOverrides(overrides, 0, firstFeatureField) {
		r.file.Notef("%s", message)
	}
	return nil
}

func getFormatName(l *layout) string {
	switch {
	case l.identifiesPlaylists():
		return longTableFormat
	case l.isExportify || l.hasHeaders("Added By", "Added At") && l.hasAnyField(trackIDField, trackURIField):
		return exportifyFormat
	case isAppleMusicHeader(l.header):
		return appleMusicFormat
	}
	return songListFormat
}

func (r *playlistReader) readRow() error {
	var key scrape.Track
	skipReason := r.tracks.parseTrackKey(&key)
	current, err := r.findPlaylist(skipReason == "")
	switch {
	case err != nil:
		return err
	case current == nil: // A footer below the table, or an entry before the playlist's first song.
		return r.file.Skip(&collect.Playlist{}, skipReason)
	case skipReason != "":
		return r.file.Skip(current.playlist, skipReason)
	}
	position, err := r.parsePosition()
	if err != nil {
		return err
	}
	fingerprint := scrape.FingerprintEntry(key.ID, key.Title, key.Artist())
	current = r.followRestarts(current, fingerprint, position)
	if !r.file.FilterTrack(current.playlist, &key) {
		r.tracks.releaseDates.order.observeCell(r.tracks.getCell(releaseDateField), r.tracks.rows.Epoch)
		r.addedAt.order.observeCell(r.tracks.getCell(addedAtField), r.tracks.rows.Epoch)
	} else if err := r.appendEntry(current, &key, position); err != nil {
		return err
	}
	return r.countSong(current, fingerprint, key.Local)
}

// countSong counts the current row in its playlist, and reads the row's followers and stated length.
func (r *playlistReader) countSong(current *tablePlaylist, fingerprint scrape.Fingerprint, isLocal bool) error {
	if err := r.file.CountSong(current.playlist, fingerprint, isLocal); err != nil {
		return err
	}
	if cell := r.tracks.getValue(followersField); cell != "" && current.playlist.Followers == nil {
		current.playlist.Followers = trackref.ParseFollowers(cell)
	}
	return r.readStatedLength(current)
}

// findPlaylist returns the current row's playlist, or nil. A new playlist starts only at a song or, with KeepEmpty, at
// a playlist name.
func (r *playlistReader) findPlaylist(isSong bool) (*tablePlaylist, error) {
	key := playlistKey{idOrUser: r.tracks.getValue(playlistIDField)}
	name := r.tracks.getCell(playlistNameField)
	if key.idOrUser == "" && r.tracks.layout.hasAnyField(playlistNameField) {
		key.idOrUser = r.tracks.getCell(userIDField)
		if r.latest != nil && r.latest.key.idOrUser == key.idOrUser && r.latest.key.name != "" &&
			r.latest.playlist.Name == name {
			return r.latest, nil
		}
		key.name = "=" + norm.NFC.String(name)
	}
	if r.latest != nil && r.latest.key == key {
		return r.latest, nil
	}
	found := r.byKey[key]
	switch {
	case found != nil:
		found.restart.isInterrupted = true
		r.releaser.stopReleasing()
	case !isSong && (!r.file.Pass.KeepEmpty || tabular.IsMissing(name)):
		return nil, nil
	case key.idOrUser == "" && len(key.name) <= 1:
		return nil, r.tracks.rows.Errorf("the song is in no playlist: fill in the playlist on every row")
	default:
		key.idOrUser = strings.Clone(key.idOrUser)
		id := scrape.ParseID("playlist", key.idOrUser)
		if r.tracks.layout.isExport() {
			id = strings.TrimSuffix(id, r.tracks.cells[r.tracks.layout.idSuffixColumn])
		}
		if key.name != "" && id != "" {
			id = "#" + strconv.Itoa(r.file.Summary.Playlists+1) // A user's id must not reach the reports.
		}
		r.releaseLatest(key, id)
		found = &tablePlaylist{playlist: r.file.StartPlaylist(id, strings.Clone(name)), key: key}
		r.byKey[key] = found
	}
	r.latest = found
	return found, nil
}

func (r *playlistReader) appendEntry(current *tablePlaylist, key *scrape.Track, position int) error {
	// The sheet is part of the hash, since the same cells can mean other fields on another sheet.
	hash := collect.ExtendHash(r.tracks.hashTrackCells(), r.tracks.rows.Sheet)
	index, found := r.file.LookupTrack(hash)
	if !found {
		track, err := r.tracks.buildTrack(key)
		if err != nil {
			return err
		}
		index = r.file.StoreTrack(hash, track)
	}
	addedAt := r.addedAt.read(r.tracks.getCell(addedAtField), r.tracks.rows)
	current.playlist.AppendEntry(index, current.playlist.Length, addedAt)
	if r.tracks.layout.hasAnyField(positionField) {
		current.statedPositions = append(current.statedPositions, position)
	}
	return nil
}

func (r *playlistReader) readStatedLength(current *tablePlaylist) error {
	rows := r.tracks.rows
	if cell := r.tracks.getValue(playlistLengthField); cell != "" {
		length, ok := tabular.ParseCount(cell)
		switch {
		case !ok || length == 0 || length > collect.MaxEntries:
			return rows.Errorf("playlist_length %.40q is not an integer from 1 to %d: correct or empty the cell",
				cell, collect.MaxEntries)
		case current.statedLength != 0 && current.statedLength != length:
			return rows.Errorf("playlist_length is %d here, but %d on an earlier row of the playlist: correct it or, "+
				"if they are two playlists, give each its own playlist_id", length, current.statedLength)
		}
		current.statedLength = length
	}
	return r.checkStatedLength(current)
}

func (r *playlistReader) checkStatedLength(current *tablePlaylist) error {
	if current.statedLength != 0 && current.playlist.Length > current.statedLength {
		return r.tracks.rows.Errorf("the playlist has more rows than its playlist_length of %d: correct the length, "+
			"or remove repeated rows", current.statedLength)
	}
	return nil
}

// finishPlaylists completes the values that depend on the whole table.
func (r *playlistReader) finishPlaylists() error {
	var playlists []*tablePlaylist
	concatenated := map[*collect.Playlist]bool{}
	partialCount := r.releaser.partialCount
	for _, last := range r.byKey {
		resolved, err := r.resolveRestarts(last, concatenated)
		if err != nil {
			return err
		}
		playlists = append(playlists, resolved...)
		if last.isPartial() {
			partialCount++
		}
	}
	r.file.Playlists = slices.DeleteFunc(r.file.Playlists, func(p *collect.Playlist) bool { return concatenated[p] })
	// If most playlists are partial, the table is an extract, and the order of its rows means nothing in any playlist.
	isExtract := 2*partialCount > len(r.byKey)+r.releaser.releasedCount
	for _, current := range playlists {
		r.addedAt.resolve(current.playlist.AddedAt)
		current.applyPositions(isExtract, r.hasPositionZero)
	}
	return nil
}
