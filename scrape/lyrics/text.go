package lyrics

import (
	"cmp"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/playmine/playmine/internal/names"
	"github.com/playmine/playmine/internal/textfile"
)

var (
	// nameTag matches LRC's [ar:Artist] and [ti:Title].
	nameTag = sync.OnceValue(
		func() *regexp.Regexp { return regexp.MustCompile(`(?im)^[ \t]*\[(ar|ti):(.*)\][ \t]*$`) },
	)
	trackNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\d\d?(?: - |\. )`) })
)

// readText reads one song, whose Genre and Artist may be preset from its directories. The artist and title come from
// LRC tags, or else from a file name such as "Artist - Title.txt". In an artist's directory, a name such as "Title -
// Live.txt" is split only if its first part equals a directory name.
func readText(r io.Reader, name string, song Song, o Options) (Song, error) {
	limited := &io.LimitedReader{R: r, N: maxSongBytes + 1}
	text, err := textfile.NewReader(limited, name, o.Encoding)
	if err != nil {
		return Song{}, err
	}
	data, err := io.ReadAll(text)
	if limited.N == 0 {
		return Song{}, newSizeLimitError(name)
	} else if err != nil {
		return Song{}, textfile.NewCorruptFileError(name, err)
	}
	base := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	song.Title, song.Lyrics = trackNumber().ReplaceAllString(base, ""), string(data)
	artist, title, found := names.SplitArtistTitle(song.Title)
	if found && (song.Artist == "" || matchesDirectoryName(artist, song)) {
		song.Artist, song.Title = artist, title
	}
	for _, tag := range nameTag().FindAllStringSubmatch(song.Lyrics, -1) {
		field := &song.Title
		if strings.EqualFold(tag[1], "ar") {
			field = &song.Artist
		}
		*field = cmp.Or(strings.TrimSpace(tag[2]), *field)
	}
	song.Lyrics = stripGeniusText(song)
	return song, nil
}

// matchesDirectoryName reports whether name equals the preset Artist or Genre of song. Genre is the first directory
// level, which in a music library is the artist.
func matchesDirectoryName(name string, song Song) bool {
	return names.Fold(name) == names.Fold(song.Artist) || names.Fold(name) == names.Fold(song.Genre)
}
