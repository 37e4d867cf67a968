package analysis

import (
	"math"
	"slices"
	"strings"

	"github.com/playmine/playmine/embed"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
)

const (
	maxRelatedArtists = 50
	// minClusterArtistShare is the share of a cluster's playlists that an artist needs in order to describe it.
	minClusterArtistShare = 0.15
	// similarityShrinkage is added to both playlist counts in the similarity of two artists.
	similarityShrinkage = 5
)

// Context describes songs by the names and the other artists of their playlists.
type Context struct {
	Songs []Usage // By row.
	// RelatedArtists is sorted by descending similarity. It is nil for a catalog of all artists.
	RelatedArtists []RelatedArtist
	// HasTerms and HasArtists report whether there is any term to test, and any other artist.
	HasTerms, HasArtists bool
}

// Usage lists what is overrepresented in the playlists of a song or a cluster, the strongest association first.
type Usage struct {
	Terms, Artists []Association
}

// Association is a term or an artist that is overrepresented at a false discovery rate of 5%.
type Association struct {
	Name          string
	PlaylistCount int     // The playlists of the song or cluster that have the term or the artist.
	Lift          float64 // PlaylistCount divided by its expected value.
	Q             float64
}

// RelatedArtist is an artist that shares playlists with the catalog's artist.
type RelatedArtist struct {
	Name                string
	SharedPlaylistCount int
	// Similarity is shared / √((a + 5)(b + 5)), for artists in a and b of the playlists read.
	Similarity float64
}

// contextBuilder holds the inputs and the results of computeContext. findTerms and findArtists set disjoint fields.
type contextBuilder struct {
	matrix      *Matrix
	occurrences *occurrences
	experiment  *Experiment
	songCounts  []float64 // The number of analyzed songs, by playlist.

	context       *Context
	clusterUsages []Usage
}

// computeContext finds the terms and artists of each song, and of each cluster of e, which can be nil.
func (a *analyzer) computeContext(e *Experiment) (context *Context, clusterUsages []Usage) {
	occurrences := a.getOccurrences()
	b := &contextBuilder{
		matrix: a.matrix, occurrences: occurrences, experiment: e,
		songCounts: occurrences.incidence.ColumnSums(),
		context:    &Context{Songs: make([]Usage, a.matrix.Songs.Len())},
	}
	if e != nil {
		b.clusterUsages = make([]Usage, len(e.Clusters))
	}
	runConcurrently(b.findTerms, b.findArtists)
	return b.context, b.clusterUsages
}

// findEnriched returns the significant columns of attributes, a playlists × attributes matrix, by row and by cluster.
func (b *contextBuilder) findEnriched(
	attributes, clusterPlaylists *embed.Sparse, adjustsForLength bool,
	newSongExclusion func(row int) func(attribute int32) bool,
) (bySong, byCluster [][]enrichment) {
	tester := newEnrichmentTester(attributes, b.songCounts, adjustsForLength)
	songFamily := tester.testGroups(b.occurrences.incidence, newSongExclusion)
	// A playlist counts for one cluster however many songs it has, so clusters need no correction for that number.
	clusterFamily := tester.withoutSongCounts().testGroups(clusterPlaylists, excludeNothing)
	retainSignificant(songFamily, clusterFamily, b.experiment)
	return songFamily.candidates, clusterFamily.candidates
}

// assignPlaylistsToClusters returns a binary clusters × playlists matrix. A playlist belongs to the cluster that has
// the most of its songs, or to none if that is a tie or fewer than minSongs.
func assignPlaylistsToClusters(incidence *embed.Sparse, e *Experiment, minSongs int32) *embed.Sparse {
	playlistCount := incidence.ColumnCount()
	if e == nil {
		return embed.NewSparseBuilder(0, 0).Build(playlistCount)
	}
	counts, maxCounts := make([]int32, playlistCount), make([]int32, playlistCount)
	labels := slices.Repeat([]int32{-1}, playlistCount)
	for label, cluster := range e.Clusters {
		for _, point := range cluster.Points {
			playlists, _ := incidence.Row(e.Rows[point])
			for _, playlist := range playlists {
				counts[playlist]++
				switch {
				case counts[playlist] > maxCounts[playlist]:
					maxCounts[playlist], labels[playlist] = counts[playlist], int32(label)
				case counts[playlist] == maxCounts[playlist]:
					labels[playlist] = -1
				}
			}
		}
		clear(counts)
	}
	builder := embed.NewSparseBuilder(playlistCount, playlistCount)
	for playlist, label := range labels {
		if label >= 0 && maxCounts[playlist] >= minSongs {
			builder.Append(label, 1)
		}
		builder.EndRow()
	}
	return builder.Build(len(e.Clusters)).Transpose()
}

func excludeNothing(int) func(int32) bool { return nil }

func (b *contextBuilder) findTerms() {
	songs := b.matrix.Songs
	playlistNames := sliceutil.Map(b.matrix.artistPlaylists, func(p *scrape.Playlist) string { return p.Name })
	index := newTermIndex(playlistNames, listNameKeys(songs.Catalog().Artist))
	b.context.HasTerms = len(index.keys) > 0
	excludeOwnArtist := excludeNothing
	if songs.HasAllArtists() {
		excludeOwnArtist = func(row int) func(int32) bool {
			words := listNameKeys(songs.Song(row).Artist())
			return func(term int32) bool { return containsAnyWord(index.keys[term], words) }
		}
	}
	clusterPlaylists := assignPlaylistsToClusters(b.occurrences.incidence, b.experiment, 1)
	bySong, byCluster := b.findEnriched(index.incidence, clusterPlaylists, false, excludeOwnArtist)
	for row, terms := range bySong {
		b.context.Songs[row].Terms = toAssociations(removeOverlappingTerms(terms, index.keys), index.spellings)
	}
	for label, terms := range byCluster {
		b.clusterUsages[label].Terms = toAssociations(removeOverlappingTerms(terms, index.keys), index.spellings)
	}
}

// removeOverlappingTerms keeps the first of any terms that share a word. A word yields to a pair that accounts for
// at least three quarters of its playlists, as "hop" does to "hip hop".
func removeOverlappingTerms(terms []enrichment, keys []string) (distinct []enrichment) {
	var usedWords []string
	for _, term := range terms {
		key := keys[term.attribute]
		isPartOfPair := slices.ContainsFunc(terms, func(other enrichment) bool {
			return other.attribute != term.attribute && 4*other.count >= 3*term.count &&
				containsAnyWord(keys[other.attribute], []string{key})
		})
		if !isPartOfPair && !containsAnyWord(key, usedWords) {
			distinct, usedWords = append(distinct, term), append(usedWords, strings.Fields(key)...)
		}
	}
	return distinct
}

func (b *contextBuilder) findArtists() {
	songs, artists := b.matrix.Songs, b.occurrences.artists
	b.context.HasArtists = artists.incidence.NonZeroCount() > 0
	// With single-song playlists, one atypical song would determine a cluster's artists. Terms are too sparse to do
	// without those playlists.
	clusterPlaylists := assignPlaylistsToClusters(b.occurrences.incidence, b.experiment, 2)
	bySong, byCluster := b.findEnriched(artists.incidence, clusterPlaylists, true, func(row int) func(int32) bool {
		ownKeys := []string{names.Fold(songs.Catalog().Artist)}
		if songs.HasAllArtists() {
			ownKeys = sliceutil.Map(songs.Song(row).Artists, names.Fold)
		}
		return func(artist int32) bool { return slices.Contains(ownKeys, artists.keys[artist]) }
	})
	for row, enriched := range bySong {
		b.context.Songs[row].Artists = toAssociations(sortByExcess(enriched), artists.names)
	}
	for label, enriched := range byCluster {
		minCount := minClusterArtistShare * float64(clusterPlaylists.RowNonZeroCount(label))
		enriched = sliceutil.Filter(enriched, func(e enrichment) bool { return float64(e.count) >= minCount })
		b.clusterUsages[label].Artists = toAssociations(sortByExcess(enriched), artists.names)
	}
	if !songs.HasAllArtists() {
		b.context.RelatedArtists = b.matrix.rankRelatedArtists(artists)
	}
}

// ComputeArtistSimilarity returns sharedCount / √((countA + 5)(countB + 5)), for two artists that are in countA and
// countB playlists and share sharedCount.
func ComputeArtistSimilarity(sharedCount, countA, countB int) float64 {
	return float64(sharedCount) / math.Sqrt(float64(countA+similarityShrinkage)*float64(countB+similarityShrinkage))
}

// rankRelatedArtists returns the most similar of the artists that share at least two playlists with the catalog's.
func (m *Matrix) rankRelatedArtists(artists *artistMatrix) []RelatedArtist {
	const minSharedPlaylists = 2
	ownKey := names.Fold(m.Songs.Catalog().Artist)
	sharedCounts, similarities := artists.incidence.ColumnSums(), make([]float64, len(artists.keys))
	for artist, shared := range sharedCounts {
		if shared >= minSharedPlaylists && artists.keys[artist] != ownKey {
			otherCount := artists.playlistCounts[artist]
			similarities[artist] = ComputeArtistSimilarity(int(shared), m.ArtistPlaylistCount, otherCount)
		}
	}
	return sliceutil.Map(embed.TopK(similarities, maxRelatedArtists), func(top embed.Neighbor) RelatedArtist {
		return RelatedArtist{artists.names[top.Row], int(sharedCounts[top.Row]), top.Similarity}
	})
}

// sortByExcess sorts by count minus expected count, which ranks a well-known artist above a rare one of higher lift.
func sortByExcess(enrichments []enrichment) []enrichment {
	return sortDescending(enrichments, func(e enrichment) float64 { return float64(e.count) * (1 - 1/e.lift) })
}

func toAssociations(enrichments []enrichment, attributeNames []string) []Association {
	return sliceutil.Map(enrichments, func(e enrichment) Association {
		return Association{Name: attributeNames[e.attribute], PlaylistCount: int(e.count), Lift: e.lift, Q: e.q}
	})
}
