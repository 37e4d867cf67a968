package files

import (
	"context"
	"errors"

	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/tableformat"
)

// ErrNotStreamable reports input in which one file can change the playlists or tracks of another, so that [Stream]
// cannot give the result of [Read].
var ErrNotStreamable = errors.New("the input cannot be read one file at a time")

// streamPartEntries is the number of entries from which [Stream] passes a part to its consumer.
const streamPartEntries = 50_000

// maxPendingStreamSources limits the parsed files that wait for the consumer of [Stream].
const maxPendingStreamSources = 4

// Stream is [Read] in memory that does not grow with the number of files. It ignores options.Artist, and passes the
// playlists to consume in parts, in which a track can recur. The returned corpus has only the notes and the counts.
//
// After [ErrNotStreamable], the caller must discard the parts and call Read. That is the case for a pipe, for mixed
// formats, for a store, for pages of API responses, and for differing versions of a playlist.
func Stream(
	ctx context.Context, paths []string, options Options, consume func(part *scrape.Corpus) error,
) (*scrape.Corpus, error) {
	options.Artist = nil
	if err := tableformat.ValidateColumns(options.Columns); err != nil {
		return nil, err
	}
	var list sourceList
	defer list.close()
	if err := list.addPaths(paths); err != nil {
		return nil, err
	}
	if list.checkRereadable() != nil {
		return nil, ErrNotStreamable
	}
	s := &streamer{assembler: newAssembler(options.newPass(), options.Exclude), consume: consume}
	parse := func(state *readState, input source) (*parsedFile, error) {
		parsed, err := state.readSource(input, options.newPass(), nil)
		if err == nil {
			copyPooledTracks(parsed.file)
		}
		return parsed, err
	}
	if err := parseInOrder(ctx, list.sources, options, maxPendingStreamSources, parse, s.add); err != nil {
		return nil, err
	}
	if err := s.drain(); err != nil {
		return nil, err
	}
	return s.assembler.finish(), nil
}

// streamer assembles parsed files, and drains the builder whenever it holds enough entries.
type streamer struct {
	assembler  *assembler
	consume    func(part *scrape.Corpus) error
	format     string // Of all files so far.
	entryCount int    // Since the latest drain.
}

func (s *streamer) add(parsed *parsedFile) error {
	summary := parsed.file.Summary
	if s.format == "" {
		s.format = summary.Format
	}
	if summary.Format != "" && summary.Format != s.format || parsed.details != nil || len(parsed.file.Pages) > 0 {
		return ErrNotStreamable
	}
	s.assembler.add(parsed)
	s.entryCount += summary.Entries
	if s.entryCount < streamPartEntries {
		return nil
	}
	return s.drain()
}

func (s *streamer) drain() error {
	part, isConsistent := s.assembler.builder.Drain()
	if !isConsistent {
		return ErrNotStreamable
	}
	s.entryCount = 0
	return s.consume(part)
}

// copyPooledTracks moves the tracks of the file's own pool to file.Tracks.
func copyPooledTracks(file *collect.File) {
	if !file.HasPooledTracks {
		return
	}
	firstIndex, tracks := int32(len(file.Tracks)), make([]scrape.Track, file.Pass.Pool.Seal())
	for i := range tracks {
		tracks[i] = file.Pass.Pool.GetTrack(int32(i))
		file.Tracks = append(file.Tracks, &tracks[i])
	}
	for _, playlist := range file.Playlists {
		for i, entry := range playlist.Entries {
			if entry < 0 {
				playlist.Entries[i] = firstIndex + ^entry
			}
		}
	}
	file.HasPooledTracks = false
}
