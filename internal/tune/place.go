package tune

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
)

// A place is where a dial's number is written. The search knows nothing else of files: a new kind of number
// needs a place and a way to name it in vary.go, and sets search.reloads unless [search.ruleset] can put it in.
type place interface {
	changes(value float64) []Change // the numbers that a value rewrites
	show(value float64) string      // for a message
	parts() []reach.Part            // what a goal must draw on to be moved by it
}

// A paramPlace is a param's value, in its definition or in a mode.
type paramPlace struct {
	name    string
	param   *rules.Param
	mode    *rules.Mode // nil for the definition
	written float64
	span    diag.Span
}

func (p *paramPlace) changes(value float64) []Change {
	if value == p.written {
		return nil
	}
	return []Change{{Name: p.name, From: p.written, To: value, Old: p.span.Text(), New: p.spell(value), Span: p.span}}
}

// spell writes a value as the file has it now: as a percentage, a word or a plain number, in any quotes.
func (p *paramPlace) spell(value float64) string {
	raw := p.span.Text()
	old := strings.Trim(raw, `"'`)
	if anchor, rest, ok := strings.Cut(old, " "); ok && strings.HasPrefix(anchor, "&") {
		old = strings.Trim(rest, ` "'`)
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	switch word := strings.ToLower(old); {
	case strings.HasSuffix(old, "%"):
		text = strconv.FormatFloat(formula.Tidy(100*value), 'f', -1, 64) + "%"
	case (word == "true" || word == "false") && (value == 0 || value == 1):
		text = strconv.FormatBool(value == 1)
	}
	at := strings.LastIndex(raw, old)
	return raw[:at] + text + raw[at+len(old):]
}

func (p *paramPlace) show(value float64) string {
	return formatShare(value, strings.Contains(p.span.Text(), "%"))
}

func formatShare(value float64, percent bool) string {
	if percent {
		return formula.Format(100*value) + "%"
	}
	return formula.Format(value)
}

func (p *paramPlace) parts() []reach.Part {
	return []reach.Part{{Kind: reach.Param, Name: p.param.Name}}
}

var anchorAtEnd = regexp.MustCompile(`&\S+\s+$`)

// isAnchored reports whether the number has a YAML anchor, by which anything else may share it.
func (p *paramPlace) isAnchored() bool {
	at := p.span.InFile()
	return strings.HasPrefix(at.Text(), "&") || anchorAtEnd.MatchString(at.Source.Text[max(0, at.Start-200):at.Start])
}

// hiddenFrom reports whether a goal takes the param's value from somewhere else.
func (p *paramPlace) hiddenFrom(r *rules.Ruleset, modes []string, g *rules.Goal) bool {
	return settingOf(g.Settings, p.param) != nil || modeThatSets(r, slices.Concat(modes, g.Modes), p.param) != p.mode
}

// A rowPlace is the cells of one row of a table.
type rowPlace struct{ *dial }

func (p rowPlace) changes(value float64) []Change {
	var changes []Change
	for _, c := range p.cells {
		if to := c.follow(value); value != p.start && to != c.start {
			t := p.series.table
			changes = append(changes, Change{t.Name + "." + c.column, p.series.rowName(p.row), c.start, to, c.Span.Text(), c.spell(t, to), c.Span})
		}
	}
	return changes
}

func (p rowPlace) show(value float64) string { return p.cells[0].formula(value) }

func (p rowPlace) parts() []reach.Part {
	parts := make([]reach.Part, len(p.cells))
	for i, c := range p.cells {
		parts[i] = reach.Part{Kind: reach.Column, Name: p.series.table.Name + "." + c.column}
	}
	return parts
}

// ruleset returns the rules under a setting.
func (s *search) ruleset(x setting) (*rules.Ruleset, error) {
	if s.reloads {
		rewrites, err := s.rewrites(x)
		if err != nil {
			return nil, err
		}
		return s.reloaded(rewrites)
	}
	type column struct {
		table *rules.Table
		name  string
	}
	settings, cells := slices.Clone(s.Settings), map[column]map[int]*formula.Expr{}
	for i, d := range s.dials {
		if p, ok := d.place.(*paramPlace); ok {
			settings = append(settings, rules.Setting{Name: p.param.Name, Value: x[i]})
		}
		if x[i] == d.start {
			continue
		}
		for _, c := range d.cells {
			at := column{d.series.table, c.column}
			if cells[at] == nil {
				cells[at] = map[int]*formula.Expr{}
			}
			var err error
			if cells[at][d.row], err = c.expr(x[i]); err != nil {
				return nil, err
			}
		}
	}
	r := s.Rules
	for at, values := range cells {
		r = r.WithCells(at.table, at.name, values)
	}
	return r.With(s.Modes, settings)
}

func (s *search) changes(x setting) []Change {
	var changes []Change
	for i, d := range s.dials {
		changes = append(changes, d.changes(x[i])...)
	}
	return changes
}

func (s *search) rewrites(x setting) ([]rules.Rewrite, error) {
	var edits []textfile.Edit
	for _, change := range s.changes(x) {
		edits = append(edits, textfile.Edit{Span: change.Span, Text: change.New})
	}
	return s.Rules.Rewrite(edits)
}

// reloaded returns the rules as rewritten, under the request's modes and its settings of other params.
func (s *search) reloaded(rewrites []rules.Rewrite) (*rules.Ruleset, error) {
	r, err := s.Rules.Reload(rewrites)
	if err != nil {
		return nil, err
	}
	return r.With(s.Modes, s.otherSettings())
}

func (s *search) otherSettings() []rules.Setting {
	return slices.DeleteFunc(slices.Clone(s.Settings), func(setting rules.Setting) bool {
		param, _ := s.Rules.Params.Get(setting.Name)
		return slices.ContainsFunc(s.dials, func(d *dial) bool { return d.name == param.Name })
	})
}
