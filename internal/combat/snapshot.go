package combat

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/rules"
)

// This file gives a fight's state by name rather than by slot, for saves that outlast a plan.

// State returns how a creature stands now.
func (f *Fight) State(creature int) compile.State {
	a, vars := f.m.Actors[creature], f.env.Vars
	s := compile.State{HP: vars[a.HP], Resources: map[string]float64{}, Cooldowns: map[*rules.Action]float64{}}
	for i, name := range a.Member.Resources {
		s.Resources[name] = vars[a.Resources[i].Slot]
	}
	for i := range a.Statuses {
		if b := &a.Statuses[i]; vars[b.Present] != 0 {
			affliction := compile.Affliction{Status: b.Status, Stacks: vars[b.Stacks], Turns: vars[b.Turns], Shield: vars[b.Shield]}
			for _, slot := range b.Sources {
				affliction.Sources = append(affliction.Sources, vars[slot])
			}
			s.Statuses = append(s.Statuses, affliction)
		}
	}
	for action, slot := range a.Cooldowns {
		if vars[slot] > 0 && !action.InPlace {
			s.Cooldowns[action] = vars[slot]
		}
	}
	return s
}

// A Position is how far a fight has got. The zero Position is before the first round.
type Position struct {
	Round          int
	Order          []int // who goes when in this round
	Turn           int   // the index in Order of whose turn it is
	Taken, Allowed int   // actions in this turn; both 0 if it has not begun
	FirstSide      int   // the side that wins ties
	OutOfRounds    bool
	Fled           bool
	Phase          string // one of phaseNames, where Allowed does not tell

	// More is whatever state the creatures' own States do not hold, by owner and name. A value is a float64, or a word.
	More map[string]any
}

var phaseNames = [...]string{declaring: "declaring", following: "following", waiting: "waiting", turning: ""} // a game never sees a fight turning

// variables returns the state that goes under [Position.More].
func (f *Fight) variables() map[string]compile.Variable {
	all := map[string]compile.Variable{}
	for _, v := range f.m.Variables {
		all[v.Name] = v
	}
	for _, a := range f.m.Actors {
		for _, v := range a.Everything() {
			if !v.Carried || a.Index >= f.m.Listed {
				all[fmt.Sprintf("%d: %s", a.Index, v.Name)] = v
			}
		}
	}
	return all
}

// Position returns how far the fight has got.
func (f *Fight) Position() Position {
	p := Position{
		Round: f.round, Turn: int(f.turn), Taken: int(f.taken), Allowed: int(f.allowed), FirstSide: int(f.firstSide),
		OutOfRounds: f.Outcome == OutOfRounds, Fled: f.flight, Phase: phaseNames[f.phase], More: map[string]any{},
	}
	for i := 0; f.round > 0 && i < len(f.order); i++ {
		p.Order = append(p.Order, int(f.order[i]))
	}
	for name, v := range f.variables() {
		value := f.env.Vars[v.Slot]
		switch symbol, isSymbol := f.plan.Rules.Globals.Symbols.Name(value); {
		case value == v.Start && !slices.ContainsFunc(f.m.Actors[:f.m.Listed], spawns(v.Slot)):
		case v.Words != nil:
			p.More[name] = v.Words[int(value)]
		case isSymbol:
			p.More[name] = symbol
		default:
			p.More[name] = value
		}
	}
	return p
}

func spawns(slot int) func(*compile.Actor) bool {
	return func(a *compile.Actor) bool { return slices.Contains(a.Spawn.Slots, slot) }
}

// Gather brings on the creatures of a plan that was prepared with States, at a position.
func (f *Fight) Gather(p Position) error {
	f.enter(f.plan.Matchups[0])
	f.spawn(f.m.Actors)
	f.Events = f.Events[:0]
	if err := f.checkPosition(p); err != nil {
		return err
	}
	if err := f.restore(p.More); err != nil {
		return err
	}
	f.round, f.env.Vars[f.plan.Round], f.env.Vars[f.plan.TurnActions] = p.Round, float64(max(1, p.Round)), float64(p.Taken)
	f.cursor = cursor{
		phase: phase(slices.Index(phaseNames[:], p.Phase)), turn: uint8(p.Turn), taken: uint8(p.Taken), allowed: uint8(p.Allowed),
		firstSide: uint8(p.FirstSide), opened: p.Round > 0, flight: p.Fled,
	}
	if f.phase == starting && f.allowed > 0 {
		f.phase = acting
	}
	f.order = f.ownOrder[:len(f.m.Actors)]
	for i := range f.order {
		if f.order[i] = uint8(i); i < len(p.Order) { // the rules may have come to summon more
			f.order[i] = uint8(p.Order[i])
		}
	}
	for _, a := range f.m.Actors {
		f.notice(a)
	}
	f.judge()
	f.settle(nil, "")
	if f.Outcome == Ongoing && p.OutOfRounds {
		f.Outcome = OutOfRounds
	}
	if f.Outcome == Ongoing && f.round > 0 {
		return f.checkCurrent()
	}
	return f.env.Err
}

func (f *Fight) restore(more map[string]any) error {
	variables := f.variables()
	for _, name := range slices.Sorted(maps.Keys(more)) {
		v, known := variables[name]
		if !known {
			return fmt.Errorf("under these rules, this fight has nothing called %q", name)
		}
		value, ok := more[name].(float64)
		if word, isWord := more[name].(string); v.Words != nil {
			value = float64(slices.Index(v.Words, word))
			ok = value >= 0
		} else if isWord {
			value, ok = f.plan.Rules.Globals.Symbols.Value(word)
		}
		if !ok {
			return fmt.Errorf("under these rules, %q cannot be %v", name, more[name])
		}
		f.env.Vars[v.Slot] = value
	}
	for _, a := range f.m.Actors {
		if n := f.env.Vars[a.Pending]; n != math.Trunc(n) || n < compile.ChoosesLate || n > float64(len(a.Declarations)) {
			return fmt.Errorf("%s cannot have declared %v actions", a.Member.Label, n)
		}
	}
	return nil
}

func (f *Fight) checkPosition(p Position) error {
	count, listed := len(f.m.Actors), uint64(0)
	for _, actor := range p.Order {
		if actor >= 0 && actor < count {
			listed |= 1 << actor
		}
	}
	switch {
	case p.Round < 0 || p.Round > rules.MaxRounds:
		return fmt.Errorf("the round must be from 0 to %d", rules.MaxRounds)
	case p.Round == 0 && (len(p.Order) > 0 || p.Turn != 0 || p.Allowed != 0 || p.Phase != ""):
		return fmt.Errorf("nobody has a turn before round 1")
	case p.Round > 0 && (len(p.Order) < f.m.Listed || len(p.Order) > count || listed != 1<<len(p.Order)-1):
		return fmt.Errorf("the order must list each of the creatures 0 to %d once", count-1)
	case p.Turn < 0 || p.Turn >= count:
		return fmt.Errorf("the turn must be from 0 to %d", count-1)
	case p.Allowed < 0 || p.Allowed > compile.MaxActionsPerTurn || p.Taken < 0 || p.Taken >= max(1, p.Allowed):
		return fmt.Errorf("a turn allows at most %d actions, and fewer than it allows have been taken", compile.MaxActionsPerTurn)
	case !slices.Contains(phaseNames[:], p.Phase) || p.Phase == phaseNames[waiting] && !f.m.Timeline:
		return fmt.Errorf("under these rules, a fight has no phase %q", p.Phase)
	}
	return nil
}

func (f *Fight) checkCurrent() error {
	a := f.current()
	switch declared := f.phase == declaring || f.phase == following; {
	case declared && (f.allowed == 0 || int(f.allowed) > len(a.Declarations)):
		return fmt.Errorf("under these rules, %s cannot declare %d actions", a.Member.Label, f.allowed)
	case f.phase != waiting && f.alive&a.Bit == 0 && (f.phase != starting || f.due()&a.Bit == 0):
		return fmt.Errorf("it cannot be the turn of %s, who is out", a.Member.Label)
	}
	return f.env.Err
}
