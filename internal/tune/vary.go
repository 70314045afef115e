package tune

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/table"
)

// A columnChoice is columns of one table that are scaled by one factor a row.
type columnChoice struct {
	span      diag.Span
	table     *rules.Table
	columns   []string
	rows      *rules.Range // nil for all
	low, high float64
}

// readVary makes the dials that the request names.
func (s *search) readVary() error {
	if len(s.Vary) == 0 {
		return errors.New("say what may change, with --vary and a param or a table's column" + diag.Choices("", Choices(s.Rules)))
	}
	start, err := s.Rules.With(s.Modes, s.Settings)
	if err != nil {
		return err
	}
	var errs diag.List
	var choices []*columnChoice
	for _, text := range s.Vary {
		name, low, high, err := cutLimits(diag.NewSource("vary", strings.TrimSpace(text)).All())
		owner, rest, dotted := cut(name, ".")
		t, isTable := s.Rules.Tables.Get(owner.Text())
		switch {
		case err != nil:
		case dotted && isTable:
			choice := &columnChoice{span: name.Source.All(), table: t, low: low, high: high}
			if err = choice.read(rest); err == nil {
				choices, err = s.merge(choices, choice)
			}
		case dotted && namesStat(s.Rules, name):
			err = s.addStat(name, low, high)
		default:
			err = s.addParam(start, name, low, high)
		}
		errs.Add(err)
	}
	for _, choice := range choices {
		all, err := columnDials(s.Rules, choice)
		errs.Add(err)
		for _, series := range all {
			s.series, s.dials = append(s.series, series), append(s.dials, series.dials...)
		}
	}
	for i, d := range s.dials {
		d.index, d.copied = i, d.copied || d.isRow() && makesDefinitions(s.Rules, d.series.table)
		s.reloads = s.reloads || d.copied
	}
	if len(errs) == 0 && len(s.dials) > MaxDials {
		return fmt.Errorf("that is %d params and rows to vary, and the limit is %d: vary fewer columns at a time", len(s.dials), MaxDials)
	}
	return errs.Err()
}

func cut(s diag.Span, mark string) (before, after diag.Span, found bool) {
	at := strings.Index(s.Text(), mark)
	if at < 0 {
		return s, s.Source.Span(s.End, s.End), false
	}
	return s.Source.Span(s.Start, s.Start+at), s.Source.Span(s.Start+at+len(mark), s.End), true
}

// cutLimits reads name=low..high. Either end may be left out, or the whole range.
func cutLimits(text diag.Span) (name diag.Span, low, high float64, err error) {
	name, limits, limited := cut(text, "=")
	from, to, isRange := cut(limits, "..")
	if limited && !isRange {
		return name, 0, 0, text.Errorf("write the values to try as a range, such as %s=1..5; --set says where to start", name.Text())
	}
	ends := [2]float64{math.Inf(-1), math.Inf(1)}
	for i, end := range []diag.Span{from, to} {
		if strings.TrimSpace(end.Text()) != "" && err == nil {
			ends[i], err = rules.ParseNumber(end.Embed(end.Text()))
		}
	}
	if err == nil && ends[0] > ends[1] {
		err = limits.Errorf("this range is empty: write %s..%s", to.Text(), from.Text())
	}
	return name, ends[0], ends[1], err
}

// Choices lists the params and columns of a ruleset, as a request names them.
func Choices(r *rules.Ruleset) []string {
	names := slices.Clone(r.Params.Names())
	for _, t := range r.Tables.All() {
		for _, column := range t.Data.Names() {
			if !slices.Contains(t.Keys, column) {
				names = append(names, t.Name+"."+column)
			}
		}
	}
	return names
}

// addParam reads param or mode.param.
func (s *search) addParam(start *rules.Ruleset, name diag.Span, low, high float64) error {
	owner, rest, dotted := cut(name, ".")
	mode, isMode := s.Rules.Modes.Get(owner.Text())
	if !dotted {
		rest, mode = owner, nil
	}
	param, ok := s.Rules.Params.Get(rest.Text())
	switch {
	case !ok || dotted && !isMode:
		return name.Errorf("no param or column %q%s", name.Text(), diag.Choices(name.Text(), Choices(s.Rules)))
	case dotted && settingOf(mode.Settings, param) == nil:
		return name.Errorf("mode %s does not set %s: give it a value there to start from", mode.Name, param.Name)
	}
	var d *dial
	if dotted {
		d = paramDial(mode.Name+"."+param.Name, param, mode, settingOf(mode.Settings, param).Value)
	} else {
		mode = modeThatSets(s.Rules, s.Modes, param)
		d = paramDial(param.Name, param, mode, start.Globals.Params[param.Name])
	}
	if slices.ContainsFunc(s.dials, func(other *dial) bool {
		p, ok := other.place.(*paramPlace)
		return ok && p.param == param && p.mode == mode
	}) {
		return name.Errorf("%s is varied twice", d.name)
	}
	if !d.narrow(low, high) {
		return name.Source.All().Errorf("this range leaves no value that %s can take: see its min, max and step", param.Name)
	}
	s.dials, s.reloads = append(s.dials, d), s.reloads || mode != nil
	return nil
}

// modeThatSets returns the one of modes that a param has its value from, if any.
func modeThatSets(r *rules.Ruleset, modes []string, param *rules.Param) *rules.Mode {
	for _, name := range slices.Backward(modes) {
		if mode, _ := r.Modes.Get(name); settingOf(mode.Settings, param) != nil {
			return mode
		}
	}
	return nil
}

// read reads what follows a table's name: hp_min+hp_max[5..30].
func (choice *columnChoice) read(text diag.Span) error {
	t := choice.table
	rest, rows, limited := cut(text, "[")
	if limited {
		rows, _, _ = cut(rows, "]")
		chosen, err := rules.ParseRange(rows)
		if err != nil {
			return err
		}
		if chosen.Step != 0 {
			return rows.Errorf("the rows to vary are one unbroken range: leave out the step")
		}
		choice.rows = &chosen
	}
	for more := true; more; {
		var name diag.Span
		name, rest, more = cut(rest, "+")
		column := table.ColumnName(strings.TrimPrefix(name.Text(), t.Name+"."))
		switch {
		case t.Data.Index(column) < 0:
			return name.Errorf("table %s has no column %q%s", t.Name, name.Text(), diag.Choices(column, t.Data.Names()))
		case slices.Contains(t.Keys, column):
			return name.Errorf("%s is the key of table %s, so it cannot be varied", column, t.Name)
		case slices.Contains(choice.columns, column):
			return name.Errorf("%s.%s is varied twice", t.Name, column)
		}
		choice.columns = append(choice.columns, column)
	}
	return nil
}

// merge adds a choice to the others. Columns of one table share a factor unless the request says otherwise.
func (s *search) merge(choices []*columnChoice, choice *columnChoice) ([]*columnChoice, error) {
	for _, other := range choices {
		if other.table != choice.table {
			continue
		}
		if i := slices.IndexFunc(choice.columns, func(c string) bool { return slices.Contains(other.columns, c) }); i >= 0 {
			return choices, choice.span.Errorf("%s.%s is varied twice", choice.table.Name, choice.columns[i])
		}
		if s.Separately {
			continue
		}
		if other.rows != nil && choice.rows != nil && *other.rows != *choice.rows || other.low != choice.low || other.high != choice.high {
			return choices, choice.span.Errorf("columns of one table share a factor, so they need the same rows and limits: match them, or use --separately")
		}
		if other.columns = append(other.columns, choice.columns...); choice.rows != nil {
			other.rows = choice.rows
		}
		return choices, nil
	}
	return append(choices, choice), nil
}

// makesDefinitions reports whether any of a table's cells was copied into a creature, an action or the like at load.
func makesDefinitions(r *rules.Ruleset, t *rules.Table) bool {
	for _, section := range r.Tree.Entries {
		for _, definition := range section.Value.Entries {
			if each := definition.Value.Get("each"); each != nil && rules.LooseName(each.Text) == rules.LooseName(t.Name) {
				return true
			}
		}
	}
	return false
}
