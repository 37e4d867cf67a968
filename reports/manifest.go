package reports

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/playmine/playmine/internal/disk"
	"github.com/playmine/playmine/internal/names"
)

const manifestName = "run.json"

var manifestFormat = disk.Format{Name: "playmine run", Version: 1}

// Manifest is the content of run.json.
type Manifest struct {
	Artist   string         `json:"artist"`             // Empty unless the report is about one artist.
	ArtistID string         `json:"artist_id,omitzero"` // The service's id, if the input has one.
	RunDate  string         `json:"run_date"`
	Version  string         `json:"version"` // The program's version.
	Settings map[string]any `json:"settings"`
	Source   string         `json:"source"`
	Invented bool           `json:"invented"`
	Partial  bool           `json:"partial"`

	Songs           int            `json:"songs"`
	Playlists       int            `json:"playlists"`        // The playlists that were analyzed.
	ArtistPlaylists int            `json:"artist_playlists"` // The playlists with a song by the artist.
	PlaylistsRead   int            `json:"playlists_read"`
	Skipped         map[string]int `json:"skipped"`  // By reason.
	Requests        map[string]int `json:"requests"` // By service.

	Notice   *string  `json:"notice,omitzero"` // Only in the report of a genre evaluation.
	Findings []string `json:"findings"`
	Warnings []string `json:"warnings"`

	// [Publish] sets the remaining fields.

	Files []string `json:"files"`
	// Checksums maps each file name to its CRC-32, which distinguishes generated files from edited ones.
	Checksums     map[string]string `json:"checksums"`
	SongColumns   map[string]Kind   `json:"song_columns,omitzero"` // The column types of the song table.
	Format        string            `json:"format"`
	FormatVersion int               `json:"format_version"`
}

// readManifest returns the run.json of directory. It returns the zero value for a missing file, the fields before the
// first syntax error for a corrupt one, and an error for a newer format version.
func readManifest(directory string) (Manifest, error) {
	var manifest Manifest
	path := filepath.Join(directory, manifestName)
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(data, &manifest)
	}
	if manifest.FormatVersion > manifestFormat.Version {
		found := disk.Format{Name: manifestFormat.Name, Version: manifest.FormatVersion}
		return manifest, manifestFormat.Check(path, found)
	}
	return manifest, nil
}

// encodeManifest completes manifest for the files of report, and returns it as indented JSON.
func encodeManifest(manifest Manifest, report *Report, files []string, checksums map[string]string) ([]byte, error) {
	manifest.Format, manifest.FormatVersion = manifestFormat.Name, manifestFormat.Version
	manifest.Files, manifest.Checksums = files, checksums
	if songs := report.findSongTable(); songs != nil {
		manifest.SongColumns = map[string]Kind{}
		for _, column := range songs.listFileColumns() {
			manifest.SongColumns[column.Name] = column.Kind
		}
	}
	data, err := json.Marshal(manifest,
		json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

func (m *Manifest) isGenerated() bool { return m.Format == manifestFormat.Name }

// hasOtherArtist reports whether m is about an artist with another name, or about a namesake: one whose id on the same
// service differs from artistID.
func (m *Manifest) hasOtherArtist(artist, artistID string) bool {
	areIDsComparable := m.ArtistID != "" && artistID != "" && getIDPrefix(m.ArtistID) == getIDPrefix(artistID)
	return m.Artist != "" && names.Fold(m.Artist) != names.Fold(artist) || areIDsComparable && m.ArtistID != artistID
}

// getIDPrefix returns the service prefix of id, such as "deezer:". A Spotify id has none.
func getIDPrefix(id string) string { return id[:strings.LastIndexByte(id, ':')+1] }
