package workflow

import (
	"context"
	"errors"

	"github.com/playmine/playmine/analysis/continuation"
	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/cmd/pipeline/internal/querycache"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/reports"
)

// Pitch returns up to top playlists that lack the song named by songQuery and suit it.
func (j *Job) Pitch(ctx context.Context, songQuery string, top int) (*reports.Table, error) {
	corpus, err := j.loadPitchCorpus(ctx)
	if err != nil {
		return nil, err
	}
	result, err := continuation.Pitch(corpus, songQuery,
		continuation.PitchOptions{Top: top, Artists: j.Settings.Artist})
	switch {
	case errors.Is(err, continuation.ErrUnknownSong):
		return nil, errkind.NewInputError("%s", render.FormatUnknownPitchedSong(result.UnknownSong))
	case err != nil:
		return nil, render.ExplainAnalysisError(err)
	case result.Song == nil:
		j.Logger.Infof("%s", render.FormatUnknownSong(result.UnknownSong, ""))
	}
	if len(result.Playlists) == 0 {
		j.Logger.Infof("No playlist without the song has its artist, or a song that is listed with it.")
	}
	return render.BuildPitchTable(result), nil
}

// loadPitchCorpus returns the playlists and songs of all artists, through the query cache.
func (j *Job) loadPitchCorpus(ctx context.Context) (continuation.PitchCorpus, error) {
	return dataset.CachedQuery[continuation.PitchCorpus]{
		Key: "pitch",
		Compute: func() (continuation.PitchCorpus, error) {
			corpus, err := j.readContinuationCorpus(ctx, "")
			if err != nil {
				return continuation.PitchCorpus{}, err
			}
			return continuation.NewPitchCorpus(corpus), nil
		},
		Encode: func(encoder *querycache.Encoder, corpus continuation.PitchCorpus) {
			encoder.WritePlaylists(corpus.Playlists)
			encoder.WriteSongTable(len(corpus.PlaylistCounts), corpus.GetSong)
			encoder.WriteNumbers(corpus.SongIndexByTrack)
			encoder.WriteNumbers(corpus.SearchKeys)
			encoder.WriteNumbers(corpus.PlaylistCounts)
			encoder.WriteNumbers(corpus.ArtistIndexes)
			encoder.WriteNumbers(corpus.ArtistKeys)
		},
		Decode: func(decoder *querycache.Decoder) continuation.PitchCorpus {
			return continuation.PitchCorpus{
				Playlists: decoder.ReadPlaylists(), GetSong: decoder.ReadSongTable(),
				SongIndexByTrack: decoder.ReadNumbers[int32](), SearchKeys: decoder.ReadNumbers[uint64](),
				PlaylistCounts: decoder.ReadNumbers[int32](), ArtistIndexes: decoder.ReadNumbers[int32](),
				ArtistKeys: decoder.ReadNumbers[uint64](),
			}
		},
	}.Load(j.Settings, j.Logger)
}
