package rules

import (
	"fmt"
	"testing"
)

func TestDefaultLevels(t *testing.T) {
	const creatures = "creatures:\n  a: {stats: {hp: 1}}\n  b: {levels: 30..31, stats: {hp: 1}}\n"
	chart := func(name, between, rows string) string {
		return fmt.Sprintf("  %s: {key: level, between: %s, csv: \"level,x\\n%s\"}\n", name, between, rows)
	}
	for tables, want := range map[string]string{
		"": "[1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20]",
		"tables:\n" + chart("one", "linear", `3,0\n6,0`):                                         "[3 4 5 6]",
		"tables:\n" + chart("one", "error", `2,0\n4,0\n9,0`) + chart("two", "step", `3,0\n12,0`): "[4 9]",
	} {
		r, err := Load("game.yaml", Options{Read: func(string) ([]byte, error) { return []byte("format: 1\n" + tables + creatures), nil }})
		if err != nil {
			t.Fatal(err)
		}
		all := r.Creatures.All()
		if got := fmt.Sprint(r.LevelsOf(all[0]).Values(), r.LevelsOf(all[1]).Values()); got != want+" [30 31]" {
			t.Errorf("%s: got %s", tables, got)
		}
		if _, high := r.Levels().Ends(); high != 31 {
			t.Errorf("%s: the ruleset's levels end at %v", tables, high)
		}
	}
}
