package bestiary

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/steelyard/steelyard/internal/diag"
)

const layoutsPage = "docs/layouts.md"

// A fit counts how many records of one kind are as the layout has them.
type fit struct {
	only *File // if set, no other file counts

	records, differing, longer int
	first, firstLonger         *Problem
	firstVnum                  int64
}

func (f *fit) counts(file *File) bool { return f.only == nil || f.only == file }

// count notes one more record, and what it has past the end of a line, if anything.
func (f *fit) count(file *File, extra *Problem) {
	if !f.counts(file) {
		return
	}
	f.records++
	if extra != nil {
		f.longer, f.firstLonger = f.longer+1, cmp.Or(f.firstLonger, extra)
	}
}

func (f *fit) differs(file *File, vnum int64, why *Problem) {
	if !f.counts(file) || why.Kind == CutOff {
		return
	}
	if f.differing++; f.first == nil {
		f.first, f.firstVnum = new(*why), vnum
	}
}

// TooMany reports whether so many records share a fault that the cause must be how they are read, and the rest cannot be trusted.
func TooMany(faulty, records int) bool {
	return 2*faulty > records || faulty >= 5 && 5*faulty >= records
}

// misfit returns the one error of a world whose mobs are not as the layout has them.
func (w *world) misfit() error {
	f := &w.mobFit
	if !TooMany(f.differing, f.records) {
		if 2*f.longer > f.records {
			w.report(problem(Longer, f.firstLonger.Span, "%d of %d mobs have values past the end of a line, which are skipped; if they are not the last ones, "+
				"the others are misread. Name them in the layout's %s, or end it with ... (%s)", f.longer, f.records, f.firstLonger.pattern.Name, layoutsPage))
		}
		return nil
	}
	share := fmt.Sprintf("%d of its %d mobs differ, and the first is", f.differing, f.records)
	if f.records == 1 {
		share = "it differs at"
	}
	what := "this world"
	if w.only != nil || f.records == 1 {
		what = filepath.Base(f.first.Span.Source.Name)
	}
	var err error = f.first.Span.Errorf("no mob was read, since %s does not fit the layout: %s mob %d", what, share, f.firstVnum)
	err = diag.Note(err, "%s", f.first.Message)
	if p := f.first.pattern; p != nil {
		err = diag.Note(err, "the layout has `%s: %s` (%s)", p.Name, p.Span.Text(), p.Span.Position())
	}
	return diag.Note(err, "if this is a fork, %s shows how to describe its layout in a few lines", layoutsPage)
}
