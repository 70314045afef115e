package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error says where, what, and what to do. Without a Span it is only its message.
type Error struct {
	Span    Span
	Message string
	Notes   []string // lines of context, shown under the caret
}

// Errorf returns an error at the span.
func (s Span) Errorf(format string, args ...any) *Error {
	return &Error{Span: s, Message: fmt.Sprintf(format, args...)}
}

// Note returns err with one more line of context.
func Note(err error, format string, args ...any) error {
	list := Flatten(err)
	if len(list) == 0 {
		return nil
	}
	last := *list[len(list)-1]
	last.Notes = append(slices.Clip(last.Notes), fmt.Sprintf(format, args...))
	if len(list) == 1 {
		return &last
	}
	return append(slices.Clone(list[:len(list)-1]), &last)
}

// Error returns "file:line:column: message", the source line, a caret and the notes.
func (e *Error) Error() string {
	text := Printable(e.Message)
	if e.Span.Source != nil {
		text = fmt.Sprintf("%s: %s\n%s", e.Span.Position(), text, excerpt(e.Span.InFile()))
	}
	for _, note := range e.Notes {
		text += "\n    " + Printable(note)
	}
	return text
}

// excerpt shows the span's line, cut to a screen's width, with carets under the span.
func excerpt(s Span) string {
	const context = 70
	line := s.Source.Line(s.Position().Line)
	start := min(s.Start, line.End)
	end := min(max(s.End, start), line.End)
	before := []rune(strings.TrimLeft(Printable(s.Source.Text[line.Start:start]), " "))
	marked := []rune(Printable(s.Source.Text[start:end]))
	after := []rune(Printable(s.Source.Text[end:line.End]))
	if len(before) > context {
		before = append([]rune("…"), before[len(before)-context:]...)
	}
	if len(marked) > context {
		marked, after = marked[:context], []rune("…")
	}
	if len(after) > context {
		after = append(after[:context], '…')
	}
	return "    " + string(before) + string(marked) + string(after) + "\n    " +
		strings.Repeat(" ", len(before)) + strings.Repeat("^", max(1, len(marked)))
}

// Printable makes users' text safe for one line of a terminal: it cannot move the cursor or change colours.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return utf8.RuneError
		}
		return r
	}, text)
}

// A List is several errors found in one pass.
type List []*Error

// MaxShown is how many errors a List prints.
const MaxShown = 50

// Add appends err, or each error of a List. It ignores nil.
func (l *List) Add(err error) { *l = append(*l, Flatten(err)...) }

// Err returns the list in file order without repeats, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	type identity struct {
		span    Span
		message string
	}
	var unique List
	seen := map[identity]bool{}
	for _, e := range l {
		// Placing an error takes time, so a hopeless file is not sorted in full.
		if id := (identity{e.Span.InFile(), e.Message}); !seen[id] && len(unique) < 4*MaxShown {
			seen[id] = true
			unique = append(unique, e)
		}
	}
	places := map[*Error]Position{}
	for _, e := range unique {
		places[e] = e.Span.Position()
	}
	slices.SortStableFunc(unique, func(a, b *Error) int {
		p, q := places[a], places[b]
		return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
	})
	return unique
}

func (l List) Error() string {
	var lines []string
	for _, e := range l[:min(len(l), MaxShown)] {
		lines = append(lines, e.Error())
	}
	if len(l) > MaxShown {
		lines = append(lines, "… and more errors")
	}
	return strings.Join(lines, "\n")
}

// Flatten returns the errors that err holds. Any other error becomes one without a place.
func Flatten(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	if one, ok := errors.AsType[*Error](err); ok {
		return List{one}
	}
	return List{{Message: err.Error()}}
}
