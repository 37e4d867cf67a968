package workflow

import (
	"encoding/json/v2"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/playmine/playmine/cmd/pipeline/internal/dataset"
	"github.com/playmine/playmine/cmd/pipeline/internal/render"
	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/reports"
	"github.com/playmine/playmine/scrape"
	"github.com/playmine/playmine/scrape/deezer"
	"github.com/playmine/playmine/scrape/httpclient"
	"github.com/playmine/playmine/scrape/lrclib"
	"github.com/playmine/playmine/scrape/reccobeats"
	"github.com/playmine/playmine/scrape/spotify"
	"github.com/playmine/playmine/scrape/store"
)

var quotaServices = []string{
	spotify.Service, spotify.AccountsService, deezer.Service, reccobeats.Service, lrclib.Service,
}

// GetStatus describes the stores, the quotas, the login and each artist's last run.
// It sends no request, takes no lock and writes no file.
func (j *Job) GetStatus() (*render.Status, error) {
	status := &render.Status{
		Version: j.Version, DataDirectory: j.Settings.Data, OutputDirectory: j.Settings.Out,
		Login: j.getLoginStatus(), Artists: j.listArtistStatuses(),
	}
	for _, service := range dataset.PlaylistServices {
		storeStatus, err := getStoreStatus(j.Settings.Data, service)
		if err != nil {
			return nil, err
		}
		if storeStatus.Bytes > 0 {
			status.Stores = append(status.Stores, storeStatus)
		}
	}
	for _, service := range quotaServices {
		quotas, err := httpclient.LoadQuotas(dataset.NewNetwork(j.Settings, j.Logger).QuotaDirectory, service)
		if err != nil {
			return nil, err
		}
		for _, quota := range quotas {
			status.Quotas = append(status.Quotas, render.QuotaStatus(*quota))
		}
	}
	return status, nil
}

func getStoreStatus(dataDirectory, service string) (render.StoreStatus, error) {
	serviceStore := store.Store{Folder: filepath.Join(dataDirectory, service)}
	ids, err := serviceStore.PlaylistIDs()
	status := render.StoreStatus{Source: service, PlaylistCount: len(ids)}
	// A concurrent run may delete files, so errors on single entries are ignored.
	_ = fs.WalkDir(os.DirFS(serviceStore.Folder), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // See above.
		}
		if info, err := entry.Info(); err == nil && info.Size() > 0 {
			status.Bytes += info.Size()
			if info.ModTime().After(status.UpdatedAt) {
				status.UpdatedAt = info.ModTime().UTC()
			}
		}
		return nil
	})
	status.UpdatedAt = status.UpdatedAt.Truncate(time.Second)
	return status, err
}

func (j *Job) getLoginStatus() render.LoginStatus {
	login, err := dataset.LoadSpotifyLogin(j.Settings, scrape.Network{})
	switch {
	case err != nil:
		return render.LoginStatus{State: render.LoginInvalid, Error: err.Error()}
	case login.Check() != nil:
		return render.LoginStatus{State: render.LoginNone}
	case !login.IsUser():
		return render.LoginStatus{State: render.LoginApp}
	case !login.Expiry().IsZero() && time.Until(login.Expiry()) < 0:
		return render.LoginStatus{State: render.LoginExpired, ExpiresAt: login.Expiry()}
	}
	return render.LoginStatus{State: render.LoginUser, ExpiresAt: login.Expiry()}
}

// listArtistStatuses combines each report's run.json with the saved failures, and adds configured artists without
// either. The result is sorted by artist.
func (j *Job) listArtistStatuses() []render.ArtistStatus {
	statuses := j.readReportStatuses()
	findOrAdd := func(artist string) *render.ArtistStatus {
		index := slices.IndexFunc(statuses, func(status render.ArtistStatus) bool {
			return names.Fold(status.Artist) == names.Fold(artist)
		})
		if index < 0 {
			index = len(statuses)
			statuses = append(statuses, render.ArtistStatus{Artist: artist, Result: render.RunNone})
		}
		return &statuses[index]
	}
	for _, artist := range j.Settings.Artist {
		if scrape.ParseArtistURL(artist) == "" {
			findOrAdd(artist)
		}
	}
	for _, failure := range j.loadRunFailures() {
		status := findOrAdd(failure.Artist)
		status.Result, status.FailedAt, status.Error = render.RunFailed, failure.FailedAt, failure.Error
	}
	slices.SortStableFunc(statuses, func(a, b render.ArtistStatus) int { return strings.Compare(a.Artist, b.Artist) })
	return statuses
}

// readReportStatuses describes the reports of songs in the output directory.
func (j *Job) readReportStatuses() (statuses []render.ArtistStatus) {
	output := os.DirFS(j.Settings.Out)
	paths, _ := fs.Glob(output, "*/run.json")
	for _, path := range paths {
		var manifest reports.Manifest
		data, err := fs.ReadFile(output, path)
		if err != nil || json.Unmarshal(data, &manifest) != nil || manifest.Songs == 0 || manifest.Notice != nil {
			continue
		}
		status := render.ArtistStatus{
			Artist: manifest.Artist, Result: render.RunComplete, RunDate: manifest.RunDate, Source: manifest.Source,
			Directory: filepath.Join(j.Settings.Out, filepath.Dir(path)),
			SongCount: manifest.Songs, PlaylistCount: manifest.Playlists, Warnings: manifest.Warnings,
		}
		if manifest.Partial {
			status.Result = render.RunPartial
		}
		statuses = append(statuses, status)
	}
	return statuses
}
