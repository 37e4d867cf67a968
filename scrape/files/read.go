package files

import (
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/parallel"
	"github.com/playmine/playmine/internal/tabular"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/tableformat"
)

// readState is shared by the workers of one pass over the sources.
type readState struct {
	ctx         context.Context
	hasIdleCore bool // There are more cores than sources.

	totalBytes        int64        // The size of all sources on disk.
	decompressedBytes atomic.Int64 // Read so far from the sources of known size.

	reportProgress func(done, total int64)
	progressMutex  sync.Mutex
	doneBytes      int64
}

// readSources parses and assembles sources in one pass.
func readSources(ctx context.Context, sources []source, options Options, pass *collect.Pass) (*assembler, error) {
	result := newAssembler(pass, options.Exclude)
	var release func(*collect.Playlist)
	if len(sources) == 1 && canReleasePlaylists(sources[0], pass) {
		release = func(playlist *collect.Playlist) { result.builder.AddIndexed(*playlist) }
	}
	parse := func(state *readState, input source) (*parsedFile, error) {
		return state.readSource(input, pass, release)
	}
	consume := func(parsed *parsedFile) error {
		result.add(parsed)
		return nil
	}
	err := parseInOrder(ctx, sources, options, len(sources), parse, consume)
	if errors.Is(err, tableformat.ErrNotContiguous) {
		result, release = newAssembler(pass, options.Exclude), nil
		err = parseInOrder(ctx, sources, options, len(sources), parse, consume)
	}
	return result, err
}

// parseInOrder parses sources concurrently and passes the results to consume in order, so that neither the result nor
// the error depends on scheduling. The parsing stays at most maxPendingSources ahead.
func parseInOrder(
	ctx context.Context, sources []source, options Options, maxPendingSources int,
	parse func(*readState, source) (*parsedFile, error), consume func(*parsedFile) error,
) error {
	workerContext, cancel := context.WithCancel(ctx)
	defer cancel()
	state := &readState{
		ctx: workerContext, hasIdleCore: len(sources) < runtime.GOMAXPROCS(0), reportProgress: options.Progress,
	}
	type outcome struct {
		parsed *parsedFile
		err    error
	}
	outcomes, consumed := make([]chan outcome, len(sources)), make([]chan struct{}, len(sources))
	for i := range sources {
		state.totalBytes += sources[i].size
		outcomes[i], consumed[i] = make(chan outcome, 1), make(chan struct{})
	}
	var workers sync.WaitGroup
	workers.Go(func() {
		parallel.For(len(sources), func(i int) {
			if i >= maxPendingSources {
				select {
				case <-consumed[i-maxPendingSources]:
				case <-workerContext.Done():
				}
			}
			parsed, err := parse(state, sources[i])
			outcomes[i] <- outcome{parsed, err}
		})
	})
	var err error
	for i := 0; i < len(sources) && err == nil; i++ {
		next := <-outcomes[i]
		err = next.err
		if err == nil {
			err = consume(next.parsed)
		}
		close(consumed[i])
	}
	cancel()
	workers.Wait()
	return cmp.Or(ctx.Err(), err)
}

// readSource parses one source. An unsupported file is an error only if the user named it. For release, see
// [tableformat.ReadPlaylists].
func (s *readState) readSource(input source, pass *collect.Pass, release func(*collect.Playlist)) (*parsedFile, error) {
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	parsed := &parsedFile{file: collect.NewFile(input.name, input.isExplicit, pass)}
	var err error
	if input.parquetParts != nil {
		checkLimits := func() error { return checkPlaylistCount(parsed.file) }
		err = s.openParquet(input, checkLimits, func(open tabular.Opener) error {
			return tableformat.ReadPlaylists(open, parsed.file, release)
		})
	} else {
		err = s.openSource(input, func(content io.Reader) error {
			return parsed.parse(&limitReader{
				content: content, state: s, file: parsed.file, hasSize: input.size > 0, readsAhead: s.readsAhead(input),
			})
		})
	}
	switch {
	case !collect.IsUnsupported(err):
		return parsed, err
	case input.isExplicit:
		return nil, errkind.NewInputError("%s: %w", input.name, err)
	}
	parsed.file = collect.NewFile(input.name, false, pass)
	parsed.file.Summary.SkipCause = err
	return parsed, nil
}

// openSource calls read with the decompressed content of input.
func (s *readState) openSource(input source, read func(io.Reader) error) error {
	raw, err := input.open()
	if err != nil {
		return textfile.NewCorruptFileError(input.name, err)
	}
	defer raw.Close() //nolint:errcheck // The file is only read.
	progress := &progressReader{content: raw, state: s, remainingBytes: input.size}
	defer progress.advance(input.size)
	content, err := tabular.Decompress(progress, input.name)
	if err != nil {
		return err
	}
	if s.readsAhead(input) {
		readAhead := newReadAheadReader(content)
		defer readAhead.stop()
		return read(readAhead)
	}
	return read(content)
}

// readsAhead reports whether input is worth reading on several cores.
func (s *readState) readsAhead(input source) bool {
	return s.hasIdleCore && input.size > readAheadBlockBytes
}

// progressReader reports the progress of one source, and fails once the context is canceled.
type progressReader struct {
	content        io.Reader
	state          *readState
	remainingBytes int64
}

func (r *progressReader) Read(buffer []byte) (int, error) {
	if err := r.state.ctx.Err(); err != nil {
		return 0, err
	}
	size, err := r.content.Read(buffer)
	r.advance(int64(size))
	return size, err
}

func (r *progressReader) advance(byteCount int64) {
	byteCount = min(byteCount, r.remainingBytes)
	if byteCount == 0 || r.state.reportProgress == nil {
		return
	}
	r.remainingBytes -= byteCount
	r.state.progressMutex.Lock()
	defer r.state.progressMutex.Unlock()
	r.state.doneBytes += byteCount
	r.state.reportProgress(r.state.doneBytes, r.state.totalBytes)
}

// limitReader fails once its file has too many playlists, or all files together have decompressed to too many bytes.
type limitReader struct {
	content io.Reader
	state   *readState
	file    *collect.File
	hasSize bool // The source is not a pipe.

	readsAhead bool
	// isConcurrent is set if Read can run concurrently with the parser, which then checks the playlist count itself.
	isConcurrent bool
}

// newTableOpener returns the opener of the table in buffered, which reads from r.
func (r *limitReader) newTableOpener(buffered io.Reader) tabular.Opener {
	return func(options tabular.Options) (*tabular.Rows, error) {
		rows, err := tabular.Open(buffered, r.file.Summary.File, options)
		if err == nil && r.readsAhead {
			r.isConcurrent = true
			rows.ReadAhead(func() error { return checkPlaylistCount(r.file) })
		}
		return rows, err
	}
}

func (r *limitReader) Read(buffer []byte) (int, error) {
	if !r.isConcurrent {
		if err := checkPlaylistCount(r.file); err != nil {
			return 0, err
		}
	}
	err := tabular.CheckDecompressedSize("the input", r.state.totalBytes, r.state.decompressedBytes.Load())
	if err != nil {
		return 0, err
	}
	size, err := r.content.Read(buffer)
	if r.hasSize {
		r.state.decompressedBytes.Add(int64(size))
	}
	return size, err
}

func checkPlaylistCount(file *collect.File) error {
	if file.Summary.Playlists > collect.MaxPlaylists {
		return errkind.NewInputError("%s exceeds the limit of %d playlists in one file: split it",
			file.Summary.File, collect.MaxPlaylists)
	}
	return nil
}
