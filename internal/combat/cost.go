package combat

import "github.com/steelyard/steelyard/internal/compile"

// price pushes a move's costs onto f.numbers, and reports whether a can pay them.
func (f *Fight) price(a *compile.Actor, m *compile.Move) bool {
	for i := range m.Costs {
		c := &m.Costs[i]
		amount := f.eval(&c.Amount)
		if !f.affords(a, c, amount) {
			return false
		}
		f.numbers = append(f.numbers, amount)
	}
	return true
}

func (f *Fight) pay(a *compile.Actor, m *compile.Move, prices []float64, cooldown float64) {
	for i := range m.Costs {
		f.spend(a, m, &m.Costs[i], prices[i])
	}
	f.cool(m, cooldown)
	if !m.Action.InPlace {
		f.endStatuses(a, compile.EndsOnAction)
	}
}

func (f *Fight) spend(a *compile.Actor, m *compile.Move, c *compile.Cost, price float64) {
	left := max(c.Min, f.env.Vars[c.Slot]-price)
	f.env.Vars[c.Slot] = left
	if f.recording && price > 0 {
		f.record(Event{Kind: Paid, Actor: a.Member, Cause: m.Cause, Name: c.Name, Amount: price, Left: left})
	}
	if c.Slot == a.HP && left == 0 && f.alive&a.Bit != 0 { // an answer took what it meant to keep
		f.fall(a)
	}
}

func (f *Fight) cool(m *compile.Move, turns float64) {
	if turns > 0 {
		f.env.Vars[m.Cooling] = turns + 1 // one comes off before its next turn's action
	}
}
