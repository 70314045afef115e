package lint

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

const (
	uses       = 300 // of each ability, in each trial
	crowd      = 3   // dummies, for abilities that hit many
	dummyHP    = 1e9
	clearlyLow = 0.8 // the share of the tier below that counts as weaker
)

// sideEffects are what an ability may do in place of more damage.
var sideEffects = []combat.EventKind{combat.Applied, combat.Reduced, combat.Revived, combat.Departed, combat.Became, combat.Pushed}

// A force is the damage or healing of an average use of an ability.
type force struct {
	action        *rules.Action
	one, many     float64 // on one dummy, and summed over a crowd
	heals, others bool    // whether it is healing, and whether it has more to it than that
}

// A firingRange is where a caster tries abilities on copies of itself that do nothing.
type firingRange struct {
	rules  *rules.Ruleset
	caster *rules.Creature
	seed   uint64
	forces map[*rules.Action]*force // nil for one that has no single strength
}

// weakerTiers finds tiers whose best ability is clearly below the average of the tier under it,
// and that do not make up for it on a crowd, with a status or in some other way.
func weakerTiers(ctx context.Context, r *rules.Ruleset, all []species, seed uint64) []Warning {
	var warnings []Warning
	for _, ladder := range r.Ladders.All() {
		caster := casterOf(ladder, all)
		if caster == nil {
			continue
		}
		f := &firingRange{r, caster.neutral(), seed, map[*rules.Action]*force{}}
		for _, class := range ladder.Classes.All() {
			for i := 1; i < len(class.Pools) && ctx.Err() == nil; i++ {
				if why := f.compare(class.Pools[i-1], class.Pools[i]); why != "" {
					tier := class.LowTier + i
					warnings = append(warnings, Warning{WeakerTier, ladder.Span, fmt.Sprintf("%s tier %d of ladder %s is weaker than tier %d: for %s@%s, %s",
						class.Name, tier, ladder.Name, tier-1, caster.creature.Name, formula.Format(caster.level), why)})
				}
			}
		}
	}
	return warnings
}

// casterOf returns the first creature that uses a ladder, in the middle of its levels.
func casterOf(ladder *rules.Ladder, all []species) *specimen {
	for _, s := range all {
		if len(s.specimens) == 0 {
			continue
		}
		middle := s.specimens[len(s.specimens)/2]
		if slices.ContainsFunc(middle.slots, func(slot compile.Slot) bool { return slot.Ladder == ladder }) {
			return middle
		}
	}
	return nil
}

// compare says how a pool is weaker than the one below, or returns "".
func (f *firingRange) compare(below, pool []*rules.Action) string {
	var best *force
	bestOnMany := 0.0
	for _, action := range pool {
		own := f.forceOf(action)
		if own == nil || own.others && !slices.Contains(below, action) || best != nil && own.heals != best.heals {
			return ""
		}
		if bestOnMany = max(bestOnMany, own.many); best == nil || own.one > best.one {
			best = own
		}
	}
	var sum, count, belowOnMany float64
	for _, action := range below {
		if own := f.forceOf(action); own != nil && own.heals == best.heals {
			sum, count, belowOnMany = sum+own.one, count+1, max(belowOnMany, own.many)
		}
	}
	if count == 0 || best.one > clearlyLow*sum/count || clearlyLow*bestOnMany > belowOnMany {
		return ""
	}
	return fmt.Sprintf("its best, %s, %s about %.0f to one target, and the tier below averages %.0f",
		best.action.Name, map[bool]string{false: "does", true: "heals"}[best.heals], best.one, sum/count)
}

func (f *firingRange) forceOf(action *rules.Action) *force {
	if known, ok := f.forces[action]; ok {
		return known
	}
	own := f.fire(action, 1, dummyHP)
	// One that takes a share of its target's hit points cannot be ranked beside the others.
	const frailHP = 1000
	if frail := f.fire(action, 1, frailHP); own.one == 0 || !own.heals && math.Abs(frail.one-own.one) > own.one/10 {
		own = nil
	} else if own.many = own.one; action.HitsMany() {
		own.many = f.fire(action, crowd, dummyHP).one
		if own.heals {
			own.many = crowd * own.one
		}
	}
	f.forces[action] = own
	return own
}

// fire uses an ability for free, once a fight, and returns as its force on one what it did to all.
func (f *firingRange) fire(action *rules.Action, dummies int, hp float64) *force {
	free, template := *action, *f.caster.Template
	free.When, free.Requires, free.Cost, template.Ladders = nil, nil, nil, nil
	dummy := wounded(f.caster, hp)
	dummy.Behaviour, dummy.Template = rules.Behaviour{Resources: f.caster.Resources}, &template
	caster := wounded(dummy, dummyHP)
	caster.Actions = []rules.Entry{{Options: []rules.Option{{Action: &free, Span: action.Span}}}}
	result := &force{action: action, others: action.Delay != nil || action.Initiative != nil}
	plan, err := stage(f.rules, 1, caster, slices.Repeat([]*rules.Creature{dummy}, dummies)...)
	if err != nil {
		return result
	}
	var damage, healing, used float64
	fight := combat.NewFight(plan, combat.Mode{Record: true})
	for i := range uint64(uses) {
		fight.Seed(f.seed, i)
		fight.Start()
		fight.Play()
		for _, e := range fight.Events {
			switch {
			case e.Kind == combat.Used && e.Cause.Listed:
				used++
			case e.Kind == combat.Hit && e.Cause.Kind == compile.CauseAction && e.Target.Side == compile.Right:
				damage += e.Amount
			case e.Kind == combat.Healed && e.Target.Side == compile.Left:
				healing += e.Amount
			case slices.Contains(sideEffects, e.Kind) || e.Kind == combat.Entered && e.Cause != nil:
				result.others = true
			}
		}
		fight.Events = fight.Events[:0]
	}
	if result.one, result.heals = damage/max(1, used), damage == 0; result.heals {
		result.one = healing / max(1, used)
	}
	return result
}

// wounded returns the creature with some hit points, out of twice as many.
func wounded(c *rules.Creature, hp float64) *rules.Creature {
	hurt := *c
	hurt.Stats = slices.Clone(c.Stats)
	for name, value := range map[string]float64{rules.HP: hp, rules.MaxHP: 2 * hp} {
		if stat := hurt.Stat(name); stat != nil {
			stat.Override = formula.Number(value, stat.Span)
		}
	}
	return &hurt
}
