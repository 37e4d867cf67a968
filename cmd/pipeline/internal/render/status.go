package render

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/playmine/playmine/reports"
)

// Status is the output of the status command. docs/scraping.md documents its JSON keys.
type Status struct {
	Version         string         `json:"version"`
	DataDirectory   string         `json:"data_directory"`
	OutputDirectory string         `json:"output_directory"`
	Stores          []StoreStatus  `json:"stores"`
	Quotas          []QuotaStatus  `json:"quotas"`
	Login           LoginStatus    `json:"login"`
	Artists         []ArtistStatus `json:"artists"`
}

// StoreStatus describes the store of one source.
type StoreStatus struct {
	Source        string    `json:"source"`
	PlaylistCount int       `json:"playlists"`
	Bytes         int64     `json:"bytes"`
	UpdatedAt     time.Time `json:"updated_at"` // The newest modification time of its files.
}

// QuotaStatus is an exhausted quota.
type QuotaStatus struct {
	Service  string    `json:"service"`
	Endpoint string    `json:"endpoint"` // "" for the whole service.
	ResumeAt time.Time `json:"resume_at"`
}

// The values of [LoginStatus.State].
const (
	LoginNone    = "none"
	LoginApp     = "app"
	LoginUser    = "user"
	LoginExpired = "expired"
	LoginInvalid = "invalid"
)

// LoginStatus describes the Spotify credentials.
type LoginStatus struct {
	State     string    `json:"state"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Error     string    `json:"error,omitzero"`
}

// The values of [ArtistStatus.Result].
const (
	RunNone     = "none"
	RunComplete = "complete"
	RunPartial  = "partial"
	RunFailed   = "failed"
)

// ArtistStatus describes an artist's last run and, if there is one, the artist's latest report.
type ArtistStatus struct {
	Artist   string    `json:"artist"` // Empty for all artists together.
	Result   string    `json:"result"`
	FailedAt time.Time `json:"failed_at,omitzero"`
	Error    string    `json:"error,omitzero"`

	Directory     string   `json:"directory,omitzero"`
	RunDate       string   `json:"run_date,omitzero"`
	Source        string   `json:"source,omitzero"`
	SongCount     int      `json:"songs,omitzero"`
	PlaylistCount int      `json:"playlists,omitzero"`
	Warnings      []string `json:"warnings,omitzero"`
}

// FormatStatus returns status as text for a terminal.
func FormatStatus(status *Status) string {
	var stores, quotas, artists []string
	for _, store := range status.Stores {
		stores = append(stores, fmt.Sprintf("%s: %d playlists, %.1f MB, updated %s",
			store.Source, store.PlaylistCount, float64(store.Bytes)/1e6, formatLocalTime(store.UpdatedAt)))
	}
	for _, quota := range status.Quotas {
		name := strings.TrimSuffix(quota.Service+" /"+quota.Endpoint, " /")
		quotas = append(quotas, name+": used up until "+formatLocalTime(quota.ResumeAt))
	}
	for _, artist := range status.Artists {
		artists = append(artists, formatArtistStatus(artist)...)
	}
	return formatStatusSection("Stores in "+status.DataDirectory, stores, "no playlists are stored") +
		formatStatusSection("Quotas", quotas, "none is used up") +
		formatStatusSection("Spotify login", nil, formatLoginStatus(status.Login)) +
		formatStatusSection("Last runs in "+status.OutputDirectory, artists, "none")
}

// formatStatusSection indents lines below title, or defaultLine if there are none.
func formatStatusSection(title string, lines []string, defaultLine string) string {
	if len(lines) == 0 {
		lines = []string{defaultLine}
	}
	return reports.SanitizeText(title + "\n  " + strings.Join(lines, "\n  ") + "\n")
}

func formatLocalTime(t time.Time) string { return t.Local().Format(time.DateTime + " MST") }

func formatLoginStatus(login LoginStatus) string {
	switch {
	case login.State == LoginInvalid:
		return login.Error
	case login.State == LoginNone:
		return "not logged in"
	case login.State == LoginApp:
		return "app credentials only: run pipeline login to read playlists"
	case login.State == LoginExpired:
		return "expired on " + login.ExpiresAt.Format(time.DateOnly) + ": run pipeline login"
	case login.ExpiresAt.IsZero():
		return "from SPOTIFY_REFRESH_TOKEN, whose expiry is unknown"
	}
	return "valid until " + login.ExpiresAt.Format(time.DateOnly)
}

func formatArtistStatus(artist ArtistStatus) []string {
	name := reports.SanitizeLine(cmp.Or(artist.Artist, "All artists"))
	report := fmt.Sprintf("%s, %d songs in %d playlists from %s",
		artist.RunDate, artist.SongCount, artist.PlaylistCount, artist.Source)
	switch artist.Result {
	case RunNone:
		return []string{name + ": no run yet"}
	case RunFailed:
		lines := strings.Split(
			fmt.Sprintf("%s: failed, %s: %s", name, formatLocalTime(artist.FailedAt), artist.Error), "\n")
		if artist.RunDate != "" {
			lines = append(lines, "  latest report: "+report)
		}
		return lines
	}
	return []string{fmt.Sprintf("%s: %s, %s", name, artist.Result, report)}
}
