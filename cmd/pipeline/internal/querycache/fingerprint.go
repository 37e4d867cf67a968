package querycache

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strings"

	"github.com/djherbis/times"

	"github.com/playmine/playmine/scrape/files"
)

// ComputeFingerprint returns a string that changes whenever one of inputs or the running executable changes.
// It returns "" if a change could go undetected, as with a pipe.
func ComputeFingerprint(inputs []files.File) string {
	var fingerprint strings.Builder
	for _, file := range inputs {
		// A copy can preserve a file's size and modification time, but not its change time (ctime).
		timestamps, err := times.Stat(file.Path)
		if err != nil || !file.Regular || !timestamps.HasChangeTime() {
			return ""
		}
		fmt.Fprintf(&fingerprint, "%q %d %d %d\n",
			file.Path, file.Size, file.Modified.UnixNano(), timestamps.ChangeTime().UnixNano())
	}
	// Another build may merge songs differently, even if it has the same version.
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	executable, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = executable.Close() }()
	checksum := crc32.New(castagnoliTable)
	size, err := io.Copy(checksum, executable)
	if err != nil {
		return ""
	}
	return fmt.Sprintln(fingerprint.String(), size, checksum.Sum32())
}
