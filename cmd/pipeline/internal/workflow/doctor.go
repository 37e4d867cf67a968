package workflow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/lrclib"
	"github.com/playmine/playmine/scrape/reccobeats"
	"github.com/playmine/playmine/scrape/spotify"
)

const (
	probeKeyword = "rap"
	probeTrackID = "4fzsfWzRhPawzqhX8Qt9F3" // The Spotify id of probeSong.

	maxProbeSearchPages   = 5
	maxProbeSearchResults = 3
	maxProbeUserPlaylists = 10
)

var probeSong = lrclib.Song{Artist: "Kanye West", Title: "Stronger"}

// errInconclusive marks a probe that found nothing to test. It is not a failure.
var errInconclusive = errors.New("not tested")

// healthCheck probes services and prints the results.
type healthCheck struct {
	settings *configs.Settings
	network  scrape.Network
	stdout   io.Writer

	service    string // The service being probed.
	isOptional bool   // No run with these settings needs the service, so its failure does not affect the result.

	failedProbes       []string
	hasNonQuotaFailure bool
	hasSpotifyLogin    bool
	hasSpotifyFeatures bool
	sampleTracks       []scrape.Track // From the probed playlists.
}

// Doctor probes each configured service with a few requests. It stores only quotas and rotated tokens.
func (j *Job) Doctor(ctx context.Context, stdout io.Writer) error {
	settings := j.Settings
	check := &healthCheck{settings: settings, stdout: stdout, network: dataset.NewNetwork(settings, j.Logger)}
	check.network.MaxQuotaWait = 0
	if settings.Source != deezer.Service {
		check.probeSpotify(ctx)
	}
	if settings.Source != spotify.Service {
		check.probeDeezer(ctx)
	}
	if settings.FeatureSource == "" || settings.FeatureSource == reccobeats.Service {
		check.probeReccoBeats(ctx)
	}
	check.probeLRCLIB(ctx)
	switch {
	case len(check.failedProbes) == 0 || ctx.Err() != nil:
		return ctx.Err()
	case !check.hasNonQuotaFailure:
		return fmt.Errorf("%w: %s", scrape.ErrQuota, strings.Join(check.failedProbes, ", "))
	}
	return fmt.Errorf("not working: %s", strings.Join(check.failedProbes, ", "))
}

func (c *healthCheck) beginService(service string, isOptional bool) {
	c.service, c.isOptional = service, isOptional
	fmt.Fprintln(c.stdout, service)
}

func (c *healthCheck) printResult(status, format string, args ...any) {
	fmt.Fprintf(c.stdout, "  %-8s %s\n", status, reports.SanitizeLine(fmt.Sprintf(format, args...)))
}

// reportProbe prints and records the result of a probe, and reports whether it succeeded.
func (c *healthCheck) reportProbe(probe string, err error) bool {
	isQuota := errors.Is(err, scrape.ErrQuota)
	switch {
	case err == nil:
		c.printResult("works", "%s", probe)
		return true
	case errors.Is(err, context.Canceled):
		return false
	case errors.Is(err, errInconclusive):
		c.printResult("unknown", "%s: %v", probe, err)
		return false
	case isQuota:
		c.printResult("wait", "%s: %v", probe, err)
	case errors.Is(err, scrape.ErrUnavailable):
		c.printResult("fails", "%s: %v. Check the network and any proxy, or try later", probe, err)
	default:
		c.printResult("fails", "%s: %v", probe, err)
	}
	if !c.isOptional {
		c.failedProbes = append(c.failedProbes, c.service+" ("+probe+")")
		c.hasNonQuotaFailure = c.hasNonQuotaFailure || !isQuota
	}
	return false
}

func (c *healthCheck) probeSpotify(ctx context.Context) {
	c.beginService("Spotify", false)
	login, err := dataset.LoadSpotifyLogin(c.settings, c.network)
	if err == nil && !login.IsSet() && c.settings.Source != spotify.Service {
		c.printResult("not set", "to use it, set SPOTIFY_ID and run pipeline login (docs/scraping.md)")
		return
	}
	c.hasSpotifyLogin = true
	var client *spotify.Client
	if err == nil {
		client, err = spotify.New(c.settings.SpotifyAPIURL, login, c.network)
	}
	if err == nil {
		err = login.Check()
	}
	if err != nil {
		c.reportProbe("credentials", err)
		return
	}
	candidates, err := searchProbePlaylists(ctx, client)
	canSearch := c.reportProbe("search", dataset.AddSpotifyHint(err))
	if !canSearch && !errors.Is(err, scrape.ErrQuota) { // The other endpoints have separate quotas.
		return
	}
	expiry := login.Expiry().Format(time.DateOnly)
	if dataset.ExpiresSoon(login) && canSearch {
		c.printResult("works", "login, but only until %s: run pipeline login again", expiry)
	} else if !login.Expiry().IsZero() && canSearch {
		c.printResult("works", "login, until %s", expiry)
	}
	if login.IsUser() {
		userPlaylists := c.probeUserPlaylists(ctx, client)
		candidates = slices.DeleteFunc(candidates, func(candidate scrape.PlaylistRef) bool {
			return slices.ContainsFunc(userPlaylists, func(p scrape.PlaylistRef) bool { return p.ID == candidate.ID })
		})
	}
	err = c.readAnyPlaylist(ctx, client, candidates, maxProbeSearchResults)
	if errors.Is(err, scrape.ErrPermanent) {
		err = fmt.Errorf("%w. %s", err, dataset.SpotifyRefusalHint)
	}
	c.reportProbe("other users' playlists", err)
	c.probeSpotifyFeatures(ctx, client)
}

// probeUserPlaylists returns the first page of the playlists that the user owns or follows.
func (c *healthCheck) probeUserPlaylists(ctx context.Context, client *spotify.Client) []scrape.PlaylistRef {
	page, err := client.ListUserPlaylists(ctx, 0)
	if err == nil && len(page.Playlists) > 0 {
		err = c.readAnyPlaylist(ctx, client, page.Playlists, maxProbeUserPlaylists)
		// Followed playlists can be denied although the user's own are readable.
		if errors.Is(err, scrape.ErrPermanent) && (len(page.Playlists) > maxProbeUserPlaylists || page.Next > 0) {
			err = fmt.Errorf("%w: the first ones are denied, and may belong to other users", errInconclusive)
		}
	}
	c.reportProbe("your playlists (--mine)", err)
	return page.Playlists
}

func (c *healthCheck) probeSpotifyFeatures(ctx context.Context, client *spotify.Client) {
	if c.settings.FeatureSource != "" && c.settings.FeatureSource != spotify.Service {
		return
	}
	err := c.fetchAnyFeatures(ctx, client.Lookup())
	if errors.Is(err, scrape.ErrDenied) && c.settings.FeatureSource == "" {
		c.printResult("refused", "audio features, as for all new apps. Nothing to do: they come from ReccoBeats")
		return
	}
	c.hasSpotifyFeatures = c.reportProbe("audio features", err)
}

// searchProbePlaylists returns search results that belong to users. A page can hold only nulls and editorial playlists.
func searchProbePlaylists(ctx context.Context, source scrape.Source) (playlists []scrape.PlaylistRef, err error) {
	var page scrape.SearchPage
	for range maxProbeSearchPages {
		page, err = source.Search(ctx, probeKeyword, page.Next)
		playlists = append(playlists, slices.DeleteFunc(page.Playlists, isEditorialPlaylist)...)
		if err != nil || page.Next == 0 || len(playlists) >= maxProbeSearchResults {
			break
		}
	}
	return playlists, err
}

func isEditorialPlaylist(playlist scrape.PlaylistRef) bool { return spotify.IsEditorial(playlist.ID) }

// readAnyPlaylist reads the first page of up to limit playlists, until one is not denied or missing.
func (c *healthCheck) readAnyPlaylist(
	ctx context.Context, source scrape.Source, playlists []scrape.PlaylistRef, limit int,
) error {
	playlists = slices.DeleteFunc(slices.Clone(playlists), isEditorialPlaylist)
	err := fmt.Errorf("%w: no playlist of a user was found", errInconclusive)
	for _, playlist := range playlists[:min(len(playlists), limit)] {
		var page scrape.Page
		page, err = source.Read(ctx, playlist, "")
		c.sampleTracks = append(c.sampleTracks, page.Tracks...)
		if !errors.Is(err, scrape.ErrPermanent) {
			break
		}
	}
	return err
}

// fetchAnyFeatures requests the features of probeTrackID and a few sample tracks, and fails if none has any.
func (c *healthCheck) fetchAnyFeatures(ctx context.Context, lookup scrape.Lookup) error {
	const maxKeyCount = 5 // Each key costs one unit of Spotify's quota.
	keys := []string{probeTrackID}
	for _, track := range c.sampleTracks {
		key := lookup.Key(&track)
		if key == "" && lookup.Service == reccobeats.Service && scrape.IsISRC(track.ISRC) {
			key = track.ISRC
		}
		if key != "" && len(keys) < maxKeyCount {
			keys = append(keys, key)
		}
	}
	tracks, err := lookup.Fetch(ctx, keys)
	hasFeatures := func(track scrape.Track) bool { return track.Features != nil }
	if err == nil && !slices.ContainsFunc(slices.Collect(maps.Values(tracks)), hasFeatures) {
		err = fmt.Errorf("%s has no features for %q by %s, which it is expected to have",
			lookup.Service, probeSong.Title, probeSong.Artist)
	}
	return err
}

func (c *healthCheck) probeDeezer(ctx context.Context) {
	c.beginService("Deezer", c.settings.Source == "" && c.hasSpotifyLogin)
	client, err := deezer.New(c.settings.DeezerURL, c.network)
	var candidates []scrape.PlaylistRef
	if err == nil {
		candidates, err = searchProbePlaylists(ctx, client)
	}
	if err == nil && len(candidates) == 0 {
		err = fmt.Errorf("no playlist matches %q: Deezer's catalog is nearly empty from some countries", probeKeyword)
	}
	if c.reportProbe("search", err) {
		c.reportProbe("playlists", c.readAnyPlaylist(ctx, client, candidates, maxProbeSearchResults))
	}
}

func (c *healthCheck) probeReccoBeats(ctx context.Context) {
	c.beginService("ReccoBeats", c.hasSpotifyFeatures)
	lookups, err := reccobeats.Lookups(c.settings.ReccoBeatsURL, c.network)
	if err == nil {
		err = c.fetchAnyFeatures(ctx, lookups[0])
	}
	c.reportProbe("audio features", err)
}

func (c *healthCheck) probeLRCLIB(ctx context.Context) {
	c.beginService("LRCLIB", true)
	client, err := lrclib.New(c.settings.LRCLIBURL, c.network)
	if err == nil {
		err = client.Probe(ctx, probeSong)
	}
	c.reportProbe("lyrics (only genre fetch needs them)", err)
}
