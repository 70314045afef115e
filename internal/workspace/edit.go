package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
)

// ErrStale means that a change was worked out from a state that is no longer the latest.
var ErrStale = errors.New("the rules have changed in the meantime; look at them and try again")

// A File is one file of the ruleset.
type File struct {
	Path    string
	Builtin bool // it can have a draft, but there is nowhere to save it

	disk    []byte
	diskErr error // why disk is out of date
	draft   []byte
	base    string // the version on disk that the draft was made from, or "" without a draft
}

// Drafted reports whether the file has an edit that is not saved.
func (f File) Drafted() bool { return f.base != "" }

// Conflicted reports whether the disk has changed under the file's draft.
func (f File) Conflicted() bool { return f.Drafted() && f.base != version(f.disk) }

// Version names the content on disk that Data derives from.
func (f File) Version() string {
	if f.Drafted() {
		return f.base
	}
	return version(f.disk)
}

// Data returns the draft, or else what was last read from disk and any reason why that is old.
func (f File) Data() ([]byte, error) {
	if f.Drafted() {
		return f.draft, nil
	}
	return f.disk, f.diskErr
}

// Disk returns what was last read from disk.
func (f File) Disk() []byte { return f.disk }

func version(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// settled drops a draft that says the same as the disk.
func (f File) settled() File {
	if bytes.Equal(f.draft, f.disk) {
		f.draft, f.base = nil, ""
	}
	return f
}

// Draft replaces a file's text, keeping its encoding. base is the [File.Version] that the text was
// edited from, so that an edit of text which was already old can never be saved over the new.
func (w *Workspace) Draft(path, text, base string) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	files := slices.Clone(w.State().Files)
	i := indexOf(files, path)
	if i < 0 || base == "" {
		return fmt.Errorf("a draft needs the path and version of one of the ruleset's files, such as %s", files[0].Path)
	}
	current, _ := files[i].Data()
	source, err := textfile.Decode(path, current, w.options.Encoding)
	if err != nil {
		return err
	}
	draft, err := textfile.Apply(current, w.options.Encoding, []textfile.Edit{{Span: source.All(), Text: text}})
	if err != nil {
		return err
	}
	files[i].draft, files[i].base = draft, base
	files[i] = files[i].settled()
	w.publish(files)
	return nil
}

// Discard drops the draft of a file, or of every file if path is "".
func (w *Workspace) Discard(path string) {
	w.changing.Lock()
	defer w.changing.Unlock()
	files := slices.Clone(w.State().Files)
	for i := range files {
		if path == "" || i == indexOf(files, path) {
			files[i].draft, files[i].base = nil, ""
		}
	}
	w.publish(files)
}

// Edited returns the state's files with rewrites of its Rules as further drafts.
func (s *State) Edited(rewrites []rules.Rewrite) ([]File, error) {
	if s.Problem != nil {
		return nil, errors.New("the ruleset has an error; mend it or discard the edit first")
	}
	files := slices.Clone(s.Files)
	for _, rewrite := range rewrites {
		path := rewrite.File.Source.Name
		i := indexOf(files, path)
		if i < 0 {
			return nil, fmt.Errorf("%s is not one of the ruleset's own files", path)
		}
		files[i].base, files[i].draft = files[i].Version(), rewrite.Data
		files[i] = files[i].settled()
	}
	return files, nil
}

// Save writes the drafts among the [State.Edited] files of a revision.
// If any has changed on disk it writes none, and the error is [textfile.ErrChanged] or [ErrStale].
func (w *Workspace) Save(revision int64, files []File) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	if w.reloadRules(); revision != w.State().Revision {
		return ErrStale
	}
	if err := CanSave(files); err != nil {
		return err
	}
	if _, err := w.loadFrom(files, File.Data); err != nil {
		return err
	}
	var replacements []textfile.Replacement
	saved := slices.Clone(files)
	for i, f := range files {
		if f.Drafted() {
			replacements = append(replacements, textfile.Replacement{Path: f.Path, Old: f.disk, New: f.draft})
			saved[i] = File{Path: f.Path, disk: f.draft}
		}
	}
	if err := textfile.ReplaceAll(replacements); err != nil {
		w.publish(files) // they stay as drafts
		return err
	}
	w.publish(saved)
	return nil
}

// CanSave returns what is known to stand in the way of saving drafts.
func CanSave(files []File) error {
	for _, f := range files {
		switch {
		case f.Builtin:
			return errors.New("a built-in ruleset cannot be saved: copy it with steelyard init, and serve the copy")
		case f.Conflicted():
			return fmt.Errorf("cannot write %s: %w; copy what you need from your edit, then discard it", f.Path, textfile.ErrChanged)
		}
	}
	return nil
}
