package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/crawl"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/merge"
	"github.com/playmine/playmine/scrape/store"
)

// scrapePlan lists the artists of a command with their queries.
type scrapePlan struct {
	targets []scrapeTarget
	scope   []string // See Dataset.Scope.
}

// scrapeTarget is one artist or, if artist is empty, all artists together.
type scrapeTarget struct {
	artist   string
	artistID string
	notes    []string
	queries  []crawl.Query
	err      error // See Sample.Err. If it is set, queries is empty.
}

// listArtists returns the resolved artist names, or nil for all artists together.
func (p *scrapePlan) listArtists() (artists []string) {
	for _, target := range p.targets {
		if target.artist != "" {
			artists = append(artists, target.artist)
		}
	}
	return artists
}

// newArtistFilter returns the filter for the target's tracks.
func (t *scrapeTarget) newArtistFilter() store.ArtistFilter {
	if t.artist == "" {
		return store.ArtistFilter{}
	}
	return store.ArtistFilter{ID: t.artistID, Name: merge.NewArtistFilter([]string{t.artist})}
}

// planScrape resolves the requested artists and builds their queries. It sends requests only after connect.
func (l *Loader) planScrape(ctx context.Context) (*scrapePlan, error) {
	explicitQueries, err := l.buildExplicitQueries()
	if err != nil {
		return nil, err
	}
	for _, text := range l.request.Artists {
		id := scrape.ParseArtistURL(text)
		if id != "" || strings.Contains(text, "://") || strings.HasPrefix(text, "spotify:") {
			if err := l.validateLink("artist", text, id); err != nil {
				return nil, err
			}
		}
	}
	plan := &scrapePlan{}
	var unknownArtistErrors []error
	for _, text := range l.listRequestedArtists() {
		target, err := l.resolveTarget(ctx, text)
		if err != nil {
			return nil, err
		}
		if target.err == nil {
			target.queries = l.buildQueries(text, target, explicitQueries)
		} else {
			unknownArtistErrors = append(unknownArtistErrors, target.err)
		}
		plan.targets = append(plan.targets, target)
	}
	if len(unknownArtistErrors) == len(plan.targets) {
		return nil, errors.Join(unknownArtistErrors...)
	}
	for _, query := range slices.Concat(explicitQueries, buildKeywordQueries(l.settings.Keyword)) {
		plan.scope = append(plan.scope, query.Key())
	}
	if l.settings.Window > 0 && l.settings.IsSet("window") {
		plan.scope = append(plan.scope, fmt.Sprint("window ", l.settings.Window))
	}
	slices.Sort(plan.scope)
	return plan, nil
}

// resolveTarget returns the target, without queries, for the artist name or link in text.
func (l *Loader) resolveTarget(ctx context.Context, text string) (scrapeTarget, error) {
	if text == "" {
		return scrapeTarget{}, nil
	}
	artist, err := l.resolveArtist(ctx, text)
	if unknown, ok := errors.AsType[*crawl.UnknownArtistError](err); ok {
		if len(l.settings.Input) > 0 { // The files may hold an artist whom the service lacks.
			l.logger.Infof("Artist: %s has %v, so songs are matched by that name.", l.source, unknown)
			return scrapeTarget{artist: text}, nil
		}
		return scrapeTarget{artist: text, err: l.newUnknownArtistError(unknown)}, nil
	}
	if err != nil {
		return scrapeTarget{}, err
	}
	target := scrapeTarget{artist: cmp.Or(artist.Name, text), artistID: artist.ID}
	isOtherName, link := names.Fold(target.artist) != names.Fold(text), scrape.FormatURL("artist", artist.ID)
	if link != "" && (l.request.Online || isOtherName) {
		l.logger.Infof("Artist: %s (%s)", artist.Name, link)
	}
	if isOtherName && scrape.ParseArtistURL(text) == "" {
		target.notes = append(target.notes, fmt.Sprintf(
			"%s has no artist named %q, so it was taken to mean %s; a link to the artist is unambiguous",
			l.source, text, target.artist))
	}
	if len(artist.NamesakeIDs) > 0 {
		var otherLinks []string
		for _, id := range artist.NamesakeIDs {
			otherLinks = append(otherLinks, scrape.FormatURL("artist", id))
		}
		target.notes = append(target.notes, fmt.Sprintf(
			"%s has %d artists named %q, and the most popular was chosen, %s; for another, give --artist %s",
			l.source, 1+len(otherLinks), artist.Name, link, strings.Join(otherLinks, " or ")))
	}
	return target, nil
}

// resolveArtist looks up the artist name or link in text. If the service fails, it returns the cached or the zero
// Artist and no error, because the crawl then reports the same failure.
func (l *Loader) resolveArtist(ctx context.Context, text string) (store.Artist, error) {
	crawler := crawl.Crawler{Store: l.store}
	var search crawl.ArtistSearch
	if l.client != nil {
		search = l.client.SearchArtists
	}
	artist, err := crawler.ResolveArtist(ctx, text, search)
	isNotFound := errors.Is(err, scrape.ErrNotFound) || errors.Is(err, scrape.ErrInvalidRequest)
	switch {
	case !slices.ContainsFunc(serviceErrors, func(kind error) bool { return errors.Is(err, kind) }):
		return artist, err
	case artist.ID != "":
	case isNotFound && scrape.ParseArtistURL(text) != "":
		return artist, errkind.NewInputError("--artist: %s has no artist at %s: check the link, or give the name",
			l.source, text)
	default:
		l.logger.Infof("Could not look up the artist %s: %v", text, err)
	}
	return artist, nil
}

// serviceErrors lists the kinds of error with which a request to a service fails.
var serviceErrors = []error{scrape.ErrPermanent, scrape.ErrUnavailable, scrape.ErrQuota, scrape.ErrRequestLimit}

func (l *Loader) newUnknownArtistError(unknown *crawl.UnknownArtistError) error {
	message := fmt.Sprintf("%s has %v: check the spelling, or give a link to the artist.", l.source, unknown)
	if len(unknown.Suggestions) > 0 {
		message += " The nearest names are:\n  " + strings.Join(unknown.Suggestions, "\n  ")
	} else if l.source == deezer.Service {
		message += " " + deezerCountryHint
	}
	return errkind.NewInputError("%s", message)
}
