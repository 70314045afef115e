package balance

import (
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/combat"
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
	sides := [2][]rules.Lineup{combat.Left: e.Left}
	for _, stage := range e.Stages {
		sides[combat.Right] = append(sides[combat.Right], stage.Lineups...)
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

// prepareWith is [Trial.Prepare] with some stats changed.
func (t Trial) prepareWith(restats ...restat) (*combat.Plan, error) {
	encounter, err := t.Rules.Encounter(t.Fight, t.Casting)
	if err != nil {
		return nil, err
	}
	for _, s := range restats {
		if err := s.apply(t.Rules, encounter); err != nil {
			return nil, err
		}
	}
	return combat.Prepare(t.Rules, encounter, combat.Options{Ties: t.Ties})
}
