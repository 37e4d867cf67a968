package continuation

import (
	"errors"
	"math"
	"slices"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/merge"
)

// minPitchCandidateCount is the number of playlists that get the full score, unless PitchOptions.Top is higher.
const minPitchCandidateCount = 1000

// ErrUnknownSong means that neither the song nor its artist is in the corpus.
var ErrUnknownSong = errors.New("unknown song")

// PitchOptions holds the parameters of [Pitch].
type PitchOptions struct {
	Top int // The maximum number of playlists. It must be positive.
	// Artists holds names, ids or links. Among songs with the queried title, theirs are preferred. If there is exactly
	// one, a query that names no artist means that artist's song.
	Artists []string
}

// PitchResult holds the playlists that lack a song and suit it.
type PitchResult struct {
	Song        *merge.Song // nil if the corpus lacks the song.
	UnknownSong UnknownSong // Set if Song is nil.
	Artist      string      // The song's primary artist, as the corpus spells it.
	Playlists   []PitchedPlaylist
}

// PitchedPlaylist is a recommended playlist with its evidence.
type PitchedPlaylist struct {
	Playlist *scrape.Playlist
	// Score is the estimated odds that the playlist would list the song, relative to the best playlist's: in (0, 1].
	Score           float64
	ArtistSongCount int           // The playlist's songs by the song's artist.
	SimilarSongs    []*merge.Song // Up to two of its songs that are most often listed near the song.
}

// Pitch ranks the playlists that lack the song named by songQuery, the best first. It omits playlists that have no
// evidence. For a song that the corpus lacks, the artist's songs take its role. With ErrUnknownSong, only
// the result's UnknownSong is set. An ambiguous query gives an [*analysis.AmbiguousSongError].
//
// It takes two passes over the corpus, and builds no index of the playlists.
func Pitch(corpus PitchCorpus, songQuery string, options PitchOptions) (PitchResult, error) {
	if err := validateTop(options.Top); err != nil {
		return PitchResult{}, err
	}
	index := indexPitchCorpus(corpus, Options{})
	seed, err := index.resolvePitchedSong(songQuery, corpus.findSongs(songQuery), options.Artists)
	if err != nil {
		return PitchResult{}, err
	}
	var result PitchResult
	if seed.song != noIndex {
		result.Song, result.Artist = index.getSong(int(seed.song)), seed.track.Artist()
	} else {
		result.UnknownSong = seed.toUnknownSong()
		if seed.artist == unknownArtist {
			return result, ErrUnknownSong
		}
		result.Artist, _ = index.artists.getCredit(seed.artist)
	}
	result.Playlists = newSongProfile(index, seed).rankPlaylists(options.Top)
	return result, nil
}

// resolvePitchedSong chooses among the songs that text matches, by the rules of PitchOptions.Artists.
func (x *corpusIndex) resolvePitchedSong(text string, songs []int, artistQueries []string) (seedTrack, error) {
	artists := sliceutil.Map(artistQueries, x.artists.findByQuery)
	isPreferred := func(song int) bool {
		return x.stats[song].artist != unknownArtist && slices.Contains(artists, x.stats[song].artist)
	}
	if len(artists) != 1 || slices.ContainsFunc(songs, isPreferred) || x.specifiesArtist(text, songs) {
		return x.chooseQuerySong(text, songs, isPreferred)
	}
	track := &scrape.Track{Title: text, Artists: artistQueries}
	return seedTrack{track, noIndex, artists[0], x.findNearestSongs(text, artists[0])}, nil
}

// specifiesArtist reports whether text names a known artist, or is the id of a release of the songs that it matches.
func (x *corpusIndex) specifiesArtist(text string, songs []int) bool {
	hasID := func(release merge.Release) bool { return release.Source.ID == scrape.ParseID("track", text) }
	hasKnownArtist := func(parse names.ArtistTitle) bool { return x.artists.findByName(parse.Artist) != unknownArtist }
	return len(songs) > 0 && slices.ContainsFunc(x.getSong(songs[0]).Releases, hasID) ||
		slices.ContainsFunc(names.ListArtistTitles(text), hasKnownArtist)
}

// rankPlaylists returns the top playlists. A cheap score over all playlists selects those that get the full score.
func (p *songProfile) rankPlaylists(top int) []PitchedPlaylist {
	candidates := embed.TopK(p.computeRetrievalScores(), max(top, minPitchCandidateCount))
	pitched := make([]PitchedPlaylist, len(candidates))
	parallel.For(len(candidates), func(i int) { pitched[i] = p.scorePlaylist(int(candidates[i].Row)) })
	scores := sliceutil.Map(pitched, func(playlist PitchedPlaylist) float64 { return playlist.Score })
	pitched = sliceutil.SelectByIndex(pitched, sliceutil.Take(sliceutil.ArgsortDescending(scores), top))
	for i := range slices.Backward(pitched) { // Backward, so that the best score is converted last.
		pitched[i].Score = math.Exp(pitched[i].Score - pitched[0].Score)
	}
	return pitched
}
