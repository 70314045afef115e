package workspace

import (
	"bytes"
	"context"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/steelyard/steelyard/internal/textfile"
)

// The disk is polled, which works with editors that save by renaming and on network drives.
const (
	pollEvery         = 250 * time.Millisecond
	pollBestiaryEvery = time.Second // a world can be thousands of files
)

// Watch follows changes on disk until ctx ends.
func (w *Workspace) Watch(ctx context.Context) {
	files, bestiary := time.Tick(pollEvery), time.Tick(pollBestiaryEvery)
	for {
		select {
		case <-ctx.Done():
			return
		case <-files:
			w.ReloadRules()
		case <-bestiary:
			w.ReloadBestiary()
		}
	}
}

// ReloadRules takes in any change to the ruleset's files.
func (w *Workspace) ReloadRules() {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.reloadRules()
}

func (w *Workspace) reloadRules() {
	files, changed := slices.Clone(w.State().Files), false
	for i, f := range files {
		if f.Builtin {
			continue
		}
		data, err := textfile.Read(f.Path)
		if err != nil {
			data = f.disk
		}
		if (err == nil) != (f.diskErr == nil) || !bytes.Equal(data, f.disk) {
			f.disk, f.diskErr = data, err
			files[i], changed = f.settled(), true
		}
	}
	if changed {
		w.publish(files)
	}
}

// ReloadBestiary takes in any change to the bestiary's files.
func (w *Workspace) ReloadBestiary() {
	if w.options.Bestiary == "" {
		return
	}
	now := stamp(w.options.Bestiary)
	w.changing.Lock()
	defer w.changing.Unlock()
	if now != w.bestiaryStamp {
		next := *w.State()
		next.Revision++
		w.readBestiary(&next)
		w.state.Store(&next)
	}
}

// stamp sums up the sizes and times of a bestiary's files. It passes over the other files of a
// folder, such as the logs and players that a running MUD writes all the time.
func stamp(path string) uint64 {
	sum := fnv.New64a()
	note := func(file string) {
		if info, err := os.Stat(file); err == nil && !info.IsDir() {
			_, _ = fmt.Fprintln(sum, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	note(path)
	folder := path
	if name := filepath.Base(path); name == "index" || name == "index.mini" || filepath.Ext(name) == ".lst" {
		folder = filepath.Dir(path)
	}
	// What cannot be listed cannot be read either, and bestiary.Read reports that.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(file string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == "index" || slices.Contains([]string{".mob", ".zon", ".obj", ".are", ".lst"}, filepath.Ext(file)):
			note(filepath.Join(folder, file))
		}
		return nil
	})
	return sum.Sum64()
}
