package audit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// Which end of the standard's levels a creature is beyond.
const (
	Above = "above" // it beats the highest
	Below = "below" // it loses to the lowest
)

// Strength is how a creature does against the standard.
type Strength struct {
	Effective float64 // the level at which the standard is an even match, or the end that it is beyond
	Beyond    string  // Above, Below or ""
	Sampled   bool

	// projected carries on past the ends at the slope there. It serves only to rank findings.
	projected float64
}

// DefaultMargin is the margin of a fight that has to be sampled. It is worth about a twentieth of a level.
const DefaultMargin = 0.01

// A ring is where one worker holds its fights.
type ring struct {
	ctx     context.Context
	rules   *rules.Ruleset
	solving odds.Options
}

// An edge is how far a fight is from even, as the probit of the chance to win. A fight is many
// small rolls added up, so this is close to linear in level where the chance itself is not.
type edge struct {
	z       float64
	even    bool // as near as the solver can tell
	sampled bool
}

// sureEdge is the edge of a fight that cannot be lost, as far as a solver's 1e-12 can tell.
const sureEdge = 6.5

func (r *ring) fight(left, right *rules.Creature) (edge, error) {
	side := func(c *rules.Creature) []rules.Lineup { return []rules.Lineup{{P: 1, Creatures: []*rules.Creature{c}}} }
	encounter := &rules.Encounter{Left: side(left), Stages: []rules.Stage{{Lineups: side(right)}}}
	plan, err := compile.Prepare(r.rules, encounter, compile.Options{Ties: rules.TiesRandom})
	if err != nil {
		return edge{}, err
	}
	o := r.solving
	o.Margin, o.Workers, o.Progress, o.Rough = cmp.Or(o.Margin, DefaultMargin), 1, nil, true
	if cmp.Or(o.Method, odds.Auto) == odds.Auto && !plan.Matchups[0].Stateless {
		o.Method = odds.Sampled // thousands of tries at the states solver would take minutes
	}
	result, err := r.solve(plan, o)
	if err != nil {
		return edge{}, err
	}
	e := edge{z: sureEdge, sampled: result.Method == odds.Sampled}
	if result.Win+result.Loss < 1e-6 && result.OutOfRounds > 0.5 {
		return e, nil // a standard that cannot finish it off is no match for it
	}
	share := 0.5
	if decided := result.Win + result.Loss; decided > 0 {
		share = result.Win / decided
	}
	if e.sampled {
		share = (share*float64(result.Fights) + 0.5) / float64(result.Fights+1)
	}
	e.z = max(-sureEdge, min(sureEdge, math.Sqrt2*math.Erfinv(2*share-1)))
	e.even = math.Abs(share-0.5) <= max(1e-9, 2*result.Margin)
	return e, nil
}

// solve stops at a few fights if it has to sample and they all go one way, as they do for a giant.
func (r *ring) solve(plan *compile.Plan, o odds.Options) (*odds.Result, error) {
	if o.Fights == 0 && cmp.Or(o.Method, odds.Auto) == odds.Auto {
		brief := o
		brief.Fights, brief.Margin = 128, 0
		result, err := odds.Solve(r.ctx, plan, brief)
		if err != nil || result.Method != odds.Sampled || max(result.Win, result.Loss, result.OutOfRounds) == 1 {
			return result, err
		}
	}
	return odds.Solve(r.ctx, plan, o)
}

// step returns the edge that the standard gains from one of its levels to the next.
func (r *ring) step(s *scale, rung int) float64 {
	return s.steps.get(rung, func() float64 {
		const least = 0.02
		plain := s.withoutRoles() // near enough for every role
		lower, upper := plain.at(s.levels[rung]), plain.at(s.levels[rung+1])
		if lower.err != nil || upper.err != nil {
			return least
		}
		e, _ := r.fight(upper.creature, lower.creature) // only a guess hangs on it, and a real fight meets the same error
		return max(least, e.z)
	})
}

// strength finds two neighbouring levels of which the subject beats one and not the other,
// searching outward from its own, and interpolates between them.
func (r *ring) strength(s *subject, matches bool) (Strength, error) {
	levels := s.scale.levels
	rung, onRung := slices.BinarySearch(levels, s.level)
	var found Strength
	against := func(level float64) (edge, error) {
		standard := s.scale.at(level)
		if standard.err != nil {
			return edge{}, standard.err
		}
		e, err := r.fight(s.creature, standard.creature)
		found.Sampled = found.Sampled || e.sampled
		return e, err
	}
	settle := func(level float64) Strength {
		found.Effective, found.projected = level, level
		return found
	}
	if matches && !onRung {
		if e, err := against(s.level); err != nil || e.even {
			return settle(s.level), err
		}
	}
	beaten, unbeaten := -1, len(levels) // the bracket
	var overBeaten, overUnbeaten float64
	for rung = min(rung, len(levels)-1); unbeaten-beaten > 1; {
		e, err := against(levels[rung])
		if err != nil || e.even && (levels[rung] == s.level || !e.sampled) {
			return settle(levels[rung]), err
		}
		if e.z > 0 {
			beaten, overBeaten = rung, e.z
		} else {
			unbeaten, overUnbeaten = rung, e.z
		}
		rung = r.guess(s.scale, rung, e.z, beaten, unbeaten)
	}
	last := len(levels) - 1
	switch {
	case beaten == last:
		settle(levels[last])
		found.Beyond, found.projected = Above, levels[last]+overBeaten*r.levelsPerEdge(s.scale, last-1)
	case unbeaten == 0:
		settle(levels[0])
		found.Beyond, found.projected = Below, max(min(0, levels[0]), levels[0]+overUnbeaten*r.levelsPerEdge(s.scale, 0))
	default:
		settle(roundTo(levels[beaten]+(levels[unbeaten]-levels[beaten])*overBeaten/(overBeaten-overUnbeaten), 1e-4))
	}
	return found, nil
}

// guess returns the rung inside the bracket at which the standard has about made up an edge.
func (r *ring) guess(s *scale, from int, z float64, beaten, unbeaten int) int {
	direction := 1
	if z <= 0 {
		direction = -1
	}
	if math.Abs(z) == sureEdge && beaten >= 0 && unbeaten < len(s.levels) {
		return (beaten + unbeaten) / 2
	}
	left, rung := math.Abs(z), from
	if left == sureEdge {
		left *= 3 // it is at least that far, and overshooting closes the bracket
	}
	for beaten < rung+direction && rung+direction < unbeaten {
		step := r.step(s, min(rung, rung+direction))
		if left < step/2 && rung != from {
			break
		}
		left, rung = left-step, rung+direction
	}
	return rung
}

func (r *ring) levelsPerEdge(s *scale, rung int) float64 {
	if len(s.levels) < 2 {
		return 0
	}
	return (s.levels[rung+1] - s.levels[rung]) / r.step(s, rung)
}
