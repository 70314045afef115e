// Package lint finds what is almost always a mistake in a ruleset, though it loads and plays.
//
// It would rather miss a doubtful case than cry wolf, so it judges strength by playing and not by
// reading formulas: a level fights the one below it (levels.go), and each ability of a ladder is used
// on dummies (tiers.go). costs.go finds abilities that cannot be paid for, spelling.go misspelt names,
// and this file params that nothing uses. Whatever fails to spawn or fight is passed over, since other commands report that.
package lint

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// The kinds of warning.
const (
	WeakerLevel  = "weaker_level"
	WeakerTier   = "weaker_tier"
	Unaffordable = "unaffordable"
	UnusedParam  = "unused_param"
	Misspelt     = "misspelt"
)

// mostSpecimens is how many creatures at a level are looked at. Past it, later creatures get fewer levels.
const mostSpecimens = 5000

// roughly is the shares of the usual work, of which the mean of a stat gets one. Means only pick which levels fight.
const roughly = 200

// A Warning is one likely mistake.
type Warning struct {
	Kind    string
	Span    diag.Span
	Message string
}

// A specimen is a creature at one level.
type specimen struct {
	level    float64
	creature *rules.Creature
	stats    []float64 // the mean of each
	slots    []compile.Slot
}

// A species is one of the ruleset's creatures, by rising level.
type species struct {
	*rules.Template
	specimens []*specimen
}

// Warnings looks a ruleset over. Of o it uses the seed and the workers.
func Warnings(ctx context.Context, r *rules.Ruleset, o odds.Options) ([]Warning, error) {
	o = odds.Options{Seed: o.Seed, Workers: o.Workers}
	templates := r.Creatures.All()
	all := make([]species, len(templates))
	costs := make([][]Warning, len(templates))
	err := balance.Each(ctx, len(templates), o, func(i int, _ odds.Options) error {
		all[i] = collect(r, templates[i], max(2, mostSpecimens/len(templates)))
		costs[i] = unaffordable(r, all[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	levels, err := weakerLevels(ctx, r, all, o)
	if err != nil {
		return nil, err
	}
	misspelt := Misspellings(r)
	unused := slices.DeleteFunc(unusedParams(r), func(param Warning) bool {
		return slices.ContainsFunc(misspelt, func(name Warning) bool { return name.Span == param.Span })
	})
	return slices.Concat(misspelt, levels, weakerTiers(ctx, r, all, o.Seed), slices.Concat(costs...), unused), ctx.Err()
}

func collect(r *rules.Ruleset, t *rules.Template, most int) species {
	s := species{Template: t}
	for _, level := range rules.Spread(r.LevelsOf(t).Values(), most) {
		if one, err := spawn(r, t, level); err == nil {
			s.specimens = append(s.specimens, one)
		}
	}
	return s
}

func spawn(r *rules.Ruleset, t *rules.Template, level float64) (*specimen, error) {
	c, err := r.Creature(rules.Spec{Name: t.Name, Span: t.Span}, rules.Casting{}.AtLevel(level))
	if err != nil {
		return nil, err
	}
	sheet, err := compile.NewSheet(r, c)
	if err != nil {
		return nil, err
	}
	s := &specimen{level: level, creature: c, stats: make([]float64, len(c.Stats))}
	for i := range c.Stats {
		mean, err := sheet.Average(&c.Stats[i], roughly)
		if err != nil && !sheet.FollowsTheFight(&c.Stats[i]) {
			return nil, err
		}
		s.stats[i] = mean.Value
	}
	s.slots, err = sheet.Slots(r)
	return s, err
}

// neutral returns the creature without its special resistances, which would hide how hard it is hit:
// every key of a stat gets the default, or failing that the middle one of their values.
func (s *specimen) neutral() *rules.Creature {
	c := s.creature
	keys := map[string][]int{}
	for i, stat := range c.Stats {
		if base := rules.BaseName(stat.Name); base != stat.Name {
			keys[base] = append(keys[base], i)
		}
	}
	plain := *c
	plain.Stats = slices.Clone(c.Stats)
	for base, places := range keys {
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(s.stats[a], s.stats[b]) })
		usual := c.Stat(base)
		if usual == nil || usual.Implicit && base != rules.DamageTaken {
			usual = &c.Stats[places[len(places)/2]]
		}
		for _, i := range places {
			plain.Stats[i].Formula, plain.Stats[i].Changes = usual.Formula, usual.Changes
		}
	}
	return &plain
}

// stage prepares a fight of at most some rounds, in which a coin decides who is first.
func stage(r *rules.Ruleset, rounds int, left *rules.Creature, right ...*rules.Creature) (*compile.Plan, error) {
	short := *r
	short.MaxRounds = min(r.MaxRounds, rounds)
	return compile.Prepare(&short, &rules.Encounter{
		Left:   []rules.Lineup{{P: 1, Creatures: []*rules.Creature{left}}},
		Stages: []rules.Stage{{Lineups: []rules.Lineup{{P: 1, Creatures: right}}}},
	}, compile.Options{Ties: rules.TiesRandom})
}

func unusedParams(r *rules.Ruleset) []Warning {
	used := formula.Names{}
	note := func(e *formula.Expr, hidden []string) {
		e.Walk(func(part *formula.Expr) {
			if part.IsRef() && len(part.Path) == 1 && !slices.Contains(hidden, part.Path[0]) {
				used[part.Path[0]] = true
			}
		})
	}
	bodies := map[*formula.Expr]bool{}
	for _, f := range r.Globals.Functions {
		note(f.Body, f.Args)
		bodies[f.Body] = true
	}
	for _, e := range r.Formulas {
		if !bodies[e] {
			note(e, nil)
		}
	}
	var warnings []Warning
	for _, p := range r.Params.All() {
		// One that came with a built-in, and that a ruleset has no more need of, is not that ruleset's mistake.
		if file := r.FileOf(p.ValueSpan); !used[p.Name] && file != nil && !file.InProject && (file == r.Files[0] || !file.Builtin) {
			warnings = append(warnings, Warning{UnusedParam, p.Span, fmt.Sprintf("nothing uses param %s, so changing it does nothing", p.Name)})
		}
	}
	return warnings
}
