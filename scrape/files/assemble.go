package files

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/sliceutil"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/files/internal/collect"
	"github.com/playmine/playmine/scrape/files/internal/jsonformat"
	"github.com/playmine/playmine/scrape/store"
)

// demoNote is the first note of a corpus that has playlists of the demo.
const demoNote = "The input holds the demo's store, whose playlists and audio features are invented."

// assembler builds one corpus from the parsed files of one pass.
type assembler struct {
	pass         *collect.Pass
	builder      *scrape.Builder
	summaries    []Summary
	detailsByKey map[string]*store.Details
	pages        []collect.Page
	poolIndexes  []int32 // The builder's index of each track of the pool.
	// deferredFiles holds the files with pooled tracks until the end, when the builder can allocate all tracks at once.
	deferredFiles []*collect.File
	hasDemo       bool

	formatsWithRemovedTracks, formatsWithJointCredits map[string]bool // See collect.File.
}

func newAssembler(pass *collect.Pass, exclude []string) *assembler {
	builder := scrape.NewBuilder(nil, exclude)
	builder.KeepEmpty = pass.KeepEmpty
	if pass.Artists != nil {
		builder.GetArtistName = pass.Artists.GetName
	}
	return &assembler{
		pass: pass, builder: builder, detailsByKey: map[string]*store.Details{},
		formatsWithRemovedTracks: map[string]bool{}, formatsWithJointCredits: map[string]bool{},
	}
}

func (a *assembler) add(parsed *parsedFile) {
	file := parsed.file
	if parsed.details != nil {
		a.detailsByKey[parsed.details.Key] = parsed.details
	}
	if file.Summary.Format == jsonformat.StoreFormatName {
		if len(file.Playlists) == 0 {
			return
		}
		a.hasDemo = a.hasDemo || strings.HasPrefix(file.Playlists[0].ID, demo.Service+"-")
	}
	a.summaries = append(a.summaries, Summary(file.Summary))
	if file.HasRemovedTracks {
		a.formatsWithRemovedTracks[file.Summary.Format] = true
	}
	if file.HasJointCredits {
		a.formatsWithJointCredits[file.Summary.Format] = true
	}
	if file.HasPooledTracks {
		a.deferredFiles = append(a.deferredFiles, file)
	} else {
		a.addToBuilder(file, &pooledTracks{})
	}
}

// pooledTracks holds the tracks of the pool that file is the first to use, in order of use.
type pooledTracks struct {
	file        *collect.File
	poolIndexes []int32
	tracks      []scrape.Track
}

// addDeferredFiles adds each deferred file, while another goroutine parses the pooled tracks of the next one.
func (a *assembler) addDeferredFiles() {
	trackCount := a.pass.Pool.Seal()
	a.poolIndexes = make([]int32, trackCount)
	a.builder.Grow(trackCount)
	parsed := make(chan *pooledTracks)
	go func() {
		defer close(parsed)
		isParsed := sliceutil.NewBitset(trackCount)
		credits := creditSet{}
		var buffers [2]pooledTracks // The channel is unbuffered, so the receiver is done with the older one.
		for i, file := range a.deferredFiles {
			buffers[i%2].parse(file, isParsed, credits)
			parsed <- &buffers[i%2]
		}
	}()
	for pooled := range parsed {
		a.addToBuilder(pooled.file, pooled)
	}
}

// parse sets p to the pooled tracks of file that are not in isParsed, and adds them to isParsed.
func (p *pooledTracks) parse(file *collect.File, isParsed sliceutil.Bitset, credits creditSet) {
	p.file, p.poolIndexes, p.tracks = file, p.poolIndexes[:0], p.tracks[:0]
	for _, playlist := range file.Playlists {
		for _, entry := range playlist.Entries {
			if entry < 0 && isParsed.Bit(^entry) == 0 {
				isParsed.Add(^entry)
				p.poolIndexes = append(p.poolIndexes, ^entry)
				p.tracks = append(p.tracks, file.Pass.Pool.GetTrack(^entry))
			}
		}
	}
	for i := range p.tracks {
		credits.share(&p.tracks[i])
	}
}

// creditSet holds the distinct credits of pooled tracks, by the hash of the artist's name and id.
type creditSet map[uint64]struct{ artists, ids []string }

// share replaces the credits of a pooled track with equal ones from s, so that an artist's tracks share their memory.
func (s creditSet) share(track *scrape.Track) {
	if track.ArtistIDs == nil {
		return
	}
	hash := collect.ExtendHash(collect.ExtendHash(0, track.Artists[0]), track.ArtistIDs[0])
	credit, found := s[hash]
	if !found {
		credit.artists, credit.ids = track.Artists, track.ArtistIDs
		s[hash] = credit
	}
	track.Artists, track.ArtistIDs = credit.artists, credit.ids
}

// addToBuilder converts the file's track indexes to the builder's, and adds its playlists. It empties file.
func (a *assembler) addToBuilder(file *collect.File, pooled *pooledTracks) {
	a.builder.NextFile()
	a.builder.Grow(len(file.Tracks))
	trackIndexes := make([]int32, len(file.Tracks))
	for i, track := range file.Tracks {
		trackIndexes[i] = a.builder.InternTrack(track)
	}
	for i, poolIndex := range pooled.poolIndexes {
		a.poolIndexes[poolIndex] = a.builder.InternTrack(&pooled.tracks[i])
	}
	isPage := map[*collect.Playlist]bool{}
	for _, page := range file.Pages {
		isPage[page.Playlist] = true
	}
	a.pages = append(a.pages, file.Pages...)
	for _, playlist := range file.Playlists {
		for i, entry := range playlist.Entries {
			if entry >= 0 {
				playlist.Entries[i] = trackIndexes[entry]
			} else {
				playlist.Entries[i] = a.poolIndexes[^entry]
			}
		}
		if !isPage[playlist] {
			a.builder.AddIndexed(*playlist)
			*playlist = collect.Playlist{}
		}
	}
	*file = collect.File{}
}

// finish returns the corpus. No file can be added afterward.
func (a *assembler) finish() *scrape.Corpus {
	if len(a.deferredFiles) > 0 {
		a.addDeferredFiles()
	}
	pageNotes := a.joinPages()
	corpus := a.builder.Corpus()
	for i := 0; i < len(corpus.Tracks) && len(a.detailsByKey) > 0; i++ {
		if details := a.detailsByKey[store.Key(&corpus.Tracks[i])]; details != nil {
			// Spotify's features take precedence over other services' estimates of them.
			services := append([]string{"spotify"}, slices.Sorted(maps.Keys(details.Features))...)
			details.Complete(&corpus.Tracks[i], services)
		}
	}
	var skipNotes, fileNotes []string
	for _, summary := range a.summaries {
		if summary.SkipCause != nil {
			skipNotes = append(skipNotes, fmt.Sprintf("skipped %s: %v", summary.File, summary.SkipCause))
		}
		for _, note := range summary.Notes {
			fileNotes = append(fileNotes, summary.File+": "+note)
		}
	}
	if len(skipNotes) > 0 {
		corpus.Skipped["stray file"] = len(skipNotes)
	}
	corpus.Notes = slices.Concat(
		truncateNotes(skipNotes),
		truncateNotes(fileNotes),
		truncateNotes(pageNotes),
		corpus.Notes,
	)
	if a.hasDemo {
		corpus.Notes = slices.Insert(corpus.Notes, 0, demoNote)
	}
	return corpus
}

func truncateNotes(notes []string) []string {
	if len(notes) <= collect.MaxNotes+1 {
		return notes
	}
	return append(notes[:collect.MaxNotes],
		fmt.Sprintf("and %d more of the kind; inspect lists each file", len(notes)-collect.MaxNotes))
}

// joinPages adds the playlists whose pages were saved separately, and returns a note for each that lacks a page.
func (a *assembler) joinPages() (notes []string) {
	slices.SortStableFunc(a.pages, func(x, y collect.Page) int {
		return cmp.Or(cmp.Compare(x.Playlist.ID, y.Playlist.ID), cmp.Compare(x.Offset, y.Offset),
			cmp.Compare(y.GetEndOffset(), x.GetEndOffset()))
	})
	for rest := a.pages; len(rest) > 0; {
		joined := rest[0].Playlist
		end, hasGap, hasNext := rest[0].GetEndOffset(), rest[0].Offset > 0, rest[0].HasNext
		for rest = rest[1:]; len(rest) > 0 && rest[0].Playlist.ID == joined.ID; rest = rest[1:] {
			page := rest[0]
			joined.Name = cmp.Or(joined.Name, page.Playlist.Name)
			joined.Followers = cmp.Or(joined.Followers, page.Playlist.Followers)
			if page.Offset >= end {
				end, hasGap, hasNext = page.GetEndOffset(), hasGap || page.Offset > end, page.HasNext
				collect.Concatenate(joined, page.Playlist)
				continue
			}
			if page.Offset > 0 || page.HasNext {
				page.Playlist.Length = 0 // A repeated page is a duplicate, not another version of the playlist.
			}
			a.builder.AddIndexed(*page.Playlist)
		}
		a.builder.AddIndexed(*joined)
		if hasGap || hasNext {
			notes = append(notes, fmt.Sprintf("playlist %s is partial: only some of its pages were saved", joined.ID))
		}
	}
	return notes
}
