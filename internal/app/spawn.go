package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A SpawnRequest asks for a creature's stat block.
type SpawnRequest struct {
	Setup
	Creature string   `json:"creature" doc:"As in mob@20+elite:hp=300."`
	Level    *float64 `json:"level,omitempty" doc:"Its level, if it is written without one."`
	Roll     bool     `json:"roll,omitempty" doc:"Roll one individual, in place of giving ranges."`
	Seed     *uint64  `json:"seed,omitempty" doc:"Seed for roll. The default is 1."`
	Explain  string   `json:"explain,omitempty" doc:"A stat whose derivation to show."`
}

// A SpawnResult is a stat block, and perhaps where one of its numbers comes from.
type SpawnResult struct {
	StatBlock
	Seed        *uint64     `json:"seed,omitempty" doc:"Present if this is one rolled individual."`
	Explanation *Derivation `json:"explanation,omitempty"`
}

// A Derivation is how a number came about: its formula, and the parts that went into that.
type Derivation struct {
	Kind     string         `json:"kind" doc:"Such as stat, roll, trait, override, param or cell."`
	Name     string         `json:"name"`
	Formula  string         `json:"formula,omitempty"`
	Value    *Stat          `json:"value,omitempty"`
	Position *diag.Position `json:"position,omitempty" doc:"Where the formula, the cell or the param's value is written."`
	Parts    []*Derivation  `json:"parts"`
}

// Spawn describes a creature.
func (s *Session) Spawn(request SpawnRequest) (*SpawnResult, error) {
	if request.Roll && request.Explain != "" {
		return nil, errors.New("explain describes a stat's whole range, and roll one individual: ask for one of them")
	}
	r, err := s.Ruleset(request.Setup)
	if err != nil {
		return nil, err
	}
	c, err := s.Creature(r, request.Creature, request.Level)
	if err != nil {
		return nil, err
	}
	sheet, err := compile.NewSheet(r, c)
	if err != nil {
		return nil, err
	}
	result := &SpawnResult{}
	if request.Roll {
		result.Seed = new(SeedOf(request.Seed))
		if sheet, err = individual(r, sheet, *result.Seed); err != nil {
			return nil, err
		}
	}
	block, err := NewStatBlock(r, sheet)
	if err != nil {
		return nil, err
	}
	if result.StatBlock = *block; request.Explain != "" {
		result.Explanation, err = explain(r, sheet, request.Explain)
	}
	return result, err
}

// individual rolls a creature's stats, and returns a sheet with them fixed, so that its rolls and abilities follow from them.
func individual(r *rules.Ruleset, sheet *compile.Sheet, seed uint64) (*compile.Sheet, error) {
	rolled, err := sheet.Roll(dist.Stream(seed, 0))
	if err != nil {
		return nil, err
	}
	c := *sheet.Creature
	c.Stats = slices.Clone(c.Stats)
	for i, stat := range c.Stats {
		if value, ok := rolled[stat.Name]; ok {
			c.Stats[i].Override = formula.Number(value, diag.NewSource(stat.Name, formula.Format(value)).All())
		}
	}
	return compile.NewSheet(r, &c)
}

func explain(r *rules.Ruleset, sheet *compile.Sheet, name string) (*Derivation, error) {
	c := sheet.Creature
	// A key without a value of its own has the stat's default.
	for _, spelling := range []string{name, strings.ToLower(name), rules.BaseName(name)} {
		if stat := c.Stat(spelling); stat != nil {
			d, err := sheet.Explain(r, stat)
			if err != nil {
				return nil, err
			}
			return derivationOf(r, d), nil
		}
	}
	return nil, fmt.Errorf("%s has no stat %q to explain%s", c.Name, name, diag.Choices(name, c.StatNames()))
}

func derivationOf(r *rules.Ruleset, from *compile.Derivation) *Derivation {
	d := &Derivation{Kind: from.Kind, Name: from.Name, Formula: from.Formula, Parts: []*Derivation{}}
	if len(from.Value) > 0 {
		d.Value = new(statOf(r, from.Value, ""))
	}
	// A formula that was typed after @, or that the format supplies, is in no file.
	if at := from.Span; at.Source != nil && strings.ContainsAny(at.Position().File, "./") {
		d.Position = new(at.Position())
	}
	for _, part := range from.Parts {
		d.Parts = append(d.Parts, derivationOf(r, part))
	}
	return d
}
