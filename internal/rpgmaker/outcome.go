package rpgmaker

import "slices"

// An outcome gathers what a hit or a command does to one battler. Each part is a formula.
type outcome struct {
	who        string // self or target
	loss, gain []string
	change     terms // by resource
	add        terms // by status, the conditions for it
	remove     terms
	growth     terms // by status, its stacks
	buffs      [8]buffing
	leave      []string

	restricts []string // for each restricting state, 1 if this user can add it
	raise     []string // the conditions for taking death away
	healFirst bool     // healing comes before that, and raises by itself
}

// terms are lists of formulas by name, in the order that they came.
type terms struct {
	names []string
	of    map[string][]string
}

func (t *terms) append(name, formula string) {
	if t.of == nil {
		t.of = map[string][]string{}
	}
	if t.of[name] == nil {
		t.names = append(t.names, name)
	}
	t.of[name] = append(t.of[name], formula)
}

// buffing is what moves one param's buff level.
type buffing struct {
	up, down           []string // each is 1 or 0
	upTurns, downTurns float64
}

// changeHP adds hit points, or takes them. low and high bound the amount.
func (o *outcome) changeHP(amount string, low, high float64) {
	if high > 0 {
		o.gain, o.healFirst = append(o.gain, choose(decide(low < 0), call("max", "0", amount), amount)), o.healFirst || len(o.raise) == 0
	}
	if low < 0 {
		o.loss = append(o.loss, choose(decide(high > 0), call("max", "0", minus(amount)), minus(amount)))
	}
}

func (t *translator) addState(o *outcome, id int, when string) {
	if id == death {
		o.loss = append(o.loss, choose(and(when, not(o.who+".immortal")), o.who+".hp", "0"))
	} else if s := t.states.get(id); s != nil {
		o.add.append(s.key, when)
	}
}

func (t *translator) removeState(o *outcome, id int, when string) {
	if id == death {
		o.raise = append(o.raise, when)
	} else if s := t.states.get(id); s != nil {
		o.remove.append(s.key, when)
	}
}

func (o *outcome) buff(param int, up bool, turns float64, when string) {
	if param < 0 || param >= len(params) {
		return
	}
	if b := &o.buffs[param]; up {
		b.up, b.upTurns = append(b.up, when), max(1, b.upTurns, turns)
	} else {
		b.down, b.downTurns = append(b.down, when), max(1, b.downTurns, turns)
	}
}

// write gives an action, or its self, the outcome's keys. lets is where it may name a roll.
// inherited holds the formulas that the action has already, by key, which are not written again.
func (o *outcome) write(b, lets block, inherited map[string]string) {
	total := func(in func() block, key string, parts []string) {
		if text := sum(parts...); text != "0" && text != inherited[key] {
			in().set(key, text)
		}
	}
	self := func() block { return b }
	if lost, name := sum(o.loss...), o.who+"_loss"; lost != "0" && lost != inherited["damage"] {
		lets.in("let").set(name, lost)
		b.set("damage", choose(o.who+".immortal", call("min", name, o.who+".hp - 1"), name))
		b.in("apply").set("at_zero", and(o.who+".immortal", name+" >= "+o.who+".hp"))
	}
	total(self, "heal", o.gain)
	for _, name := range o.change.names {
		total(func() block { return b.in("change") }, name, o.change.of[name])
	}
	for _, name := range o.remove.names {
		b.in("remove").set(name, or(o.remove.of[name]...))
	}
	for _, name := range o.add.names {
		b.in("apply").set(name, or(o.add.of[name]...))
	}
	for _, name := range o.growth.names {
		b.in("apply").in(name).set("stacks", sum(o.growth.of[name]...))
	}
	for i := range o.buffs {
		o.writeBuff(b, lets, params[i], &o.buffs[i])
	}
	b.unless(no, "leave", or(o.leave...))
}

// writeBuff moves a level from -2 to 2, which is kept as the stacks of two statuses.
func (o *outcome) writeBuff(b, lets block, stat string, buff *buffing) {
	if len(buff.up)+len(buff.down) == 0 {
		return
	}
	steps := o.who + "_" + stat + "_steps"
	net := sum(buff.up...)
	if len(buff.down) > 0 {
		net = binary(net, "-", sum(buff.down...))
	}
	lets.in("let").set(steps, net)
	move := func(status, opposite, by string, toward []string, turns float64) {
		application, stacks := b.in("apply").in(status), call("min", "0", by)
		held := o.who + ".turns." + status
		if len(toward) == 0 {
			application.set("when", o.who+".has."+status+" and "+steps+" != 0").set("stacks", stacks)
			return
		}
		left := binary(by, "-", o.who+".stacks."+opposite)
		application.set("when", or(left+" > 0", and(o.who+".has."+status, by+" < 0"))).set("stacks", choose(by+" > 0", left, by)).set("turns", call("max", held, decimal(turns)))
	}
	move(stat+"_up", stat+"_down", steps, buff.up, buff.upTurns)
	move(stat+"_down", stat+"_up", "-"+steps, buff.down, buff.downTurns)
}

// writeRevival lets the outcome raise the fallen, as taking death away or any healing does. It comes before write.
func (o *outcome) writeRevival(b block) {
	if len(o.raise)+len(o.gain) == 0 {
		return
	}
	fallen := o.who + ".hp <= 0"
	b.in("let").set("raised", or(o.raise...)).set("healed", sum(o.gain...))
	b.set("revive", "raised or healed > 0")
	// Getting up gives 1 hit point, which is part of the healing unless death was taken away first.
	o.gain = []string{"healed - " + operand(and(fallen, choose(decide(o.healFirst), yes, "not raised")), atomLevel)}
	o.add.append("lost_turn", fallen)
}

// exclude settles a hit that both adds and removes a state. removedFirst says which of the two comes first.
func (o *outcome) exclude(b block, status string, removedFirst, mz bool) {
	if removedFirst && mz || o.add.of[status] == nil || o.remove.of[status] == nil {
		return
	}
	removed := status + "_removed"
	b.in("let").set(removed, or(o.remove.of[status]...))
	o.remove.of[status] = []string{removed}
	if removedFirst { // in MV, a hit cannot add a state that it has just removed
		removed = and(removed, o.who+".has."+status)
	}
	o.add.of[status] = []string{and(not(removed), or(slices.Clone(o.add.of[status])...))}
}
