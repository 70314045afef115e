package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// ErrChanged means that a file was changed by someone else after it was read.
var ErrChanged = errors.New("it has changed since it was read")

// Replace atomically changes a file that holds old to hold updated. It keeps the
// file's permissions and writes through symbolic links.
func Replace(path string, old, updated []byte) error {
	current, err := Read(path)
	switch {
	case err != nil:
		return err
	case !bytes.Equal(current, old):
		return failed("write", path, ErrChanged)
	case bytes.Equal(old, updated):
		return nil
	}
	return Write(path, updated)
}

// A Replacement is one call of [Replace].
type Replacement struct {
	Path     string
	Old, New []byte
}

// ReplaceAll replaces files that belong together. If one fails, it puts back those before it,
// so that the command can be run again without changing any of them twice.
func ReplaceAll(files []Replacement) error {
	for i, file := range files {
		err := Replace(file.Path, file.Old, file.New)
		if err == nil {
			continue
		}
		var kept []string
		for _, done := range files[:i] {
			if Replace(done.Path, done.New, done.Old) != nil {
				kept = append(kept, done.Path)
			}
		}
		if kept != nil {
			return fmt.Errorf("%w; these were written and could not be put back: %s", err, strings.Join(kept, ", "))
		}
		return fmt.Errorf("%w, so no file was changed", err)
	}
	return nil
}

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

// Write atomically creates or overwrites an output file.
func Write(path string, data []byte) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Create(path, data)
	case err != nil:
		return failed("write", path, err)
	case !info.Mode().IsRegular():
		// A device or a pipe, such as /dev/stdout, must not be renamed over.
		return failed("write", path, os.WriteFile(path, data, 0o644))
	case info.Mode().Perm()&0o222 == 0:
		return failed("write", path, errors.New("it is read-only"))
	}
	target, err := filepath.EvalSymlinks(path)
	if err == nil {
		err = atomic.WriteFile(target, bytes.NewReader(data))
	}
	return failed("write", path, err)
}
