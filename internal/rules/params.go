package rules

import (
	"maps"
	"math"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Param is a named number that modes, flags, sliders and the tuner may change.
type Param struct {
	Definition
	Value     float64   // as the ruleset has it; the current one is in Globals
	ValueSpan diag.Span // where that is written
	Min, Max  float64   // infinite if not given
	Step      float64   // 0 if any value will do; steps count from Min, or else from 0
}

// A Mode is a named set of param values.
type Mode struct {
	Definition
	Settings []Setting
}

// A Setting is a value for a param.
type Setting struct {
	Name            string
	Value           float64
	Span, ValueSpan diag.Span // either may be zero
}

// Snap returns the allowed value nearest to value.
func (p *Param) Snap(value float64) float64 {
	value = min(p.Max, max(p.Min, value))
	if p.Step == 0 {
		return value
	}
	origin := 0.0
	if !math.IsInf(p.Min, 0) {
		origin = p.Min
	}
	steps := min(math.Round((value-origin)/p.Step), formula.Floor((p.Max-origin)/p.Step))
	return origin + float64(steps*p.Step)
}

// Check returns an error, which says what is allowed, if the param cannot take value.
func (p *Param) Check(value float64, at diag.Span) error {
	if math.Abs(p.Snap(value)-value) <= 1e-9*max(1, math.Abs(value)) {
		return nil
	}
	var allowed []string
	if !math.IsInf(p.Min, 0) {
		allowed = append(allowed, "from "+formula.Format(p.Min))
	}
	if !math.IsInf(p.Max, 0) {
		allowed = append(allowed, "up to "+formula.Format(p.Max))
	}
	if p.Step > 0 {
		allowed = append(allowed, "in steps of "+formula.Format(p.Step))
	}
	return at.Errorf("%s cannot be %s: it takes values %s", p.Name, formula.Format(value), strings.Join(allowed, " "))
}

// ParseSetting reads name=value.
func ParseSetting(src *diag.Source) (Setting, error) {
	name, _, ok := strings.Cut(src.Text, "=")
	if !ok {
		return Setting{}, src.All().Errorf("write a setting as name=value")
	}
	at := src.Span(len(name)+1, len(src.Text))
	value, err := ParseNumber(at.Embed(at.Text()))
	return Setting{strings.TrimSpace(name), value, src.Span(0, len(name)), at}, err
}

// With returns the ruleset with modes applied from left to right, and then settings.
func (r *Ruleset) With(modes []string, settings []Setting) (*Ruleset, error) {
	if len(modes) == 0 && len(settings) == 0 {
		return r, nil
	}
	var errs diag.List
	var all []Setting
	for _, name := range modes {
		mode, err := r.Modes.Find("mode", name, diag.Span{})
		if errs.Add(err); err == nil {
			all = append(all, mode.Settings...)
		}
	}
	changed, globals := *r, *r.Globals
	changed.Globals, globals.Params = &globals, maps.Clone(globals.Params)
	for _, s := range append(all, settings...) {
		param, err := r.paramFor(s)
		if errs.Add(err); err == nil {
			globals.Params[param.Name] = s.Value
		}
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	return &changed, nil
}

func (r *Ruleset) paramFor(s Setting) (*Param, error) {
	param, err := r.Params.Find("param", s.Name, s.Span)
	if err != nil {
		return nil, err
	}
	return param, param.Check(s.Value, s.ValueSpan)
}

func (l *loader) readParams(section *yamltree.Node) {
	for _, entry := range l.entries(section, "params") {
		l.checkName("param", entry.Key, entry.Span)
		p := &Param{Definition: Definition{Name: entry.Key, Span: entry.Span}, Min: math.Inf(-1), Max: math.Inf(1)}
		l.Params.add(p.Name, p)
		value := entry.Value
		if value.Is(yamltree.Map) {
			l.readParamLimits(p, value)
			if value = value.Get("value"); value == nil {
				l.errorf(entry.Span, "param %s needs a value", p.Name)
			}
		}
		if number, ok := l.number(value); ok {
			p.Value, p.ValueSpan = number, value.Span
			l.errs.Add(p.Check(number, value.Span))
		}
		l.Globals.Params[p.Name] = p.Value
	}
}

func (l *loader) readParamLimits(p *Param, n *yamltree.Node) {
	l.checkKeys(n, "a param", paramKeys)
	p.Doc = l.text(n.Get("doc"))
	if low, ok := l.number(n.Get("min")); ok {
		p.Min = low
	}
	if high, ok := l.number(n.Get("max")); ok && high < p.Min {
		l.errorf(n.Get("max").Span, "max is below min: swap them")
	} else if ok {
		p.Max = high
	}
	if step, ok := l.number(n.Get("step")); ok && step <= 0 {
		l.errorf(n.Get("step").Span, "step must be above 0")
	} else if ok {
		p.Step = step
	}
}

func (l *loader) readModes(section *yamltree.Node) {
	for _, entry := range l.entries(section, "modes") {
		mode, values := &Mode{Definition: Definition{Name: entry.Key, Span: entry.Span}}, entry.Value
		if _, isParam := l.Globals.Params["doc"]; !isParam {
			mode.Doc, values = l.text(values.Get("doc")), values.Without("doc")
		}
		mode.Settings = l.settings(values)
		l.Modes.add(mode.Name, mode)
	}
}

func (l *loader) settings(n *yamltree.Node) []Setting {
	var list []Setting
	for _, entry := range l.entries(n, "params and their values") {
		if value, ok := l.number(entry.Value); ok {
			s := Setting{entry.Key, value, entry.Span, entry.Value.Span}
			param, err := l.paramFor(s)
			if l.errs.Add(err); err == nil {
				s.Name = param.Name
				list = append(list, s)
			}
		}
	}
	return list
}
