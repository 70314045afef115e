package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/reach"
)

// probeFights is enough to see a large change, since each probe meets the same fights.
const probeFights = 200

// trap, as a row's value, makes its cells an error. That shows who reads them, even on a plateau.
var trap = math.Inf(1)

// probe sets the search's cases, and each dial's.
func (s *search) probe(before []balance.GoalResult) error {
	for i, goal := range before {
		drawnOn := reach.Of(s.Rules).DrawnOn(goal.Goal)
		possible := slices.DeleteFunc(slices.Clone(s.dials), func(d *dial) bool {
			p, isParam := d.place.(*paramPlace)
			return !d.isIn(drawnOn) || isParam && !d.copied && p.hiddenFrom(s.Rules, s.Modes, goal.Goal) || d.isRow() && d.pinned()
		})
		for j, result := range goal.Cases {
			c := &trialCase{goal: i, level: j, before: result, heldAtStart: result.Verdict() == balance.Met, possible: possible}
			for _, reading := range result.Readings {
				c.targets = append(c.targets, newTarget(result, reading))
			}
			s.all = append(s.all, c)
		}
	}
	s.link(s.start(), s.all, before)
	if err := s.ctx.Err(); err != nil || slices.ContainsFunc(s.all, func(c *trialCase) bool { return len(c.possible) > 0 }) {
		return err
	}
	return fmt.Errorf("%s: vary something that the goals depend on, or add a goal", s.idleMessage())
}

// isIn reports whether the dial may change any of some parts.
func (d *dial) isIn(parts reach.Set) bool {
	return d.copied || slices.ContainsFunc(d.parts(), func(p reach.Part) bool { return parts[p] })
}

// A prober finds which dials move which cases, by turning them a long way from x and seeing what differs.
type prober struct {
	*search
	x     setting
	plain map[*trialCase][]float64
	added bool
}

// link gives cases the dials that move them near x, where they stand as in results, and reports whether any is new.
// One that is not met gets every param that it may read, since a plateau can hide an effect from any probe.
func (s *search) link(x setting, cases []*trialCase, results []balance.GoalResult) bool {
	cases = slices.DeleteFunc(slices.Clone(cases), func(c *trialCase) bool { return len(c.dials) == len(c.possible) })
	p := &prober{search: s, x: x, plain: map[*trialCase][]float64{}}
	for i, result := range s.try(x, cases, probeOptions) {
		p.plain[cases[i]] = fingerprint(result)
	}
	var rows []*dial
	for _, d := range s.dials {
		if d.isRow() {
			rows = append(rows, d)
			continue
		}
		for _, c := range unlinked(cases, d) {
			if c.in(results).Verdict() != balance.Met {
				p.join(d, []*trialCase{c})
			}
		}
		p.join(d, p.moved(unlinked(cases, d), p.turned([]*dial{d}, -0.7, 0.7, -far, far/2, far)))
	}
	p.rows(slices.DeleteFunc(rows, (*dial).pinned), cases)
	s.cases = slices.DeleteFunc(slices.Clone(s.all), func(c *trialCase) bool { return len(c.dials) == 0 })
	return p.added
}

// unlinked returns the cases that one of some dials may move, and is not yet known to.
func unlinked(cases []*trialCase, dials ...*dial) []*trialCase {
	return slices.DeleteFunc(slices.Clone(cases), func(c *trialCase) bool {
		return !slices.ContainsFunc(dials, func(d *dial) bool { return slices.Contains(c.possible, d) && !slices.Contains(c.dials, d) })
	})
}

func probeOptions(c *trialCase) odds.Options {
	if c.solver() == odds.Race {
		return odds.Options{Fights: probeFights}
	}
	return odds.Options{Method: odds.Sampled, Fights: probeFights}
}

func fingerprint(result *balance.CaseResult) []float64 {
	if result == nil {
		return nil
	}
	var values []float64
	for _, reading := range result.Readings {
		values = append(values, reading.Value, reading.Low, reading.High)
	}
	if result.Odds != nil {
		values = append(values, result.Odds.Win, result.Odds.Rounds)
	}
	return values
}

// turned returns a setting for each distance, with all of some dials turned about that far.
func (p *prober) turned(dials []*dial, distances ...float64) []setting {
	var settings []setting
	for _, turns := range distances {
		x := slices.Clone(p.x)
		for _, d := range dials {
			// Unequal turns, so that two rows cannot cancel out.
			x[d.index] = d.nudge(x[d.index], turns*(0.85+0.4*math.Mod(float64(d.index)*math.Phi, 1)))
		}
		if !slices.Equal(x, p.x) && !slices.ContainsFunc(settings, func(other setting) bool { return slices.Equal(x, other) }) {
			settings = append(settings, x)
		}
	}
	return settings
}

// moved returns those of cases that differ under any of some settings.
func (p *prober) moved(cases []*trialCase, settings []setting) []*trialCase {
	differs := map[*trialCase]bool{}
	for _, x := range settings {
		still := slices.DeleteFunc(slices.Clone(cases), func(c *trialCase) bool { return differs[c] })
		for i, result := range p.try(x, still, probeOptions) {
			differs[still[i]] = !slices.Equal(fingerprint(result), p.plain[still[i]])
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c *trialCase) bool { return !differs[c] })
}

func (p *prober) join(d *dial, cases []*trialCase) {
	d.cases, p.added = append(d.cases, cases...), p.added || len(cases) > 0
	for _, c := range cases {
		c.dials = append(c.dials, d)
	}
	p.phase(0.1, 0.25)(d.index+1, len(p.dials))
}

// rows halves the rows until it has those that each case reads: few probes, since most read one or two.
func (p *prober) rows(rows []*dial, cases []*trialCase) {
	if cases = unlinked(cases, rows...); len(cases) == 0 {
		return
	}
	var settings []setting
	if !p.reloads {
		x := slices.Clone(p.x)
		for _, d := range rows {
			x[d.index] = trap
		}
		settings = []setting{x}
	}
	if !p.trapsCatch(rows) {
		settings = append(settings, p.turned(rows, -0.7, 0.7, -far, far, farthest)...)
	}
	if cases = p.moved(cases, settings); len(rows) == 1 {
		p.join(rows[0], cases)
		return
	}
	p.rows(rows[:len(rows)/2], cases)
	p.rows(rows[len(rows)/2:], cases)
}

// trapsCatch reports whether a trap is sprung by every use of some rows. A line between two rows steps round one.
func (s *search) trapsCatch(rows []*dial) bool {
	return !s.reloads && !slices.ContainsFunc(rows, func(d *dial) bool {
		t := s.Rules.Globals.Tables[d.series.table.Name]
		return t.Between == formula.BetweenLinear || t.Beyond == formula.BeyondExtend
	})
}

// idleMessage names the params and columns that no goal can depend on, if there are any.
func (s *search) idleMessage() string {
	busy := map[string]bool{}
	for _, c := range s.all {
		for _, d := range c.possible {
			busy[d.name] = true
		}
	}
	idle := slices.DeleteFunc(namesOf(s.dials), func(name string) bool { return busy[name] })
	switch len(idle) {
	case 0:
		return ""
	case 1:
		return idle[0] + " affects no goal, since none reads it"
	}
	return strings.Join(idle, ", ") + " affect no goal, since none reads them"
}

// namesOf lists params and columns, each once.
func namesOf(dials []*dial) []string {
	var names []string
	for _, d := range dials {
		if !slices.Contains(names, d.name) {
			names = append(names, d.name)
		}
	}
	return names
}
