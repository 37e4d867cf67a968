package dataset

import (
	"context"
	"errors"
	"time"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/store"
)

// checkGuestSupport rejects --guest for Deezer. With --input too, the flag still applies to the files.
func (l *Loader) checkGuestSupport() error {
	const reason = "Deezer's playlists name only a track's first artist, so guest appearances cannot be found there"
	switch {
	case !l.settings.Guest || l.source != deezer.Service || len(l.request.Artists) == 0:
	case len(l.settings.Input) == 0:
		return errkind.NewInputError(
			"--guest: %s. Leave out --guest (joint albums count without it), or use --source spotify", reason)
	default:
		l.logger.Warnf("--guest applies only to --input: %s", reason)
	}
	return nil
}

// loadDiscography returns the stored album list of the target's artist, or nil if the source has none.
func (l *Loader) loadDiscography(target scrapeTarget) (*store.Discography, error) {
	if l.source != deezer.Service || target.artistID == "" {
		return nil, nil
	}
	return l.store.LoadDiscography(scrape.Artist{ID: target.artistID, Name: target.artist})
}

// refreshAlbums stores the album list of each target's artist, unless it is newer than --refresh. If the service
// fails, the earlier list stays in use.
func (l *Loader) refreshAlbums(ctx context.Context, targets []scrapeTarget) error {
	source, hasAlbums := l.client.(scrape.AlbumSource)
	for _, target := range targets {
		stored, err := l.loadDiscography(target)
		if err != nil {
			return err
		}
		if !hasAlbums || stored == nil || time.Since(stored.FetchedAt) < time.Duration(l.settings.Refresh)*time.Hour {
			continue
		}
		albums, err := fetchAllAlbums(ctx, source, target.artistID)
		switch {
		case err == nil:
			err = l.store.SaveAlbums(target.artistID, albums, time.Now())
		case errors.Is(err, scrape.ErrQuota), errors.Is(err, scrape.ErrRequestLimit),
			errors.Is(err, scrape.ErrUnreachable):
			return nil // The crawl reports these.
		case errors.Is(err, scrape.ErrPermanent), errors.Is(err, scrape.ErrUnavailable):
			l.logger.Warnf("the album list of %s was not fetched, so release dates and joint albums may be missing: %v",
				target.artist, err)
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func fetchAllAlbums(ctx context.Context, source scrape.AlbumSource, artistID string) ([]scrape.Album, error) {
	var albums []scrape.Album
	for offset := 0; ; {
		page, err := source.ListAlbums(ctx, artistID, offset)
		albums = append(albums, page.Albums...)
		if err != nil || page.Next == 0 {
			return albums, err
		}
		offset = page.Next
	}
}
