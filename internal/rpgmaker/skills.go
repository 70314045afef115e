package rpgmaker

import (
	"slices"

	"github.com/steelyard/steelyard/internal/yamltree"
)

// Scopes.
const (
	noOne = iota
	oneFoe
	allFoes
	oneRandomFoe // and then two, three and four
	_
	_
	fourRandomFoes
	oneAlly
	allAllies
	oneFallen
	allFallen
	theUser
	anyAlly
	everyAlly
	everybody
)

var scopeTargets = [][]string{
	noOne: {"self"}, oneFoe: {"enemy"}, allFoes: {"enemies"}, 3: {"enemy"}, 4: {"enemy"}, 5: {"enemy"}, 6: {"enemy"},
	oneAlly: {"ally"}, allAllies: {"allies"}, oneFallen: {"fallen_ally"}, allFallen: {"fallen_allies"}, theUser: {"self"},
	anyAlly: {"ally", "fallen_ally"}, everyAlly: {"allies", "fallen_allies"}, everybody: {"everyone"},
}

// scope is the skill's, where one that the engine does not know reaches no one.
func (t *translator) scope(s *skill) int {
	if scope := s.Scope.int(); scope > 0 && scope <= theUser || t.mz && scope > 0 && scope <= everybody {
		return scope
	}
	return noOne
}

func isRandom(scope int) bool { return scope >= oneRandomFoe && scope <= fourRandomFoes }

func isArea(scope int) bool {
	return slices.Contains([]int{allFoes, allAllies, allFallen, everyAlly, everybody}, scope)
}

// isAimed reports whether a skill's user picks one target for it.
func isAimed(scope int) bool {
	return slices.Contains([]int{oneFoe, oneAlly, oneFallen, anyAlly}, scope)
}

func needsFallen(scope int) bool { return scope == oneFallen || scope == allFallen }

func reachesFallen(scope int) bool {
	return needsFallen(scope) || scope == anyAlly || scope == everyAlly
}

// The abstract actions of the built-in, by damage type and by hit type.
var (
	damageKinds = []string{"skill", "hp_damage", "mp_damage", "hp_recovery", "mp_recovery", "hp_drain", "mp_drain"}
	hitKinds    = []string{1: "physical", "magical"}
)

func (s *skill) hasFormula() bool {
	return s.Damage.Type.int() >= hpDamage && s.Damage.Type.int() <= mpDrain
}

func (t *translator) writeSkills() {
	for s := range t.ailments {
		if s.RemoveByDamage {
			t.actions.in("hp_damage").in("remove").set(s.key, shedBy(s))
		}
	}
	if t.skills.get(attack) == nil {
		t.actions.in("skill1").set("requires", no)
	}
	for _, l := range []list[skill]{t.skills, t.items} {
		for s := range l.all {
			t.writeSkill(s)
		}
	}
	if replacements := t.attackSkills()[1:]; len(replacements) > 0 {
		t.writeOtherAttacks(replacements)
	}
}

func shedBy(s *state) string {
	return and("amount > 0", "target.has."+s.key, chance(decimal(s.ChanceByDamage.value/100)))
}

func (t *translator) writeSkill(s *skill) {
	b, scope := t.define(t.actions, &s.entry), t.scope(s)
	if s.id == attack && !s.isItem() {
		defer b.deleteUnlessSet("name", "repeat") // the built-in's
	}
	switch kind := at(damageKinds, s.Damage.Type.int()); {
	case scope == noOne:
		b.delete("like", "let")
	case kind == "":
		b.words("like", "skill")
	default:
		b.words("like", kind)
	}
	if hit := at(hitKinds, s.HitType.int()); hit != "" && scope != noOne {
		b.words("like", hit)
	}
	if words := scopeTargets[scope]; len(words) > 1 {
		b.words("target", words...)
	} else {
		b.unless("enemy", "target", words[0])
	}
	if isRandom(scope) {
		b.put("aim", t.byTargetRate()).set("target_count", named("", scope-oneRandomFoe+1))
	} else if (scope == oneAlly || scope == anyAlly) && s.heals() {
		b.set("aim", "-target.hp / target.mhp")
	}
	b.unless(yes, "requires", t.usable(s))
	for _, cost := range costsOf(s) {
		b.in("cost").set(cost[0], cost[1])
	}
	speed := sum(s.Speed.String(), choose(t.isAttack(s), "self.attack_speed", "0"), "self.action_speed")
	if scope == noOne || speed != "self.action_speed" {
		b.set("initiative", speed)
	}
	if t.timeProgress() && s.Speed.value < 0 {
		b.set("delay", "1 + sqrt("+decimal(-s.Speed.value)+") / (1 + sqrt(self.agi))")
	}
	if scope != noOne {
		t.writeHit(b.unless("1", "repeat", t.repeats(s)), s)
	}
	t.writeCalls(b, s)
}

func (t *translator) repeats(s *skill) string {
	if len(t.given[attackTimes]) == 0 {
		return s.Repeats.String()
	}
	return sum(s.Repeats.String(), choose(t.isAttack(s), "max(0, self.attack_times)", "0"))
}

// costsOf returns each resource that a skill costs, and how much.
func costsOf(s *skill) (costs [][2]string) {
	if s.isItem() && s.Consumable && s.inBattle() {
		return [][2]string{{s.key, "1"}}
	}
	if s.MpCost.value > 0 {
		costs = append(costs, [2]string{"mp", "floor(" + s.MpCost.String() + " * self.mcr)"})
	}
	if s.TpCost.value > 0 && s.inBattle() {
		costs = append(costs, [2]string{"tp", s.TpCost.String()})
	}
	return costs
}

// usable is the condition for using a skill, besides its cost. One that a class teaches waits for its level.
func (t *translator) usable(s *skill) string {
	if !s.inBattle() {
		return no
	}
	if s.isItem() {
		return choose(decide(s.Consumable), yes, "self."+s.key+" > 0")
	}
	armed := yes
	if first, second := s.RequiredWtypeID1.int(), s.RequiredWtypeID2.int(); first > 0 || second > 0 {
		holds := func(id int) string { return choose(decide(id > 0), keyed("self.holds", "weapon_type", id), no) }
		armed = or("not self.is_actor", holds(first), holds(second))
	}
	known := or(and(t.learners[s.id]...), t.ifGiven(addSkill, "self.granted", "skill", s.id, no), t.isAttack(s))
	return and(known, armed,
		not(t.ifGiven(sealSkill, "self.sealed", "skill", s.id, no)), not(t.ifGiven(sealSkillType, "self.sealed", "skill_type", s.StypeID.int(), no)))
}

// attackSkills returns the ids of what can be the Attack command: skill 1, and what MZ's traits put in its place.
func (t *translator) attackSkills() []int {
	ids := []int{attack}
	for _, id := range t.givenIDs(attackSkill) {
		if t.mz && id > attack && t.skills.get(id) != nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// isAttack is the condition that a skill is its user's Attack command. Of several, the highest id is.
func (t *translator) isAttack(s *skill) string {
	if s.isItem() || s.id != attack && !t.given[attackSkill][s.id] {
		return no
	}
	ids := t.attackSkills()
	i := slices.Index(ids, s.id)
	if i < 0 {
		return no
	}
	conditions := []string{choose(decide(s.id == attack), yes, keyed("self.attack_skill", "skill", s.id))}
	for _, higher := range ids[i+1:] {
		conditions = append(conditions, not(keyed("self.attack_skill", "skill", higher)))
	}
	return and(conditions...)
}

// writeOtherAttacks has those whose Attack is another skill counter with it, and use it when confused.
func (t *translator) writeOtherAttacks(ids []int) {
	counters, confusing := t.traits.in("counters"), t.statuses.in("compelled")
	use := func(s *skill, counter, confused string) {
		when := t.isAttack(s)
		counters.push("hooks", t.root.another().set("on", "targeted").set("from", "anyone").set("when", when).set("use", counter).Node)
		confusing.push("instead", t.root.another().set("when", when).set("use", confused).Node)
	}
	if s := t.skills.get(attack); s != nil {
		use(s, "counter", "confused_attack")
	}
	for _, id := range ids {
		s := t.skills.get(id)
		counter, b, _ := t.derive(t.actions, &s.entry, "counter", "counter")
		b.words("like", s.key, "as_counter")
		confused, b, _ := t.derive(t.actions, &s.entry, "confused", "confused")
		b.words("like", s.key, "as_confused")
		use(s, counter, confused)
	}
}

// elementRate is the factor that a skill's element has on whom, who is target or member.
func (t *translator) elementRate(s *skill, whom string) string {
	rate := func(id int) string { return t.ifGiven(elementRate, whom+".element_rate", "element", id, "1") }
	if id := s.Damage.ElementID.int(); id >= 0 {
		return rate(id)
	}
	return t.once("attack element "+whom, func() *yamltree.Node {
		const bareHands, none = 1, "-1"
		var rates []string
		matters := false
		for _, id := range slices.Compact(slices.Sorted(slices.Values(append(t.givenIDs(attackElement), bareHands)))) {
			has := t.ifGiven(attackElement, "self.attack_element", "element", id, no)
			if id == bareHands {
				has = or(has, "self.is_actor and not self.armed")
			}
			rates, matters = append(rates, choose(has, rate(id), none)), matters || rate(id) != "1"
		}
		// The highest rate among the user's elements. With none it is -1, and so 1.
		return t.root.scalar(choose(decide(matters), call("abs", call("max", rates...)), "1"))
	}).Text
}

// writeCalls has a skill run its common events, if the battle goes on. MV keeps only the last.
func (t *translator) writeCalls(b block, s *skill) {
	for _, event := range t.eventsCalledBy(s) {
		if t.interrupts() && t.mayForce(t.common[event].steps) {
			b.push("then", b.another().set("target", "self").set("apply", "acted").Node)
		}
		if key := t.eventAction(event); key != "" {
			b.push("then", b.another().set("when", "fight.allies > 0 and fight.enemies > 0").words("then", key).Node)
		}
		for _, note := range t.notesOf([]step{{call: event}}) {
			b.leaveOut(note, yes)
		}
	}
}

func (t *translator) eventsCalledBy(s *skill) (events []*commonEvent) {
	for _, e := range s.Effects {
		if e.Code.int() != callEvent || !s.inBattle() {
			continue
		}
		if !t.mz {
			events = nil
		}
		if event := t.events.get(e.DataID.int()); event != nil {
			events = append(events, event)
		}
	}
	return events
}
