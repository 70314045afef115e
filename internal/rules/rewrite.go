package rules

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/steelyard/steelyard/internal/textfile"
)

// A Rewrite is what one of a ruleset's files would hold after some edits.
type Rewrite struct {
	File *File
	Data []byte // in the file's own encoding
	Text string
}

// Rewrite makes edits, whose spans may be anywhere in the ruleset, in copies of its files.
func (r *Ruleset) Rewrite(edits []textfile.Edit) ([]Rewrite, error) {
	byFile := map[*File][]textfile.Edit{}
	for _, edit := range edits {
		span, file := edit.Span.InFile(), r.FileOf(edit.Span)
		if file == nil || span.Text() != edit.Span.Text() {
			return nil, edit.Span.Errorf("this cannot be rewritten in place: write it without escapes or line breaks")
		}
		// Two tables may have read one file, and two names may share one number through a YAML alias.
		file = r.fileAt(file.Path, file.Builtin)
		edit.Span = file.Source.Span(span.Start, span.End)
		if !slices.Contains(byFile[file], edit) {
			byFile[file] = append(byFile[file], edit)
		}
	}
	var rewrites []Rewrite
	for _, file := range r.Files {
		if byFile[file] == nil {
			continue
		}
		data, err := textfile.Apply(file.Data, r.encoding, byFile[file])
		if err != nil {
			return nil, err
		}
		source, err := textfile.Decode(file.Source.Name, data, r.encoding)
		if err != nil {
			return nil, err
		}
		rewrites = append(rewrites, Rewrite{file, data, source.Text})
	}
	return rewrites, nil
}

func (r *Ruleset) fileAt(path string, builtin bool) *File {
	for _, file := range r.Files {
		if file.Path == path && file.Builtin == builtin {
			return file
		}
	}
	return nil
}

// Reload loads the ruleset anew, with its own params, from its files as they were read and then rewritten.
func (r *Ruleset) Reload(rewrites []Rewrite) (*Ruleset, error) { return r.reload(rewrites, false) }

// ReloadWhole reads all of a project's definitions at once, so that Formulas has every one and any mistake shows.
func (r *Ruleset) ReloadWhole() (*Ruleset, error) { return r.reload(nil, true) }

func (r *Ruleset) reload(rewrites []Rewrite, whole bool) (*Ruleset, error) {
	reader := func(builtin bool) func(path string) ([]byte, error) {
		return func(path string) ([]byte, error) {
			file := r.fileAt(path, builtin)
			if file == nil {
				return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
			}
			if i := slices.IndexFunc(rewrites, func(w Rewrite) bool { return w.File == file }); i >= 0 {
				return rewrites[i].Data, nil
			}
			return file.Data, nil
		}
	}
	return load(r.loadedAs, Options{Read: reader(false), Encoding: r.encoding, whole: whole}, reader(true))
}
