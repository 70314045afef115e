package rpgmaker

import (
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
