package workspace

import (
	"bytes"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/steelyard/steelyard/internal/textfile"
)

// Refresh returns a state that has every change made on disk before the call.
// Looking each time, rather than waiting to be told, also works with editors that save by renaming and on network drives.
func (w *Workspace) Refresh() *State {
	arrived := w.looks.Load()
	w.changing.Lock()
	defer w.changing.Unlock()
	if w.looks.Load() != arrived {
		return w.State() // another call began to look after this one was made
	}
	w.looks.Add(1)
	w.readFiles()
	if w.options.Bestiary != "" && w.bestiaryChanged() {
		next := *w.State()
		next.Revision++
		w.readBestiary(&next)
		w.state.Store(&next)
	}
	return w.State()
}

// smallFile is the size up to which reading a file costs little more than asking after it.
const smallFile = 32 << 10

// readFiles takes in any change to the ruleset's files. The caller holds w.changing.
func (w *Workspace) readFiles() {
	files, changed := slices.Clone(w.State().Files), false
	for i, f := range files {
		if f.Builtin || f.diskErr == nil && len(f.disk) > smallFile && !w.fileStamps.update(f.Path) {
			continue
		}
		data, err := textfile.Read(f.Path)
		if err == nil && f.diskErr == nil && bytes.Equal(data, f.disk) {
			continue
		}
		next := f.withDisk(data, err)
		if next.diskErr == nil || f.diskErr == nil || next.diskErr.Error() != f.diskErr.Error() {
			files[i], changed = next, true
		}
	}
	if changed {
		w.publish(files)
	}
}

// bestiaryChanged reports whether a file of the bestiary has come, gone or changed since the last call.
func (w *Workspace) bestiaryChanged() (changed bool) {
	paths := bestiaryFiles(w.options.Bestiary)
	if !slices.Equal(paths, w.bestiaryPaths) {
		w.bestiaryPaths, w.bestiaryStamps, changed = paths, stamps{}, true
	}
	for _, path := range paths {
		if w.bestiaryStamps.update(path) {
			changed = true
		}
	}
	return changed
}

// bestiaryFiles passes over the other files of a folder, such as the logs and players that a running MUD writes all the time.
func bestiaryFiles(path string) []string {
	paths, folder := []string{path}, path
	if name := filepath.Base(path); name == "index" || name == "index.mini" || filepath.Ext(name) == ".lst" {
		folder = filepath.Dir(path)
	}
	// What cannot be listed cannot be read either, and bestiary.Read reports that.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(file string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == "index" || slices.Contains([]string{".mob", ".zon", ".obj", ".shp", ".are", ".lst"}, filepath.Ext(file)):
			paths = append(paths, filepath.Join(folder, file))
		}
		return nil
	})
	return paths
}

// stamps tell, mostly without reading them, whether files have changed.
type stamps map[string]stamp

type stamp struct {
	info fs.FileInfo // nil unless there is a file
	sum  *[sha256.Size]byte
}

// clockGrain is the coarsest that file systems keep times. A file that is newer may change
// again and keep its time, so its stamp has a sum of its content too.
const clockGrain = 2 * time.Second

// update reports whether a file differs from its stamp, and stamps it anew.
func (s stamps) update(path string) bool {
	old, known := s[path]
	info, err := os.Stat(path)
	if err != nil || info.IsDir() {
		s[path] = stamp{}
		return !known || old.info != nil
	}
	now := stamp{info: info}
	changed := old.info == nil || !os.SameFile(old.info, info) || old.info.Size() != info.Size() || !old.info.ModTime().Equal(info.ModTime())
	if recent := time.Since(info.ModTime()) < clockGrain; recent || old.sum != nil {
		data, _ := textfile.Read(path) // whoever reads it next reports the error
		sum := sha256.Sum256(data)
		if changed = changed || old.sum != nil && *old.sum != sum; recent {
			now.sum = &sum
		}
	}
	s[path] = now
	return changed
}
