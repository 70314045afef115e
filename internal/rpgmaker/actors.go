package rpgmaker

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/project"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// battleMembers is how many of the party fight.
const battleMembers = 4

// classOf returns an actor's class. Without one the engine cannot set the actor up, and neither does this.
func (t *translator) classOf(a *actor) *class {
	if a == nil {
		return nil
	}
	if c := t.classes.get(a.ClassID.int()); c != nil && c.topLevel() > 0 {
		return c
	}
	return nil
}

// topLevel is the highest level that all of the class's curves reach.
func (c *class) topLevel() int {
	top := math.MaxInt
	for _, curve := range c.Params {
		top = min(top, len(curve)-1)
	}
	return top
}

func (t *translator) writeActor(a *actor) {
	c := t.classOf(a)
	if c == nil {
		t.report(project.MissingEntry, &a.entry, a.ClassID, "its class, %s, does not exist or has no curves, so it cannot fight", named("class", a.ClassID.int()))
		return
	}
	t.writeCurves(c)
	level := func(n number) string { return decimal(float64(min(max(1, n.int()), c.topLevel()))) }
	b := t.define(t.creatures, &a.entry).set("like", "actor").set("level", level(a.InitialLevel)).set("levels", "1.."+level(a.MaxLevel))
	t.noteTags(b, &c.entry, "its class's ")
	stats := b.in("stats").set("actor_id", named("", a.id)).set("class_id", named("", c.id))
	for _, stat := range params {
		stats.set(stat, c.key+"."+stat+"[level]")
	}
	stats.set("next_exp", choose("level < "+level(a.MaxLevel), c.key+".next_exp[level]", "0"))
	t.writeOwnTraits(b, append(t.changesOf(&a.entry, a.Traits), t.changesOf(&c.entry, c.Traits)...))
	for _, key := range t.initialGear(a, c) {
		b.in("with").set(key, yes)
	}
	if t.mayAutoBattle(a, c) {
		b.in("with").set(t.autoBattle(c), yes)
	}
	if t.aimsAtLast[actorSide] {
		b.in("with").set(t.lastTarget(), yes)
	}
	if !t.actorsUseTP {
		b.in("resources").delete("tp")
	}
	b.put("actions", t.tacticsOf(c))
}

// writeCurves makes a class's table of stats by level.
func (t *translator) writeCurves(c *class) {
	t.once(c.key, func() *yamltree.Node {
		var rows strings.Builder
		rows.WriteString("level," + strings.Join(params[:], ",") + ",next_exp\n")
		for level := 1; level <= c.topLevel(); level++ {
			rows.WriteString(named("", level))
			for _, curve := range c.Params {
				rows.WriteString("," + curve[level].String())
			}
			rows.WriteString("," + decimal(c.expFor(level+1)-c.expFor(level)) + "\n")
		}
		table := newBlock(&c.entry).unless("", "doc", strings.TrimSpace(c.Name)).set("csv", rows.String())
		return t.root.in("tables").put(c.key, table.Node).Node
	})
}

// expFor is the experience that a level takes in all.
func (c *class) expFor(level int) float64 {
	n, p := float64(level), c.ExpParams
	total := p[0].value*math.Pow(n-1, 0.9+p[2].value/250)*n*(n+1)/(6+n*n/50/p[3].value) + float64((n-1)*p[1].value)
	if math.IsNaN(total) || math.Abs(total) > 1e15 {
		return 0
	}
	return math.Floor(total + 0.5)
}

// initialGear returns the traits for what an actor starts in, less what the engine takes off it.
func (t *translator) initialGear(a *actor, c *class) (keys []string) {
	own := slices.Concat(a.Traits, c.Traits)
	worn := make([]*gear, max(0, min(len(a.Equips), len(t.system.EquipTypes)-1)))
	typeOf := func(slot int, traits []trait) int {
		if slot == 1 && hasTrait(traits, slotType, 1) {
			return 1
		}
		return slot + 1
	}
	for slot := range worn {
		stock, kind := t.armors, "armor"
		if typeOf(slot, own) == 1 {
			stock, kind = t.weapons, "weapon"
		}
		if id := a.Equips[slot].int(); id != 0 {
			worn[slot] = mustExist(t, stock, kind, id, &a.entry, a.Equips[slot], "its initial equipment")
		}
	}
	for changed := true; changed; {
		changed = false
		for slot, g := range worn {
			traits := slices.Clone(own)
			for _, other := range worn {
				if other != nil {
					traits = append(traits, other.Traits...)
				}
			}
			if why := g.misfit(typeOf(slot, traits), traits); why != "" {
				t.report(project.GearDropped, &a.entry, a.Equips[slot], "it starts without %s, since %s", g, why)
				worn[slot], changed = nil, true
			}
		}
	}
	for slot, g := range worn {
		if g != nil && slot == 1 && g.isWeapon() {
			keys = append(keys, t.offHand(g))
		} else if g != nil {
			keys = append(keys, g.key)
		}
	}
	return keys
}

func (g *gear) isWeapon() bool { return strings.HasPrefix(g.key, "weapon") }

// misfit says why gear cannot be worn in a slot of some type, or is empty.
func (g *gear) misfit(equipType int, traits []trait) string {
	switch {
	case g == nil:
	case g.EtypeID.int() != equipType:
		return "that belongs in another slot"
	case hasTrait(traits, sealEquip, equipType):
		return "that slot is sealed"
	case g.isWeapon() && !hasTrait(traits, equipWeapon, g.WtypeID.int()):
		return "it cannot equip that type of weapon"
	case !g.isWeapon() && !hasTrait(traits, equipArmor, g.AtypeID.int()):
		return "it cannot equip that type of armor"
	}
	return ""
}

func (t *translator) writeGear() {
	for _, stock := range []list[gear]{t.weapons, t.armors} {
		for g := range stock.all {
			b := t.define(t.traits, &g.entry).words("slot", named("equip_type", g.EtypeID.int()))
			var changes []change
			for _, trait := range g.Traits {
				if trait.Code.int() == sealEquip && trait.DataID.int() != g.EtypeID.int() {
					b.words("slot", named("equip_type", trait.DataID.int()))
				}
			}
			for i, stat := range params {
				changes = append(changes, change{add, stat, g.Params[i], &g.entry})
			}
			if g.isWeapon() {
				changes = append(changes, change{set, "armed", one, &g.entry}, change{set, keyed("holds", "weapon_type", g.WtypeID.int()), one, &g.entry})
			}
			writeChanges(b, append(changes, t.changesOf(&g.entry, g.Traits)...))
			if g.isWeapon() && t.given[slotType][1] {
				t.offHand(g)
			}
		}
	}
}

// offHand returns the trait for a weapon as the second of two.
func (t *translator) offHand(g *gear) string {
	key, b, first := t.derive(t.traits, &g.entry, "off_hand", "off hand")
	if first {
		b.set("like", g.key).set("slot", "off_hand")
	}
	return key
}

func (t *translator) writeParties() {
	members := func(ids []number, what string) (keys []string) {
		for _, id := range ids {
			a := t.actors.get(id.int())
			if what != "" {
				mustExist(t, t.actors, "actor", id.int(), &t.system.entry, id, what)
			}
			if t.classOf(a) != nil && !slices.Contains(keys, a.key) && len(keys) < battleMembers {
				keys = append(keys, a.key)
			}
		}
		return keys
	}
	var testers, everyone []number
	for _, battler := range t.system.TestBattlers {
		testers = append(testers, battler.ActorID)
	}
	for a := range t.actors.all {
		everyone = append(everyone, number{value: float64(a.id)})
	}
	party, tested, b := members(t.system.PartyMembers, "the starting party"), members(testers, ""), t.groups.in("party")
	if len(party) == 0 {
		why := "the actors of the battle test"
		if party = tested; len(party) == 0 {
			party, why = append(members(everyone, ""), "")[:1], "the first actor"
		}
		b.leaveOut(fmt.Sprintf("who really joins: the game starts with nobody in the party, so this is %s", why), yes)
	}
	if party[0] == "" {
		party[0] = t.nobody()
	}
	b.set("doc", "The starting party.").words("members", party...)
	if len(tested) > 0 {
		t.groups.in("test_party").set("doc", "The actors of the editor's battle test, in their initial gear.").words("members", tested...)
	}
	stocked := t.root.another().set("doc", "The starting party with one of each item.").words("members", party...)
	for item := range t.items.all {
		if item.inBattle() {
			stocked.in("resources").in(item.key).set("start", "1").set("consumable", yes)
		}
	}
	if stocked.Get("resources") != nil {
		t.groups.put("stocked_party", stocked.Node)
	}
}
