package dataset

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/joho/godotenv"

	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/textfile"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/spotify"
)

// expiryWarningPeriod is how long before a login expires that runs start to warn.
const expiryWarningPeriod = 14 * day

// LoadSpotifyLogin takes each credential from the environment, else from .env in the working directory, else from
// .env beside the settings file. It sends no request.
func LoadSpotifyLogin(settings *configs.Settings, network scrape.Network) (*spotify.Login, error) {
	var envFiles []map[string]string
	for _, directory := range slices.Compact([]string{".", filepath.Dir(settings.Config)}) {
		variables, err := readDotEnv(filepath.Join(directory, ".env"))
		if err != nil {
			return nil, err
		}
		envFiles = append(envFiles, variables)
	}
	getVariable := func(name string) string {
		return strings.TrimSpace(cmp.Or(os.Getenv(name), envFiles[0][name], envFiles[len(envFiles)-1][name]))
	}
	credentials := spotify.Credentials{
		ID: getVariable("SPOTIFY_ID"), Secret: getVariable("SPOTIFY_SECRET"),
		RefreshToken: getVariable("SPOTIFY_REFRESH_TOKEN"),
	}
	if directory, err := os.UserConfigDir(); err == nil {
		credentials.TokenFile = filepath.Join(directory, "playmine", "spotify-token.json")
	}
	return spotify.NewLogin(settings.SpotifyAccountsURL, credentials, network)
}

// readDotEnv returns the variables of the .env file at path, or nil if there is no such file.
func readDotEnv(path string) (map[string]string, error) {
	// A directory named .env is usually a Python virtual environment.
	info, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) || err == nil && info.IsDir() {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errkind.NewInputError("%w", err)
	}
	defer func() { _ = file.Close() }()
	text, err := textfile.Decode(file, "")
	if err != nil {
		return nil, err
	}
	variables, err := godotenv.Parse(text)
	if err != nil {
		// The parser's message quotes the file, including its secrets.
		return nil, errkind.NewInputError(
			"%s: each line must be NAME=value or a # comment, and each quote closed", path)
	}
	return variables, nil
}

// ExpiresSoon reports whether login expires within expiryWarningPeriod.
func ExpiresSoon(login *spotify.Login) bool {
	return !login.Expiry().IsZero() && time.Until(login.Expiry()) < expiryWarningPeriod
}
