package compile

import (
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/rules"
)

// An Analysis is what follows from all that a matchup reads and writes. Solvers and fast paths go by it.
//
// It starts from the keys that the rules are written with. A key that is not among plainKeys
// sends the matchup down the general path, until a faster one is taught about it.
type Analysis struct {
	// Plain says that turns come in order of initiative, that nobody answers, comes or goes, and that actions land in one piece.
	Plain bool
	// Stateless says that each turn is like any other too: no formula reads what changes, and nothing changes but enemies' hit points.
	Stateless bool
	// Tended are those with gains, cooldowns or hooks at the start of each turn.
	Tended uint64
	// Busy are those of them with more than steady gains.
	Busy uint64

	novel, readsState bool
}

var plainKeys = []string{
	"resources", "actions", "bonus_actions", "reactions", "each_turn",
	"target", "when", "requires", "aim", "tags", "once", "cost", "cooldown", "repeat", "let", "drain", "self",
	"damage", "type", "heal", "change", "apply", "remove",
	"turns", "max_stacks", "skip", "absorb", "ends_on", "lasting", "set", "add", "multiply",
}

// uses notes the keys of something that is in the matchup.
func (c *compiler) uses(keys []string) {
	c.m.novel = c.m.novel || slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(plainKeys, key) })
}

func (c *compiler) analyse(m *Matchup) {
	m.Plain = !m.novel && m.Moments == 0 && !c.comings && !m.Revivals && c.plan.Rules.Order == rules.OrderTurns
	arrivesHurt := slices.ContainsFunc(c.options.States, func(s State) bool { return s.HP <= 0 || len(s.Borne()) > 0 })
	m.Stateless = m.Plain && !m.readsState && !arrivesHurt && len(m.Variables) == 0
	for _, a := range m.Actors {
		a.Cooling = slices.Sorted(maps.Values(a.Cooldowns))
		if len(a.Gains)+len(a.Cooling)+len(a.EachTurn) > 0 {
			m.Tended |= a.Bit
		}
		a.Steady = len(a.Capping) == 0 && !slices.ContainsFunc(a.Gains, func(g Gain) bool {
			return g.Amount.Kind != Constant || g.Max.Kind != Constant || g.Amount.Value <= 0
		})
		if len(a.Cooling)+len(a.EachTurn) > 0 || len(a.Gains) > 0 && !a.Steady {
			m.Busy |= a.Bit
		}
		if len(a.WhileFallen) > 0 {
			m.Lingering |= a.Bit
		}
		m.Stateless = m.Stateless && m.Tended == 0 && len(a.Marks) == 0 && a.onlyHarms()
		a.Routine = m.Plain && a.PerTurn.Is(1) && len(a.Bonus) == 0
		if len(a.Actions) > 0 && a.Actions[0].Certain && a.Actions[0].Options[0].Always {
			a.Habit = &a.Actions[0].Options[0]
			a.HabitPool = a.Habit.Move.Pool
		}
	}
}

// onlyHarms reports whether the only slots that a's moves write are its enemies' hit points, and never upward.
func (a *Actor) onlyHarms() bool {
	for _, m := range a.moves {
		if len(m.Costs) > 0 {
			return false
		}
		for _, l := range m.Landings {
			if l != nil && (len(l.Before)+len(l.Effects) > 0 || l.Harms && (l.Target.Side == a.Side || l.mayHeal)) {
				return false
			}
		}
	}
	return true
}
