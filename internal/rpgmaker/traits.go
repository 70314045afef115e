package rpgmaker

import (
	"maps"
	"slices"
	"strings"
)

// How a trait changes a stat.
const (
	set      = "set"
	add      = "add"
	multiply = "multiply"
)

// A change is what one trait does to one stat.
type change struct {
	how, stat string
	by        number
	of        *entry
}

// A bearer is an entry that has traits.
type bearer struct {
	*entry
	traits []trait
}

func (t *translator) bearers() (all []bearer) {
	for a := range t.actors.all {
		all = append(all, bearer{&a.entry, a.Traits})
	}
	for c := range t.classes.all {
		all = append(all, bearer{&c.entry, c.Traits})
	}
	for _, l := range []list[gear]{t.weapons, t.armors} {
		for g := range l.all {
			all = append(all, bearer{&g.entry, g.Traits})
		}
	}
	for e := range t.enemies.all {
		all = append(all, bearer{&e.entry, e.Traits})
	}
	for s := range t.states.all {
		all = append(all, bearer{&s.entry, s.Traits})
	}
	return all
}

// surveyTraits notes which traits the database has at all, so that formulas test no others.
func (t *translator) surveyTraits() {
	t.given = map[int]map[int]bool{}
	for _, b := range t.bearers() {
		for _, trait := range b.traits {
			t.give(trait.Code.int(), trait.DataID.int())
			switch trait.Code.int() {
			case stateRate, stateResist, attackState:
				mustExist(t, t.states, "state", trait.DataID.int(), b.entry, trait.DataID, "a trait")
			case attackSkill, addSkill, sealSkill:
				mustExist(t, t.skills, "skill", trait.DataID.int(), b.entry, trait.DataID, "a trait")
			}
		}
	}
	for c := range t.classes.all {
		first := map[int]number{}
		for _, learning := range c.Learnings {
			id := learning.SkillID.int()
			mustExist(t, t.skills, "skill", id, &c.entry, learning.SkillID, "its list of skills to learn")
			if known, ok := first[id]; !ok || learning.Level.value < known.value {
				first[id] = learning.Level
			}
		}
		for id, level := range first {
			if level.value > 1 {
				t.learners[id] = append(t.learners[id], or(named("self.class_id != ", c.id), "self.level >= "+level.String()))
			}
		}
	}
}

func (t *translator) give(code, id int) {
	if t.given[code] == nil {
		t.given[code] = map[int]bool{}
	}
	t.given[code][id] = true
}

func (t *translator) givenIDs(code int) []int { return slices.Sorted(maps.Keys(t.given[code])) }

// ifGiven returns a keyed stat, or what it always is if no trait in the database changes it.
func (t *translator) ifGiven(code int, stat, kind string, id int, otherwise string) string {
	if !t.given[code][id] {
		return otherwise
	}
	return keyed(stat, kind, id)
}

func hasTrait(traits []trait, code, id int) bool {
	return slices.ContainsFunc(traits, func(t trait) bool { return t.Code.int() == code && t.DataID.int() == id })
}

var one = number{value: 1}

// changesOf returns what an entry's traits do to stats.
func (t *translator) changesOf(e *entry, traits []trait) (changes []change) {
	for _, trait := range traits {
		id := trait.DataID.int()
		by := func(how, stat string) {
			if stat != "" {
				changes = append(changes, change{how, stat, trait.Value, e})
			}
		}
		turnOn := func(stat string) {
			if stat != "" {
				changes = append(changes, change{set, stat, one, e})
			}
		}
		switch trait.Code.int() {
		case elementRate:
			by(multiply, keyed("element_rate", "element", id))
		case debuffRate:
			if stat := at(params[:], id); stat != "" {
				by(multiply, "debuff_rate["+stat+"_down]")
			}
		case stateRate:
			by(multiply, keyed("state_rate", "state", id))
		case stateResist:
			if turnOn(keyed("immune", "state", id)); id == death {
				turnOn("immortal")
			}
		case paramRate:
			by(multiply, at(params[:], id))
		case exParam:
			by(add, at(exParams, id))
		case spParam:
			if stat := at(spParams, id); stat != "fdr" { // floors hurt only on the map
				by(multiply, stat)
			}
		case attackElement:
			turnOn(keyed("attack_element", "element", id))
		case attackState:
			by(add, keyed("attack_state", "state", id))
			changes = append(changes, change{add, keyed("attack_rolls", "state", id), one, e})
		case attackSpeed:
			by(add, "attack_speed")
		case attackTimes:
			by(add, "attack_times")
		case attackSkill:
			turnOn(keyed("attack_skill", "skill", id))
		case addSkillType:
			turnOn(keyed("granted", "skill_type", id))
		case sealSkillType:
			turnOn(keyed("sealed", "skill_type", id))
		case addSkill:
			turnOn(keyed("granted", "skill", id))
		case sealSkill:
			turnOn(keyed("sealed", "skill", id))
		case extraAction:
			by(add, "actions_per_turn")
			turnOn("extra_actions")
		case specialFlag:
			turnOn(at([]string{"auto_battle", "guards", "substitutes", "keeps_tp"}, id))
		case partyAbility:
			turnOn(at([]string{4: "doubles_gold", 5: "doubles_drops"}, id))
		}
	}
	return changes
}

// writeChanges gives a trait or a status its set, add and multiply.
func writeChanges(b block, changes []change) {
	changes = slices.DeleteFunc(changes, func(c change) bool { return c.how == add && c.by.value == 0 || c.how == multiply && c.by.value == 1 })
	noteInexact(b, changes)
	for _, how := range []string{set, add, multiply} {
		for _, same := range byStat(changes, how) {
			writeTotal(b.in(how), same, "")
		}
	}
}

// writeOwnTraits folds a creature's traits into its stats. Rates of the eight params apply after gear, so they become a trait.
func (t *translator) writeOwnTraits(b block, changes []change) {
	noteInexact(b, changes)
	var rates, own []change
	for _, c := range changes {
		if slices.Contains(params[:], c.stat) {
			rates = append(rates, c)
		} else {
			own = append(own, c)
		}
	}
	for _, how := range []string{add, multiply, set} {
		for _, same := range byStat(own, how) {
			if same[0].stat == "actions_per_turn" {
				writeTotal(b.in("rolls"), same, "1")
			} else {
				writeTotal(b.in("stats"), same, "")
			}
		}
	}
	if len(rates) > 0 {
		key, trait, _ := t.derive(t.traits, b.of, "rates", "rates")
		writeChanges(trait, rates)
		b.in("with").set(key, yes)
	}
}

// inexact is what is left out of the traits that are not followed in full, by the stat that they set.
var inexact = map[string]string{
	"auto_battle":   "auto-battle's one roll for both skill and target: here each has its own",
	"doubles_gold":  "doubled gold, unless the first actor has it from the start",
	"doubles_drops": "doubled drops, unless the first actor has it from the start",
}

func noteInexact(b block, changes []change) {
	for _, c := range changes {
		if note := inexact[c.stat]; note != "" {
			b.leaveOut(note, yes)
		}
	}
}

// byStat groups the changes of one kind.
func byStat(changes []change, how string) (groups [][]change) {
	places := map[string]int{}
	for _, c := range changes {
		if i, ok := places[c.stat]; c.how == how && ok {
			groups[i] = append(groups[i], c)
		} else if c.how == how {
			places[c.stat], groups = len(groups), append(groups, []change{c})
		}
	}
	return groups
}

// writeTotal writes what some changes to one stat come to. A number that stands alone keeps its place.
func writeTotal(b block, same []change, start string) {
	first := same[0]
	terms := []string{start}
	for _, c := range same {
		if terms = append(terms, c.by.String()); c.stat == "actions_per_turn" {
			terms[len(terms)-1] = call("chance", c.by.String())
		}
	}
	switch {
	case first.how == set:
		b.set(first.stat, yes)
	case len(same) == 1 && first.stat != "actions_per_turn":
		block{b.Node, first.of}.number(first.stat, first.by)
	case first.how == add:
		b.set(first.stat, sum(terms...))
	default:
		b.set(first.stat, strings.Join(terms[1:], " * "))
	}
}
