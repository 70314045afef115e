package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/rules"
)

// This file lets a game or a search stand in for a priority list. The plan must be Playable.

// A Choice is an offer and those of its [Fight.Reach] that it is to be used on. The zero Choice is to wait.
type Choice struct {
	Offer   *compile.Offer
	Targets uint64
}

// A Chooser picks for the current creature, or reports that its list should. It must leave the fight as it is, but may call [Fight.Below].
type Chooser func(f *Fight) (c Choice, chosen bool)

// A Player is what a plan carries in [compile.Play]. Each Fight of that plan gets a Chooser of its own from it.
type Player interface{ Chooser() Chooser }

// Choosing reports whether the fight stands at a choice of the current creature's. It can be saved there, and go on by [Fight.Take] or [Fight.Step].
func (f *Fight) Choosing() bool {
	return f.Outcome == Ongoing && (f.phase == acting || f.phase == declaring) && !f.compelled(f.current())
}

// Proceed is [Fight.Step] for a fight that does not stand at a choice, but stops if it comes to one.
func (f *Fight) Proceed() {
	if f.phase == starting {
		f.startTurn(f.current())
	} else {
		f.Step()
	}
}

// Advance opens a gathered fight if need be, and goes on until somebody has a choice or it is over.
func (f *Fight) Advance() {
	if f.round == 0 && f.Outcome == Ongoing {
		for _, a := range f.m.Actors {
			f.arrive(a, "entering")
		}
		f.open()
	}
	for f.Outcome == Ongoing && !f.Choosing() {
		f.Proceed()
	}
}

// Take is [Fight.Step] for a fight that stands at a choice, with that choice made.
func (f *Fight) Take(c Choice) {
	a := f.current()
	f.rollsBy(a)
	f.act(a, f.obey(a, c))
}

// obey rolls whatever conditions of a choice were left to chance.
func (f *Fight) obey(a *compile.Actor, c Choice) choice {
	if c.Offer == nil {
		return f.wait(a)
	}
	o := &c.Offer.Option
	if !o.Always {
		c.Targets &= f.candidates(a, o, c.Targets)
	}
	if c.Targets == 0 {
		return f.waste(a, o.Move, nil, ReasonCondition)
	}
	if o.Move.Many {
		return choice{option: o, candidates: c.Targets, focus: anyone}
	}
	return choice{option: o, candidates: c.Targets, focus: c.Targets}
}

// Choices appends each action that a creature can use now, once, with all whom it can be used on.
func (f *Fight) Choices(choices []Choice, creature int) []Choice {
	offers, first := f.m.Actors[creature].Offers, len(choices)
offers:
	for i := range offers {
		for _, earlier := range choices[first:] {
			if earlier.Offer.Action == offers[i].Action {
				continue offers
			}
		}
		if targets, _ := f.Reach(&offers[i]); targets != 0 {
			choices = append(choices, Choice{&offers[i], targets})
		}
	}
	return choices
}

// Intent returns what the current creature's list would do at a choice, rolling whatever the list leaves to chance.
func (f *Fight) Intent() Choice {
	a := f.current()
	o, candidates := f.firstUsable(a, a.Actions)
	for _, offered := range f.Choices(nil, a.Index) {
		if o == nil || offered.Offer.Action != o.Move.Action {
			continue
		}
		if !o.Move.Many {
			offered.Targets = 1 << f.aim(o.Aim, candidates)
		}
		return offered
	}
	return Choice{}
}

// Reach returns whom an offer can be used on now, as bits, or why there is nobody. It rolls and
// changes nothing: a condition that is left to chance, or that fails, is met only when the offer is taken.
func (f *Fight) Reach(o *compile.Offer) (uint64, Reason) {
	switch {
	case !o.Open(f.env.Vars):
		return 0, ReasonCondition
	case o.Option.Always:
		return o.Option.Move.Pool & f.alive, ReasonCondition
	}
	targets, reason := f.reachOf(o)
	if f.env.Err != nil {
		f.env.Err, targets = nil, f.reachable(o.Option.Move)
	}
	return targets, reason
}

func (f *Fight) reachOf(o *compile.Offer) (uint64, Reason) {
	m := o.Option.Move
	targets := f.reachable(m)
	switch {
	case f.cooling(m):
		return 0, ReasonCooldown
	case !m.LateCost && o.Option.Ladder == nil && !f.canPay(o.Actor, m):
		return 0, ReasonCost
	case f.exhausted(m):
		return 0, ReasonCondition
	}
	for _, condition := range o.Option.Conditions {
		for rest := targets; rest != 0; rest &= rest - 1 {
			i, test := bits.TrailingZeros64(rest), &condition.Once
			if condition.Each != nil {
				test = &condition.Each[i]
			}
			if test.Kind != compile.Rolled && f.eval(test) == 0 {
				targets &^= 1 << i
			}
		}
	}
	return targets, ReasonCondition
}

// Interject uses a choice outside the order of turns: no time passes, and it counts as nobody's action.
func (f *Fight) Interject(c Choice) {
	a, vars := c.Offer.Actor, f.env.Vars
	pace := vars[f.m.Pace]
	vars[f.plan.TurnActions], f.sequels = 0, 0
	f.rollsBy(a)
	if status := f.heldBy(a); status != nil {
		f.note(Event{Kind: Skipped, Actor: a.Member, Name: status.Name})
	} else if chosen := f.obey(a, c); chosen.option != nil {
		f.perform(a, chosen)
		f.answerAftermath()
	}
	f.rollsBy(nil)
	vars[f.plan.TurnActions], vars[f.m.Pace] = float64(f.taken), pace
	switch {
	case f.over():
		f.taken, f.allowed, f.phase = 0, 0, starting
		f.settle(a, "acting")
	case f.round == 0 || !f.phase.inTurn() || f.Standing(f.Current()):
	case f.phase == declaring:
		f.endDeclaring()
	default:
		f.endTurn(f.current())
	}
}

// Below draws a whole number from 0 to n-1 from the fight's own source of chance.
func (f *Fight) Below(n int) int { return f.env.Below(n) }

// Reseed sets the stream from 64 random bits.
func (f *Fight) Reseed(random uint64) { f.env.Rand, f.second = dist.Rand(random), dist.Rand(^random) }

// Trace says whether a fight that records keeps the rolls behind its events. It changes no outcome.
func (f *Fight) Trace(on bool) { f.env.Tracing = on }

// RollRewards rolls each of the ruleset's rewards for the enemies that are beaten.
func (f *Fight) RollRewards() ([]float64, error) {
	var beaten []*rules.Creature
	for rest := f.Beaten(); rest != 0; rest &= rest - 1 {
		beaten = append(beaten, f.Form(bits.TrailingZeros64(rest)).Creature)
	}
	return f.plan.RewardsFor(f.m, beaten, func(d dist.Dist) float64 { return d.Percentile(1 - f.env.Rand.Float64()) })
}
