package odds

import (
	"fmt"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// repeated writes format count times, with %[1]d as the index and %[2]d as the next.
func repeated(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"%.0[1]s%.0[2]s", number(i), number(i+1))
	}
	return text.String()
}

// A number prints under %d, and as nothing under %.0s, so that a format need not use it.
type number int

func (number) String() string { return "" }

const duelist = "creatures:\n  a: {stats: {hp: 9}, actions: [hit]}\n"

func hitFor(damage string) string { return duelist + "actions:\n  hit:\n    damage: " + damage + "\n" }

// excesses are rulesets and fights that are each past one limit.
func excesses() []struct{ name, rules, fight string } {
	return []struct{ name, rules, fight string }{
		{"file size", repeated(200_000, "# comment %[1]d\n"), "a vs a"},
		{"aliases", "doc:\n  k0: &k0 [1, 2]\n" + repeated(40, "  k%[2]d: &k%[2]d [*k%[1]d, *k%[1]d]\n"), "a vs a"},
		{"nesting", hitFor(strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000)), "a vs a"},
		{"dice", hitFor("1000000d6"), "a vs a"},
		{"function expansion", hitFor("f0(1)") + "functions:\n  f60(x): x\n" + repeated(60, "  f%[1]d(x): f%[2]d(x) + f%[2]d(x)\n"), "a vs a"},
		{"roll expansion", "creatures:\n  a:\n    stats: {hp: 1}\n    rolls:\n      r60: d6\n" + repeated(60, "      r%[1]d: r%[2]d + r%[2]d\n"), "a vs a"},
		{"stats", "creatures:\n  a:\n    stats:\n      hp: 1\n" + repeated(50_000, "      s%[1]d: 1\n"), "a vs a"},
		{"inheritance", "creatures:\n  a:\n    stats:\n      hp: 1\n" + repeated(2000, "      s%[1]d: 1\n") + repeated(15_000, "  c%[1]d: {like: a, stats: {x: 1}}\n"), "a vs a"},
		{"like chain", "creatures:\n" + repeated(5000, "  c%[1]d: {like: c%[2]d}\n") + "  c5000: {stats: {hp: 1}}\n", "c0 vs c0"},
		{"definitions", "creatures:\n" + repeated(25_000, "  c%[1]d: {stats: {hp: 1}}\n"), "c0 vs c0"},
		{"creatures", hitFor("1"), "a vs " + repeated(64, "a ")},
		{"groups of groups", hitFor("1") + "groups:\n  g30: [a]\n" + repeated(30, "  g%[1]d: {one_of: [g%[2]d, g%[2]d]}\n"), "a vs g0"},
		{"line-ups", hitFor("1") + "groups:\n  g: [{creature: a, count: 1d4}]\n", "g g g g g g g vs a"},
		{"stages", hitFor("1") + "runs:\n  r20: [a]\n" + repeated(20, "  r%[1]d: [r%[2]d, r%[2]d]\n"), "a vs r0"},
		{"rounds", "max_rounds: 1000000\n" + hitFor("0"), "a vs a"},
		{
			"pairings", "creatures:\n  a:\n    stats: {hp: 1}\n    actions:\n" + repeated(1000, "      - m%[1]d\n") + "actions:\n" + repeated(1000, "  m%[1]d: {damage: 1d6}\n"),
			repeated(32, "a ") + "vs " + repeated(32, "a "),
		},
		{"statuses", duelist + "actions:\n  hit: {apply: s0}\nstatuses:\n  s999: {}\n" + repeated(999, "  s%[1]d: {apply: s%[2]d}\n"), "a vs a"},
		{"repeats", duelist + "actions:\n  hit: {repeat: 1e9}\n", "a vs a"},
	}
}

func attempt(tb testing.TB, text, fight string) error {
	r, err := rules.Load("test.yaml", rules.Options{Read: func(string) ([]byte, error) { return []byte("format: 1\n" + text), nil }})
	if err != nil {
		return err
	}
	parsed, err := rules.ParseFight(diag.NewSource("fight", fight))
	if err != nil {
		return err
	}
	encounter, err := r.Encounter(parsed, rules.Casting{})
	if err != nil {
		return err
	}
	plan, err := compile.Prepare(r, encounter, compile.Options{})
	if err == nil {
		_, err = Solve(tb.Context(), plan, Options{Fights: 1000})
	}
	return err
}

func TestInputPastALimitIsRefused(t *testing.T) {
	skipIfShort(t)
	for _, c := range excesses() {
		err := attempt(t, c.rules, c.fight)
		if err == nil || !strings.Contains(err.Error(), "limit of") && !strings.Contains(err.Error(), "limit is") && !strings.Contains(err.Error(), "from 1 to") {
			t.Errorf("%s: got %.300v", c.name, err)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, c := range excesses() {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if attempt(b, c.rules, c.fight) == nil {
					b.Fatal("it was accepted")
				}
			}
		})
	}
}

// Each job is run at a usual size and at ten times that, from loading to the odds.
func BenchmarkGrowth(b *testing.B) {
	jobs := []struct {
		name string
		make func(size int) (rules, fight string)
	}{
		{"definitions", func(size int) (string, string) {
			return "actions:\n  hit: {damage: 1d6}\ncreatures:\n" + repeated(500*size, "  c%[1]d: {stats: {hp: 9 + level}, actions: [hit]}\n"), "c0 vs c1"
		}},
		{"table rows", func(size int) (string, string) {
			return hitFor("t.v[self.level]") + "tables:\n  t:\n    csv: |\n      k,v\n" + repeated(1000*size, "      %[1]d,1d6+%[1]d\n"), "a vs a"
		}},
		{"formula length", func(size int) (string, string) { return hitFor(repeated(20*size, "chance(1%%) + ") + "1"), "a vs a" }},
		{"rounds", func(size int) (string, string) {
			return fmt.Sprintf("max_rounds: %d\n", 1000*size) + hitFor("if(target.hp < 0, 1d6, 0)"), "a vs a"
		}},
		{"creatures", func(size int) (string, string) {
			side := repeated(3*size, "a:hp=100 ")
			return hitFor("3d6"), side + "vs " + side
		}},
	}
	for _, job := range jobs {
		for _, size := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/x%d", job.name, size), func(b *testing.B) {
				text, fight := job.make(size)
				b.ReportAllocs()
				for b.Loop() {
					must(0, attempt(b, text, fight))(b)
				}
			})
		}
	}
}
