package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/playmine/playmine/internal/errkind"
)

// LockName is the name of a directory's lock file. The file is never removed, because two processes could then lock
// two different inodes.
const LockName = ".lock"

const (
	lockTimeout      = time.Minute
	lockPollInterval = 20 * time.Millisecond
)

// Lock creates directory and locks it until unlock is called or the process exits. If another process holds the lock,
// the error is an [errkind.ErrTemporary].
func Lock(directory string) (unlock func(), err error) {
	return acquireLock(directory, (*flock.Flock).TryLock)
}

// WaitForLock is like [Lock], but waits until ctx is done, and for at most one minute.
func WaitForLock(ctx context.Context, directory string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	return acquireLock(directory, func(lock *flock.Flock) (bool, error) {
		return lock.TryLockContext(ctx, lockPollInterval)
	})
}

func acquireLock(directory string, tryLock func(*flock.Flock) (bool, error)) (unlock func(), err error) {
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(directory, LockName))
	isLocked, err := tryLock(lock)
	if err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("lock %s: %w", directory, err)
	}
	if !isLocked {
		return nil, errkind.NewTemporaryError("another run is using %s: try again when it has ended", directory)
	}
	return func() { _ = lock.Unlock() }, nil
}
