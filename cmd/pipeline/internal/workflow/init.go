package workflow

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"al.essio.dev/pkg/shellescape"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/configs"
	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/spotify"
)

// temporaryExecutablePattern matches the paths of executables that "go run" builds: in its work directory or its cache.
var temporaryExecutablePattern = regexp.MustCompile(`/go-build\d+/b\d+/exe/|/[0-9a-f]{64}-d/`)

const initInstructions = `
Check the artist and the source in playmine.toml, and test them:
  cd %[1]s && %[2]s doctor --config playmine.toml
Schedule the nightly run with cron:
  (crontab -l; cat %[1]s/crontab) | crontab -
or with systemd:
  systemctl --user link %[1]s/playmine.service
  systemctl --user enable --now %[1]s/playmine.timer
`

// Init writes the settings file, the crontab line and the systemd units to directory. It keeps every existing file,
// and installs nothing.
func (j *Job) Init(directory string, stdout io.Writer) error {
	installation, err := j.describeInstallation(directory)
	if err != nil {
		return err
	}
	files, err := j.Settings.BuildSetupFiles(installation)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(installation.Directory, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(installation.Directory, file.Name)
		err := createNewFile(path, file.Content)
		switch {
		case errors.Is(err, os.ErrExist):
			j.Logger.Warnf("%s already exists and was not overwritten", path)
		case err != nil:
			return err
		default:
			fmt.Fprintln(stdout, "Wrote", path)
		}
	}
	_, err = fmt.Fprintf(stdout, initInstructions,
		shellescape.Quote(installation.Directory), shellescape.Quote(installation.Executable))
	return err
}

// describeInstallation selects Spotify if it has credentials or the settings need it, and otherwise Deezer.
func (j *Job) describeInstallation(directory string) (installation configs.Installation, err error) {
	installation = configs.Installation{ConfigHome: os.Getenv("XDG_CONFIG_HOME"), Source: deezer.Service}
	installation.Directory, err = filepath.Abs(directory)
	if err != nil {
		return installation, err
	}
	installation.Executable, err = os.Executable()
	if err != nil {
		return installation, err
	}
	if temporaryExecutablePattern.MatchString(filepath.ToSlash(installation.Executable)) {
		return installation, errkind.NewInputError("%s is a temporary executable of go run: "+
			"run go install ./cmd/pipeline, and then init from the installed program", installation.Executable)
	}
	login, err := dataset.LoadSpotifyLogin(j.Settings, scrape.Network{})
	if err != nil {
		return installation, err
	}
	if login.IsSet() || j.Settings.Mine || j.Settings.FeatureSource == spotify.Service {
		installation.Source = spotify.Service
	}
	return installation, nil
}

// createNewFile returns [os.ErrExist] if path exists, even as a symbolic link. It leaves no partial file.
func createNewFile(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
