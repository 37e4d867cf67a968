package reports

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// PublishedReport is the latest report in one subdirectory of an output directory.
type PublishedReport struct {
	Directory string // The path, including the output directory.
	Manifest  Manifest
}

// ListReports returns one report for each artist in outputDirectory, in the order of their directory names, followed by
// the report on all artists, whose Manifest.Artist is empty, if there is one. If a directory was copied, the report in
// the artist's own directory is returned, or else the newest copy.
func ListReports(outputDirectory string) ([]PublishedReport, error) {
	entries, err := os.ReadDir(outputDirectory)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	var artistReports, corpusReports []PublishedReport
	for _, entry := range entries {
		report := PublishedReport{Directory: filepath.Join(outputDirectory, entry.Name())}
		report.Manifest, err = readManifest(report.Directory)
		if err != nil {
			return nil, err
		}
		index := slices.IndexFunc(artistReports, func(other PublishedReport) bool {
			return !other.Manifest.hasOtherArtist(report.Manifest.Artist, report.Manifest.ArtistID)
		})
		switch {
		case !report.Manifest.isGenerated():
		case entry.Name() == CorpusDirectoryName && report.Manifest.Artist == "":
			corpusReports = append(corpusReports, report)
		case report.Manifest.Artist == "" || isReservedName(entry.Name()):
		case index < 0:
			artistReports = append(artistReports, report)
		case report.supersedes(artistReports[index]):
			artistReports[index] = report
		}
	}
	slices.SortFunc(artistReports, func(a, b PublishedReport) int { return cmp.Compare(a.Directory, b.Directory) })
	return append(artistReports, corpusReports...), nil
}

func (p PublishedReport) supersedes(other PublishedReport) bool {
	if p.isInOwnDirectory() != other.isInOwnDirectory() {
		return p.isInOwnDirectory()
	}
	return p.Manifest.RunDate > other.Manifest.RunDate
}

func (p PublishedReport) isInOwnDirectory() bool {
	return slices.Contains(listDirectoryNames(p.Manifest.Artist, p.Manifest.ArtistID), filepath.Base(p.Directory))
}
