package rpgmaker

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/yamltree"
)

// ratingWindow is how far below the best usable rating an action stops being picked.
const ratingWindow = 3

var partyLevel = highestOfAnyone("member.level", "member.is_actor")

func (t *translator) writeEnemy(e *enemy) {
	b := t.define(t.creatures, &e.entry).set("like", "enemy")
	stats := b.in("stats").set("enemy_id", named("", e.id))
	for i, stat := range params {
		stats.number(stat, e.Params[i])
	}
	stats.number("exp", e.Exp).number("gold", e.Gold)
	for i, drop := range e.DropItems[:min(3, len(e.DropItems))] {
		if t.dropExists(e, drop.Kind.int(), drop.DataID) {
			stats.set(named("drop", i+1), "1 / "+decimal(max(1, drop.Denominator.value)))
		}
	}
	t.writeOwnTraits(b, t.changesOf(&e.entry, e.Traits))

	choice, usesTP := b.another(), t.enemiesUseTP || t.supplied("creatures", &e.entry) != nil
	for _, action := range e.Actions {
		if s := mustExist(t, t.skills, "skill", action.SkillID.int(), &e.entry, action.SkillID, "an action"); s != nil {
			option := b.another().set("use", t.enemySkill(s)).number("weight", action.Rating).unless(yes, "when", t.enemyCondition(e, action))
			choice.push("one_of", option.Node)
			usesTP = usesTP || s.TpCost.value > 0
		}
	}
	if choice.Get("one_of") != nil {
		b.push("actions", choice.set("within", named("", ratingWindow)).put("aim", t.byTargetRate()).Node)
	}
	// TP that nothing spends or reads would only slow the fight.
	if !usesTP {
		b.in("resources").delete("tp")
	}
	if t.aimsAtLast[enemySide] {
		b.in("with").set(t.lastTarget(), yes)
	}
}

func (t *translator) dropExists(e *enemy, kind int, id number) bool {
	switch kind {
	case 1:
		return mustExist(t, t.items, "item", id.int(), &e.entry, id, "a drop") != nil
	case 2:
		return mustExist(t, t.weapons, "weapon", id.int(), &e.entry, id, "a drop") != nil
	case 3:
		return mustExist(t, t.armors, "armor", id.int(), &e.entry, id, "a drop") != nil
	}
	return false
}

// byTargetRate is the aim of the engine's random picks.
func (t *translator) byTargetRate() *yamltree.Node {
	return t.once("aim", func() *yamltree.Node { return t.root.another().set("weight", "target.tgr").set("late", yes).Node })
}

// The types of an enemy action's condition.
const (
	onTurn = 1 + iota
	onHP
	onMP
	onState
	onPartyLevel
	onSwitch
)

func (t *translator) enemyCondition(e *enemy, action enemyAction) string {
	p, q := action.ConditionParam1, action.ConditionParam2
	within := func(share string) string {
		return and(choose(decide(p.value > 0), share+" >= "+p.String(), yes), choose(decide(q.value < 1), share+" <= "+q.String(), yes))
	}
	switch action.ConditionType.int() {
	case onTurn:
		turn := "fight.round - 1" // MV's enemies choose before the turn is counted
		if t.timeProgress() {
			turn = "self.turn_count"
		} else if t.mz {
			turn = "fight.round"
		}
		return call("on_turn", turn, p.String(), q.String())
	case onHP:
		return within("self.life / self.mhp")
	case onMP:
		return within("self.mp / max(1, self.mmp)")
	case onState:
		mustExist(t, t.states, "state", p.int(), &e.entry, p, "an action's condition")
		return t.hasState("self", p.int())
	case onPartyLevel:
		return partyLevel + " >= " + p.String()
	case onSwitch:
		return gameSwitch(p.int())
	}
	return yes
}

// enemySkill returns the action for an enemy's list. An enemy picks a skill for the fallen whether or not anyone is.
func (t *translator) enemySkill(s *skill) string {
	if !slices.Contains([]int{oneFallen, allFallen}, s.Scope.int()) {
		return s.key
	}
	key, b, first := t.derive(t.actions, &s.entry, "attempt", "attempt")
	if first {
		b.set("target", "self").set("initiative", sum(s.Speed.String(), "self.action_speed"))
		usable := []string{t.usable(s)}
		for _, cost := range costsOf(s) {
			usable = append(usable, "self."+cost[0]+" >= "+cost[1])
			b.in("cost").set(cost[0], choose("count(fallen_allies) > 0", "0", cost[1]))
		}
		b.unless(yes, "requires", and(usable...)).words("then", s.key)
	}
	return key
}

// The words that, between them, name everyone in a fight whoever is asking.
var anyone = []string{"everyone", "fallen_allies", "fallen_enemies", "reserve_allies", "reserve_enemies"}

func overAnyone(function string, args ...string) (terms []string) {
	sides := anyone
	if strings.HasPrefix(args[len(args)-1], "member.actor_id") || strings.HasPrefix(args[len(args)-1], "member.is_actor") {
		sides = anyone[:3] // actors are never in reserve
	}
	for _, side := range sides {
		terms = append(terms, call(function, append([]string{side}, args...)...))
	}
	return terms
}

func countAnyone(condition string) string { return sum(overAnyone("count", condition)...) }

func sumOfAnyone(value, condition string) string { return sum(overAnyone("sum", value, condition)...) }

func highestOfAnyone(value, condition string) string {
	return call("max", overAnyone("highest", value, condition)...)
}
