package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
)

// Namesake is one of several artists that have the same name and different ids.
type Namesake struct {
	Name, ID      string
	PlaylistCount int    // The playlists with a track that credits the artist.
	TopTitle      string // The title of the most listed such track.
}

// artistRequest identifies the requested artist by name, by id or by both. The zero value means all artists.
type artistRequest struct{ name, id string }

// newArtistRequest parses text as a link or a name. A bare id is kept as a name, and selectArtist tries both.
func newArtistRequest(text, id string) artistRequest {
	if linkedID := scrape.ParseID("artist", text); linkedID != strings.TrimSpace(text) {
		return artistRequest{id: cmp.Or(id, linkedID)}
	}
	return artistRequest{text, id}
}

// artistSelection is the artist that a request resolved to, with the artist's tracks.
type artistSelection struct {
	index     *artistIndex
	artist    int32
	namesakes []Namesake
	// creditedTracks lists the tracks that credit the artist in any position or as an album artist. It includes
	// guest appearances, because such a track can be a release of the artist's own song.
	creditedTracks []int32
	isOnOwnAlbum   map[int32]bool // By track.
}

// selectArtist resolves request among the artists of tracks. Among namesakes it prefers the requested id, then the
// exact spelling, then the highest playlist count.
func selectArtist(
	index *artistIndex, tracks []scrape.Track, playlists []scrape.Playlist, request artistRequest,
) (*artistSelection, error) {
	selection := &artistSelection{index: index, isOnOwnAlbum: map[int32]bool{}}
	candidates := index.findCandidates(request)
	if len(candidates) > 1 {
		selection.namesakes = index.rankNamesakes(candidates, tracks, playlists, request)
	}
	if len(candidates) > 0 {
		selection.artist = candidates[0]
	} else {
		selection.artist = index.addAlbumArtist(tracks, request)
	}
	if selection.artist != unknownArtist {
		selection.collectTracks(tracks)
	}
	if len(selection.creditedTracks) == 0 {
		return nil, errkind.NewInputError("%w %q", ErrUnknownArtist, cmp.Or(request.name, request.id))
	}
	return selection, nil
}

// findCandidates returns the distinct artists that match request by id or strict key or, if none does, by loose key,
// or else with request.name as their id.
func (x *artistIndex) findCandidates(request artistRequest) (artists []int32) {
	strictKey, looseKey := names.StrictKey(request.name), names.LooseKey(request.name)
	for _, matches := range [...]func(alias *artistAlias) bool{
		func(alias *artistAlias) bool {
			return request.id != "" && alias.credit.id == request.id || request.name != "" && alias.key == strictKey
		},
		func(alias *artistAlias) bool {
			return request.name != "" && names.LooseKey(alias.credit.name) == looseKey
		},
		func(alias *artistAlias) bool { return request.name != "" && alias.credit.id == request.name },
	} {
		for i := range x.aliases {
			if matches(&x.aliases[i]) {
				artists = append(artists, x.aliases[i].artist)
			}
		}
		if len(artists) > 0 {
			break
		}
	}
	slices.Sort(artists)
	return slices.Compact(artists)
}

// rankNamesakes sorts candidates by preference, and describes them in that order. It returns nil if the user could
// not choose another candidate, because none has an id.
func (x *artistIndex) rankNamesakes(
	candidates []int32, tracks []scrape.Track, playlists []scrape.Playlist, request artistRequest,
) (namesakes []Namesake) {
	type statistics struct {
		playlistCount, lastPlaylist int
		topTrack                    int32
		hasExactSpelling            bool
	}
	byArtist := make([]*statistics, len(x.entries))
	for _, artist := range candidates {
		byArtist[artist] = &statistics{lastPlaylist: -1, topTrack: -1}
	}
	for _, alias := range x.aliases {
		if byArtist[alias.artist] != nil && alias.credit.name == strings.TrimSpace(request.name) {
			byArtist[alias.artist].hasExactSpelling = true
		}
	}
	entryCounts := make([]int32, len(tracks))
	for i := range playlists {
		for _, track := range playlists[i].Entries {
			entryCounts[track]++
			for _, artist := range x.getArtists(track) {
				s := byArtist[artist]
				if s != nil && s.lastPlaylist != i {
					s.playlistCount, s.lastPlaylist = s.playlistCount+1, i
				}
				if s != nil && (s.topTrack < 0 || entryCounts[track] > entryCounts[s.topTrack]) {
					s.topTrack = track
				}
			}
		}
	}
	isRequested := func(artist int32) bool { return request.id != "" && x.entries[artist].id == request.id }
	slices.SortFunc(candidates, func(a, b int32) int {
		return cmp.Or(compareTrueFirst(isRequested(a), isRequested(b)),
			compareTrueFirst(byArtist[a].hasExactSpelling, byArtist[b].hasExactSpelling),
			cmp.Compare(byArtist[b].playlistCount, byArtist[a].playlistCount),
			cmp.Compare(x.entries[a].id, x.entries[b].id), cmp.Compare(x.entries[a].name, x.entries[b].name))
	})
	for i, artist := range candidates {
		entry, s := x.entries[artist], byArtist[artist]
		namesake := Namesake{Name: entry.name, ID: entry.id, PlaylistCount: s.playlistCount}
		if s.topTrack >= 0 {
			namesake.TopTitle = tracks[s.topTrack].Title
		}
		if i == 0 || entry.id != "" {
			namesakes = append(namesakes, namesake)
		}
	}
	if len(namesakes) == 1 {
		return nil
	}
	slices.SortStableFunc(namesakes[1:], func(a, b Namesake) int { return b.PlaylistCount - a.PlaylistCount })
	return namesakes
}

// addAlbumArtist adds the requested artist if only albums credit it, as they do the compiler of a mix.
// It returns the new artist index, or unknownArtist.
func (x *artistIndex) addAlbumArtist(tracks []scrape.Track, request artistRequest) int32 {
	key, mentionsArtist := names.StrictKey(request.name), NewArtistFilter([]string{request.name, request.id})
	for i := range tracks {
		track := &tracks[i]
		if !slices.ContainsFunc(track.AlbumArtists, mentionsArtist) &&
			!slices.ContainsFunc(track.AlbumArtistIDs, mentionsArtist) {
			continue
		}
		for _, c := range x.splitter.splitCredits(track.AlbumArtists, track.AlbumArtistIDs) {
			if c.id != "" && c.id == cmp.Or(request.id, request.name) || names.StrictKey(c.name) == key {
				artist := int32(len(x.entries))
				x.entries = append(x.entries, artistEntry(c))
				x.aliases = append(x.aliases, artistAlias{credit: c, key: names.StrictKey(c.name), artist: artist})
				return artist
			}
		}
	}
	return unknownArtist
}

// collectTracks fills creditedTracks and isOnOwnAlbum.
func (s *artistSelection) collectTracks(tracks []scrape.Track) {
	var keys, ids, filterTerms []string
	for _, alias := range s.index.aliases {
		if alias.artist == s.artist {
			keys, filterTerms = append(keys, alias.key), append(filterTerms, alias.credit.name, alias.credit.id)
			if alias.credit.id != "" {
				ids = append(ids, alias.credit.id)
			}
		}
	}
	mentionsArtist := NewArtistFilter(filterTerms)
	for i := range int32(len(tracks)) {
		track := &tracks[i]
		if slices.ContainsFunc(track.AlbumArtists, mentionsArtist) ||
			slices.ContainsFunc(track.AlbumArtistIDs, mentionsArtist) {
			credits := s.index.splitter.splitCredits(track.AlbumArtists, track.AlbumArtistIDs)
			s.isOnOwnAlbum[i] = slices.ContainsFunc(credits, func(c credit) bool {
				return s.isAlbumArtist(i, c, keys, ids)
			})
		}
		if s.index.isCredited(i, s.artist) || s.isOnOwnAlbum[i] {
			s.creditedTracks = append(s.creditedTracks, i)
		}
	}
}

// isAlbumArtist reports whether albumCredit of track is the selected artist, who has the given keys and ids.
// Comparable ids decide. Otherwise the name must match, and the track must not credit a namesake.
func (s *artistSelection) isAlbumArtist(track int32, albumCredit credit, keys, ids []string) bool {
	isComparable := func(id string) bool { return getIDNamespace(id) == getIDNamespace(albumCredit.id) }
	key := names.StrictKey(albumCredit.name)
	if albumCredit.id != "" && slices.ContainsFunc(ids, isComparable) {
		return slices.Contains(ids, albumCredit.id) && (isUniqueID(albumCredit.id) || slices.Contains(keys, key))
	}
	return slices.Contains(keys, key) && !slices.ContainsFunc(s.index.getArtists(track), func(artist int32) bool {
		return artist != s.artist && names.StrictKey(s.index.entries[artist].name) == key
	})
}

// isOwnTrack reports whether track credits the artist first, or is on the artist's album.
func (s *artistSelection) isOwnTrack(track int32) bool {
	return s.index.primaryArtistByTrack[track] == s.artist || s.isOnOwnAlbum[track]
}

func (s *artistSelection) newGuestOnlyError() error {
	return errkind.NewInputError("%q is %w", s.index.entries[s.artist].name, ErrGuestOnly)
}
