package compile

import (
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Derivation is how a number came about: its formula, and the parts that went into that.
type Derivation struct {
	Kind    string // "stat", "roll", "trait", "override", or a kind of formula.Use
	Name    string
	Formula string
	Span    diag.Span // where the formula, the cell or the param's value is written
	Value   dist.Dist // nil where the part has no value of its own
	Parts   []*Derivation
}

// Explain returns how a stat is derived, down to table rows and params. A stat that comes up twice is opened once.
func (s *Sheet) Explain(r *rules.Ruleset, stat *rules.Stat) (*Derivation, error) {
	return s.explain(r, stat, map[string]bool{})
}

func (s *Sheet) explain(r *rules.Ruleset, stat *rules.Stat, opened map[string]bool) (*Derivation, error) {
	d := &Derivation{Kind: "stat", Name: stat.Name, Formula: stat.Formula.String(), Span: stat.Formula.Span}
	if stat.Roll {
		d.Kind = "roll"
	}
	var err error
	if d.Value, err = s.Dist(stat); err != nil || opened[stat.Name] {
		return d, err
	}
	opened[stat.Name] = true
	for _, change := range stat.Changes {
		d.Parts = append(d.Parts, &Derivation{Kind: "trait", Name: change.By, Formula: change.How + " " + change.Formula.String(), Span: change.Formula.Span})
	}
	if o := stat.Override; o != nil {
		d.Parts = append(d.Parts, &Derivation{Kind: "override", Name: stat.Name, Formula: o.String()})
	}

	// The formula is built once more, with a note taken of everything that it reads.
	var uses []formula.Use
	s.onStats = func(name string) { uses = append(uses, formula.Use{Name: name}) }
	s.b.OnUse = func(use formula.Use) { uses = append(uses, use) }
	_, err = s.derive(stat, s.scope)
	s.onStats, s.b.OnUse = nil, nil

	listed := map[[2]string]bool{}
	for _, use := range uses {
		if key := [2]string{use.Kind, use.Name}; err == nil && !listed[key] {
			listed[key] = true
			var part *Derivation
			if use.Node == nil {
				part, err = s.explain(r, s.Creature.Stat(use.Name), opened)
			} else {
				part = s.explainUse(r, use)
			}
			d.Parts = append(d.Parts, part)
		}
	}
	return d, err
}

func (s *Sheet) explainUse(r *rules.Ruleset, use formula.Use) *Derivation {
	d := &Derivation{Kind: use.Kind, Name: use.Name}
	d.Value, _ = s.distribution(use.Node, diag.Span{}) // a part that depends on an argument, or is too large to list, goes without
	if param, ok := r.Params.Get(use.Name); ok && use.Kind == formula.UseParam && param.Value == d.Value.Min() {
		d.Span = param.ValueSpan
	}
	texts := make([]string, len(use.Exprs))
	for i, e := range use.Exprs {
		texts[i], d.Span = e.String(), use.Exprs[0].Span
	}
	if d.Formula = strings.Join(texts, " and "); len(texts) > 1 {
		d.Formula = "on the line through " + d.Formula
	}
	return d
}
