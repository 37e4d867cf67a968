package demo

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/playmine/playmine/scrape"
)

const (
	playlistsPerGroup  = 28
	outOfGroupFraction = 0.14 // The fraction of the artist's entries that is drawn from a random group.
	reissueFraction    = 0.2  // The fraction of a reissued song's entries that uses the reissue.
)

// featureDistributions gives each audio feature's range, and its standard deviation
// within a group.
var featureDistributions = [len(scrape.FeatureNames)]struct{ low, high, deviation float64 }{
	{0, 1, 0.14}, {0, 1, 0.1}, {0, 1, 0.11}, {0, 1, 0.03}, {0, 1, 0.12},
	{-60, 0, 1.6}, {0, 1, 0.09}, {0, 1, 0.14}, {60, 200, 20},
}

// Groups returns the planted group of each of the artist's songs, by title.
func Groups() map[string]int {
	groups := map[string]int{}
	for group, spec := range songGroups {
		for _, s := range spec.songs {
			groups[s.title] = group
		}
	}
	return groups
}

// Playlists generates playlists, each of which takes most of its songs, its name and its other artists from one of
// the [Groups]. The same seed gives the same playlists.
func Playlists(seed uint64) []scrape.Listing {
	g := generator{random: rand.New(rand.NewPCG(seed, 0)), originalSurplus: map[string]int{}}
	for _, spec := range songGroups {
		g.tracksByGroup = append(g.tracksByGroup, g.generateGroupTracks(spec))
	}
	playlists := make([]scrape.Listing, playlistsPerGroup*len(songGroups))
	for i := range playlists {
		group := i % len(songGroups)
		playlists[i] = scrape.Listing{
			ID:     fmt.Sprintf("demo-playlist-%d", i+1),
			Name:   g.generatePlaylistName(songGroups[group]),
			Tracks: g.generateEntries(group),
		}
		if i%40 == 0 {
			playlists[i].Skipped = map[string]int{"episode": 1 + g.random.IntN(2)}
		}
	}
	local := scrape.Track{Title: "Voice Memo 12", Artists: []string{"Unknown Artist"}, Local: true}
	playlists[0].Tracks = append(playlists[0].Tracks, local)
	generateDatesAndFollowers(playlists, rand.New(rand.NewPCG(seed, 1)))
	return playlists
}

type generator struct {
	random          *rand.Rand
	tracksByGroup   []groupTracks  // Parallel to songGroups.
	trackCount      int            // The number of ids assigned.
	originalSurplus map[string]int // By track id, the original's entries minus its reissues' entries.
}

// groupTracks holds the tracks of a group.
type groupTracks struct {
	releasesBySong [][]scrape.Track // Each song's releases, the original first.
	otherTracks    []scrape.Track
}

func (g *generator) generateGroupTracks(spec songGroup) groupTracks {
	var s groupTracks
	for _, groupSong := range spec.songs {
		releases := []scrape.Track{g.generateTrack(Artist, groupSong.title, groupSong.album, spec.featureMeans)}
		for _, r := range reissues {
			if r.original == groupSong.album {
				releases = append(releases, g.generateReissue(releases[0], r))
			}
		}
		s.releasesBySong = append(s.releasesBySong, releases)
	}
	for _, other := range spec.otherSongs {
		s.otherTracks = append(s.otherTracks,
			g.generateTrack(other.artist, other.title, other.album, spec.featureMeans))
	}
	return s
}

func (g *generator) generateTrack(artist, title string, sourceAlbum album, features scrape.Features) scrape.Track {
	for i, distribution := range featureDistributions {
		value := min(max(features[i]+distribution.deviation*g.random.NormFloat64(), distribution.low),
			distribution.high)
		features[i] = math.Round(value*1000) / 1000
	}
	return scrape.Track{
		ID: g.nextTrackID(), Title: title, Artists: []string{artist},
		Album: sourceAlbum.title, AlbumArtists: []string{artist}, ReleaseDate: sourceAlbum.date,
		Features: &features, DurationMS: 150_000 + g.random.Int32N(150_000),
	}
}

func (g *generator) generateReissue(t scrape.Track, r reissue) scrape.Track {
	t.ID, t.Title, t.Album, t.ReleaseDate = g.nextTrackID(), t.Title+r.titleSuffix, r.reissued.title, r.reissued.date
	if r.isCompilation {
		t.Compilation, t.AlbumArtists = true, []string{"Various Artists"}
	}
	return t
}

// nextTrackID returns an id that is valid for no service.
func (g *generator) nextTrackID() string {
	g.trackCount++
	return fmt.Sprintf("demo-track-%d", g.trackCount)
}

func (g *generator) generatePlaylistName(spec songGroup) string {
	nameFormats := []string{"%s", "%s", "%s mix", "%s vol. 2", "%s 2022", "%s!!", "%s (new)"}
	return fmt.Sprintf(sampleUniform(g, nameFormats), sampleUniform(g, spec.playlistNames))
}

// generateEntries draws one playlist's tracks. A song's probability decreases with its rank in
// its group, and more steeply outside it, so that out-of-group entries are mostly popular songs.
func (g *generator) generateEntries(group int) []scrape.Track {
	ownGroup := g.tracksByGroup[group]
	var tracks []scrape.Track
	for _, rank := range g.sampleRanks(1+g.random.IntN(5)+g.random.IntN(6), len(ownGroup.releasesBySong), 1.1) {
		tracks = append(tracks, g.sampleRelease(ownGroup.releasesBySong[rank]))
		if g.random.Float64() < outOfGroupFraction/(1-outOfGroupFraction) {
			otherGroup := sampleUniform(g, g.tracksByGroup)
			tracks = append(tracks,
				g.sampleRelease(otherGroup.releasesBySong[g.sampleRanks(1, len(otherGroup.releasesBySong), 2.5)[0]]))
		}
	}
	tracks = slices.Concat(tracks, ownGroup.otherTracks[g.random.IntN(2):],
		sampleUniform(g, g.tracksByGroup).otherTracks[:g.random.IntN(4)])
	g.random.Shuffle(len(tracks), func(i, j int) { tracks[i], tracks[j] = tracks[j], tracks[i] })
	return tracks
}

// sampleRanks draws count distinct ranks below size, rank r with weight (r + 2)^-exponent.
func (g *generator) sampleRanks(count, size int, exponent float64) []int {
	weights := make([]float64, size)
	for r := range weights {
		weights[r] = math.Pow(float64(r+2), -exponent)
	}
	sampler, ranks := sampleuv.NewWeighted(weights, g.random), make([]int, min(count, size))
	for i := range ranks {
		ranks[i], _ = sampler.Take()
	}
	return ranks
}

// sampleRelease draws one of releases. The original stays the most listed, so that the song gets its title.
func (g *generator) sampleRelease(releases []scrape.Track) scrape.Track {
	original := releases[0]
	if len(releases) > 1 && g.random.Float64() < reissueFraction {
		reissue := sampleUniform(g, releases[1:])
		if g.originalSurplus[original.ID] > 1 {
			g.originalSurplus[original.ID]--
			return reissue
		}
	}
	g.originalSurplus[original.ID]++
	return original
}

func sampleUniform[T any](g *generator, items []T) T { return items[g.random.IntN(len(items))] }
