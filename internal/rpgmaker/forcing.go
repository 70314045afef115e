package rpgmaker

import (
	"github.com/steelyard/steelyard/internal/yamltree"
)

// force reads Force Action. The skill is used at once, in place of whatever its user would have done this turn.
func (r *commandReader) force(c *command) step {
	const lastTarget, randomTarget = -2, -1
	s := mustExist(r.translator, r.skills, "skill", c.int(2), r.of, c.Code, "a command")
	if s == nil {
		return step{}
	}
	side, who, index := enemySide, whichEnemy(c.int(1)), c.int(3)
	if c.int(0) != enemySide {
		side, who = actorSide, whichActor(c.int(1))
	}
	aims := isAimed(r.scope(s))
	r.forces, r.aimsAtLast[side] = true, r.aimsAtLast[side] || aims && index == lastTarget
	// Of several whom one command names, the engine has only the last act.
	if who == "target.is_actor" || who == "not target.is_actor" {
		who = and(who, "target.place == "+call("highest", "everyone", "member.place", choose(decide(side == actorSide), "member.is_actor", "not member.is_actor")))
	}
	order := on(standing, who, "", func(o *outcome, b block) {
		use := b.another().set("use", r.forced(s)).set("by", "target")
		switch {
		case !aims:
		case index == randomTarget:
			use.put("aim", r.byTargetRate())
		default:
			use.set("aim", "target.place == "+choose(decide(index == lastTarget), "self.last_target", named("", index+1)))
		}
		if r.interrupts() {
			b.push("then", b.another().set("target", "everyone").set("when", "target.has.acted").set("apply", "lost_turn").Node)
		}
		b.push("then", use.Node)
		o.add.append("lost_turn", yes)
		o.change.append("forced", "1")
	})
	order.forces = true
	if needsFallen(r.scope(s)) {
		order.note = "the cost and events of " + s.String() + ", if it is forced while nobody has fallen"
	}
	return order
}

// forced returns the action for a skill that is used whether or not it could be.
func (t *translator) forced(s *skill) string {
	key, b, first := t.derive(t.actions, &s.entry, "forced", "forced")
	if first {
		b.set("like", s.key).delete("requires")
		for _, cost := range costsOf(s) {
			b.in("cost").set(cost[0], call("min", "self."+cost[0], cost[1]))
		}
	}
	return key
}

// lastTarget returns the trait of those who remember the place of whom they last aimed at.
func (t *translator) lastTarget() string {
	const key = "remembers_target"
	if t.traits.Get(key) == nil {
		b := t.traits.in(key)
		b.in("resources").in("last_target").set("start", "1")
		hook := b.another().set("name", "last target").set("on", "targeted").set("of", "anyone").set("from", "self")
		hook.in("change").set("last_target", "trigger.subject.place - last_target")
		b.push("hooks", hook.Node)
	}
	return key
}

// counters returns an apply that moves the counter of every state and buff that a target bears, where it is above a floor.
func (t *translator) counters(by, floor string) *yamltree.Node {
	b := t.root.another()
	move := func(status string) {
		turns := "target.turns." + status
		b.in(status).set("when", and("target.has."+status, turns+" > "+floor)).set("stacks", "0").set("turns", turns+" "+by)
	}
	for s := range t.ailments {
		if s.timed() {
			move(s.key)
		}
	}
	for _, stat := range params {
		move(stat + "_up")
		move(stat + "_down")
	}
	return b.Node
}

// writeForcing gives the battlers' shared trait what a forced action does to the end of its turn.
func (t *translator) writeForcing(b block) {
	if !t.forces {
		return
	}
	b.in("resources").in("forced").set("start", "0").set("max", "1").set("shared", "fight")
	b.push("hooks", t.forgetForcing().set("on", "round_start").Node)
	if t.interrupts() {
		acted := t.statuses.in("acted").set("doc", "It has acted this turn, so a forced action ends its further ones.")
		acted.push("hooks", b.another().set("on", "round_start").set("remove", "acted").Node)
		b.push("hooks", b.another().set("name", "acted").set("on", "action_end").set("when", "self.extra_actions").set("apply", "acted").Node)
	}
	if t.forcingHoldsCounters {
		b.push("hooks", b.another().set("name", "forced turn").set("on", "round_end").set("when", "self.forced").put("apply", t.counters("+ 1", "0")).Node)
	}
}

// interrupts reports whether an action can be forced between two of one battler's.
func (t *translator) interrupts() bool { return len(t.given[extraAction]) > 0 && !t.timeProgress() }

func (t *translator) forgetForcing() block {
	hook := t.root.another().set("name", "forced turn").set("target", "self").set("when", "self.forced")
	hook.in("change").set("forced", "-1")
	return hook
}

// extraTurnEnd is the action for the turn end that follows an action forced outside a turn.
const extraTurnEnd = "extra_turn_end"

func (t *translator) writeExtraTurnEnd() {
	if t.actions.Get(extraTurnEnd) != nil {
		return
	}
	b := t.actions.in(extraTurnEnd).set("target", "everyone").set("when", "self.forced")
	b.push("then", b.another().set("use", "regeneration").set("by", "target").Node)
	if !t.forcingHoldsCounters {
		drop := b.another().set("target", "everyone").put("apply", t.counters("- 1", "0"))
		for s := range t.ailments {
			if s.AutoRemovalTiming.int() == atTurnEnd {
				drop.Get("apply").Get(s.key).Get("when").Text = and("target.has."+s.key, "target.turns."+s.key+" > 1")
				drop.in("remove").set(s.key, "target.turns."+s.key+" <= 1")
			}
		}
		b.push("then", drop.Node)
	}
}
