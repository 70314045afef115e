package rulegen

import (
	"fmt"
	"strings"
)

// The pieces that creatures are made of. Each loop among them is cut by a cost or a condition.
var (
	deeds = []string{
		"raise", "flee", "call", "shift", "trip", "haste", "volley", "flurry", "sweep", "combo", "confuse", "burn", "douse", "wither", "potion", "rally", "frenzy",
		"mixed", "mixed",
	}
	conditions = []string{
		"true", "true", "chance(50%)", "hp < max_hp", "fight.round > 1", "count(allies, member.hp < member.max_hp) > 0", "sum(enemies, member.hp) > 3", "self.place == 1",
	}
	reactions = []string{
		"{on: incoming, use: parry}", "{on: targeted, use: dodge}", "{on: targeted, use: mirror, when: trigger.has.spell}", "{on: targeted, of: ally, use: cover}",
		"{on: hit, use: strike, when: not trigger.reaction and chance(50%)}", "{on: damaged, of: ally, use: strike}", "{on: falling, use: rise}",
		"{on: falling, of: ally, use: raise}", "{on: turn_end, of: enemy, use: volley}", "{on: attacked, use: trip}",
	}
	hooks = []string{
		"{on: fight_start, apply: hasted}", "{on: round_start, when: fight.round == 2, damage: 1}", "{on: round_end, heal: 1d2 - 1}", "{on: turn_end, change: {mana: 1}}",
		"{on: action_end, when: chance(25%), target: enemy, damage: 1}", "{on: damaged, when: hp <= 2, become: beast}", "{on: falling, target: enemies, damage: 1}",
		"{on: turn_start, of: enemy, when: fight.round == 3, leave: chance(50%)}", "{on: falling, use: call}",
		"{on: round_start, target: enemy, damage: 1d2}", "{on: round_end, push: -50}",
	}
	whileFallen = []string{"{revive: mana >= 1 and chance(50%), change: {mana: -1}}", "{leave: chance(50%)}"}
)

const actions = `  raise: {target: fallen_ally, cost: {mana: 1}, revive: true, heal: 1}
  rise: {target: self, cost: {mana: 2}, heal: 2}
  flee: {target: self, leave: chance(50%)}
  call: {target: self, summon: {creature: imp, limit: 2}}
  shift: {target: self, become: beast}
  trip: {cooldown: 1, initiative: 2, damage: 1, push: 60 * 1d2 - 90}
  haste: {target: ally, aim: random, delay: 0.5, cost: {mana: 1}, apply: hasted}
  volley: {aim: {weight: target.hp}, target_count: 2, cost: {mana: 1}, damage: 1}
  flurry: {repeat: 2, same_target: true, initiative: -2, delay: 1.5, damage: 1d2 - 1}
  sweep: {target: enemies, target_count: 1, aim: random, tags: spell, damage: 2}
  combo: {damage: 1, then: [{use: strike, when: chance(50%)}, {use: douse, by: target}]}
  confuse: {tags: spell, requires: not self.has.burning, apply: confused}
  burn: {tags: spell, apply: {burning: {stacks: 1d2}}}
  douse: {target: self, apply: {burning: {stacks: -1}}}
  wither: {apply: withered}
  potion: {target: ally, aim: -target.hp, cost: {potions: 1}, heal: 2}
  rally: {target: reserve_ally, enter: true}
  frenzy: {target: self, apply: frenzied}
  lash: {target: everyone, target_count: 1, aim: random, damage: 1}
  parry: {target: self, cost: {mana: 1}, lessen: 1d2}
  dodge: {target: self, cancel: chance(50%)}
  mirror: {redirect: true}
  cover: {target: self, redirect: true}
`

// Mechanics writes a ruleset that draws on the turn orders, the fallen, comings and goings, moments and sides.
func (g *Generator) Mechanics() string {
	g.groups = true
	g.line(0, "order: %s\nround_length: %s", g.any("turns", "declared", "timeline"), g.any("100", "100", "70"))
	g.line(0, "max_rounds: %s\nties: %s\nkinds: {element: [fire]}\ncreatures:", g.any("2", "3", "3", "12"), g.any("left", "random"))
	for _, name := range []string{"a", "b", "c"} {
		g.creature(name)
		g.maybe(3, 3, "delay: "+g.any("60", "150", "50 * 1d2"))
		g.maybe(8, 3, "essential: true")
		g.line(2, "resources: {mana: 2, potions: {start: 1, shared: side}}")
		g.line(2, "actions:")
		for range g.IntN(3) {
			g.line(3, "- {use: %s, when: '%s'}", g.any(deeds...), g.any(conditions...))
		}
		g.line(3, "- %s", g.any("strike", "one_of: {strike: 2, "+g.any(deeds...)+": 1}"))
		g.maybe(2, 2, "reactions: ["+g.any(reactions...)+"]")
		g.maybe(3, 2, "hooks: ["+g.any(hooks...)+"]")
		g.maybe(5, 2, "while_fallen: "+g.any(whileFallen...))
		g.maybe(10, 2, "bonus_actions: ["+g.any(deeds...)+"]")
	}
	g.line(1, "imp: {stats: {hp: %s, power: 1}, actions: [strike]}", g.any("1", "1d2"))
	g.line(1, "beast: {stats: {hp: 3, power: 3, initiative: 2, delay: 80}, resources: {mana: 1}, actions: [flurry]}")
	g.line(0, "actions:\n  strike:\n    aim: %s\n    damage: %s", g.any("random", "-target.hp"), g.any("1d2", "1d2 + 1", "if(chance(70%), self.power + 1, 0)"))
	g.text.WriteString(actions)
	g.mixed("burning")
	g.line(0, "statuses:")
	g.line(1, "hasted: {turns: 2, multiply: {delay: 0.5}, add: {initiative: 3}, stays: %s}", g.any("true", "false"))
	g.line(1, "confused: {turns: 2, %s}", g.any("instead: [lash]", "skip: true, tick: round_end", "skip: chance(50%), ends_on: damage_taken"))
	g.line(1, "burning: {turns: 2, max_stacks: 2, damage: stacks, tick: %s}", g.any("turn_start", "turn_end", "round_end"))
	g.line(1, "withered: {turns: 2, add: {max_hp: -2}, hooks: [{on: %s, damage: 1}]}", g.any("applied", "ended"))
	g.line(1, "frenzied: {turns: 3, actions: [flurry], reactions: [%s]}", g.any(reactions...))
	g.line(0, "groups:\n  crew:\n    members: ['a:hp=3', {creature: 'b:hp=2', reserve: %s}]", g.any("true", "false"))
	g.line(1, "host:\n    members: ['b:hp=3', {creature: 'c:hp=2', reserve: true}]")
	g.line(2, "hooks: [{on: %s, target: reserve_ally, enter: chance(50%%)}]", g.any("round_end", "falling", "fight_start"))
	return g.text.String()
}

// NearRace writes a [Generator.Race] with one thing more, which may or may not make turns differ.
func (g *Generator) NearRace() string {
	text := g.Race()
	inAction := []string{
		"leave: chance(10%)", "push: 40", "delay: 2", "initiative: 5", "tags: spell", "target_count: 2", "same_target: true", "cooldown: 1", "requires: true",
		"then: [{use: first, when: chance(10%) and turn.actions < 0}]", "summon: {creature: 'a:hp=1', limit: 1}", "become: b", "drain: 50%", "self: {heal: 1}",
		"when: target.hp > 2", "when: count(enemies, member.hp > 2) > 0", "when: fight.round < 3", "revive: true", "heal: 0", "cost: {hp: 1}", "target: everyone", "cancel: true",
	}
	inCreature := []string{
		"hooks: [{on: round_end, heal: 1}]", "hooks: [{on: fight_start, damage: 1}]", "hooks: [{on: turn_end, when: false, heal: 1}]", "while_fallen: {revive: true}",
		"reactions: [{on: hit, use: first, when: not trigger.reaction}]", "each_turn: {damage: 0}", "each_turn: {heal: 1}", "resources: {mana: 1}",
	}
	text = g.any("", "", "order: declared\n", "order: timeline\n") + text
	if g.IntN(3) == 0 {
		return strings.Replace(text, "  b:\n", fmt.Sprintf("  b:\n    %s\n", g.any(inCreature...)), 1)
	}
	return strings.Replace(text, "  second:\n", fmt.Sprintf("  second:\n    %s\n", g.any(inAction...)), 1)
}
