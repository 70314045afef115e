package rpgmaker_test

import (
	"cmp"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
)

var (
	kills     = fields{"effects": list(effect(21, 1, 1, 0))}
	harmless  = fields{"params": stats(100, 0)}
	atStart   = onTurn(0, 0)
	sureToHit = trait(22, 0, 1)
	asleep    = fields{"restriction": 4, "removeByDamage": true, "chanceByDamage": 100}
)

// Each story changes the arena, and its result is worked out by hand from the engine's rules.
var stories = []struct {
	name        string
	edit        edit
	list        string // actor1's; skill1 by default, and its own play for "-"
	yaml, fight string
	setup       app.Setup
	win, rounds float64
	rolled      bool
}{
	{name: "the arena itself", win: 1, rounds: 10},
	{name: "a counter takes the place of the hit", edit: edit{"enemy1": {"traits": list(sureToHit, trait(22, 6, 1))}}, rounds: 5},
	{name: "one who cannot move does not counter", win: 1, rounds: 10, edit: edit{
		"enemy1": {"traits": list(sureToHit, trait(22, 6, 1))}, "state2": {"restriction": 4}, "troop1": pages(page(atStart, 0, command(0, 333, 0, 0, 2))),
	}},
	{name: "MZ counters with the skill that replaces Attack", rounds: 2, edit: edit{ // 40 + 10 a round
		"enemy1": {"traits": list(sureToHit, trait(22, 6, 1), trait(35, 3, 1))}, "skill3": {"damage": damage(1, "40")},
	}},
	{name: "a reflected spell lands on its user", list: "skill3", rounds: 3, edit: edit{ // 30 + 10 a round
		"enemy1": {"traits": list(sureToHit, trait(22, 5, 1))}, "skill3": {"hitType": 2, "damage": damage(1, "30")},
	}},
	{name: "a reflected drain feeds the reflector", list: "skill3", fight: "actor1 vs enemy1:hp=10", rounds: 5, edit: edit{
		// The enemy attacks only at more than 15 HP, which it has from the first drain on.
		"enemy1": {"traits": list(sureToHit, trait(22, 5, 1)), "actions": list(uses(1, 5, 2, 0, 0.05), uses(4, 9, 2, 0.3, 1), uses(1, 5))},
		"skill3": {"hitType": 2, "damage": damage(5, "10")}, "skill4": {"damage": damage(1, "10")},
	}},
	{name: "a substitute covers one who is low", fight: "actor1:hp=20 actor2:atk=0 vs enemy1:mhp=110", win: 1, rounds: 11, edit: edit{
		"actor2": {"traits": list(trait(62, 2, 1), trait(23, 0, 0))},
	}},
	{name: "one who is revived waits for the next turn", fight: "actor1:hp=10 actor2:agi=500 vs enemy1:mhp=110", win: 1, rounds: 7, edit: edit{
		"actor2": {"traits": list(trait(23, 0, 0), trait(43, 3, 1))},
		"skill3": {"scope": 9, "mpCost": 20, "effects": list(effect(22, 1, 1, 0), effect(11, 0, 0.5, 0))},
	}},
	{name: "an enemy picks a revival with nobody to revive", win: 0.5, rounds: 1.5, rolled: true, edit: edit{
		"enemy1": {"params": stats(20, 100), "actions": list(uses(1, 5), uses(3, 5))}, "skill3": {"scope": 9, "effects": list(effect(22, 1, 1, 0))},
	}},
	{name: "a hidden member acts from the turn after it appears", rounds: 7, edit: appearing},
	{name: "no_events leaves it hidden, which does not prevent victory", setup: app.Setup{Modes: []string{"no_events"}}, win: 1, rounds: 10, edit: appearing},
	{name: "a transformed enemy keeps its HP and chooses anew", rounds: 6, edit: edit{ // 4 × 10, then 30 a round
		"enemy2": {"params": stats(100, 30)}, "troop1": pages(page(fields{"enemyValid": true, "enemyHp": 50}, 0, command(0, 336, 0, 2))),
	}},
	{name: "a forced action replaces the turn, and ignores its cost", rounds: 6, edit: edit{
		"skill3": {"mpCost": 99, "damage": damage(1, "50")}, "troop1": pages(page(onTurn(2, 0), 0, command(0, 339, 0, 0, 3, -2))),
	}},
	{name: "one forced outside a turn brings an extra turn end", fight: "actor1 vs troop1:mhp=999", rounds: 9, edit: edit{
		"system": {"optSlipDeath": true}, "actor1": {"traits": list(trait(22, 7, -0.1))}, "enemy1": harmless,
		"skill3": {"scope": 11}, "troop1": pages(page(atStart, 0, command(0, 339, 0, 0, 3, -1))),
	}},
	{name: "MZ drops counters after a forced action", rounds: 3, edit: forcedWhileStunned(nil)},
	{name: "MV 1.6 does not", rounds: 4, edit: forcedWhileStunned(mv)},
	{name: "an aborted battle is not won", rounds: 3, edit: edit{"troop1": pages(page(onTurn(3, 0), 0, command(0, 340)))}},
	{name: "a page sets off one before it", win: 1, rounds: 2, edit: edit{"troop1": pages(
		page(onSwitch(1), 0, command(0, 331, -1, 1, 0, 999, true)),
		page(fields{"turnEnding": true, "turnValid": true, "turnA": 2}, 0, command(0, 121, 1, 1, 0)),
	)}},
	{name: "and that one runs before those after it", rounds: 1, edit: edit{"troop1": pages(
		page(onSwitch(1), 0, command(0, 311, 0, 0, 1, 0, 999, true), command(0, 121, 1, 1, 1)),
		page(onTurn(1, 0), 0, command(0, 121, 1, 1, 0)),
		page(onSwitch(1), 0, command(0, 331, -1, 1, 0, 999, true), command(0, 314, 0, 0)),
	)}},
	{name: "a chain of five pages runs upward at one check", win: 1, edit: edit{"troop1": pages(
		page(onSwitch(4), 0, command(0, 331, -1, 1, 0, 999, true)), page(onSwitch(3), 0, command(0, 121, 4, 4, 0)),
		page(onSwitch(2), 0, command(0, 121, 3, 3, 0)), page(onSwitch(1), 0, command(0, 121, 2, 2, 0)), page(atStart, 0, command(0, 121, 1, 1, 0)),
	)}},
	{name: "a forced action ends the turn of one with more actions", win: 1, rounds: 6, edit: edit{ // 10, then 20 a round
		"actor1": {"traits": list(trait(61, 0, 1))}, "troop1": pages(page(fields{"enemyValid": true, "enemyHp": 90}, 0, command(0, 339, 0, 0, 1, -1))),
	}},
	{name: "and so does one that its own skill calls for", list: "skill3", win: 1, rounds: 10, edit: edit{
		"actor1": {"traits": list(trait(61, 0, 1))}, "skill3": {"damage": damage(1, "10"), "effects": list(effect(44, 1, 0, 0))},
		"enemy1": harmless, "event1": {"list": list(command(0, 339, 0, 0, 1, -1))},
	}},
	{name: "a page runs once a turn", win: 1, rounds: 5, edit: edit{
		"troop1": pages(page(fields{"enemyValid": true, "enemyHp": 90}, 1, command(0, 331, 0, 1, 0, 10, true))),
	}},
	{name: "an event that may not kill leaves 1 HP", win: 1, rounds: 1, edit: edit{"troop1": pages(page(atStart, 0, command(0, 311, 0, 0, 1, 0, 999, false), command(0, 331, 0, 1, 0, 999, false)))}},
	{name: "a branch takes one way, though it changes its own condition", win: 1, rounds: 5, edit: edit{ // 10 a round, and 25 every other
		"troop1": pages(page(fields{"turnEnding": true}, 1,
			command(0, 111, 0, 1, 1), command(1, 121, 1, 1, 0), command(0, 411), command(1, 121, 1, 1, 1), command(1, 115), command(0, 412),
			command(0, 331, 0, 1, 0, 25, true))),
	}},
	{name: "a skill's common event counts in a variable", list: "skill3", win: 1, rounds: 5, edit: edit{ // 0 + 10 + 20 + 30 + 40
		"skill3": {"damage": damage(1, "$gameVariables.value(1) * 10"), "effects": list(effect(44, 1, 0, 0))},
		"event1": {"list": list(command(0, 122, 1, 1, 1, 0, 1))},
	}},
	{name: "an unset variable makes a formula give 0", list: "skill3", rounds: 10, edit: edit{"skill3": {"damage": damage(1, "50 + v[2]")}}},
	{name: "a variable is a param", list: "skill3", setup: app.Setup{Set: map[string]float64{"variable2": 1}}, win: 1, rounds: 2, edit: edit{"skill3": {"damage": damage(1, "50 + v[2]")}}},
	{name: "a switch is a param", setup: app.Setup{Set: map[string]float64{"switch4": 1}}, rounds: 1, edit: edit{"enemy1": {"actions": list(uses(3, 9, 6, 4))}, "skill3": kills}},
	{name: "auto-battle goes before the list, and adds a uniform roll to each score", win: 0.875, rounds: 1, rolled: true, edit: edit{
		"actor1": {"traits": list(trait(62, 0, 1), trait(43, 3, 1))}, "skill3": merged(kills, fields{"damage": damage(1, "60")}), "enemy1": {"params": stats(100, 100)},
	}},
	{name: "the immortal fight on at 0 until their state goes", win: 1, rounds: 15, edit: edit{
		"enemy1": harmless, "state2": {"autoRemovalTiming": 2, "minTurns": 15, "maxTurns": 15, "traits": list(trait(14, 1, 0))},
		"troop1": pages(page(atStart, 0, command(0, 333, 0, 0, 2))),
	}},
	{name: "a buff that has run out clears after its bearer acts", list: "skill3, skill1", win: 1, rounds: 9, edit: edit{ // 3 × 15 + 5 × 10
		"enemy1": {"params": stats(95, 0)}, "skill3": {"scope": 11, "mpCost": 20, "effects": list(effect(31, 2, 3, 0), effect(31, 2, 3, 0))},
	}},
	{name: "a debuff takes a level off a buff", list: "skill3, skill1", win: 1, rounds: 9, edit: edit{ // 8 × 13
		"enemy1": {"actions": list(uses(4, 5, 1, 1, 0))}, "skill4": {"effects": list(effect(32, 2, 1, 0))},
		"skill3": {"scope": 11, "mpCost": 20, "effects": list(effect(31, 2, 50, 0), effect(31, 2, 50, 0))},
	}},
	{name: "a hit in MZ can renew the sleep that it breaks", list: "skill3", win: 1, rounds: 10, edit: lullaby(nil)},
	{name: "in MV it cannot", list: "skill3", rounds: 3, edit: lullaby(mv)},
	{name: "MZ's enemies choose on the turn's own number", rounds: 2, edit: edit{"enemy1": {"actions": list(uses(3, 9, 1, 2, 0))}, "skill3": kills}},
	{name: "MV's on the one before", rounds: 3, edit: edit{"system": mv, "enemy1": {"actions": list(uses(3, 9, 1, 2, 0))}, "skill3": kills}},
	{name: "ratings count from the best usable one", win: 0.75, rounds: 1.75, rolled: true, edit: edit{
		"enemy1": {"params": stats(20, 0), "actions": list(uses(1, 5), uses(3, 3), uses(3, 2), uses(4, 9))}, "skill3": kills, "skill4": {"mpCost": 99},
	}},
	{name: "the charmed attack their own side", win: 1, rounds: 5, edit: edit{"state2": {"restriction": 3}, "troop1": pages(page(atStart, 0, command(0, 333, 0, 0, 2)))}},
	{name: "an enemy whose confusion ends uses the skill that it chose", rounds: 1, edit: edit{
		"enemy1": {"actions": list(uses(3, 5))}, "skill3": kills, "troop1": pages(page(atStart, 0, command(0, 333, 0, 0, 2))),
		"state2": {"restriction": 3, "removeByDamage": true, "chanceByDamage": 100},
	}},
	{name: "and an actor attacks a foe", win: 1, rounds: 1, edit: edit{
		"enemy1": {"params": list(10, 0, 10, 0, 0, 0, 999, 0)}, "troop1": pages(page(atStart, 0, command(0, 313, 0, 0, 0, 2))),
		"state2": {"restriction": 3, "removeByDamage": true, "chanceByDamage": 100},
	}},
	{name: "becoming confused cancels the turn's action", list: "skill3", rounds: 2, edit: edit{
		"enemy1": {"params": stats(100, 100)}, "state2": {"restriction": 1}, "skill3": {"effects": list(effect(21, 2, 1, 0))},
	}},
	{name: "and so do two restrictions from one hit", list: "skill3", rounds: 2, edit: edit{
		"enemy1": {"params": stats(100, 100)}, "state2": {"restriction": 1}, "state3": {"restriction": 1},
		"skill3": {"effects": list(effect(21, 2, 1, 0), effect(21, 3, 1, 0))},
	}},
	{name: "a state that sheds itself lowers no maximum", win: 1, rounds: 10, edit: edit{
		"state2": {"restriction": 4, "removeByRestriction": true, "traits": list(trait(21, 0, 0.5))}, "troop1": pages(page(atStart, 0, command(0, 313, 0, 0, 0, 2))),
	}},
	{name: "one that is added and removed by a hit cancels it too", list: "skill3", rounds: 100, edit: edit{
		"state2": {"restriction": 4}, "skill3": {"effects": list(effect(21, 2, 1, 0), effect(22, 2, 1, 0))},
	}},
	{name: "MP damage stops at 0 before the hit restores any", list: "skill3", rounds: 1, edit: edit{
		"enemy1": {"actions": list(uses(4, 5))}, "skill4": merged(kills, fields{"mpCost": 10}),
		"skill3": {"damage": damage(2, "99"), "effects": list(effect(12, 0, 0, 10))},
	}},
	{name: "TP starts below 25 and comes from damage", list: "skill3, skill1", win: 1, rounds: 4, rolled: true, edit: edit{"skill3": merged(kills, fields{"tpCost": 25})}},
	{name: "a skill that is sealed after it is chosen is lost", list: "skill3", win: 1, rounds: 10, edit: edit{
		"enemy1": {"actions": list(uses(4, 5))}, "skill4": merged(kills, fields{"stypeId": 2}), "state2": {"traits": list(trait(42, 2, 1))},
		"skill3": {"damage": damage(1, "10"), "effects": list(effect(21, 2, 1, 0))},
	}},
	{name: "a state sheds those that it resists", list: "skill3", win: 1, rounds: 100, fight: "actor1 vs troop1:mhp=1000", edit: edit{
		"system": {"optSlipDeath": true}, "enemy1": harmless, "state2": {"traits": list(trait(22, 7, -0.5))}, "state3": {"traits": list(trait(14, 2, 0))},
		"skill3": {"damage": damage(1, "a.addState(3); 10")}, "troop1": pages(page(onTurn(1, 1), 1, command(0, 313, 0, 0, 0, 2))),
	}},
	{name: "a formula sees its user's MP once the cost is paid", list: "skill3, skill1", win: 1, rounds: 6, edit: edit{ // 50 + 0 + 4 × 10, against 90
		"enemy1": {"params": stats(90, 0)}, "skill3": {"mpCost": 10, "damage": damage(1, "a.mp * 5")},
	}},
	{name: "an extra action", rounds: 5, edit: edit{"enemy1": {"traits": list(sureToHit, trait(61, 0, 1))}}},
	{name: "guarding halves damage", list: "skill2", rounds: 20, edit: edit{
		"skill2": {"scope": 11, "effects": list(effect(21, 2, 1, 0))}, "state2": {"autoRemovalTiming": 2, "minTurns": 1, "maxTurns": 1, "traits": list(trait(62, 1, 0))},
	}},
	{name: "an enemy that flees is beaten", win: 1, rounds: 1, edit: edit{"enemy1": {"actions": list(uses(3, 5))}, "skill3": {"scope": 11, "effects": list(effect(41, 0, 0, 0))}}},
	{name: "growth adds up", list: "skill3", win: 1, rounds: 4, edit: edit{ // 10 + 20 + 30 + 40
		"enemy1": {"actions": list(uses(4, 5))}, "skill4": {"effects": list(effect(42, 2, 10, 0))}, "skill3": {"damage": damage(1, "a.atk")},
	}},
	{name: "a lower MP limit cuts MP", list: "skill3", rounds: 12, edit: edit{ // one cast of two, and then no more damage
		"enemy1": {"actions": list(uses(1, 5), uses(4, 9, 1, 1, 0), uses(4, 9, 1, 2, 0))}, "skill4": {"effects": list(effect(21, 2, 1, 0))},
		"state2": {"traits": list(trait(21, 1, 0.25))}, "skill3": {"mpCost": 10, "damage": damage(1, "50")},
	}},
	{name: "gear replaces what is in its slot", fight: "actor1+weapon2 vs troop1", win: 1, rounds: 4, edit: edit{
		"actor1": {"equips": list(1, 0)}, "weapon1": {"params": list(0, 0, 40)}, "weapon2": {"params": list(0, 0, 15)},
	}},
	{name: "two of one weapon both count", win: 1, rounds: 2, edit: edit{
		"actor1": {"equips": list(1, 1), "traits": list(trait(55, 1, 1))}, "weapon1": {"params": list(0, 0, 20)},
	}},
	{name: "a two-handed weapon takes the shield off", fight: "actor1+weapon1 vs troop1", win: 1, rounds: 10, edit: edit{
		"actor1": {"equips": list(0, 1)}, "armor1": {"params": list(0, 0, 40)}, "weapon1": {"traits": list(trait(54, 2, 1))},
	}},
	{name: "bare hands are element 1", win: 1, rounds: 5, edit: edit{
		"skill1": {"damage": fields{"type": 1, "formula": "a.atk", "elementId": -1}}, "enemy1": {"traits": list(sureToHit, trait(11, 1, 2))},
	}},
	{name: "a list waits for a skill to be learned", list: "skill3, skill1", fight: "actor1@4 vs troop1", win: 1, rounds: 10, edit: learning},
	{name: "by default an actor uses its best affordable attack", list: "-", fight: "actor1@5 vs troop1", win: 1, rounds: 4, edit: learning}, // 40 + 40 + 10 + 10
	{name: "and heals when it is low", list: "-", fight: "actor1 vs troop1:mhp=150", win: 1, rounds: 16, edit: edit{
		"actor1": {"traits": list(trait(43, 3, 1))}, "skill3": {"scope": 7, "mpCost": 20, "damage": damage(3, "100")},
	}},
	{name: "and uses the party's items", list: "-", yaml: "groups: {party: {resources: {item1: 1}}}", fight: "party vs troop1:mhp=150", win: 1, rounds: 16, edit: edit{
		"item1": {"effects": list(effect(11, 0, 1, 0))},
	}},
	{name: "and a formula that an extension supplies", list: "-", yaml: "actions: {skill3: {let: {formula: self.atk * 5 - target.def}}}", win: 1, rounds: 2, edit: edit{
		"actor1": {"traits": list(trait(43, 3, 1))}, "skill3": {"damage": damage(1, "Plugin.damage(a)")},
	}},
	{name: "an empty troop is won at once", win: 1, edit: edit{"troop1": {"members": list(fields{"enemyId": 9})}}},
	{name: "in time progress, twice the pace is twice the turns", fight: "actor1:agi=121 vs enemy1:agi=25:atk=24", win: 1, rounds: 10, edit: edit{"system": {"battleSystem": 1}}},
}

var appearing = edit{"troop1": {"members": list(fields{"enemyId": 1}, fields{"enemyId": 1, "hidden": true}), "pages": list(page(onTurn(3, 0), 0, command(0, 335, 1)))}}

var learning = edit{"class1": {"learnings": list(fields{"level": 5, "skillId": 3})}, "skill3": {"mpCost": 10, "damage": damage(1, "40")}}

func forcedWhileStunned(system fields) edit {
	return edit{
		"system": system, "enemy1": {"params": stats(100, 100)}, "state2": {"restriction": 4, "autoRemovalTiming": 2, "minTurns": 2, "maxTurns": 2},
		"troop1": pages(page(atStart, 0, command(0, 333, 0, 0, 2)), page(onTurn(1, 0), 0, command(0, 339, 1, 1, 1, 0))),
	}
}

func lullaby(system fields) edit {
	return edit{
		"system": system, "enemy1": {"params": list(100, 0, 50, 0, 0, 0, 999, 0)}, "state2": asleep,
		"skill3": {"damage": damage(1, "10"), "effects": list(effect(21, 2, 1, 0))},
	}
}

func TestCountersAreHeldFromMV151(t *testing.T) {
	for heading, rounds := range map[string]float64{"rpg_core.js": 3, "rpg_core.js v1.5.0": 3, "rpg_core.js v1.5.1": 4, "rpg_core.js v1.6.2": 4} {
		files := arena(forcedWhileStunned(mv))
		files["game/js/rpg_core.js"] = []byte("// " + heading)
		near(t, heading, fight(t, must(open(files, ""))(t), "actor1 vs troop1", 20, app.Setup{}).Rounds.Mean, rounds, 0)
	}
}

func TestStories(t *testing.T) {
	for _, story := range stories {
		t.Run(story.name, func(t *testing.T) {
			yaml := story.yaml
			if story.list != "-" {
				yaml += "\ncreatures: {actor1: {actions: [" + cmp.Or(story.list, "skill1") + "]}}"
			}
			fights, tolerance := int64(20), 0.0
			if story.rolled {
				fights, tolerance = 5000, 0.025
			}
			result := fight(t, must(open(arena(story.edit), yaml))(t), cmp.Or(story.fight, "actor1 vs troop1"), fights, story.setup)
			near(t, "win", result.Win, story.win, tolerance)
			near(t, "rounds", result.Rounds.Mean, story.rounds, 3*tolerance)
		})
	}
}
