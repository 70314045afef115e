package workspace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
)

// ErrStale means that a change was worked out from a state that is no longer the latest.
var ErrStale = errors.New("the rules have changed in the meantime; look at them and try again")

// An OverlapError refuses an edit of lines that have changed since it began. It is an [ErrStale].
type OverlapError struct {
	Path      string
	Conflicts []Conflict
}

func (e *OverlapError) Error() string {
	return fmt.Sprintf("%s:%d has changed since this edit of it began; say which to keep", e.Path, e.Conflicts[0].Line)
}

func (e *OverlapError) Unwrap() error { return ErrStale }

// Keep says whose side of a conflict counts. The zero value leaves it open.
type Keep string

// The sides of a conflict.
const (
	Mine   Keep = "mine"
	Theirs Keep = "theirs"
)

func (m merged) keeping(keep Keep) string {
	if keep == Theirs {
		return m.theirs
	}
	return m.mine
}

// change publishes what edit makes of the latest state's files, unless it fails.
func (w *Workspace) change(edit func(*State) ([]File, error)) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.readFiles()
	files, err := edit(w.State())
	if err == nil {
		w.publish(files)
	}
	return err
}

func (w *Workspace) changeFile(path string, edit func(File) (File, error)) error {
	return w.change(func(s *State) (files []File, err error) {
		i := indexOf(s.Files, path)
		if i < 0 {
			return nil, fmt.Errorf("%q is not one of the ruleset's files", path)
		}
		files = slices.Clone(s.Files)
		files[i], err = edit(files[i])
		return files, err
	})
}

// Draft takes in text, an edit of base, along with whatever else has changed since base.
// If it overlaps the file's draft and keep does not settle that, the error is an [OverlapError].
func (w *Workspace) Draft(path, base, text string, keep Keep) error {
	return w.changeFile(path, func(f File) (File, error) {
		switch both := merge(base, text, f.Text()); {
		case len(both.conflicts) == 0 || keep != "":
			f = f.withDraft(f.Base(), both.keeping(keep))
		case f.Drafted():
			return f, &OverlapError{f.Path, both.conflicts}
		default:
			f = f.withDraft(base, text)
		}
		if f.Drafted() {
			return f, f.draft.err
		}
		return f, nil
	})
}

// Settle ends the conflicts between a file's draft and the disk, as they were at a revision.
func (w *Workspace) Settle(revision int64, path string, keep Keep) error {
	return w.changeFile(path, func(f File) (File, error) {
		if revision != w.State().Revision {
			return f, ErrStale
		}
		if f.Drafted() {
			f = f.withDraft(f.diskText, f.draft.keeping(keep))
		}
		return f, nil
	})
}

// Discard drops the draft of a file, or of every file if path is "". Unless revision is 0, it must be the latest.
func (w *Workspace) Discard(revision int64, path string) error {
	return w.change(func(s *State) ([]File, error) {
		if revision != 0 && revision != s.Revision {
			return nil, ErrStale
		}
		files := slices.Clone(s.Files)
		for i, f := range files {
			if path == "" || i == indexOf(files, path) {
				files[i] = f.withoutDraft()
			}
		}
		return files, nil
	})
}

var errBroken = errors.New("the ruleset has an error; mend it or discard the edit first")

// Edited returns the state's files with rewrites of its Rules as further drafts.
func (s *State) Edited(rewrites []rules.Rewrite) ([]File, error) {
	if s.Problem != nil {
		return nil, errBroken
	}
	files := slices.Clone(s.Files)
	for _, rewrite := range rewrites {
		path := rewrite.File.Source.Name
		i := indexOf(files, path)
		if i < 0 {
			return nil, fmt.Errorf("%s is not one of the ruleset's own files", path)
		}
		files[i] = files[i].withDraft(files[i].Base(), rewrite.Text)
	}
	return files, nil
}

// Save writes the drafts among the [State.Edited] files of a revision: all of them, or none.
// If any has changed on disk, the error is [textfile.ErrChanged] or [ErrStale].
func (w *Workspace) Save(revision int64, files []File) error {
	return w.change(func(s *State) ([]File, error) {
		if revision != s.Revision {
			return nil, ErrStale
		}
		if err := CanSave(files); err != nil {
			return nil, err
		}
		if _, err := w.loadFrom(files, File.data); err != nil {
			return nil, err
		}
		var replacements []textfile.Replacement
		saved := slices.Clone(files)
		for i, f := range files {
			if f.Drafted() {
				replacements = append(replacements, textfile.Replacement{Path: f.Path, Old: f.disk, New: f.draft.data})
				saved[i] = f.withoutDraft().withDisk(f.draft.data, nil)
			}
		}
		return saved, textfile.ReplaceAll(replacements)
	})
}

// CanSave returns what is known to stand in the way of saving drafts.
func CanSave(files []File) error {
	for _, f := range files {
		switch conflicts := f.Conflicts(); {
		case f.Builtin:
			return errors.New("a built-in ruleset cannot be saved: copy it with steelyard init, and serve the copy")
		case len(conflicts) > 0:
			return fmt.Errorf("cannot write %s: %w, at line %d, which your edit changes too; say which to keep", f.Path, textfile.ErrChanged, conflicts[0].Line)
		}
	}
	return nil
}
