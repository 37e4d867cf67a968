package dataset

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/store"
)

const day = 24 * time.Hour

// errFirstRoundIncomplete is the [Dataset.PartialReason] of an offline command whose sample is still growing.
var errFirstRoundIncomplete = errors.New("the first scrape for these settings has not finished")

// skipReasons maps the statuses of the playlists that are left out to their keys in [scrape.Corpus.Skipped].
var skipReasons = map[store.Status]string{
	store.Missing: "deleted playlist",
	store.Removed: "playlist no longer yours",
	store.Expired: "playlist outside the window",
}

// NewStore returns the store of service in dataDirectory. It logs a warning for each corrupt file.
func NewStore(dataDirectory, service string, logger Logger) *store.Store {
	return &store.Store{Folder: filepath.Join(dataDirectory, service), OnCorruptFile: func(err error) {
		logger.Warnf("%v; the next scrape fetches it again", err)
	}}
}

// playlistSelection holds the stored playlists of one target.
type playlistSelection struct {
	statuses     map[string]store.Status // By playlist id.
	keywords     []KeywordResult
	isFirstRound bool // See [crawl.Query.LoadSearches].
	isFallback   bool // No default keyword had found a playlist, so all stored playlists were selected.
}

// selectPlaylists returns the selection of each target.
func (l *Loader) selectPlaylists(ctx context.Context, targets []scrapeTarget) ([]playlistSelection, error) {
	window, err := l.store.NewWindow(time.Duration(l.settings.Window) * day)
	if err != nil {
		return nil, err
	}
	selections := make([]playlistSelection, len(targets))
	for i, target := range targets {
		selection, err := l.selectSearchResults(window, target)
		if err != nil {
			return nil, err
		}
		selectsAll, isFallback := l.shouldSelectAll(target, len(selection.statuses), window.CountStored())
		if selectsAll {
			selection.isFirstRound, selection.isFallback = false, isFallback
			selection.statuses, err = window.ClassifyAll(ctx)
		}
		if err != nil {
			return nil, err
		}
		selections[i] = selection
	}
	return selections, nil
}

// selectSearchResults classifies the stored playlists that the queries of target have listed.
func (l *Loader) selectSearchResults(
	window *store.Window,
	target scrapeTarget,
) (selection playlistSelection, err error) {
	var searches []*store.Search
	for _, query := range target.queries {
		storedSearches, isFirstRound, err := query.LoadSearches(l.store)
		if err != nil {
			return selection, err
		}
		selection.isFirstRound = selection.isFirstRound || isFirstRound
		for _, stored := range storedSearches {
			searches = append(searches, stored.Search)
			ids := listCurrentIDs(window.Classify([]*store.Search{stored.Search}))
			keyword := stored.Query.Keyword()
			if keyword != "" && (len(ids) > 0 || !stored.IsDiscovered) {
				selection.keywords = append(selection.keywords, KeywordResult{Keyword: keyword, PlaylistIDs: ids})
			}
		}
	}
	selection.statuses = window.Classify(searches)
	return selection, nil
}

// listCurrentIDs returns the sorted ids whose status is [store.Current].
func listCurrentIDs(statuses map[string]store.Status) []string {
	ids := slices.Sorted(maps.Keys(statuses))
	return slices.DeleteFunc(ids, func(id string) bool { return statuses[id] != store.Current })
}

// shouldSelectAll reports whether an offline command reads all storedCount playlists, and not just the foundCount
// that the default keywords found. isFallback is set if the reason is that they found none.
func (l *Loader) shouldSelectAll(target scrapeTarget, foundCount, storedCount int) (selectsAll, isFallback bool) {
	replacesDefaults := len(l.settings.Keyword)+len(l.settings.Playlist) > 0 || l.settings.Mine
	switch {
	case l.request.Online || replacesDefaults || foundCount == storedCount || target.err != nil:
	case target.artist == "" && !l.settings.All: // No run scrapes such a target, so it has no keywords of its own.
		return true, false
	case foundCount == 0:
		l.logger.Infof("The default keywords have found nothing in %s, so all its playlists count.", l.store.Folder)
		return true, true
	case l.settings.All:
		l.logger.Infof("The default keywords have found %d of the %d stored playlists; --input %s takes them all.",
			foundCount, storedCount, l.store.Folder)
	}
	return false, false
}

// readStore reads the selected playlists of all targets in one pass, and joins each corpus with inputCorpus unless
// that is nil.
func (l *Loader) readStore(
	ctx context.Context, targets []scrapeTarget, selections []playlistSelection, result crawlResult,
	inputCorpus *scrape.Corpus,
) ([]Sample, error) {
	samples, storeSelections := make([]Sample, len(targets)), make([]store.Selection, len(targets))
	hasPlaylists, storedCount := inputCorpus != nil, 0
	for i, target := range targets {
		ids, filter := listCurrentIDs(selections[i].statuses), target.newArtistFilter()
		if l.request.KeepAllTracks {
			filter = store.ArtistFilter{}
		}
		hasPlaylists, storedCount = hasPlaylists || len(ids) > 0, storedCount+len(selections[i].statuses)
		discography, err := l.loadDiscography(target)
		if err != nil {
			return nil, err
		}
		storeSelections[i] = store.Selection{
			IDs:         ids,
			Filter:      filter.Name,
			ArtistID:    filter.ID,
			Discography: discography,
		}
		samples[i] = Sample{
			Artist: target.artist, ArtistID: target.artistID, Keywords: selections[i].keywords, Err: target.err,
		}
	}
	if !hasPlaylists {
		return nil, l.newEmptyStoreError(result, storedCount)
	}
	update, finish := l.logger.StartProgress("Reading the store")
	corpora, err := l.store.Corpora(ctx, storeSelections, l.settings.ExcludePlaylist, update)
	finish()
	for i, corpus := range corpora {
		if inputCorpus != nil {
			corpus = scrape.Join(corpus, inputCorpus)
		}
		maps.Copy(corpus.Skipped, result.skipped)
		l.countOutdatedPlaylists(targets[i], selections[i].statuses, corpus.Skipped)
		corpus.Notes = slices.Concat(corpus.Notes, targets[i].notes)
		samples[i].Corpus = corpus
	}
	return samples, err
}

// countOutdatedPlaylists adds the playlists whose status is not [store.Current] to skipped, and logs their numbers.
func (l *Loader) countOutdatedPlaylists(target scrapeTarget, statuses map[string]store.Status, skipped map[string]int) {
	total := 0
	for _, status := range statuses {
		if status != store.Current {
			skipped[skipReasons[status]]++
			total++
		}
	}
	if total > 0 {
		l.logger.Infof(
			"Stored playlists that have left the analysis of %s: %d (%d deleted, %d no longer yours, "+
				"%d in no search for %d days); --window 0 keeps them.",
			cmp.Or(target.artist, "all artists"),
			total,
			skipped[skipReasons[store.Missing]],
			skipped[skipReasons[store.Removed]],
			skipped[skipReasons[store.Expired]],
			l.settings.Window,
		)
	}
}

// newEmptyStoreError explains why no playlist is selected. outdatedCount stored playlists match the queries.
func (l *Loader) newEmptyStoreError(result crawlResult, outdatedCount int) error {
	switch {
	case result.scrapeError != nil:
		return result.scrapeError
	case result.partialReason != nil:
		return errkind.NewTemporaryError("no playlist is stored yet: %v", result.partialReason)
	case outdatedCount > 0:
		return errkind.NewInputError("all %d stored playlists for these settings are deleted, or were in no search "+
			"for %d days: --window 0 keeps them", outdatedCount, l.settings.Window)
	case l.request.Online && l.source == deezer.Service:
		return errkind.NewInputError("deezer returned no playlist for these settings: try another --keyword or "+
			"--playlist. %s", deezerCountryHint)
	case l.request.Online:
		return errkind.NewInputError("%s returned no playlist for these settings: try another --keyword or --playlist",
			l.source)
	}
	return errkind.NewInputError(
		"%s holds no playlist for these settings: run pipeline scrape --source %s with them first",
		l.store.Folder,
		l.source,
	)
}
