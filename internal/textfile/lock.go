package textfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// The lock is on a file of its own, since a replaced file is a new file, and Windows cannot lock a folder.
// The system releases it if its holder dies, and the next writer then removes it.
const lockName = ".steelyard.lock"

const (
	lockWait  = 30 * time.Second
	lockRetry = 5 * time.Millisecond
)

// locks are held on folders, and keep every other Steelyard from replacing files in them.
type locks []*flock.Flock

// lockFolders waits for the folders of some files, whose paths are absolute and free of links.
// It takes them in order, so that two writers never wait for each other.
func lockFolders(ctx context.Context, paths []string) (held locks, err error) {
	var folders []string
	for _, path := range paths {
		folders = append(folders, filepath.Dir(path))
	}
	slices.Sort(folders)
	for _, folder := range folders {
		lock := flock.New(filepath.Join(folder, lockName), flock.SetPermissions(0o666))
		if slices.ContainsFunc(held, func(h *flock.Flock) bool { return isOn(h, lock.Path()) }) {
			continue
		}
		if err := acquire(ctx, lock); err != nil {
			held.release()
			return nil, failed("write in", folder, err)
		}
		held = append(held, lock)
	}
	return held, nil
}

func acquire(ctx context.Context, lock *flock.Flock) error {
	for {
		_, err := lock.TryLockContext(ctx, lockRetry)
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("another steelyard has been writing there for %v", lockWait)
		}
		if err != nil || isOn(lock, lock.Path()) {
			return err
		}
		// The holder before removed the file, so this lock keeps nobody out.
		if err := lock.Unlock(); err != nil {
			return err
		}
	}
}

// isOn reports whether a lock that is held is on the file at a path.
func isOn(lock *flock.Flock, path string) bool {
	locked, err := lock.Stat()
	return err == nil && names(path, locked)
}

func (held locks) release() {
	for _, lock := range held {
		err := os.Remove(lock.Path())
		_ = lock.Unlock() // the write is over either way
		if err != nil {
			_ = os.Remove(lock.Path()) // Windows removes a file only when nobody has it open
		}
	}
}
