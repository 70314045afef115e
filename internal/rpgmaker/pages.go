package rpgmaker

import (
	"slices"

	"github.com/steelyard/steelyard/internal/yamltree"
)

func (p *page) conditional() bool {
	c := &p.Conditions
	return c.TurnEnding || c.TurnValid || c.EnemyValid || c.ActorValid || c.SwitchValid
}

// atStart reports whether a page is for turn 0, before anyone has chosen.
func (p *page) atStart() bool {
	return p.Conditions.TurnValid && p.Conditions.TurnA.value == 0 && p.Conditions.TurnB.value == 0
}

// watchful reports whether a page's conditions can come to hold in the middle of a turn.
func (p *page) watchful() bool {
	return p.Conditions.EnemyValid || p.Conditions.ActorValid || p.Conditions.SwitchValid
}

// How often a page may run.
const (
	onceABattle = 0
	onceATurn   = 1
)

// maxRetests is how many more tests of pages one check may hold, for those that a later page can set off.
const maxRetests = 60

// A runningPage is one that can change a battle.
type runningPage struct {
	*page
	hooks []*yamltree.Node
}

// writePages makes a troop's pages its hooks.
func (t *translator) writePages(b block, troop *troop) {
	var running []runningPage
	forces := false
	for i := range troop.Pages {
		p := &troop.Pages[i]
		for _, note := range t.notesOfPage(p) {
			b.leaveOut(named("on page ", i+1)+", "+note, "events")
		}
		if t.matters(t.pages[p]) {
			running, forces = append(running, runningPage{p, t.pageHooks(b, troop, i)}), forces || t.mayForce(t.pages[p])
		}
	}
	if forces && t.mayHide(troop) {
		b.leaveOut("any action that is forced on a member who is hidden or has fled", "events")
	}
	forces = forces && !t.timeProgress()
	forcesAtStart := func(p runningPage) bool { return p.atStart() && t.mayForce(t.pages[p.page]) }
	if forces && slices.ContainsFunc(running, forcesAtStart) && slices.ContainsFunc(running, func(p runningPage) bool { return p.Conditions.TurnEnding }) {
		b.leaveOut("Turn End pages, at the extra turn end after an action that is forced before turn 1", "events")
	}
	if forces {
		b.push("hooks", t.forgetForcing().set("on", "round_end").Node)
	}
	t.writeCheck(b, running)
	if forces {
		t.writeExtraTurnEnd()
		b.push("hooks", b.another().words("on", "fight_start", "round_end").set("use", extraTurnEnd).Node)
	}
}

// writeCheck puts the pages' hooks in order. The engine starts from the top after each page that runs,
// so a page is followed by those before it that it can set off.
func (t *translator) writeCheck(b block, running []runningPage) {
	retests := 0
	var check func(from, to int)
	check = func(from, to int) {
		for i := from; i < to; i++ {
			b.push("hooks", running[i].hooks...)
			first := slices.IndexFunc(running[:i], func(other runningPage) bool { return t.maySetOff(running[i].page, other.page) })
			if first < 0 {
				continue
			}
			if retests += i - first; retests > maxRetests {
				b.leaveOut("the order of pages that set each other off: one may wait for the next check", "events")
			} else {
				check(first, i)
			}
		}
	}
	check(0, len(running))
}

func (t *translator) maySetOff(p, other *page) bool {
	c := &other.Conditions
	return t.anyStep(t.pages[p], func(s step) bool {
		return c.SwitchValid && (s.forces || s.sets == gameSwitch(c.SwitchID.int()) && s.formula != no) ||
			(c.EnemyValid || c.ActorValid) && (s.forces || s.wounds)
	})
}

func (t *translator) notesOfPage(p *page) []string {
	steps := t.pages[p]
	notes := t.notesOf(steps)
	endsItself := p.Conditions.SwitchValid && slices.ContainsFunc(steps, func(s step) bool {
		return s.sets == gameSwitch(p.Conditions.SwitchID.int()) && s.formula == no
	})
	if p.Span.int() > onceATurn && !endsItself && t.matters(steps) {
		notes = append(notes, "the span Moment, which runs once at each check and not for as long as it holds")
	}
	if !t.mz && p.watchful() && t.mayForce(steps) {
		notes = append(notes, "the action end that MV skips for one whom a forced action interrupts, so that its states last longer")
	}
	return notes
}

// mayHide reports whether a member of a troop starts hidden, or has a skill with which it flees.
func (t *translator) mayHide(troop *troop) bool {
	flees := func(action enemyAction) bool {
		s := t.skills.get(action.SkillID.int())
		return s != nil && slices.ContainsFunc(s.Effects, func(e effect) bool { return e.Code.int() == escape })
	}
	for _, member := range troop.Members {
		if e := t.enemies.get(member.EnemyID.int()); e != nil && (member.Hidden || slices.ContainsFunc(e.Actions, flees)) {
			return true
		}
	}
	return false
}

// pageHooks writes a page's action, and returns the hooks that run it.
func (t *translator) pageHooks(b block, troop *troop, index int) (hooks []*yamltree.Node) {
	p := &troop.Pages[index]
	c := &p.Conditions
	key, action, _ := t.derive(t.actions, &troop.entry, named("page", index+1), named("page ", index+1))
	action.set("target", "self")
	// The turn in which it last ran, plus 1.
	ran := named("self.page", index+1)
	hook := func(turn string, moments ...string) {
		conditions := []string{"events"}
		if c.TurnValid {
			conditions = append(conditions, choose(decide(turn == "0"), decide(p.atStart()), call("on_turn", turn, c.TurnA.String(), c.TurnB.String())))
		}
		if span := p.Span.int(); span == onceABattle {
			conditions = append(conditions, ran+" == 0")
		} else if span == onceATurn {
			conditions = append(conditions, ran+" <= "+turn)
		}
		if when := and(append(conditions, t.watchedBy(p))...); when != no {
			entry := b.another().set("name", troop.called()+named(", page ", index+1)).words("on", moments...).set("target", "self").set("when", when)
			if p.Span.int() <= onceATurn {
				entry.in("change").set(ran[len("self."):], sum(turn, "1")+" - "+ran)
			}
			hooks = append(hooks, entry.words("then", key).Node)
		}
	}
	if p.Span.int() <= onceATurn {
		b.in("resources").in(ran[len("self."):]).set("start", "0")
	}
	if !c.TurnEnding {
		hook("0", "fight_start")
	}
	switch {
	case p.atStart():
	case c.TurnEnding:
		hook("fight.round", "round_end")
	case p.watchful():
		hook("fight.round", "turn_start", "action_end", "round_end")
	default:
		hook("fight.round", "turn_start")
	}
	action.push("then", t.writeSteps(action, t.pages[p])...)
	return hooks
}

// watchedBy returns a page's conditions on hit points and switches.
func (t *translator) watchedBy(p *page) string {
	c := &p.Conditions
	var conditions []string
	if c.SwitchValid {
		conditions = append(conditions, gameSwitch(c.SwitchID.int()))
	}
	below := func(who string, percent number) string {
		return countAnyone(and(who, "member.life / member.mhp * 100 <= "+percent.String())) + " > 0"
	}
	if c.EnemyValid {
		conditions = append(conditions, below(isEnemyAt("member", c.EnemyIndex.int()), c.EnemyHp))
	}
	if c.ActorValid && c.ActorHp.value < 100 { // an actor who is not in the battle is unhurt
		conditions = append(conditions, below(isActorNumber("member", c.ActorID.String()), c.ActorHp))
	}
	return and(conditions...)
}
