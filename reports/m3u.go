package reports

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/playmine/playmine/internal/disk"
)

// checksumDirective starts the last line of a file written by [SavePlaylist]. Players ignore unknown directives.
const checksumDirective = "#PLAYMINE-CRC32:"

// pathReplacer replaces the characters that would make a file name a path or a URL, or invalid on Windows.
var pathReplacer = strings.NewReplacer(
	"/", "_", `\`, "_", ":", "_", "*", "_", "?", "_", `"`, "_", "<", "_", ">", "_", "|", "_")

// WriteM3U writes playlist as extended M3U in UTF-8. Each song has an #EXTINF line with "artist - title", which
// importers match on. Its location is its HTTPS link, or else the relative file name "artist - title.mp3", because
// parsers drop an entry that has no location.
func WriteM3U(w io.Writer, playlist Playlist) error {
	writer := bufio.NewWriter(w)
	fmt.Fprintf(writer, "#EXTM3U\n#PLAYLIST:%s\n", SanitizeLine(playlist.Title))
	for _, song := range playlist.Songs {
		name := song.Title
		if song.Artist != "" {
			name = song.Artist + " - " + name
		}
		name = SanitizeLine(name)
		location := SanitizeLine(song.Link)
		if !strings.HasPrefix(location, "https://") {
			location = formatFileName(name)
		}
		seconds := -1 // M3U's value for an unknown duration.
		if song.DurationMS > 0 {
			seconds = (song.DurationMS + 500) / 1000
		}
		fmt.Fprintf(writer, "#EXTINF:%d,%s\n%s\n", seconds, name, location)
	}
	return writer.Flush()
}

func formatFileName(name string) string {
	fileName := pathReplacer.Replace(strings.TrimSpace(name)) + ".mp3"
	if strings.HasPrefix(fileName, "#") { // It would be a comment.
		return "./" + fileName
	}
	return fileName
}

// SavePlaylist atomically writes playlist to path as M3U, with a checksum as its last line. If path has other content
// that does not end in its own checksum, the file is first copied to backupPath, which is empty otherwise.
func SavePlaylist(path string, playlist Playlist) (backupPath string, err error) {
	var content bytes.Buffer
	if err := WriteM3U(&content, playlist); err != nil {
		return "", err
	}
	previous, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "", err
	}
	if len(previous) > 0 && !hasValidChecksum(previous) && !bytes.Equal(previous, content.Bytes()) {
		backupPath, err = disk.BackUp(path)
		if err != nil {
			return "", err
		}
	}
	return backupPath, disk.Write(path, disk.DefaultMode, disk.FromBytes(appendChecksum(content.Bytes())))
}

func appendChecksum(content []byte) []byte {
	return fmt.Appendf(content, "%s%s\n", checksumDirective, computeDataChecksum(content))
}

func hasValidChecksum(data []byte) bool {
	content, checksum, _ := bytes.CutLast(data, []byte(checksumDirective))
	return string(checksum) == computeDataChecksum(content)+"\n"
}
