package rpgmaker

import (
	"slices"

	"github.com/steelyard/steelyard/internal/yamltree"
)

// The event commands that act on battlers.

// The sides, as Force Action numbers them.
const (
	enemySide = 0
	actorSide = 1
)

var (
	standing      = anyone[:1]
	deadOrAlive   = anyone[:3]
	stillInHiding = anyone[3:]
)

// whom returns the condition on target for those whom a command names, and where its other parameters start.
func whom(c *command) (condition string, next int) {
	if code := c.Code.int(); code >= enemyHP {
		return whichEnemy(c.int(0)), 1
	}
	if c.int(0) != 0 {
		return and("target.is_actor", or(variable(c.int(1))+" == 0", isActorNumber("target", variable(c.int(1))))), 2
	}
	return whichActor(c.int(1)), 2
}

func whichEnemy(index int) string {
	return choose(decide(index < 0), "not target.is_actor", isEnemyAt("target", index))
}

func whichActor(id int) string {
	return choose(decide(id == 0), "target.is_actor", isActorNumber("target", named("", id)))
}

// on returns the step that has an outcome befall some battlers.
func on(targets []string, condition, reads string, fill func(o *outcome, b block)) step {
	return step{formula: condition + " " + reads, act: func(b block) {
		o := &outcome{who: "target"}
		b.words("target", targets...).unless(yes, "when", condition)
		fill(o, b)
		o.write(b, b, nil)
	}}
}

// amountOf reads an operation, a kind of operand and the operand, from the parameter at i on.
func amountOf(c *command, i int) value {
	amount := constant(c.number(i + 2))
	if c.int(i+1) != 0 {
		amount = anyNumber(variable(c.int(i + 2)))
	}
	if c.int(i) != 0 {
		return between(minus(amount.text), -amount.high, -amount.low)
	}
	return amount
}

func (r *commandReader) battleCommand(c *command) step {
	who, i := whom(c)
	amount := amountOf(c, i)
	switch code := c.Code.int(); code {
	case actorHP, enemyHP:
		return on(standing, who, amount.text, func(o *outcome, _ block) {
			if o.changeHP(amount.text, amount.low, amount.high); len(o.loss) > 0 && c.int(i+3) == 0 {
				o.loss[0] = call("min", o.loss[0], "target.hp - 1")
			}
		})
	case actorMP, enemyMP, actorTP, enemyTP:
		resource := choose(decide(code == actorMP || code == enemyMP), "mp", "tp")
		return on(deadOrAlive, who, amount.text, func(o *outcome, _ block) { o.change.append(resource, amount.text) })
	case actorState, enemyState:
		return r.changeState(c, who, c.int(i) == 0, c.int(i+1))
	case actorRecover, enemyRecover:
		return on(deadOrAlive, who, "", func(o *outcome, b block) {
			b.set("revive", yes).put("remove", r.allStates())
			o.gain = []string{"1e15"}
			o.change.append("mp", "1e15")
			o.add.append("lost_turn", "target.hp <= 0")
		})
	case actorParam:
		return r.changeParam(c, who)
	case actorSkill:
		return r.changeSkill(c, who)
	case changeItems:
		if item := r.items.get(c.int(0)); item != nil && item.inBattle() {
			amount = amountOf(c, 1)
			return on(deadOrAlive, "target.is_actor and target.place == 1", amount.text, func(o *outcome, _ block) { o.change.append(item.key, amount.text) })
		}
	case enemyAppear:
		return on(stillInHiding, who, "", func(_ *outcome, b block) { b.set("enter", yes) })
	case enemyTransform:
		if e := mustExist(r.translator, r.enemies, "enemy", c.int(1), r.of, c.Code, "a command"); e != nil {
			r.changesEnemies = true
			return on(anyone, who, "", func(_ *outcome, b block) { b.set("become", e.key) })
		}
	case forceAction:
		return r.force(c)
	case abortBattle:
		return on(anyone, yes, "", func(o *outcome, _ block) { o.leave = []string{yes} })
	case gameOver:
		return on(standing, "target.is_actor", "", func(o *outcome, _ block) { o.loss = []string{"target.hp"} })
	}
	return step{}
}

// wounds reports whether a command can take hit points, or change their maximum.
func (r *commandReader) wounds(c *command) bool {
	const maxHP = 0
	_, i := whom(c)
	switch c.Code.int() {
	case actorHP, enemyHP:
		return amountOf(c, i).low < 0
	case actorState, enemyState:
		s := r.states.get(c.int(i + 1))
		return s != nil && (s.id == death || hasTrait(s.Traits, paramRate, maxHP))
	case actorParam, enemyTransform:
		return true
	}
	return false
}

func (r *commandReader) changeState(c *command, who string, adds bool, id int) step {
	switch {
	case mustExist(r.translator, r.states, "state", id, r.of, c.Code, "a command") == nil:
		return step{}
	case adds:
		return on(standing, who, "", func(o *outcome, _ block) { r.addState(o, id, yes) })
	case id == death:
		return on(anyone[1:3], who, "", func(_ *outcome, b block) { b.set("revive", yes).set("apply", "lost_turn") })
	}
	return on(standing, who, "", func(o *outcome, _ block) { r.removeState(o, id, yes) })
}

func (r *commandReader) changeParam(c *command, who string) step {
	stat, amount := at(params[:], c.int(2)), amountOf(c, 3)
	if stat == "" || amount.high < 0 {
		return step{note: "the command Change Parameter, where it lowers one"}
	}
	return on(deadOrAlive, who, amount.text, func(o *outcome, _ block) { o.growth.append(r.growth(stat), amount.text) })
}

func (r *commandReader) changeSkill(c *command, who string) step {
	s := mustExist(r.translator, r.skills, "skill", c.int(3), r.of, c.Code, "a command")
	if s == nil || c.int(2) != 0 {
		return step{note: "the command Change Skill, where it takes one away"}
	}
	r.give(addSkill, s.id)
	return on(deadOrAlive, who, "", func(o *outcome, _ block) { o.add.append(r.learned(s), yes) })
}

func (t *translator) allStates() *yamltree.Node {
	return t.once("all states", func() *yamltree.Node {
		b := t.root.another().words("all", "at_zero")
		for s := range t.ailments {
			b.words("all", s.key)
		}
		return b.Get("all")
	})
}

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
	aims := slices.Contains([]int{oneFoe, oneAlly, oneFallen, anyAlly}, r.scope(s))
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
	if scope := r.scope(s); scope == oneFallen || scope == allFallen {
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

// extraTurnEnd returns the action for the turn end that follows an action forced outside a turn.
func (t *translator) extraTurnEnd() string {
	const key = "extra_turn_end"
	if t.actions.Get(key) != nil {
		return key
	}
	b := t.actions.in(key).set("target", "everyone").set("when", "self.forced")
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
	return key
}
