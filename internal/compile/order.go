package compile

import (
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Order is what says who goes when in a matchup.
type Order struct {
	Declared, Timeline bool
	Fixed              [2][]uint8 // by the side that wins ties; nil if the order can change
	BySide             []uint8    // the left side, and then the right

	// Slots, on a timeline.
	Tick    int // how far into the round it is
	Pace    int // the delay of the turn's last action
	Hurried int // turns brought forward to this tick
}

// A Declaration is the slots of one action that was chosen at the start of a round.
type Declaration struct {
	Option    int // its [Option.ID], or 0 to wait
	Low, High int // the halves of its set of targets, which is empty if they are found as it is used
}

// ChoosesLate is the value of [Actor.Pending] for one who chooses only when its turn comes.
const ChoosesLate = -1

func (c *compiler) order() {
	m := c.m
	m.Declared, m.Timeline = c.plan.Rules.Order == rules.OrderDeclared, c.plan.Rules.Order == rules.OrderTimeline
	if m.Timeline {
		m.Tick, m.Hurried = c.variable(&m.Variables, Variable{Name: "tick"}), c.variable(&m.Variables, Variable{Name: "hurried"})
		m.Pace = c.variable(&m.Variables, Variable{Name: "pace", Start: 1})
	}
	fixed, initiatives := !m.Reordered, make([]float64, len(m.Actors))
	for i, a := range m.Actors {
		if m.Declared {
			c.declarations(a)
		}
		if m.Timeline {
			a.Wait, a.Delay = c.variable(&a.Marks, Variable{Name: "wait"}), c.scalar(c.stat(a, rules.Delay), rules.Delay)
		}
		hastens := slices.ContainsFunc(a.Options, func(o *Option) bool { return !o.Move.Initiative.Is(0) })
		fixed, initiatives[i] = fixed && a.Initiative.Kind == Constant && !hastens, a.Initiative.Value
	}
	m.BySide = make([]uint8, len(m.Actors))
	m.Sort(m.BySide, make([]float64, len(m.Actors)), Left, nil)
	for side := 0; fixed && side < len(m.Fixed); side++ {
		m.Fixed[side] = make([]uint8, len(m.Actors))
		m.Sort(m.Fixed[side], initiatives, side, nil)
	}
}

func (c *compiler) declarations(a *Actor) {
	words := []string{"wait"}
	number := func(o *Option) {
		word := o.Move.Action.Name
		for n := 2; slices.Contains(words, word); n++ {
			word = fmt.Sprintf("%s #%d", o.Move.Action.Name, n)
		}
		a.Options, words = append(a.Options, o), append(words, word)
		o.ID = len(a.Options)
	}
	for _, entry := range slices.Concat(a.Actions, a.Instead) {
		for i := range entry.Options {
			number(&entry.Options[i])
		}
	}
	for i := range a.Offers {
		number(&a.Offers[i].Option)
	}
	most := float64(MaxDeclared)
	if counts, err := c.b.Distribution(formula.Amount(c.stat(a, rules.ActionsPerTurn)), leastWork); err == nil {
		most = min(counts.Max(), MaxActionsPerTurn)
	}
	a.Pending = c.variable(&a.Marks, Variable{Name: "declared"})
	for i := range int(most) {
		name := fmt.Sprint("choice ", i+1)
		d := Declaration{Option: c.variable(&a.Marks, Variable{Name: name, Words: words}), Low: c.variable(&a.Marks, Variable{Name: name + " targets"})}
		if len(c.m.Actors) > 32 {
			d.High = c.variable(&a.Marks, Variable{Name: name + " further targets"})
		}
		a.Declarations = append(a.Declarations, d)
	}
}

// Sort fills order, highest initiative first. Ties go to firstSide, and then by place. vars is needed only if the matchup is Reordered.
func (m *Matchup) Sort(order []uint8, initiatives []float64, firstSide int, vars []float64) {
	for i, a := range m.Actors {
		at := i
		for ; at > 0; at-- {
			ahead := order[at-1]
			if initiatives[ahead] > initiatives[i] || initiatives[ahead] == initiatives[i] && !a.winsTie(m.Actors[ahead], firstSide, vars) {
				break
			}
			order[at] = ahead
		}
		order[at] = uint8(i)
	}
}

// winsTie reports whether a goes before one who is listed earlier.
func (a *Actor) winsTie(earlier *Actor, firstSide int, vars []float64) bool {
	if a.Side != earlier.Side {
		return a.Side == firstSide
	}
	return vars != nil && a.ArrivedBefore(earlier, vars)
}

// ArrivedBefore reports whether a was summoned before one of its side who is listed earlier.
func (a *Actor) ArrivedBefore(earlier *Actor, vars []float64) bool {
	return a.Place != NoSlot && a.Side == earlier.Side && vars[a.Place] < vars[earlier.Place]
}
