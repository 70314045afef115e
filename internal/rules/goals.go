package rules

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Goal is something that the design should achieve.
type Goal struct {
	Definition
	Fight    *Fight        // either this
	Value    *formula.Expr // or this, which sees level
	Levels   *Range
	Modes    []string
	Settings []Setting
	Ties     string // "" for the ruleset's
	Expect   []Band
}

// A Band is where one measure of a goal should lie. Its ends see level, and either may be nil.
type Band struct {
	Measure   string
	Span      diag.Span
	Low, High *formula.Expr
}

// What a goal can expect.
var (
	FightMeasures = []string{"win", "loss", "draw", "rounds"}
	ValueMeasures = []string{"mean", "min", "max"}
)

func (l *loader) readGoals(section *yamltree.Node) {
	for _, entry := range l.entries(section, "goals") {
		n := entry.Value
		g := &Goal{
			Definition: l.definition(entry, "goal", goalKeys),
			Value:      l.formula(n.Get("value"), onlyLevel), Fight: l.fight(n.Get("fight"), n.Get("rest")),
			Levels: l.levels(n.Get("levels")), Settings: l.settings(n.Get("set")),
		}
		l.Goals.add(g.Name, g)
		if (n.Get("fight") == nil) == (n.Get("value") == nil) || n.Get("expect") == nil {
			l.errorf(g.Span, "goal %s needs either a fight or a value, and what to expect of it", g.Name)
			continue
		}
		if n.Get("ties") != nil {
			g.Ties = l.choice(n.Get("ties"), TiesLeft, TiesRandom)
		}
		for _, item := range l.items(n.Get("modes")) {
			if mode := find(l, &l.Modes, "mode", item); mode != nil {
				g.Modes = append(g.Modes, mode.Name)
			}
		}
		measures := FightMeasures
		if n.Get("value") != nil {
			measures = ValueMeasures
		}
		l.checkKeys(n.Get("expect"), "this goal's expect", measures)
		for _, band := range l.entries(n.Get("expect"), "expect") {
			g.Expect = append(g.Expect, l.band(band))
		}
	}
}

func (l *loader) fight(n, rest *yamltree.Node) *Fight {
	if l.text(n) == "" {
		return nil
	}
	fight, err := ParseFight(n.Source())
	if l.errs.Add(err); err != nil {
		return nil
	}
	l.checkSpecs(fight.Left, false)
	l.checkSpecs(slices.Concat(fight.Stages...), true)
	if named := find(l, &l.Rests, "rest", rest); named != nil {
		fight.Rest = Named{Name: named.Name, Span: rest.Span}
	}
	return fight
}

func (l *loader) band(entry yamltree.Entry) Band {
	band := Band{Measure: entry.Key, Span: entry.Value.Span}
	if l.text(entry.Value) == "" {
		return band
	}
	low, high, isRange := cutSpan(entry.Value.Source().All(), "..")
	if !isRange || low.Text() == "" && high.Text() == "" {
		l.errorf(band.Span, "write a band with two dots: 85%%..95%%, or with one end, 85%%.. or ..5%%")
		return band
	}
	end := func(text diag.Span) *formula.Expr {
		if text.Text() == "" {
			return nil
		}
		e, err := parseSpan(text)
		l.errs.Add(err)
		return l.admit(e, onlyLevel)
	}
	band.Low, band.High = end(low), end(high)
	if band.Low != nil && band.High != nil {
		from, lowErr := constant(&formula.Globals{}, band.Low)
		to, highErr := constant(&formula.Globals{}, band.High)
		if lowErr == nil && highErr == nil && from > to {
			l.errorf(band.Span, "this band is backwards: write %s..%s", high.Text(), low.Text())
		}
	}
	return band
}
