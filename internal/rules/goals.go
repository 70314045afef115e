package rules

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Goal is something that the design should achieve.
type Goal struct {
	Definition
	Fight    *Fight        // either this
	Value    *formula.Expr // or this, which sees level, and Self and Target if they are given
	Self     *Spec         // a creature, or a group for one of its members
	Target   *Spec
	Levels   *Range
	Modes    []string
	Settings []Setting
	Ties     string // "" for the ruleset's
	Play     string // "" for the lists
	Expect   []Band // with one for each kind of finding that it forbids, which counts them
}

// A Band is where one measure of a goal should lie. Its ends see level, and either may be nil.
type Band struct {
	Measure   string
	Span      diag.Span
	Low, High *formula.Expr
}

// What a goal can expect. A fight's measures are about the left side.
const (
	MeasureWin             = "win"
	MeasureLoss            = "loss"
	MeasureDraw            = "draw"
	MeasureFlight          = "flight" // the chance that it ends because somebody leaves it standing
	MeasureWinByFlight     = "win_by_flight"
	MeasureLossByFlight    = "loss_by_flight"
	MeasureRounds          = "rounds"
	MeasureHPLeft          = "hp_left"            // the share of its hit points that it keeps when it wins
	MeasureCasualty        = "casualty"           // the chance that any of it is out at the end
	MeasureFallsInRoundOne = "falls_in_round_one" // for the creature most at risk of that
	MeasureLargestHit      = "largest_hit"        // the most damage that one of it can take at once

	MeasureMean = "mean"
	MeasureMin  = "min"
	MeasureMax  = "max"
)

// The measures of each kind of goal. A percentile stands for all from p1 to p99.
var (
	FightMeasures = []string{
		MeasureWin, MeasureLoss, MeasureDraw, MeasureRounds, "rounds_p90",
		MeasureHPLeft, MeasureCasualty, MeasureFallsInRoundOne, MeasureLargestHit,
		MeasureFlight, MeasureWinByFlight, MeasureLossByFlight,
	}
	ValueMeasures = []string{MeasureMean, MeasureMin, MeasureMax, "p90"}

	percentile = regexp.MustCompile(PercentilePattern)
)

// PercentilePattern matches the measures that are percentiles.
const PercentilePattern = `^(rounds_)?p([1-9][0-9]?)$`

// Percentile returns 0.9 for the measures p90 and rounds_p90.
func (b Band) Percentile() (share float64, ok bool) {
	match := percentile.FindStringSubmatch(b.Measure)
	if match == nil {
		return 0, false
	}
	percent, err := strconv.Atoi(match[2])
	return float64(percent) / 100, err == nil
}

// Forbids reports whether the band counts findings of a kind.
func (b Band) Forbids() bool { return slices.Contains(FindingKinds, b.Measure) }

// IsShare reports whether the band's measure lies between 0 and 100% whatever the rules.
func (b Band) IsShare() bool {
	return slices.Contains(FightMeasures, b.Measure) && !strings.HasPrefix(b.Measure, MeasureRounds) && b.Measure != MeasureLargestHit
}

// InPercent reports whether the band's numbers read best as percentages: it is of a share, or a value's band is written so.
func (b Band) InPercent() bool {
	text := strings.TrimRight(b.Span.Text(), `. "'`)
	return b.IsShare() || strings.HasSuffix(text, "%") && !strings.ContainsAny(text, "*(") && !strings.HasPrefix(b.Measure, MeasureRounds)
}

// At returns the band's ends for a casting's level. One that is not given is infinite.
func (b Band) At(r *Ruleset, casting Casting) (low, high float64, err error) {
	ends := [2]float64{math.Inf(-1), math.Inf(1)}
	for i, e := range []*formula.Expr{b.Low, b.High} {
		if e != nil {
			if ends[i], err = constant(r.Globals, casting.Bind(e)); err != nil {
				return 0, 0, err
			}
		}
	}
	low, high = ends[0], ends[1]
	if low > high {
		err = b.Span.Errorf("this band is backwards: it runs from %s down to %s", formula.Format(low), formula.Format(high))
	}
	return low, high, err
}

func (l *loader) readGoals(section *yamltree.Node) {
	for _, entry := range l.entries(section, "goals") {
		n := entry.Value
		g := &Goal{
			Definition: l.definition(entry, "goal", goalKeys),
			Fight:      l.fight(n.Get("fight"), n.Get("rest")),
			Levels:     l.levels(n.Get("levels")), Settings: l.settings(n.Get("set")),
		}
		l.readGoalValue(g, n)
		l.Goals.add(g.Name, g)
		if (n.Get("fight") == nil) == (n.Get("value") == nil) || n.Get("expect") == nil && len(l.items(n.Get("forbid"))) == 0 {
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
		if n.Get("expect") != nil {
			l.readBands(g, n.Get("expect"), n.Get("fight") != nil)
		}
		l.readGoalPlay(g, n)
	}
}

func (l *loader) readGoalPlay(g *Goal, n *yamltree.Node) {
	if given := cmp.Or(n.Get("play"), n.Get("forbid")); given != nil && n.Get("fight") == nil {
		l.errorf(given.Span, "play and forbid are for a goal with a fight")
	}
	if n.Get("play") != nil {
		g.Play = l.choice(n.Get("play"), Plays...)
	}
	for _, item := range l.items(n.Get("forbid")) {
		kind := l.choice(item, FindingKinds...)
		if !slices.ContainsFunc(g.Expect, func(b Band) bool { return b.Measure == kind }) {
			g.Expect = append(g.Expect, Band{Measure: kind, Span: item.Span, High: formula.Number(0, item.Span)})
		}
	}
}

func (l *loader) readGoalValue(g *Goal, n *yamltree.Node) {
	sees := onlyLevel
	subject := func(root string) *Spec {
		text := n.Get(root)
		if l.text(text) == "" {
			return nil
		}
		if n.Get("value") == nil {
			l.errorf(text.Span, "%s names a creature for a goal's value to see; a fight names its own", root)
		}
		sees = sees.withRoots(root)
		spec, err := ParseSpec(text.Source().All())
		if l.errs.Add(err); err == nil {
			l.checkSpecs([]Spec{spec}, false)
		}
		return &spec
	}
	g.Self, g.Target = subject("self"), subject("target")
	sees.why = "name the creature in the goal, as in self: knight"
	g.Value = l.formula(n.Get("value"), sees)
}

func (l *loader) readBands(g *Goal, expect *yamltree.Node, ofFight bool) {
	measures, entries := slices.Clone(ValueMeasures), l.entries(expect, "expect")
	if ofFight {
		measures = slices.Clone(FightMeasures)
	}
	for _, entry := range entries {
		band := l.band(entry)
		if _, ok := band.Percentile(); ok && strings.HasPrefix(entry.Key, MeasureRounds) == ofFight {
			measures = append(measures, entry.Key)
		}
		g.Expect = append(g.Expect, band)
	}
	if l.checkKeys(expect, "this goal's expect", named(measures)) && len(entries) == 0 {
		l.errorf(expect.Span, "goal %s expects nothing: give it a band for one of %s", g.Name, strings.Join(measures, ", "))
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
	from, fromKnown := fixed(band.Low)
	to, toKnown := fixed(band.High)
	switch {
	case band.IsShare() && (from > 1 || to > 1):
		l.errorf(band.Span, "%s is at most 100%%: write each end with a %% sign, as in 85%%..95%%", band.Measure)
	case fromKnown && toKnown && from > to && strings.HasSuffix(high.Text(), "%") && !strings.HasSuffix(low.Text(), "%"):
		l.errorf(band.Span, "this band is backwards: give each end a %% sign, as in %s%%..%s", low.Text(), high.Text())
	case fromKnown && toKnown && from > to:
		l.errorf(band.Span, "this band is backwards: write %s..%s", high.Text(), low.Text())
	}
	return band
}

// fixed returns the value of a formula that is the same for any level and params.
func fixed(e *formula.Expr) (value float64, ok bool) {
	if e == nil {
		return 0, false
	}
	value, err := constant(&formula.Globals{}, e)
	return value, err == nil
}
