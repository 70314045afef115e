package balance

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/rules"
)

// chooseDials finds the creature, and makes a dial for each stat that is to be weighed.
func (s *scales) chooseDials(t Trial, plan *compile.Plan, w WeightsOptions, seed uint64) error {
	encounter, err := t.Rules.Encounter(t.Fight, t.Casting)
	if err != nil {
		return err
	}
	who := cmp.Or(w.Of, plan.Stages[0].Members[0].Sheet.Creature.Name)
	side, picked, err := t.pick(encounter, who, diag.Span{})
	if err != nil {
		return err
	}
	namesakes := slices.ContainsFunc(t.everyoneIn(encounter)[side], func(c *rules.Creature) bool { return c != picked[0] && isCalled(c, who) })
	c, names := picked[0], w.Stats
	if len(names) == 0 {
		for _, stat := range c.Stats {
			if isWeighable(c, stat) {
				names = append(names, stat.Name)
			}
		}
	}
	sheet, err := compile.NewSheet(t.Rules, c)
	if err != nil {
		return err
	}
	s.Subject, s.Side = sheet.Label(), side
	for _, text := range names {
		d, err := parseDial(t, c, text, len(w.Stats) > 0)
		if err != nil {
			return err
		}
		if d != nil && !slices.ContainsFunc(s.dials, func(other *dial) bool { return other.Stat == d.Stat }) {
			if d.who, d.side, d.seed, d.effort = who, side, seed, fullEffort; w.Brief {
				d.effort = briefEffort
			}
			d.shifts = d.rolled || len(picked) > 1 || namesakes
			d.Unread = !isBuiltIn(c, d.Stat) && !reach.Of(t.Rules).Reads(t.Fight, d.Stat)
			s.dials = append(s.dials, d)
		}
	}
	return nil
}

// isBuiltIn reports whether the turn function may read a stat that no formula mentions.
func isBuiltIn(c *rules.Creature, stat string) bool {
	stat = rules.BaseName(stat)
	return c.Resource(stat) != nil || c.Resource(rules.WithoutMax(stat)) != nil ||
		slices.Contains([]string{rules.Level, rules.HP, rules.MaxHP, rules.Initiative, rules.ActionsPerTurn, rules.DamageTaken, rules.Delay, rules.Essential}, stat)
}

// isWeighable leaves out what is no amount that gear could raise: a level, a switch, a resource that starts empty.
func isWeighable(c *rules.Creature, stat rules.Stat) bool {
	_, locked := c.Template.Locked[rules.BaseName(stat.Name)]
	text := stat.Formula.String()
	twin := stat.Name == rules.HP && c.Stat(rules.MaxHP).Final != nil // it comes of another stat
	if limit := startsAt(c, &stat); limit != nil {
		twin = c.Stat(limit.Formula.String()) != nil
	}
	isAmount := stat.Name != rules.Level && stat.Name != rules.Essential && text != "true" && text != "false"
	return isAmount && !locked && !twin && c.Shows(stat.Name) && !stat.Implicit && (text != "0" || c.Resource(stat.Name) == nil)
}

// startsAt returns the max of a resource that starts full, and otherwise nil. To have more of one is to raise its max.
func startsAt(c *rules.Creature, stat *rules.Stat) *rules.Stat {
	if c.Resource(stat.Name) == nil || stat.Override != nil || stat.Formula.String() != rules.MaxOf(stat.Name) {
		return nil
	}
	return c.Stat(rules.MaxOf(stat.Name))
}

// parseDial reads name or name=range.
func parseDial(t Trial, c *rules.Creature, text string, asked bool) (*dial, error) {
	src := diag.NewSource("stats", text)
	name, _, hasRange := strings.Cut(text, "=")
	at := src.Span(0, len(name))
	// An override settles the name's case, makes a key that the stat lacks, and refuses what is locked.
	probe := shiftStat("", strings.TrimSpace(name), at, 0).override
	own, err := t.Rules.Overridden(c, probe)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(own.Stats, func(s rules.Stat) bool { return s.Name == probe.Name })
	if index < 0 {
		index = slices.IndexFunc(own.Stats, func(s rules.Stat) bool { return s.Override == probe.Formula })
	}
	stat := &own.Stats[index]
	if stat.Override = nil; c.Stat(stat.Name) != nil {
		stat.Override = c.Stat(stat.Name).Override
	}
	if limit := startsAt(own, stat); limit != nil {
		stat = limit
	}
	d, err := newDial(t, own, stat)
	switch {
	case err != nil && asked:
		return nil, err
	case d == nil && asked:
		return nil, at.Errorf("%s is a kind's value and no number: compare its values with fight", stat.Name)
	case !hasRange:
		return d, nil
	}
	rangeAt := src.Span(len(name)+1, len(text))
	if d.values, err = parseValues(rangeAt, naturalStep); err != nil {
		return nil, err
	}
	if len(d.values) < 2 || len(d.values) > MaxCurvePoints {
		return nil, rangeAt.Errorf("a stat's range has from 2 to %d values, as in 0..400:20", MaxCurvePoints)
	}
	d.given, d.Step, d.Percent = true, formula.Tidy(d.values[1]-d.values[0]), d.Percent || strings.Contains(text, "%")
	return d, nil
}

// scaleOf returns the largest that a stat is for anyone in the fight, which is what one of 0 is measured by.
func scaleOf(plan *compile.Plan, name string) float64 {
	scale := 0.0
	for _, stage := range plan.Stages {
		for _, m := range stage.Members {
			if stat := m.Sheet.Creature.Stat(name); stat != nil {
				if sheet, err := compile.NewSheet(plan.Rules, m.Sheet.Creature); err == nil {
					values, _ := formula.OrSampled(sheet.Dist(stat))
					scale = max(scale, math.Abs(values.Mean()))
				}
			}
		}
	}
	return scale
}
