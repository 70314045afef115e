package export

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes random rulesets, with random formulas wherever one can stand.
type generator struct {
	*rand.Rand
	text strings.Builder
}

func (g *generator) any(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.text, format+"\n", args...) }

func (g *generator) maybe(oneIn int, format string, args ...any) {
	if g.IntN(oneIn) == 0 {
		g.line(format, args...)
	}
}

// formula fills each @ of a random form with a smaller formula, and each ? with a condition.
func (g *generator) formula(depth int, names ...string) string {
	if depth == 0 {
		return g.any(g.any("1", "2", "7", "0", "0.5", "29%", "-3", "rate", "bonus", "on"), g.any("1d6", "2d4", "3d6kh2", "1d3!"), g.any(names...), g.any(names...))
	}
	form := g.any("@ + @", "@ - @", "@ * @", "@ / (1 + abs(@))", "if(?, @, @)", "floor(@)", "ceil(@)", "round(@)", "trunc(@)", "min(@, @)",
		"max(@, @)", "clamp(@, 0, 9)", "mod(@, 3)", "abs(@) ^ 0.7", "ln(1 + abs(@))", "exp(min(@, 2))", "limit(@, 4)", "-@", "?", "@",
		"pick(1 -> @, abs(@) -> @)", "randint(0, clamp(@, 0, 9))", "(clamp(@, 0, 4))d4", "chart.value[@]", "chart.dice[@]")
	if len(names) > 2 && g.IntN(8) == 0 {
		form = "mix(@, @)"
	}
	return "(" + g.fill(form, depth, names) + ")"
}

func (g *generator) condition(depth int, names ...string) string {
	return "(" + g.fill(g.any("@ < @", "@ >= @", "@ == @", "chance(40%)", "chance(@ / 8)", "on == 1", "@ > 2 and @ <= 5", "@ != 1 or chance(50%)", "not @ > 1"), depth, names) + ")"
}

func (g *generator) fill(form string, depth int, names []string) string {
	var out strings.Builder
	for _, r := range form {
		switch r {
		case '@':
			out.WriteString(g.formula(g.IntN(max(1, depth)), names...))
		case '?':
			out.WriteString(g.condition(depth-1, names...))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func generated(seed int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 18))}
	g.line("format: 1\nparams:\n  rate: 1.5\n  bonus: 2\n  on: {value: %s, min: 0, max: 1, step: 1}", g.any("0", "1"))
	g.line("modes:\n  hard: {rate: 3, on: 0}\nkinds:\n  element: [fire, ice]")
	g.line("tables:\n  chart:\n    between: %s\n    beyond: %s\n    csv: |\n      n,value,dice\n      0,1,1d4\n      2,2.5,3\n      7,4,2d3+1", g.any("step", "linear"), g.any("clamp", "extend"))
	g.line("functions:\n  mix(a, b): %s", g.formula(2, "a", "b"))
	g.line("creatures:")
	for _, name := range []string{"a", "b", "c"} {
		g.line("  %s:\n    stats:\n      hp: 30 + min(50, abs(%s))", name, g.formula(2, "level", "power", "guard"))
		g.line("      power: %s\n      guard: %s", g.formula(2, "level", "guard", "level"), g.formula(1, "level"))
		g.line("      element: %s", g.any("fire", "ice", "pick(1 -> fire, 2 -> ice)"))
		g.maybe(2, "      damage_taken: {%s: %s}", g.any("fire", "ice", "default"), g.any("50%", "2", "0", "-1"))
		g.line("    rolls:\n      weapon: %s", g.formula(2, "power", "level", "hp"))
		g.maybe(1+g.IntN(2)*int(name[0]-'a'), "    resources:\n      mana: {max: 6, start: %s, min: %s}", g.any("2", "1d8"), g.any("0", "-2", "3"))
		g.maybe(4, "    with: [t1]")
		g.maybe(2, "    final:\n      %s", g.any("power: clamp(power + guard, 0, 9)", "guard: round(self.guard / 3)", "weapon: max(1, weapon)",
			"max_hp: max_hp / 2 + abs(power)", "damage_taken: damage_taken * rate", "level: min(level, 12)"))
	}
	g.line("traits:")
	for _, name := range []string{"t1", "t2"} {
		stat := g.any("power", "weapon", "hp", "damage_taken[ice]")
		g.line("  %s:\n    %s:\n      %s: %s", name, g.any("set", "add", "multiply"), stat, g.any("2", "1d3", "1 + abs(guard)"))
		g.maybe(2, "    slot: %s", g.any("hand", "[head, hand]", "head"))
	}
	g.line("statuses:")
	for _, name := range []string{"s1", "s2"} {
		g.line("  %s:\n    %s:\n      %s: %s", name, g.any("set", "add", "multiply"), g.any("power", "guard", "weapon", "max_hp", "max_mana"), g.formula(1, "stacks", "source.power", "self.guard"))
		g.maybe(2, "    turns: %s", g.any("2", "1d3", "source.level", "stacks + 1d2"))
		g.maybe(4, "    when: %s", g.condition(1, "self.guard", "source.power"))
		g.maybe(4, "    stays: true")
		g.maybe(2, "    max_stacks: 3")
		g.maybe(3, "    absorb: 1d6")
		g.maybe(3, "    ends_on: %s", g.any("action", "damage_taken", "damage_dealt"))
	}
	g.line("actions:")
	for _, name := range []string{"first", "second", "third"} {
		g.action(name)
	}
	g.line("rewards:\n  gold: %s", g.formula(2, "target.power", "self.level", "target.hp"))
	return g.text.String()
}

func (g *generator) action(name string) {
	own := []string{"self.power", "self.weapon", "self.hp", "fight.round", "self.stacks.s1", "self.turns.s2", "self.place", "count(allies, member.hp > 9)", "trigger.damage"}
	both := append([]string{"target.guard", "target.hp", "target.has.s2", "fight.enemies", "target.standing"}, own...)
	all := append([]string{"x", "y", "shared", "x", "y", "action.targets"}, both...)
	g.line("  %s:\n    target: %s", name, g.any("enemy", "enemy", "enemy", "ally", "self", "enemies", "allies", "everyone", "fallen_ally", "[allies, fallen_allies]"))
	g.maybe(4, "    revive: %s", g.condition(1, all...))
	g.maybe(6, "    requires: %s or chance(70%%)", g.condition(1, both...))
	g.maybe(4, "    when: %s or chance(60%%)", g.condition(1, both...))
	g.line("    once:\n      shared: %s", g.formula(1, own...))
	g.line("    let:\n      x: %s\n      y: %s", g.formula(2, append(both, "y")...), g.formula(2, append(both, "shared")...))
	g.maybe(4, "    cost: {%s: %s}", g.any("hp", "mana"), g.any("2", "1d4", "shared"))
	g.maybe(4, "    repeat: %s", g.any("2", "1d3"))
	g.maybe(4, "    cooldown: %s", g.any("2", "shared"))
	g.line("    damage: min(40, %s)", g.formula(3, all...))
	g.maybe(2, "    type: %s", g.any("fire", "self.element"))
	g.maybe(3, "    heal: %s", g.formula(1, all...))
	g.maybe(4, "    drain: 50%%")
	g.maybe(4, "    remove:\n      s1: %s", g.condition(1, all...))
	stacks := g.any("1", "1d3 - 1", "2", "1d4 - 3", "0\n        turns: 1d4 - 1", "on\n        turns: 5")
	g.maybe(2, "    apply:\n      %s:\n        when: %s\n        stacks: %s", g.any("s1", "s2"), g.condition(1, all...), stacks)
	g.maybe(3, "    change:\n      mana: %s", g.formula(1, all...))
	g.maybe(4, "    self:\n      damage: %s\n      apply: s2", g.formula(1, all...))
}
