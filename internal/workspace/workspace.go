// Package workspace keeps a ruleset and a bestiary loaded while people change them.
//
// A [Workspace] knows the files that it was opened on, and never reads or writes another. Each
// has what the disk holds and perhaps a draft, which is an edit that is not saved. Whenever either
// changes it loads the ruleset again and publishes an immutable [State]. A broken edit becomes the
// state's Problem, and the last good ruleset is kept only to be described.
//
// Every edit comes with the text that it was made from, and merge.go brings it together with what
// has changed since. watch.go notices changes on disk, edit.go makes and saves drafts, and cells.go
// makes them from a table's cells.
package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/rules"
)

// Options say what to open.
type Options struct {
	Rules    string // a built-in's name or a path
	Bestiary string // a path, or ""
	Encoding string
}

// A State is a workspace at one moment.
type State struct {
	Revision int64 // grows with every change, also from one run to the next
	Started  int64 // the first revision of this run

	Rules    *rules.Ruleset // the last good ruleset, drafts included
	Saved    *rules.Ruleset // the last good one without them
	Bestiary *bestiary.Bestiary
	Files    []File

	Problem         error // why Rules is not what Files now say
	SavedProblem    error // why Saved is not what the disk now holds
	BestiaryProblem error // why Bestiary is not what the disk now holds
}

// A Workspace is safe for concurrent use.
type Workspace struct {
	options Options
	project string // the folder of the game's project that the ruleset is or extends, if any
	state   atomic.Pointer[State]

	looks atomic.Int64 // how many times Refresh has begun to look at the disk

	changing       sync.Mutex // held from reading a state to publishing the next
	fileStamps     stamps
	bestiaryPaths  []string
	bestiaryStamps stamps
}

// Open loads a ruleset and perhaps a bestiary, both of which must be good.
func Open(options Options) (*Workspace, error) {
	first, err := rules.Load(options.Rules, rules.Options{Encoding: options.Encoding})
	if err != nil {
		return nil, err
	}
	w, now := &Workspace{options: options, fileStamps: stamps{}}, time.Now().UnixMilli()
	state := State{Revision: now, Started: now, Files: ownFiles(first, options.Encoding)}
	if first.Project != nil {
		w.project = filepath.Join(first.Project.Folder, "..")
	}
	w.load(&state)
	if state.Problem != nil {
		return nil, state.Problem
	}
	if w.readBestiary(&state); state.BestiaryProblem != nil {
		return nil, state.BestiaryProblem
	}
	w.state.Store(&state)
	return w, nil
}

// State returns the latest state, without a look at the disk.
func (w *Workspace) State() *State { return w.state.Load() }

// Options returns what the workspace was opened with.
func (w *Workspace) Options() Options { return w.options }

// ownFiles leaves out the built-ins that a ruleset extends. A built-in that is opened itself
// keeps its files, so that it can be edited in drafts.
func ownFiles(r *rules.Ruleset, encoding string) []File {
	var files []File
	main := r.Files[0]
	for _, f := range r.Files {
		own := !f.Builtin || main.Builtin && filepath.Dir(f.Path) == filepath.Dir(main.Path)
		if !own || indexOf(files, f.Source.Name) >= 0 {
			continue
		}
		file := File{Path: f.Source.Name, Builtin: f.Builtin, InProject: f.InProject, disk: f.Data, diskText: f.Source.Text}
		if !f.InProject { // those are UTF-8, whatever the user's own are
			file.encoding = encoding
		}
		files = append(files, file)
	}
	return files
}

func indexOf(files []File, path string) int {
	return slices.IndexFunc(files, func(f File) bool { return filepath.Clean(f.Path) == filepath.Clean(path) })
}

// load brings a state's rulesets up to date with its files, as far as they are good.
func (w *Workspace) load(s *State) {
	working, err := w.loadFrom(s.Files, File.data)
	if s.Problem = err; err == nil {
		s.Rules = working
	}
	saved := working
	if slices.ContainsFunc(s.Files, File.Drafted) {
		saved, err = w.loadFrom(s.Files, func(f File) ([]byte, error) { return f.disk, f.diskErr })
	}
	if s.SavedProblem = err; err == nil {
		s.Saved = saved
	}
}

func (w *Workspace) loadFrom(files []File, data func(File) ([]byte, error)) (*rules.Ruleset, error) {
	r, err := rules.Load(files[0].Path, rules.Options{Encoding: w.options.Encoding, Read: func(path string) ([]byte, error) {
		if i := indexOf(files, path); i >= 0 {
			return data(files[i])
		}
		if w.projectLacks(path) {
			return nil, fs.ErrNotExist
		}
		return nil, fmt.Errorf("%s is not one of the files that the server was started on; start it again to take in a new file", path)
	}})
	if err == nil {
		r.Name = strings.TrimPrefix(r.Name, "builtin:") // one that has no name of its own takes its folder's
	}
	return r, err
}

// projectLacks reports whether a file is missing from the project, whose reader can do without some.
func (w *Workspace) projectLacks(path string) bool {
	within, err := filepath.Rel(w.project, path)
	if w.project == "" || err != nil || !filepath.IsLocal(within) {
		return false
	}
	_, err = os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

func (w *Workspace) readBestiary(s *State) {
	if w.options.Bestiary == "" {
		return
	}
	w.bestiaryChanged() // stamps come first, so that a change during the reading is seen
	read, err := bestiary.Read(w.options.Bestiary, bestiary.OptionsFor(s.Rules, w.options.Encoding))
	if s.BestiaryProblem = err; err == nil {
		s.Bestiary = read
	}
}

// publish makes the next state from new files. The caller holds w.changing.
func (w *Workspace) publish(files []File) {
	next := *w.State()
	next.Revision++
	next.Files = files
	w.load(&next)
	w.readBestiary(&next) // the ruleset says how a world is laid out, and which of a spreadsheet's columns is which
	w.state.Store(&next)
}
