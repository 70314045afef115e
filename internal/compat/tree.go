package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// A tree is one version of the source: a release, or the checkout.
type tree struct {
	root string // the source
	home string // the checkout, which has the tools
	work string // a folder for what is built from it

	// Each builds a program on first use, and returns its path.
	program, probe func() (string, error)
}

func newTree(root, home, work string) *tree {
	t := &tree{root: root, home: home, work: work}
	t.program = t.builder("steelyard", "./cmd/steelyard")
	t.probe = t.builder("probe", filepath.Join(home, "internal", "compat", "probe", "main.go"))
	return t
}

func checkout(root string) (*tree, error) {
	root, err := filepath.Abs(root)
	work := filepath.Join(root, ".tools", "compat", "checkout")
	return newTree(root, root, work), errors.Join(err, os.MkdirAll(work, 0o777))
}

// release unpacks a revision of the checkout's repository in a cache, where a search of the checkout will not find it.
// A shallow clone that lacks the commit fetches it.
func (t *tree) release(revision, cache string) (*tree, error) {
	commit, err := t.commit(revision)
	if err != nil {
		if _, err := output(t.root, nil, "git", "fetch", "--quiet", "--no-tags", "--depth=1", "origin", revision); err != nil {
			return nil, fmt.Errorf("release %s is not in this clone, and origin did not give it: %w", revision, err)
		}
		if commit, err = t.commit("FETCH_HEAD"); err != nil {
			return nil, err
		}
	}
	source, work := filepath.Join(cache, commit), filepath.Join(filepath.Dir(t.work), commit)
	if _, err := os.Stat(source); err != nil {
		if err := t.unpack(commit, source); err != nil {
			return nil, err
		}
	}
	return newTree(source, t.home, work), os.MkdirAll(work, 0o777)
}

// unpack gives the folder its name last, so that one which has it is whole.
func (t *tree) unpack(commit, folder string) error {
	partial := fmt.Sprint(folder, ".", os.Getpid())
	defer func() { _ = os.RemoveAll(partial) }()
	archive, err := output(t.root, nil, "git", "archive", commit)
	if err := errors.Join(err, os.MkdirAll(partial, 0o777)); err != nil {
		return err
	}
	if _, err := output(partial, archive, "tar", "-x"); err != nil {
		return err
	}
	return os.Rename(partial, folder)
}

func (t *tree) commit(revision string) (string, error) {
	hash, err := output(t.root, nil, "git", "rev-parse", "--verify", revision+"^{commit}")
	return string(bytes.TrimSpace(hash)), err
}

func (t *tree) builder(name, source string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		path := filepath.Join(t.work, name+".exe") // Windows needs the ending, and no other system minds it
		_, err := output(t.root, nil, "go", "build", "-buildvcs=false", "-o", path, source)
		return path, err
	})
}

// steelyard runs the tree's program in a folder.
func (t *tree) steelyard(folder string, args ...string) ([]byte, error) {
	program, err := t.program()
	if err != nil {
		return nil, err
	}
	return output(folder, nil, program, args...)
}

// askProbe runs probe/main.go, built against the tree, in a folder.
func (t *tree) askProbe(folder string, input []byte, question string) ([]byte, error) {
	probe, err := t.probe()
	if err != nil {
		return nil, err
	}
	return output(folder, input, probe, question)
}

// output runs a program and returns its standard output, even if it fails.
func output(folder string, input []byte, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = folder, bytes.NewReader(input), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %v: %w: %s", filepath.Base(program), args, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout, err
}
