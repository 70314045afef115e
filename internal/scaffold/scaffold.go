// Package scaffold drafts a first ruleset for a game's own data, for init --from.
//
// [From] asks each of the sources in turn whether the path is its kind. A spreadsheet's columns are given
// roles (roles.go, joined.go) and read as stats (stats.go), a combat model is picked (model.go), a level chart is
// fitted (chart.go), and all of it is written out (ruleset.go). A MUD's world extends a built-in (world.go),
// and a game's project is itself extended (project.go).
// Nothing here writes to the disk.
package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/rulesets"
)

// Options settle what would otherwise be guessed. The zero value guesses everything.
type Options struct {
	Folder   string // where the files will go
	Encoding string
	Base     string // the built-in for a world to extend

	Sheet   string            // of a workbook
	Columns map[string]string // by role, a column or [None]
	Model   string            // one of [Models]
}

// None in place of a column says that the sheet has none for a role.
const None = "none"

// A Draft is a ruleset that is ready to be written, and what its maker should be told.
type Draft struct {
	Kind      string // of source: sheet, world or project
	Name      string
	Files     []File // the ruleset's own first
	Creatures int
	Guesses   []Guess
	Unused    []Unused
	Skipped   []Skipped
}

// A File belongs in the ruleset's folder.
type File struct {
	Name string
	Data []byte
}

// A Guess is one choice that was made for the user. The ruleset marks it too.
type Guess struct {
	What   string `json:"what" doc:"A column's role, or model, chart or the like."`
	Choice string `json:"choice"`
	Why    string `json:"why"`
}

// An Unused column is one that the ruleset does not read.
type Unused struct {
	Column string `json:"column"`
	Why    string `json:"why"`
}

// A Skipped record is one that the ruleset can make no creature of.
type Skipped struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
	Why  string `json:"why"`
}

// A source drafts a ruleset for one kind of data. It returns nil and no error for a path of another kind.
type source func(path string, o Options) (*Draft, error)

// sources are asked in order. The last takes anything.
var sources = []source{fromProject, fromBestiary}

// From drafts a ruleset for the data at a path.
func From(path string, o Options) (*Draft, error) {
	for _, draft := range sources {
		if d, err := draft(path, o); d != nil || err != nil {
			return d, err
		}
	}
	return nil, fmt.Errorf("no ruleset can be started from %s", path)
}

func fromBestiary(path string, o Options) (*Draft, error) {
	b, err := bestiary.Read(path, bestiary.Options{Encoding: o.Encoding, Sheet: o.Sheet})
	switch {
	case err != nil:
		return nil, err
	case b.Format.IsWorld() && (o.Sheet != "" || o.Model != "" || len(o.Columns) > 0):
		return nil, errors.New("--column, --model and --sheet are for a spreadsheet, and this is a world")
	case b.Format.IsWorld():
		return fromWorld(path, b, o)
	case o.Base != "":
		return nil, errors.New("a spreadsheet gets a ruleset of its own, not a built-in: pick its combat with --model, and its folder with --dir")
	case o.Sheet != "" && b.Format != bestiary.XLSX:
		return nil, errors.New("--sheet is for a workbook, and this is not one")
	}
	return fromSheet(path, b, o)
}

// load reads the draft as it will be read once it is written.
func (d *Draft) load() (*rules.Ruleset, error) {
	return rules.Load(rulesets.Main, rules.Options{Read: func(path string) ([]byte, error) {
		for _, file := range d.Files {
			if file.Name == path {
				return file.Data, nil
			}
		}
		return nil, fs.ErrNotExist
	}})
}

func (d *Draft) guess(what, choice, format string, args ...any) {
	d.Guesses = append(d.Guesses, Guess{what, choice, fmt.Sprintf(format, args...)})
}

// mark returns the comment that marks a guess in the ruleset, or "" if none was made.
func (d *Draft) mark(what string) string {
	for _, g := range d.Guesses {
		if g.What == what {
			return " # guess: " + diag.Printable(g.Why)
		}
	}
	return ""
}

func (d *Draft) skip(name string, at diag.Span, why string) {
	place := at.Position()
	d.Skipped = append(d.Skipped, Skipped{name, place.File, place.Line, why})
}

// nameOf returns what to call the ruleset of the data at a path.
func nameOf(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		path = whole
	}
	name := filepath.Base(path)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// A text is a ruleset being written.
type text struct{ strings.Builder }

func (t *text) line(format string, args ...any) { fmt.Fprintf(&t.Builder, format+"\n", args...) }

// comment writes words as a comment, wrapped, and with nothing in them that could end it.
func (t *text) comment(format string, args ...any) {
	const width = 110
	line := "#"
	for word := range strings.FieldsSeq(diag.Printable(fmt.Sprintf(format, args...))) {
		if len(line)+len(word) >= width && line != "#" {
			t.line("%s", line)
			line = "#"
		}
		line += " " + word
	}
	t.line("%s", line)
}
