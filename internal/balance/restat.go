package balance

import (
	"cmp"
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

// A roster is the creatures on each side.
type roster [2][]*rules.Creature

// startersOf returns those in the line-ups.
func startersOf(e *rules.Encounter) (starters roster) {
	for side, lineups := range lineupsOf(e) {
		for _, lineup := range lineups {
			starters[side] = append(starters[side], lineup.Creatures...)
		}
	}
	return starters
}

// everyoneIn adds those who may be summoned, and the forms that any may take. Only compiling finds them.
func (t Trial) everyoneIn(e *rules.Encounter) roster {
	everyone, watched := startersOf(e), *e
	watched.Arrive = func(c *rules.Creature, side int) *rules.Creature {
		everyone[side] = append(everyone[side], c)
		return c
	}
	_, _ = t.prepare(&watched) // whoever plays the fight reports the error
	return everyone
}

func isCalled(c *rules.Creature, who string) bool {
	return rules.LooseName(c.Name) == rules.LooseName(who) || c.Record != nil && c.Record.ID == who
}

// pick returns a side, or the creatures of one name on the first side that has any.
func (r roster) pick(who string, at diag.Span) (side int, picked []*rules.Creature, err error) {
	words, names := []string{leftSide, rightSide}, []string{}
	for side, creatures := range r {
		for _, c := range union(nil, creatures) {
			if names = append(names, c.Name); isCalled(c, who) || strings.EqualFold(who, words[side]) {
				picked = append(picked, c)
			}
		}
		if len(picked) > 0 {
			return side, picked, nil
		}
	}
	return 0, nil, at.Errorf("nobody in this fight is called %q%s", who, diag.Choices(who, union(words, names)))
}

// pick looks among those who start the fight, and then among those who arrive.
func (t Trial) pick(e *rules.Encounter, who string, at diag.Span) (side int, picked []*rules.Creature, err error) {
	if side, picked, err = startersOf(e).pick(who, at); err != nil {
		return t.everyoneIn(e).pick(who, at)
	}
	return side, picked, nil
}

// affected returns the creatures that a restat changes: those picked, and for a shared resource, all who draw on their pool.
func (s restat) affected(e *rules.Encounter, side int, picked []*rules.Creature) (all roster) {
	switch resource := picked[0].Resource(rules.WithoutMax(s.override.Name)); {
	case resource == nil || resource.Shared == "":
	case resource.Shared == rules.SharedBySide:
		all[side] = startersOf(e)[side]
	default:
		all = startersOf(e)
	}
	all[side] = union(all[side], picked)
	return all
}

// apply changes e in place. Of a whole side, those that lack the stat are left alone, unless all do.
func (s restat) apply(t Trial, e *rules.Encounter) error {
	side, picked, err := t.pick(e, s.who, s.override.Span)
	if err != nil {
		return err
	}
	changed := [2]map[*rules.Creature]*rules.Creature{{}, {}}
	for on, creatures := range s.affected(e, side, picked) {
		for _, c := range creatures {
			if other, failure := t.Rules.Overridden(c, s.override); failure == nil {
				changed[on][c] = other
			} else if err == nil {
				err = failure
			}
		}
		for _, lineup := range lineupsOf(e)[on] {
			for i, c := range lineup.Creatures {
				lineup.Creatures[i] = cmp.Or(changed[on][c], c)
			}
		}
	}
	if len(changed[side]) == 0 {
		return err
	}
	earlier := e.Arrive
	e.Arrive = func(c *rules.Creature, on int) *rules.Creature {
		if earlier != nil {
			c = earlier(c, on)
		}
		if on != side || !isCalled(c, s.who) {
			return c
		}
		if other, err := t.Rules.Overridden(c, s.override); err == nil {
			return other
		}
		return c
	}
	return nil
}

// encounterWith makes the trial's creatures, with some stats changed.
func (t Trial) encounterWith(restats ...restat) (*rules.Encounter, error) {
	encounter, err := t.Rules.Encounter(t.Fight, t.Casting)
	for i := 0; i < len(restats) && err == nil; i++ {
		err = restats[i].apply(t, encounter)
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

// keepOnly drops the line-ups and stages of a creature's side that it is not in. For one that only arrives, all stay.
func keepOnly(e *rules.Encounter, who string) {
	side, picked, err := startersOf(e).pick(who, diag.Span{})
	if err != nil {
		return
	}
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
