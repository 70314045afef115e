package export

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/steelyard/steelyard/internal/export/lower"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
)

// How a file in the folder stands to the export.
const (
	Current = "current"
	Stale   = "stale"
	Missing = "missing"
	Foreign = "foreign" // it has the name of one of the export's files, and was not written by an export
)

// A Standing is one of an export's files in a folder.
type Standing struct {
	Path  string `json:"path"`
	State string `json:"state"`

	old, fresh []byte
}

// Compare looks at the files in a folder. Line endings and a byte-order mark, which editors and git may change, do not count.
func (e *Export) Compare(folder string) ([]Standing, error) {
	var files []Standing
	for _, file := range e.Files {
		s := Standing{Path: filepath.Join(folder, file.Name), State: Stale, fresh: []byte(file.Text)}
		var err error
		if s.old, err = textfile.Read(s.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		text := strings.ReplaceAll(strings.TrimPrefix(string(s.old), "\uFEFF"), "\r\n", "\n")
		switch first, _, _ := strings.Cut(text, "\n"); {
		case err != nil:
			s.State = Missing
		case text == file.Text:
			s.State = Current
		case !strings.HasSuffix(first, mark):
			s.State = Foreign
		}
		files = append(files, s)
	}
	return files, nil
}

// Write brings the files that [Export.Compare] returned up to date: all of them, or none.
func Write(files []Standing) error {
	var replacements []textfile.Replacement
	for _, file := range files {
		switch file.State {
		case Foreign:
			return fmt.Errorf("nothing was written, since %s is not from an export: move it, or choose another --dir or --prefix", file.Path)
		case Stale:
			if bytes.Contains(file.old, []byte("\r\n")) {
				file.fresh = bytes.ReplaceAll(file.fresh, []byte("\n"), []byte("\r\n"))
			}
			replacements = append(replacements, textfile.Replacement{Path: file.Path, Old: file.old, New: file.fresh})
		}
	}
	var created []string
	err := os.MkdirAll(filepath.Dir(files[0].Path), 0o755)
	for _, file := range files {
		if err == nil && file.State == Missing {
			if err = textfile.Create(file.Path, file.fresh); err == nil {
				created = append(created, file.Path)
			}
		}
	}
	if err == nil {
		err = textfile.ReplaceAll(replacements)
	}
	for i := 0; err != nil && i < len(created); i++ {
		err = errors.Join(err, os.Remove(created[i]))
	}
	return err
}

// Outdated reports whether the file was anything but what the export has.
func (s Standing) Outdated() bool { return s.State != Current }

// A Result says what [To] found and did.
type Result struct {
	Ruleset     string           `json:"ruleset"`
	Language    string           `json:"language"`
	Written     bool             `json:"written"` // false for a check
	Files       []Standing       `json:"files"`   // as they were before
	NotExported []lower.Omission `json:"not_exported"`
	Cases       int              `json:"cases"`
	Untested    []string         `json:"untested"`
	Differences []string         `json:"differences"`
}

// To exports a ruleset into a folder or, to check, only compares it with what is there.
func To(ctx context.Context, r *rules.Ruleset, o Options, folder string, check bool) (*Result, error) {
	e, err := Make(ctx, r, o)
	if err != nil {
		return nil, err
	}
	files, err := e.Compare(folder)
	if err == nil && !check {
		err = Write(files)
	}
	if err != nil {
		return nil, err
	}
	return &Result{r.Name, e.Language.Name, !check, files, e.Omitted, e.Cases, append([]string{}, e.Untested...), append([]string{}, e.Differences...)}, nil
}
