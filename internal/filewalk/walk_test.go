package filewalk

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestWalkFollowsLinksExceptToAncestors(t *testing.T) {
	root := t.TempDir()
	resolve := func(name string) string { return filepath.Join(root, name) }
	if err := errors.Join(
		os.MkdirAll(resolve("a/skipped/x"), 0o755),
		os.WriteFile(resolve("a/f"), nil, 0o644),
	); err != nil {
		t.Fatal(err)
	}
	err := errors.Join(
		os.Symlink(root, resolve("a/loop")),
		os.Symlink("a", resolve("b")),
		os.Symlink("z", resolve("c")),
	)
	if err != nil {
		t.Skip(err)
	}
	var visited []string
	err = Walk(root, func(entry Entry) error {
		visited = append(visited, fmt.Sprint(entry.Parents, filepath.Base(entry.Path), entry.Err != nil))
		if filepath.Base(entry.Path) == "skipped" {
			return filepath.SkipDir
		}
		return nil
	})
	expected := []string{
		"[]afalse",
		"[a]ffalse",
		"[a]skippedfalse",
		"[]bfalse",
		"[b]ffalse",
		"[b]skippedfalse",
		"[]ctrue",
	}
	if err != nil || !slices.Equal(visited, expected) {
		t.Errorf("got %q, %v, expected %q", visited, err, expected)
	}
}
