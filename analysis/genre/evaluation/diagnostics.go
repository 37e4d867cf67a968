package evaluation

import (
	"slices"

	"github.com/playmine/playmine/analysis/genre/internal/crossval"
	"github.com/playmine/playmine/internal/sliceutil"
)

// findSingleArtistGenres returns the genres whose scored songs are all by one artist.
func (e *evaluator) findSingleArtistGenres() []string {
	var genres []string
	for g, rows := range crossval.ListGroupRows(e.labels) {
		artists := sliceutil.SelectByIndex(e.artists, rows)
		if len(rows) > 0 && slices.Min(artists) == slices.Max(artists) {
			genres = append(genres, e.encoder.Names[g])
		}
	}
	return genres
}

func (e *evaluator) findUntrainedGenres() []string {
	var genres []string
	for g, count := range crossval.CountLabels(e.encoder.Encode(e.experiment.Train), len(e.encoder.Names)) {
		if count == 0 {
			genres = append(genres, e.encoder.Names[g])
		}
	}
	return genres
}

func (e *evaluator) countMissingArtists() (count int) {
	for _, song := range e.songs {
		if song.Artist == "" {
			count++
		}
	}
	return count
}

// countLeakedSongs returns the number of test songs whose artist group also occurs in the training set.
func (e *evaluator) countLeakedSongs() (count int) {
	trainCount := len(e.experiment.Train)
	artists := crossval.GroupByArtist(slices.Concat(e.experiment.Train, e.experiment.Test))
	maxTrainArtist := slices.Max(artists[:trainCount])
	for _, artist := range artists[trainCount:] {
		if artist <= maxTrainArtist {
			count++
		}
	}
	return count
}
