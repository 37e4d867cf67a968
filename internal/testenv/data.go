// Package testenv locates real test data and seeds property-based tests.
package testenv

import (
	"os"
	"path/filepath"
	"testing"
)

// GetDataPath returns the path of a file of real data, which may not be
// redistributed. It skips the test unless PLAYMINE_TEST_DATA names the directory.
func GetDataPath(t testing.TB, name string) string {
	t.Helper()
	directory := os.Getenv("PLAYMINE_TEST_DATA")
	if directory == "" {
		t.Skip("PLAYMINE_TEST_DATA is not set")
	}
	return filepath.Join(directory, filepath.FromSlash(name))
}
