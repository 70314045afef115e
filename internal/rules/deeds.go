package rules

import "slices"

// A Deed is some effects, and whom they can befall as their doer sees it.
type Deed struct {
	*Effects
	On     Who
	Action *Action // nil for a hook at the start of a turn
	By     Who     // who does it: Self, unless it is commanded through then
}

// Deeds lists all that some lists can come to, through ladders and then. Statuses and summons are not followed.
func Deeds(ladders []*Ladder, lists ...[]Entry) []Deed {
	type use struct {
		action *Action
		by     Who
	}
	var deeds []Deed
	seen := map[use]bool{}
	var visit func(entries []Entry, by, targets Who)
	visit = func(entries []Entry, user, targets Who) {
		for _, entry := range entries {
			by := user
			if entry.ByTarget {
				by = targets
			}
			for _, option := range entry.Options {
				for _, action := range append(Swaps(option.Action, ladders), option.Action) {
					if seen[use{action, by}] {
						continue
					}
					seen[use{action, by}] = true
					on := action.Target.All()
					if by != Self {
						on = Anyone
					}
					deeds = append(deeds, Deed{&action.Effects, on, action, by}, Deed{&action.Self, by, action, by})
					visit(action.Then, by, on)
				}
			}
		}
	}
	for _, list := range lists {
		visit(list, Self, 0)
	}
	return deeds
}

// Deeds lists all that the creature can do by itself, or as the first of a group.
func (c *Creature) Deeds() []Deed {
	deeds := Deeds(c.Template.Ladders, c.Actions, c.BonusActions, c.Reactions, c.Hooks, c.Script())
	for _, hooks := range [][]Hook{c.EachTurn, c.WhileFallen} {
		for i := range hooks {
			deeds = append(deeds, Deed{Effects: &hooks[i].Effects, On: Self, By: Self})
		}
	}
	return deeds
}

// Deeds lists all that a status does, or has its bearer do. ladders are those of any bearer.
func (s *Status) Deeds(ladders []*Ladder) []Deed {
	deeds := Deeds(ladders, s.Actions, s.BonusActions, s.Reactions, s.Hooks, s.Instead)
	return slices.Insert(deeds, 0, Deed{Effects: &s.Effects, On: Self, By: Self})
}
