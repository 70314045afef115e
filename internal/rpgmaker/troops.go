package rpgmaker

import (
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/project"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// nobody returns the creature that stands in for the members of an empty side.
func (t *translator) nobody() string {
	const key = "nobody"
	if t.creatures.Get(key) == nil {
		b := t.creatures.in(key).set("like", "enemy").set("doc", "It is out from the start.")
		stats := b.in("stats").set("hp", "0")
		for _, stat := range params {
			stats.set(stat, "0")
		}
	}
	return key
}

func (t *translator) writeTroop(troop *troop) {
	b := t.define(t.groups, &troop.entry)
	seen := false
	for _, member := range troop.Members {
		e := mustExist(t, t.enemies, "enemy", member.EnemyID.int(), &troop.entry, member.EnemyID, "a member")
		switch {
		case e == nil:
			continue
		case member.Hidden:
			b.push("members", b.another().set("creature", e.key).set("reserve", yes).Node)
		default:
			b.words("members", e.key)
		}
		if seen = seen || !member.Hidden; e.blank() {
			t.report(project.BlankEntry, &troop.entry, member.EnemyID, "its member %s is a blank entry", e.key)
		}
	}
	if seen {
		t.encounters = append(t.encounters, troop.key)
	} else if !troop.blank() {
		t.report(project.BlankEntry, &troop.entry, troop.ID, "it has no enemy in sight, so it is won at once")
	}
	if b.Get("members") == nil {
		b.words("members", t.nobody())
		return
	}
	t.writePages(b, troop)
}

func (p *page) conditional() bool {
	c := &p.Conditions
	return c.TurnEnding || c.TurnValid || c.EnemyValid || c.ActorValid || c.SwitchValid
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

// maxPasses is how often the pages are gone through at one moment, where one can set off another before it.
const maxPasses = 3

// writePages makes a troop's pages its hooks.
func (t *translator) writePages(b block, troop *troop) {
	var hooks []*yamltree.Node
	watchful, running, forces := 0, 0, false
	for i := range troop.Pages {
		p := &troop.Pages[i]
		for _, note := range t.notesOf(t.pages[p]) {
			b.leaveOut(named("on page ", i+1)+", "+note, "events")
		}
		if !t.matters(t.pages[p]) {
			continue
		}
		hooks, forces = append(hooks, t.pageHooks(b, troop, i)...), forces || t.mayForce(t.pages[p])
		if running++; p.watchful() {
			watchful++
		}
	}
	if forces && slices.ContainsFunc(b.Get("members").Items, func(member *yamltree.Node) bool { return member.Get("reserve") != nil }) {
		b.leaveOut("any action that is forced on a member who is still hidden", "events")
	}
	if forces && !t.timeProgress() {
		b.push("hooks", t.forgetForcing().set("on", "round_end").Node)
	}
	for range min(maxPasses, 1+min(watchful, running-1)) {
		b.push("hooks", hooks...)
	}
	if forces && !t.timeProgress() {
		b.push("hooks", b.another().words("on", "fight_start", "round_end").set("use", t.extraTurnEnd()).Node)
	}
}

func (t *translator) mayForce(steps []step) bool {
	return t.forces && slices.ContainsFunc(steps, func(s step) bool {
		return s.forces || t.mayForce(s.then) || t.mayForce(s.orElse) || s.call != nil && t.mayForce(t.common[s.call].steps)
	})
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
			conditions = append(conditions, choose(decide(turn == "0"), decide(c.TurnA.value == 0 && c.TurnB.value == 0), call("on_turn", turn, c.TurnA.String(), c.TurnB.String())))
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
	case c.TurnValid && c.TurnA.value == 0 && c.TurnB.value == 0:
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

// writeMap makes a map's encounter list a weighted group, and one more for each region that has a list of its own.
func (t *translator) writeMap(m *gameMap) {
	area := project.Area{Group: m.key}
	regions := map[int]bool{}
	var met []encounter
	for _, e := range m.encounters {
		if troop := mustExist(t, t.troops, "troop", e.TroopID.int(), &m.entry, e.TroopID, "an encounter"); troop != nil && e.Weight.value > 0 {
			met, area.Encounters = append(met, e), append(area.Encounters, project.Meeting{Group: troop.key, Regions: e.RegionSet})
			if troop.blank() && len(troop.Members) == 0 {
				t.report(project.BlankEntry, &m.entry, e.TroopID, "its encounter %s is a blank entry", troop.key)
			}
			for _, region := range e.RegionSet {
				regions[region] = true
			}
		}
	}
	if len(met) == 0 {
		return
	}
	write := func(b block, within func(encounter) bool) {
		var same []change
		for _, e := range met {
			if within(e) {
				same = append(same, change{add, named("troop", e.TroopID.int()), e.Weight, &m.entry})
			}
		}
		for _, weights := range byStat(same, add) {
			writeTotal(b.in("one_of"), weights, "")
		}
	}
	b := t.define(t.groups, &m.entry)
	write(b, func(encounter) bool { return true })
	for i, region := range slices.Sorted(maps.Keys(regions)) {
		key, part, first := t.derive(t.groups, &m.entry, named("region", region), named("region ", region))
		if first {
			write(part, func(e encounter) bool { return len(e.RegionSet) == 0 || slices.Contains(e.RegionSet, region) })
		}
		if i == 0 {
			b.leaveOut("its regions: this is all of its troops, and a group such as "+key+" is those of one region", yes)
		}
	}
	t.areas = append(t.areas, area)
}
