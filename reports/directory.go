package reports

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/playmine/playmine/internal/errkind"
	"github.com/playmine/playmine/internal/names"
)

// CorpusDirectoryName is the name of the directory for the report on all artists.
const CorpusDirectoryName = "all"

const maxDirectoryNameBytes = 80

// ResolveArtistDirectory returns the path of the report directory of artist in outputDirectory, without creating it.
// Its name is the artist's name in lower case with hyphens. A name that is empty, too long, reserved or in use by
// another artist gets a suffix that depends only on artist and artistID, which can be empty.
func ResolveArtistDirectory(outputDirectory, artist, artistID string) (string, error) {
	var directory, unusedDirectory string
	for _, name := range listDirectoryNames(artist, artistID) {
		directory = filepath.Join(outputDirectory, name)
		if info, err := os.Stat(directory); err == nil && !info.IsDir() {
			continue
		}
		manifest, err := readManifest(directory)
		switch {
		case err != nil:
			return "", err
		case manifest.Artist == "" && unusedDirectory == "":
			unusedDirectory = directory
		case manifest.Artist != "" && !manifest.hasOtherArtist(artist, artistID):
			return directory, nil
		}
	}
	if unusedDirectory == "" {
		return "", errkind.NewInputError("%s is in use, so %s has no report directory: move it", directory, artist)
	}
	return unusedDirectory, nil
}

// listDirectoryNames returns the names that the report directory of artist can have, the preferred one first.
func listDirectoryNames(artist, artistID string) []string {
	folded := names.Fold(artist)
	words := strings.FieldsFunc(strings.NewReplacer("'", "", "’", "").Replace(folded), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit)
	})
	slug := strings.Join(words, "-")
	prefix := strings.TrimRight(strings.ToValidUTF8(slug[:min(len(slug), maxDirectoryNameBytes)], ""), "-")
	if prefix == "" {
		prefix = "artist"
	}
	var candidates []string
	if slug == prefix && !isReservedName(slug) {
		candidates = append(candidates, slug)
	}
	for _, key := range []string{folded, folded + artistID} {
		hash := sha256.Sum256([]byte(key))
		candidates = append(candidates, fmt.Sprintf("%s-%x", prefix, hash[:4]))
	}
	return candidates
}

// isReservedName reports whether name is one of playmine's own directories, or a Windows device name.
func isReservedName(name string) bool {
	if len(name) == 4 && (name[:3] == "com" || name[:3] == "lpt") && unicode.IsDigit(rune(name[3])) {
		return true
	}
	return slices.Contains([]string{CorpusDirectoryName, "demo", "genre", "con", "prn", "aux", "nul"}, name)
}
