package disk

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// BackUp copies the file at path, with its permissions, to an unused name in the same directory, and returns the
// copy's path. For "songs.csv" that is "songs.edited.csv", then "songs.edited-2.csv" and so on.
func BackUp(path string) (backupPath string, err error) {
	source, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return "", err
	}
	backupPath = findUnusedBackupPath(path)
	return backupPath, Write(backupPath, info.Mode().Perm(), fromReader(source))
}

func findUnusedBackupPath(path string) string {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension) + ".edited"
	candidate := stem + extension
	for number := 2; ; number++ {
		if _, err := os.Lstat(candidate); err != nil {
			return candidate
		}
		candidate = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
}
