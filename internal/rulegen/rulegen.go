// Package rulegen writes small random rulesets for property tests. Their creatures are a, b and c, and they lack the format line.
package rulegen

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// A Generator writes one ruleset.
type Generator struct {
	*rand.Rand
	text   strings.Builder
	groups bool // it has written the groups crew and host
}

// New returns the generator of a seed.
func New(seed int) *Generator {
	return &Generator{Rand: rand.New(rand.NewPCG(uint64(seed), 7))}
}

func (g *Generator) any(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *Generator) line(indent int, format string, args ...any) {
	fmt.Fprintf(&g.text, strings.Repeat("  ", indent)+format+"\n", args...)
}

// maybe writes lines with a chance of one in n.
func (g *Generator) maybe(n, indent int, lines string) {
	if g.IntN(n) == 0 {
		for line := range strings.SplitSeq(lines, "\n") {
			g.line(indent, "%s", line)
		}
	}
}

func (g *Generator) amount() string {
	return g.any("1d3", "2d2", "1d4 - 1", "3", "2d3kh1", "if(chance(70%), 1d2 + self.power, 0)", "pick(2 -> 0, 1 -> 4)", "1d3 * 1.5", "2 * 1d2")
}

func (g *Generator) creature(name string) {
	g.line(1, "%s:", name)
	g.line(2, "stats:")
	g.line(3, "power: %s", g.any("1", "2", "1d2"))
	g.line(3, "hp: %d%s", 3+g.IntN(5), g.any("", "", " + 1d3", " + 2 * power"))
	g.maybe(4, 3, "damage_taken:\n  fire: "+g.any("50%", "2", "0"))
	g.line(2, "rolls:")
	g.line(3, "initiative: %s", g.any("0", "0", "0", "1", "1d2"))
	g.line(3, "actions_per_turn: %s", g.any("1", "1", "1", "2", "1d3 - 1"))
}

// Race writes a duel in which every turn is alike.
func (g *Generator) Race() string {
	g.line(0, "max_rounds: %s\nties: %s\nkinds: {element: [fire]}\ncreatures:", g.any("2", "5", "1000"), g.any("left", "random"))
	for _, name := range []string{"a", "b"} {
		g.creature(name)
		g.line(2, "actions:")
		g.maybe(3, 3, "- use: second\n  when: "+g.any("chance(30%)", "turn.actions == 1", "power > target.power"))
		g.line(3, "- %s", g.any("first", "second", "one_of: {first: 2, second: 1}"))
		g.maybe(4, 2, "bonus_actions:\n  - use: second\n    when: chance(25%)")
	}
	g.line(0, "actions:")
	for _, name := range []string{"first", "second"} {
		g.line(1, "%s:", name)
		g.maybe(4, 2, "type: fire")
		g.maybe(6, 2, "repeat: 1d2")
		g.line(2, "once: {swing: 1d2}")
		g.line(2, "damage: %s", g.any(g.amount(), g.amount(), g.amount(), "swing + 1", "0"))
	}
	return g.text.String()
}

// mixed writes an action of keys that are drawn one by one, since a fast path's mistakes lie where two of them meet.
func (g *Generator) mixed(status string) {
	g.line(1, "mixed:\n    once: {price: %s}", g.any("1", "2", "2", "1d2"))
	g.line(2, "%s", g.any("damage: 1d2", "damage: 2", "damage: price", "damage: target.hp / 2", "heal: 1", "damage: self.mana"))
	for _, keys := range [][]string{
		{"target: enemies", "target: everyone", "target: ally", "target: self"},
		{"cost: {mana: 1}", "cost: {mana: price}", "cost: {mana: price}", "cost: {hp: 2}", "cost: {hp: price}", "cost: {mana: 1d2}", "cost: {mana: self.power}"},
		{"cooldown: 1", "cooldown: price"},
		{"aim: random", "aim: -target.hp", "repeat: 2", "repeat: price - 1", "drain: 50%", "self: {damage: 1}"},
		{"when: chance(50%)", "when: target.hp > 2", "requires: self.mana > 0"},
		{"apply: " + status, "remove: " + status, "change: {mana: 1}", "change: {mana: -1}"},
	} {
		g.maybe(2, 2, g.any(keys...))
	}
}

// Plain writes a ruleset of turns by initiative, with statuses, resources, ladders and simple reactions.
func (g *Generator) Plain() string {
	g.line(0, "max_rounds: %s\nties: %s\nkinds: {element: [fire]}\ncreatures:", g.any("3", "6", "25"), g.any("left", "random"))
	specials := []string{"blast", "mend", "hex", "ward", "leech", "spark", "mixed", "mixed", "mixed"}
	for _, name := range []string{"a", "b", "c"} {
		g.creature(name)
		g.line(2, "resources:\n      mana: {max: 2, gain: %s}", g.any("0", "1", "0.5"))
		g.line(2, "actions:")
		g.maybe(2, 3, "- use: "+g.any(specials...)+"\n  when: "+g.any("chance(50%)", "hp < max_hp", "fight.round > 1", "not target.has.hexed", "true"))
		g.line(3, "- %s", g.any("strike", "one_of: {strike: 2, "+g.any(specials...)+": 1}"))
		g.maybe(5, 2, "reactions:\n  - use: strike\n    on: "+g.any("damaged", "attacked", "falling")+"\n    when: chance(50%)")
		g.maybe(8, 2, "each_turn:\n  heal: 1d2 - 1")
		g.maybe(8, 2, "bonus_actions: [ward]")
	}
	g.line(0, "actions:\n  strike:\n    aim: %s\n    damage: %s", g.any("random", "-target.hp", "target.power"), g.amount())
	g.line(1, "blast:\n    target: %s\n    type: fire\n    cost: {mana: 2}\n    once: {roll: 1d2}\n    damage: roll * 2 / action.targets", g.any("enemies", "everyone"))
	g.line(1, "mend:\n    target: ally\n    when: target.hp < target.max_hp\n    aim: -target.hp\n    cost: {mana: 1}\n    heal: 1d2\n    remove: hexed")
	g.line(1, "hex:\n    damage: 1\n    apply:\n      hexed: %s", g.any("chance(50%)", "true", "{turns: 1d2}"))
	g.line(1, "ward:\n    target: self\n    cooldown: 2\n    apply: warded")
	g.line(1, "leech:\n    damage: %s\n    drain: 50%%\n    change: {mana: -1}", g.any("1d3", "target.hp / 2 + 1d2 - 1"))
	g.line(1, "spark:\n    damage: 1\n    self: {damage: 1d2 - 1}")
	g.mixed("hexed")
	g.line(0, "ladders:\n  sparks:\n    tier: 1d2\n    abilities: {spark: any}\n    pools:\n      any: {1: [spark], 2: [blast, strike]}")
	g.line(0, "statuses:\n  hexed:\n    turns: 2\n    max_stacks: %s", g.any("1", "2"))
	g.line(2, "%s", g.any("damage: stacks", "damage: source.power", "skip: chance(50%)", "add: {power: -1}", "multiply: {damage_taken: 2}", "set: {initiative: -1}"))
	g.maybe(3, 2, "ends_on: "+g.any("damage_taken", "damage_dealt", "action"))
	g.maybe(2, 2, "lasting: true")
	g.line(1, "warded:\n    turns: 2\n    %s", g.any("absorb: 2", "heal: 1", "multiply: {damage_taken: -1}"))
	return g.text.String()
}

// Fight returns a small fight or run for [Generator.Plain] or [Generator.Mechanics].
func (g *Generator) Fight() string {
	if g.groups && g.IntN(2) == 0 {
		return g.any("crew vs c:hp=4", "a vs host", "crew vs c:hp=2 then a:hp=2")
	}
	return g.any("a vs b", "a vs b", "a vs b", "a:hp=3 b:hp=2 vs c:hp=4", "a vs b:hp=2 c:hp=2", "a vs b:hp=2 then c:hp=3")
}

var irregular = regexp.MustCompile(`(?m)^ +(actions_per_turn:.*|reactions:\n.*\n.*\n.*)\n`)

// Loosen takes out what keeps turns off the fast loop, so that more rulesets try it.
func Loosen(text string) string { return irregular.ReplaceAllString(text, "") }
