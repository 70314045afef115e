package combat

import (
	"math/bits"
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/rules"
)

// This file lets a game stand in for a priority list. It takes [Fight.Step] apart at the
// point where an action is chosen, and otherwise does what Step does.

// An Offer is an action that a player may choose: one that is in the creature's list, freed from the list's conditions.
type Offer struct {
	Action *rules.Action
	actor  *actor
	option option
}

func (c *compiler) offers(a *actor) (offers []Offer) {
	for _, entry := range a.Creature.Actions {
		for _, listed := range entry.Options {
			if slices.ContainsFunc(offers, func(o Offer) bool { return o.Action == listed.Action }) {
				continue
			}
			listed.When, listed.Weight = nil, nil
			compiled, _ := c.option(a, listed, nil, scene{self: a, own: true}, true)
			offers = append(offers, Offer{listed.Action, a, compiled})
		}
	}
	return offers
}

// Offers returns a creature's offers, if the plan was prepared with [Options.Playable].
func (f *Fight) Offers(creature int) []Offer { return f.m.actors[creature].offers }

// Standing reports whether a creature is still in the fight.
func (f *Fight) Standing(creature int) bool { return f.alive>>creature&1 != 0 }

// Reseed sets the stream from 64 random bits.
func (f *Fight) Reseed(random uint64) { f.env.Rand, f.second = dist.Rand(random), dist.Rand(^random) }

// Trace says whether a fight that records keeps the rolls behind its events. It changes no outcome.
func (f *Fight) Trace(on bool) { f.env.Tracing = on }

// Reach returns whom an offer can be used on now, as bits, or why there is nobody. It rolls and
// changes nothing: a condition that is left to chance, or that fails, is for [Fight.Perform] to meet.
func (f *Fight) Reach(o *Offer) (uint64, Reason) {
	if o.option.always {
		return o.option.move.pool & f.alive, ReasonCondition
	}
	targets, reason := f.reachOf(o)
	if f.env.Err != nil {
		f.env.Err, targets = nil, o.option.move.pool&f.alive
	}
	return targets, reason
}

func (f *Fight) reachOf(o *Offer) (uint64, Reason) {
	m := o.option.move
	targets := m.pool & f.alive
	switch {
	case f.cooling(m):
		return 0, ReasonCooldown
	case !m.lateCost && o.option.ladder == nil && !f.price(o.actor, m):
		return 0, ReasonCost
	}
	for rest := targets; rest != 0 && m.when != nil; rest &= rest - 1 {
		i, test := bits.TrailingZeros64(rest), &m.when.once
		if m.when.each != nil {
			test = &m.when.each[i]
		}
		if test.kind != rolledScalar && f.eval(test) == 0 {
			targets &^= 1 << i
		}
	}
	return targets, ReasonCondition
}

// Perform uses an offer on some of its [Fight.Reach] as the current creature's action. With no offer, it waits.
func (f *Fight) Perform(o *Offer, among uint64) {
	a := f.m.actors[f.Current()]
	if o == nil {
		f.record(Event{Kind: Waited, Actor: a.member})
	} else {
		f.obey(a, &o.option, among)
	}
	f.afterAction(a)
}

func (f *Fight) obey(a *actor, o *option, among uint64) {
	if !o.always {
		if among &= f.candidates(a, o, anyone); among == 0 {
			f.record(Event{Kind: Wasted, Actor: a.member, Cause: o.move.cause, Reason: ReasonCondition})
			return
		}
	}
	switch {
	case o.ladder == nil:
		f.use(a, o.move, among, nil)
	case o.move.many:
		f.climb(a, o, among, anyone)
	default:
		f.climb(a, o, among, among)
	}
	if f.m.reactions {
		f.react(a)
	}
}

// Interject is [Fight.Perform] outside the order of turns: no time passes, and it counts as nobody's action.
func (f *Fight) Interject(o *Offer, among uint64) {
	a := o.actor
	f.env.Vars[f.plan.turnActions] = 0
	if status := f.held(a); status != nil {
		f.record(Event{Kind: Skipped, Actor: a.member, Name: status.Name})
	} else {
		f.obey(a, &o.option, among)
	}
	f.env.Vars[f.plan.turnActions] = float64(f.taken)
	if f.decided || f.env.Err != nil {
		f.taken, f.allowed = 0, 0
		f.settle(a, "acting")
	} else if f.round > 0 && !f.Standing(f.Current()) {
		f.endTurn(f.m.actors[f.Current()])
	}
}

// Advance opens a gathered fight if need be, and goes on until somebody has an action to choose or it is over.
func (f *Fight) Advance() {
	if f.round == 0 && f.Outcome == Ongoing {
		for _, a := range f.m.actors {
			f.arrive(a, "entering")
		}
		f.open()
	}
	for f.Outcome == Ongoing && f.allowed == 0 {
		f.beginTurn(f.m.actors[f.Current()])
	}
}

// TakeRests gives a gathered creature of the left side the rests of its stage.
func (f *Fight) TakeRests(creature int) {
	a := f.m.actors[creature]
	for i := range a.rests {
		f.rest(a, &a.rests[i])
	}
}
