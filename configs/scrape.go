package configs

import (
	"errors"
	"math"
	"slices"

	"github.com/playmine/playmine/internal/errkind"
)

// Scrape selects what to fetch from a service, and the request rate.
type Scrape struct {
	Keyword       []string `sep:"none" placeholder:"TEXT" help:"A playlist search. Repeatable (default: keywords are discovered for each artist)."`
	Playlist      []string `sep:"none" placeholder:"URL" help:"A playlist, by link or id. Repeatable. Turns the default keywords off."`
	Mine          bool     `help:"Your own and followed Spotify playlists. Turns the default keywords off."`
	Window        int      `default:"30" placeholder:"DAYS" help:"Leave out deleted playlists, and those that no search has listed for this long (default 30; 0 keeps all)."`
	Refresh       int      `default:"20" placeholder:"HOURS" help:"Repeat a search that started this long ago (default 20)."`
	MaxRequests   int      `placeholder:"N" help:"Stop scraping after this many requests."`
	MaxPlaylists  int      `placeholder:"N" help:"Stop scraping after fetching this many playlists."`
	Rate          float64  `placeholder:"N" help:"Requests a second, for every service (default: each service's own)."`
	FeatureSource string   `placeholder:"NAME" help:"Where audio features come from: spotify, reccobeats or none."`

	SpotifyAPIURL      string `name:"spotify-api-url" hidden:"" default:"https://api.spotify.com/v1/"`
	SpotifyAccountsURL string `name:"spotify-accounts-url" hidden:"" default:"https://accounts.spotify.com/"`
	DeezerURL          string `name:"deezer-url" hidden:"" default:"https://api.deezer.com/"`
	ReccoBeatsURL      string `name:"reccobeats-url" hidden:"" default:"https://api.reccobeats.com/"`
}

// maxAgeDays bounds every age, far below where a duration overflows.
const maxAgeDays = 36_500

func (s *Settings) validateScrape() error {
	errs := []error{
		s.validateNonEmpty("keyword", s.Keyword...),
		s.validateNonEmpty("playlist", s.Playlist...),
		s.validateRange("window", s.Window, 0, maxAgeDays),
		s.validateRange("refresh", s.Refresh, 0, 24*maxAgeDays),
		s.validateRange("max-requests", s.MaxRequests, 0, math.MaxInt),
		s.validateRange("max-playlists", s.MaxPlaylists, 0, math.MaxInt),
	}
	if !(s.Rate >= 0 && s.Rate <= math.MaxInt32) {
		errs = append(errs,
			s.newSettingError("rate", "%v is not a number of requests a second, such as 2 or 0.5", s.Rate))
	}
	if s.FeatureSource != "" {
		errs = append(errs, s.normalizeChoice("feature-source", &s.FeatureSource, "spotify", "reccobeats", "none"))
	}
	if s.FeatureSource == "spotify" && s.Source == "deezer" {
		errs = append(errs,
			s.newSettingError("feature-source", "Spotify does not know Deezer's tracks: give reccobeats or none"))
	}
	for _, keywords := range s.ArtistKeywords {
		if s.validateNonEmpty("", keywords...) != nil {
			errs = append(errs, s.newSettingError("config", "a keyword under [artist-keywords] is empty"))
		}
	}
	return errors.Join(errs...)
}

// Login holds the settings of the login command.
type Login struct {
	Forget bool   `help:"Remove the saved login."`
	Port   uint16 `default:"8000" help:"The port of the redirect URL. If it is taken, a free one is used."`
}

// Purge holds the settings of the purge command.
type Purge struct {
	What      []string `arg:"" optional:"" help:"Any of store (the default), history, cache and lyrics."`
	OlderThan int      `placeholder:"DAYS" help:"Keep what was fetched, or found unchanged, this recently."`
}

// CheckPurge returns an error unless the command line itself specifies what to delete. A value from a variable or
// the TOML file does not count, because it may have been set for other commands.
func (s *Settings) CheckPurge(p *Purge) error {
	errs := []error{s.validateRange("older-than", p.OlderThan, 0, maxAgeDays)}
	for _, what := range p.What {
		if !slices.Contains([]string{"store", "history", "cache", "lyrics"}, what) {
			errs = append(errs,
				errkind.NewInputError("purge deletes store, history, cache or lyrics, and not %q", what))
		}
	}
	hasAge := p.OlderThan > 0 && s.IsSetOnCommandLine("older-than")
	hasSource := s.Source != "" && s.IsSetOnCommandLine("source")
	if len(p.What) == 0 && !hasAge && !hasSource {
		errs = append(errs, errkind.NewInputError(
			"say what to delete: --source NAME, --older-than DAYS, or any of store, history, cache and lyrics"))
	}
	return errors.Join(errs...)
}
