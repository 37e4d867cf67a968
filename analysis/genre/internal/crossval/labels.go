// Package crossval provides label encoding, folds grouped by artist and the confusion matrix.
package crossval

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape/lyrics"
	"github.com/playmine/playmine/scrape/merge"
)

// FoldCount is the number of folds in every cross-validation.
const FoldCount = 5

// MaxGenres limits the memory of a model, which is proportional to terms × genres.
const MaxGenres = 200

// A LabelEncoder maps genres to integer labels. Spellings that differ only in letter case, accents, spaces, hyphens or
// underscores have one label, named by the first spelling.
type LabelEncoder struct {
	Names   []string // Indexed by label.
	indexes map[string]int
}

// NormalizeGenre returns the key under which spellings of a genre are equal.
func NormalizeGenre(name string) string {
	return strings.Join(
		strings.FieldsFunc(names.Fold(name), func(r rune) bool { return strings.ContainsRune(" -_", r) }),
		"",
	)
}

// NewLabelEncoder assigns labels to the genres of songs in alphabetical order.
func NewLabelEncoder(songs []lyrics.Song) LabelEncoder {
	g := LabelEncoder{indexes: map[string]int{}}
	seen, spelling := map[string]bool{}, map[string]string{}
	for _, song := range songs {
		if !seen[song.Genre] {
			seen[song.Genre] = true
			key := NormalizeGenre(song.Genre)
			spelling[key] = cmp.Or(spelling[key], strings.TrimSpace(song.Genre))
		}
	}
	keys := slices.Sorted(maps.Keys(spelling))
	for _, key := range keys {
		g.Names = append(g.Names, spelling[key])
	}
	for name := range seen {
		g.indexes[name], _ = slices.BinarySearch(keys, NormalizeGenre(name))
		g.indexes[strings.TrimSpace(name)] = g.indexes[name]
	}
	return g
}

// Validate returns an input error unless there are 2 to MaxGenres genres.
func (g LabelEncoder) Validate() error {
	switch {
	case len(g.Names) == 0:
		return errkind.NewInputError("no song has both a genre and lyrics with a word other than stop words")
	case len(g.Names) == 1:
		return errkind.NewInputError(
			"every training song has the genre %q: give songs of two genres or more",
			g.Names[0],
		)
	case len(g.Names) > MaxGenres:
		return errkind.NewInputError("%d genres, such as %.40q and %.40q, exceed the limit of %d: "+
			"give each song one broad genre", len(g.Names), g.Names[0], g.Names[1], MaxGenres)
	}
	return nil
}

// GetLabel returns the label of a genre that was passed to NewLabelEncoder.
func (g LabelEncoder) GetLabel(genre string) int { return g.indexes[genre] }

// Encode returns the label of each song.
func (g LabelEncoder) Encode(songs []lyrics.Song) []int {
	labels := make([]int, len(songs))
	for i, song := range songs {
		labels[i] = g.indexes[song.Genre]
	}
	return labels
}

// normalizePrimaryArtist returns one key for "X", "The X", "X feat. Y", "X, Y" and "X & the Ys". It errs toward
// merging: merging two artists only coarsens the folds, while splitting one leaks between them.
func normalizePrimaryArtist(artist string) string {
	primary := strings.TrimPrefix(names.Fold(merge.FirstArtist(artist)), "the ")
	for _, separator := range []string{",", ";", " (", " & the ", " and the ", " & his ", " and his "} {
		primary, _, _ = strings.Cut(primary, separator)
	}
	return names.LooseKey(primary)
}

// GroupByArtist returns the artist index of each song, in order of first occurrence. A song without an artist shares
// its index only with songs that have identical lyrics.
func GroupByArtist(songs []lyrics.Song) []int {
	type identity struct{ artist, lyrics string }
	keys, indexes, artists := map[string]string{}, map[identity]int{}, make([]int, len(songs))
	for i, song := range songs {
		key, known := keys[song.Artist]
		if !known {
			key = normalizePrimaryArtist(song.Artist)
			keys[song.Artist] = key
		}
		id := identity{artist: key}
		if key == "" {
			id.lyrics = song.Lyrics
		}
		if _, known := indexes[id]; !known {
			indexes[id] = len(indexes)
		}
		artists[i] = indexes[id]
	}
	return artists
}

// A Fold is one split of the rows into a training and a validation set.
type Fold struct{ TrainRows, ValidationRows []int }

// ListGroupRows returns the rows of each group, given the group index of each row.
func ListGroupRows(groups []int) [][]int {
	rows := make([][]int, slices.Max(groups)+1)
	for i, group := range groups {
		rows[group] = append(rows[group], i)
	}
	return rows
}

// CountLabels returns the number of occurrences of each label from 0 to size − 1.
func CountLabels(labels []int, size int) []float64 {
	counts := make([]float64, size)
	for _, label := range labels {
		counts[label]++
	}
	return counts
}

// SplitFolds is stratified group k-fold: it assigns each group, largest first, to the fold with the smallest share of
// the group's genres. It omits folds with an empty training or validation set.
func SplitFolds(groups, labels []int, genreCount int, seed uint64) []Fold {
	groupRows := ListGroupRows(groups)
	rand.New(rand.NewPCG(seed, 0)).
		Shuffle(len(groupRows), func(a, b int) { groupRows[a], groupRows[b] = groupRows[b], groupRows[a] })
	slices.SortStableFunc(groupRows, func(a, b []int) int { return len(b) - len(a) })

	sizes, foldOf := CountLabels(labels, genreCount), make([]int, len(labels))
	labelCounts, total := make([][FoldCount]float64, genreCount), [FoldCount]int{}
	for _, rows := range groupRows {
		var overlap [FoldCount]float64
		for _, i := range rows {
			for f, n := range labelCounts[labels[i]] {
				overlap[f] += n / (sizes[labels[i]] * sizes[labels[i]])
			}
		}
		best := 0
		for f := range FoldCount {
			if cmp.Or(cmp.Compare(overlap[f], overlap[best]), total[f]-total[best]) < 0 {
				best = f
			}
		}
		for _, i := range rows {
			foldOf[i] = best
			labelCounts[labels[i]][best]++
		}
		total[best] += len(rows)
	}

	folds := make([]Fold, FoldCount)
	for i, validationFold := range foldOf {
		for f := range folds {
			if f == validationFold {
				folds[f].ValidationRows = append(folds[f].ValidationRows, i)
			} else {
				folds[f].TrainRows = append(folds[f].TrainRows, i)
			}
		}
	}
	return slices.DeleteFunc(folds, func(f Fold) bool { return len(f.TrainRows) == 0 || len(f.ValidationRows) == 0 })
}

// SplitDominantArtists returns artists with one group per song wherever an artist has more than half of a genre's
// songs. Otherwise that artist's fold would lack training songs of the genre, and tuning would suppress it.
func SplitDominantArtists(artists, labels []int, genreCount int) []int {
	groups, sizes := slices.Clone(artists), CountLabels(labels, genreCount)
	byArtist := ListGroupRows(artists)
	next := len(byArtist)
	for _, rows := range byArtist {
		artistLabelCounts := CountLabels(sliceutil.SelectByIndex(labels, rows), genreCount)
		for _, i := range rows {
			if artistLabelCounts[labels[i]] > sizes[labels[i]]/2 {
				groups[i] = next
				next++
			}
		}
	}
	return groups
}

// ComputeArtistWeights returns the sample weight (song count of the artist)^−0.2 for each song, since the songs of one
// artist are correlated.
func ComputeArtistWeights(artists []int) []float64 {
	sizes, weights := CountLabels(artists, slices.Max(artists)+1), make([]float64, len(artists))
	for i, artist := range artists {
		weights[i] = 1 / math.Pow(sizes[artist], 0.2)
	}
	return weights
}
