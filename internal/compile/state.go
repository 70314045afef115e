package compile

import (
	"slices"

	"github.com/steelyard/steelyard/internal/rules"
)

// NoSlot stands in for a variable that a fight does not need. It always holds 0, and is never written.
const NoSlot = 0

// A Variable is one slot of a fight's state.
type Variable struct {
	Name  string // unique to its owner, and the same in every plan: saves go by it
	Slot  int
	Start float64  // for an actor's or a matchup's, its value as the fight begins
	Words []string // if set, what each value from 0 stands for

	Carried bool // it is part of a [State]
}

// variable returns a new slot that lasts from turn to turn, and makes it part of its owner's state.
func (c *compiler) variable(owner *[]Variable, v Variable) int {
	v.Slot = c.b.NewVar()
	c.changing[v.Slot], *owner = true, append(*owner, v)
	if v.Words != nil && len(v.Words) <= maxDomain {
		c.domains[v.Slot] = upTo(len(v.Words) - 1)
	}
	return v.Slot
}

// reads notes that a formula which will be run reads a slot.
func (c *compiler) reads(slot int) {
	c.read[slot] = true
	if c.changing[slot] {
		c.m.readsState = true
	}
}

// gatherState lists every slot that was asked for, so that nothing has to be listed by hand.
func (c *compiler) gatherState(m *Matchup) {
	if c.read[c.plan.Round] {
		m.Live = append(m.Live, c.plan.Round)
	}
	m.Marks = slices.Clone(m.Variables)
	for _, a := range m.Actors {
		m.Marks = append(m.Marks, a.Marks...)
		for _, v := range a.Variables {
			m.Live = append(m.Live, v.Slot)
		}
	}
	for _, v := range m.Marks {
		m.Live = append(m.Live, v.Slot)
	}
}

// A State is what a creature brings into a fight or takes out of it. It names things rather
// than numbering them, so it can be taken from one plan to another.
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
