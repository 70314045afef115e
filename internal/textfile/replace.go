package textfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// ErrChanged means that a file was changed by someone else after it was read.
var ErrChanged = errors.New("it has changed since it was read")

// A Replacement changes a file that holds Old to hold New.
type Replacement struct {
	Path     string
	Old, New []byte
}

// Replace is [ReplaceAll] for one file.
func Replace(path string, old, updated []byte) error {
	return ReplaceAll([]Replacement{{path, old, updated}})
}

// ReplaceAll locks, checks and replaces files as one step: all of them, or none. Of several writers that read
// the same bytes, one succeeds and the others get [ErrChanged]. It keeps permissions and writes through
// symbolic links. A process that is killed midway leaves each file whole, old or new.
func ReplaceAll(files []Replacement) error {
	targets, err := realPaths(files)
	if err != nil {
		return unchanged(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	held, err := lockFolders(ctx, targets)
	if err != nil {
		return unchanged(err)
	}
	defer held.release()

	for i, file := range files {
		if err := file.check(targets[i]); err != nil {
			return unchanged(failed("write", file.Path, err))
		}
	}
	for i, file := range files {
		if err := file.store(targets[i], file.New); err != nil {
			return putBack(files[:i], targets, failed("write", file.Path, err))
		}
	}
	return nil
}

func unchanged(cause error) error { return fmt.Errorf("%w, so no file was changed", cause) }

// realPaths refuses a file that is there twice, since its second replacement would undo its first.
func realPaths(files []Replacement) (paths []string, err error) {
	for _, file := range files {
		path, err := realPath(file.Path)
		if err != nil {
			return nil, failed("write", file.Path, err)
		}
		if twin := slices.Index(paths, path); twin >= 0 {
			return nil, fmt.Errorf("%s and %s are the same file", files[twin].Path, file.Path)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// realPath makes a path absolute and free of links. filepath.Abs would take ".." to undo a link.
func realPath(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, path), err
}

func (r Replacement) check(target string) error {
	current, err := readRegular(disk{}, target)
	switch {
	case err != nil:
		return err
	case !bytes.Equal(current, r.Old):
		return ErrChanged
	case bytes.Equal(r.Old, r.New):
		return nil
	}
	return checkWritable(target)
}

func (r Replacement) store(target string, data []byte) error {
	if bytes.Equal(r.Old, r.New) {
		return nil
	}
	return atomic.WriteFile(target, bytes.NewReader(data))
}

// putBack undoes the writes before one that failed, so that running the command again changes no file twice.
func putBack(written []Replacement, targets []string, cause error) error {
	var kept []string
	for i, file := range written {
		if err := file.store(targets[i], file.Old); err != nil {
			kept = append(kept, file.Path)
		}
	}
	if kept != nil {
		return fmt.Errorf("%w; these were written and could not be put back: %s", cause, strings.Join(kept, ", "))
	}
	return unchanged(cause)
}
