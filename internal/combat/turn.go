package combat

import (
	"math/bits"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Limits on one turn. docs/limits.md states them for users.
const (
	MaxActionsPerTurn = 100
	MaxRepeats        = 100
)

// Step is the turn function. It plays one action of the current creature's turn, with whatever
// comes before its first or after its last, and moves on to whoever is next.
func (f *Fight) Step() {
	a := f.m.actors[f.order[f.turn]]
	if f.allowed == 0 && !f.beginTurn(a) {
		return
	}
	if !f.useFirst(a, a.actions) && f.recording {
		f.record(Event{Kind: Waited, Actor: a.member})
	}
	f.afterAction(a)
}

// beginTurn reports whether a gets to act. If it does not, its turn has been ended.
func (f *Fight) beginTurn(a *actor) bool {
	if (f.afflicted|f.m.tended)&a.bit != 0 && !f.keepUp(a) {
		f.endTurn(a)
		return false
	}
	allowed := f.eval(&a.perTurn)
	if allowed == 0 || allowed > MaxActionsPerTurn {
		f.limit(a.Creature.Stat(rules.ActionsPerTurn).Span, allowed, MaxActionsPerTurn)
		f.endTurn(a)
		return false
	}
	f.allowed = int(allowed)
	return true
}

func (f *Fight) limit(at diag.Span, count float64, most int) {
	if count > float64(most) {
		f.env.Fail(at.Errorf("this came to %s, and the limit is %d", formula.Format(count), most))
	}
}

// keepUp does what starts a turn, and reports whether a is still able to act.
func (f *Fight) keepUp(a *actor) bool {
	vars := f.env.Vars
	for i := range a.gains {
		g := &a.gains[i]
		if held := vars[g.slot]; g.steady && !f.recording {
			vars[g.slot] = max(held, min(held+g.amount.value, g.max.value))
		} else {
			f.change(a, g.name, g.slot, f.eval(&g.amount), f.eval(&g.max), nil)
		}
	}
	for _, slot := range a.cooling {
		vars[slot] = max(0, vars[slot]-1)
	}
	for _, byEnemy := range a.eachTurn {
		if hook := byEnemy[bits.TrailingZeros64(f.alive&f.m.sides[1-a.side])]; hook != nil && f.alive&a.bit != 0 {
			f.land(a, hook, f.draw(hook.roll))
		}
	}
	if f.afflicted&a.bit == 0 {
		return f.alive&a.bit != 0
	}
	for i := range a.borne {
		if b := &a.borne[i]; vars[b.present] != 0 {
			if vars[b.turns] > 0 {
				vars[b.turns]--
			}
			if b.tick != nil {
				f.land(a, b.tick, f.draw(b.tick.roll))
			}
		}
	}
	if status := f.held(a); status != nil {
		if f.recording {
			f.record(Event{Kind: Skipped, Actor: a.member, Name: status.Name})
		}
		return false
	}
	return f.alive&a.bit != 0
}

// held returns the status that stops a from acting, if any.
func (f *Fight) held(a *actor) *rules.Status {
	for i := range a.borne {
		if b := &a.borne[i]; f.env.Vars[b.present] != 0 && f.eval(&b.skip) != 0 {
			return b.status
		}
	}
	return nil
}

func (f *Fight) canGoOn(a *actor) bool { return f.alive&a.bit != 0 && !f.decided && f.env.Err == nil }

// afterAction counts an action, and after the turn's last, uses bonus actions and ends the turn.
func (f *Fight) afterAction(a *actor) {
	f.taken++
	if f.taken < f.allowed || len(a.bonus) > 0 {
		f.env.Vars[f.plan.turnActions] = float64(f.taken)
		if f.taken < f.allowed && f.canGoOn(a) && f.held(a) == nil {
			return
		}
		for i := range a.bonus {
			if f.canGoOn(a) && f.held(a) == nil {
				f.useFirst(a, a.bonus[i:i+1])
			}
		}
	}
	f.endTurn(a)
}

func (f *Fight) endTurn(a *actor) {
	vars := f.env.Vars
	f.taken, f.allowed, vars[f.plan.turnActions] = 0, 0, 0
	f.afflicted &^= a.bit
	for i := range a.borne {
		if b := &a.borne[i]; vars[b.present] != 0 && vars[b.turns] == 0 {
			f.endStatus(a, &b.bearing)
		} else if vars[b.present] != 0 {
			f.afflicted |= a.bit
		}
	}
	if f.decided || f.env.Err != nil {
		f.settle(a, "taking its turn")
		return
	}
	f.nextTurn()
}

func (f *Fight) nextTurn() {
	for turn := f.turn + 1; turn < len(f.order); turn++ {
		if f.alive>>(f.order[turn]&63)&1 != 0 {
			f.turn = turn
			return
		}
	}
	f.beginRound()
}

func (f *Fight) beginRound() {
	f.turn = 0
	if f.round >= f.plan.maxRounds {
		f.Outcome = OutOfRounds
		return
	}
	f.round++
	f.env.Vars[f.plan.round] = float64(f.round)
	if f.m.orders[Left] == nil {
		f.rollInitiative()
	}
	for f.alive>>(f.order[f.turn]&63)&1 == 0 {
		f.turn++
	}
	if f.round%64 == 0 && f.mode.Stop != nil && f.mode.Stop.Load() {
		f.env.Err, f.Outcome = ErrStopped, Failed
	}
}

func (f *Fight) rollInitiative() {
	for i, a := range f.m.actors {
		f.initiatives[i] = 0
		if f.alive&a.bit != 0 {
			f.initiatives[i] = f.eval(&a.initiative)
			if f.recording && a.initiative.kind == rolledScalar {
				f.record(Event{Kind: RolledInitiative, Actor: a.member, Amount: f.initiatives[i]})
			}
			f.settle(a, "rolling initiative")
		}
	}
	f.m.sortByInitiative(f.order, f.initiatives[:], f.firstSide)
}

// sortByInitiative fills order, highest first. Ties go to firstSide, and then to listed order.
func (m *Matchup) sortByInitiative(order []uint8, initiatives []float64, firstSide int) {
	for i, a := range m.actors {
		at := i
		for ; at > 0; at-- {
			ahead := order[at-1]
			if initiatives[ahead] > initiatives[i] || initiatives[ahead] == initiatives[i] && (a.side != firstSide || m.actors[ahead].side == firstSide) {
				break
			}
			order[at] = ahead
		}
		order[at] = uint8(i)
	}
}
