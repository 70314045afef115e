package rpgmaker

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/project"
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

func reachesFallen(scope int) bool {
	return scope == oneFallen || scope == allFallen || scope == anyAlly || scope == everyAlly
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

// writeHit writes what one hit of a skill does.
func (t *translator) writeHit(b block, s *skill) {
	lets, overwrites := b.in("let"), s.id == attack && !s.isItem() // the built-in has an Attack of its own
	let := func(name string, n number, usual float64) {
		if n.value != usual || overwrites {
			lets.number(name, n)
		}
	}
	let("success", s.SuccessRate, 100)
	let("tp_gain", s.TpGain, 0)
	target, user := &outcome{who: "target"}, &outcome{who: "self"}
	inherited := inheritedBy(s, target, user)
	if s.hasFormula() {
		t.writeFormula(b, s, target, user)
		let("variance", s.Damage.Variance, 0)
		if s.Damage.Critical || overwrites {
			lets.set("can_crit", decide(s.Damage.Critical))
		}
		if rate := t.elementRate(s, "target"); rate != "1" {
			lets.put("element", t.once(rate, func() *yamltree.Node { return lets.scalar(rate) }))
		}
	}
	removedFirst := map[string]bool{}
	for _, effect := range s.Effects {
		t.addEffect(target, s, effect)
		for _, status := range target.remove.names {
			removedFirst[status] = removedFirst[status] || target.add.of[status] == nil
		}
	}
	for _, status := range slices.Concat(target.add.names, target.remove.names) {
		if state := t.stateNamed(status); state != nil && state.RemoveByDamage && s.harms() && !slices.Contains(target.remove.of[status], shedBy(state)) {
			removedFirst[status] = removedFirst[status] || target.remove.of[status] == nil
			target.remove.append(status, shedBy(state))
		}
	}
	for _, status := range target.add.names {
		adds := target.add.of[status]
		target.exclude(b, status, removedFirst[status], t.mz)
		// A restriction that is added and then removed has still cancelled the target's actions.
		if state := t.stateNamed(status); state != nil && t.restricts(state.id) && target.remove.of[status] != nil && !removedFirst[status] {
			immune := t.ifGiven(stateResist, "target.immune", "state", state.id, no)
			target.add.append("lost_turn", and(status+"_removed", "target.restricted == 0", not(immune), or(adds...)))
		}
	}
	if several := slices.DeleteFunc(target.restricts, func(when string) bool { return when == no }); len(several) > 1 {
		target.add.append("was_free", and(operand(sum(several...), atomLevel)+" > 1", "target.restricted == 0"))
	}
	if len(target.loss) > 0 && len(target.gain)+len(target.raise) > 0 {
		b.leaveOut("the recovery of a target that the same hit knocks out", yes)
	}
	if reachesFallen(t.scope(s)) {
		target.writeRevival(b)
	}
	target.write(b, b, inherited[0])
	own := b.another()
	user.write(own, b, inherited[1])
	b.put("self", own.Node)
	if len(lets.Entries) == 0 {
		b.Entries = b.Without("let").Entries
	}
}

func (t *translator) stateNamed(key string) *state {
	var id int
	_, _ = fmt.Sscanf(key, "state%d", &id) // any other status is 0
	return t.states.get(id)
}

func (s *skill) harms() bool {
	return s.Damage.Type.int() == hpDamage || s.Damage.Type.int() == hpDrain
}

func (s *skill) heals() bool {
	return s.Damage.Type.int() == hpRecovery ||
		slices.ContainsFunc(s.Effects, func(e effect) bool { return e.Code.int() == recoverHP && e.Value1.value+e.Value2.value > 0 })
}

// inheritedBy starts the outcomes with what the built-in gives a skill of this kind, and returns that by key for each.
func inheritedBy(s *skill, target, user *outcome) [2]map[string]string {
	own := map[string]string{"tp": "if(lands, floor(tp_gain * self.tcr), 0)"}
	var theirs map[string]string
	switch s.Damage.Type.int() {
	case hpDamage, hpDrain:
		theirs, target.loss = map[string]string{"damage": "amount", "tp": "floor(50 * amount / target.mhp * target.tcr)"}, []string{"amount"}
	case hpRecovery:
		theirs, target.gain, target.healFirst = map[string]string{"heal": "amount"}, []string{"amount"}, true
	case mpDrain:
		own["mp"] = "if(count(everyone, member.has.reflecting) == 0, mp_drained, 0)"
		fallthrough
	case mpDamage:
		theirs = map[string]string{"mp": "-min(target.mp, amount)"}
	case mpRecovery:
		theirs = map[string]string{"mp": "amount"}
	}
	for _, resource := range []string{"mp", "tp"} {
		target.change.append(resource, theirs[resource])
		user.change.append(resource, own[resource])
	}
	return [2]map[string]string{theirs, own}
}

func (t *translator) addEffect(o *outcome, s *skill, e effect) {
	id, value := e.DataID.int(), e.Value1
	recovery := func(most string) string {
		amount := product(sum(product(most, value.String()), e.Value2.String()), "target.rec", choose(decide(s.isItem()), "self.pha", "1"))
		return choose("lands", call("floor", amount), "0")
	}
	switch e.Code.int() {
	case recoverHP:
		o.changeHP(recovery("target.mhp"), min(value.value, e.Value2.value), max(value.value, e.Value2.value))
	case recoverMP:
		o.change.append("mp", recovery("target.mmp"))
	case gainTP:
		o.change.append("tp", choose("lands", call("floor", value.String()), "0"))
	case addState:
		t.addStateEffect(o, s, e)
	case removeState:
		mustExist(t, t.states, "state", id, &s.entry, e.DataID, "an effect")
		t.removeState(o, id, and("lands", chance(value.String())))
	case addBuff:
		o.buff(id, true, value.value, "lands")
	case addDebuff:
		rate := choose(decide(t.given[debuffRate][id]), "target.debuff_rate["+at(params[:], id)+"_down]", "1")
		o.buff(id, false, value.value, and("lands", chance(product(rate, "luck"))))
	case removeBuff, removeDebuff:
		if stat := at(params[:], id); stat != "" {
			o.remove.append(stat+choose(decide(e.Code.int() == removeBuff), "_up", "_down"), "lands")
		}
	case escape:
		o.leave = append(o.leave, choose(decide(id == 0), "lands", no))
	case grow:
		if stat := at(params[:], id); stat != "" && value.value >= 1 {
			o.growth.append(t.growth(stat), choose("lands", value.String(), "0"))
		}
	case learnSkill:
		if taught := mustExist(t, t.skills, "skill", id, &s.entry, e.DataID, "an effect"); taught != nil {
			o.add.append(t.learned(taught), "lands and target.is_actor")
		}
	}
}

func (t *translator) addStateEffect(o *outcome, s *skill, e effect) {
	rate := func(id int) string { return t.ifGiven(stateRate, "target.state_rate", "state", id, "1") }
	if id := e.DataID.int(); id != 0 {
		p := e.Value1.String()
		if at(hitKinds, s.HitType.int()) != "" {
			p = product(p, rate(id), "luck")
		}
		mustExist(t, t.states, "state", id, &s.entry, e.DataID, "an effect")
		t.addState(o, id, and("lands", chance(p)))
		o.restricts = append(o.restricts, decide(t.restricts(id)))
		return
	}
	for _, id := range t.givenIDs(attackState) {
		rolls, p := keyed("self.attack_rolls", "state", id), product(e.Value1.String(), keyed("self.attack_state", "state", id), rate(id), "luck")
		t.addState(o, id, and(rolls+" > 0", "lands", call("any_of", rolls, p)))
		o.restricts = append(o.restricts, and(decide(t.restricts(id)), rolls+" > 0"))
	}
}

type scriptKey struct {
	source string
	use    scriptUse
}

func (t *translator) script(source string, use scriptUse) *script {
	key := scriptKey{source, use}
	if t.scripts[key] == nil {
		t.scripts[key] = t.translateScript(source, use)
	}
	return t.scripts[key]
}

func (t *translator) formulaOf(s *skill) *script {
	return t.script(s.formula(), scriptUse{user: "self", target: "target"})
}

// suppliedFormula returns what an extension gives in place of a skill's formula, or nil.
func (t *translator) suppliedFormula(s *skill) *yamltree.Node {
	for _, path := range [][]string{{"let", "formula"}, {"damage"}, {"heal"}} {
		if n := t.supplied("actions", &s.entry, path...); n != nil {
			return n
		}
	}
	return nil
}

func (t *translator) writeFormula(b block, s *skill, target, user *outcome) {
	script, lets := t.formulaOf(s), b.in("let")
	text := afterPaying(b, s, script.number())
	lets.put("formula", t.once("formula "+text, func() *yamltree.Node { return lets.scalar(text) }))
	for _, let := range script.lets {
		lets.set(let[0], afterPaying(b, s, let[1]))
	}
	for _, change := range script.changes {
		if change.who == "self" {
			t.addSideEffect(user, change)
		} else {
			t.addSideEffect(target, change)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(script.locals)) {
		if v := script.locals[name]; strings.HasPrefix(name, memoryMark) {
			t.store(user, name, v.orZero(), and("lands", not(script.thrown)))
		}
	}
	if isArea(t.scope(s)) && t.feedsBack(s) {
		b.leaveOut("what its hit on one target changes for its formula on the next", yes)
	}
	if t.suppliedFormula(s) != nil {
		return
	}
	if script.fault != "" {
		t.report(project.FormulaFails, &s.entry, s.Damage.Type, "its formula fails without plugins, and so gives 0: %s", script.fault)
		b.leaveOut(fmt.Sprintf("its formula, which gives 0 as it would without plugins, since %s: %s", script.fault, excerpt(s.formula())), yes)
	} else if len(script.skipped) > 0 {
		what := strings.Join(script.skipped, "; ")
		t.report(project.NotTranslated, &s.entry, s.Damage.Type, "its formula could not be translated in full: %s", what)
		b.leaveOut(choose(decide(script.thrown == no), "part of its formula, which could not be translated: ", "its formula, which could not be translated and gives 0: ")+what, yes)
	}
	for _, name := range mentioned(script.result.nan) {
		if variable, ok := strings.CutSuffix(name, wasSet); ok && !t.stored(name) {
			b.leaveOut(fmt.Sprintf("the value of %s: until the game sets it, this formula gives 0", variable), variable+" == 0 and not variables_set")
			t.params[variable] = true
		}
	}
}

// feedsBack reports whether one hit of a skill can change what its formula gives on another target.
func (t *translator) feedsBack(s *skill) bool {
	script := t.formulaOf(s)
	text := strings.Join(script.formulas(), " ")
	reads := func(name string) bool { return strings.Contains(text, name) }
	for name := range script.locals {
		if strings.HasPrefix(name, memoryMark) && reads(name) {
			return true
		}
	}
	kind := s.Damage.Type.int()
	return slices.ContainsFunc(script.changes, func(e sideEffect) bool { return e.who == "self" }) ||
		reads("member.") && s.harms() || reads("self.tp") && s.TpGain.value > 0 ||
		reads("self.life") && (kind == hpDrain || t.scope(s) != allFoes) || reads("self.mp") && (kind == mpDrain || t.scope(s) != allFoes)
}

// afterPaying has a formula see its user's MP and TP with the skill's cost taken off, as the engine's do.
func afterPaying(b block, s *skill, text string) string {
	for _, cost := range costsOf(s) {
		held, left := "self."+cost[0], cost[0]+"_left"
		if !strings.Contains(text, held) {
			continue
		}
		if text = strings.ReplaceAll(text, held, left); b.in("once").Get(left) == nil {
			b.in("once").set(left, call("max", "0", binary(held, "-", cost[1])))
		}
	}
	return text
}

func (t *translator) addSideEffect(o *outcome, e sideEffect) {
	when, first := and("lands", e.when), e.args[0]
	resource := strings.ToLower(e.method[len(e.method)-2:])
	switch {
	case e.method == "addState":
		t.addState(o, int(first.low), when)
	case e.method == "removeState":
		t.removeState(o, int(first.low), when)
	case e.method == "addBuff" || e.method == "addDebuff":
		o.buff(int(first.low), e.method == "addBuff", min(e.args[1].high, 1000), when)
	default:
		if strings.HasPrefix(e.method, "set") {
			first = arithmetic(first, "-", between(o.who+"."+resource, 0, endless))
		}
		if amount := choose(when, first.orZero(), "0"); resource == "hp" {
			o.changeHP(amount, first.low, first.high)
		} else {
			o.change.append(resource, amount)
		}
	}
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
