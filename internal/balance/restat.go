package balance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// The words that pick a whole side, where a creature's name picks those of that name.
const (
	leftSide  = "left"
	rightSide = "right"
)

// A restat gives some creatures of a fight another value of one stat.
type restat struct {
	who      string
	override rules.Named
}

func setStat(who, stat string, at diag.Span, value float64) restat {
	return restat{who, rules.Named{Name: stat, Span: at, Formula: formula.Number(value, at)}}
}

// shiftStat adds to a stat, which keeps its dice.
func shiftStat(who, stat string, at diag.Span, by float64) restat {
	sum, err := formula.Parse(diag.NewSource(stat, rules.BaseName(stat)+" + ("+strconv.FormatFloat(by, 'f', -1, 64)+")"))
	if err != nil {
		sum = formula.Failing(at, "this is not the name of a stat")
	}
	return restat{who, rules.Named{Name: stat, Span: at, Formula: sum}}
}

// lineupsOf returns the line-ups of each side, with the right's over all stages. They share their creatures with e.
func lineupsOf(e *rules.Encounter) [2][]rules.Lineup {
	sides := [2][]rules.Lineup{compile.Left: e.Left}
	for _, stage := range e.Stages {
		sides[compile.Right] = append(sides[compile.Right], stage.Lineups...)
	}
	return sides
}

// pick returns a side, or the creatures of one name on the first side that has any.
func pick(e *rules.Encounter, who string, at diag.Span) (side int, picked []*rules.Creature, err error) {
	words, names := []string{leftSide, rightSide}, []string{}
	for side, lineups := range lineupsOf(e) {
		for _, lineup := range lineups {
			for _, c := range lineup.Creatures {
				named := rules.LooseName(c.Name) == rules.LooseName(who) || c.Record != nil && c.Record.ID == who
				if (named || strings.EqualFold(who, words[side])) && !slices.Contains(picked, c) {
					picked = append(picked, c)
				}
				if !slices.Contains(names, c.Name) {
					names = append(names, c.Name)
				}
			}
		}
		if len(picked) > 0 {
			return side, picked, nil
		}
	}
	return 0, nil, at.Errorf("nobody in this fight is called %q%s", who, diag.Choices(who, append(names, words...)))
}

// apply changes e in place. Of a whole side, those that lack the stat are left alone, unless all do.
func (s restat) apply(r *rules.Ruleset, e *rules.Encounter) error {
	side, picked, err := pick(e, s.who, s.override.Span)
	if err != nil {
		return err
	}
	changed := map[*rules.Creature]*rules.Creature{}
	for _, c := range picked {
		if other, failure := r.Overridden(c, s.override); failure == nil {
			changed[c] = other
		} else if err == nil {
			err = failure
		}
	}
	if len(changed) == 0 {
		return err
	}
	for _, lineup := range lineupsOf(e)[side] {
		for i, c := range lineup.Creatures {
			if other, ok := changed[c]; ok {
				lineup.Creatures[i] = other
			}
		}
	}
	return nil
}

// encounterWith makes the trial's creatures, with some stats changed.
func (t Trial) encounterWith(restats ...restat) (*rules.Encounter, error) {
	encounter, err := t.Rules.Encounter(t.Fight, t.Casting)
	for i := 0; i < len(restats) && err == nil; i++ {
		err = restats[i].apply(t.Rules, encounter)
	}
	return encounter, err
}

// prepareWith is [Trial.Prepare] with some stats changed.
func (t Trial) prepareWith(restats ...restat) (*compile.Plan, error) {
	encounter, err := t.encounterWith(restats...)
	if err != nil {
		return nil, err
	}
	return t.prepare(encounter)
}

// keepOnly drops the line-ups and stages of a creature's side that it is not in. It must be in e.
func keepOnly(e *rules.Encounter, who string) {
	side, picked, _ := pick(e, who, diag.Span{})
	keep := func(lineups []rules.Lineup) []rules.Lineup {
		total := 0.0
		lineups = slices.DeleteFunc(slices.Clone(lineups), func(l rules.Lineup) bool {
			return !slices.ContainsFunc(l.Creatures, func(c *rules.Creature) bool { return slices.Contains(picked, c) })
		})
		for _, l := range lineups {
			total += l.P
		}
		for i := range lineups {
			lineups[i].P /= total
		}
		return lineups
	}
	if side == compile.Left {
		e.Left = keep(e.Left)
		return
	}
	for i := range e.Stages {
		e.Stages[i].Lineups = keep(e.Stages[i].Lineups)
	}
	e.Stages = slices.DeleteFunc(e.Stages, func(s rules.Stage) bool { return len(s.Lineups) == 0 })
}
