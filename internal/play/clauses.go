package play

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A family is one condition with each of its thresholds, in order.
type family []string

// A clause is one part of a when.
type clause struct {
	family family
	step   int
}

func (c clause) String() string { return c.family[c.step] }

func familyOf(format string, thresholds ...float64) (f family) {
	for _, threshold := range slices.Compact(thresholds) {
		f = append(f, fmt.Sprintf(format, formula.Format(threshold)))
	}
	return f
}

var shares = []float64{15, 25, 35, 50, 65, 80, 100}

// tried is the source of the formulas that the search writes.
const tried = "a list that was tried"

func parse(text string) *formula.Expr {
	source := diag.NewSource(tried, text)
	e, err := formula.Parse(source)
	if err != nil { // a name that no formula can hold
		return formula.Failing(source.All(), err.Error())
	}
	return e
}

// A view is what a list can ask about one side of a fight.
type view struct {
	several  bool                 // it may have more than one creature
	most     int                  // at once
	statuses []string             // that can be on them
	stats    map[string][]float64 // that all of them have: each one's mean
}

func viewOf(plan *compile.Plan, side int) view {
	v, sheets := view{stats: map[string][]float64{}}, map[*rules.Creature]*compile.Sheet{}
	for _, m := range plan.Matchups {
		count := 0
		for _, a := range m.Actors {
			if a.Side != side {
				continue
			}
			count, sheets[a.Creature] = count+1, a.Sheet
			for i := range a.Statuses {
				v.statuses = append(v.statuses, a.Statuses[i].Status.Key)
			}
		}
		v.most = max(v.most, count)
	}
	slices.Sort(v.statuses)
	v.several, v.statuses = v.most > 1, slices.Compact(v.statuses)
	for creature, sheet := range sheets {
		for i := range creature.Stats {
			stat := &creature.Stats[i]
			if stat.Roll || stat.Name == rules.HP || stat.Name != rules.BaseName(stat.Name) {
				continue
			}
			if d, err := sheet.Dist(stat); err == nil {
				v.stats[stat.Name] = append(v.stats[stat.Name], d.Mean())
			}
		}
	}
	maps.DeleteFunc(v.stats, func(_ string, means []float64) bool { return len(means) < len(sheets) })
	for name, means := range v.stats {
		slices.Sort(means)
		v.stats[name] = slices.Compact(means)
	}
	return v
}

// telling returns a few stats that tell the side's creatures apart, max_hp first.
func (v view) telling() []string {
	const most = 6
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(v.stats)), func(name string) bool { return len(v.stats[name]) < 2 || name == rules.MaxHP })
	if len(v.stats[rules.MaxHP]) > 1 {
		names = slices.Insert(names, 0, rules.MaxHP)
	}
	return names[:min(most, len(names))]
}

// between returns a plain number between each two of a stat's values.
func (v view) between(stat string) (cuts []float64) {
	for i, values := 1, v.stats[stat]; i < len(values); i++ {
		middle := float64((values[i-1] + values[i]) / 2)
		digits := 1
		for ; digits < 15 && math.Abs(rounded(middle, digits)-middle) > (values[i]-middle)/2; digits++ {
		}
		cuts = append(cuts, rounded(middle, digits))
	}
	return cuts
}

func rounded(value float64, digits int) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', digits-1, 64), 64)
	return value
}

// aims returns the ways to pick one of the side, the plainest first.
func (v view) aims() []string {
	if !v.several {
		return nil
	}
	aims := []string{"-target.hp", "target.hp"}
	for _, stat := range v.telling() {
		aims = append(aims, "target."+stat, "-target."+stat)
	}
	for _, stat := range v.telling() {
		if stat != rules.MaxHP { // the most harm that is stopped for each hit point
			aims = append(aims, "target."+stat+" / max(1, target.hp)")
		}
	}
	return append(aims, "-target.hp / max(1, target.max_hp)", "-target.place", "target.place")
}

// ofTarget returns the conditions on one of the side as a target.
func (v view) ofTarget() []family {
	all := []family{familyOf("target.hp < %s%% * target.max_hp", shares...), familyOf("target.hp > %s%% * target.max_hp", shares[:6]...)}
	if hp := v.stats[rules.MaxHP]; len(hp) > 0 {
		var steps []float64
		for share := 0.04; share < 0.9; share *= 1.4 {
			steps = append(steps, max(1, math.Round(rounded(share*hp[len(hp)-1], 2))))
		}
		all = append(all, familyOf("target.hp <= %s", slices.Clone(steps)...), familyOf("target.hp > %s", steps...))
	}
	for _, stat := range v.telling() {
		all = append(all, familyOf("target."+stat+" > %s", v.between(stat)...), familyOf("target."+stat+" < %s", v.between(stat)...))
	}
	for _, status := range v.statuses {
		all = append(all, lacks("target", status), family{"target.has." + status})
	}
	return all
}

func lacks(who, status string) family {
	return family{"not " + who + ".has." + status, who + ".turns." + status + " <= 1"}
}

// ofFight returns the conditions that need no target.
func ofFight(self *compile.Sheet, allies, enemies view, isRun bool) []family {
	all := []family{
		familyOf("self.hp < %s%% * self.max_hp", shares...), familyOf("self.hp > %s%% * self.max_hp", shares[:6]...),
		familyOf("fight.round <= %s", 1, 2, 3, 5, 8), familyOf("fight.round > %s", 1, 2, 3, 5, 8),
	}
	if enemies.several {
		counts := []float64{1, 2, 3, 4, 6}[:min(5, enemies.most-1)]
		all = append(all, familyOf("fight.enemies > %s", counts...), familyOf("fight.enemies <= %s", counts...))
	}
	if cuts := enemies.between(rules.MaxHP); len(cuts) > 0 && (isRun || enemies.several) {
		all = append(all, familyOf("highest(enemies, member.max_hp) > %s", cuts...), familyOf("highest(enemies, member.max_hp) < %s", cuts...))
	}
	if allies.several {
		all = append(all, hurtAllies(0), hurtAllies(1))
	}
	for _, resource := range self.Creature.Resources {
		if d, err := self.Dist(self.Creature.Stat(statOr(self.Creature, rules.MaxOf(resource.Name), resource.Name))); err == nil && d.Max() > 1 {
			steps := partsOf(d.Max())
			all = append(all, familyOf("self."+resource.Name+" >= %s", slices.Clone(steps)...), familyOf("self."+resource.Name+" < %s", steps...))
		}
	}
	for _, status := range allies.statuses[:min(4, len(allies.statuses))] {
		all = append(all, lacks("self", status), family{"self.has." + status})
	}
	return all
}

// partsOf returns the usual shares of an amount, as plain whole numbers.
func partsOf(amount float64) (steps []float64) {
	for _, share := range shares {
		steps = append(steps, math.Ceil(rounded(share/100*amount, 2)))
	}
	return steps
}

// statOr returns a stat's name if the creature has it, and otherwise another's.
func statOr(c *rules.Creature, name, other string) string {
	if c.Stat(name) != nil {
		return name
	}
	return other
}

func hurtAllies(moreThan int) family {
	return familyOf("count(allies, member.hp < %s%%"+fmt.Sprint(" * member.max_hp) > ", moreThan), shares...)
}

// apt returns the conditions that an action's own effects call for, the likeliest first.
func apt(action *rules.Action) (all []family) {
	side := [...]string{"allies", "enemies"}[sideOf(action)]
	for _, applied := range action.Apply {
		if name := applied.Status.Key; action.HitsMany() {
			all = append(all, familyOf("count("+side+", not member.has."+name+") > %s", 0, 1))
		} else {
			all = append(all, lacks("target", name))
		}
	}
	for _, applied := range action.Self.Apply {
		all = append(all, lacks("self", applied.Status.Key))
	}
	switch {
	case action.Heal != nil && action.HitsMany():
		all = append(all, hurtAllies(0), hurtAllies(1))
	case action.Heal != nil:
		all = append(all, familyOf("target.hp < %s%% * target.max_hp", shares...))
	}
	for _, removed := range action.Remove[:min(3, len(action.Remove))] {
		if !action.HitsMany() {
			all = append(all, family{"target.has." + removed.Status.Key})
		}
	}
	return all
}

// sideOf returns the side that an action of the left's is used on.
func sideOf(action *rules.Action) int {
	if action.Target.All()&rules.Enemy != 0 {
		return compile.Right
	}
	return compile.Left
}
