package merge

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/playmine/playmine/scrape"
)

// The values of Song.FeatureSource.
const (
	sourcePlaylists    = "playlists"
	sourceTableByID    = "table, by id"
	sourceTableByISRC  = "table, by ISRC"
	sourceTableByTitle = "table, by title"
)

// featureTable joins the rows of feature tables to songs.
type featureTable struct {
	rows  []scrape.Track
	index *trackIndex
	// isJoinedByID is indexed by row. A row that has the id of a release is joined to no other song.
	isJoinedByID []bool
	// joinsTitleOnlyRows is set if the rows without an artist are taken to be the selected artist's.
	joinsTitleOnlyRows bool
}

func newFeatureTable(rows []scrape.Track) *featureTable {
	tracks := make([]*scrape.Track, len(rows))
	for i := range rows {
		tracks[i] = &rows[i]
	}
	return &featureTable{rows: rows, index: newTrackIndex(tracks)}
}

// fillMissingNames returns tracks with each missing title and artist taken from the row with the track's id.
// It copies tracks before the first change.
func (f *featureTable) fillMissingNames(tracks []scrape.Track) []scrape.Track {
	if len(f.index.byID) == 0 {
		return tracks
	}
	isCopied := false
	for i := range tracks {
		if tracks[i].Title != "" && len(tracks[i].Artists) > 0 {
			continue
		}
		for _, rowIndex := range f.index.findByID(&tracks[i]) {
			if !isCopied {
				tracks, isCopied = slices.Clone(tracks), true
			}
			track, row := &tracks[i], &f.rows[rowIndex]
			track.Title = cmp.Or(track.Title, row.Title)
			if len(track.Artists) == 0 {
				track.Artists, track.ArtistIDs = row.Artists, row.ArtistIDs
			}
		}
	}
	return tracks
}

// prepareJoin sets isJoinedByID and joinsTitleOnlyRows for the songs with the given roots, and returns warnings.
func (f *featureTable) prepareJoin(m *merger, roots []int32) (warnings []string) {
	if len(f.rows) == 0 {
		return nil
	}
	f.isJoinedByID = make([]bool, len(f.rows))
	for _, root := range roots {
		for _, track := range m.getReleases(root) {
			for _, row := range f.index.findByID(&m.tracks[track]) {
				f.isJoinedByID[row] = true
			}
		}
	}
	if m.selection != nil {
		f.joinsTitleOnlyRows, warnings = f.checkTitleOnlyRows(m, roots)
	}
	return warnings
}

// visitIndirectMatches calls visit for the rows that match song by ISRC, and then for those that match by title.
func (f *featureTable) visitIndirectMatches(song *Song, visit func(row *scrape.Track, source string)) {
	if len(f.rows) == 0 {
		return
	}
	join := func(find func(*scrape.Track) []int32, source string) {
		for _, release := range song.Releases {
			for _, row := range find(release.Source) {
				if !f.isJoinedByID[row] {
					visit(&f.rows[row], source)
				}
			}
		}
	}
	join(f.index.findByISRC, sourceTableByISRC)
	join(f.index.findByName, sourceTableByTitle)
	if song.Artist() != song.Releases[0].Source.Artist() { // The table can use the artist's other name.
		join(func(track *scrape.Track) []int32 { return f.findWithArtists(track, song.Artists) }, sourceTableByTitle)
	}
	if f.joinsTitleOnlyRows {
		join(func(track *scrape.Track) []int32 { return f.findWithArtists(track, nil) }, sourceTableByTitle)
	}
}

// findWithArtists returns the rows that match track by name if its artists are replaced by the given ones.
func (f *featureTable) findWithArtists(track *scrape.Track, artists []string) []int32 {
	query := *track
	query.Artists = artists
	return f.index.findByName(&query)
}

// checkTitleOnlyRows reports whether the rows without an artist are the selected artist's. Another artist's table
// shares a few titles by chance, so a quarter of the songs or of the rows' titles must match.
func (f *featureTable) checkTitleOnlyRows(m *merger, roots []int32) (isSameArtist bool, warnings []string) {
	titleKeys, matchCount := map[string]bool{}, 0
	for _, r := range f.index.recordings {
		if len(r.artistKeys) == 0 && r.title.key != "" {
			titleKeys[r.title.key] = true
		}
	}
	hasRow := func(track int32) bool { return len(f.findWithArtists(&m.tracks[track], nil)) > 0 }
	for _, root := range roots {
		if slices.ContainsFunc(m.getReleases(root), hasRow) {
			matchCount++
		}
	}
	if matchCount > 0 && 4*matchCount < min(len(roots), len(titleKeys)) {
		return false, []string{fmt.Sprintf("the feature table names no artist and has only %d of the %d titles, so "+
			"it is not joined by title: add an artist_name column if it is this artist's", matchCount, len(roots))}
	}
	return matchCount > 0, nil
}
