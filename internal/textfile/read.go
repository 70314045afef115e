// Package textfile is the way in and out for users' files.
//
// [Read] gives a file's bytes and [Decode] its text. [Apply] and [Splice] change
// spans of it and keep every other byte. [ReplaceAll], [Create] and [Write] store the
// result so that a crash leaves the old file or the new one, and [Diff] shows it.
// [TrackInputs] tells which files have been read, so that no output replaces one.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// MaxSize is the largest file that is read, in bytes.
const MaxSize = 32 << 20

// Read returns the bytes of a regular file of at most [MaxSize].
func Read(path string) ([]byte, error) {
	noteInput(path)
	return ReadFS(disk{}, path)
}

// disk is the operating system's files under their own paths, which os.DirFS would refuse.
type disk struct{}

func (disk) Open(path string) (fs.File, error)     { return os.Open(path) }
func (disk) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// ReadFS is [Read] for a file of fsys.
func ReadFS(fsys fs.FS, name string) ([]byte, error) {
	data, err := readRegular(fsys, name)
	return data, failed("read", name, err)
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MB", MaxSize>>20)

func readRegular(fsys fs.FS, name string) ([]byte, error) {
	// Opening a pipe would wait for its writer, so look first.
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxSize:
		return nil, errTooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(data) > MaxSize {
		return nil, errTooLarge
	}
	return data, err
}

// failed names the file once, without the system call's name. It passes nil through.
func failed(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot %s %s: %w", verb, path, err)
}
