package dataset

import (
	"context"
	"slices"

	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/store"
)

// Request specifies what a [Loader] loads.
type Request struct {
	Artists []string // Names or links. Only their tracks are kept; if it is empty, all tracks are kept.
	Online  bool     // Scrape the source before reading its store.
	Source  string   // Overrides the result of ChooseSource, unless it is empty.
	// KeepAllTracks keeps the tracks of all artists, so that Artists only selects the stored playlists.
	KeepAllTracks bool
}

// Loader loads a [Dataset] and its audio features from one source. It holds the store's lock from its first
// write until Close. It is not safe for concurrent use.
type Loader struct {
	settings *configs.Settings
	logger   Logger
	request  Request
	source   string
	network  scrape.Network
	store    *store.Store

	client         serviceClient   // Set by connect.
	unlockStore    func()          // Set while the store is locked.
	warnedServices map[string]bool // The services whose feature lookup failure has been logged.
}

// NewLoader chooses the source of a request. It sends no request and writes no file.
func NewLoader(settings *configs.Settings, logger Logger, request Request) (*Loader, error) {
	source := request.Source
	if source == "" {
		var err error
		source, err = ChooseSource(settings, request)
		if err != nil {
			return nil, err
		}
	}
	storeName := source
	if source == FilesSource {
		storeName = settings.FeatureSource // Input files need a store only for the features fetched for them.
	}
	_, dataDirectory := ResolveDirectories(settings, source)
	return &Loader{
		settings: settings, logger: logger, request: request, source: source,
		network:        NewNetwork(settings, logger),
		store:          NewStore(dataDirectory, storeName, logger),
		warnedServices: map[string]bool{},
	}, nil
}

// LoadOffline loads the dataset of request without network access, and keeps no lock.
func LoadOffline(ctx context.Context, settings *configs.Settings, logger Logger, request Request) (*Dataset, error) {
	request.Online = false
	loader, err := NewLoader(settings, logger, request)
	if err != nil {
		return nil, err
	}
	defer loader.Close()
	return loader.Load(ctx)
}

// Load scrapes the source if the request is online, and then reads the store and the input files.
func (l *Loader) Load(ctx context.Context) (*Dataset, error) {
	data := &Dataset{Source: l.source, StoreDirectory: l.store.Folder}
	data.OutputDirectory, data.DataDirectory = ResolveDirectories(l.settings, l.source)
	var err error
	if l.source == FilesSource {
		data.Samples, err = l.loadFileSamples(ctx)
	} else {
		err = l.loadService(ctx, data)
	}
	if err != nil {
		return nil, err
	}
	data.Samples = deduplicateSamples(data.Samples)
	return data, nil
}

// loadFileSamples reads the input files once. All samples share the resulting corpus.
func (l *Loader) loadFileSamples(ctx context.Context) ([]Sample, error) {
	corpus, err := l.readInput(ctx, l.request.Artists)
	if err != nil {
		return nil, err
	}
	var samples []Sample
	for _, artist := range l.listRequestedArtists() {
		samples = append(samples, Sample{Artist: artist, Corpus: corpus})
	}
	return samples, nil
}

// loadService fills the samples, the scope and the scrape status of data from a service's store.
func (l *Loader) loadService(ctx context.Context, data *Dataset) error {
	if err := l.checkGuestSupport(); err != nil {
		return err
	}
	// The demo's service is in memory, so even an offline command may scrape it.
	shouldScrape := l.request.Online || l.source == demo.Service && !l.isDemoStored()
	if shouldScrape {
		if err := l.prepareScrape(); err != nil {
			return err
		}
	}
	plan, err := l.planScrape(ctx)
	if err != nil {
		return err
	}
	var result crawlResult
	if shouldScrape {
		result, err = l.runCrawl(ctx, plan.targets)
	}
	if err != nil {
		return err
	}
	var inputCorpus *scrape.Corpus
	if len(l.settings.Input) > 0 {
		inputCorpus, err = l.readInput(ctx, plan.listArtists())
	}
	if err != nil {
		return err
	}
	selections, err := l.selectPlaylists(ctx, plan.targets)
	if err != nil {
		return err
	}
	data.Samples, err = l.readStore(ctx, plan.targets, selections, result, inputCorpus)
	if err != nil {
		return err
	}
	data.Scope, data.ScrapeError, data.PartialReason = plan.scope, result.scrapeError, result.partialReason
	if slices.ContainsFunc(selections, func(selection playlistSelection) bool { return selection.isFallback }) {
		data.Scope = append(data.Scope, "whole store")
	}
	if !shouldScrape {
		data.PartialReason, err = l.findPartialReason(selections)
	}
	return err
}

// listRequestedArtists returns the artists of the request, or one empty name for all artists together.
func (l *Loader) listRequestedArtists() []string {
	if len(l.request.Artists) == 0 {
		return []string{""}
	}
	return l.request.Artists
}

// deduplicateSamples keeps the first sample of each artist.
func deduplicateSamples(samples []Sample) []Sample {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(samples, func(sample Sample) bool {
		key := [2]string{names.Fold(sample.Artist), sample.ArtistID}
		isDuplicate := seen[key]
		seen[key] = true
		return isDuplicate
	})
}

// GetRequestCounts returns the number of HTTP requests sent so far, by service.
func (l *Loader) GetRequestCounts() map[string]int { return l.network.RequestCounter.Counts() }

// lockStore locks the store for writing until Close.
func (l *Loader) lockStore() (err error) {
	if l.unlockStore == nil {
		l.unlockStore, err = l.store.Lock()
	}
	return err
}

// Close releases the store's lock.
func (l *Loader) Close() {
	if l.unlockStore != nil {
		l.unlockStore()
		l.unlockStore = nil
	}
}
