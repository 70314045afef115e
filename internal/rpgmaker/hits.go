package rpgmaker

import (
	"fmt"
	"slices"

	"github.com/steelyard/steelyard/internal/yamltree"
)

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
	t.noteHit(b, s, target)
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

// noteHit names the ways in which a skill's hits can go otherwise than the engine's.
func (t *translator) noteHit(b block, s *skill, target *outcome) {
	if len(target.loss) > 0 && len(target.gain)+len(target.raise) > 0 {
		b.leaveOut("the recovery of a target that the same hit knocks out", yes)
	}
	scope := t.scope(s)
	if isArea(scope) && s.hasFormula() && t.feedsBack(s) {
		b.leaveOut("what its hit on one target changes for its formula on the next", yes)
	}
	reflected := at(hitKinds, s.HitType.int()) == "magical" && t.given[exParam][slices.Index(exParams, "mrf")]
	if several := isArea(scope) || isRandom(scope) || s.Repeats.value > 1; several && reflected && s.Damage.Type.int() >= hpDrain {
		b.leaveOut("who gains from its other hits, once one has been reflected", yes)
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
