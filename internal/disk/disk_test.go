package disk

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/playmine/playmine/internal/errkind"
)

type note struct {
	Text string `json:"text"`
}

var noteFormat = Format{Name: "note", Version: 2}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// assertFiles compares the entries of directory with expected, which maps names to content.
func assertFiles(t *testing.T, directory string, expected map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(directory)
	requireNoError(t, err)
	actual := map[string]string{}
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(directory, entry.Name()))
		actual[entry.Name()] = string(data)
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
}

func TestJSONRoundTripStartsWithTheFormat(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "note.json")
	requireNoError(t, WriteJSON(path, noteFormat, note{"hello"}))
	const expected = `{"format":"note","version":2,"text":"hello"}` + "\n"
	assertFiles(t, filepath.Dir(path), map[string]string{"note.json": expected})
	if actual, err := ReadJSON[note](path, noteFormat); err != nil || actual.Text != "hello" {
		t.Errorf("read %v, %v", actual, err)
	}
}

func TestReadJSONDistinguishesCorruptFromNewer(t *testing.T) {
	for content, expected := range map[string]error{
		`{"format":"note","version":2,"te`:       ErrCorrupt,
		`{"format":"other","version":1}`:         ErrCorrupt,
		`{"format":"note","version":2,"text":1}`: ErrCorrupt,
		`{"format":"note","version":3,"text":1}`: errkind.ErrInput,
	} {
		path := filepath.Join(t.TempDir(), "note.json")
		requireNoError(t, WriteFile(path, []byte(content)))
		if _, err := ReadJSON[note](path, noteFormat); !errors.Is(err, expected) {
			t.Errorf("%s: got %v, expected %v", content, err, expected)
		}
	}
}

func TestFailedWriteKeepsThePreviousFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	requireNoError(t, WriteFile(path, []byte("previous")))
	err := Write(path, DefaultMode, func(w io.Writer) error {
		return errors.Join(FromBytes([]byte("partial"))(w), io.ErrShortWrite)
	})
	if !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v, expected the error of the write function", err)
	}
	assertFiles(t, filepath.Dir(path), map[string]string{"file": "previous"})
}

func TestReplacementsAndBackupsKeepPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	path := filepath.Join(t.TempDir(), "file.csv")
	assertMode := func(path string, expected os.FileMode) {
		t.Helper()
		if info, err := os.Stat(path); err != nil || info.Mode() != expected {
			t.Errorf("%s: got %v, %v, expected mode %v", path, info, err, expected)
		}
	}
	requireNoError(t, WriteFile(path, nil))
	assertMode(path, PrivateMode)

	requireNoError(t, os.Chmod(path, 0o660))
	requireNoError(t, WriteFile(path, nil))
	batch, err := NewBatch(filepath.Dir(path))
	requireNoError(t, err)
	requireNoError(t, errors.Join(
		batch.Write("file.csv", FromBytes(nil)), batch.Commit([]string{"file.csv"}, nil), batch.Close()))
	assertMode(path, 0o660)

	requireNoError(t, os.Chmod(path, PrivateMode))
	backupPath, err := BackUp(path)
	requireNoError(t, err)
	assertMode(backupPath, PrivateMode)
}

func TestTemporaryFilesOfAKilledProcessAreRemoved(t *testing.T) {
	directory := t.TempDir()
	staleName, activeName := newTemporaryName(), newTemporaryName()
	for _, name := range []string{staleName, activeName, "a.json3141592653", "a.json5", "a.tmp"} {
		requireNoError(t, os.WriteFile(filepath.Join(directory, name), nil, 0o644))
	}
	requireNoError(t, os.Chtimes(filepath.Join(directory, staleName), time.Time{}, time.Now().Add(-2*staleAge)))

	requireNoError(t, WriteFile(filepath.Join(directory, "a.tmp"), nil))
	assertFiles(t, directory, map[string]string{activeName: "", "a.json3141592653": "", "a.json5": "", "a.tmp": ""})
	RemoveTemporaryFiles(directory)
	assertFiles(t, directory, map[string]string{"a.json5": "", "a.tmp": ""})
}

func TestNewBatchRollsBackAnInterruptedCommit(t *testing.T) {
	directory := t.TempDir()
	for _, name := range []string{"replaced", "removed"} {
		requireNoError(t, WriteFile(filepath.Join(directory, name), []byte("previous")))
	}
	killed, err := NewBatch(directory)
	requireNoError(t, err)
	for _, name := range []string{"replaced", "added"} {
		requireNoError(t, killed.Write(name, FromBytes([]byte("new"))))
	}
	if err := killed.Commit([]string{"replaced", "added", "not staged"}, []string{"removed"}); err == nil {
		t.Fatal("committed a file that was not staged")
	}
	requireNoError(t, killed.root.Close()) // A killed process does not call Close.

	next, err := NewBatch(directory)
	requireNoError(t, err)
	requireNoError(t, next.Close())
	assertFiles(t, directory, map[string]string{"replaced": "previous", "removed": "previous"})
}

func TestSecondLockFailsOrWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		directory := t.TempDir()
		unlock, err := Lock(directory)
		requireNoError(t, err)
		if _, err := Lock(directory); !errors.Is(err, errkind.ErrTemporary) {
			t.Errorf("Lock: got %v, expected a temporary error", err)
		}
		if _, err := WaitForLock(t.Context(), directory); !errors.Is(err, errkind.ErrTemporary) {
			t.Errorf("WaitForLock: got %v, expected a temporary error after the timeout", err)
		}
		time.AfterFunc(time.Second, unlock)
		unlockSecond, err := WaitForLock(t.Context(), directory)
		requireNoError(t, err)
		unlockSecond()
	})
}
