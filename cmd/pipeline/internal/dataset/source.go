package dataset

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/demo"
	"github.com/playmine/playmine/scrape/spotify"
	"github.com/playmine/playmine/scrape/store"
)

// FilesSource is the source of a command that reads --input alone.
const FilesSource = "files"

// PlaylistServices lists the services whose stores hold real playlists.
var PlaylistServices = []string{spotify.Service, deezer.Service}

// SourceHint lists the sources of real playlists, for error messages.
const SourceHint = `There are three ways to real playlists:
  --source deezer    Deezer's public playlists, with no account
  --input PATH       files that you have
  pipeline login     Spotify, with an app of your own (docs/scraping.md)`

// ChooseSource returns the source for a request. It never falls back to the demo if the user expects real data.
func ChooseSource(settings *configs.Settings, request Request) (string, error) {
	hasInput, namesPlaylists := len(settings.Input) > 0, settings.Mine || len(settings.Playlist) > 0
	switch {
	case settings.Source == demo.Service && (namesPlaylists || hasInput):
		return "", errkind.NewInputError(
			"the demo has only its own playlists: leave out --input, --playlist and --mine, or --source demo")
	case settings.Source == "" && hasInput && namesPlaylists:
		return "", errkind.NewInputError(
			"--playlist and --mine take playlists from a service: to add them to --input, give --source too")
	case settings.Source != "" || hasInput:
		return cmp.Or(settings.Source, FilesSource), nil
	}
	findSource := findStoredSource
	if request.Online {
		findSource = findAuthorizedSource
	}
	if source, err := findSource(settings); source != "" || err != nil {
		return source, err
	}
	if err := checkNoEarlierScrape(settings.Data, request.Online); err != nil {
		return "", err
	}
	isOtherArtist := func(name string) bool { return names.Fold(name) != names.Fold(demo.Artist) }
	if settings.Quiet || namesPlaylists || slices.ContainsFunc(request.Artists, isOtherArtist) {
		return "", errkind.NewInputError(
			"no source of playlists is set up. %s\nFor invented ones: pipeline --artist %q --source demo",
			SourceHint, demo.Artist)
	}
	return demo.Service, nil
}

// findAuthorizedSource returns Spotify if it has credentials, and otherwise "".
func findAuthorizedSource(settings *configs.Settings) (string, error) {
	login, err := LoadSpotifyLogin(settings, scrape.Network{})
	if err != nil || !login.IsSet() {
		return "", err
	}
	return spotify.Service, nil
}

// findStoredSource returns the only service whose store holds playlists, or "" if there is none.
func findStoredSource(settings *configs.Settings) (string, error) {
	found := ""
	for _, service := range PlaylistServices {
		serviceStore := store.Store{Folder: filepath.Join(settings.Data, service)}
		ids, err := serviceStore.PlaylistIDs()
		switch {
		case err != nil:
			return "", err
		case len(ids) > 0 && found != "":
			return "", errkind.NewInputError("%s holds two stores: give --source %s or --source %s",
				settings.Data, found, service)
		case len(ids) > 0:
			found = service
		}
	}
	return found, nil
}

// checkNoEarlierScrape returns an error if a store in dataDirectory has ever held a real playlist.
func checkNoEarlierScrape(dataDirectory string, online bool) error {
	for _, service := range PlaylistServices {
		serviceStore := store.Store{Folder: filepath.Join(dataDirectory, service)}
		switch {
		case !serviceStore.WasFilled():
		case online:
			return errkind.NewInputError(
				"no Spotify credentials are set, and %s shows an earlier scrape, so the demo will not stand in. %s",
				serviceStore.Folder, SourceHint)
		default:
			return errkind.NewInputError("%s holds no playlists any more: run pipeline scrape --source %s",
				serviceStore.Folder, service)
		}
	}
	return nil
}

// ResolveDirectories returns the directories for the reports and the stored data of a source.
// The demo writes both below one directory of its own, apart from real results.
func ResolveDirectories(settings *configs.Settings, source string) (outputDirectory, dataDirectory string) {
	if source != demo.Service {
		return settings.Out, settings.Data
	}
	outputDirectory = filepath.Join(settings.Out, demo.Service)
	return outputDirectory, filepath.Join(outputDirectory, "data")
}
