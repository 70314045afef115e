package combat

import (
	"math"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
)

// roundsBetweenStops is how often a fight looks whether it has been told to stop.
const roundsBetweenStops = 64

// due returns those who have a turn if their place comes up now.
func (f *Fight) due() uint64 {
	if f.m.Timeline {
		return f.dueNow()
	}
	return f.alive&^f.fresh | f.fallen()&f.m.Lingering
}

// nextTurn gives the turn to the first who is due, from a place in the order on.
func (f *Fight) nextTurn(from int) {
	if byClock := f.m.Timeline && f.m.Fixed[0] != nil; !byClock && !f.reorder {
		due := f.due()
		for turn := from; turn < len(f.order); turn++ {
			if due>>(f.order[turn]&63)&1 != 0 {
				f.giveTurn(turn)
				return
			}
		}
	}
	if f.m.Timeline {
		f.nextTick()
	} else {
		f.nextRound()
	}
}

func (f *Fight) giveTurn(turn int) {
	f.phase, f.turn = starting, uint8(turn)
	if !f.opened {
		f.opened, f.Opener = true, f.current().Side
	}
}

// nextRound ends the round under way, if any, and starts another.
func (f *Fight) nextRound() {
	m := f.m
	f.phase, f.turn = turning, 0
	if f.round > 0 && (m.Moments|m.Ticks)&rules.RoundEnd != 0 {
		f.close(rules.RoundEnd, nil, f.alive)
		if f.over() {
			f.settle(nil, "")
			return
		}
	}
	if f.round >= f.plan.Rules.MaxRounds {
		f.Outcome = OutOfRounds
		return
	}
	for _, slot := range f.m.Falls {
		f.env.Vars[slot] = 0
	}
	f.round++
	f.env.Vars[f.plan.Round] = float64(f.round)
	if f.round%roundsBetweenStops == 0 && f.mode.Stop != nil && f.mode.Stop.Load() {
		f.env.Fail(ErrStopped)
	}
	if m.Timeline {
		f.env.Vars[m.Tick] = 0
	}
	// Hooks get a step of their own, so that a solver which stops at the last round never sees them run.
	if m.Moments&rules.RoundStart == 0 {
		f.startRound()
	}
}

func (f *Fight) startRound() {
	m := f.m
	f.reachMoment(rules.RoundStart, nil)
	if f.fresh != 0 {
		f.admitFresh()
	}
	switch {
	case f.over():
		f.settle(nil, "")
	case m.Declared:
		f.order = m.BySide
		f.nextDeclarer(0)
	case m.Timeline:
		f.phase = waiting
		f.advanceClock()
	default:
		f.orderTurns()
	}
}

// orderTurns settles who goes when in this round, or at this tick, and gives the first its turn.
func (f *Fight) orderTurns() {
	f.order = f.m.Fixed[f.firstSide]
	if f.order == nil {
		f.rollInitiative()
	}
	if f.Outcome == Ongoing {
		f.nextTurn(0)
	}
}

func (f *Fight) rollInitiative() {
	m := f.m
	ordered := f.alive
	if m.Timeline {
		ordered = f.dueNow()
	} else if m.Revivals {
		ordered |= f.fallen()
	}
	for i, a := range m.Actors {
		f.initiatives[i] = math.Inf(-1)
		if ordered&a.Bit == 0 {
			continue
		}
		initiative, rolled := f.eval(&a.Initiative), a.Initiative.Kind == compile.Rolled
		if m.Declared {
			more, rolledMore := f.declaredInitiative(a)
			initiative, rolled = initiative+more, rolled || rolledMore
		}
		f.initiatives[i] = initiative
		if f.recording && rolled {
			f.record(Event{Kind: RolledInitiative, Actor: a.Member, Amount: initiative})
		}
		if f.env.Err != nil {
			f.settle(a, "rolling initiative")
		}
	}
	f.order = f.ownOrder[:len(m.Actors)]
	m.Sort(f.order, f.initiatives[:], int(f.firstSide), f.env.Vars)
}
