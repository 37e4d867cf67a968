package testenv

import (
	"os"
	"testing"
)

// CreateMemoryDirectory is like [testing.T.TempDir], but uses the tmpfs at /dev/shm if there is one. A test that
// writes thousands of files would otherwise spend most of its time in fsync.
func CreateMemoryDirectory(t testing.TB) string {
	t.Helper()
	directory, err := os.MkdirTemp("/dev/shm", "playmine-test-")
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { _ = os.RemoveAll(directory) })
	return directory
}
