package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/odds"
)

// probeFights is enough to see a large change, since each probe meets the same fights.
const probeFights = 200

// A prober finds which dials move which cases, by turning them a long way and seeing what differs.
type prober struct {
	*search
	plain map[*trialCase][]float64
}

// probe sets the search's cases, and each dial's.
func (s *search) probe(before []balance.GoalResult) error {
	var all []*trialCase
	for i, goal := range before {
		for j, result := range goal.Cases {
			c := &trialCase{goal: i, level: j, before: result, heldAtStart: result.Verdict() == balance.Met}
			for _, reading := range result.Readings {
				c.targets = append(c.targets, newTarget(result, reading))
			}
			all = append(all, c)
		}
	}
	p := &prober{s, map[*trialCase][]float64{}}
	for i, result := range s.try(s.start(), all, probeOptions) {
		p.plain[all[i]] = fingerprint(result)
	}
	var rows []*dial
	for _, d := range s.dials {
		if d.param != nil {
			p.param(d, all)
		} else if !d.pinned() {
			rows = append(rows, d)
		}
	}
	p.rows(rows, all)
	s.cases = slices.DeleteFunc(all, func(c *trialCase) bool { return len(c.dials) == 0 })
	if err := s.ctx.Err(); err != nil || len(s.cases) > 0 {
		return err
	}
	return fmt.Errorf("%s: vary something that the goals depend on, or add a goal", s.idleMessage())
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
		values = append(values, reading.Value)
	}
	if result.Odds != nil {
		values = append(values, result.Odds.Win, result.Odds.Rounds)
	}
	return values
}

// moved returns those of cases that differ under any of some settings.
func (p *prober) moved(cases []*trialCase, settings ...setting) []*trialCase {
	differs := map[*trialCase]bool{}
	for _, x := range settings {
		still := slices.DeleteFunc(slices.Clone(cases), func(c *trialCase) bool { return differs[c] })
		for i, result := range p.try(x, still, probeOptions) {
			differs[still[i]] = !slices.Equal(fingerprint(result), p.plain[still[i]])
		}
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c *trialCase) bool { return !differs[c] })
}

func (p *prober) link(d *dial, cases []*trialCase) {
	d.cases = cases
	for _, c := range cases {
		c.dials = append(c.dials, d)
	}
	p.phase(0.1, 0.25)(d.index+1, len(p.dials))
}

func (p *prober) param(d *dial, cases []*trialCase) {
	var settings []setting
	var seen []float64
	for _, turns := range []float64{-0.7, 0.7, -farthest, farthest / 2, farthest} {
		if value := d.nudge(d.start, turns); value != d.start && !slices.Contains(seen, value) {
			seen, settings = append(seen, value), append(settings, p.start().with(d, value))
		}
	}
	p.link(d, p.moved(cases, settings...))
}

// rows halves the rows until it has those that each case reads: few probes, since most read one or two.
func (p *prober) rows(rows []*dial, cases []*trialCase) {
	if len(rows) == 0 || len(cases) == 0 {
		return
	}
	down, up := p.start(), p.start()
	for _, d := range rows {
		// Unequal turns, so that two rows cannot cancel out.
		turns := 0.6 + 0.3*math.Mod(float64(d.index)*math.Phi, 1)
		down[d.index], up[d.index] = d.nudge(d.start, -turns), d.nudge(d.start, turns)
	}
	if cases = p.moved(cases, down, up); len(rows) == 1 {
		p.link(rows[0], cases)
		return
	}
	p.rows(rows[:len(rows)/2], cases)
	p.rows(rows[len(rows)/2:], cases)
}

// idleMessage names the params and columns that move no case, if there are any.
func (s *search) idleMessage() string {
	var idle []string
	for _, d := range s.dials {
		moves := func(other *dial) bool { return other.name == d.name && len(other.cases) > 0 }
		if !slices.Contains(idle, d.name) && !slices.ContainsFunc(s.dials, moves) {
			idle = append(idle, d.name)
		}
	}
	switch len(idle) {
	case 0:
		return ""
	case 1:
		return idle[0] + " affects no goal"
	}
	return strings.Join(idle, ", ") + " affect no goal"
}
