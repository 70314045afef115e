package rpgmaker

import (
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/project"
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
