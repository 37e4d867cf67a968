package dataset

import (
	"context"
	"path/filepath"
	"time"

	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/spotify"
)

// serviceClient is the API of a playlist service.
type serviceClient interface {
	scrape.Source
	SearchArtists(ctx context.Context, nameOrLink string) ([]scrape.Artist, error)
	Lookup() scrape.Lookup
}

// NewNetwork returns the rate limit, request counter and quota directory that the clients of one command share.
func NewNetwork(settings *configs.Settings, logger Logger) scrape.Network {
	network := scrape.Network{
		Rate: settings.Rate, RequestCounter: new(scrape.RequestCounter), Log: logger.Debugf,
		QuotaDirectory: filepath.Join(settings.Data, "quota"), Contact: settings.Contact,
	}
	if settings.Quiet {
		// An unattended run would otherwise skip a whole night for a quota that ends minutes after its start.
		network.MaxQuotaWait = time.Hour
	}
	return network
}

// connectService creates the client of service and locks the store. It sends no request.
func (l *Loader) connectService(service string) (err error) {
	switch {
	case l.client != nil:
		return nil
	case service == spotify.Service:
		return l.connectSpotify()
	case service == deezer.Service:
		l.client, err = deezer.New(l.settings.DeezerURL, l.network)
	default:
		l.client = demo.NewSource(demo.Seed)
	}
	if err != nil {
		return err
	}
	return l.lockStore()
}

func (l *Loader) connectSpotify() error {
	login, err := LoadSpotifyLogin(l.settings, l.network)
	if err != nil {
		return err
	}
	if err := login.Check(); err != nil {
		return err
	}
	if l.settings.Mine && !login.IsUser() {
		return errkind.NewInputError("--mine needs a user login: run pipeline login")
	}
	if ExpiresSoon(login) {
		l.logger.Warnf("the Spotify login lasts only until %s: run pipeline login again",
			login.Expiry().Format(time.DateOnly))
	}
	l.client, err = spotify.New(l.settings.SpotifyAPIURL, login, l.network)
	if err != nil {
		return err
	}
	if err := l.lockStore(); err != nil {
		return err
	}
	return l.store.SetAccess(login.Access())
}
