package compile

import (
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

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
	state := State{Resources: map[string]float64{}}
	state.HP, _ = s.Constant(rules.HP)
	for _, resource := range c.Resources {
		state.Resources[resource.Name], _ = s.atSpawn(resource.Name).Constant()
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

// RolledIn returns those of a body's rolled stats that a fight keeps, given the value of each slot.
func (b *Body) RolledIn(value func(slot int) float64) map[string]float64 {
	rolled := map[string]float64{}
	for _, step := range b.rolled {
		if step.Node.Random() && slices.Contains(b.Spawn.Slots, step.Slot) {
			rolled[step.Name] = value(step.Slot)
		}
	}
	return rolled
}
