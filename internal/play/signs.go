package play

import (
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// Limits on the signs that a search tries.
const (
	mostSigns     = 4
	longestPeriod = 8 // rounds
)

// signsOf returns conditions that tell what the enemy is about to do. They are what its own lists go by:
// a status such as a wind-up, a gauge that fills, or the round.
func signsOf(plan *compile.Plan) (signs []family) {
	add := func(f family) {
		if len(f) > 0 && !slices.ContainsFunc(signs, func(known family) bool { return slices.Equal(known, f) }) {
			signs = append(signs, f)
		}
	}
	seen := map[*rules.Creature]bool{}
	for _, m := range plan.Matchups {
		for _, a := range m.Actors {
			if a.Side == compile.Left || seen[a.Creature] {
				continue
			}
			seen[a.Creature] = true
			for _, entry := range a.Creature.Actions {
				for _, o := range entry.Options {
					for _, condition := range []*formula.Expr{entry.When, o.When, o.Requires, o.Action.When, o.Action.Requires} {
						condition.Walk(func(e *formula.Expr) { add(signIn(plan.Rules, a.Sheet, e)) })
					}
					for _, cost := range o.Action.Cost {
						add(gauge(a.Sheet, cost.Name))
					}
				}
			}
			for i := range a.Statuses {
				if status := a.Statuses[i].Status; len(status.Actions)+len(status.Instead) > 0 {
					add(borne(status.Key))
				}
			}
		}
	}
	return signs[:min(mostSigns, len(signs))]
}

// signIn returns what one part of an enemy's condition gives away, if anything.
func signIn(r *rules.Ruleset, enemy *compile.Sheet, e *formula.Expr) (f family) {
	switch {
	case e.IsRef() && len(e.Path) == 3 && e.Path[0] == "self":
		return borne(e.Path[2])
	case e.IsRef() && (len(e.Path) == 1 || e.Path[0] == "self"):
		return gauge(enemy, e.Path[len(e.Path)-1])
	case e.IsCall() && e.Name() == "mod" && len(e.Args) == 2 && e.Args[0].Mentions("fight"):
		if d, err := r.Globals.Distribution(e.Args[1]); err == nil && d.Max() >= 2 && d.Max() <= longestPeriod {
			for round := range int(d.Max()) {
				f = append(f, fmt.Sprintf("mod(fight.round, %d) == %d", int(d.Max()), round))
			}
		}
	}
	return f
}

func borne(status string) family { return family{"count(enemies, member.has." + status + ") > 0"} }

// gauge returns the conditions on an enemy's resource, if it starts below its max and so may fill.
func gauge(enemy *compile.Sheet, name string) family {
	c := enemy.Creature
	if c.Resource(name) == nil || c.Stat(rules.MaxOf(name)) == nil {
		return nil
	}
	start, err := enemy.Dist(c.Stat(name))
	if err != nil {
		return nil
	}
	most, err := enemy.Dist(c.Stat(rules.MaxOf(name)))
	if err != nil || start.Max() >= most.Max() || math.IsInf(most.Max(), 0) {
		return nil
	}
	return familyOf("highest(enemies, member."+name+") >= %s", partsOf(most.Max())...)
}
