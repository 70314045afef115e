package combat

import (
	"fmt"
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A State is all that changes about one creature in a fight. Unlike what [Fight.Save] gives,
// it names things rather than numbering them, so it can be taken from one plan to another.
type State struct {
	HP        float64
	Resources map[string]float64
	Statuses  []Affliction              // in the order the ruleset defines them
	Cooldowns map[*rules.Action]float64 // counted down at the start of each of its turns; ready at 0

	// Brought is statuses that the plan allows for even if they have ended. A fight that
	// is restored needs them to be compiled, and so to roll, just as it was.
	Brought []*rules.Status
}

// An Affliction is a status on one creature, good or bad.
type Affliction struct {
	Status                *rules.Status
	Stacks, Turns, Shield float64   // Turns is below 0 if there is no limit
	Sources               []float64 // in the order of Status.Sources
}

// State returns how a creature stands now.
func (f *Fight) State(creature int) State {
	a, vars := f.m.actors[creature], f.env.Vars
	s := State{HP: vars[a.hp], Resources: map[string]float64{}, Cooldowns: map[*rules.Action]float64{}}
	for i, slot := range a.resources {
		s.Resources[a.member.Resources[i]] = vars[slot]
	}
	for _, b := range a.statuses {
		if vars[b.present] != 0 {
			affliction := Affliction{Status: b.status, Stacks: vars[b.stacks], Turns: vars[b.turns], Shield: vars[b.shield]}
			for _, slot := range b.sources {
				affliction.Sources = append(affliction.Sources, vars[slot])
			}
			s.Statuses = append(s.Statuses, affliction)
		}
	}
	for action, slot := range a.cooldowns {
		if vars[slot] > 0 {
			s.Cooldowns[action] = vars[slot]
		}
	}
	return s
}

// Afterwards returns what is left of a state once its fight is over.
func (s State) Afterwards() State {
	s.Statuses = slices.DeleteFunc(slices.Clone(s.Statuses), func(a Affliction) bool { return !a.Status.Lasting })
	s.Cooldowns = nil
	return s
}

// Borne returns every status that a plan must allow for on the creature.
func (s State) Borne() []*rules.Status {
	all := slices.Clone(s.Brought)
	for _, affliction := range s.Statuses {
		if !slices.Contains(all, affliction.Status) {
			all = append(all, affliction.Status)
		}
	}
	return all
}

// arrival returns the variables and values that start a body off in a state.
func (b *body) arrival(s *State) (slots []int, outputs []*formula.Node) {
	set := func(slot int, value float64) {
		slots, outputs = append(slots, slot), append(outputs, formula.Const(value))
	}
	set(b.hp, s.HP)
	for i, resource := range b.Creature.Resources {
		set(b.resources[i], s.Resources[resource.Name])
	}
	for _, affliction := range s.Statuses {
		values := append([]float64{1, affliction.Stacks, affliction.Turns, affliction.Shield}, affliction.Sources...)
		for i, slot := range b.bearing(affliction.Status).slots() {
			set(slot, values[i])
		}
	}
	bySlot := func(x, y *rules.Action) int { return b.cooldowns[x] - b.cooldowns[y] }
	for _, action := range slices.SortedFunc(maps.Keys(b.cooldowns), bySlot) {
		set(b.cooldowns[action], s.Cooldowns[action])
	}
	return slots, outputs
}

// Settle rolls the stats of a creature that are left to chance, other than those in rolled, to which it adds them.
// It returns the creature with no chance left in its stats, and the state that it spawns in.
func Settle(r *rules.Ruleset, c *rules.Creature, rolled map[string]float64, env *formula.Env) (*Sheet, State, error) {
	s, err := NewSheet(r, c.Pinned(rolled))
	if err != nil {
		return nil, State{}, err
	}
	if len(s.rolled) > 0 {
		env.Vars = make([]float64, s.b.Vars())
		for _, step := range s.rolled {
			if env.Vars[step.Slot] = step.Node.Compile()(env); step.Node.Random() {
				rolled[step.Name] = env.Vars[step.Slot]
			}
		}
		if env.Err != nil {
			return nil, State{}, env.Err
		}
		if s, err = NewSheet(r, c.Pinned(rolled)); err != nil {
			return nil, State{}, err
		}
	}
	b, state := body{Sheet: s}, State{Resources: map[string]float64{}}
	state.HP, _ = s.Constant(rules.HP)
	for _, resource := range c.Resources {
		state.Resources[resource.Name], _ = b.atSpawn(resource.Name).Constant()
	}
	return s, state, nil
}

// Constant returns a stat that has only one value.
func (s *Sheet) Constant(name string) (value float64, ok bool) {
	if n := s.stats[name]; n != nil {
		return n.Constant()
	}
	return 0, false
}

// A Position is how far a fight has got. The zero Position is before the first round.
type Position struct {
	Round          int
	Order          []int // who goes when in this round
	Turn           int   // the index in Order of whose turn it is
	Taken, Allowed int   // actions in this turn; both 0 if it has not begun
	FirstSide      int   // the side that wins ties
	OutOfRounds    bool
}

// Position returns how far the fight has got.
func (f *Fight) Position() Position {
	p := Position{Round: f.round, Turn: f.turn, Taken: f.taken, Allowed: f.allowed, FirstSide: f.firstSide, OutOfRounds: f.Outcome == OutOfRounds}
	for i := 0; f.round > 0 && i < len(f.order); i++ {
		p.Order = append(p.Order, int(f.order[i]))
	}
	return p
}

// Gather brings on the creatures of a plan that was prepared with [Options.States], at a position.
func (f *Fight) Gather(p Position) error {
	f.enter(f.plan.Matchups[0])
	f.spawn(Left)
	f.spawn(Right)
	f.Events = f.Events[:0]
	if err := f.checkPosition(p); err != nil {
		return err
	}
	f.round, f.turn, f.taken, f.allowed, f.firstSide = p.Round, p.Turn, p.Taken, p.Allowed, p.FirstSide
	f.env.Vars[f.plan.round], f.env.Vars[f.plan.turnActions] = float64(max(1, p.Round)), float64(p.Taken)
	for i, actor := range p.Order {
		f.order[i] = uint8(actor)
	}
	if f.settle(nil, ""); f.Outcome == Ongoing && p.OutOfRounds {
		f.Outcome = OutOfRounds
	}
	if f.Outcome == Ongoing && f.round > 0 && f.alive>>f.order[f.turn]&1 == 0 {
		return fmt.Errorf("it cannot be the turn of %s, who is out", f.m.Members[f.Current()].Label)
	}
	return f.env.Err
}

func (f *Fight) checkPosition(p Position) error {
	count, listed := len(f.m.actors), uint64(0)
	for _, actor := range p.Order {
		if actor >= 0 && actor < count {
			listed |= 1 << actor
		}
	}
	switch {
	case p.Round < 0 || p.Round > rules.MaxRounds:
		return fmt.Errorf("the round must be from 0 to %d", rules.MaxRounds)
	case p.Round == 0 && (len(p.Order) > 0 || p.Turn != 0 || p.Allowed != 0):
		return fmt.Errorf("nobody has a turn before round 1")
	case p.Round > 0 && (len(p.Order) != count || listed != f.m.sides[Left]|f.m.sides[Right]):
		return fmt.Errorf("the order must list each of the creatures 0 to %d once", count-1)
	case p.Turn < 0 || p.Turn >= count:
		return fmt.Errorf("the turn must be from 0 to %d", count-1)
	case p.Allowed < 0 || p.Allowed > MaxActionsPerTurn || p.Taken < 0 || p.Taken >= max(1, p.Allowed):
		return fmt.Errorf("a turn allows at most %d actions, and fewer than it allows have been taken", MaxActionsPerTurn)
	}
	return nil
}
