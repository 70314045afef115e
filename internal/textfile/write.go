package textfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/natefinch/atomic"
)

// Create writes a new file. If the path exists, the error is [fs.ErrExist].
func Create(path string, data []byte) error {
	// Claiming the name first makes the check and the creation one step.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return failed("create", path, err)
	}
	if err = errors.Join(file.Close(), atomic.WriteFile(path, bytes.NewReader(data))); err != nil {
		_ = os.Remove(path)
	}
	return failed("create", path, err)
}

// Write atomically creates or overwrites an output file. A device, a pipe or an open descriptor is written to, not replaced.
func Write(path string, data []byte) error {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return Create(path, data)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || isDescriptor(path) {
		return failed("write", path, appendTo(path, data)) // this also makes the file that a link names
	}
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		err = checkWritable(target)
	}
	if err == nil {
		err = atomic.WriteFile(target, bytes.NewReader(data))
	}
	return failed("write", path, err)
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

var descriptorFolder = regexp.MustCompile(`^/(dev|proc/.+)/fd$`)

// isDescriptor reports whether a path, which must exist, leads to a file by way of a descriptor that is open on it.
// Such a path, as /dev/stdout or /dev/fd/3, looks like the log that a shell is appending to.
func isDescriptor(path string) bool {
	for {
		folder, _ := filepath.Split(path)
		if real, err := realPath(folder + "."); err == nil && descriptorFolder.MatchString(real) {
			return true
		}
		link, err := os.Readlink(path)
		if err != nil {
			return false
		}
		if path = link; !filepath.IsAbs(link) {
			path = folder + link
		}
	}
}

// checkWritable refuses a read-only file, which a rename would replace all the same.
func checkWritable(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().Perm()&0o222 == 0 {
		return errors.New("it is read-only")
	}
	return err
}
