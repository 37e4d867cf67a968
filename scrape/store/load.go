package store

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"

	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/scrape"
)

// scanBatchSize bounds the number of playlists that [Store.Scan] holds in memory.
const scanBatchSize = 256

// Scan reads those of the playlists with the given ids that are stored. It may omit the tracks that match none of
// the filters. It decodes concurrently, and calls consume sequentially in the order of ids.
func (s *Store) Scan(ctx context.Context, ids []string, filters []ArtistFilter, consume func(*Playlist)) error {
	decoders := make(chan *filteringDecoder, runtime.GOMAXPROCS(0))
	for range cap(decoders) {
		decoders <- newFilteringDecoder(filters)
	}
	for batch := range slices.Chunk(ids, scanBatchSize) {
		playlists, errs := make([]Playlist, len(batch)), make([]error, len(batch))
		parallel.For(len(batch), func(i int) {
			decoder := <-decoders
			playlists[i], errs[i] = s.readPlaylist(batch[i], decoder.decodeFile)
			decoders <- decoder
		})
		if err := cmp.Or(ctx.Err(), cmp.Or(errs...)); err != nil {
			return err
		}
		for i := range playlists {
			if playlists[i].ID != "" {
				consume(&playlists[i])
			}
		}
	}
	return nil
}

// Selection specifies the playlists to read and the artist whose tracks to keep.
type Selection struct {
	IDs         []string
	Filter      scrape.Filter // See [ArtistFilter.Name]. If it is nil, all tracks are kept.
	ArtistID    string        // See [ArtistFilter.ID].
	Discography *Discography  // See [ArtistFilter.Discography].
}

// Corpora returns a corpus for each selection, without the playlists whose ids or links are in exclude. It reads each
// file once. progress may be nil.
func (s *Store) Corpora(
	ctx context.Context, selections []Selection, exclude []string, progress func(done, total int64),
) ([]*scrape.Corpus, error) {
	builders, filters := make([]*scrape.Builder, len(selections)), make([]ArtistFilter, len(selections))
	selectionsByID := map[string][]int{}
	for i, selection := range selections {
		filters[i] = ArtistFilter{ID: selection.ArtistID, Name: selection.Filter, Discography: selection.Discography}
		builders[i] = scrape.NewBuilder(selection.Filter, exclude)
		for _, id := range selection.IDs {
			if !slices.Contains(selectionsByID[id], i) {
				selectionsByID[id] = append(selectionsByID[id], i)
			}
		}
	}
	var readCount int64
	err := s.Scan(ctx, slices.Sorted(maps.Keys(selectionsByID)), filters, func(playlist *Playlist) {
		for _, i := range selectionsByID[playlist.ID] {
			addFiltered(builders[i], playlist, filters[i])
		}
		readCount++
		if progress != nil {
			progress(readCount, int64(len(selectionsByID)))
		}
	})
	if err != nil {
		return nil, err
	}
	corpora := make([]*scrape.Corpus, len(builders))
	for i, builder := range builders {
		corpora[i] = builder.Corpus()
	}
	return corpora, nil
}

// addFiltered adds playlist, a result of [Store.Scan], to builder with the tracks that match filter.
func addFiltered(builder *scrape.Builder, playlist *Playlist, filter ArtistFilter) {
	indexed := scrape.IndexedPlaylist{
		ID: playlist.ID, Name: playlist.Name, Length: len(playlist.FirstArtists), Followers: playlist.Followers,
		Skipped: playlist.Skipped, FetchedAt: scrape.UnixTime(playlist.Fetched.Unix()),
	}
	nextIndex := 0 // The index in playlist.Tracks of the next decoded entry.
	for position, artist := range playlist.FirstArtists {
		index, track := nextIndex, (*scrape.Track)(nil)
		if index < len(playlist.Positions) && int(playlist.Positions[index]) == position {
			track = selectTrack(&playlist.Tracks[index], filter)
			nextIndex++
		}
		if track == nil {
			indexed.RemovedArtists.Append(builder.InternArtist(artist))
			continue
		}
		var addedAt scrape.UnixTime
		if playlist.AddedAt != nil {
			addedAt = playlist.AddedAt[index]
		}
		indexed.AppendEntry(builder.InternTrack(track), position, addedAt)
	}
	builder.AddIndexed(indexed)
}

// selectTrack returns track, completed from the filter's discography, or nil if it does not match filter. A track with
// an id and no artist is kept, because another input may provide its artist.
func selectTrack(track *scrape.Track, filter ArtistFilter) *scrape.Track {
	if filter.Discography != nil {
		track = new(filter.Discography.completeTrack(*track)) // Other selections share the original.
	}
	if filter.Matches(track) || track.ID != "" && len(track.Artists) == 0 {
		return track
	}
	return nil
}
